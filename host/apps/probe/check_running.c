/* The checks that run a task. docs/writing-plugins.md says what each asks of a plugin. */
#include "rig.h"

#include <gobo/ext/state.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    NUMBER_BYTES = 32,
    SETTLE_FRAMES = 4,
    LEAK_WARM_UP = 3,
    LEAK_ROUNDS = 9,
    LEAK_BYTES = 1024, /* a round's growth that is more than the driver's own noise */
};

/* ---- Parameters ---- */

/* The index-th value worth trying, or NULL past the last. */
static const char *extreme(const gobo_param *param, uint32_t index, char number[NUMBER_BYTES])
{
    static const double unlimited[] = {0, -1000, 1000};
    switch (param->type) {
    case GOBO_PARAM_STRING:
    case GOBO_PARAM_FILE: return NULL;
    case GOBO_PARAM_ENUM: return param->choices[index];
    case GOBO_PARAM_BOOL: return index == 0 ? "false" : index == 1 ? "true" : NULL;
    default:
        if (index >= (param->min < param->max ? 2 : sizeof unlimited / sizeof *unlimited))
            return NULL;
        snprintf(number, NUMBER_BYTES, "%.10g",
                 param->min == param->max ? unlimited[index]
                 : index                  ? param->max
                                          : param->min);
        return number;
    }
}

static bool try_value(gobo_rig *rig, const gobo_param *param, const char *value)
{
    /* To refuse a value with a message is sound. */
    if (!gobo_graph_set_param(rig->renderer, rig->task, param->name, value, NULL) ||
        !gobo_rig_build(rig))
        return true;
    return gobo_rig_render(rig, 2) ||
           gobo_error_prefix(&rig->why, "with %s=%s, ", param->name, value);
}

bool gobo_check_extremes(gobo_rig *rig)
{
    const gobo_tables *rows = &rig->type.tables;
    for (uint32_t i = 0; i < rows->param_count; i++) {
        char number[NUMBER_BYTES];
        const char *value;
        for (uint32_t index = 0; (value = extreme(&rows->params[i], index, number)); index++)
            if (!try_value(rig, &rows->params[i], value))
                return false;
        if (!gobo_rig_reset(rig) || !gobo_rig_build(rig))
            return false;
    }
    return true;
}

/* ---- Instances and builds ---- */

bool gobo_check_access(gobo_rig *rig)
{
    if (!gobo_rig_render(rig, GOBO_TRIAL_FRAMES))
        return false;
    gobo_renderer_unload(rig->renderer);
    return gobo_rig_render(rig, 1);
}

bool gobo_check_instances(gobo_rig *rig)
{
    const char *twin = "its_twin";
    if (!gobo_rig_add_twin(rig, twin))
        return false;
    const gobo_tables *rows = &rig->type.tables;
    for (uint32_t i = 0; i < rows->param_count; i++) {
        char number[NUMBER_BYTES];
        const char *value = extreme(&rows->params[i], 0, number);
        if (value && !(rows->params[i].flags & GOBO_PARAM_REBUILD))
            gobo_graph_set_param(rig->renderer, twin, rows->params[i].name, value, NULL);
    }
    /* Without an output of its own to look at, the picture shows the work of both. */
    return gobo_rig_render(rig, 2) &&
           (!rig->shown ||
            gobo_rig_compare(rig, "a second instance changes the first's picture; "
                                  "keep data in `state` or `build`, not in globals"));
}

static bool rebuild(gobo_rig *rig)
{
    gobo_trial_stage(rig->trial, "while the graph was being built");
    return gobo_renderer_rebuild(rig->renderer, &rig->why);
}

/* Has every task record for a build that then fails, and so never runs. */
static bool abandon_build(gobo_rig *rig)
{
    if (!gobo_renderer_set_size(rig->renderer, GOBO_TRIAL_HEIGHT, GOBO_TRIAL_WIDTH, &rig->why) ||
        !gobo_graph_set_output(rig->renderer, "nowhere.output", &rig->why) ||
        !gobo_renderer_show(rig->renderer, NULL, &rig->why))
        return false;
    return !gobo_rig_build(rig) ||
           gobo_error_as(&rig->why, PLUGIN_MISUSE, "a graph with no output was built");
}

bool gobo_check_record(gobo_rig *rig)
{
    return gobo_rig_render(rig, 1) && rebuild(rig) && rebuild(rig) && gobo_rig_render(rig, 1) &&
           abandon_build(rig) &&
           (gobo_rig_render(rig, 1) ||
            gobo_error_prefix(&rig->why, "after a build that failed, ")) &&
           gobo_rig_compare(rig, "its picture depends on how often `record` ran; `record` may "
                                 "write only to `build`");
}

static bool render_at(gobo_rig *rig, uint32_t width, uint32_t height, float resolution)
{
    return (gobo_renderer_set_size(rig->renderer, width, height, &rig->why) &&
            gobo_renderer_set_resolution(rig->renderer, resolution, 1, &rig->why) &&
            gobo_rig_render(rig, 2)) ||
           gobo_error_prefix(&rig->why, "at %ux%u and resolution %g, ", width, height, resolution);
}

bool gobo_check_resize(gobo_rig *rig)
{
    if (!render_at(rig, 37, 23, 1) || !render_at(rig, 37, 23, 0.5f) || !render_at(rig, 1, 1, 1) ||
        !render_at(rig, 131, 2, 1))
        return false;
    return gobo_rig_reset(rig) && gobo_renderer_set_size(rig->renderer, 16, 16, &rig->why) &&
           gobo_rig_build(rig) && render_at(rig, GOBO_TRIAL_WIDTH, GOBO_TRIAL_HEIGHT, 1) &&
           gobo_rig_compare(rig, "its picture depends on a size that it had before");
}

