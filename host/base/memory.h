/* Allocation from arenas, hashes, and structs that start with their size. The arenas themselves
 * and growing arrays are in gobo/system.h. */
#ifndef GOBO_BASE_MEMORY_H
#define GOBO_BASE_MEMORY_H

#include <gobo/system.h>

#define GOBO_NEW(arena, type, count) ((type *)gobo_arena_alloc(arena, count, sizeof(type)))

/* Reads a struct that starts with its size, from a caller built against any SDK: members that it
 * lacks become zero, and members that we do not know are ignored. NULL gives all defaults. */
void gobo_struct_read(void *ours, size_t our_size, const void *theirs);
/* Fills as much of a caller's struct as its size covers, and keeps that size. */
void gobo_struct_write(void *theirs, const void *ours, size_t our_size);

/* Not secure. Start with GOBO_HASH_SEED, and chain calls to hash several pieces. */
#define GOBO_HASH_SEED 0xcbf29ce484222325u
uint64_t gobo_hash(uint64_t hash, const void *bytes, size_t size);

#ifdef __GNUC__
#define GOBO_PREFETCH(address) __builtin_prefetch(address)
#else
#define GOBO_PREFETCH(address) ((void)(address))
#endif

static inline uint64_t gobo_align(uint64_t value, uint64_t alignment)
{
    return (value + alignment - 1) / alignment * alignment;
}

#endif
