/* Draws a list of objects, lit, with their glTF materials or with one that another task supplies.
 *
 * Where it can, it leaves plain opaque objects to two sub-tasks: a thin raster pass and lighting in
 * compute. The rest are shaded as they are drawn, with the same GLSL. */
#include "object_renderer.h"

#include "coverage.frag.h"
#include "solid.frag.h"

enum {
    TARGET,
    DEPTH,
    OBJECTS,
    CAMERA,
    MATERIAL,
    OUTPUT,
    OUTPUT_DEPTH
};
enum {
    DRAW,
    METHOD,
    SCENE_OUTPUTS,
    GEOMETRY,
    LAYERS,
    DEPTH_ALPHA
};
enum {
    DRAW_ALL,
    DRAW_OPAQUE,
    DRAW_TRANSPARENT
};
enum {
    METHOD_AUTO,
    METHOD_FORWARD,
    METHOD_DEFERRED
};

enum {
    /* The geometry outputs have no room for these. */
    FORWARD_FEATURES = GOBO_FEATURE_LAYERS,
};

static const gobo_port ports[] = {
    [TARGET] = {.name = "target",
                .doc = "The colour to draw over",
                .fallback = "scene_color",
                .formats = GOBO_FORMATS_COLOR},
    [DEPTH] = {.name = "depth",
               .doc = "The depth to test and write. Without it, the glTF materials use one of "
                      "their own, and a given material none",
               .flags = GOBO_PORT_OPTIONAL,
               .formats = GOBO_FORMATS_DEPTH},
    [OBJECTS] = {.name = "objects", .doc = "What to draw", .kind = GOBO_OBJECTS},
    [CAMERA] = {.name = "camera", .doc = "What to draw through", .kind = GOBO_CAMERA},
    [MATERIAL] = {.name = "material",
                  .doc = "Replaces every object's shading",
                  .kind = GOBO_MATERIAL,
                  .flags = GOBO_PORT_OPTIONAL},
    [OUTPUT] = {.name = "output", .doc = "The target", .flags = GOBO_PORT_OUTPUT},
    [OUTPUT_DEPTH] = {.name = "output_depth",
                      .doc = "The depth, if there is one",
                      .meaning = GOBO_MEANING_SCREEN_DEPTH,
                      .flags = GOBO_PORT_OUTPUT | GOBO_PORT_OPTIONAL},
};

static const gobo_param params[] = {
    [DRAW] = {.name = "draw",
              .doc = "Which objects: opaque includes masked, and transparent is transmissive and "
                     "blended",
              .type = GOBO_PARAM_ENUM,
              .choices = GOBO_NAMES("all", "opaque", "transparent"),
              .initial = "all",
              .flags = GOBO_PARAM_REBUILD},
    [METHOD] = {.name = "method",
                .doc = "Where opaque objects are lit: as they are drawn, or afterwards in compute, "
                       "which auto does where it can",
                .type = GOBO_PARAM_ENUM,
                .choices = GOBO_NAMES("auto", "forward", "deferred"),
                .initial = "auto",
                .flags = GOBO_PARAM_REBUILD},
    [SCENE_OUTPUTS] = {.name = "scene_outputs",
                       .doc = "Fill the scene outputs that later tasks ask for, if this draws the "
                              "view with depth at the scene's size",
                       .type = GOBO_PARAM_BOOL,
                       .initial = "true",
                       .flags = GOBO_PARAM_REBUILD},
    [GEOMETRY] = {.name = "geometry",
                  .doc = "The method of geometry_renderer, where lighting is deferred",
                  .type = GOBO_PARAM_ENUM,
                  .choices = GOBO_NAMES("auto", "raster", "compute"),
                  .initial = "auto",
                  .flags = GOBO_PARAM_REBUILD},
    [LAYERS] = {.name = "layers",
                .doc = "How many of a pixel's nearest transparent surfaces are put in order; any "
                       "behind them are sorted by object",
                .type = GOBO_PARAM_INT,
                .initial = "4",
                .max = MOST_LAYERS,
                .flags = GOBO_PARAM_REBUILD},
    [DEPTH_ALPHA] = {.name = "depth_alpha",
                     .doc =
                         "From this alpha on, a blended surface leaves its depth and velocity for "
                         "later tasks; above 1, none does",
                     .initial = "0.5",
                     .min = 0.001,
                     .max = 2},
};

bool holds(gobo_task *task, gobo_filter filter)
{
    const build *self = task->build;
    return self->scene->can_hold(task, self->objects, &filter);
}

