/* A renderer's life. */
#include "renderer/internal.h"

#include "plugin/module.h"
#include "renderer/pictures.h"
#include "vulkan/window.h"

#include <stdlib.h>
#include <string.h>

const char *gobo_version(void)
{
    return GOBO_VERSION;
}

static const void *find_extension(gobo_runtime *runtime, const char *id)
{
    (void)runtime;
    if (strcmp(id, GOBO_EXT_FILES) == 0)
        return &gobo_files_table;
    const void *table = gobo_world_extension(id);
    table = table ? table : gobo_vulkan_extension(id);
    return table ? table : gobo_inspect_extension(id);
}

static void note_file(gobo_runtime *runtime, const char *path)
{
    const gobo_renderer_watcher *watcher = &((gobo_engine *)runtime)->renderer->watcher;
    if (watcher->note_file)
        watcher->note_file(watcher->user, path);
}

static void on_frame_done(gobo_engine *engine, const gobo_build *build)
{
    const gobo_renderer_watcher *watcher = &engine->renderer->watcher;
    if (watcher->frame_done)
        watcher->frame_done(watcher->user, build);
}

static bool open_parts(gobo_renderer *renderer, const gobo_renderer_desc *desc, gobo_error *error)
{
    gobo_engine *engine = &renderer->engine;
    return ((renderer->document = gobo_document_create()) || gobo_error_memory(error)) &&
           (engine->device = gobo_device_create(desc, error)) && gobo_engine_open(engine, error) &&
           (engine->world = gobo_world_create(engine, error)) &&
           (!engine->device->surface ||
            (renderer->window = gobo_window_create(engine->device, error)));
}

gobo_renderer *gobo_renderer_open(const gobo_renderer_desc *desc, gobo_modules *modules,
                                  gobo_error *error)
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
    renderer->setup.size[0] = 1280;
    renderer->setup.size[1] = 720;
    renderer->view.size = sizeof renderer->view;
    renderer->resolution = 1;
    renderer->dirty = renderer->vsync = renderer->cut = true;

    gobo_engine *engine = &renderer->engine;
    engine->renderer = renderer;
    engine->timings = desc->flags & GOBO_RENDERER_TIMINGS;
    engine->frame_done = on_frame_done;
    engine->runtime.calls = &modules->calls;
    engine->runtime.logger = renderer->logger;
    engine->runtime.no_alias = desc->flags & GOBO_RENDERER_NO_ALIAS;
    engine->runtime.no_cull = desc->flags & GOBO_RENDERER_NO_CULL;
    engine->runtime.extension = find_extension;
    engine->runtime.find = gobo_world_find;
    engine->runtime.note_file = note_file;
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
    gobo_renderer_withdraw(renderer);
    if (renderer->watcher.close)
        renderer->watcher.close(renderer->watcher.user);
    renderer->watcher = (gobo_renderer_watcher){0};
    if (engine->device) {
        engine->device->vk.vkQueueWaitIdle(engine->device->queue);
        gobo_jobs_close(renderer);
        gobo_window_destroy(renderer->window);
        gobo_world_destroy(engine->world);
        gobo_setup_clear(&renderer->setup);
        gobo_setup_clear(&renderer->accepted_setup);
        gobo_engine_close(engine);
        gobo_device_destroy(engine->device);
    }
    gobo_inspect_destroy(renderer->inspect);
    gobo_modules_destroy(renderer->modules);
    gobo_document_destroy(renderer->document);
    gobo_document_destroy(renderer->accepted);
    gobo_scene_release(renderer->scene);
    free(renderer->camera_name);
    free(renderer->known_graphs.items);
    free(renderer);
}

bool gobo_renderer_register(gobo_renderer *renderer, const gobo_plugin *plugin, gobo_error *error)
{
    return gobo_renderer_begin_edit(renderer, error) &&
           gobo_modules_register(renderer->modules, plugin, error);
}

bool gobo_renderer_check(gobo_renderer *renderer, gobo_error *error)
{
    gobo_engine *engine = &renderer->engine;
    uint32_t messages = engine->device->validation_messages - renderer->validation_seen;
    renderer->validation_seen += messages;
    if (*engine->first_failure.message) {
        gobo_error_format(error, "%s", engine->first_failure.message);
        *engine->first_failure.message = 0;
        return false;
    }
    if (!messages)
        return true;
    gobo_lock_take(engine->device->lock);
    gobo_error_format(error, "Vulkan validation gave %u message%s; the last begins: %s", messages,
                      messages == 1 ? "" : "s", engine->device->latest_message);
    gobo_lock_give(engine->device->lock);
    return false;
}

uint32_t gobo_renderer_poll(gobo_renderer *renderer)
{
    gobo_engine_collect(&renderer->engine, false, NULL); /* the next frame reports a lost GPU */
    uint32_t news = gobo_jobs_poll(renderer);
    return news | (renderer->watcher.poll ? renderer->watcher.poll(renderer->watcher.user) : 0);
}

void gobo_renderer_unload(gobo_renderer *renderer)
{
    if (renderer->live)
        gobo_engine_unload(&renderer->engine, renderer->live);
    gobo_engine_collect(&renderer->engine, false, NULL);
}
