/* What a process can learn of itself and of a child. The rest is in gobo/system.h. */
#ifndef GOBO_BASE_PROCESS_H
#define GOBO_BASE_PROCESS_H

#include "base/error.h"

/* False while a child runs. Otherwise `succeeded` says whether its status was 0. */
bool gobo_process_has_ended(const gobo_process *process, bool *succeeded);
/* Copies the start of what a child has printed, and returns how many bytes that is. */
size_t gobo_process_printed(const gobo_process *process, char *text, size_t capacity);

/* The bytes in use on the C heap, or 0 where the system does not count them. */
size_t gobo_process_heap_bytes(void);

#endif
