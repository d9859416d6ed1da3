/* Arenas, growing arrays and structs that start with their size. */
#ifndef GOBO_BASE_MEMORY_H
#define GOBO_BASE_MEMORY_H

#include <gobo/plugin.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Memory that is freed all at once. Zero is an empty arena. */
typedef struct gobo_arena {
    struct gobo_arena_block *block;
    size_t used;
} gobo_arena;

/* Zeroed and aligned to 16 bytes. NULL only if memory ran out, also for a size of 0. */
void *gobo_arena_alloc(gobo_arena *arena, size_t count, size_t size);
char *gobo_arena_print(gobo_arena *arena, const char *format, ...) GOBO_PRINTF(2, 3);
void gobo_arena_free(gobo_arena *arena);
#define GOBO_NEW(arena, type, count) ((type *)gobo_arena_alloc(arena, count, sizeof(type)))

/* A growing array on the heap. Zero is empty; free(array.items) frees it. */
#define GOBO_ARRAY(type)                                                                           \
    struct {                                                                                       \
        type *items; /* NOLINT(bugprone-macro-parentheses): a type cannot be parenthesised */      \
        uint32_t count, capacity;                                                                  \
    }

/* `items` is the address of the array's pointer. New room is zeroed. */
bool gobo_array_reserve(void *items, uint32_t *capacity, size_t needed, size_t item_size);

/* Makes room for `needed` items. False if memory ran out; the array is then unchanged. */
#define GOBO_RESERVE(array, needed)                                                                \
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): the items may be pointers */                    \
    gobo_array_reserve(&(array).items, &(array).capacity, needed, sizeof *(array).items)
/* Appends a value. False if memory ran out. */
#define GOBO_PUSH(array, ...)                                                                      \
    (GOBO_RESERVE(array, (size_t)(array).count + 1) &&                                             \
     ((array).items[(array).count++] = (__VA_ARGS__), true))

/* Reads a struct that starts with its size, from a caller built against any SDK: members that it
 * lacks become zero, and members that we do not know are ignored. NULL gives all defaults. */
void gobo_struct_read(void *ours, size_t our_size, const void *theirs);
/* Fills as much of a caller's struct as its size covers, and keeps that size. */
void gobo_struct_write(void *theirs, const void *ours, size_t our_size);

/* FNV-1a. Start with GOBO_HASH_SEED, and chain calls to hash several pieces. */
#define GOBO_HASH_SEED 0xcbf29ce484222325u
uint64_t gobo_hash(uint64_t hash, const void *bytes, size_t size);

#define GOBO_MIN(a, b) ((a) < (b) ? (a) : (b))
#ifdef __GNUC__
#define GOBO_PREFETCH(address) __builtin_prefetch(address)
#else
#define GOBO_PREFETCH(address) ((void)(address))
#endif

#define GOBO_MAX(a, b) ((a) > (b) ? (a) : (b))

static inline uint64_t gobo_align(uint64_t value, uint64_t alignment)
{
    return (value + alignment - 1) / alignment * alignment;
}

#endif
