#include "apps/probe/trial.h"

#include <gobo/crash.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    WATCHDOG_TICK_MS = 50,
    PICTURE_SIZE = 16,
};

/* ---- The parent ---- */

static void send_locked(gobo_trial *trial, gobo_answer answer, const char *text)
{
    gobo_error message;
    gobo_error_format(&message, "%c%s", answer, text);
    gobo_process_send(trial->parent, message.message, strlen(message.message));
}

void gobo_trial_stage(gobo_trial *trial, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    gobo_lock_take(trial->lock);
    gobo_error_vformat(&trial->stage, format, args);
    trial->stage_began = gobo_clock_ms();
    send_locked(trial, GOBO_ANSWER_STAGE, trial->stage.message);
    gobo_lock_give(trial->lock);
    va_end(args);
}

void gobo_trial_answer(gobo_trial *trial, gobo_answer answer, const char *text)
{
    gobo_lock_take(trial->lock);
    trial->stage.message[0] = 0;
    send_locked(trial, answer, text);
    gobo_lock_give(trial->lock);
}

/* ---- The watchdog ---- */

static _Noreturn void report_hang(gobo_trial *trial, const gobo_node *node, int limit_ms)
{
    char place[sizeof(gobo_error)] = "";
    if (node)
        gobo_crash_locate(node, node == node->runtime->running ? node->runtime->running_pass : NULL,
                          place, sizeof place);
    gobo_error why;
    if (node && node->phase == GOBO_PHASE_READY)
        gobo_error_format(&why, "the task '%s' was still not ready after %d s", node->task.name,
                          limit_ms / 1000);
    else
        gobo_error_format(&why, "it hung for %d s %s%s%s", limit_ms / 1000, trial->stage.message,
                          node ? ", " : "", place);
    send_locked(trial, GOBO_ANSWER_FAILED, why.message);
    gobo_scratch_folder_sweep();
    _Exit(EXIT_FAILURE);
}

static void watch(void *user)
{
    gobo_trial *trial = user;
    const void *suspect = NULL;
    for (double since = 0;; gobo_sleep_ms(WATCHDOG_TICK_MS)) {
        gobo_lock_take(trial->lock);
        const gobo_runtime *runtime = trial->renderer ? &trial->renderer->engine.runtime : NULL;
        const gobo_node *node = runtime ? runtime->building : NULL;
        node = node || !runtime ? node : runtime->running;
        const void *culprit = trial->loading ? (const void *)trial : node;
        double now = gobo_clock_ms();
        if (culprit != suspect || since < trial->stage_began)
            since = now;
        suspect = culprit;
        if (culprit && now - since > GOBO_PROBE_PLUGIN_MS - 3 * WATCHDOG_TICK_MS)
            report_hang(trial, node, GOBO_PROBE_PLUGIN_MS);
        if (trial->stage.message[0] && now - trial->stage_began > GOBO_PROBE_STAGE_MS)
            report_hang(trial, NULL, GOBO_PROBE_STAGE_MS);
        gobo_lock_give(trial->lock);
    }
}

bool gobo_trial_begin(gobo_trial *trial)
{
    trial->lock = gobo_lock_create();
    return trial->lock && gobo_thread_start(watch, trial);
}

/* ---- The renderer ---- */

static void note_complaint(void *user, uint32_t level, const char *message)
{
    gobo_trial *trial = user;
    gobo_lock_take(trial->lock);
    if (level != GOBO_LOG_INFO && !trial->complaint.message[0])
        gobo_error_format(&trial->complaint, "%s", message);
    gobo_lock_give(trial->lock);
}

bool gobo_trial_take_complaint(gobo_trial *trial, gobo_error *complaint)
{
    gobo_lock_take(trial->lock);
    bool any = trial->complaint.message[0];
    if (any && complaint)
        *complaint = trial->complaint;
    trial->complaint.message[0] = 0;
    gobo_lock_give(trial->lock);
    return any;
}

static bool add_light(gobo_scene *scene, uint32_t type, double x, double z, gobo_error *error)
{
    gobo_scene_light light = {.size = sizeof light, .type = type, .intensity = 3};
    gobo_scene_node node = {.size = sizeof node,
                            .light = gobo_scene_add_light(scene, &light, error),
                            .transform = gobo_scene_look_at((double[]){x, 2, z}, (double[3]){0})};
    return node.light && gobo_scene_add_node(scene, &node, error);
}

