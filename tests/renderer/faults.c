#include "faults.h"

#include "base/memory.h"

#include <execinfo.h>
#include <jansson.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    DEEPEST = 40,
    WRAPPER_FRAMES = 5,
    SITES = 1 << 16,
    BUCKETS = 1 << 14,
    PAGE_BYTES = 4096,
};

typedef struct site {
    uint64_t stack;
    uint32_t round, calls; /* in that round */
    uint32_t failures;
} site;

typedef struct block {
    struct block *next;
    void *memory, *caller;
    size_t bytes;
    bool on_device;
} block;

/* What the linker's wrappers know has to be global. */
static struct {
    pthread_mutex_t lock;
    fault_plan plan;
    atomic_bool armed, lost;
    uint32_t round;
    const char *failed;
    void *stack[DEEPEST];
    int stack_depth;
    site sites[SITES];
    block *blocks[BUCKETS];
    uint64_t bytes[2]; /* by on_device */
} faults = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* ---- Which call fails ---- */

void faults_plan(fault_plan plan)
{
    pthread_mutex_lock(&faults.lock);
    faults.plan = plan;
    memset(faults.sites, 0, sizeof faults.sites);
    pthread_mutex_unlock(&faults.lock);
}

void faults_arm(void)
{
    pthread_mutex_lock(&faults.lock);
    faults.round++;
    faults.failed = NULL;
    faults.armed = true;
    pthread_mutex_unlock(&faults.lock);
}

const char *faults_disarm(void)
{
    pthread_mutex_lock(&faults.lock);
    faults.armed = false;
    const char *failed = faults.failed;
    pthread_mutex_unlock(&faults.lock);
    return failed;
}

bool faults_device_is_lost(void)
{
    return faults.lost;
}

void faults_print_stack(void)
{
    backtrace_symbols_fd(faults.stack, faults.stack_depth, STDOUT_FILENO);
}

/* Each swap maps a plugin anew, so outside the program only the place within a page counts. */
static uint64_t hash_stack(void *const *stack, int depth)
{
    extern const char __executable_start[], etext[];
    uint64_t hash = GOBO_HASH_SEED;
    for (int i = 0; i < depth; i++) {
        uintptr_t place = (uintptr_t)stack[i];
        if (place < (uintptr_t)__executable_start || place >= (uintptr_t)etext)
            place %= PAGE_BYTES;
        hash = gobo_hash(hash, &place, sizeof place);
    }
    return hash;
}

static bool has_its_turn(void *const *stack, int depth)
{
    uint64_t hash = hash_stack(stack, depth);
    site *place = &faults.sites[hash % SITES];
    while (place->stack && place->stack != hash)
        place = &faults.sites[(place - faults.sites + 1) % SITES];
    if (place->round != faults.round)
        *place = (site){hash, faults.round, 0, place->failures};
    bool due = faults.plan.depth ? !place->failures : place->calls++ == place->failures;
    place->failures += due;
    return due;
}

/* The stack from `caller` up, without what wrappers and sanitizers have put below it. */
static int trace(void *caller, uint32_t depth, void *stack[DEEPEST])
{
    int count = backtrace(stack, depth ? WRAPPER_FRAMES + (int)depth : DEEPEST), first = 0;
    while (first < count && stack[first] != caller)
        first++;
    if (first == count)
        abort();
    count = depth ? GOBO_MIN(count - first, (int)depth) : count - first;
    memmove(stack, stack + first, (size_t)count * sizeof *stack);
    return count;
}

bool faults_strike(const char *call, bool can_lose_device, void *caller)
{
    if (!faults.armed)
        return false;
    void *stack[DEEPEST];
    pthread_mutex_lock(&faults.lock);
    const fault_plan *plan = &faults.plan;
    bool strikes =
        faults.armed && (can_lose_device || !plan->device_lost) &&
        (faults.failed ? plan->lasting : has_its_turn(stack, trace(caller, plan->depth, stack)));
    if (strikes && !faults.failed) {
        faults.failed = call;
        faults.lost = plan->device_lost;
        faults.stack_depth = trace(caller, 0, faults.stack);
    }
    pthread_mutex_unlock(&faults.lock);
    return strikes;
}

/* ---- The heap ---- */

