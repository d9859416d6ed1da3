/* Dims the environment's light under roofs and between walls, which are too far off or out of view
 * for ambient_occlusion. It draws the scene once from above, and turns the heights into a coarse
 * cube for <gobo/sky_occlusion.glsl>. It does so again only when an object changes. */
#include <gobo/lighting.h>

#include <math.h>

#include "fill.comp.h"
#include "heights.frag.h"
#include "shrink.comp.h"

enum {
    OBJECTS,
    OUTPUT_COVER
};
enum {
    STRENGTH
};
enum {
    SOURCE_SLOT,
    RESULT_SLOT
};

/* The ids of the passes. Mip m is written by PASS_MIP + m. */
enum {
    PASS_SETTINGS,
    PASS_CAMERA,
    PASS_HEIGHTS,
    PASS_MIP
};

enum {
    CELLS = 64,
    MIPS = 4
};

static const gobo_port ports[] = {
    [OBJECTS] = {.name = "objects",
                 .doc = "Those that hide the sky, if they are opaque or masked, and lit",
                 .kind = GOBO_OBJECTS},
    [OUTPUT_COVER] = {.name = "output_cover",
                      .doc = "The cube of cells, which is also the global binding sky_occlusion",
                      .flags = GOBO_PORT_OUTPUT | GOBO_PORT_OPTIONAL},
};

static const gobo_param params[] = {
    [STRENGTH] = {.name = "strength",
                  .doc = "The share of the light that a closed room loses; the rest stands for "
                         "what bounces in",
                  .initial = "0.75",
                  .max = 1},
};

static const gobo_filter occluders = {.kinds = GOBO_KIND_SOLID,
                                      .without = GOBO_FEATURE_NO_AREA | GOBO_FEATURE_UNLIT};

typedef struct build {
    const gobo_scene_api *scene;
    gobo_resource settings, camera, cover;
    gobo_drawing drawing;
    bool can_cache; /* the list changes only with the scene */
} build;

typedef struct state {
    uint64_t drawn_version; /* of the objects */
} state;

/* As in <gobo/sky_occlusion.glsl>. */
typedef struct settings {
    float corner[3], scale;
    float cell, strength, reserved[14];
} settings;

static gobo_resource add_heights(gobo_task *task)
{
    build *self = task->build;
    self->camera = task->graph->add_camera(task, "from above");
    gobo_pass pass =
        gobo_add_pass(task, .kind = GOBO_PASS_CPU, .name = "camera", .id = PASS_CAMERA);
    gobo_use(task, pass, .access = GOBO_WRITE, .resource = self->camera);

    gobo_resource heights = gobo_add_texture(task, .name = "heights", .format = GOBO_FORMAT_RG16F,
                                             .width = 2 * CELLS, .height = 2 * CELLS);
    pass = gobo_add_pass(task, .kind = GOBO_PASS_RASTER, .name = "heights", .id = PASS_HEIGHTS,
                         .flags = GOBO_PASS_CONDITIONAL);
    gobo_color_target(task, pass, heights);
    gobo_use(task, pass, .resource = self->camera);
    gobo_resource material = gobo_add_material(
        task, .name = "heights", .flags = GOBO_MATERIAL_OWN_CULLING | GOBO_MATERIAL_OWN_BLENDING,
        .pipeline = GOBO_DESC(gobo_pipeline_desc, .fragment = &heights_frag,
                              .blend = GOBO_BLEND(GOBO_FACTOR_ONE, GOBO_OP_MAX, GOBO_FACTOR_ONE)));
    self->drawing = gobo_add_drawing(task, pass, .objects = gobo_input(task, OBJECTS),
                                     .material = material, .filter = occluders);
    return heights;
}

static void add_cover(gobo_task *task, gobo_resource heights)
{
    build *self = task->build;
    self->cover = gobo_add_texture(task, .name = "cover", .format = GOBO_FORMAT_RGBA8,
                                   .shape = GOBO_SHAPE_3D, .width = CELLS, .height = CELLS,
                                   .layers = CELLS, .mips = MIPS, .keep = GOBO_KEEP_PERSISTENT);
    for (uint32_t mip = 0; mip < MIPS; mip++) {
        char name[16];
        snprintf(name, sizeof name, "mip %u", (unsigned)mip);
        gobo_pass pass =
            gobo_add_pass(task, .name = name, .id = PASS_MIP + mip, .flags = GOBO_PASS_CONDITIONAL);
        gobo_read(task, pass, SOURCE_SLOT, mip ? self->cover : heights, .mip = mip ? mip - 1 : 0,
                  .mips = 1);
        gobo_overwrite(task, pass, RESULT_SLOT, self->cover, .mip = mip);
        gobo_add_pipeline(task, pass, .compute = mip ? &shrink_comp : &fill_comp);
    }
}

