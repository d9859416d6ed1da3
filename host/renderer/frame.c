/* Rendering a frame. */
#include "renderer/internal.h"

#include "scene/scene.h"
#include "vulkan/window.h"

#include <gobo/overlay.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    JITTER_PHASES = 32
};

static float halton(uint32_t index, uint32_t base)
{
    float value = 0, digit = 1;
    for (; index; index /= base) {
        digit /= (float)base;
        value += digit * (float)(index % base);
    }
    return value;
}

static bool wants_jitter(const gobo_build *build)
{
    for (uint32_t i = 0; i < build->tasks.count; i++)
        if (build->tasks.items[i]->jitter && !build->tasks.items[i]->disabled)
            return true;
    return false;
}

static gobo_frame_block make_frame_block(const gobo_renderer *renderer, const gobo_frame_desc *desc,
                                         bool cut)
{
    const gobo_build *build = renderer->live;
    float exposure = gobo_world_pre_exposure(renderer->engine.world);
    gobo_frame_block block = {
        .size = sizeof block,
        .number = desc->number,
        .time = (float)desc->time,
        .delta = cut ? 0 : (float)fmax(desc->time - renderer->last_time, 0),
        .output = {build->output_size[0], build->output_size[1]},
        .resolution = fminf(renderer->resolution, build->max_resolution),
        .pre_exposure = exposure,
        .previous_pre_exposure = cut ? exposure : renderer->engine.runtime.frame_block.pre_exposure,
        .flags =
            (cut ? GOBO_FRAME_CUT : 0u) | (renderer->transparent ? GOBO_FRAME_TRANSPARENT : 0u),
    };
    gobo_texture_content(&(gobo_res){.sizing = GOBO_SIZE_SCENE, .scale = 1}, block.output,
                         block.resolution, block.scene);
    return block;
}

static bool is_same_matrix(const float *a, const float *b)
{
    for (int i = 0; i < 16; i++)
        if (a[i] != b[i])
            return false;
    return true;
}

/* Fills in the runtime's blocks, and a bit in `events` for each that applies. */
static bool set_blocks(gobo_renderer *renderer, const gobo_frame_desc *desc, uint32_t *events,
                       gobo_error *error)
{
    gobo_runtime *runtime = &renderer->engine.runtime;
    bool cut = renderer->cut || desc->cut;
    gobo_frame_block frame = make_frame_block(renderer, desc, cut);
    gobo_view_data view;
    if (!gobo_scene_view(renderer->scene, &renderer->view,
                         (float)frame.output[0] / (float)frame.output[1], &view, error))
        return false;
    gobo_camera_block camera = {sizeof camera, view.half_height != 0, view.near_plane,
                                isinf(view.far_plane) ? 0 : view.far_plane};
    memcpy(camera.view, view.view, sizeof camera.view);
    memcpy(camera.projection, view.projection, sizeof camera.projection);
    float jitter[2] = {0};
    for (uint32_t axis = 0; axis < 2 && wants_jitter(renderer->live); axis++)
        jitter[axis] = (halton((uint32_t)desc->number % JITTER_PHASES + 1, 2 + axis) - 0.5f) /
                       (float)frame.scene[axis];
    gobo_camera_complete(&camera, jitter, cut ? NULL : &runtime->camera);

    bool resized = memcmp(frame.output, runtime->frame_block.output, sizeof frame.output) != 0 ||
                   memcmp(frame.scene, runtime->frame_block.scene, sizeof frame.scene) != 0;
    bool moved =
        !is_same_matrix(camera.steady_view_projection, runtime->camera.steady_view_projection);
    *events = 1u << GOBO_EVENT_FRAME | (uint32_t)resized << GOBO_EVENT_RESIZE |
              (uint32_t)moved << GOBO_EVENT_CAMERA;
    runtime->frame_block = frame;
    runtime->camera = camera;
    return true;
}

static bool take_target(gobo_renderer *renderer, const gobo_vulkan_target *theirs,
                        gobo_error *error)
{
    gobo_vulkan_target *targets = renderer->engine.targets;
    memset(targets, 0, sizeof renderer->engine.targets);
    if (!theirs)
        return true;
    if (!gobo_target_read(theirs, &targets[GOBO_TARGET_PROGRAM], error))
        return gobo_error_prefix(error, "the frame's target: ");
    const gobo_format_facts *format =
        &gobo_formats[gobo_format_from_vk((VkFormat)targets[GOBO_TARGET_PROGRAM].format)];
    if (!(format->family & GOBO_FORMATS_COLOR))
        return gobo_error_set(error, "the frame's target: expected a colour format, but it is %s",
                              format->name);
    if (!renderer->setup.presents && !gobo_renderer_begin_edit(renderer, error))
        return false;
    renderer->setup.presents = true;
    return true;
}

static void deliver(void *user, int32_t number, const gobo_image *picture)
{
    const gobo_delivery *delivery = user;
    if (delivery->desc.picture)
        delivery->desc.picture(delivery->desc.picture_user, number, picture);
    if (delivery->light.pixels)
        delivery->desc.light(delivery->desc.picture_user, number, &delivery->light);
}

