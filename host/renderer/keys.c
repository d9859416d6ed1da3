/* The embedding API's keys. */
#include "renderer/renderer.h"

#include "base/number.h"
#include "graph/edit.h"
#include "plugin/value.h"
#include "renderer/frame/camera.h"

#include <gobo/edit.h>

#include <stdio.h>

#define DEGREES_PER_RADIAN (180 / 3.14159265358979323846)

/* Checks what can be checked before a build, which alone finds an instance's own parameters. */
static bool check_key(const gobo_renderer *renderer, const gobo_entry *entry, const gobo_key *key,
                      gobo_error *error)
{
    const gobo_node *node = entry ? gobo_build_task_of(renderer->builder.live, entry) : NULL;
    const gobo_interface *rows = !entry                           ? &gobo_camera_rows
                                 : node && !renderer->draft.dirty ? &node->rows
                                                                  : NULL;
    if (!rows || !key->value)
        return true;
    uint32_t index = gobo_param_index(rows, key->param, error);
    gobo_value value;
    return index != UINT32_MAX && gobo_value_parse(&rows->params[index], key->value, &value, error);
}

bool gobo_graph_set_key(gobo_renderer *renderer, const char *task, const gobo_key *theirs,
                        gobo_error *error)
{
    gobo_key key;
    gobo_struct_read(&key, sizeof key, theirs);
    gobo_draft *draft = &renderer->draft;
    gobo_editor editor = {draft->document, gobo_modules_catalog(renderer->modules), .error = error};
    gobo_entry *entry = task ? gobo_edit_find(&editor, task, false) : NULL;
    if ((task && !entry) || !gobo_name_check(key.param, error))
        return false;
    gobo_arena arena = {0};
    bool is_path = entry && key.value &&
                   gobo_param_is_path(renderer->builder.live, editor.catalog, entry, key.param);
    const char *text =
        is_path ? gobo_path_rebase(&arena, key.value, NULL, draft->document->folder) : key.value;
    bool was_dirty = draft->dirty;
    bool ok = (text || !is_path || gobo_error_memory(error)) &&
              check_key(renderer, entry, &key, error) && gobo_draft_change(draft, error) &&
              gobo_keys_put(entry ? &entry->keys : &draft->document->camera_keys, key.param,
                            key.time, text, key.ease, true, error);
    gobo_arena_free(&arena);
    if (ok)
        return true;
    if (draft->dirty && !was_dirty)
        gobo_draft_cancel_change(draft);
    return entry ? gobo_error_prefix(error, "task '%s' (%s): ", entry->name, entry->type)
                 : gobo_error_prefix(error, "the camera: ");
}

bool gobo_renderer_get_view(const gobo_renderer *renderer, gobo_view *view, gobo_error *error)
{
    const gobo_frames *frames = &renderer->frames;
    const uint32_t *size = renderer->draft.setup.size;
    float aspect = (float)size[0] / (float)size[1];
    gobo_view keyed;
    return gobo_camera_follow_keys(frames->scene, &frames->view, renderer->builder.live,
                                   frames->last_time, aspect, &keyed, error) &&
           gobo_view_resolve(frames->scene, &keyed, aspect, view, error);
}

bool gobo_graph_key_view(gobo_renderer *renderer, double time, uint32_t ease, gobo_error *error)
{
    gobo_view view = {.size = sizeof view};
    if (!gobo_renderer_get_view(renderer, &view, error))
        return false;
    char text[3 * sizeof(gobo_number_text)];
    gobo_key key = {sizeof key, ease, .time = time, .value = text};
    for (int i = GOBO_CAMERA_EYE; i <= GOBO_CAMERA_TARGET; i++) {
        const double *point = i == GOBO_CAMERA_EYE ? view.eye : view.target;
        snprintf(text, sizeof text, "%s,%s,%s", gobo_double_text(point[0]).text,
                 gobo_double_text(point[1]).text, gobo_double_text(point[2]).text);
        key.param = gobo_camera_params[i].name;
        if (!gobo_graph_set_key(renderer, NULL, &key, error))
            return false;
    }
    snprintf(text, sizeof text, "%s", gobo_float_text((float)(view.fov * DEGREES_PER_RADIAN)).text);
    key.param = gobo_camera_params[GOBO_CAMERA_FOV].name;
    return view.fov == 0 || gobo_graph_set_key(renderer, NULL, &key, error);
}

bool gobo_graph_key(const gobo_renderer *renderer, const char *task, uint32_t index, gobo_key *key)
{
    const gobo_build *build = renderer->builder.live;
    const gobo_node *node = build && task ? gobo_names_find(&build->by_name, task) : NULL;
    if (!build || (task && !node))
        return false;
    const gobo_tracks *tracks = node ? &node->tracks : &build->camera_tracks;
    for (const gobo_track *track = tracks->items; track && track < tracks->items + tracks->count;
         index -= track++->count) {
        if (index >= track->count)
            continue;
        const gobo_track_key *found = &track->keys[index];
        gobo_key ours = {sizeof ours, found->setting->ease, track->param->name, found->time,
                         track->param->type == GOBO_PARAM_FILE ? found->value.text
                                                               : found->setting->text};
        gobo_struct_write(key, &ours, sizeof ours);
        return true;
    }
    return false;
}

static double last_of(const gobo_tracks *tracks, double last)
{
    for (uint32_t i = 0; i < tracks->count; i++)
        last = GOBO_MAX(last, tracks->items[i].keys[tracks->items[i].count - 1].time);
    return last;
}

double gobo_graph_last_key(const gobo_renderer *renderer)
{
    const gobo_build *build = renderer->builder.live;
    double last = build ? last_of(&build->camera_tracks, 0) : 0;
    for (uint32_t i = 0; build && i < build->tasks.count; i++)
        last = last_of(&build->tasks.items[i]->tracks, last);
    return last;
}
