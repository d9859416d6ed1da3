/* Sorts point and spot lights into cells of the view, so that a pixel pays only for those that
 * reach it. The renderers make one as a sub-task when a scene has many lights.
 * <gobo/clusters.glsl> has the layout. */
#include <gobo/ext/scene.h>

#include <math.h>

#include "assign.comp.h"

enum {
    CAMERA,
    OUTPUT
};

enum {
    TILES_X = 32,
    TILES_Y = 18,
    SLICES = 32,
    BATCH_LIGHTS = 1024,
    BATCH_BYTES = 33 * 4,
    GRID_BYTES = 112,
    MOST_BYTES = 64 << 20, /* past this, tiles grow */
};

static const gobo_port ports[] = {
    [CAMERA] = {.name = "camera",
                .doc = "Whose view to divide; points outside it get every light",
                .kind = GOBO_CAMERA},
    [OUTPUT] = {.name = "output",
                .doc = "The clusters, which are also the global binding light_clusters",
                .kind = GOBO_BUFFER,
                .flags = GOBO_PORT_OUTPUT},
};

typedef struct build {
    const gobo_scene_api *scene;
    uint32_t tiles_x, tiles_y, batches;
} build;

static uint64_t bytes_of(const build *self)
{
    return GRID_BYTES +
           (uint64_t)self->tiles_x * self->tiles_y * SLICES * self->batches * BATCH_BYTES;
}

static gobo_status record(gobo_task *task)
{
    build *self = task->build;
    self->scene = gobo_scene_of(task);
    const uint32_t *lights = self->scene->shape(task)->lights;
    uint32_t local = lights[GOBO_LIGHT_POINT] + lights[GOBO_LIGHT_SPOT];
    self->batches = local ? (local - 1) / BATCH_LIGHTS + 1 : 1;
    self->tiles_x = TILES_X;
    self->tiles_y = TILES_Y;
    while (bytes_of(self) > MOST_BYTES && self->tiles_x > 1) {
        self->tiles_x /= 2;
        self->tiles_y = (self->tiles_y + 1) / 2;
    }

    gobo_resource clusters = gobo_add_buffer(task, .name = "clusters", .bytes = bytes_of(self));
    gobo_pass pass = gobo_add_pass(task, .kind = GOBO_PASS_COMPUTE);
    gobo_use(task, pass, .resource = gobo_input(task, CAMERA));
    gobo_overwrite(task, pass, 0, clusters);
    gobo_add_pipeline(task, pass, .compute = &assign_comp);
    gobo_provide_global(task, "light_clusters", clusters, 0);
    gobo_resolve(task, OUTPUT, clusters);
    return GOBO_OK;
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t id)
{
    /* Slices would be wasted on the thin air just past a close near plane. */
    const float depth_ratio = 256.0f, least_depth = 1e-6f;
    const build *self = task->build;
    (void)id;
    float last = fmaxf(self->scene->state(task)->reach, least_depth);
    float depths[2] = {last / depth_ratio, last};
    cmd->api->bind_camera(cmd, gobo_input(task, CAMERA));
    gobo_push(cmd, &depths);
    cmd->api->dispatch(cmd, self->tiles_x, self->tiles_y, self->batches);
}

GOBO_PLUGIN(.name = "light_clusters", .version = "1.0",
            .required_extensions = GOBO_NAMES(GOBO_EXT_SCENE),
            .types = GOBO_TYPES(
                GOBO_TASK_TYPE(.id = "light_clusters", .stage = GOBO_STAGE_BEFORE_OPAQUE,
                               .doc = "Finds the lights that reach each part of the view",
                               .tables = GOBO_TABLES(GOBO_PORTS(ports)),
                               .build_size = sizeof(build), .record = record, .execute = execute)))