static bool is_scene_pass(gobo_task *task)
{
    const build *self = task->build;
    if (!self->depth || !gobo_int(task, SCENE_OUTPUTS) || self->camera != gobo_find(task, "view"))
        return false;
    gobo_resource_info own = gobo_info(task, self->depth);
    gobo_resource_info scene = gobo_info(task, gobo_find(task, "scene_depth"));
    return (own.sizing == GOBO_SIZE_SCENE && own.scale == 1.0f) ||
           (own.width == scene.width && own.height == scene.height);
}

/* ---- Forward ---- */

gobo_pass add_pass(gobo_task *task, uint32_t id, const char *name, bool solid)
{
    const build *self = task->build;
    gobo_pass pass = gobo_add_pass(task, .kind = GOBO_PASS_RASTER, .id = id, .name = name);
    gobo_color_target(task, pass, self->target);
    if (self->is_scene_pass && solid) {
        gobo_target_scene_outputs(task, pass, gobo_find(task, "scene_emissive"));
    } else if (self->is_scene_pass) {
        gobo_resource ids = gobo_find(task, "scene_id");
        if (ids)
            gobo_color_target(task, pass, ids);
    }
    if (self->depth)
        gobo_depth_target(task, pass, self->depth);
    gobo_use(task, pass, .resource = self->camera);
    return pass;
}

gobo_drawing add_drawing(gobo_task *task, gobo_pass pass, gobo_filter filter,
                         const gobo_shader *shader, uint32_t parts)
{
    const build *self = task->build;
    gobo_resource material = self->material;
    if (!material) {
        uint32_t constants[] = {parts, self->samples};
        const char *const *outputs = filter.kinds == GOBO_KIND_BLENDED
                                         ? GOBO_NAMES("color", "id")
                                         : GOBO_NAMES(GOBO_SCENE_OUTPUTS);
        material = gobo_add_material(
            task, .name = "glTF",
            .pipeline =
                GOBO_DESC(gobo_pipeline_desc, .fragment = shader, .constants = constants,
                          .constant_count = GOBO_COUNT(constants),
                          .globals = GOBO_NAMES(GOBO_LIGHTING_GLOBALS, GOBO_TRANSPARENCY_GLOBALS),
                          .outputs = outputs,
                          .flags = shader == &coverage_frag ? GOBO_RASTER_ALPHA_TO_COVERAGE : 0));
    }
    return gobo_add_drawing(task, pass, .objects = self->objects, .material = material,
                            .filter = filter);
}

/* `with` is as in gobo_filter. */
static void add_solid_pass(gobo_task *task, uint32_t with)
{
    build *self = task->build;
    uint32_t parts = gobo_prepare_lighting(task, self->camera);
    gobo_pass pass = add_pass(task, PASS_SOLID, "opaque", true);
    gobo_filter plain = {.kinds = GOBO_KIND_SOLID, .with = with};
    if (self->samples > 1 && !self->material) {
        gobo_filter masked = {.kinds = GOBO_KIND_MASKED, .with = with};
        self->drawings[PASS_SOLID][1] = add_drawing(task, pass, masked, &coverage_frag, parts);
        plain.kinds = GOBO_KIND_OPAQUE;
    }
    self->drawings[PASS_SOLID][0] = add_drawing(task, pass, plain, &solid_frag, parts);
}

static void add_transparent(gobo_task *task)
{
    const build *self = task->build;
    /* A graph's own step for transparent objects serves later materials too. */
    if (self->depth &&
        (gobo_int(task, DRAW) == DRAW_TRANSPARENT ||
         holds(task, (gobo_filter){.kinds = GOBO_KIND_TRANSPARENT,
                                   .with = self->material ? 0 : GOBO_FEATURE_TRANSMISSION})))
        provide_opaque_globals(task);
    provide_mixed_motion(task);
    if (self->material) {
        add_sorted(task);
    } else {
        add_layered(task, (uint32_t)gobo_int(task, LAYERS));
        add_blended_depth(task, gobo_vector(task, DEPTH_ALPHA));
    }
}

/* ---- Deferred ---- */

/* What stands in the way of lighting in compute, or NULL. */
static const char *obstacle_to_deferring(gobo_task *task)
{
    const build *self = task->build;
    if (self->material)
        return "a material is given";
    if (self->samples > 1 || gobo_info(task, self->depth).samples > 1)
        return "the targets have several samples";
    if (!(gobo_info(task, self->target).can & GOBO_CAN_STORE))
        return "a compute shader cannot write the target's format";
    if (!self->is_scene_pass)
        return "it does not fill the scene outputs";
    if (task->graph->provided_scene_output(task, 0))
        return "an earlier task has filled scene outputs";
    return NULL;
}

