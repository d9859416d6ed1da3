#include "base/thread.h"

#include "base/win32/system.h"

#include <math.h>
#include <process.h>
#include <stdlib.h>

enum {
    STACK_BYTES = 8 << 20 /* what code that was written on Linux can count on */
};

struct gobo_thread {
    HANDLE handle;
    void (*run)(void *user);
    void *user;
};

struct gobo_lock {
    SRWLOCK mutex;
    CONDITION_VARIABLE changed;
};

static unsigned __stdcall enter(void *user)
{
    gobo_thread *thread = user;
    SetThreadStackGuarantee(&(ULONG){GOBO_CRASH_STACK_BYTES});
    thread->run(thread->user);
    return 0;
}

uintptr_t gobo_thread_self(void)
{
    return GetCurrentThreadId();
}

gobo_thread *gobo_thread_start(void (*run)(void *user), void *user)
{
    gobo_thread *thread = malloc(sizeof *thread);
    if (!thread)
        return NULL;
    *thread = (gobo_thread){.run = run, .user = user};
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the C library gives handles as integers */
    thread->handle = (HANDLE)_beginthreadex(NULL, STACK_BYTES, enter, thread,
                                            STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    if (thread->handle)
        return thread;
    free(thread);
    return NULL;
}

void gobo_thread_join(gobo_thread *thread)
{
    if (thread) {
        WaitForSingleObject(thread->handle, INFINITE);
        CloseHandle(thread->handle);
    }
    free(thread);
}

gobo_lock *gobo_lock_create(void)
{
    gobo_lock *lock = malloc(sizeof *lock);
    if (lock) {
        InitializeSRWLock(&lock->mutex);
        InitializeConditionVariable(&lock->changed);
    }
    return lock;
}

void gobo_lock_destroy(gobo_lock *lock)
{
    free(lock);
}

void gobo_lock_take(gobo_lock *lock)
{
    AcquireSRWLockExclusive(&lock->mutex);
}

void gobo_lock_give(gobo_lock *lock)
{
    ReleaseSRWLockExclusive(&lock->mutex);
}

void gobo_lock_wait(gobo_lock *lock)
{
    SleepConditionVariableSRW(&lock->changed, &lock->mutex, INFINITE, 0);
}

void gobo_lock_wake(gobo_lock *lock)
{
    WakeAllConditionVariable(&lock->changed);
}

void gobo_alone(void (*run)(void *user), void *user)
{
    static SRWLOCK mutex = SRWLOCK_INIT;
    AcquireSRWLockExclusive(&mutex);
    run(user);
    ReleaseSRWLockExclusive(&mutex);
}

uint32_t gobo_cpu_count(void)
{
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return GOBO_MAX(system.dwNumberOfProcessors, 1);
}

double gobo_clock_ms(void)
{
    LARGE_INTEGER now, per_second;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&per_second);
    return (double)now.QuadPart * 1e3 / (double)per_second.QuadPart;
}

void gobo_sleep_ms(double duration)
{
    Sleep(duration > 0 ? (DWORD)ceil(duration) : 0);
}
