/* Tries libraries and a graph for a host that is about to load or swap them. */
#include "trial.h"

#include <stdlib.h>
#include <string.h>

static bool load_libraries(gobo_trial *trial, gobo_error *why)
{
    gobo_plugins_clear(trial->plugins);
    const char *path;
    for (uint32_t i = 0; (path = gobo_trial_field(trial, "path", i)); i++)
        if (!gobo_plugins_load(trial->plugins, path, gobo_trial_field(trial, "copy", i),
                               (uint32_t)strtoul(gobo_trial_field(trial, "rank", i), NULL, 10),
                               why))
            return false;
    return true;
}

static bool load_scene(gobo_trial *trial, const char *path, gobo_error *why)
{
    gobo_paths allowed = {0};
    if (!gobo_trial_fields(trial, "allow", &allowed))
        return gobo_error_memory(why);
    gobo_scene *scene =
        gobo_scene_load(path, GOBO_DESC(gobo_scene_options, .allowed_folders = allowed.items), why);
    free(allowed.items);
    if (!scene)
        return false;
    gobo_renderer_set_scene(trial->renderer, scene);
    gobo_scene_release(scene);
    gobo_error_format(&trial->scene_path, "%s", path);
    return true;
}

static bool draft_graph(gobo_trial *trial, gobo_error *why)
{
    gobo_renderer *renderer = trial->renderer;
    const char *name, *type;
    bool ok = gobo_graph_parse_in(renderer, gobo_trial_field(trial, "graph", 0),
                                  gobo_trial_field(trial, "folder", 0), why);
    for (uint32_t i = 0; ok && (name = gobo_trial_field(trial, "input", i)); i++)
        ok = gobo_trial_import(trial, name, why);
    for (uint32_t i = 0; ok && (name = gobo_trial_field(trial, "off", i)); i++)
        gobo_graph_set_enabled(renderer, name, false, NULL);
    /* Only the host has the code of these tasks. Removing one mends the wires around it. */
    for (uint32_t i = 0; ok && (type = gobo_trial_field(trial, "linked", i)); i++)
        while (ok && (name = gobo_graph_find_task(renderer, type)))
            ok = gobo_graph_remove_task(renderer, name, why);
    return ok;
}

/* The probe's own small scene serves, unless the graph names things of the real one. */
static bool build_graph(gobo_trial *trial, gobo_error *why)
{
    if (!draft_graph(trial, why))
        return false;
    if (gobo_renderer_rebuild(trial->renderer, why))
        return true;
    const char *scene = gobo_trial_field(trial, "scene", 0);
    uint32_t code = gobo_error_code(why);
    return scene && strcmp(scene, trial->scene_path.message) != 0 &&
           (code == GOBO_ERROR_UNKNOWN_NAME || code == GOBO_ERROR_PLUGIN_FAILED) &&
           load_scene(trial, scene, why) && draft_graph(trial, why) &&
           gobo_renderer_rebuild(trial->renderer, why);
}

static bool render_frames(gobo_trial *trial, gobo_error *why)
{
    gobo_trial_stage(trial, "in its first frames");
    for (int32_t number = 0; number < GOBO_TRIAL_FRAMES; number++) {
        gobo_frame_desc frame = {.size = sizeof frame, .number = number, .time = number / 60.0};
        if (!gobo_renderer_render(trial->renderer, &frame, why))
            return false;
    }
    return true;
}

uint32_t gobo_trial_swap(gobo_trial *trial, const char *job, gobo_error *why)
{
    bool renders = strcmp(job, "render") == 0;
    gobo_trial_stage(trial, "while being loaded");
    if (!load_libraries(trial, why))
        return GOBO_PROBE_UNLOADED;
    if (strcmp(job, "load") == 0)
        return GOBO_PROBE_PASSED;

    /* The host first runs the new passes alone, and fuses them afterwards. */
    uint32_t flags = GOBO_RENDERER_BACKGROUND | GOBO_RENDERER_NO_FUSE | GOBO_RENDERER_PASS_MISSING |
                     (gobo_trial_field(trial, "validate", 0) ? GOBO_RENDERER_VALIDATE : 0);
    if (!trial->renderer && !gobo_trial_open(trial, flags, why))
        return GOBO_PROBE_FATAL;
    gobo_trial_stage(trial, renders ? "while the graph was being built" : "while being replaced");
    if (!build_graph(trial, why))
        return gobo_error_code(why) == GOBO_ERROR_TIMEOUT ? GOBO_PROBE_FAULT : GOBO_PROBE_UNBUILT;
    /* Finishing also destroys the instances that were replaced. */
    if ((!renders || render_frames(trial, why)) && gobo_renderer_finish(trial->renderer, why))
        return GOBO_PROBE_PASSED;
    /* A task that only reports a failure does no harm, so the next build need not wait for a new
     * probe. */
    if (!renders || gobo_error_code(why) != GOBO_ERROR_PLUGIN_FAILED ||
        !gobo_renderer_finish(trial->renderer, NULL))
        return GOBO_PROBE_FATAL;
    gobo_error_prepend(why, "in its first frames, ");
    return GOBO_PROBE_FAULT;
}
