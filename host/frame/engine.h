/* Gives builds memory and pipelines, and records and submits their frames. */
#ifndef GOBO_FRAME_ENGINE_H
#define GOBO_FRAME_ENGINE_H

#include "gpu/program.h"
#include "gpu/ring.h"
#include "graph/build.h"

/* A pipeline of one pass. */
typedef struct gobo_build_pipeline {
    gobo_program *program;
    gobo_build_pass *pass;
    gobo_pass_use *globals[GOBO_GLOBALS]; /* NULL: zeros stand in */
    struct gobo_build_pipeline *next;
} gobo_build_pipeline;

typedef struct gobo_readback {
    gobo_node *node;
    uint32_t id;
    gobo_slice slice;
} gobo_readback;

/* One frame in flight. */
typedef struct gobo_flight {
    VkCommandPool pool;
    VkCommandBuffer commands;
    gobo_ring uploads, downloads;
    GOBO_ARRAY(gobo_readback) readbacks;
    uint64_t frame;    /* 0 once its results are delivered */
    gobo_build *build; /* that it ran */
    gobo_frame_desc desc;
    gobo_image picture;
} gobo_flight;

typedef struct gobo_engine {
    gobo_runtime runtime; /* first, so that a node leads here */
    gobo_device *device;
    struct gobo_renderer *renderer;
    struct gobo_world *world;
    bool timings;

    VkSemaphore timeline; /* reaches n when frame n is done */
    gobo_flight flights[GOBO_FRAMES_IN_FLIGHT];
    struct gobo_own_table *owns;
    struct gobo_stand_ins *stand_ins;
    double cpu_ms, gpu_ms;

    /* Of the frame being recorded. */
    gobo_flight *flight;
    struct gobo_exec *exec; /* while a pass executes */
    gobo_slice frame_slice, camera_slice;
    VkDescriptorBufferInfo lights; /* binding 35; host/world sets it in each frame */
    gobo_vulkan_target target;     /* zero: none */
    bool failed;
    gobo_error error;
} gobo_engine;

static inline gobo_engine *gobo_engine_of(const gobo_node *node)
{
    return (gobo_engine *)node->runtime;
}

/* [record] add_pipeline, for the host's own draws. `extras` may be NULL. */
gobo_pipeline gobo_node_add_pipeline(gobo_node *node, gobo_pass pass,
                                     const gobo_pipeline_desc *desc,
                                     const gobo_program_extras *extras);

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
 * GOBO_EVENT_* that applies. A task's failure sets engine->failed, and the rest goes on. */
void gobo_engine_record(gobo_engine *engine, gobo_build *build, uint32_t events);
bool gobo_engine_submit(gobo_engine *engine, gobo_error *error);
/* Delivers the results of frames that are done; with `wait`, of all. */
bool gobo_engine_collect(gobo_engine *engine, bool wait, gobo_error *error);

#endif
