/* What the files of host/vulkan/frame share. */
#ifndef GOBO_VULKAN_FRAME_INTERNAL_H
#define GOBO_VULKAN_FRAME_INTERNAL_H

#include "vulkan/frame/exec.h"

/* The contents of a history or persistent resource, shared by the builds that describe it alike. */
typedef struct gobo_kept {
    atomic_uint references;
    gobo_object *sides[2]; /* the second, of a history only */
    uint32_t latest;       /* the side that was written last */
    uint64_t written;      /* runtime->frame just after that frame; 0: never */
    uint32_t content[2];   /* as it was then */
    /* The same history at its former size, until a frame has scaled that into this one. */
    struct gobo_kept *former;
} gobo_kept;

typedef struct gobo_kept_write {
    gobo_res *resource;
    uint32_t pass; /* in the order of running */
} gobo_kept_write;

typedef GOBO_ARRAY(gobo_res *) gobo_res_list;

/* Barriers in Vulkan's terms. Those of a step are kept between frames if they never change and
 * there is room.
 */
typedef struct gobo_barrier_store {
    VkDependencyInfo *batches; /* by step; zeros where none are kept */
    VkMemoryBarrier2 *memory;
    VkImageMemoryBarrier2 *images;
    VkBufferMemoryBarrier2 *buffers;
    uint32_t memory_count, image_count, buffer_count;
    uint32_t room; /* of each array, beyond what any one step needs */
} gobo_barrier_store;

/* What a build has on the GPU, and the room in which its frames are worked out. */
typedef struct gobo_realized {
    struct gobo_heap **heaps;
    gobo_res_list kept, imports, refreshed;
    GOBO_ARRAY(gobo_kept_write) kept_writes;
    gobo_names kept_by_key;

    float resolution; /* for which contents are set */
    bool *enabled;
    uint8_t *graph_states; /* room to keep the plan's while only the overlay runs */
    bool incomplete;       /* an import is missing in this frame */
    gobo_barrier_store barriers;

    /* With timings, per flight: a timestamp before the first pass and after each that ran. */
    VkQueryPool clocks[GOBO_FRAMES_IN_FLIGHT];
    uint32_t *timed[GOBO_FRAMES_IN_FLIGHT], timed_count[GOBO_FRAMES_IN_FLIGHT];
    uint64_t *ticks;
} gobo_realized;

typedef union gobo_descriptor {
    VkDescriptorImageInfo image;
    VkDescriptorBufferInfo buffer;
} gobo_descriptor;

enum {
    GOBO_RECTS_BYTES = (GOBO_SLOTS + GOBO_GLOBALS) * 16 /* the block of <gobo/bindings.glsl> */
};

static inline VkDescriptorBufferInfo gobo_slice_range(const gobo_slice *slice)
{
    return (VkDescriptorBufferInfo){slice->buffer, slice->offset, slice->bytes};
}

/* Call these around each call to a task on the render thread. Leaving records the task's failure,
 * if any, so that other tasks can go on. */
static inline void gobo_engine_enter(gobo_engine *engine, const gobo_node *node, const char *pass)
{
    engine->call = (gobo_call){node->type->library, node->task.name, pass};
    gobo_call_enter(&engine->runtime.calls->frame, &engine->call);
}

void gobo_engine_set_aside(gobo_engine *engine, gobo_node *node);

static inline void gobo_engine_leave(gobo_engine *engine, gobo_node *node)
{
    gobo_call_leave(&engine->runtime.calls->frame);
    if (engine->failed)
        gobo_engine_set_aside(engine, node);
}

static inline uint32_t gobo_mip_size(uint32_t size, uint32_t mip)
{
    return GOBO_MAX(size >> mip, 1);
}

static inline bool gobo_binding_is_buffer(const gobo_binding *binding)
{
    return binding->type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER ||
           binding->type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
}

/* owns.c */
bool gobo_owns_open(gobo_engine *engine);
void gobo_owns_close(gobo_engine *engine);
gobo_resource gobo_own_texture(gobo_task *task, const gobo_texture_desc *theirs);
gobo_resource gobo_own_buffer(gobo_task *task, const gobo_buffer_desc *theirs);
void gobo_own_release(gobo_task *task, gobo_resource handle);
/* Fills in `resource`, with borrowed strings and object. False fails the node: it is stale. */
bool gobo_own_describe(gobo_node *node, gobo_resource own, gobo_res *resource, const char *call);

/* gpu_table.c */
extern const gobo_gpu_api gobo_gpu_table;

/* transients.c */
bool gobo_transients_realize(gobo_build *build, gobo_error *error);
void gobo_transients_destroy(gobo_build *build);

