/* Tries libraries and graphs in a child process, which is kept warm: it has a device, and runs a
 * small copy of the host's graph. */
#ifndef GOBO_RENDERER_RELOAD_PROBE_H
#define GOBO_RENDERER_RELOAD_PROBE_H

#include "plugin/probe_protocol.h"
#include "renderer/reload/snapshot.h"

typedef struct gobo_probe {
    const atomic_bool *cancel; /* ends any wait */
    gobo_process *process;
    bool warming;
    uint64_t running; /* a hash of the request that it last got */
} gobo_probe;

/* Has the probe catch up with the host, without waiting for it. */
void gobo_probe_warm(gobo_probe *probe, const gobo_snapshot *host);
/* Runs the host's graph, or `document` if that is not NULL, with these libraries added. */
gobo_answer gobo_probe_try(gobo_probe *probe, const gobo_snapshot *host,
                           const gobo_document *document, const gobo_module_file *libraries,
                           uint32_t library_count, gobo_error *why);
void gobo_probe_close(gobo_probe *probe);

#endif
