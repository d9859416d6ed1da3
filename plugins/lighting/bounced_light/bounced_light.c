/* Diffuse light of many bounces, from probes that trace rays. It follows Majercik et al., "Dynamic
 * Diffuse Global Illumination with Ray-Traced Irradiance Fields" (2019), but probes exist only near
 * what the camera sees, and as densely as the picture needs, so no volume has to be placed.
 * Materials read them through <gobo/bounced_light.glsl>. */
#include <gobo/ext/past.h>
#include <gobo/ext/scene_data.h>
#include <gobo/rays.h>

#include <math.h>

#include "arguments.comp.h"
#include "clear.comp.h"
#include "confirm.comp.h"
#include "keep.comp.h"
#include "list.comp.h"
#include "publish.comp.h"
#include "request_hardware.comp.h"
#include "request_plain.comp.h"
#include "request_textured.comp.h"
#include "survey_hardware.comp.h"
#include "survey_plain.comp.h"
#include "survey_textured.comp.h"
#include "trace_hardware.comp.h"
#include "trace_plain.comp.h"
#include "trace_textured.comp.h"

enum {
    QUALITY
};
enum {
    QUALITY_AUTO,
    QUALITY_LOW,
    QUALITY_MEDIUM,
    QUALITY_HIGH
};

static const gobo_param params[] = {
    [QUALITY] = {.name = "quality",
                 .doc = "More probes and more rays; auto is medium, or low without a GPU",
                 .type = GOBO_PARAM_ENUM,
                 .choices = GOBO_NAMES("auto", "low", "medium", "high"),
                 .initial = "auto",
                 .flags = GOBO_PARAM_REBUILD},
};

typedef struct preset {
    float across; /* the fewest probes over the picture's height; up to twice as many stand there */
    uint32_t rays; /* of a probe in a frame */
    uint32_t capacity_bits;
} preset;

static const preset presets[] = {
    [QUALITY_LOW] = {6, 32, 13},
    [QUALITY_MEDIUM] = {8, 64, 14},
    [QUALITY_HIGH] = {12, 256, 15},
};

/* As in the shaders. */
enum {
    WINDOW = 16,
    GROUP = 64,
    HEADER_BYTES = 64,
    ROW_BYTES = 16,
    ROWS_PER_PROBE = 4 + 3 + 61, /* of the table, of its light and of its planes */
    PROBE_BYTES = 144,
    BATCH_BYTES = 6 * 16,
    REQUEST_BYTES = 32,
};

enum {
    SLOT_PUBLISHED = 1,
    SLOT_PROBES,
    SLOT_LISTS,
    SLOT_OWN
};

enum {
    PASS_CLEAR,
    PASS_KEEP,
    PASS_REQUEST,
    PASS_ARGUMENTS,
    PASS_SURVEY,
    PASS_CONFIRM,
    PASS_LIST,
    PASS_TRACE,
    PASS_PUBLISH,
    PASS_DISABLED
};

enum {
    /* Each bounce takes half a window to arrive, so this is enough for pale rooms too. */
    SETTLING_FRAMES = 8 * WINDOW,
    LEAST_PIXELS = 16, /* between two probes */
};

/* As in probes.glsl. */
typedef struct settings {
    float eye[3], spacing_slope;
    float least_spacing;
    uint32_t table_bits, batch, frames;
    uint32_t objects_version, requests_around;
    float scene_reach;
} settings;

typedef struct state {
    settings now;
    bool has_light;
} state;

typedef struct build {
    const gobo_scene_data_api *scene;
    preset quality;
    uint32_t capacity, requests;
    gobo_resource published, probes, batches, lists, arguments;
} build;

static gobo_pass add_pass(gobo_task *task, uint32_t id, const char *name)
{
    const build *self = task->build;
    gobo_pass pass = gobo_add_pass(task, .name = name, .id = id);
    gobo_write(task, pass, SLOT_PUBLISHED, self->published);
    gobo_write(task, pass, SLOT_PROBES, self->probes);
    gobo_write(task, pass, SLOT_LISTS, self->lists);
    return pass;
}

static gobo_pass add_step(gobo_task *task, uint32_t id, const char *name, const gobo_shader *shader)
{
    const build *self = task->build;
    const uint32_t constants[] = {[GOBO_RAY_CONSTANT] = self->capacity};
    gobo_pass pass = add_pass(task, id, name);
    gobo_add_pipeline(task, pass, .compute = shader, .constants = constants,
                      .constant_count = GOBO_COUNT(constants),
                      .globals = GOBO_NAMES("environment"));
    return pass;
}

