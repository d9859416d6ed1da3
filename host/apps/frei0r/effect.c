#include "effect.h"

#include <gobo/plugins.h>
#include <gobo/sdk.h>

#include <jansson.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_WARMUP_FRAMES = 16 /* as many as gobo render has before a sequence */
};

static const char *const input_names[] = {"source", "to"};

/* A task type comes before a path, as it does for --add. */
static bool load(gobo_effect *effect, const char *what, gobo_error *error)
{
    gobo_renderer *renderer = effect->renderer;
    gobo_type_info type = {.size = sizeof type};
    gobo_error unknown;
    bool is_type = gobo_plugins_find(gobo_renderer_plugins(renderer), what, &type, &unknown);
    const char *extension = gobo_extension_of(what), *task = what;
    if (!is_type && gobo_text_equal(extension, ".json") &&
        !gobo_graph_file_type(renderer, what, NULL))
        return gobo_graph_load(renderer, what, error);
    if (!is_type && !*extension && !strchr(what, '/') && effect->file.kind == GOBO_STAMP_MISSING &&
        !gobo_graph_file_type(renderer, what, NULL))
        return gobo_error_copy(error, &unknown);
    if (!gobo_graph_load(renderer, "image", error) ||
        !(is_type ? gobo_graph_insert_task(renderer, task, what, NULL, error)
                  : (task = gobo_graph_insert_file(renderer, what, NULL, error)) != NULL))
        return false;
    return (effect->task = gobo_arena_print(&effect->arena, "%s", task)) ||
           gobo_error_memory(error);
}

static bool list_tasks(gobo_effect *effect, gobo_error *error)
{
    char *text = gobo_graph_text(effect->renderer, error);
    json_t *graph = text ? json_loads(text, 0, NULL) : NULL;
    const json_t *tasks = json_object_get(graph, "tasks");
    bool ok = graph != NULL;
    for (size_t i = 0; ok && i < json_array_size(tasks); i++) {
        const char *name = json_string_value(json_object_get(json_array_get(tasks, i), "name"));
        ok = !name || ((name = gobo_arena_print(&effect->arena, "%s", name)) &&
                       GOBO_PUSH(effect->tasks, name));
    }
    json_decref(graph);
    gobo_free(text);
    return ok || gobo_error_memory(error);
}

static bool is_made_from(const gobo_effect *effect, const gobo_order *order)
{
    for (uint32_t i = 0; i < GOBO_TEXTS; i++)
        if (!effect->texts[i] || strcmp(effect->texts[i], order->texts[i]) != 0)
            return false;
    return true;
}

static bool draft_graph(gobo_effect *effect, const gobo_order *order, gobo_error *error)
{
    gobo_arena_free(&effect->arena);
    effect->task = NULL;
    effect->tasks.count = 0;
    for (uint32_t i = 0; i < GOBO_TEXTS; i++)
        if (!(effect->texts[i] = gobo_arena_print(&effect->arena, "%s", order->texts[i])))
            return gobo_error_memory(error);
    const gobo_frei0r_request *request = &order->request;
    return load(effect, order->texts[GOBO_TEXT_EFFECT], error) && list_tasks(effect, error) &&
           (request->inputs < 2 || !effect->task ||
            gobo_graph_connect(effect->renderer, effect->task, "to", input_names[1], error)) &&
           gobo_effect_apply_settings(effect, order->texts[GOBO_TEXT_SETTINGS], error) &&
           gobo_renderer_set_size(effect->renderer, request->width, request->height, error);
}

static gobo_past past_of(const gobo_effect *effect)
{
    gobo_past past = {.size = sizeof past};
    gobo_graph_past(effect->renderer, &past);
    return past;
}

/* A cut leaves feedback buffers as they are. A task loses them only with its place in the graph. */
static bool forget_feedback(gobo_effect *effect, gobo_error *error)
{
    if (!effect->texts[GOBO_TEXT_EFFECT] || !(past_of(effect).flags & GOBO_PAST_ALL))
        return true;
    effect->texts[GOBO_TEXT_EFFECT] = NULL;
    return gobo_graph_load(effect->renderer, "image", error) &&
           gobo_renderer_build(effect->renderer, error);
}

/* The frames before a cut cannot be had, so tasks with a history are shown this one instead. */
static int32_t warmup_frames(const gobo_effect *effect, double period)
{
    gobo_past past = past_of(effect);
    return (int32_t)fmin(past.frames + ceil(past.seconds / period), MOST_WARMUP_FRAMES);
}

bool gobo_effect_render(gobo_effect *effect, const gobo_order *order, gobo_picture_fn deliver,
                        void *user, gobo_error *error)
{
    const gobo_frei0r_request *request = &order->request;
    gobo_renderer *renderer = effect->renderer;
    bool cut = request->cut || !effect->texts[GOBO_TEXT_EFFECT];
    bool ok = (!cut || forget_feedback(effect, error)) &&
              (is_made_from(effect, order) || draft_graph(effect, order, error));
    for (uint32_t i = 0; ok && i < GOBO_COUNT(input_names) && i < request->inputs; i++)
        ok = gobo_renderer_set_input(renderer, input_names[i], &order->pictures[i], error);
    if (!ok || !gobo_renderer_build(renderer, error) ||
        !gobo_effect_apply_numbers(effect, order, error) || !gobo_renderer_build(renderer, error))
        return false;
    for (int32_t before = cut ? warmup_frames(effect, request->period) : 0; before >= 0; before--) {
        gobo_frame_desc frame = {.size = sizeof frame,
                                 .number = request->number - before,
                                 .time = request->time - before * request->period,
                                 .picture = before ? NULL : deliver,
                                 .picture_user = user,
                                 .cut = cut};
        if (!gobo_renderer_render(renderer, &frame, error))
            return false;
        cut = false;
    }
    return gobo_renderer_finish(renderer, error);
}

void gobo_effect_close(gobo_effect *effect)
{
    gobo_renderer_destroy(effect->renderer);
    gobo_arena_free(&effect->arena);
    free(effect->tasks.items);
}
