/* The state behind a gobo_cmd, for the host's code that serves a pass's commands. */
#ifndef GOBO_VULKAN_FRAME_EXEC_H
#define GOBO_VULKAN_FRAME_EXEC_H

#include "vulkan/frame/engine.h"

typedef struct gobo_slot {
    const gobo_pass_use *use; /* NULL for an upload */
    VkDescriptorBufferInfo buffer;
    gobo_sampler sampler;
} gobo_slot;

typedef struct gobo_exec {
    gobo_cmd cmd;
    gobo_engine *engine;
    const struct VolkDeviceTable *vk;
    VkCommandBuffer commands;
    gobo_node *node;
    gobo_build_pass *pass;
    uint32_t area[2]; /* of a raster pass */

    const gobo_build_pipeline *pipeline;
    VkPipeline bound[2]; /* by bind point, across passes */
    gobo_slot slots[GOBO_SLOTS];
    uint32_t filled; /* a bit per slot */
    gobo_slice camera;
    unsigned char push[GOBO_PUSH_BYTES];
    uint32_t push_bytes;
    uint64_t index_count,
        instance_count; /* that are bound; instances by the scene's bind_objects */
    uint32_t culling;
    gobo_material_sets material;

    /* What the command buffer has. */
    uint32_t set_culling;         /* UINT32_MAX: unknown */
    VkPipelineLayout sets_layout; /* for which the scene's sets were bound, or null */
    VkDescriptorSet set_material;
    bool descriptors_stale, push_stale, has_indices, broken;
    bool worked; /* the pass has prepared a draw or dispatch, or taken the command buffer */
} gobo_exec;

extern const gobo_cmd_api gobo_commands;

static inline gobo_exec *gobo_exec_of(gobo_cmd *cmd)
{
    return (gobo_exec *)cmd;
}

/* Fails the frame, naming the task and the pass. The rest of the pass is skipped. */
void gobo_exec_fail_code(gobo_exec *exec, uint32_t code, const char *format, ...) GOBO_PRINTF(3, 4);
#define gobo_exec_fail(exec, ...) gobo_exec_fail_code(exec, GOBO_ERROR_PLUGIN_MISUSE, __VA_ARGS__)
/* False if the pass has failed, or is not of that GOBO_PASS_* kind, which fails it. */
bool gobo_exec_is(gobo_exec *exec, uint32_t kind, const char *call);
/* False if the pass is fused, which fails it. */
bool gobo_exec_is_alone(gobo_exec *exec, const char *call);

/* The pass's use of a resource for one of `accesses` (1 << GOBO_READ and so on) that covers the
 * region's mip and layer. NULL fails the pass. Its buffer is use->resource->object->buffer. */
const gobo_pass_use *gobo_exec_use(gobo_exec *exec, const gobo_region *region, uint32_t accesses,
                                   const char *call);
/* The range of a declared buffer, or of an upload. */
bool gobo_exec_buffer(gobo_exec *exec, const gobo_region *region, uint32_t accesses,
                      const char *call, VkDescriptorBufferInfo *range);

/* A two-dimensional texture that the pass declared as GOBO_READ, with that use's sampler. */
bool gobo_exec_sampled_image(gobo_exec *exec, gobo_resource texture, VkDescriptorImageInfo *image,
                             gobo_error *why);

/* Copies a declared source to memory that is valid when the frame's results are delivered. */
bool gobo_exec_download(gobo_exec *exec, const gobo_region *source, gobo_slice *slice);

/* For an image that no plan tracks: its first mip and layer change layout, between all commands. */
void gobo_image_change_layout(const gobo_device *device, VkCommandBuffer commands, VkImage image,
                              VkImageAspectFlags aspects, uint32_t from, uint32_t to);

/* Binds the chosen pipeline, its sets and the push constants, so that the caller can draw or
 * dispatch on exec->commands. False if the pass has failed. */
bool gobo_exec_prepare(gobo_exec *exec);
/* After binding pipelines, descriptors or push constants directly. */
void gobo_exec_forget(gobo_exec *exec);

#endif
