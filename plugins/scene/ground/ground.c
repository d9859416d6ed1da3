/* An endless floor that is seen only by what falls on it: the lights' shadows, the shade of the
 * environment, and the scene's mirror image. Over a transparent background these go into alpha. */
#include <gobo/camera.h>
#include <gobo/effect.h>
#include <gobo/lighting.h>

#include "ground.frag.h"
#include "ground.vert.h"
#include "shade.comp.h"
#include "smooth.comp.h"
#include "split.comp.h"

enum {
    TARGET,
    DEPTH,
    OBJECTS,
    OUTPUT
};

static const gobo_port ports[] = {
    [TARGET] = {.name = "target",
                .doc = "The opaque objects and the background",
                .fallback = "scene_color",
                .formats = GOBO_FORMATS_COLOR},
    [DEPTH] = GOBO_DEPTH_PORT,
    [OBJECTS] = {.name = "objects",
                 .doc = "What it reflects and is shaded by",
                 .kind = GOBO_OBJECTS},
    [OUTPUT] = {.name = "output", .doc = "The target", .flags = GOBO_PORT_OUTPUT},
};

enum {
    OFFSET,
    SHADOW,
    REFLECTION,
    ROUGHNESS,
    FADE,
    COLOR
};

static const gobo_param params[] = {
    [OFFSET] = {.name = "offset",
                .doc = "How far above the scene's lowest point it lies",
                .initial = "0",
                .min = -1e9,
                .max = 1e9},
    [SHADOW] = {.name = "shadow",
                .doc = "How much of the light that objects block it loses",
                .initial = "1",
                .max = 1},
    [REFLECTION] = {.name = "reflection",
                    .doc = "The opacity of the mirror image; 0 saves drawing it",
                    .initial = "0.25",
                    .max = 1},
    [ROUGHNESS] = {.name = "roughness",
                   .doc = "How quickly the image blurs with height",
                   .initial = "0.2",
                   .max = 1},
    [FADE] = {.name = "fade",
              .doc = "The share of the scene's height at which the image is gone; 0: never",
              .initial = "0.8",
              .max = 100},
    [COLOR] = {.name = "color",
               .doc = "Of a matte floor; alpha is its opacity",
               .type = GOBO_PARAM_COLOR,
               .components = 4,
               .initial = "0.5,0.5,0.5,0",
               .max = 1},
};

/* The first two are also the sides from which the objects' heights are drawn. */
enum {
    PASS_BELOW,
    PASS_ABOVE,
    PASS_SHADE,
    PASS_SMOOTH,
    PASS_CAMERAS,
    PASS_PLANE,
    PASS_SPLIT,
    PASS_GROUND
};

enum {
    MAP_SIZE = 256,
    LEVELS = 3 /* of the mirror image, from sharp to most blurred */
};

/* Matches shaders/scene/ground/settings.glsl. */
typedef struct settings {
    float centre[3], radius; /* the middle of the scene on the floor, and half its diagonal */
    float box[4]; /* the middle and half the side, in x and z, of what the heights cover */
    float color[4];
    float box_top, shadow, reflection, fade, scene_height;
} settings;

/* What the shade was made for. */
typedef struct state {
    uint64_t objects_version, environment_version;
    float sun_direction[3], height;
} state;

typedef struct build {
    const gobo_scene_api *scene;
    gobo_resource mirror, sides[2], shade, plane, levels[LEVELS];
    gobo_drawing heights[2];
    gobo_value blur_radii[LEVELS];
    settings settings;
} build;

/* ---- Recording ---- */

static void record_cameras(gobo_task *task)
{
    build *self = task->build;
    gobo_pass pass =
        gobo_add_pass(task, .kind = GOBO_PASS_CPU, .name = "cameras", .id = PASS_CAMERAS);
    gobo_resource *cameras[] = {&self->mirror, &self->sides[0], &self->sides[1]};
    for (uint32_t i = 0; i < GOBO_COUNT(cameras); i++) {
        *cameras[i] = task->graph->add_camera(task, i ? "side" : "mirror");
        gobo_use(task, pass, .access = GOBO_WRITE, .resource = *cameras[i]);
    }
}

static gobo_resource add_map(gobo_task *task, const char *name, gobo_format format, uint32_t keep)
{
    return gobo_add_texture(task, .name = name, .format = format, .width = MAP_SIZE,
                            .height = MAP_SIZE, .keep = keep);
}