static void add_deferred(gobo_task *task, gobo_filter plain)
{
    const build *self = task->build;
    gobo_task *geometry = gobo_subtask(task, "geometry", "geometry_renderer");
    gobo_connect(task, geometry, "depth", self->depth);
    gobo_connect(task, geometry, "camera", self->camera);
    gobo_connect(task, geometry, "objects",
                 gobo_add_list(task, .name = "plain", .source = self->objects, .filter = plain));
    gobo_forward(task, GEOMETRY, geometry, "method");
    gobo_set(task, geometry, "normal", "true");
    gobo_set(task, geometry, "albedo", "true");
    gobo_set(task, geometry, "material", "true");
    task->graph->record_subtask(task, geometry, 0);

    gobo_task *lighting = gobo_subtask(task, "lighting", "deferred_lighting");
    gobo_connect(task, lighting, "target", self->target);
    gobo_connect(task, lighting, "depth", self->depth);
    gobo_connect(task, lighting, "camera", self->camera);
    gobo_connect(task, lighting, "normal", gobo_find(task, "scene_normal"));
    gobo_connect(task, lighting, "albedo", gobo_find(task, "scene_albedo"));
    gobo_connect(task, lighting, "material", gobo_find(task, "scene_material"));
    gobo_record_subtask(task, lighting);
}

static gobo_status add_solid(gobo_task *task)
{
    const build *self = task->build;
    int32_t method = gobo_int(task, METHOD);
    const char *obstacle = obstacle_to_deferring(task);
    if (method == METHOD_DEFERRED && obstacle)
        return gobo_fail(task, "method 'deferred' is not possible, since %s", obstacle);

    gobo_filter plain = {.kinds = GOBO_KIND_SOLID, .without = FORWARD_FEATURES};
    if (method != METHOD_FORWARD && !obstacle && holds(task, plain)) {
        add_deferred(task, plain);
        if (holds(task, (gobo_filter){.kinds = GOBO_KIND_SOLID, .with = FORWARD_FEATURES}))
            add_solid_pass(task, FORWARD_FEATURES);
        return GOBO_OK;
    }
    if (self->is_scene_pass)
        gobo_make_scene_outputs(task, self->target, NULL);
    add_solid_pass(task, 0);
    return GOBO_OK;
}

/* ---- The task ---- */

static gobo_status record(gobo_task *task)
{
    build *self = task->build;
    self->scene = gobo_scene_of(task);
    self->target = gobo_input(task, TARGET);
    self->depth = gobo_input(task, DEPTH);
    self->objects = gobo_input(task, OBJECTS);
    self->camera = gobo_input(task, CAMERA);
    self->material = gobo_input(task, MATERIAL);
    self->samples = gobo_info(task, self->target).samples;
    if (!self->material) {
        task->graph->set_meaning(task, self->target, GOBO_MEANING_SCENE_COLOR);
        if (!self->depth)
            self->depth = gobo_add_texture(task, .name = "depth", .like = self->target,
                                           .format = GOBO_FORMAT_D32F, .samples = self->samples);
    }
    self->is_scene_pass = is_scene_pass(task);
    gobo_resolve(task, OUTPUT, self->target);
    if (self->depth)
        gobo_resolve(task, OUTPUT_DEPTH, self->depth);

    int32_t draw = gobo_int(task, DRAW);
    if (draw != DRAW_TRANSPARENT && add_solid(task) != GOBO_OK)
        return GOBO_FAILED;
    if (draw != DRAW_OPAQUE)
        add_transparent(task);
    return GOBO_OK;
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t id)
{
    const build *self = task->build;
    cmd->api->bind_camera(cmd, self->camera);
    for (uint32_t i = 0; i < GOBO_COUNT(self->drawings[id]); i++)
        if (self->drawings[id][i])
            self->scene->draw(cmd, self->drawings[id][i]);
}

GOBO_PLUGIN(.name = "object_renderer", .version = "1.0",
            .required_extensions = GOBO_NAMES(GOBO_EXT_SCENE),
            .types = GOBO_TYPES(GOBO_TASK_TYPE(
                    .id = "object_renderer", .stage = GOBO_STAGE_AFTER_OPAQUE, .priority = -400,
                    .doc = "Draws objects, lit, with their glTF materials or a given one",
                    .tables = GOBO_TABLES(GOBO_PORTS(ports), GOBO_PARAMS(params)),
                    .build_size = sizeof(build), .record = record, .execute = execute)))
