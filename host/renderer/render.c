/* The embedding API's frames. Each call first has the builder bring the running graph up to date,
 * and only then draws. */
#include "renderer/renderer.h"

#include "renderer/build/imports.h"
#include "renderer/frame/camera.h"
#include "scene/scene.h"

#include <gobo/overlay.h>

#include <math.h>

/* False if a task failed, or validation found a fault, since the last call. */
static bool check(gobo_renderer *renderer, gobo_error *error)
{
    gobo_engine *engine = &renderer->engine;
    uint32_t messages = engine->device->validation_messages - renderer->validation_seen;
    renderer->validation_seen += messages;
    if (*engine->first_failure.message) {
        gobo_error_copy(error, &engine->first_failure);
        *engine->first_failure.message = 0;
        return false;
    }
    if (!messages)
        return true;
    gobo_lock_take(engine->device->lock);
    gobo_error_as(error, VALIDATION, "Vulkan validation gave %u message%s; the last begins: %s",
                  messages, messages == 1 ? "" : "s", engine->device->latest_message);
    gobo_lock_give(engine->device->lock);
    return false;
}

static bool update(gobo_renderer *renderer, bool retry, gobo_error *error)
{
    gobo_runtime_claim_thread(&renderer->engine.runtime);
    const gobo_build *before = renderer->builder.live;
    return gobo_builder_update(&renderer->builder, retry, error) &&
           (renderer->builder.live == before || check(renderer, error));
}

bool gobo_renderer_build(gobo_renderer *renderer, gobo_error *error)
{
    return update(renderer, true, error);
}

/* The first frame with a target needs a build that has the passes for one. */
static bool prepare_target(gobo_draft *draft, const gobo_vulkan_target *theirs,
                           gobo_vulkan_target *target, gobo_error *error)
{
    if (!gobo_target_read(theirs, target, error))
        return gobo_error_prefix(error, "the frame's target: ");
    const gobo_format_facts *format = &gobo_formats[gobo_format_from_vk((VkFormat)target->format)];
    if (format == gobo_formats)
        return gobo_error_as(error, UNSUPPORTED,
                             "the frame's target: VkFormat %u is none of gobo/format.h's",
                             target->format);
    if (target->encoding || target->flags)
        return gobo_error_as(error, BAD_VALUE,
                             "the frame's target: only an import has an encoding or flags");
    if (!(format->family & GOBO_FORMATS_COLOR))
        return gobo_error_as(error, WRONG_KIND,
                             "the frame's target: expected a colour format, but it is %s",
                             format->name);
    if (!draft->setup.presents && !gobo_draft_change(draft, error))
        return false;
    draft->setup.presents = true;
    return true;
}

/* Keys and tasks can change what a frame needs of a build, and a new build can have other tasks. */
static bool update_for(gobo_renderer *renderer, double time, gobo_error *error)
{
    gobo_runtime_claim_thread(&renderer->engine.runtime);
    gobo_build *before = renderer->builder.live;
    renderer->draft.time = time;
    if (before && !gobo_build_follow_keys(before, time) &&
        !gobo_draft_change(&renderer->draft, error))
        return false;
    if (before)
        gobo_world_follow_daylight(renderer->engine.world, before);
    if (!update(renderer, false, error))
        return false;
    if (renderer->builder.live == before)
        return true;
    gobo_world_follow_daylight(renderer->engine.world, renderer->builder.live);
    return update(renderer, false, error);
}

static bool draw(gobo_renderer *renderer, const gobo_frame_desc *theirs, VkCommandBuffer commands,
                 gobo_error *error)
{
    gobo_frame_desc desc;
    gobo_camera_desc camera;
    gobo_vulkan_target target;
    gobo_struct_read(&desc, sizeof desc, theirs);
    if (!isfinite(desc.time))
        return gobo_error_as(error, BAD_VALUE, "the frame's time is not a finite number");
    if (desc.light && !renderer->draft.setup.light)
        return gobo_error_as(error, MISSING, "a frame's light needs gobo_renderer_set_light");
    if (desc.target && !prepare_target(&renderer->draft, desc.target, &target, error))
        return false;
    desc.target = desc.target ? &target : NULL;
    if (commands && desc.target && (target.wait || target.signal))
        return gobo_error_as(error, BAD_VALUE,
                             "a recorded frame's semaphores belong in the program's submission");
    gobo_setup *setup = &renderer->draft.setup;
    if ((desc.picture || desc.light || desc.layers) && !setup->delivers &&
        gobo_imports_have_output(setup)) {
        if (!gobo_draft_change(&renderer->draft, error))
            return false;
        setup->delivers = true;
    }
    if (desc.camera && !gobo_camera_read(desc.camera, &camera, error))
        return false;
    desc.camera = desc.camera ? &camera : NULL;

    double began_ms = gobo_clock_ms();
    if (renderer->frames.scene)
        gobo_scene_set_time(renderer->frames.scene, desc.time);
    const gobo_build *before = renderer->builder.live;
    if (!update_for(renderer, desc.time, error))
        return false;
    double scene_ms = before == renderer->builder.live ? gobo_clock_ms() - began_ms : 0;

    bool drawn =
        gobo_frames_draw(&renderer->frames, renderer->builder.live, &desc, commands, error);
    renderer->engine.cpu_ms += scene_ms;
    return drawn && check(renderer, error);
}

bool gobo_renderer_render(gobo_renderer *renderer, const gobo_frame_desc *frame, gobo_error *error)
{
    return draw(renderer, frame, VK_NULL_HANDLE, error);
}

bool gobo_renderer_record(gobo_renderer *renderer, const gobo_frame_desc *frame,
                          VkCommandBuffer commands, VkFence *fence, gobo_error *error)
{
    const gobo_engine *engine = &renderer->engine;
    *fence = VK_NULL_HANDLE;
    if (!commands)
        return gobo_error_as(error, BAD_VALUE, "expected a command buffer to record into");
    if (!engine->device->borrowed || renderer->frames.window)
        return gobo_error_as(error, UNSUPPORTED,
                             "recording needs a renderer on the program's device, with no window");
    uint64_t before = engine->device->submitted;
    bool drawn = draw(renderer, frame, commands, error);
    if (engine->device->submitted != before)
        *fence = engine->flight->done;
    return drawn;
}

bool gobo_overlay_can_render(const gobo_renderer *renderer)
{
    const gobo_build *build = renderer->builder.live;
    return build && build->first_overlay_pass && build->serial == renderer->frames.drawn_build &&
           !renderer->draft.dirty;
}

bool gobo_overlay_render(gobo_renderer *renderer, gobo_error *error)
{
    if (!gobo_overlay_can_render(renderer))
        return gobo_error_as(error, WRONG_PHASE,
                             "there is no overlay, or the graph has not been drawn yet");
    gobo_runtime_claim_thread(&renderer->engine.runtime);
    return gobo_frames_draw_overlay(&renderer->frames, renderer->builder.live, error) &&
           check(renderer, error);
}

bool gobo_renderer_finish(gobo_renderer *renderer, gobo_error *error)
{
    gobo_runtime_claim_thread(&renderer->engine.runtime);
    if (!gobo_engine_collect(&renderer->engine, true, error))
        return false;
    gobo_builder_sweep(&renderer->builder);
    return gobo_engine_collect(&renderer->engine, true, error) && check(renderer, error);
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
    if (gobo_renderer_finish(renderer, ok ? error : NULL) && ok &&
        (picture->pixels || gobo_error_memory(error)))
        return true;
    gobo_frames_forget(&renderer->frames, picture);
    gobo_image_free(picture);
    return false;
}