/* The share of the environment's light that objects keep from each place on the floor. */
static void record_shade(gobo_task *task)
{
    build *self = task->build;
    gobo_resource heights[2], noisy = add_map(task, "noisy shade", GOBO_FORMAT_R16F, 0);
    gobo_resource material = gobo_add_material(
        task, .name = "heights", .flags = GOBO_MATERIAL_OWN_CULLING,
        .pipeline = GOBO_DESC(gobo_pipeline_desc, .flags = GOBO_RASTER_DEPTH_CLAMP));
    for (uint32_t side = PASS_BELOW; side <= PASS_ABOVE; side++) {
        const char *name = side == PASS_BELOW ? "from below" : "from above";
        heights[side] = add_map(task, name, GOBO_FORMAT_D32F, 0);
        gobo_pass pass = gobo_add_pass(task, .kind = GOBO_PASS_RASTER, .name = name, .id = side);
        gobo_depth_target(task, pass, heights[side], .flags = GOBO_USE_CLEAR);
        gobo_use(task, pass, .resource = self->sides[side]);
        self->heights[side] =
            gobo_add_drawing(task, pass, .objects = gobo_input(task, OBJECTS), .material = material,
                             .filter = {.kinds = GOBO_KIND_SOLID, .without = GOBO_FEATURE_NO_AREA});
    }
    gobo_pass pass = gobo_add_pass(task, .name = "shade", .id = PASS_SHADE);
    gobo_read(task, pass, 0, heights[PASS_BELOW]);
    gobo_overwrite(task, pass, 1, noisy);
    gobo_read(task, pass, 2, heights[PASS_ABOVE]);
    gobo_add_pipeline(task, pass, .compute = &shade_comp, .globals = GOBO_NAMES("environment"));

    self->shade = add_map(task, "shade", GOBO_FORMAT_R16F, GOBO_KEEP_PERSISTENT);
    pass = gobo_add_pass(task, .name = "smooth", .id = PASS_SMOOTH, .flags = GOBO_PASS_CONDITIONAL);
    gobo_read(task, pass, 0, noisy);
    gobo_overwrite(task, pass, 1, self->shade);
    gobo_add_pipeline(task, pass, .compute = &smooth_comp);
}

/* The mirror image is shared out between levels by the height of what it shows, and each level is
 * then blurred as a whole, so that blur spreads beyond a silhouette. */
static void record_reflection(gobo_task *task, gobo_resource blurred[LEVELS])
{
    static const char *const names[LEVELS] = {"sharp", "soft", "softest"};
    build *self = task->build;
    gobo_resource target = gobo_input(task, TARGET);
    uint32_t samples = gobo_info(task, target).samples;
    gobo_resource color = gobo_add_texture(task, .name = "image", .like = target,
                                           .format = GOBO_FORMAT_RGBA16F, .samples = samples);
    gobo_resource depth = gobo_add_texture(task, .name = "image depth", .like = target,
                                           .format = GOBO_FORMAT_D32F, .samples = samples);
    gobo_task *objects = gobo_subtask(task, "image", "object_renderer");
    gobo_connect(task, objects, "camera", self->mirror);
    gobo_connect(task, objects, "target", color);
    gobo_connect(task, objects, "depth", depth);
    gobo_connect(task, objects, "objects",
                 gobo_add_list(task, .name = "mirrored", .source = gobo_input(task, OBJECTS),
                               .cameras = &self->mirror, .camera_count = 1));
    gobo_record_subtask(task, objects);

    gobo_pass pass =
        gobo_add_pass(task, .name = "split", .id = PASS_SPLIT, .flags = GOBO_PASS_CONDITIONAL);
    gobo_use(task, pass, .resource = self->mirror);
    gobo_read(task, pass, 0, color);
    gobo_read(task, pass, 1 + LEVELS, depth);
    for (uint32_t level = 0; level < LEVELS; level++) {
        self->levels[level] =
            gobo_add_texture(task, .name = names[level], .like = color, .samples = 1);
        gobo_overwrite(task, pass, 1 + level, self->levels[level]);
    }
    gobo_add_pipeline(task, pass, .compute = &split_comp);

    blurred[0] = self->levels[0];
    for (uint32_t level = 1; level < LEVELS; level++) {
        gobo_task *blur = gobo_subtask(task, names[level], "blur");
        self->blur_radii[level].text = "";
        gobo_connect(task, blur, "source", self->levels[level]);
        task->graph->forward(task, blur, "radius", &self->blur_radii[level]);
        blurred[level] = gobo_record_subtask(task, blur);
    }
}

