/* Draws the depth of solid objects, and those scene outputs that something asks for, unlit. */
#include "visibility.h"

#include <gobo/lighting.h>

#include "geometry.frag.h"

/* The scene outputs with a port of their own. All but the last have a parameter too. */
enum {
    NORMAL,
    ALBEDO,
    MATERIAL,
    VELOCITY,
    ID,
    EMISSIVE,
    KNOWN_COUNT
};

enum {
    DEPTH,
    OBJECTS,
    CAMERA,
    OUTPUT_DEPTH,
    FIRST_KNOWN_PORT
};

enum {
    METHOD = ID + 1
};
enum {
    METHOD_AUTO,
    METHOD_RASTER,
    METHOD_COMPUTE
};

#define KNOWN(text, storage, holds)                                                                \
    {                                                                                              \
        .size = sizeof(gobo_scene_output), .name = (text), .format = (storage), .meaning = (holds) \
    }

static const gobo_scene_output known[KNOWN_COUNT] = {
    [NORMAL] = KNOWN("normal", GOBO_FORMAT_RGBA16F, GOBO_MEANING_WORLD_NORMAL),
    [ALBEDO] = KNOWN("albedo", GOBO_FORMAT_RGBA8_SRGB, GOBO_MEANING_ALBEDO),
    [MATERIAL] = KNOWN("material", GOBO_FORMAT_RGBA8, GOBO_MEANING_MATERIAL),
    [VELOCITY] = KNOWN("velocity", GOBO_FORMAT_RG16F, GOBO_MEANING_VELOCITY),
    [ID] = KNOWN("id", GOBO_FORMAT_R32UI, GOBO_MEANING_ID),
    [EMISSIVE] = KNOWN("emissive", GOBO_FORMAT_RGBA16F, GOBO_MEANING_SCENE_COLOR),
};

#define KNOWN_PORT(text, line)                                                                     \
    {                                                                                              \
        .name = "output_" text, .doc = (line), .flags = GOBO_PORT_OUTPUT | GOBO_PORT_OPTIONAL      \
    }

static const gobo_port ports[] = {
    [DEPTH] = {.name = "depth",
               .doc = "The depth to test and write, which gives the outputs their size",
               .fallback = "scene_depth",
               .formats = GOBO_FORMATS_DEPTH},
    [OBJECTS] = {.name = "objects",
                 .doc = "Its opaque and masked objects are drawn",
                 .kind = GOBO_OBJECTS},
    [CAMERA] = {.name = "camera", .doc = "What to draw through", .kind = GOBO_CAMERA},
    [OUTPUT_DEPTH] = {.name = "output_depth",
                      .doc = "The depth",
                      .meaning = GOBO_MEANING_SCREEN_DEPTH,
                      .flags = GOBO_PORT_OUTPUT},
    [FIRST_KNOWN_PORT + NORMAL] = KNOWN_PORT("normal", "World normals, if asked for"),
    [FIRST_KNOWN_PORT + ALBEDO] = KNOWN_PORT("albedo", "Base colours, if asked for"),
    [FIRST_KNOWN_PORT + MATERIAL] =
        KNOWN_PORT("material", "Occlusion, roughness and metalness, if asked for"),
    [FIRST_KNOWN_PORT + VELOCITY] = KNOWN_PORT("velocity", "Motion, if asked for"),
    [FIRST_KNOWN_PORT + ID] = KNOWN_PORT("id", "Object ids, if asked for"),
    [FIRST_KNOWN_PORT + EMISSIVE] =
        KNOWN_PORT("emissive", "Emitted and unlit colour, with albedo, if the objects have any"),
};

#define KNOWN_PARAM(text)                                                                          \
    {                                                                                              \
        .name = (text), .doc = "Write it even if no task asks for scene_" text,                    \
        .type = GOBO_PARAM_BOOL, .initial = "false", .flags = GOBO_PARAM_REBUILD                   \
    }

static const gobo_param params[] = {
    [NORMAL] = KNOWN_PARAM("normal"),
    [ALBEDO] = KNOWN_PARAM("albedo"),
    [MATERIAL] = KNOWN_PARAM("material"),
    [VELOCITY] = KNOWN_PARAM("velocity"),
    [ID] = KNOWN_PARAM("id"),
    [METHOD] = {.name = "method",
                .doc = "Where materials are read: as triangles are drawn, or afterwards in compute "
                       "for the visible ones, which auto does where that is faster",
                .type = GOBO_PARAM_ENUM,
                .choices = GOBO_NAMES("auto", "raster", "compute"),
                .initial = "auto",
                .flags = GOBO_PARAM_REBUILD},
};

typedef struct build {
    const gobo_scene_api *scene;
    gobo_drawing drawing;
    visibility visibility;
} build;

static gobo_resource find_known(gobo_task *task, uint32_t which)
{
    char name[32];
    snprintf(name, sizeof name, "scene_%s", known[which].name);
    return gobo_find(task, name);
}

static bool needs_emissive(gobo_task *task)
{
    const build *self = task->build;
    gobo_filter glowing = {.kinds = GOBO_KIND_SOLID,
                           .with =
                               GOBO_FEATURE_EMISSIVE | GOBO_FEATURE_UNLIT | GOBO_FEATURE_NO_AREA};
    return find_known(task, ALBEDO) &&
           self->scene->can_hold(task, gobo_input(task, OBJECTS), &glowing);
}