static gobo_pass add_tracing(gobo_task *task, uint32_t id, const char *name,
                             const gobo_shader *plain, const gobo_shader *textured,
                             const gobo_shader *hardware)
{
    const build *self = task->build;
    const uint32_t constants[] = {self->capacity, self->quality.rays};
    gobo_pass pass = add_pass(task, id, name);
    gobo_add_ray_pipeline(task, pass, plain, textured, hardware,
                          GOBO_DESC(gobo_pipeline_desc, .constants = constants,
                                    .constant_count = GOBO_COUNT(constants),
                                    .globals = GOBO_NAMES(GOBO_RAYS_GLOBALS, "environment")));
    if (id != PASS_REQUEST)
        gobo_use(task, pass, .access = GOBO_ARGUMENTS, .resource = self->arguments);
    return pass;
}

static void add_arguments(gobo_task *task, const char *name)
{
    const build *self = task->build;
    gobo_overwrite(task, add_step(task, PASS_ARGUMENTS, name, &arguments_comp), SLOT_OWN,
                   self->arguments);
}

static void add_passes(gobo_task *task)
{
    const build *self = task->build;
    gobo_resource requests =
        gobo_add_buffer(task, .name = "requests", .bytes = 2ull * self->requests * REQUEST_BYTES);
    add_step(task, PASS_CLEAR, "clear", &clear_comp);
    add_step(task, PASS_KEEP, "keep", &keep_comp);
    gobo_overwrite(task, add_tracing(task, PASS_REQUEST, "request", GOBO_RAY_SHADERS(request)),
                   SLOT_OWN, requests);
    add_arguments(task, "count surveys");
    add_tracing(task, PASS_SURVEY, "survey", GOBO_RAY_SHADERS(survey));
    gobo_read(task, add_step(task, PASS_CONFIRM, "confirm", &confirm_comp), SLOT_OWN, requests);
    add_step(task, PASS_LIST, "list", &list_comp);
    add_arguments(task, "count traces");
    gobo_write(task, add_tracing(task, PASS_TRACE, "trace", GOBO_RAY_SHADERS(trace)), SLOT_OWN,
               self->batches);
    add_step(task, PASS_PUBLISH, "publish", &publish_comp);

    gobo_pass pass =
        gobo_add_pass(task, .kind = GOBO_PASS_TRANSFER, .name = "forget", .id = PASS_DISABLED,
                      .flags = GOBO_PASS_WHEN_DISABLED | GOBO_PASS_CONDITIONAL);
    gobo_use(task, pass, .access = GOBO_COPY_TARGET, .resource = self->published);
}

/* A small picture has no use for many probes. */
static void choose_quality(gobo_task *task)
{
    build *self = task->build;
    int32_t quality = gobo_int(task, QUALITY);
    if (quality == QUALITY_AUTO)
        quality = task->gpu->is_software(task) ? QUALITY_LOW : QUALITY_MEDIUM;
    self->quality = presets[quality];
    gobo_resource color = gobo_find(task, "scene_color");
    float most = color ? (float)gobo_info(task, color).height / LEAST_PIXELS : INFINITY;
    self->quality.across = fminf(self->quality.across, fmaxf(most, 2));
    self->capacity = 1u << self->quality.capacity_bits;
    self->requests = (uint32_t)ceilf(self->quality.across * self->quality.across / 2) * GROUP;
}

static gobo_status record(gobo_task *task)
{
    build *self = task->build;
    self->scene = gobo_scene_data_of(task);
    if (!self->scene->shape(task)->kinds)
        return GOBO_OK;
    if (!gobo_prepare_rays(task)) {
        gobo_log(task, GOBO_LOG_WARNING,
                 "the scene is too large for rays on this device, so light does not bounce");
        task->graph->record_subtask(task, gobo_subtask(task, "estimate", "sky_occlusion"), 0);
        return GOBO_OK;
    }
    choose_quality(task);
    uint64_t capacity = self->capacity;
    self->published =
        gobo_add_buffer(task, .name = "published", .keep = GOBO_KEEP_PERSISTENT,
                        .bytes = HEADER_BYTES + capacity * ROWS_PER_PROBE * ROW_BYTES);
    self->probes = gobo_add_buffer(task, .name = "probes", .keep = GOBO_KEEP_PERSISTENT,
                                   .bytes = capacity * PROBE_BYTES);
    self->batches = gobo_add_buffer(task, .name = "batches", .keep = GOBO_KEEP_PERSISTENT,
                                    .bytes = capacity * WINDOW * BATCH_BYTES);
    self->lists =
        gobo_add_buffer(task, .name = "lists", .bytes = (4 + 3 * capacity) * sizeof(uint32_t));
    self->arguments = gobo_add_buffer(task, .name = "arguments", .bytes = sizeof(uint32_t[2][4]));
    add_passes(task);
    gobo_provide_global(task, "sky_occlusion_settings", self->published, 0);
    gobo_provide_global(task, "bounced_light", self->published, 0);
    task->graph->subscribe(task, GOBO_EVENT_FRAME, 0);
    return GOBO_OK;
}

