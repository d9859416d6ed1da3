/* Makes, on the GPU, a closed mesh round the air that a directional light does not reach: a grid
 * lifted from a shadow map and extruded away from the light. Flat parts get large triangles, so
 * their number follows the length of the silhouettes rather than the map's area. */
#include <gobo/ext/scene.h>

#include <math.h>

#include "join.comp.h"
#include "lift.comp.h"
#include "split.comp.h"

enum {
    SHADOW,
    SHADOW_CAMERA,
    CAMERA,
    OUTPUT
};
enum {
    DETAIL,
    DISTANCE
};

static const gobo_port ports[] = {
    [SHADOW] = {.name = "shadow",
                .doc = "The light's depth map: shadow_map's output_depth",
                .formats = GOBO_FORMATS_DEPTH},
    [SHADOW_CAMERA] = {.name = "shadow_camera",
                       .doc = "The map's orthographic camera: shadow_map's output_camera",
                       .kind = GOBO_CAMERA},
    [CAMERA] = {.name = "camera",
                .doc = "What the volume will be seen through",
                .kind = GOBO_CAMERA},
    [OUTPUT] = {.name = "output",
                .doc = "A list of one closed mesh, whose front faces look out of the shadow",
                .kind = GOBO_OBJECTS,
                .flags = GOBO_PORT_OUTPUT},
};

static const gobo_param params[] = {
    [DETAIL] = {.name = "detail",
                .doc = "Cells along a side of the grid, rounded down to a multiple of 32",
                .type = GOBO_PARAM_INT,
                .initial = "1024",
                .min = 32,
                .max = 2048,
                .flags = GOBO_PARAM_REBUILD},
    [DISTANCE] = {.name = "distance",
                  .doc = "How far from the camera the volume must hold the shadow",
                  .initial = "100",
                  .min = 0.001,
                  .max = 100000},
};

/* The passes that split have their level as their id. */
enum {
    LEVELS = 5,
    PASS_LIFT = LEVELS,
    PASS_JOIN
};
enum {
    GROUP = 8
}; /* the shaders' local size */

typedef struct build {
    uint32_t cells;
    gobo_resource splits;
} build;

static gobo_pass add_pass(gobo_task *task, uint32_t id, const char *name, const gobo_shader *shader)
{
    const build *self = task->build;
    uint32_t constants[] = {self->cells, LEVELS};
    gobo_pass pass = gobo_add_pass(task, .kind = GOBO_PASS_COMPUTE, .id = id, .name = name);
    gobo_read(task, pass, 0, gobo_input(task, SHADOW), .sampler = GOBO_SAMPLER_NEAREST);
    gobo_use(task, pass, .resource = gobo_input(task, SHADOW_CAMERA));
    gobo_add_pipeline(task, pass, .compute = shader, .constants = constants,
                      .constant_count = GOBO_COUNT(constants));
    return pass;
}

static void add_quadtree(gobo_task *task)
{
    build *self = task->build;
    self->splits =
        gobo_add_texture(task, .name = "splits", .format = GOBO_FORMAT_R32F,
                         .width = self->cells / 2, .height = self->cells / 2, .mips = LEVELS);
    for (uint32_t level = 0; level < LEVELS; level++) {
        char name[16];
        snprintf(name, sizeof name, "split %u", (unsigned)level);
        gobo_pass pass = add_pass(task, level, name, &split_comp);
        gobo_overwrite(task, pass, 1, self->splits, .mip = level);
        /* The first level has none finer, and ignores what is bound in its place. */
        gobo_read(task, pass, 2, level ? self->splits : gobo_input(task, SHADOW),
                  .mip = level ? level - 1 : 0, .mips = 1, .sampler = GOBO_SAMPLER_NEAREST);
    }
}

static gobo_status record(gobo_task *task)
{
    build *self = task->build;
    if (gobo_input(task, SHADOW_CAMERA) == gobo_find(task, "view"))
        return gobo_fail(
            task, "input \"shadow_camera\": expected the camera of the shadow map, found the view");
    self->cells = (uint32_t)gobo_int(task, DETAIL) >> LEVELS << LEVELS;
    uint64_t side = self->cells, vertices = (side + 1) * (side + 1) + 1,
             triangles = 2 * side * side + 4 * side;
    gobo_mesh_desc mesh = {
        .size = sizeof mesh,
        .positions =
            gobo_add_buffer(task, .name = "positions", .bytes = vertices * sizeof(float[4])),
        .indices =
            gobo_add_buffer(task, .name = "indices", .bytes = triangles * sizeof(uint32_t[3])),
        .arguments = gobo_add_buffer(task, .name = "arguments", .bytes = sizeof(uint32_t[5])),
    };

    gobo_pass lift = add_pass(task, PASS_LIFT, "lift", &lift_comp);
    gobo_use(task, lift, .resource = gobo_input(task, CAMERA));
    gobo_overwrite(task, lift, 1, mesh.positions);
    add_quadtree(task);
    gobo_pass join = add_pass(task, PASS_JOIN, "join", &join_comp);
    gobo_read(task, join, 1, self->splits,
              .sampler = GOBO_SAMPLER_NEAREST | GOBO_SAMPLER_NEAREST_MIP);
    gobo_overwrite(task, join, 2, mesh.indices);
    gobo_write(task, join, 3, mesh.arguments);

    const gobo_mesh_desc *meshes[] = {&mesh};
    gobo_resolve(task, OUTPUT,
                 gobo_add_list(task, .name = "volume", .meshes = meshes, .mesh_count = 1));
    return GOBO_OK;
}

static void lift(gobo_task *task, gobo_cmd *cmd)
{
    const build *self = task->build;
    const gobo_camera_block *eye = cmd->api->get_camera(cmd, gobo_input(task, CAMERA));
    /* The margin keeps the bottom out of sight. Parallel rays start all over the camera's plane. */
    float reach = 1.05f * gobo_float(task, DISTANCE);
    if (eye->orthographic)
        reach += hypotf(eye->inverse_projection[0], eye->inverse_projection[5]);
    float settings[] = {eye->position[0], eye->position[1], eye->position[2], reach};
    gobo_push(cmd, &settings);
    cmd->api->dispatch(cmd, self->cells / GROUP + 1, self->cells / GROUP + 1, 1);
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t id)
{
    const build *self = task->build;
    cmd->api->bind_camera(cmd, gobo_input(task, SHADOW_CAMERA));
    if (id == PASS_LIFT) {
        lift(task, cmd);
    } else if (id == PASS_JOIN) {
        gobo_dispatch_over(cmd, self->splits);
    } else {
        gobo_push(cmd, &id);
        cmd->api->dispatch_over(cmd, self->splits, id);
    }
}

GOBO_PLUGIN(.name = "lighting_volume", .version = "1.0",
            .required_extensions = GOBO_NAMES(GOBO_EXT_SCENE),
            .types = GOBO_TYPES(
                GOBO_TASK_TYPE(.id = "lighting_volume",
                               .doc = "Makes a closed mesh round the shadow of a directional light",
                               .tables = GOBO_TABLES(GOBO_PORTS(ports), GOBO_PARAMS(params)),
                               .build_size = sizeof(build), .record = record, .execute = execute)))
