#include "base/thread.h"

#include <stdatomic.h>

enum {
    MOST_THREADS = 64
};

typedef struct loop {
    void (*run)(void *user, uint32_t index);
    void *user;
    uint32_t count;
    atomic_uint next;
} loop;

static void work(void *user)
{
    loop *shared = user;
    for (uint32_t i = shared->next++; i < shared->count; i = shared->next++)
        shared->run(shared->user, i);
}

void gobo_parallel_for(uint32_t count, void (*run)(void *user, uint32_t index), void *user)
{
    loop shared = {.run = run, .user = user, .count = count};
    gobo_thread *threads[MOST_THREADS] = {0};
    uint32_t cores = gobo_cpu_count();
    /* A thread that fails to start leaves more for the others. */
    for (uint32_t i = 1; i < count && i < cores && i < MOST_THREADS; i++)
        threads[i] = gobo_thread_start(work, &shared);
    work(&shared);
    for (uint32_t i = 1; i < MOST_THREADS; i++)
        gobo_thread_join(threads[i]);
}
