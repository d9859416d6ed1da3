/* An mpv user shader: a file of blocks, each of which starts with //! lines. mpv's manual describes
 * them under --glsl-shaders. Where that is silent, this follows libplacebo.
 *
 * All memory is the task's, and a function that returns false has failed the task. */
#ifndef MPV_SCRIPT_H
#define MPV_SCRIPT_H

#include "common/compile.h"

/* A pass's slots are those of its bindings, in order, and then these. The targets of further hooks
 * in its group count down from TARGET_SLOT. */
enum {
    MOST_BINDINGS = GOBO_SLOTS - 2,
    TARGET_SLOT = MOST_BINDINGS,
    UNIFORMS_SLOT,
};

enum {
    MOST_BLOCKS = 1024,
    MOST_PARAMETERS = 256,
    MOST_SIBLINGS = 4,
};

/* The text after a directive's name, and its line. `text` is NULL if there is no such directive. */
typedef struct directive {
    const char *text;
    unsigned line;
} directive;

typedef FX_LIST(const char *) name_list;

typedef struct hook {
    const char *description, *body;
    unsigned body_line;
    name_list stages, bindings;
    const char *saved_as; /* NULL: it replaces the hooked texture */
    directive width, height, when;
    float offset[2];
    bool aligns;
    uint32_t block[2], threads[2]; /* zeros unless it says COMPUTE */
    /* How many hooks, from this one on, run as one shader. It is 0 for all but the first of them.
     */
    uint32_t group;
} hook;

/* A TEXTURE or a BUFFER. */
typedef struct table {
    const char *name;
    bool is_buffer, is_storage;
    const void *data; /* NULL: zeros */
    uint64_t bytes;
    const char *members; /* of a buffer, in GLSL */
    uint32_t size[3], dimensions;
    gobo_format format;
    const char *layout; /* GLSL's name for the format */
    const char *sign;   /* what the names of its GLSL types start with: i, u or nothing */
    gobo_sampler sampler;
} table;

/* What a gobo_param does not say of a PARAM. */
typedef struct parameter_use {
    bool is_constant; /* its value is part of the code */
    bool is_unsigned;
    double initial;
} parameter_use;

typedef struct script {
    gobo_task *task;
    const char *path;
    FX_LIST(hook) hooks;
    FX_LIST(table) tables;
    FX_LIST(gobo_param) parameters;
    FX_LIST(parameter_use) uses; /* of `parameters` */
} script;

bool script_read(script *self, const char *path);
bool script_fail(const script *self, unsigned line, uint32_t code, const char *problem);

/* The index of the table with that name, or the count. */
uint32_t script_find_table(const script *self, const char *name);

/* MAINPRESUB is another name for MAIN. */
static inline const char *usual_name(const char *name)
{
    return strcmp(name, "MAINPRESUB") == 0 ? "MAIN" : name;
}

static inline bool has_name(const name_list *names, const char *name)
{
    for (uint32_t i = 0; i < names->count; i++)
        if (strcmp(names->items[i], name) == 0)
            return true;
    return false;
}

/* Whether an expression of the hook has that texture's width or height. */
bool asks_size(const hook *pass, const char *name);
bool writes_table(const script *self, const hook *pass);

/* Sets each hook's `group`. */
void script_group_hooks(script *self);
/* The name that a line defines and the text after it, or NULL if the line is no #define. */
const char *defined_name(const char *line);

/* ---- Blocks, for the readers of each kind ---- */

typedef struct block {
    script *script;
    FX_LIST(directive) lines; /* each with its name, but without //! */
    char *body;
    unsigned body_line;
} block;

bool read_texture(const block *in);
bool read_buffer(const block *in);

/* Reads up to `most` whole numbers above 0 that fill the text. Returns how many, or 0. */
uint32_t read_counts(const char *text, uint32_t *counts, uint32_t most);
/* The text, if it is one name of letters, digits and _. Otherwise NULL. */
const char *read_name(const char *text);

/* ---- Expressions, in reverse Polish notation ---- */

/* Gives the value of a word that is no number or operator, or returns false if it has none. */
typedef bool (*word_lookup)(void *user, const char *word, size_t length, float *value);

typedef enum evaluation {
    EVALUATED,
    UNKNOWN_WORD,
    MALFORMED,
} evaluation;

evaluation evaluate(const char *expression, word_lookup lookup, void *user, float *result);

/* ---- Shaders ---- */

/* The block at UNIFORMS_SLOT. */
typedef struct hook_uniforms {
    struct {
        float size[2], texel[2];
        float offset[2]; /* of the picture in the texture, in texels */
        float shift[2];  /* added to positions, in UV */
    } bound[MOST_BINDINGS];
    float result_size[2], input_size[2], target_size[2], input_offset[2];
    int32_t frame;
    float random, unused[2];
    union {
        float f;
        int32_t i;
    } parameters[MOST_PARAMETERS];
} hook_uniforms;

/* Whether a hook uses what only a fragment shader has. All others run as compute shaders. */
bool needs_fragments(const hook *pass);

/* A shader for the first hook of each group, with those values for the constant parameters; NULL:
 * their defaults. With values, this is for `record`. Its one specialisation constant has a bit for
 * each slot whose texels lie exactly on the result's. */
const gobo_shader *script_compile(const script *self, gobo_task *task, const double *values);

#endif