void *__real_malloc(size_t bytes);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *memory, size_t bytes);
void __real_free(void *memory);
void *__real_gobo_arena_alloc(gobo_arena *arena, size_t count, size_t size);

void *__wrap_malloc(size_t bytes);
void *__wrap_calloc(size_t count, size_t size);
void *__wrap_realloc(void *memory, size_t bytes);
void __wrap_free(void *memory);
void *__wrap_gobo_arena_alloc(gobo_arena *arena, size_t count, size_t size);
char *__wrap_gobo_arena_print(gobo_arena *arena, const char *format, ...) GOBO_PRINTF(2, 3);

static block **bucket_of(const void *memory)
{
    return &faults.blocks[(uintptr_t)memory / 16 % BUCKETS];
}

void *faults_note(void *memory, size_t bytes, bool on_device, void *caller)
{
    block *entry = memory ? __real_malloc(sizeof *entry) : NULL;
    if (entry) {
        pthread_mutex_lock(&faults.lock);
        *entry = (block){*bucket_of(memory), memory, caller, bytes, on_device};
        *bucket_of(memory) = entry;
        faults.bytes[on_device] += bytes;
        pthread_mutex_unlock(&faults.lock);
    }
    return memory;
}

void faults_forget(const void *memory)
{
    pthread_mutex_lock(&faults.lock);
    block **link = bucket_of(memory);
    while (*link && (*link)->memory != memory)
        link = &(*link)->next;
    block *entry = *link;
    if (entry) {
        *link = entry->next;
        faults.bytes[entry->on_device] -= entry->bytes;
    }
    pthread_mutex_unlock(&faults.lock);
    __real_free(entry);
}

void *__wrap_malloc(size_t bytes)
{
    return faults_strike("malloc", false, FAULTS_CALLER)
               ? NULL
               : faults_note(__real_malloc(bytes), bytes, false, FAULTS_CALLER);
}

void *__wrap_calloc(size_t count, size_t size)
{
    return faults_strike("calloc", false, FAULTS_CALLER)
               ? NULL
               : faults_note(__real_calloc(count, size), count * size, false, FAULTS_CALLER);
}

void *__wrap_realloc(void *memory, size_t bytes)
{
    if (faults_strike("realloc", false, FAULTS_CALLER))
        return NULL;
    faults_forget(memory);
    return faults_note(__real_realloc(memory, bytes), bytes, false, FAULTS_CALLER);
}

void __wrap_free(void *memory)
{
    faults_forget(memory);
    __real_free(memory);
}

/* Any request to an arena can be the one that needs a new block. */
void *__wrap_gobo_arena_alloc(gobo_arena *arena, size_t count, size_t size)
{
    return faults_strike("gobo_arena_alloc", false, FAULTS_CALLER)
               ? NULL
               : __real_gobo_arena_alloc(arena, count, size);
}

char *__wrap_gobo_arena_print(gobo_arena *arena, const char *format, ...)
{
    if (faults_strike("gobo_arena_print", false, FAULTS_CALLER))
        return NULL;
    va_list args;
    va_start(args, format);
    size_t bytes = (size_t)vsnprintf(NULL, 0, format, args) + 1;
    va_end(args);
    char *text = __real_gobo_arena_alloc(arena, bytes, 1);
    if (text) {
        va_start(args, format);
        vsnprintf(text, bytes, format, args);
        va_end(args);
    }
    return text;
}

uint32_t faults_live_blocks(bool print)
{
    uint32_t count = 0;
    pthread_mutex_lock(&faults.lock);
    for (size_t i = 0; i < BUCKETS; i++)
        for (block *entry = faults.blocks[i]; entry; entry = entry->next, count++)
            if (print)
                backtrace_symbols_fd(&entry->caller, 1, STDOUT_FILENO);
    pthread_mutex_unlock(&faults.lock);
    return count;
}

uint64_t faults_live_bytes(bool on_device)
{
    pthread_mutex_lock(&faults.lock);
    uint64_t bytes = faults.bytes[on_device];
    pthread_mutex_unlock(&faults.lock);
    return bytes;
}

void faults_install(void)
{
    faults.lost = false;
    json_set_alloc_funcs(__wrap_malloc, __wrap_free);
    faults_install_vulkan();
}
