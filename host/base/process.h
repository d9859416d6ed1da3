/* What a process can learn of itself. Child processes are in gobo/system.h. */
#ifndef GOBO_BASE_PROCESS_H
#define GOBO_BASE_PROCESS_H

#include "base/error.h"

/* The bytes in use on the C heap, or 0 where the system does not count them. */
size_t gobo_process_heap_bytes(void);

#endif
