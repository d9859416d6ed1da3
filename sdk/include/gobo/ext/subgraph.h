/* Makes a task out of the text of a sub-graph: docs/sub-graphs.md. The bundled type "subgraph" does
 * that for a file, and a plugin can do it for text of its own, to offer it under an id. */
#ifndef GOBO_EXT_SUBGRAPH_H
#define GOBO_EXT_SUBGRAPH_H

#include <gobo/plugin.h>

#ifdef __cplusplus
extern "C" {
#endif

#define GOBO_EXT_SUBGRAPH "gobo.subgraph/1"

typedef struct gobo_subgraph_api {
    uint32_t size;
    uint32_t reserved;
    /* [setup, once] The task gets the sub-graph's ports and parameters, after its own. Where it has
     * one of the same name already, that one serves. `path` starts each message, and the
     * sub-graph's own paths are relative to its folder. It need not exist. */
    void (*load)(gobo_task *task, const char *text, uint64_t bytes, const char *path);
    /* [record] Records the sub-graph's tasks, and resolves its outputs. */
    void (*record)(gobo_task *task);
} gobo_subgraph_api;

#ifdef __cplusplus
}
#endif
#endif
