/* Threads, locks and the clock. */
#ifndef GOBO_BASE_THREAD_H
#define GOBO_BASE_THREAD_H

#include <stdbool.h>
#include <stdint.h>

typedef struct gobo_thread gobo_thread;
/* NULL if no thread could be started. */
gobo_thread *gobo_thread_start(void (*run)(void *user), void *user);
/* Waits for the thread to end, and frees it. Accepts NULL. */
void gobo_thread_join(gobo_thread *thread);

/* A mutex with one condition variable. It is not recursive. */
typedef struct gobo_lock gobo_lock;
gobo_lock *gobo_lock_create(void);
void gobo_lock_destroy(gobo_lock *lock); /* accepts NULL */
void gobo_lock_take(gobo_lock *lock);
void gobo_lock_give(gobo_lock *lock);
void gobo_lock_wait(gobo_lock *lock); /* with the lock taken; can wake for no reason */
void gobo_lock_wake(gobo_lock *lock); /* wakes every waiter */

/* Calls `run` while no other thread of the process is in such a call: for other libraries' globals.
 */
void gobo_alone(void (*run)(void *user), void *user);

uint32_t gobo_cpu_count(void);
double gobo_clock_ms(void); /* monotonic */
void gobo_sleep_ms(double duration);

/* Calls run(user, i) for each i below `count` on all cores, and returns when all are done. */
void gobo_parallel_for(uint32_t count, void (*run)(void *user, uint32_t index), void *user);

#endif