static void expect_delivery(gobo_renderer *renderer, const gobo_frame_desc *desc)
{
    gobo_flight *flight = renderer->engine.flight;
    gobo_delivery *delivery = &renderer->deliveries[flight - renderer->engine.flights];
    *delivery = (gobo_delivery){*desc};
    flight->desc = *desc;
    flight->desc.picture = deliver;
    flight->desc.picture_user = delivery;
}

static bool record_and_submit(gobo_renderer *renderer, const gobo_frame_desc *desc,
                              gobo_error *error)
{
    gobo_engine *engine = &renderer->engine;
    uint32_t events;
    if (!set_blocks(renderer, desc, &events, error))
        return false;
    expect_delivery(renderer, desc);
    if (gobo_world_record(engine->world, renderer->live, error) &&
        gobo_engine_record(engine, renderer->live, events, error) &&
        gobo_engine_submit(engine, error))
        return true;
    gobo_engine_abandon(engine, renderer->live);
    gobo_world_frame_lost(engine->world);
    return false;
}

static bool acquire(gobo_renderer *renderer, gobo_error *error)
{
    const uint32_t *size = renderer->live->output_size;
    return gobo_engine_begin(&renderer->engine, error) &&
           (!renderer->window ||
            gobo_window_acquire(renderer->window, size[0], size[1], renderer->vsync,
                                &renderer->engine.targets[GOBO_TARGET_WINDOW], error));
}

static bool present(gobo_renderer *renderer, bool submitted, gobo_error *error)
{
    bool presented = !renderer->engine.targets[GOBO_TARGET_WINDOW].image ||
                     gobo_window_present(renderer->window, submitted, submitted ? error : NULL);
    gobo_jobs_sweep(renderer, false);
    return submitted && presented && gobo_renderer_check(renderer, error);
}

bool gobo_renderer_render(gobo_renderer *renderer, const gobo_frame_desc *theirs, gobo_error *error)
{
    gobo_engine *engine = &renderer->engine;
    gobo_frame_desc desc;
    gobo_struct_read(&desc, sizeof desc, theirs);
    if (!isfinite(desc.time))
        return gobo_error_set(error, "the frame's time is not a finite number");
    if (desc.light && !renderer->setup.light)
        return gobo_error_as(error, MISSING, "a frame's light needs gobo_renderer_set_light");
    double began_ms = gobo_clock_ms();
    if (renderer->scene)
        gobo_scene_set_time(renderer->scene, desc.time);
    const gobo_build *before = renderer->live;
    if (!take_target(renderer, desc.target, error) || !gobo_jobs_build(renderer, false, error))
        return false;
    double scene_ms = before == renderer->live ? gobo_clock_ms() - began_ms : 0;

    if (!acquire(renderer, error))
        return false;
    bool submitted = record_and_submit(renderer, &desc, error);
    renderer->drawn_build = submitted ? renderer->live->serial : 0;
    renderer->cut = !submitted;
    renderer->last_time = desc.time;
    engine->cpu_ms += scene_ms;
    return present(renderer, submitted, error);
}

bool gobo_overlay_can_render(const gobo_renderer *renderer)
{
    const gobo_build *build = renderer->live;
    return build && build->first_overlay_pass && build->serial == renderer->drawn_build &&
           !renderer->dirty;
}

bool gobo_overlay_render(gobo_renderer *renderer, gobo_error *error)
{
    gobo_engine *engine = &renderer->engine;
    if (!gobo_overlay_can_render(renderer))
        return gobo_error_set(error, "there is no overlay, or the graph has not been drawn yet");
    if (!take_target(renderer, NULL, error) || !acquire(renderer, error))
        return false;
    expect_delivery(renderer, &(gobo_frame_desc){0});
    bool submitted = gobo_engine_record_overlay(engine, renderer->live, error) &&
                     gobo_engine_submit(engine, error);
    if (!submitted)
        gobo_engine_abandon(engine, renderer->live);
    return present(renderer, submitted, error);
}

bool gobo_renderer_finish(gobo_renderer *renderer, gobo_error *error)
{
    if (!gobo_engine_collect(&renderer->engine, true, error))
        return false;
    gobo_jobs_sweep(renderer, true);
    return gobo_engine_collect(&renderer->engine, true, error) &&
           gobo_renderer_check(renderer, error);
}

static void keep_picture(void *user, int32_t number, const gobo_image *picture)
{
    (void)number;
    gobo_image_convert(picture, picture->format, user, NULL);
}

bool gobo_renderer_capture(gobo_renderer *renderer, int32_t number, double time,
                           gobo_image *picture, gobo_error *error)
{
    *picture = (gobo_image){0};
    gobo_frame_desc frame = {sizeof frame, number, time, keep_picture, picture};
    bool ok = gobo_renderer_render(renderer, &frame, error);
    ok = gobo_renderer_finish(renderer, ok ? error : NULL) && ok &&
         (picture->pixels || gobo_error_memory(error));
    if (ok)
        return true;
    for (uint32_t i = 0; i < GOBO_FRAMES_IN_FLIGHT; i++) /* a frame still in flight forgets it */
        if (renderer->deliveries[i].desc.picture_user == picture)
            renderer->engine.flights[i].picture.pixels = NULL;
    gobo_image_free(picture);
    return false;
}