static bool is_wanted(gobo_task *task, uint32_t which)
{
    gobo_scene_output output = {.size = sizeof output};
    for (uint32_t i = 0; task->graph->wanted_scene_output(task, i, &output); i++)
        if (strcmp(output.name, known[which].name) == 0)
            return true;
    return gobo_int(task, which) != 0;
}

/* What stands in the way of reading materials in compute, or NULL. */
static const char *obstacle_to_compute(gobo_task *task)
{
    if (!visibility_is_possible(task, gobo_input(task, OBJECTS)))
        return "the device lacks descriptor indexing, or the objects are too many or not all the "
               "scene's own, unmoved triangles";
    if (gobo_info(task, gobo_input(task, DEPTH)).samples > 1)
        return "the depth has several samples";
    if (task->graph->provided_scene_output(task, 0))
        return "an earlier task has filled scene outputs";
    return is_wanted(task, NORMAL) ? NULL : "no normals are asked for";
}

/* Compute shaders cannot write sRGB, so albedo gets half floats. */
static void make_storable_outputs(gobo_task *task, gobo_resource depth)
{
    for (uint32_t which = 0; which < EMISSIVE; which++) {
        gobo_scene_output output = known[which];
        if (!(task->gpu->format_can(task, output.format) & GOBO_CAN_STORE))
            output.format = GOBO_FORMAT_RGBA16F;
        if (is_wanted(task, which))
            gobo_make_scene_output(task, &output, depth);
    }
}

static void make_outputs(gobo_task *task, gobo_resource depth)
{
    /* Only lighting can fill "ambient". */
    gobo_make_scene_outputs(task, depth, "ambient");
    for (uint32_t which = 0; which < KNOWN_COUNT; which++) {
        gobo_resource texture = find_known(task, which);
        if (!texture && (which == EMISSIVE ? needs_emissive(task) : gobo_int(task, which) != 0))
            texture = gobo_make_scene_output(task, &known[which], depth);
        if (texture)
            gobo_resolve(task, FIRST_KNOWN_PORT + which, texture);
    }
}

static void add_raster(gobo_task *task, gobo_resource depth)
{
    static const char *const outputs[] = {"emissive", "normal",   "velocity", "id",
                                          "albedo",   "material", "ambient",  NULL};
    build *self = task->build;
    gobo_pass pass = gobo_add_pass(task, .kind = GOBO_PASS_RASTER);
    gobo_target_scene_outputs(task, pass, 0);
    gobo_depth_target(task, pass, depth);
    gobo_use(task, pass, .resource = gobo_input(task, CAMERA));
    bool depth_only = !task->graph->provided_scene_output(task, 0);
    gobo_resource material = gobo_add_material(
        task, .name = "geometry",
        .pipeline = GOBO_DESC(gobo_pipeline_desc, .fragment = depth_only ? NULL : &geometry_frag,
                              .outputs = outputs));
    self->drawing = gobo_add_drawing(task, pass, .objects = gobo_input(task, OBJECTS),
                                     .material = material, .filter = {.kinds = GOBO_KIND_SOLID});
}

static void add_compute(gobo_task *task, gobo_resource depth)
{
    build *self = task->build;
    self->visibility = (visibility){gobo_input(task, OBJECTS),
                                    gobo_input(task, CAMERA),
                                    depth,
                                    {find_known(task, NORMAL), find_known(task, ALBEDO),
                                     find_known(task, MATERIAL), find_known(task, EMISSIVE),
                                     find_known(task, VELOCITY), find_known(task, ID)}};
    visibility_record(task, &self->visibility);
}

static gobo_status record(gobo_task *task)
{
    build *self = task->build;
    self->scene = gobo_scene_of(task);
    int32_t method = gobo_int(task, METHOD);
    const char *obstacle = obstacle_to_compute(task);
    if (method == METHOD_COMPUTE && obstacle)
        return gobo_fail(task, "method 'compute' is not possible, since %s", obstacle);
    bool compute = method == METHOD_AUTO ? !obstacle && !task->gpu->is_software(task)
                                         : method == METHOD_COMPUTE;

    gobo_resource depth = gobo_input(task, DEPTH);
    if (compute)
        make_storable_outputs(task, depth);
    make_outputs(task, depth);
    gobo_resolve(task, OUTPUT_DEPTH, depth);
    (compute ? add_compute : add_raster)(task, depth);
    return GOBO_OK;
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t id)
{
    const build *self = task->build;
    (void)id;
    cmd->api->bind_camera(cmd, gobo_input(task, CAMERA));
    self->scene->draw(cmd, self->drawing);
}

GOBO_PLUGIN(.name = "geometry_renderer", .version = "1.0",
            .required_extensions = GOBO_NAMES(GOBO_EXT_SCENE),
            .types = GOBO_TYPES(GOBO_TASK_TYPE(
                    .id = "geometry_renderer", .stage = GOBO_STAGE_BEFORE_OPAQUE,
                    .doc = "Draws depth, and whichever of normals, albedo, material, velocity and "
                           "ids are asked for",
                    .tables = GOBO_TABLES(GOBO_PORTS(ports), GOBO_PARAMS(params)),
                    .build_size = sizeof(build), .record = record, .execute = execute)))
