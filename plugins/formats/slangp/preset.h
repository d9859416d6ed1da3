/* A RetroArch preset: its .slangp files, the .slang shaders that they name, and what each shader
 * reads. The format is described by spec/SHADER_SPEC.md in libretro's slang-shaders. Where that is
 * silent, this follows RetroArch's Vulkan driver.
 *
 * All memory is the task's, and a function that returns false has failed the task. */
#ifndef SLANGP_PRESET_H
#define SLANGP_PRESET_H

#include "common/compile.h"

enum {
    MOST_PASSES = 256,
    MOST_LOOKUPS = 256,
    MOST_PARAMETERS = 4000,
    MOST_HISTORY = 256,
};

/* ---- Settings: the lines of .slangp files ---- */

typedef struct setting {
    const char *key, *value;
    const char *path; /* of its file, which paths in `value` start from */
    unsigned line;
} setting;

typedef FX_LIST(setting) settings;

/* The first with that key, or NULL. */
const setting *settings_find(const settings *list, const char *key);

/* ---- What shaders read ---- */

typedef enum texture_kind {
    TEXTURE_HISTORY, /* the picture that the preset is given, `index` frames ago */
    TEXTURE_OUTPUT,  /* of the pass `index` */
    TEXTURE_FEEDBACK,
    TEXTURE_LOOKUP,
} texture_kind;

typedef struct texture_ref {
    texture_kind kind;
    uint32_t index;
} texture_ref;

typedef struct sampler {
    texture_ref texture;
    uint32_t slot;
} sampler;

typedef enum uniform_kind {
    UNIFORM_MVP,
    UNIFORM_OUTPUT_SIZE,
    UNIFORM_VIEWPORT_SIZE,
    UNIFORM_TEXTURE_SIZE,
    /* The rest are single numbers. */
    UNIFORM_PARAMETER,
    UNIFORM_FRAME_COUNT,
    UNIFORM_MICROSECONDS,
    UNIFORM_FRAME_RATE,
    UNIFORM_ASPECT,
    UNIFORM_CONSTANT,
} uniform_kind;

typedef struct uniform {
    uniform_kind kind;
    texture_ref texture; /* for a parameter, `index` is the parameter's */
    float constant;
    uint32_t offset;
    bool is_pushed, is_integer;
} uniform;

/* ---- The preset ---- */

typedef enum scale_type {
    SCALE_SOURCE,
    SCALE_VIEWPORT,
    SCALE_ABSOLUTE,
} scale_type;

typedef struct preset_pass {
    const char *path;
    const char *alias; /* or NULL */
    bool is_scaled;    /* the preset gives its size, so it is never drawn straight to the screen */
    scale_type scale_types[2];
    float scales[2];
    gobo_format format;
    bool is_linear, wants_mips; /* of its source */
    gobo_sampler wrap;
    uint32_t frame_count_period;

    gobo_shader vertex, fragment;
    FX_LIST(sampler) samplers;
    FX_LIST(uniform) uniforms;
    uint32_t block_slot, block_bytes;
    bool has_feedback; /* some pass reads its last frame */
} preset_pass;

typedef struct lookup {
    const char *name, *path;
    bool is_linear, has_mips, is_used;
    gobo_sampler wrap;
    gobo_resource texture;
} lookup;

typedef struct preset {
    gobo_task *task;
    FX_LIST(preset_pass) passes;
    FX_LIST(lookup) lookups;
    FX_LIST(gobo_param) parameters;
    settings overrides; /* of all its files, those that take precedence first */
    uint32_t history;   /* the most frames that a shader looks back */
} preset;

/* The last pass is drawn straight to the screen, unless it has a size of its own. */
static inline bool is_drawn_to_screen(const preset *self, uint32_t index)
{
    return index + 1 == self->passes.count && !self->passes.items[index].is_scaled;
}

/* The three steps of loading, in order. */
bool preset_read(preset *self, const char *path);
bool preset_compile(preset *self);
bool preset_reflect(preset *self);

#endif
