#include "renderer/frame/frame.h"

#include "renderer/frame/camera.h"
#include "scene/scene.h"
#include "vulkan/scene/world.h"
#include "vulkan/window.h"

#include <math.h>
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

static gobo_frame_block make_frame_block(const gobo_frames *frames, const gobo_build *build,
                                         const gobo_frame_desc *desc, bool cut)
{
    float exposure = gobo_world_pre_exposure(frames->engine->world);
    gobo_frame_block block = {
        .size = sizeof block,
        .number = desc->number,
        .time = (float)desc->time,
        .delta = frames->cut || desc->cut ? 0 : (float)fmax(desc->time - frames->last_time, 0),
        .output = {build->output_size[0], build->output_size[1]},
        .resolution = fminf(frames->resolution, build->max_resolution),
        .pre_exposure = exposure,
        .previous_pre_exposure = cut ? exposure : frames->engine->runtime.frame_block.pre_exposure,
        .flags = (cut ? GOBO_FRAME_CUT : 0u) | (frames->transparent ? GOBO_FRAME_TRANSPARENT : 0u),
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

static bool camera_from_view(gobo_frames *frames, const gobo_build *build, double time,
                             gobo_camera_block *camera, uint64_t *shot, gobo_error *error)
{
    gobo_view_data view;
    gobo_view keyed;
    float aspect = (float)build->output_size[0] / (float)build->output_size[1];
    if (time != frames->last_time)
        frames->view.flags &= ~(uint32_t)GOBO_VIEW_HOLD;
    if (!gobo_scene_view(frames->scene, &frames->view, aspect, &view, error))
        return false;
    *shot = view.shot;
    if (build->camera_tracks.count &&
        !(gobo_camera_follow_keys(frames->scene, &frames->view, build, time, aspect, &keyed,
                                  error) &&
          gobo_scene_view(frames->scene, &keyed, aspect, &view, error)))
        return false;
    for (uint32_t i = 0; i < build->camera_tracks.count; i++) /* a step key makes a cut */
        *shot += (uint64_t)(gobo_track_jumps(&build->camera_tracks.items[i], time) + 1) << 44;
    *camera = (gobo_camera_block){sizeof *camera, view.half_height != 0, view.near_plane,
                                  isinf(view.far_plane) ? 0 : view.far_plane};
    memcpy(camera->view, view.view, sizeof camera->view);
    memcpy(camera->projection, view.projection, sizeof camera->projection);
    return true;
}

/* Fills in the runtime's blocks, and a bit in `events` for each that applies. */
static bool set_blocks(gobo_frames *frames, const gobo_build *build, const gobo_frame_desc *desc,
                       uint32_t *events, gobo_error *error)
{
    gobo_runtime *runtime = &frames->engine->runtime;
    uint64_t shot = 0;
    gobo_camera_block camera;
    float jitter[2] = {0};
    if (desc->camera) {
        camera = gobo_camera_from_program(desc->camera, frames->scene);
        memcpy(jitter, desc->camera->jitter, sizeof jitter);
    } else if (!camera_from_view(frames, build, desc->time, &camera, &shot, error)) {
        return false;
    }
    bool cut = frames->cut || desc->cut || (shot && frames->last_shot && shot != frames->last_shot);
    frames->last_shot = shot;
    gobo_frame_block frame = make_frame_block(frames, build, desc, cut);
    for (uint32_t axis = 0; axis < 2 && !desc->camera && wants_jitter(build); axis++)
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

/* Waits for a free flight, and takes the window's next image. */
static bool begin(gobo_frames *frames, const gobo_build *build, const gobo_frame_desc *desc,
                  VkCommandBuffer commands, gobo_error *error)
{
    gobo_engine *engine = frames->engine;
    engine->program_commands = commands;
    memset(engine->targets, 0, sizeof engine->targets);
    if (desc->target)
        engine->targets[GOBO_TARGET_PROGRAM] = *desc->target;
    if (!gobo_engine_begin(engine, error))
        return false;
    engine->flight->desc = *desc;
    return !frames->window ||
           gobo_window_acquire(frames->window, build->output_size[0], build->output_size[1],
                               frames->vsync, &engine->targets[GOBO_TARGET_WINDOW], error);
}

static bool present(gobo_frames *frames, bool submitted, gobo_error *error)
{
    bool presented = !frames->engine->targets[GOBO_TARGET_WINDOW].image ||
                     gobo_window_present(frames->window, submitted, submitted ? error : NULL);
    return submitted && presented;
}

static bool record_and_submit(gobo_frames *frames, gobo_build *build, const gobo_frame_desc *desc,
                              gobo_error *error)
{
    gobo_engine *engine = frames->engine;
    uint32_t events;
    if (!set_blocks(frames, build, desc, &events, error))
        return false;
    if (gobo_world_record(engine->world, build, error) &&
        gobo_engine_record(engine, build, events, error) && gobo_engine_submit(engine, error))
        return true;
    gobo_engine_abandon(engine, build);
    gobo_world_frame_lost(engine->world);
    return false;
}

bool gobo_frames_draw(gobo_frames *frames, gobo_build *build, const gobo_frame_desc *desc,
                      VkCommandBuffer commands, gobo_error *error)
{
    if (!begin(frames, build, desc, commands, error))
        return false;
    bool submitted = record_and_submit(frames, build, desc, error);
    frames->drawn_build = submitted ? build->serial : 0;
    frames->cut = !submitted;
    frames->last_time = desc->time;
    return present(frames, submitted, error);
}

bool gobo_frames_draw_overlay(gobo_frames *frames, gobo_build *build, gobo_error *error)
{
    gobo_engine *engine = frames->engine;
    if (!begin(frames, build, &(gobo_frame_desc){0}, VK_NULL_HANDLE, error))
        return false;
    bool submitted =
        gobo_engine_record_overlay(engine, build, error) && gobo_engine_submit(engine, error);
    if (!submitted)
        gobo_engine_abandon(engine, build);
    return present(frames, submitted, error);
}

void gobo_frames_forget(gobo_frames *frames, const void *picture_user)
{
    gobo_flight *flights = frames->engine->flights;
    for (uint32_t i = 0; i < GOBO_FRAMES_IN_FLIGHT; i++)
        if (flights[i].desc.picture_user == picture_user) {
            flights[i].picture = flights[i].light = (gobo_image){0};
            flights[i].layer_count = 0;
        }
}
