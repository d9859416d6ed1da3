/* Text, numbers and lists, for reading effect files and writing shaders.
 *
 * A function that takes a task returns memory that the host frees, as gobo_host_api.alloc says.
 * When it returns NULL or false, it has failed the task. */
#ifndef FORMATS_COMMON_TEXT_H
#define FORMATS_COMMON_TEXT_H

#include <gobo/sdk.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Text that grows. It starts as zeros, and its owner frees `bytes`. */
typedef struct fx_text {
    char *bytes; /* ends with a zero once anything has been added */
    size_t length, capacity;
    bool failed; /* memory ran out, and nothing more is added */
} fx_text;

void fx_text_add(fx_text *out, const char *format, ...) GOBO_PRINTF(2, 3);
void fx_text_append(fx_text *out, const char *bytes, size_t length);

/* A copy of `length` bytes, followed by a zero. */
char *fx_keep(gobo_task *task, const char *bytes, size_t length);
char *fx_print(gobo_task *task, const char *format, ...) GOBO_PRINTF(2, 3);

/* A list that starts as zeros. FX_PUSH adds a zeroed item, and gives its address or NULL. Items
 * move when the list grows. */
#define FX_LIST(type)                                                                              \
    struct {                                                                                       \
        type *items;                                                                               \
        uint32_t count;                                                                            \
    }
#define FX_PUSH(task, list)                                                                        \
    (fx_make_room(task, &(list).items, (list).count, sizeof *(list).items)                         \
         ? &(list).items[(list).count++]                                                           \
         : NULL)
bool fx_make_room(gobo_task *task, void *items_address, uint32_t count, size_t item_bytes);

/* [setup] A text file, which the caller may change. It has no byte order mark, and its lines end
 * with \n. Saving the file makes a new instance of the task. */
char *fx_read_text(gobo_task *task, const char *path);

/* The path that `name` means when the file at `path` says it. Either slash divides folders. */
char *fx_path_beside(gobo_task *task, const char *path, const char *name);

/* Whether the file's name ends with that lower-case suffix, in either letter case. */
bool fx_has_suffix(const char *path, const char *suffix);

/* Reads a finite decimal number after any blanks, whatever the locale, and moves past it. */
bool fx_parse_number(const char **at, double *number);

/* The shortest text that reads back as the same float, whatever the locale. */
typedef struct fx_digits {
    char text[32];
} fx_digits;
fx_digits fx_number_text(float number);

#define FX_BLANKS " \t"
#define FX_WORD_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

static inline const char *fx_skip_blanks(const char *at)
{
    return at + strspn(at, FX_BLANKS);
}

/* If the next token is that word or sign, moves past it. */
static inline bool fx_take(const char **at, const char *token)
{
    const char *start = fx_skip_blanks(*at);
    size_t length = strlen(token);
    if (strncmp(start, token, length) != 0 || strspn(start, FX_WORD_LETTERS) > length)
        return false;
    *at = start + length;
    return true;
}

#ifdef __cplusplus
}
#endif
#endif
