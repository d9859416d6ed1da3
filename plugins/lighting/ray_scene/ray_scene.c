/* Prepares the scene for <gobo/rays.glsl>: its triangles in the world, what finds them quickly, and
 * a list of those that emit light. All of it is made on the GPU, and again only when objects
 * change. */
#include "ray_scene.h"

#include <math.h>

#include "emitters.comp.h"
#include "triangles.comp.h"

enum {
    METHOD,
    MAPS_SIZE
};
enum {
    METHOD_AUTO,
    METHOD_COMPUTE,
    METHOD_HARDWARE
};

enum {
    MOST_TRIANGLES = 1 << 24,
    MOST_IN_SOFTWARE = 1 << 21, /* whose tree fills the largest buffer that lavapipe binds */
    MOST_REFITS = 16,           /* boxes swell as objects move, so the tree is then made anew */
};

/* Flags of a triangle, as in <gobo/ray_data.glsl>, after those of its kind. */
enum {
    DOUBLE_SIDED = 1 << 4,
    MIRRORED = 1 << 5
};

/* In the order of the triangles. */
enum {
    EMITTING,
    PARTLY_CLEAR,
    PLAIN,
    NO_TRIANGLES
};

static const gobo_param params[] = {
    [METHOD] = {.name = "method",
                .doc = "How rays are traced; auto takes the GPU's ray queries where it has them",
                .type = GOBO_PARAM_ENUM,
                .choices = GOBO_NAMES("auto", "compute", "hardware"),
                .initial = "auto",
                .flags = GOBO_PARAM_REBUILD},
    [MAPS_SIZE] = {.name = "maps_size",
                   .doc = "Without descriptor indexing, rays read all maps from one texture with "
                          "this side",
                   .type = GOBO_PARAM_INT,
                   .initial = "1024",
                   .min = 128,
                   .max = 4096,
                   .flags = GOBO_PARAM_REBUILD},
};

/* As in triangles.comp. */
typedef struct run {
    uint32_t first_triangle, object, flags;
} run;

static void record_triangles(gobo_task *task, bool emits)
{
    build *self = task->build;
    self->triangles = gobo_add_buffer(task, .name = "triangles", .keep = GOBO_KEEP_PERSISTENT,
                                      .bytes = (uint64_t)self->capacity * TRIANGLE_BYTES);
    gobo_pass pass = gobo_add_pass(task, .name = "triangles", .id = PASS_TRIANGLES,
                                   .flags = GOBO_PASS_CONDITIONAL);
    gobo_overwrite(task, pass, 0, self->triangles);
    gobo_add_pipeline(task, pass, .compute = &triangles_comp);
    gobo_provide_global(task, "ray_triangles", self->triangles, 0);
    if (!emits)
        return;

    self->emitters = gobo_add_buffer(task, .name = "emitters", .keep = GOBO_KEEP_PERSISTENT,
                                     .bytes = self->capacity * sizeof(float));
    pass = gobo_add_pass(task, .name = "emitters", .id = PASS_EMITTERS,
                         .flags = GOBO_PASS_CONDITIONAL);
    gobo_read(task, pass, 0, self->triangles);
    gobo_overwrite(task, pass, 1, self->emitters);
    gobo_add_pipeline(task, pass, .compute = &emitters_comp);
    gobo_provide_global(task, "ray_emitters", self->emitters, 0);
}

static gobo_status record(gobo_task *task)
{
    build *self = task->build;
    self->scene = gobo_scene_data_of(task);
    const gobo_scene_shape *shape = self->scene->shape(task);
    bool software = task->gpu->is_software(task), textured = shape->flags & GOBO_SHAPE_HAS_TEXTURES;
    bool has_queries = textured && task->gpu->has_feature(task, "rayQuery");
    int32_t method = gobo_int(task, METHOD);
    if (method == METHOD_HARDWARE && !has_queries)
        return gobo_fail(task, "method 'hardware' needs a device with ray queries");

    /* While the task is disabled this holds zeros, which say that there are no triangles. */
    self->settings = gobo_add_buffer(task, .name = "settings", .bytes = sizeof(settings));
    gobo_provide_global(task, "ray_settings", self->settings, 0);
    self->capacity = shape->triangle_capacity;
    if (!(shape->flags & GOBO_SHAPE_HAS_GEOMETRY) ||
        self->capacity > (software ? MOST_IN_SOFTWARE : MOST_TRIANGLES))
        return GOBO_OK;

    record_triangles(task, shape->features & GOBO_FEATURE_EMISSIVE);
    if (method == METHOD_HARDWARE || (method == METHOD_AUTO && has_queries && !software))
        hardware_record(task);
    else
        tree_record(task);
    if (!textured)
        maps_record(task, (uint32_t)gobo_int(task, MAPS_SIZE));
    gobo_pass pass =
        gobo_add_pass(task, .kind = GOBO_PASS_TRANSFER, .name = "settings", .id = PASS_SETTINGS);
    gobo_use(task, pass, .access = GOBO_COPY_TARGET, .flags = GOBO_USE_OVERWRITE,
             .resource = self->settings);
    task->graph->subscribe(task, GOBO_EVENT_FRAME, 0);
    return GOBO_OK;
}