static gobo_status record(gobo_task *task)
{
    build *self = task->build;
    self->scene = gobo_scene_of(task);
    gobo_resource target = gobo_input(task, TARGET), blurred[LEVELS];
    if (!task->graph->find_global(task, "shadow_views"))
        task->graph->record_subtask(task, gobo_subtask(task, "shadows", "shadow_map"), 0);
    uint32_t parts = gobo_prepare_lighting(task, gobo_find(task, "view"));
    task->graph->subscribe(task, GOBO_EVENT_FRAME, 0);
    record_cameras(task);
    record_shade(task);
    record_reflection(task, blurred);

    self->plane = gobo_add_buffer(task, .name = "plane", .bytes = sizeof(float[4]));
    gobo_pass pass =
        gobo_add_pass(task, .kind = GOBO_PASS_TRANSFER, .name = "plane", .id = PASS_PLANE);
    gobo_use(task, pass, .access = GOBO_COPY_TARGET, .flags = GOBO_USE_OVERWRITE,
             .resource = self->plane);
    gobo_provide_global(task, GOBO_GROUND_PLANE, self->plane, 0);

    pass = gobo_add_pass(task, .kind = GOBO_PASS_RASTER, .id = PASS_GROUND);
    gobo_color_target(task, pass, target);
    gobo_target_scene_outputs(task, pass, 0);
    gobo_depth_target(task, pass, gobo_input(task, DEPTH));
    gobo_read(task, pass, 0, self->shade);
    for (uint32_t level = 0; level < LEVELS; level++)
        gobo_read(task, pass, 1 + level, blurred[level]);
    gobo_add_pipeline(task, pass, .vertex = &ground_vert, .fragment = &ground_frag,
                      .flags = GOBO_RASTER_DEPTH_CLAMP, .blend = GOBO_BLEND_OVER,
                      .constants = &parts, .constant_count = 1,
                      .globals = GOBO_NAMES(GOBO_LIGHTING_GLOBALS),
                      .outputs = GOBO_NAMES("color", "normal", "velocity"));
    gobo_resolve(task, OUTPUT, target);
    return GOBO_OK;
}

/* ---- Each frame ---- */

/* The floor follows the scene's rest pose, so that it stays put under an animation. */
static void place(gobo_task *task, uint32_t id, const gobo_event *event)
{
    (void)id, (void)event;
    build *self = task->build;
    const gobo_scene_state *scene = self->scene->state(task);
    settings *s = &self->settings;
    float sides[3];
    for (int i = 0; i < 3; i++) {
        s->centre[i] = (scene->rest_min[i] + scene->rest_max[i]) / 2;
        sides[i] = scene->rest_max[i] - scene->rest_min[i];
    }
    s->radius = sqrtf(gobo_dot3(sides, sides)) / 2;
    s->radius = s->radius > 0 ? s->radius : 1;
    const float gap = 1e-4f * s->radius; /* keeps it under a floor of the scene's own */
    s->centre[1] = scene->rest_min[1] + gobo_float(task, OFFSET) - gap;
    s->scene_height = fmaxf(scene->rest_max[1] - s->centre[1], gap);
    s->box_top = fmaxf(scene->max[1] - s->centre[1], 0) + 100 * gap;
    for (size_t axis = 0; axis < 2; axis++) {
        s->box[axis] = (scene->min[2 * axis] + scene->max[2 * axis]) / 2;
        s->box[2 + axis] = (scene->max[2 * axis] - scene->min[2 * axis]) / 2 + 100 * gap;
    }
    memcpy(s->color, gobo_vector(task, COLOR), sizeof s->color);
    s->shadow = gobo_float(task, SHADOW);
    s->reflection = gobo_float(task, REFLECTION);
    s->fade = gobo_float(task, FADE);

    /* The top of the scene blurs most, and split.comp puts the middle level at a quarter of it. */
    const gobo_camera_block *view = task->camera;
    const float to_scene[3] = {s->centre[0] - view->position[0], s->centre[1] - view->position[1],
                               s->centre[2] - view->position[2]};
    float distance =
        view->orthographic ? 1 : fmaxf(sqrtf(gobo_dot3(to_scene, to_scene)), s->radius);
    float pixels = fabsf(view->projection[5]) * (float)task->frame->output[1] / (2 * distance);
    float widest = fminf(0.25f * gobo_float(task, ROUGHNESS) * s->scene_height * pixels, 1000);
    self->blur_radii[1].v[0] = widest / 4;
    self->blur_radii[2].v[0] = widest;
}

