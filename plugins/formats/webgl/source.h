/* From a user's GLSL, as WebGL or old OpenGL takes it, to a shader for Vulkan.
 *
 * A format joins its own GLSL and the user's files into one text. glslang preprocesses that, and
 * only then is it rewritten, so macros and conditions need no understanding here. */
#ifndef FORMATS_WEBGL_SOURCE_H
#define FORMATS_WEBGL_SOURCE_H

#include "webgl/effect.h"

/* One shader's text, without comments. It starts as zeros but for `effect`; free `text.bytes`. */
typedef struct web_source {
    web_effect *effect;
    fx_text text;
    FX_LIST(uint32_t) files; /* those that it holds: each is added once */
} web_source;

/* The index of the effect's file at `path`, which is added if it is new. `text` must last as the
 * task does, and be known to be a shader, since errors quote it. NULL reads the file. */
uint32_t web_file_for(web_effect *effect, const char *path, const char *text);
/* Adds that file, and what it includes. */
bool web_add_text(web_source *source, const char *path, const char *text);
/* Adds a file of shaders/lib or shaders/formats, such as "gobo/noise.glsl" or "isf/head.glsl". */
bool web_add_built_in(web_source *source, const char *name);
/* Adds and frees text that the format has written, as if it stood on the first line of `path`. */
bool web_add_written(web_source *source, const char *path, fx_text *written);
/* Declares a parameter's uniform, with that GLSL type. */
void web_declare(const web_effect *effect, fx_text *out, const char *type, const char *name,
                 uint32_t param);
void web_declare_sampler(fx_text *out, const char *type, const char *name, uint32_t slot);

/* Turns comments into spaces, and keeps the lines. */
void web_blank_comments(char *text);
/* The first place where the text has that whole word, or NULL. */
const char *web_find_word(const char *text, const char *word);
/* Whether the text has `TYPE NAME(` outside its comments. */
bool web_has_function(const char *text, const char *type, const char *name);

/* How much of a message of Jansson's is the cause. The rest quotes the file, which may be any. */
static inline size_t web_json_cause(const char *message)
{
    const char *quote = strstr(message, " near ");
    return quote ? (size_t)(quote - message) : strlen(message);
}

/* How a format's GLSL differs from others'. */
typedef struct web_dialect {
    const char *provided; /* uniforms that a file may declare again, between spaces */
    /* A uniform's default follows `=` in a comment, and a sampler is an image like the others.
     * Otherwise comments hold ranges, and a sampler is read as <gobo/bindings.glsl> says. */
    bool is_transition;
    bool is_vulkan; /* the language needs no translation, but for its uniforms */
} web_dialect;

/* Compiles the pass's shaders, and adds their uniforms to the effect's parameters and ports.
 * `vertex` may be NULL. */
bool web_compile_pass(web_pass *pass, const web_dialect *dialect, const web_source *vertex,
                      const web_source *fragment);
/* Likewise for a compute shader. One in WebGL's language writes the GOBO_IMAGE gobo_result. */
bool web_compile_compute(web_pass *pass, const web_dialect *dialect, const web_source *compute);

#endif