/* Decides what this frame has to do. */
static void begin_frame(gobo_task *task, uint32_t id, const gobo_event *event)
{
    (void)id, (void)event;
    const build *self = task->build;
    state *made = task->state;
    const gobo_scene_state *scene = self->scene->state(task);
    bool is_new = made->order_version != scene->order_version;
    const gobo_resource kept[] = {self->triangles, self->tree, self->keys};
    for (uint32_t i = 0; i < GOBO_COUNT(kept); i++)
        is_new = is_new || (kept[i] && gobo_info(task, kept[i]).is_new);
    made->moves = is_new || made->objects_version != scene->objects_version;
    made->sorts = is_new || (made->moves &&
                             (made->refits >= MOST_REFITS || task->frame->flags & GOBO_FRAME_CUT));
}

static gobo_bool has_work(gobo_task *task, uint32_t id)
{
    const build *self = task->build;
    const state *made = task->state;
    if (id == PASS_MAPS)
        return made->materials_version != self->scene->state(task)->materials_version ||
               gobo_info(task, self->maps).is_new;
    if (id == PASS_EMITTERS)
        return made->moves || gobo_info(task, self->emitters).is_new;
    return id >= PASS_KEYS ? made->sorts : made->moves;
}

static uint32_t class_of(const gobo_variant *variant)
{
    return variant->topology != GOBO_TRIANGLES         ? NO_TRIANGLES
           : variant->features & GOBO_FEATURE_EMISSIVE ? EMITTING
           : variant->kind != GOBO_KIND_OPAQUE         ? PARTLY_CLEAR
                                                       : PLAIN;
}

/* Lists the objects of one class. A scene can outgrow its build for a frame or two. */
static void add_runs(const gobo_scene_state *scene, uint32_t class, uint32_t capacity, run *runs,
                     settings *now)
{
    for (uint32_t i = 0; i < scene->object_count; i++) {
        const gobo_object_row *row = &scene->objects[i];
        const gobo_variant *variant = &scene->variants[row->variant];
        uint32_t count = row->index_count / 3;
        if (class_of(variant) != class || !count || count > capacity - now->triangle_count)
            continue;
        runs[now->object_count++] =
            (run){now->triangle_count, i,
                  variant->kind | (row->flags & GOBO_OBJECT_DOUBLE_SIDED ? DOUBLE_SIDED : 0) |
                      (row->flags & GOBO_OBJECT_MIRRORED ? MIRRORED : 0)};
        now->triangle_count += count;
    }
}

static void place_triangles(gobo_task *task, gobo_cmd *cmd)
{
    const build *self = task->build;
    state *made = task->state;
    const gobo_scene_state *scene = self->scene->state(task);
    settings *now = &made->now;
    gobo_region region;
    run *runs = cmd->api->upload(cmd, (scene->object_count + 1ull) * sizeof *runs, &region);
    if (!runs)
        return;
    now->triangle_count = now->object_count = 0;
    add_runs(scene, EMITTING, self->capacity, runs, now);
    now->emitter_count = now->triangle_count;
    add_runs(scene, PARTLY_CLEAR, self->capacity, runs, now);
    now->first_opaque = now->triangle_count;
    add_runs(scene, PLAIN, self->capacity, runs, now);

    float side = 1e-20f;
    for (int i = 0; i < 3; i++) {
        now->corner[i] = scene->min[i];
        side = fmaxf(side, scene->max[i] - scene->min[i]);
    }
    now->scale = 1 / side;
    cmd->api->bind(cmd, 1, &region, 0);
    gobo_push(cmd, now);
    dispatch_items(cmd, now->triangle_count);
    made->objects_version = scene->objects_version;
    made->order_version = scene->order_version;
    made->refits = made->sorts ? 0 : made->refits + 1;
}

static void upload_settings(gobo_task *task, gobo_cmd *cmd)
{
    const build *self = task->build;
    gobo_region region;
    settings *copy = cmd->api->upload(cmd, sizeof *copy, &region);
    if (copy) {
        *copy = ((const state *)task->state)->now;
        cmd->api->copy(cmd, &region, GOBO_REGION(self->settings));
    }
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t id)
{
    const state *made = task->state;
    switch (id) {
    case PASS_SETTINGS: upload_settings(task, cmd); break;
    case PASS_MAPS: maps_execute(task, cmd); break;
    case PASS_TRIANGLES: place_triangles(task, cmd); break;
    case PASS_EMITTERS:
        gobo_push(cmd, &made->now);
        cmd->api->dispatch(cmd, 1, 1, 1);
        break;
    case PASS_BOTTOM:
    case PASS_TOP: hardware_execute(task, cmd, id); break;
    default: tree_execute(task, cmd, id);
    }
}

GOBO_PLUGIN(.name = "ray_scene", .version = "1.0",
            .required_extensions = GOBO_NAMES(GOBO_EXT_SCENE_DATA),
            .optional_features = GOBO_NAMES("rayQuery"),
            .types = GOBO_TYPES(GOBO_TASK_TYPE(
                    .id = "ray_scene", .stage = GOBO_STAGE_BEFORE_OPAQUE, .priority = -400,
                    .doc = "Lets later tasks trace rays against the scene",
                    .tables = GOBO_TABLES(GOBO_PARAMS(params)), .state_size = sizeof(state),
                    .build_size = sizeof(build), .record = record, .event = begin_frame,
                    .condition = has_work, .execute = execute, .destroy = hardware_destroy)))
