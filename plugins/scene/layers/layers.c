/* The scene's data for compositing. It draws the objects again, at the output's size and without
 * the view's jitter, so that the layers stand as still as the finished picture does. */
#include <gobo/camera.h>
#include <gobo/ext/past.h>
#include <gobo/ext/scene.h>

#include "ids.frag.h"
#include "rank.comp.h"
#include "surfaces.frag.h"

enum {
    OBJECTS,
    DEPTH,
    NORMAL,
    VELOCITY,
    ALBEDO,
    FIRST_IDS,
    PORT_COUNT = FIRST_IDS + 3
};

#define OUTPUT_PORT(text, line)                                                                    \
    {                                                                                              \
        .name = "output_" text, .doc = (line), .flags = GOBO_PORT_OUTPUT                           \
    }

static const gobo_port ports[PORT_COUNT] = {
    {.name = "objects", .doc = "What to draw", .kind = GOBO_OBJECTS},
    OUTPUT_PORT("depth", "Distance from the camera's plane in the scene's units, or 1e10"),
    OUTPUT_PORT("normal", "Unit shading normals in the world, or zero"),
    OUTPUT_PORT("velocity", "Pixels moved since the last frame, to the right and down"),
    OUTPUT_PORT("albedo", "Base colours"),
    OUTPUT_PORT("ids_0", "The two objects that cover most of a pixel: index + 1, and share"),
    OUTPUT_PORT("ids_1", "The next two"),
    OUTPUT_PORT("ids_2", "The next two"),
};

/* Ids below SAMPLES are those of the samples' passes. */
enum {
    SAMPLES = 16, /* as in rank.comp */
    PASS_SURFACES = SAMPLES,
    PASS_CAMERAS,
    PASS_RANK
};

/* The last camera and drawing are for the pixels' centres. */
typedef struct build {
    const gobo_scene_api *scene;
    gobo_resource cameras[SAMPLES + 1];
    gobo_drawing drawings[SAMPLES + 1];
} build;

static gobo_resource add_output(gobo_task *task, uint32_t port)
{
    const float far_away = 1e10f;
    gobo_resource texture = gobo_add_texture(
        task, .name = ports[port].name + strlen("output_"), .sizing = GOBO_SIZE_OUTPUT,
        .format = port == DEPTH      ? GOBO_FORMAT_R32F
                  : port == VELOCITY ? GOBO_FORMAT_RG32F
                                     : GOBO_FORMAT_RGBA32F,
        .meaning = port == DEPTH ? GOBO_MEANING_VIEW_DEPTH : NULL,
        .clear = {port == DEPTH ? far_away : 0});
    gobo_resolve(task, port, texture);
    return texture;
}

static gobo_resource add_material(gobo_task *task, const char *name, const gobo_shader *shader)
{
    return gobo_add_material(task, .name = name, .flags = GOBO_MATERIAL_OWN_BLENDING,
                             .pipeline = GOBO_DESC(gobo_pipeline_desc, .fragment = shader));
}

/* The pass has its colour targets already. */
static void draw_in(gobo_task *task, gobo_pass pass, uint32_t id, gobo_resource depth,
                    gobo_resource objects, gobo_resource material)
{
    build *self = task->build;
    gobo_depth_target(task, pass, depth, .flags = GOBO_USE_CLEAR);
    gobo_use(task, pass, .resource = self->cameras[id]);
    self->drawings[id] = gobo_add_drawing(task, pass, .objects = objects, .material = material);
}

