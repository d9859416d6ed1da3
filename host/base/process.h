/* A child process, and messages to and from it. One thread at a time may use either end. */
#ifndef GOBO_BASE_PROCESS_H
#define GOBO_BASE_PROCESS_H

#include "base/error.h"

typedef struct gobo_process gobo_process;

/* `arguments` starts with the program's path and ends with NULL. What the child prints is kept for
 * gobo_process_end, and the terminal's Ctrl-C does not reach it. */
gobo_process *gobo_process_start(const char *const *arguments, gobo_error *error);

/* Stops the child and its own children, if need be, and frees `process`. `how`, if not NULL, gets
 * how it ended, such as "crashed (Aborted)"; `output` the end of what it printed since the last
 * message to it. Accepts NULL. */
void gobo_process_end(gobo_process *process, gobo_error *how, gobo_error *output);

/* False if the other end has gone. */
bool gobo_process_send(gobo_process *process, const void *bytes, size_t size);

typedef enum gobo_reception {
    GOBO_RECEIVED,
    GOBO_TIMED_OUT,
    GOBO_HUNG_UP,
    GOBO_NO_ROOM, /* memory ran out at this end */
} gobo_reception;

/* Waits for a whole message; a negative time has no limit. A zero byte follows `bytes`, which last
 * until the next call. */
gobo_reception gobo_process_receive(gobo_process *process, double timeout_ms, const char **bytes,
                                    size_t *size);

/* ---- In the child ---- */

/* The other end, or NULL if gobo_process_start did not start this program. Call it first. */
gobo_process *gobo_process_parent(void);
/* The bytes in use on the C heap, or 0 where the system does not count them. */
size_t gobo_process_heap_bytes(void);

#endif