/* kept.c */
gobo_object_desc gobo_res_object_desc(const gobo_res *resource);
void gobo_kept_realize(gobo_build *build);
void gobo_kept_release(gobo_kept *kept);
void gobo_kept_begin_frame(gobo_build *build);
void gobo_kept_rescale(gobo_engine *engine, gobo_build *build);
void gobo_kept_end_frame(gobo_build *build); /* once runtime->frame has advanced */
void gobo_kept_lose_frame(gobo_build *build);

/* imports.c: gives each import its object. False if one has none. */
bool gobo_imports_fetch(gobo_build *build, VkCommandBuffer commands);

/* pipelines.c */
gobo_pipeline gobo_api_add_pipeline(gobo_task *task, gobo_pass handle,
                                    const gobo_pipeline_desc *theirs);
/* Likewise, once the pass is known to be one that `node` may add to. */
gobo_pipeline gobo_pipeline_add(gobo_node *node, gobo_build_pass *pass,
                                const gobo_pipeline_desc *theirs);
/* Zeros that suit a binding, which is no storage image. Build thread. */
gobo_object *gobo_zeros_for(gobo_engine *engine, const gobo_binding *binding, gobo_error *why);
void gobo_pipelines_compile(gobo_build *build);

/* views.c */
VkImageLayout gobo_use_layout(const gobo_pass_use *use);
/* The type of view that a use has unless a shader asks for another. */
VkImageViewType gobo_use_view_type(const gobo_pass_use *use);
VkImageView gobo_use_view(const gobo_pass_use *use, gobo_object *object, VkImageViewType type,
                          gobo_error *error);
VkImageView gobo_object_whole_view(gobo_object *object, VkImageViewType type, gobo_error *error);
/* Whether a shader's binding can stand for a use. `why` may be NULL. */
bool gobo_use_suits(const gobo_pass_use *use, const gobo_binding *binding, gobo_error *why);
/* Makes the views that frames will ask for, so that they allocate nothing. */
void gobo_views_prepare(gobo_build *build);

/* steps.c */
void gobo_steps_record(gobo_engine *engine, gobo_build *build);

/* barriers.c */
void gobo_barriers_realize(gobo_build *build);
/* Derives the plan for the passes in realized->enabled. */
void gobo_barriers_derive(gobo_build *build);
void gobo_barriers_record(const gobo_build *build, uint32_t step, const gobo_exec *exec);
/* A barrier that waits for every earlier command. */
void gobo_memory_barrier(const gobo_device *device, VkCommandBuffer commands,
                         VkPipelineStageFlags2 to, VkAccessFlags2 to_access);

/* attachments.c: begins rendering. False, with nothing begun, fails the pass. */
bool gobo_attachments_begin(gobo_exec *exec);

/* descriptors.c */
bool gobo_descriptors_push(gobo_exec *exec);
/* Its two halves: describing the pipeline's index-th binding, which can fail the pass, and pushing
 * a descriptor for each of a program's bindings. */
bool gobo_describe_binding(gobo_exec *exec, uint32_t index, gobo_descriptor *out);
void gobo_descriptors_write(const gobo_exec *exec, const gobo_program *program,
                            gobo_descriptor *descriptors);
bool gobo_describe_zeros(gobo_engine *engine, const gobo_binding *binding, gobo_descriptor *out,
                         gobo_error *why);
/* Fills in GOBO_RECTS_BYTES with the sizes of what is bound. */
void gobo_rects_write(const gobo_exec *exec, void *block);

/* ../fusion */
/* Fuses what it can of a compiled build, and plans the build again. */
void gobo_fusions_choose(gobo_build *build);
void gobo_fusions_destroy(gobo_build *build);
gobo_program *gobo_fused_program(const struct gobo_fused_pass *pass);
void gobo_fusions_begin_frame(gobo_build *build);
/* In place of a fused pass's dispatch. */
void gobo_fused_note(gobo_exec *exec, uint32_t x, uint32_t y, uint32_t z);
/* After a fused pass's `execute`: dispatches, if it is the last of its fusion. */
void gobo_fused_finish(gobo_exec *exec);

/* timings.c */
void gobo_timings_realize(gobo_build *build);
void gobo_timings_begin(gobo_engine *engine, gobo_build *build);
void gobo_timings_mark(gobo_engine *engine, gobo_build *build, uint32_t pass, double began_ms);
bool gobo_timings_read(gobo_engine *engine, const gobo_flight *flight, gobo_error *error);

/* transfer.c */
void gobo_cmd_copy(gobo_cmd *cmd, const gobo_region *source, const gobo_region *target);
void gobo_cmd_read_back(gobo_cmd *cmd, const gobo_region *source, uint32_t id);
void gobo_cmd_clear(gobo_cmd *cmd, gobo_resource handle, const float value[4]);

#endif
