/* Gives builds memory and pipelines, and records and submits their frames. */
#ifndef GOBO_VULKAN_FRAME_ENGINE_H
#define GOBO_VULKAN_FRAME_ENGINE_H

#include "graph/build.h"
#include "vulkan/device/program.h"
#include "vulkan/frame/copies.h"

#include <gobo/video.h>

/* A transient texture that a binding held last, found fit and described. */
typedef struct gobo_known_image {
    const gobo_pass_use *use;
    gobo_sampler sampler;
    VkDescriptorImageInfo info;
} gobo_known_image;

/* A pipeline of one pass. */
typedef struct gobo_build_pipeline {
    gobo_pipeline handle;
    uint32_t culling; /* its GOBO_CULLING_FLAGS */
    gobo_program *program;
    const gobo_pipeline_desc *source; /* its compute shader and constants, if it may be fused */
    gobo_known_image *known;          /* frame: for each of the program's bindings */
    gobo_build_pass *pass;
    const gobo_pass_use *globals[GOBO_GLOBALS]; /* NULL: it is not used, or `zeros` stand in */
    gobo_object *zeros[GOBO_GLOBALS];
    uint32_t global_count;
    struct gobo_build_pipeline *next;
} gobo_build_pipeline;

/* A material's set 1, in each of the device's layouts. */
typedef struct gobo_material_sets {
    VkDescriptorSet by_layout[GOBO_MATERIAL_LAYOUTS];
} gobo_material_sets;

/* Stands behind an import of the program's image. It lives in the build's arena. */
typedef struct gobo_supplier {
    void (*get)(void *user, gobo_vulkan_target *image);
    void *user;
    gobo_vulkan_target image; /* frame: the latest */
    uint32_t format;          /* its VkFormat, for which the resource's format may only stand in */
    bool opaque;              /* shaders read its alpha as 1 */
    gobo_object *seen[8];     /* frame: so that images used by turns keep their views */
    uint32_t seen_count;
} gobo_supplier;

/* The images that a frame can be drawn into. */
enum {
    GOBO_TARGET_WINDOW,
    GOBO_TARGET_PROGRAM,
    GOBO_TARGETS
};

typedef struct gobo_readback {
    gobo_node *node;
    uint32_t id;
    gobo_slice slice;
} gobo_readback;

/* One frame in flight. */
typedef struct gobo_flight {
    VkCommandPool pool;
    VkCommandBuffer own_commands;
    VkCommandBuffer commands; /* those, or the program's */
    VkFence done;
    VkQueryPool clock; /* the frame's start and end; null without timestamps */
    gobo_ring uploads, downloads;
    GOBO_ARRAY(gobo_readback) readbacks;
    uint64_t frame;    /* 0 once its results are delivered */
    gobo_build *build; /* that it ran */
    bool overlay_only; /* such a frame is not timed, and history does not see it */
    gobo_frame_desc desc;
    gobo_image picture, light;                        /* no pixels: none to deliver */
    gobo_video_frame videos[GOBO_MOST_VIDEO_OUTPUTS]; /* no format: likewise */
    gobo_image layers[GOBO_MOST_LAYERS];
    uint32_t layers_read, layer_count; /* the count is 0 until all have been read */
} gobo_flight;

typedef struct gobo_engine {
    gobo_runtime runtime; /* first, so that a node leads here */
    gobo_device *device;
    struct gobo_world *world;
    bool timings;
    bool fuses_rows; /* an invocation of a fused shader may take several, which a CPU does worse */
    gobo_call call;  /* the one that the render thread is making to a task */

    /* Optional: a frame is done, and its picture is about to be delivered. */
    void (*frame_done)(struct gobo_engine *engine, const gobo_build *build);

    gobo_flight flights[GOBO_FRAMES_IN_FLIGHT];
    gobo_copies copies;
    struct gobo_own_table *owns;
    gobo_object *zeros[13]; /* what stands in for a global binding that no task provides */
    double cpu_ms, gpu_ms;

    /* Of the frame being recorded. */
    VkCommandBuffer program_commands; /* the program begins, ends and submits them; or null */
    gobo_flight *flight;
    struct gobo_exec *exec; /* while a pass executes */
    gobo_slice frame_slice, camera_slice;
    VkDescriptorBufferInfo lights; /* binding 35; host/vulkan/scene sets it in each frame */
    VkDescriptorSet object_set, geometry_set; /* sets 2 and 3; likewise */
    gobo_vulkan_target targets[GOBO_TARGETS]; /* a null image: none */
    gobo_object *fills;
    double began_ms;

    /* Where running tasks fail. Each failure is then set aside, so that other tasks go on. */
    bool failed;
    gobo_error error;
    gobo_error first_failure; /* empty: none. The renderer reports it, and empties it */
} gobo_engine;

static inline gobo_engine *gobo_engine_of(const gobo_node *node)
{
    return (gobo_engine *)node->runtime;
}

/* Derives the rest of a block from its view, projection, orthographic and planes. The previous
 * matrix and jitter come from `last`, or if that is NULL, equal the present ones. */
void gobo_camera_complete(gobo_camera_block *block, const float jitter[2],
                          const gobo_camera_block *last);

/* ---- For the renderer ---- */

/* `engine` starts as zeros but for its device. Call gobo_engine_close even if this fails. */
bool gobo_engine_open(gobo_engine *engine, gobo_error *error);
void gobo_engine_close(gobo_engine *engine);

/* Build thread: places and allocates a compiled build's resources, and compiles its pipelines. */
void gobo_engine_realize(gobo_build *build);
/* Frees a build, realized or not, that no frame in flight uses. Accepts NULL. */
void gobo_engine_destroy_build(gobo_build *build);

/* Waits for a free flight, delivers its results, and begins its commands. */
bool gobo_engine_begin(gobo_engine *engine, gobo_error *error);
/* Records a build, once the runtime's blocks are filled in. `events` has a bit for each
 * GOBO_EVENT_* that applies. A task that fails is skipped for the rest of the frame. */
bool gobo_engine_record(gobo_engine *engine, gobo_build *build, uint32_t events, gobo_error *error);
/* Records only the overlay's passes, of the build that the previous frame ran. */
bool gobo_engine_record_overlay(gobo_engine *engine, gobo_build *build, gobo_error *error);
bool gobo_engine_submit(gobo_engine *engine, gobo_error *error);
/* If a frame that was begun is not submitted: forgets what was recorded. */
void gobo_engine_abandon(gobo_engine *engine, gobo_build *build);
/* Between frames: calls each task's `unload`. */
void gobo_engine_unload(gobo_engine *engine, gobo_build *build);
/* The table of GOBO_EXT_VULKAN for that id, else NULL. */
const void *gobo_vulkan_extension(const char *id);
/* Delivers the results of frames that are done; with `wait`, of all. */
bool gobo_engine_collect(gobo_engine *engine, bool wait, gobo_error *error);

#endif