static gobo_status record(gobo_task *task)
{
    build *self = task->build;
    self->scene = gobo_scene_of(task);
    gobo_pass pass =
        gobo_add_pass(task, .kind = GOBO_PASS_CPU, .name = "cameras", .id = PASS_CAMERAS);
    for (uint32_t i = 0; i <= SAMPLES; i++) {
        self->cameras[i] = task->graph->add_camera(task, "steady");
        gobo_use(task, pass, .access = GOBO_WRITE, .resource = self->cameras[i]);
    }
    gobo_resource objects = gobo_add_list(task, .name = "seen", .source = gobo_input(task, OBJECTS),
                                          .cameras = self->cameras, .camera_count = SAMPLES + 1);
    gobo_resource depth = gobo_add_texture(task, .name = "nearest", .sizing = GOBO_SIZE_OUTPUT,
                                           .format = GOBO_FORMAT_D32F);

    pass = gobo_add_pass(task, .kind = GOBO_PASS_RASTER, .name = "surfaces", .id = PASS_SURFACES);
    for (uint32_t port = DEPTH; port < FIRST_IDS; port++)
        gobo_color_target(task, pass, add_output(task, port));
    draw_in(task, pass, PASS_SURFACES, depth, objects,
            add_material(task, "surfaces", &surfaces_frag));

    gobo_resource ids = gobo_add_texture(task, .name = "samples", .sizing = GOBO_SIZE_OUTPUT,
                                         .format = GOBO_FORMAT_R32UI, .layers = SAMPLES);
    gobo_resource material = add_material(task, "ids", &ids_frag);
    for (uint32_t i = 0; i < SAMPLES; i++) {
        pass = gobo_add_pass(task, .kind = GOBO_PASS_RASTER, .name = "ids", .id = i);
        gobo_color_target(task, pass, ids, .layer = i, .layers = 1, .flags = GOBO_USE_CLEAR);
        draw_in(task, pass, i, depth, objects, material);
    }
    pass = gobo_add_pass(task, .name = "rank", .id = PASS_RANK);
    gobo_read(task, pass, 0, ids);
    for (uint32_t port = FIRST_IDS; port < PORT_COUNT; port++)
        gobo_overwrite(task, pass, 1 + port - FIRST_IDS, add_output(task, port));
    gobo_add_pipeline(task, pass, .compute = &rank_comp);
    return GOBO_OK;
}

/* The samples lie on a lattice in which no two share a row or a column. */
static void aim_cameras(gobo_task *task, gobo_cmd *cmd)
{
    const build *self = task->build;
    for (uint32_t i = 0; i <= SAMPLES; i++) {
        gobo_camera_block camera = gobo_camera_steady(task->camera);
        if (i < SAMPLES)
            gobo_camera_shift(&camera,
                              (((float)i + 0.5f) / SAMPLES - 0.5f) / (float)task->frame->output[0],
                              (((float)(i * 7 % SAMPLES) + 0.5f) / SAMPLES - 0.5f) /
                                  (float)task->frame->output[1]);
        cmd->api->set_camera(cmd, self->cameras[i], &camera);
    }
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t id)
{
    const build *self = task->build;
    if (id == PASS_CAMERAS) {
        aim_cameras(task, cmd);
    } else if (id == PASS_RANK) {
        gobo_dispatch_over(cmd, gobo_output(task, FIRST_IDS));
    } else {
        float least_alpha = ((float)(id * 3 % SAMPLES) + 0.5f) / SAMPLES;
        if (id == PASS_SURFACES)
            gobo_push(cmd, &task->camera->previous_view_projection);
        else
            gobo_push(cmd, &least_alpha);
        cmd->api->bind_camera(cmd, self->cameras[id]);
        self->scene->draw(cmd, self->drawings[id]);
    }
}

static void get_past(gobo_task *task, gobo_past *past)
{
    (void)task;
    past->frames = 1;
}

static const void *extension(const char *id)
{
    static const gobo_past_api past = {sizeof past, .get = get_past};
    return strcmp(id, GOBO_EXT_PAST) == 0 ? &past : NULL;
}

GOBO_PLUGIN(.name = "layers", .version = "1.0", .required_extensions = GOBO_NAMES(GOBO_EXT_SCENE),
            .types = GOBO_TYPES(GOBO_TASK_TYPE(
                    .id = "layers", .stage = GOBO_STAGE_AFTER_TRANSPARENT,
                    .doc =
                        "Depth, normals, velocity, albedo and object ids for compositing, without "
                        "jitter",
                    .tables = GOBO_TABLES(GOBO_PORTS(ports)), .build_size = sizeof(build),
                    .record = record, .execute = execute, .extension = extension)))
