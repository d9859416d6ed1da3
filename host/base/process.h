/* What a process can learn of itself and of a child, and running it again. The rest is in
 * gobo/system.h. */
#ifndef GOBO_BASE_PROCESS_H
#define GOBO_BASE_PROCESS_H

#include "base/error.h"

/* False while a child runs. Otherwise `succeeded` says whether its status was 0. */
bool gobo_process_has_ended(const gobo_process *process, bool *succeeded);
/* Copies the start of what a child has printed, and returns how many bytes that is. */
size_t gobo_process_printed(const gobo_process *process, char *text, size_t capacity);

/* The bytes in use on the C heap, or 0 where the system does not count them. */
size_t gobo_process_heap_bytes(void);
bool gobo_process_is_debugged(void);

#define GOBO_NOTE_VARIABLE "GOBO_RECOVERY_FOLDER"

typedef struct gobo_ending {
    int status;       /* as a shell would give it */
    bool was_stopped; /* someone asked or forced it to end */
    gobo_error how;   /* such as "crashed (Aborted)" */
} gobo_ending;

/* Runs this program with other arguments, which end with NULL, and waits for it. It has the same
 * streams, gets this process's interrupts, and dies with it. False if it cannot be started. */
bool gobo_process_run_again(const char *const *arguments, const char *note, gobo_ending *ending);
/* In a process that was started so, the note, which no other then inherits. Otherwise NULL. */
const char *gobo_process_take_note(gobo_arena *arena);

#endif
