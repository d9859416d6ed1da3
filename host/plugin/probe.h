/* The parent's end of the line to gobo-probe. gobo/probe.h says what the two say to each other. */
#ifndef GOBO_PLUGIN_PROBE_H
#define GOBO_PLUGIN_PROBE_H

#include "base/process.h"
#include "plugin/module.h"

#include <gobo/probe.h>

/* Each name and each value ends with a zero. Zero is an empty request. */
typedef struct gobo_request {
    GOBO_ARRAY(char) bytes;
    bool failed; /* memory ran out */
} gobo_request;

/* Does nothing if `value` is NULL. */
void gobo_request_put(gobo_request *request, const char *name, const char *value);
void gobo_request_put_library(gobo_request *request, const gobo_module_file *file);
/* Puts the catalog's linked-in types and its libraries, with `newer` in place of their versions. */
void gobo_request_put_catalog(gobo_request *request, const gobo_catalog *catalog,
                              const gobo_module_file *newer, uint32_t newer_count);

/* Zero is one that has not been started. A request starts it, and it is then kept running. */
typedef struct gobo_probe_child {
    const atomic_bool *cancel; /* ends any wait; may be NULL */
    gobo_process *process;
    bool warming;     /* it has yet to answer gobo_probe_warm */
    uint64_t running; /* a hash of the request that it last got */
} gobo_probe_child;

/* These two free the request. */

/* Has the probe render that, unless it has already, and does not wait for it. */
void gobo_probe_warm(gobo_probe_child *child, gobo_request request);
/* Returns a GOBO_PROBE_* answer other than GOBO_PROBE_STAGE. If the probe dies or hangs, that is
 * GOBO_PROBE_FATAL, and if it cannot be started, GOBO_PROBE_SKIPPED. */
uint32_t gobo_probe_ask(gobo_probe_child *child, const char *job, gobo_request request,
                        gobo_error *why);
void gobo_probe_stop(gobo_probe_child *child);

#endif
