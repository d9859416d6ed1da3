/* From a user's GLSL file to a whole shader, and the ports and parameters that it declares. */
#ifndef SHADER_SOURCE_H
#define SHADER_SOURCE_H

#include <gobo/sdk.h>

enum {
    MOST_FILES = 128,
    MOST_UNIFORMS = 63,
    MOST_TEXTURES = 16,
    CHANNELS = 4,
};

/* Slots, after an effect's own two. shaders/formats/shader/image_head.glsl has the same. */
enum {
    FIRST_CHANNEL_SLOT = 2,
    UNIFORMS_SLOT = FIRST_CHANNEL_SLOT + CHANNELS,
    FIRST_TEXTURE_SLOT,
};

typedef struct text {
    char *bytes; /* on the heap, with a final zero */
    size_t length, capacity;
    bool failed; /* memory ran out */
} text;

void text_add(text *out, const char *format, ...) GOBO_PRINTF(2, 3);

/* Its strings are the host's, and last as the task does. */
typedef struct shader_source {
    gobo_task *task;
    bool is_image; /* it has a mainImage, and becomes a fragment shader */
    bool is_bare;  /* a compute shader with its own work group size and bindings */
    bool has_main;
    uint32_t channels; /* a bit for each iChannel that it names */

    /* The compiler knows each file by its index between @ signs, since a path can hold anything. */
    const char *files[MOST_FILES];
    gobo_param uniforms[MOST_UNIFORMS];
    gobo_port textures[MOST_TEXTURES];
    uint32_t file_count, uniform_count, texture_count;
} shader_source;

/* `code` starts as zeros. */
bool source_read(shader_source *shader, const char *path, text *code);

/* One line of a file, without its line end. */
typedef struct line {
    const char *path;
    unsigned number;
    const char *code;    /* with comments blanked out */
    const char *comment; /* what followed //, or "" */
} line;

/* If the line declares a plain uniform, adds the port or parameter and writes what stands for it.
 * Otherwise writes the line as it is. */
bool source_add_line(shader_source *shader, const line *at, text *out);

/* `length` bytes and a zero, in memory that lasts as the task does. NULL fails the task. */
char *source_keep(shader_source *shader, const char *bytes, size_t length);

/* Compiles with glslc. Messages name the user's files and lines. */
bool source_compile(shader_source *shader, const text *code, gobo_shader *spirv);

#define SPACES " \t"
#define WORD_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

static inline const char *skip_spaces(const char *at)
{
    return at + strspn(at, SPACES);
}

/* If the next token is that word or sign, moves past it. */
static inline bool take(const char **at, const char *token)
{
    const char *start = skip_spaces(*at);
    size_t length = strlen(token), word = strspn(start, WORD_LETTERS);
    if (strncmp(start, token, length) != 0 || word > length)
        return false;
    *at = start + length;
    return true;
}

#endif
