#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    FIRST_BLOCK = 4096,
    LARGEST_BLOCK = 1 << 20,
    ALIGNMENT = 16
};

struct gobo_arena_block {
    struct gobo_arena_block *previous;
    size_t capacity;
    _Alignas(ALIGNMENT) unsigned char bytes[];
};

void *gobo_arena_alloc(gobo_arena *arena, size_t count, size_t size)
{
    if (size && count > SIZE_MAX / 2 / size)
        return NULL;
    size_t bytes = (size_t)gobo_align(count * size, ALIGNMENT);
    struct gobo_arena_block *block = arena->block;
    if (!block || bytes > block->capacity - arena->used) {
        size_t capacity = block ? GOBO_MIN(block->capacity * 2, LARGEST_BLOCK) : FIRST_BLOCK;
        capacity = GOBO_MAX(capacity, bytes);
        block = calloc(1, sizeof *block + capacity);
        if (!block)
            return NULL;
        block->previous = arena->block;
        block->capacity = capacity;
        *arena = (gobo_arena){.block = block};
    }
    arena->used += bytes;
    return block->bytes + arena->used - bytes;
}

char *gobo_arena_print(gobo_arena *arena, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    int length = vsnprintf(NULL, 0, format, args);
    va_end(args);
    char *text = length < 0 ? NULL : gobo_arena_alloc(arena, (size_t)length + 1, 1);
    if (text) {
        va_start(args, format);
        vsnprintf(text, (size_t)length + 1, format, args);
        va_end(args);
    }
    return text;
}

void gobo_arena_free(gobo_arena *arena)
{
    struct gobo_arena_block *block = arena->block;
    *arena = (gobo_arena){0}; /* first: the arena may live in one of its own blocks */
    while (block) {
        struct gobo_arena_block *previous = block->previous;
        free(block);
        block = previous;
    }
}

bool gobo_array_reserve(void *items, uint32_t *capacity, size_t needed, size_t item_size)
{
    if (needed <= *capacity)
        return true;
    if (needed > UINT32_MAX / 2)
        return false;
    size_t grown = GOBO_MAX(needed, GOBO_MAX((size_t)*capacity * 2, 8));
    unsigned char *bytes;
    memcpy(&bytes, items, sizeof bytes);
    bytes = realloc(bytes, grown * item_size);
    if (!bytes)
        return false;
    memset(bytes + *capacity * item_size, 0, (grown - *capacity) * item_size);
    memcpy(items, &bytes, sizeof bytes);
    *capacity = (uint32_t)grown;
    return true;
}

void gobo_struct_read(void *ours, size_t our_size, const void *theirs)
{
    size_t their_size = theirs ? *(const uint32_t *)theirs : 0;
    size_t shared = GOBO_MIN(their_size, our_size);
    if (shared)
        memcpy(ours, theirs, shared);
    memset((char *)ours + shared, 0, our_size - shared);
}

void gobo_struct_write(void *theirs, const void *ours, size_t our_size)
{
    uint32_t their_size = *(uint32_t *)theirs;
    memset(theirs, 0, their_size);
    memcpy(theirs, ours, GOBO_MIN(their_size, our_size));
    *(uint32_t *)theirs = their_size;
}

/* Whole words are mixed in by a multiplication and a shift, and the rest as in FNV-1a. */
uint64_t gobo_hash(uint64_t hash, const void *bytes, size_t size)
{
    const unsigned char *next = bytes;
    for (uint64_t word; size >= sizeof word; next += sizeof word, size -= sizeof word) {
        memcpy(&word, next, sizeof word);
        hash = (hash ^ word) * 0x9e3779b97f4a7c15u;
        hash = (hash ^ hash >> 32) * 0xbf58476d1ce4e5b9u;
        hash ^= hash >> 29;
    }
    for (; size; size--)
        hash = (hash ^ *next++) * 0x100000001b3u;
    return hash;
}
