/* The steps from preprocessed text to Vulkan's GLSL. Each edits a list of tokens in place. */
#ifndef FORMATS_WEBGL_TRANSLATE_H
#define FORMATS_WEBGL_TRANSLATE_H

#include "webgl/source.h"

typedef struct token token;

/* A word, a number or one other character. The list starts and ends with empty ones. */
struct token {
    const char *text;
    const char *out; /* what is written in its place; at first, `text` */
    const char *gap; /* the spaces and directives before it */
    token *partner;  /* of a bracket; of an unpaired one, itself */
    uint32_t gap_length, file, line;
};

typedef struct token_list {
    token *first, *end; /* `end` is the first empty token after the text */
    void *memory;       /* to free */
} token_list;

/* A value that the vertex shader hands to the fragment shader. */
typedef struct varying {
    const char *name;
    uint32_t location;
} varying;

typedef struct translator {
    web_effect *effect;
    gobo_task *task;
    const web_dialect *dialect;
    web_pass *pass;
    uint32_t stage;
    FX_LIST(varying) varyings;
    uint32_t locations;
    uint32_t names;            /* how many variables have been made up */
    uint8_t own_functions[64]; /* of each built-in that the file defines anew, a bit per arity */
    FX_LIST(token) defaults;   /* the names of the uniforms that have one */
    bool has_own_pow, failed;
} translator;

/* ---- macros.c ---- */

/* Resolves macros and conditions. The caller frees `out`, and checks it for lack of memory. */
bool preprocess(translator *tr, const fx_text *source, fx_text *out);

/* ---- tokens.c ---- */

/* Blanks out precision qualifiers, which desktop hosts ignore and Vulkan would obey. The tokens'
 * gaps point into the text. */
bool tokens_read(char *text, token_list *list);
void tokens_write(const token_list *list, fx_text *out);

static inline bool is(const token *t, const char *text)
{
    return strcmp(t->text, text) == 0;
}

static inline bool is_word(const token *t)
{
    return *t->text && !(*t->text >= '0' && *t->text <= '9') && strchr(FX_WORD_LETTERS, *t->text);
}

/* `words` are between spaces. */
static inline bool is_among(const token *t, const char *words)
{
    return is_word(t) && web_find_word(words, t->text);
}

/* The next token, past whatever this one opens. */
static inline token *after(token *t)
{
    return (t->partner > t ? t->partner : t) + 1;
}

/* The first token from `t` on that is no array size. */
token *after_sizes(token *t);
/* The comma, semicolon or closing bracket that ends the expression at `t`. */
token *expression_end(token *t);
/* What the tokens from `first` up to `end` have become, on one line. */
const char *join(translator *tr, const token *first, const token *end);
/* Sets what a token becomes. */
void edit(translator *tr, token *t, const char *format, ...) GOBO_PRINTF(3, 4);
void erase(token *first, const token *end);
void fail_at(translator *tr, const token *t, uint32_t code, const char *problem);

/* ---- The steps. Each takes one statement of the global scope, from `first` up to `end`. ---- */

/* names.c: renames what Vulkan's GLSL reserves or spells differently. `function` is the name of
 * the function that the statement declares, or NULL. */
void translate_names(translator *tr, token *first, const token *end, token *function);
/* powers.c: gives whole powers of negative numbers a value. */
void translate_powers(translator *tr, token *first, const token *end, const token *function);
/* zeros.c: makes variables start at zero, as WebGL does. */
void translate_zeros(translator *tr, token *first, token *end, token *function);
/* uniforms.c: makes parameters and ports of a `uniform` statement. */
void translate_uniforms(translator *tr, token *first, const token *end);
/* uniforms.c: takes their defaults from the compiled shader. */
bool read_defaults(translator *tr, const gobo_shader *shader);

/* ---- source.c ---- */

uint32_t web_find_file(const web_effect *effect, const char *path);
const char *web_built_in(const char *name);

#endif
