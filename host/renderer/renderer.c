/* A renderer's life. */
#include "renderer/renderer.h"

#include "plugin/module.h"
#include "renderer/build/pictures.h"
#include "vulkan/window.h"

#include <stdlib.h>
#include <string.h>

const char *gobo_version(void)
{
    return GOBO_VERSION;
}

static const void *find_extension(gobo_runtime *runtime, const char *id)
{
    if (strcmp(id, GOBO_EXT_FILES) == 0)
        return &gobo_files_table;
    const void *table = gobo_world_extension(id);
    table = table ? table : gobo_vulkan_extension(id);
    return table ? table : gobo_renderer_of(runtime)->tools->extension(id);
}

static void note_file(gobo_runtime *runtime, const char *path)
{
    const gobo_renderer_watcher *watcher = &gobo_renderer_of(runtime)->watcher;
    if (watcher->note_file)
        watcher->note_file(watcher->user, path);
}

static void on_frame_done(gobo_engine *engine, const gobo_build *build)
{
    const gobo_renderer_watcher *watcher = &gobo_renderer_of(&engine->runtime)->watcher;
    if (watcher->frame_done)
        watcher->frame_done(watcher->user, build);
}

static bool open_parts(gobo_renderer *renderer, const gobo_renderer_desc *desc, gobo_error *error)
{
    gobo_engine *engine = &renderer->engine;
    return ((renderer->draft.document = gobo_document_create()) || gobo_error_memory(error)) &&
           (engine->device = gobo_device_create(desc, error)) && gobo_engine_open(engine, error) &&
           (engine->world = gobo_world_create(engine, error)) &&
           (!engine->device->surface ||
            (renderer->frames.window = gobo_window_create(engine->device, error)));
}

gobo_renderer *gobo_renderer_open(const gobo_renderer_desc *desc, gobo_modules *modules,
                                  const gobo_renderer_tools *tools, gobo_error *error)
{
    gobo_renderer *renderer = calloc(1, sizeof *renderer);
    if (!renderer) {
        gobo_error_memory(error);
        gobo_modules_destroy(modules);
        return NULL;
    }
    renderer->modules = modules;
    renderer->logger = (gobo_logger){desc->log, desc->log_user};
    renderer->flags = desc->flags;
    renderer->tools = tools;

    gobo_engine *engine = &renderer->engine;
    renderer->draft = (gobo_draft){.setup = {.size = {1280, 720}}, .dirty = true};
    renderer->builder = (gobo_builder){engine, modules, &renderer->draft};
    renderer->frames = (gobo_frames){engine, .view.size = sizeof(gobo_view), .resolution = 1,
                                     .vsync = true, .cut = true};
    engine->timings = desc->flags & GOBO_RENDERER_TIMINGS;
    engine->frame_done = on_frame_done;
    engine->runtime.calls = &modules->calls;
    engine->runtime.logger = renderer->logger;
    engine->runtime.no_alias = desc->flags & GOBO_RENDERER_NO_ALIAS;
    engine->runtime.no_cull = desc->flags & GOBO_RENDERER_NO_CULL;
    engine->runtime.no_fuse = desc->flags & GOBO_RENDERER_NO_FUSE;
    engine->runtime.fixed_resolution = desc->flags & GOBO_RENDERER_FIXED_RESOLUTION;
    engine->runtime.passes_missing = desc->flags & GOBO_RENDERER_PASS_MISSING;
    engine->runtime.expects_swaps = desc->flags & GOBO_RENDERER_WATCH;
    engine->runtime.extension = find_extension;
    engine->runtime.find = gobo_world_find;
    engine->runtime.note_file = note_file;
    engine->runtime.add_picture = gobo_picture_add;
    if (open_parts(renderer, desc, error))
        return renderer;
    gobo_renderer_destroy(renderer);
    return NULL;
}

void gobo_renderer_destroy(gobo_renderer *renderer)
{
    if (!renderer)
        return;
    gobo_engine *engine = &renderer->engine;
    gobo_runtime_claim_thread(&engine->runtime);
    gobo_builder_withdraw(&renderer->builder);
    if (renderer->watcher.close)
        renderer->watcher.close(renderer->watcher.user);
    renderer->watcher = (gobo_renderer_watcher){0};
    if (engine->device) {
        engine->device->vk.vkQueueWaitIdle(engine->device->queue);
        gobo_builder_close(&renderer->builder);
        gobo_window_destroy(renderer->frames.window);
        gobo_world_destroy(engine->world);
    }
    gobo_draft_free(&renderer->draft);
    if (engine->device) {
        gobo_engine_close(engine);
        gobo_device_destroy(engine->device);
    }
    renderer->tools->destroy(renderer->inspect);
    gobo_modules_destroy(renderer->modules);
    gobo_scene_release(renderer->frames.scene);
    free(renderer->frames.camera_name);
    free(renderer);
}

bool gobo_renderer_register(gobo_renderer *renderer, const gobo_plugin *plugin, gobo_error *error)
{
    return gobo_draft_change(&renderer->draft, error) &&
           gobo_modules_register(renderer->modules, plugin, error);
}

static void on_requested_build(void *user, const gobo_error *refusal)
{
    gobo_renderer *renderer = user;
    if (!refusal)
        return;
    renderer->swaps.last_refusal = *refusal;
    gobo_logger_say(&renderer->logger, GOBO_LOG_ERROR, "%s", refusal->message);
}

uint32_t gobo_renderer_poll(gobo_renderer *renderer)
{
    gobo_runtime *runtime = &renderer->engine.runtime;
    gobo_builder *builder = &renderer->builder;
    gobo_runtime_claim_thread(runtime);
    gobo_engine_collect(&renderer->engine, false, NULL); /* the next frame reports a lost GPU */
    /* A swap does not wait for new fused pipelines. They follow once it has shown its picture. */
    gobo_build *live = builder->live;
    if (live && live->could_fuse_more && live->serial == renderer->frames.drawn_build &&
        !builder->proposal.done) {
        live->could_fuse_more = false;
        runtime->build_requested = true;
    }
    if (runtime->build_requested &&
        gobo_builder_propose(builder,
                             &(gobo_proposal){.done = on_requested_build, .user = renderer}))
        runtime->build_requested = false;
    bool requested = builder->proposal.done == on_requested_build;
    uint32_t news = gobo_builder_poll(builder);
    if (requested && !news)
        news = GOBO_POLL_REFUSED;
    return news | (renderer->watcher.poll ? renderer->watcher.poll(renderer->watcher.user) : 0);
}

void gobo_renderer_unload(gobo_renderer *renderer)
{
    gobo_runtime_claim_thread(&renderer->engine.runtime);
    if (renderer->builder.live)
        gobo_engine_unload(&renderer->engine, renderer->builder.live);
    gobo_engine_collect(&renderer->engine, false, NULL);
}
