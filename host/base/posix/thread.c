#include "base/thread.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

/* Plugins and drivers are written for glibc's usual stack, but musl gives a thread only 128 KiB and
 * macOS 512 KiB. */
enum {
    STACK_BYTES = 8 << 20
};

struct gobo_thread {
    pthread_t id;
    void (*run)(void *user);
    void *user;
};

struct gobo_lock {
    pthread_mutex_t mutex;
    pthread_cond_t changed;
};

static void *enter(void *user)
{
    gobo_thread *thread = user;
    char crash_stack[GOBO_CRASH_STACK_BYTES];
    stack_t before;
    bool is_ours =
        sigaltstack(NULL, &before) == 0 && before.ss_flags & SS_DISABLE &&
        sigaltstack(&(stack_t){.ss_sp = crash_stack, .ss_size = sizeof crash_stack}, NULL) == 0;
    thread->run(thread->user);
    if (is_ours)
        sigaltstack(&(stack_t){.ss_flags = SS_DISABLE, .ss_size = sizeof crash_stack}, NULL);
    return NULL;
}

uintptr_t gobo_thread_self(void)
{
    return (uintptr_t)pthread_self();
}

gobo_thread *gobo_thread_start(void (*run)(void *user), void *user)
{
    gobo_thread *thread = malloc(sizeof *thread);
    pthread_attr_t attributes;
    bool started = false;
    if (thread && pthread_attr_init(&attributes) == 0) {
        *thread = (gobo_thread){.run = run, .user = user};
        started = pthread_attr_setstacksize(&attributes, STACK_BYTES) == 0 &&
                  pthread_create(&thread->id, &attributes, enter, thread) == 0;
        pthread_attr_destroy(&attributes);
    }
    if (started)
        return thread;
    free(thread);
    return NULL;
}

void gobo_thread_join(gobo_thread *thread)
{
    if (thread)
        pthread_join(thread->id, NULL);
    free(thread);
}

gobo_lock *gobo_lock_create(void)
{
    gobo_lock *lock = malloc(sizeof *lock);
    if (lock) {
        pthread_mutex_init(&lock->mutex, NULL);
        pthread_cond_init(&lock->changed, NULL);
    }
    return lock;
}

void gobo_lock_destroy(gobo_lock *lock)
{
    if (lock) {
        pthread_cond_destroy(&lock->changed);
        pthread_mutex_destroy(&lock->mutex);
    }
    free(lock);
}

void gobo_lock_take(gobo_lock *lock)
{
    pthread_mutex_lock(&lock->mutex);
}

void gobo_lock_give(gobo_lock *lock)
{
    pthread_mutex_unlock(&lock->mutex);
}

void gobo_lock_wait(gobo_lock *lock)
{
    pthread_cond_wait(&lock->changed, &lock->mutex);
}

void gobo_lock_wake(gobo_lock *lock)
{
    pthread_cond_broadcast(&lock->changed);
}

void gobo_alone(void (*run)(void *user), void *user)
{
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&mutex);
    run(user);
    pthread_mutex_unlock(&mutex);
}

uint32_t gobo_cpu_count(void)
{
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (uint32_t)CPU_COUNT(&allowed);
#endif
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count > 0 ? (uint32_t)count : 1;
}

double gobo_clock_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

void gobo_sleep_ms(double duration)
{
    long long nanoseconds = (long long)(duration * 1e6);
    struct timespec span = {nanoseconds / 1000000000, nanoseconds % 1000000000};
    nanosleep(&span, NULL);
}