static void aim(gobo_task *task, const gobo_scene_state *scene, settings *now)
{
    const float widest = 1.3f, narrowest_around = 0.5f; /* the view's height at a distance of 1 */
    const build *self = task->build;
    const gobo_camera_block *camera = task->camera;
    float height = 2 / fabsf(camera->projection[5]), across = self->quality.across;
    memcpy(now->eye, camera->position, sizeof now->eye);
    now->spacing_slope = camera->orthographic ? 0 : fminf(height, widest) / across;
    now->least_spacing = camera->orthographic
                             ? height / across
                             : fmaxf(camera->near_plane * now->spacing_slope, 1e-12f);
    now->requests_around =
        camera->orthographic || height < narrowest_around ? 0 : self->requests / 4;
    now->scene_reach = scene->reach;
    now->table_bits = self->quality.capacity_bits + 2;
    now->batch = (uint32_t)task->frame->number % WINDOW;
    now->objects_version = (uint32_t)scene->objects_version;
}

static void begin_frame(gobo_task *task, uint32_t id, const gobo_event *event)
{
    (void)id, (void)event;
    const build *self = task->build;
    state *made = task->state;
    const gobo_frame_block *frame = task->frame;
    const gobo_scene_state *scene = self->scene->state(task);
    bool starts = !made->has_light || frame->flags & GOBO_FRAME_CUT ||
                  frame->pre_exposure != frame->previous_pre_exposure ||
                  gobo_info(task, self->published).is_new;
    made->now.frames = starts ? 0 : made->now.frames + (made->now.frames < SETTLING_FRAMES);
    aim(task, scene, &made->now);
}

static gobo_bool has_light_to_forget(gobo_task *task, uint32_t id)
{
    (void)id;
    return ((const state *)task->state)->has_light;
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t id)
{
    const build *self = task->build;
    state *made = task->state;
    made->has_light = id != PASS_DISABLED;
    if (id == PASS_DISABLED) {
        cmd->api->clear(cmd, self->published, (const float[4]){0});
        return;
    }
    gobo_push(cmd, &made->now);
    if (id == PASS_SURVEY || id == PASS_TRACE) {
        uint64_t offset = id == PASS_TRACE ? sizeof(uint32_t[4]) : 0;
        cmd->api->dispatch_indirect(cmd, GOBO_REGION(self->arguments, .offset = offset));
        return;
    }
    uint32_t items = id == PASS_CLEAR       ? 1u << made->now.table_bits
                     : id == PASS_REQUEST   ? self->requests
                     : id == PASS_CONFIRM   ? 2 * self->requests
                     : id == PASS_ARGUMENTS ? GROUP
                                            : self->capacity;
    cmd->api->dispatch(cmd, items / GROUP, 1, 1);
}

static void get_past(gobo_task *task, gobo_past *past)
{
    past->frames = ((const build *)task->build)->published ? SETTLING_FRAMES : 0;
}

static const void *extension(const char *id)
{
    static const gobo_past_api past = {sizeof past, .get = get_past};
    return strcmp(id, GOBO_EXT_PAST) == 0 ? &past : NULL;
}

GOBO_PLUGIN(.name = "bounced_light", .version = "1.0",
            .required_extensions = GOBO_NAMES(GOBO_EXT_SCENE_DATA),
            .types = GOBO_TYPES(GOBO_TASK_TYPE(
                    .id = "bounced_light", .stage = GOBO_STAGE_BEFORE_OPAQUE, .priority = 100,
                    .doc = "Lights later materials and the air with light that has bounced, or "
                           "comes from glowing surfaces, and shades them from the environment",
                    .tables = GOBO_TABLES(GOBO_PARAMS(params)), .state_size = sizeof(state),
                    .build_size = sizeof(build), .record = record, .event = begin_frame,
                    .condition = has_light_to_forget, .execute = execute, .extension = extension)))
