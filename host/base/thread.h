/* Work on several threads. The threads and locks themselves are in gobo/system.h. */
#ifndef GOBO_BASE_THREAD_H
#define GOBO_BASE_THREAD_H

#include <gobo/system.h>

enum {
    GOBO_CRASH_STACK_BYTES = 64 << 10 /* on which a crash is reported when the stack has run out */
};

uintptr_t gobo_thread_self(void);

/* Calls `run` while no other thread of the process is in such a call: for other libraries' globals.
 */
void gobo_alone(void (*run)(void *user), void *user);

/* Calls run(user, i) for each i below `count` on all cores, and returns when all are done. */
void gobo_parallel_for(uint32_t count, void (*run)(void *user, uint32_t index), void *user);

#endif