static state current_state(gobo_task *task)
{
    const build *self = task->build;
    const gobo_scene_state *scene = self->scene->state(task);
    const float *sun = scene->sun_direction;
    return (state){scene->objects_version,
                   scene->environment_version,
                   {sun[0], sun[1], sun[2]},
                   self->settings.centre[1]};
}

static gobo_bool condition(gobo_task *task, uint32_t id)
{
    if (id == PASS_SPLIT)
        return gobo_float(task, REFLECTION) > 0;
    const build *self = task->build;
    state now = current_state(task);
    return gobo_info(task, self->shade).is_new ||
           memcmp((const char *)&now, task->state, sizeof now) != 0;
}

static void aim_cameras(gobo_task *task, gobo_cmd *cmd)
{
    const build *self = task->build;
    const settings *s = &self->settings;
    const float plane[4] = {0, 1, 0, -s->centre[1]};
    gobo_camera_block mirror = *task->camera;
    gobo_camera_reflect(&mirror, plane);
    gobo_camera_clip(&mirror, plane);
    cmd->api->set_camera(cmd, self->mirror, &mirror);

    /* Both have x to the right and z down, and a depth that runs from the floor to box_top. */
    for (uint32_t side = PASS_BELOW; side <= PASS_ABOVE; side++) {
        float up = side == PASS_ABOVE ? 1.0f : -1.0f;
        float eye = s->centre[1] + (side == PASS_ABOVE ? s->box_top : 0);
        gobo_camera_block camera = {
            .size = sizeof camera,
            .orthographic = true,
            .far_plane = s->box_top,
            .view = {1, 0, 0, 0, 0, 0, up, 0, 0, 1, 0, 0, -s->box[0], -s->box[1], -up * eye, 1},
            .projection = {[0] = 1 / s->box[2],
                           [5] = 1 / s->box[3],
                           [10] = 1 / s->box_top,
                           [14] = 1,
                           [15] = 1}};
        cmd->api->set_camera(cmd, self->sides[side], &camera);
    }
}

static void upload_plane(const build *self, gobo_cmd *cmd)
{
    const float plane[4] = {0, 1, 0, -self->settings.centre[1]};
    gobo_region region;
    void *memory = cmd->api->upload(cmd, sizeof plane, &region);
    if (memory) {
        memcpy(memory, plane, sizeof plane);
        cmd->api->copy(cmd, &region, GOBO_REGION(self->plane));
    }
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t id)
{
    const build *self = task->build;
    switch (id) {
    case PASS_CAMERAS: aim_cameras(task, cmd); break;
    case PASS_PLANE: upload_plane(self, cmd); break;
    case PASS_BELOW:
    case PASS_ABOVE:
        cmd->api->bind_camera(cmd, self->sides[id]);
        self->scene->draw(cmd, self->heights[id]);
        break;
    case PASS_SHADE:
        gobo_push(cmd, &self->settings);
        cmd->api->dispatch(cmd, MAP_SIZE / 8, MAP_SIZE / 8, 1);
        break;
    case PASS_SMOOTH:
        gobo_dispatch_over(cmd, self->shade);
        *(state *)task->state = current_state(task);
        break;
    case PASS_SPLIT:
        cmd->api->bind_camera(cmd, self->mirror);
        gobo_push(cmd, &self->settings);
        gobo_dispatch_over(cmd, self->levels[0]);
        break;
    default: gobo_push(cmd, &self->settings); cmd->api->draw(cmd, 3, 1, 0);
    }
}

GOBO_PLUGIN(.name = "ground", .version = "1.0", .required_extensions = GOBO_NAMES(GOBO_EXT_SCENE),
            .types = GOBO_TYPES(GOBO_TASK_TYPE(
                    .id = "ground", .stage = GOBO_STAGE_AFTER_OPAQUE, .priority = -100,
                    .doc = "A floor under the scene that shows only shadows and reflections",
                    .tables = GOBO_TABLES(GOBO_PORTS(ports), GOBO_PARAMS(params)),
                    .state_size = sizeof(state), .build_size = sizeof(build), .record = record,
                    .event = place, .condition = condition, .execute = execute)))
