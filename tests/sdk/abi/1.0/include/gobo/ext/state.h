/* Private state that outlives a swap. A task type offers this table from its `extension`. */
#ifndef GOBO_EXT_STATE_H
#define GOBO_EXT_STATE_H

#include <gobo/plugin.h>

#define GOBO_EXT_STATE "gobo.state/1"

/* Both run on the render thread, between the old instance's last frame and the new one's first.
 * The bytes are plain data: no pointers and no handles. */
typedef struct gobo_state_api {
    uint32_t size;
    uint32_t version; /* of the bytes that `save` writes */
    /* Returns how many bytes the state needs, and writes them if `capacity` is enough. */
    uint64_t (*save)(gobo_task *task, void *data, uint64_t capacity);
    /* Takes state that some version saved. On failure, the task starts afresh and the user is
     * told. The host owns `data`. */
    gobo_status (*load)(gobo_task *task, uint32_t version, const void *data, uint64_t bytes);
} gobo_state_api;

#endif
