/* When Jansson cannot enlarge the buffer of the token that it is reading, it goes on without a
 * character, and may then misread the token or abort. So while a parse runs, its allocations pass
 * through here, where a failure is noticed and made to end the parse. */
#include "base/json.h"

#include "base/thread.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct parse {
    bool failed;
    size_t spare_used;
    _Alignas(16) char spare[4096];
} parse;

/* Jansson has one allocator for the whole process, so these cannot belong to a renderer. */
static json_malloc_t real_malloc;
static json_free_t real_free;
static unsigned parse_count;
static _Thread_local parse *current;

/* After a failure, what may be the token's buffer (a power of two from 32) comes from spare memory,
 * so that a number is still read whole. The first other request ends the parse. */
static void *allocate(size_t size)
{
    parse *it = current;
    void *block = it && it->failed ? NULL : real_malloc(size);
    if (block || !it)
        return block;
    it->failed = true;
    if (size >= 32 && !(size & (size - 1)) && size <= sizeof it->spare - it->spare_used) {
        it->spare_used += size;
        return it->spare + it->spare_used - size;
    }
    it->spare_used = sizeof it->spare;
    return NULL;
}

static void release(void *block)
{
    if (!current || (uintptr_t)block - (uintptr_t)current->spare >= sizeof current->spare)
        real_free(block);
}

static void begin_parse(void *user)
{
    current = user;
    if (parse_count++ == 0) {
        json_get_alloc_funcs(&real_malloc, &real_free);
        json_set_alloc_funcs(allocate, release);
    }
}

static void end_parse(void *user)
{
    (void)user;
    current = NULL;
    if (--parse_count == 0)
        json_set_alloc_funcs(real_malloc, real_free);
}

enum {
    ESCAPE_LENGTH = 6
};

/* Whether `at` starts an escape \uDxyy whose x is one of `digits`. */
static bool is_half(const char *at, const char *end, const char *digits)
{
    return end - at >= ESCAPE_LENGTH && at[0] == '\\' && at[1] == 'u' &&
           (at[2] == 'd' || at[2] == 'D') && at[3] && strchr(digits, at[3]) &&
           isxdigit((unsigned char)at[4]) && isxdigit((unsigned char)at[5]);
}

/* Finds the next half of a pair that stands alone, as an escape or as three bytes. */
static const char *find_lone_half(const char *at, const char *end)
{
    for (; end - at >= 3; at++) {
        if (at[0] == '\xed' && (at[1] & 0xe0) == 0xa0 && (at[2] & 0xc0) == 0x80)
            return at;
        if (at[0] != '\\')
            continue;
        if (is_half(at, end, "89abAB") && is_half(at + ESCAPE_LENGTH, end, "cdefCDEF"))
            at += ESCAPE_LENGTH;
        else if (is_half(at, end, "89abcdefABCDEF"))
            return at;
        at++;
    }
    return NULL;
}

/* The replacements keep their length, so that an error's line and column still hold. */
static char *replace_lone_halves(const char *text, size_t size)
{
    char *copy = malloc(size);
    if (copy)
        memcpy(copy, text, size);
    for (const char *at = copy; at && (at = find_lone_half(at, copy + size));) {
        const char *replacement = *at == '\\' ? "\\uFFFD" : "\xef\xbf\xbd";
        for (char *out = copy + (at - copy); *replacement;)
            *out++ = *replacement++;
    }
    return copy;
}

json_t *gobo_json_parse(const char *text, size_t size, size_t flags, json_error_t *problem)
{
    parse it = {0};
    char *mended = NULL;
    json_t *root = NULL;
    if (find_lone_half(text, text + size)) {
        text = mended = replace_lone_halves(text, size);
        it.failed = !mended;
    }
    gobo_alone(begin_parse, &it);
    if (!it.failed)
        root = json_loadb(text, size, flags, problem);
    if (it.failed) {
        json_decref(root);
        root = NULL;
        *problem = (json_error_t){.text = "out of memory"};
        problem->text[JSON_ERROR_TEXT_LENGTH - 1] = json_error_out_of_memory;
    }
    gobo_alone(end_parse, NULL);
    free(mended);
    return root;
}