/* A pyramid on a floor, under one light of each type. */
static bool furnish(gobo_scene *scene, gobo_error *error)
{
    static const float corners[][3] = {{-2, 0, -2}, {-2, 0, 2}, {2, 0, 2},  {2, 0, -2},  {-1, 0, 0},
                                       {0, 0, 1},   {1, 0, 0},  {0, 0, -1}, {0, 1.5f, 0}};
    static const uint32_t triangles[] = {0, 1, 2, 0, 2, 3, 4, 5, 8, 5, 6, 8, 6, 7, 8, 7, 4, 8};
    gobo_scene_material material = {.size = sizeof material, .roughness = 0.5f};
    gobo_scene_primitive shapes = {.size = sizeof shapes,
                                   .vertex_count = sizeof corners / sizeof *corners,
                                   .index_count = sizeof triangles / sizeof *triangles,
                                   .material = gobo_scene_add_material(scene, &material, error),
                                   .positions = corners[0],
                                   .indices = triangles};
    gobo_scene_node node = {.size = sizeof node,
                            .mesh = gobo_scene_add_mesh(scene, &shapes, error)};
    return node.mesh && gobo_scene_add_node(scene, &node, error) &&
           add_light(scene, GOBO_SCENE_DIRECTIONAL, 2, 1, error) &&
           add_light(scene, GOBO_SCENE_POINT, -1, 1, error) &&
           add_light(scene, GOBO_SCENE_SPOT, 0, 2, error);
}

static void set_renderer(gobo_trial *trial, gobo_renderer *renderer)
{
    gobo_lock_take(trial->lock);
    trial->renderer = renderer;
    gobo_lock_give(trial->lock);
}

bool gobo_trial_open(gobo_trial *trial, gobo_renderer_desc desc, gobo_error *error)
{
    desc.size = sizeof desc;
    desc.flags |= GOBO_RENDERER_NO_CULL;
    desc.log = note_complaint;
    desc.log_user = trial;
    gobo_renderer *renderer = gobo_renderer_create(&desc, error);
    if (!renderer)
        return false;
    set_renderer(trial, renderer);
    gobo_renderer_report_crashes(renderer);
    gobo_scene *scene = gobo_scene_create(error);
    bool ok = scene && furnish(scene, error);
    gobo_renderer_set_scene(renderer, scene);
    gobo_scene_release(scene);
    gobo_view view = {.size = sizeof view, .eye = {1, 2, 4}, .target = {0, 0.5, 0}};
    return ok && gobo_renderer_set_view(renderer, &view, error) &&
           gobo_renderer_set_size(renderer, GOBO_TRIAL_WIDTH, GOBO_TRIAL_HEIGHT, error);
}

void gobo_trial_close(gobo_trial *trial)
{
    gobo_renderer *renderer = trial->renderer;
    set_renderer(trial, NULL);
    gobo_renderer_destroy(renderer);
}

bool gobo_trial_import(gobo_trial *trial, const char *name, gobo_error *error)
{
    float pixels[PICTURE_SIZE][PICTURE_SIZE][4];
    for (int y = 0; y < PICTURE_SIZE; y++) {
        for (int x = 0; x < PICTURE_SIZE; x++) {
            /* Black in one corner, and with hard edges. */
            pixels[y][x][0] = (float)x / (PICTURE_SIZE - 1);
            pixels[y][x][1] = (float)y / (PICTURE_SIZE - 1);
            pixels[y][x][2] = (float)((x / 4 + y / 4) % 2);
            pixels[y][x][3] = 1;
        }
    }
    gobo_image image = {PICTURE_SIZE, PICTURE_SIZE, GOBO_IMAGE_RGBA32F, 0, pixels};
    return gobo_renderer_set_input(trial->renderer, name, &image, error);
}

/* ---- Swapping ---- */

const gobo_catalog *gobo_trial_load(gobo_trial *trial, const gobo_catalog *catalog,
                                    const gobo_module_file *file, gobo_error *error)
{
    gobo_modules *modules = trial->renderer->modules;
    gobo_trial_stage(trial, "while being loaded");
    trial->loading = true;
    const gobo_module *module = gobo_module_load(modules, file, error);
    trial->loading = false;
    return module ? gobo_catalog_with(modules, catalog, module, error) : NULL;
}

typedef struct switch_result {
    bool done, refused;
    gobo_error *error;
} switch_result;

static void on_switched(void *user, const gobo_error *refusal)
{
    switch_result *result = user;
    result->done = true;
    result->refused = refusal && !gobo_error_set(result->error, "%s", refusal->message);
}

bool gobo_trial_switch(gobo_trial *trial, const gobo_catalog *catalog, gobo_document *document,
                       gobo_error *error)
{
    switch_result result = {.error = error};
    gobo_proposal proposal = {.catalog = catalog,
                              .document = document,
                              .lenient = true,
                              .done = on_switched,
                              .user = &result};
    gobo_trial_stage(trial, "while the graph was being built");
    for (bool proposed = false; !result.done; gobo_renderer_poll(trial->renderer)) {
        proposed = proposed || gobo_renderer_propose(trial->renderer, &proposal);
        gobo_sleep_ms(0.5);
    }
    if (!result.refused)
        gobo_modules_adopt(trial->renderer->modules, catalog);
    return !result.refused;
}