static bool is_blank(const gobo_image *picture)
{
    const float *values = picture->pixels;
    for (size_t i = 0; i < (size_t)picture->width * picture->height * 4; i++)
        if (i % 4 != 3 && values[i] != 0)
            return false;
    return true;
}

static bool is_effect(const gobo_rig *rig)
{
    for (uint32_t i = 0; i < rig->type.tables.port_count; i++)
        if (strcmp(rig->type.tables.ports[i].name, "source") == 0)
            return rig->type.stage && rig->shown && strcmp(rig->shown, "output") == 0;
    return false;
}

static bool render_switched(gobo_rig *rig, bool enabled)
{
    return (gobo_graph_set_enabled(rig->renderer, rig->task, enabled, &rig->why) &&
            gobo_rig_render(rig, 2)) ||
           gobo_error_prefix(&rig->why, enabled ? "once enabled, " : "while disabled, ");
}

bool gobo_check_disabled(gobo_rig *rig)
{
    if (!render_switched(rig, false))
        return false;
    bool blank = is_blank(&rig->picture);
    if (!render_switched(rig, true))
        return false;
    if (blank && is_effect(rig) && !is_blank(&rig->picture))
        return gobo_error_as(&rig->why, PLUGIN_MISUSE,
                             "its output is blank while it is disabled; an effect "
                             "passes its source on, as gobo_pass_through does");
    return render_switched(rig, false);
}

/* ---- Swapping ---- */

/* The type as the library describes it, or NULL if it is one of the probe's own. */
static const gobo_task_type *original_type(const gobo_rig *rig)
{
    const gobo_plugin *plugin = gobo_plugins_entry(rig->trial->plugins, rig->path)(GOBO_ABI);
    for (const gobo_task_type *const *type = plugin->types; type && *type; type++)
        if (strcmp((*type)->id, rig->type.id) == 0)
            return *type;
    return NULL;
}

bool gobo_check_swap(gobo_rig *rig)
{
    /* Each type starts from the library itself, since an earlier one has left the spare in. */
    gobo_plugins *plugins = rig->trial->plugins;
    const char *spare = gobo_trial_field(rig->trial, "spare", 0);
    if (!gobo_plugins_load(plugins, rig->path, rig->path, rig->rank, &rig->why) || !rebuild(rig) ||
        !gobo_rig_render(rig, 2))
        return false;
    gobo_trial_take_complaint(rig->trial, NULL);
    if (!gobo_plugins_load(plugins, rig->path, spare, rig->rank, &rig->why) || !rebuild(rig) ||
        !gobo_rig_render(rig, 1))
        return false;

    const gobo_task_type *type = original_type(rig);
    bool saves = type &&
                 type->size >= offsetof(gobo_task_type, extension) + sizeof type->extension &&
                 type->extension && type->extension(GOBO_EXT_STATE);
    if (saves && gobo_trial_take_complaint(rig->trial, &rig->why))
        return gobo_error_prefix(&rig->why, "it does not take back the state that it saved: ");
    /* State that is not saved starts afresh, which may show. */
    return (type && type->state_size && !saves) ||
           gobo_rig_compare(rig, "a swap for the same code changes its picture; keep data in "
                                 "`state` and save it through GOBO_EXT_STATE, not in globals");
}

/* ---- Leaks ---- */

typedef struct usage {
    int64_t heap, objects;
} usage;

/* What an old build held is freed some frames later. */
static bool measure(gobo_rig *rig, usage *now)
{
    if (!gobo_rig_render(rig, SETTLE_FRAMES))
        return false;
    gobo_stats stats = {.size = sizeof stats};
    gobo_renderer_stats(rig->renderer, &stats);
    *now = (usage){(int64_t)gobo_heap_bytes(), stats.gpu_objects};
    return true;
}

/* A leak shows in most rounds, where a cache or a pool grows in a few. */
static bool stays_flat(gobo_rig *rig, bool (*step)(gobo_rig *rig), const char *what)
{
    usage before = {0}, after;
    int64_t least_growth = INT64_MAX;
    int heap_rounds = 0, object_rounds = 0;
    for (int round = -LEAK_WARM_UP; round < LEAK_ROUNDS; round++, before = after) {
        if (!step(rig) || !measure(rig, &after))
            return false;
        if (round >= 0 && after.heap - before.heap >= LEAK_BYTES) {
            heap_rounds++;
            least_growth = GOBO_MIN(least_growth, after.heap - before.heap);
        }
        object_rounds += round >= 0 && after.objects > before.objects;
    }
    if (object_rounds > LEAK_ROUNDS * 2 / 3)
        return gobo_error_as(&rig->why, PLUGIN_MISUSE, "textures or buffers pile up %s", what);
    return heap_rounds <= LEAK_ROUNDS * 2 / 3 ||
           gobo_error_as(&rig->why, PLUGIN_MISUSE, "the heap grows %s, by %lld bytes or more", what,
                         (long long)least_growth);
}

bool gobo_check_leaks(gobo_rig *rig)
{
    return stays_flat(rig, rebuild, "with each build or frame") &&
           stays_flat(rig, gobo_rig_reset, "with each instance");
}

bool gobo_check_validation(gobo_rig *rig)
{
    return gobo_check_access(rig) && render_switched(rig, false) && render_switched(rig, true) &&
           render_at(rig, 37, 23, 0.5f);
}