static gobo_status record(gobo_task *task)
{
    static const char *const names[] = {GOBO_SKY_OCCLUSION_GLOBALS};
    build *self = task->build;
    self->scene = gobo_scene_of(task);
    gobo_resource objects = gobo_input(task, OBJECTS);
    if (self->scene->shape(task)->sky == GOBO_SKY_NONE ||
        !self->scene->can_hold(task, objects, &occluders))
        return GOBO_OK;
    self->can_cache = objects == gobo_find(task, "scene_objects");
    add_cover(task, add_heights(task));

    /* While the task is disabled this holds zeros, which say that nothing is hidden. */
    self->settings = gobo_add_buffer(task, .name = "settings", .bytes = sizeof(settings));
    gobo_pass pass =
        gobo_add_pass(task, .kind = GOBO_PASS_TRANSFER, .name = "settings", .id = PASS_SETTINGS);
    gobo_use(task, pass, .access = GOBO_COPY_TARGET, .flags = GOBO_USE_OVERWRITE,
             .resource = self->settings);
    gobo_provide_global(task, names[0], self->cover, GOBO_SAMPLER_NEAREST_MIP);
    gobo_provide_global(task, names[1], self->settings, 0);
    gobo_resolve(task, OUTPUT_COVER, self->cover);
    return GOBO_OK;
}

static gobo_bool is_stale(gobo_task *task, uint32_t id)
{
    const build *self = task->build;
    const state *made = task->state;
    (void)id;
    return !self->can_cache || made->drawn_version != self->scene->state(task)->objects_version ||
           gobo_info(task, self->cover).is_new;
}

/* A cube with a cell of the last mip to spare on each side of the scene. */
static settings settings_of(gobo_task *task)
{
    const float margin = 4.0f / 3, least_side = 1e-12f;
    const build *self = task->build;
    const gobo_scene_state *scene = self->scene->state(task);
    float side = least_side;
    for (int i = 0; i < 3; i++)
        side = fmaxf(side, (scene->max[i] - scene->min[i]) * margin);
    settings now = {
        .scale = 1 / side, .cell = 1.0f / CELLS, .strength = gobo_float(task, STRENGTH)};
    for (int i = 0; i < 3; i++)
        now.corner[i] = (scene->min[i] + scene->max[i] - side) / 2;
    return now;
}

/* The picture's x and y, and its depth, are the cube's x, z and y. */
static void look_down(gobo_cmd *cmd, gobo_resource camera, const settings *cube)
{
    float side = 1 / cube->scale;
    float eye[3] = {cube->corner[0] + side / 2, cube->corner[1] + side, cube->corner[2] + side / 2};
    gobo_camera_block block = {
        .size = sizeof block,
        .orthographic = 1,
        .far_plane = side,
        .view = {1, 0, 0, 0, 0, 0, 1, 0, 0, -1, 0, 0, -eye[0], eye[2], -eye[1], 1},
        .projection = {[0] = 2 / side, [5] = -2 / side, [10] = 1 / side, [14] = 1, [15] = 1}};
    cmd->api->set_camera(cmd, camera, &block);
}

static void upload_settings(gobo_cmd *cmd, gobo_resource buffer, const settings *now)
{
    gobo_region region;
    settings *copy = cmd->api->upload(cmd, sizeof *copy, &region);
    if (copy) {
        *copy = *now;
        cmd->api->copy(cmd, &region, GOBO_REGION(buffer));
    }
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t id)
{
    const build *self = task->build;
    state *made = task->state;
    settings now = settings_of(task);
    switch (id) {
    case PASS_SETTINGS: upload_settings(cmd, self->settings, &now); break;
    case PASS_CAMERA: look_down(cmd, self->camera, &now); break;
    case PASS_HEIGHTS:
        cmd->api->bind_camera(cmd, self->camera);
        self->scene->draw(cmd, self->drawing);
        made->drawn_version = self->can_cache ? self->scene->state(task)->objects_version : 0;
        break;
    default: cmd->api->dispatch_over(cmd, self->cover, id - PASS_MIP);
    }
}

GOBO_PLUGIN(.name = "sky_occlusion", .required_extensions = GOBO_NAMES(GOBO_EXT_SCENE),
            .types = GOBO_TYPES(GOBO_TASK_TYPE(
                    .id = "sky_occlusion", .stage = GOBO_STAGE_BEFORE_OPAQUE, .priority = -300,
                    .doc = "Dims the environment's light under roofs and between walls",
                    .tables = GOBO_TABLES(GOBO_PORTS(ports), GOBO_PARAMS(params)),
                    .state_size = sizeof(state), .build_size = sizeof(build), .record = record,
                    .condition = is_stale, .execute = execute)))
