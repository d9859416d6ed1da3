/* Fills the background, wherever the depth is still at the far plane. */
#include <gobo/effect.h>
#include <gobo/ext/scene.h>

#include "sky.comp.h"
#include "sky.frag.h"
#include "sky.vert.h"

/* The first two are also slots. */
enum {
    TARGET,
    DEPTH,
    CAMERA,
    OUTPUT,
    PANORAMA_SLOT = DEPTH + 1
};
enum {
    INTENSITY,
    BLUR
};

static const gobo_port ports[] = {
    [TARGET] = {.name = "target",
                .doc = "The colour to fill in",
                .fallback = "scene_color",
                .formats = GOBO_FORMATS_COLOR},
    [DEPTH] = {.name = "depth",
               .doc = "The depth of what has been drawn",
               .meaning = GOBO_MEANING_SCREEN_DEPTH,
               .fallback = "scene_depth",
               .formats = GOBO_FORMATS_DEPTH},
    [CAMERA] = {.name = "camera", .doc = "What to look through", .kind = GOBO_CAMERA},
    [OUTPUT] = {.name = "output",
                .doc = "The target",
                .meaning = GOBO_MEANING_SCENE_COLOR,
                .flags = GOBO_PORT_OUTPUT},
};

static const gobo_param params[] = {
    [INTENSITY] = {.name = "intensity",
                   .doc = "Multiplies the background, but not the light that it gives",
                   .initial = "1",
                   .max = 1e6},
    [BLUR] = {.name = "blur",
              .doc = "Above 0, shows the environment as a surface of this roughness reflects it",
              .initial = "0",
              .max = 1},
};

typedef struct build {
    bool by_compute;
} build;

static gobo_resource find_panorama(gobo_task *task, uint32_t sky)
{
    if (sky != GOBO_SKY_NONE && !task->graph->find_global(task, "environment"))
        gobo_record_subtask(task, gobo_subtask(task, "environment", "environment"));
    gobo_resource made = sky == GOBO_SKY_BUILT_IN ? task->graph->find_global(task, "sky") : 0;
    return made ? made : gobo_find(task, "scene_environment");
}

static gobo_status record(gobo_task *task)
{
    build *self = task->build;
    gobo_resource target = gobo_input(task, TARGET), depth = gobo_input(task, DEPTH);
    gobo_resource_info info = gobo_info(task, target), depth_info = gobo_info(task, depth);
    uint32_t sky = gobo_scene_of(task)->shape(task)->sky;
    gobo_resource panorama = find_panorama(task, sky);

    /* Only a raster pass can fill single samples. It also checks that the two sizes agree. */
    self->by_compute = info.samples <= 1 && (info.can & GOBO_CAN_STORE) &&
                       info.width == depth_info.width && info.height == depth_info.height;
    gobo_pass pass = gobo_add_pass(task, .flags = GOBO_PASS_CONDITIONAL,
                                   .kind = self->by_compute ? GOBO_PASS_COMPUTE : GOBO_PASS_RASTER);
    gobo_use(task, pass, .resource = gobo_input(task, CAMERA));
    gobo_read(task, pass, PANORAMA_SLOT, panorama,
              .sampler = sky == GOBO_SKY_IMAGE ? GOBO_SAMPLER_REPEAT : 0);
    if (self->by_compute) {
        gobo_write(task, pass, TARGET, target);
        gobo_read(task, pass, DEPTH, depth, .sampler = GOBO_SAMPLER_NEAREST);
    } else {
        gobo_color_target(task, pass, target);
        gobo_use(task, pass, .access = GOBO_DEPTH_TEST, .resource = depth);
    }
    gobo_add_pipeline(task, pass, .compute = self->by_compute ? &sky_comp : NULL,
                      .vertex = self->by_compute ? NULL : &sky_vert,
                      .fragment = self->by_compute ? NULL : &sky_frag, .constants = &sky,
                      .constant_count = 1, .globals = GOBO_NAMES("environment"));
    gobo_resolve(task, OUTPUT, target);
    return GOBO_OK;
}

static gobo_bool is_visible(gobo_task *task, uint32_t id)
{
    (void)id;
    return !(task->frame->flags & GOBO_FRAME_TRANSPARENT);
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t id)
{
    const build *self = task->build;
    (void)id;
    float push[] = {gobo_float(task, INTENSITY), gobo_float(task, BLUR)};
    cmd->api->bind_camera(cmd, gobo_input(task, CAMERA));
    gobo_push(cmd, &push);
    if (self->by_compute)
        gobo_dispatch_over(cmd, gobo_input(task, TARGET));
    else
        cmd->api->draw(cmd, 3, 1, 0);
}

GOBO_PLUGIN(.name = "sky", .version = "1.0", .required_extensions = GOBO_NAMES(GOBO_EXT_SCENE),
            .types = GOBO_TYPES(
                GOBO_TASK_TYPE(.id = "sky", .stage = GOBO_STAGE_AFTER_OPAQUE, .priority = -350,
                               .doc = "Draws the environment behind the opaque objects",
                               .tables = GOBO_TABLES(GOBO_PORTS(ports), GOBO_PARAMS(params)),
                               .build_size = sizeof(build), .record = record,
                               .condition = is_visible, .execute = execute)))
