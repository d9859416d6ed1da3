/* A build's tracks: reading them from the document's keys, and moving values along them. */
#include "graph/internal.h"

#include "plugin/value.h"

#include <stdlib.h>

bool gobo_key_parse(const gobo_interface *rows, const gobo_setting *setting, gobo_track_key *key,
                    gobo_error *error)
{
    gobo_key_name name = gobo_key_name_of(setting);
    *key = (gobo_track_key){
        .time = name.time, .setting = setting, .param = gobo_param_index(rows, name.param, error)};
    if (key->param == UINT32_MAX ||
        !gobo_value_parse(&rows->params[key->param], setting->text, &key->value, error))
        return gobo_error_prefix(error, "the key %s: ", setting->name);
    gobo_value_to_numbers(&rows->params[key->param], &key->value, key->numbers);
    return true;
}

static int compare_keys(const void *first, const void *second)
{
    const gobo_track_key *a = first, *b = second;
    if (a->param != b->param)
        return a->param < b->param ? -1 : 1;
    if (a->time != b->time)
        return a->time < b->time ? -1 : 1;
    return a->setting < b->setting ? -1 : a->setting > b->setting;
}

/* Of two keys at one time, which spell their parameter differently, the later one counts. */
static gobo_tracks sort_into_tracks(gobo_node *node, const gobo_interface *rows,
                                    gobo_track_key *keys, uint32_t count)
{
    gobo_tracks tracks = {
        gobo_node_alloc(node, GOBO_MIN(count, rows->param_count), sizeof(gobo_track))};
    qsort(keys, count, sizeof *keys, compare_keys);
    for (uint32_t i = 0, kept = 0; tracks.items && i < count; i++) {
        if (i + 1 < count && keys[i].param == keys[i + 1].param && keys[i].time == keys[i + 1].time)
            continue;
        keys[kept] = keys[i];
        if (!kept || keys[kept - 1].param != keys[kept].param)
            tracks.items[tracks.count++] = (gobo_track){&rows->params[keys[i].param], &keys[kept]};
        tracks.items[tracks.count - 1].count++;
        kept++;
    }
    return tracks;
}

static gobo_tracks read_tracks(gobo_node *node, const gobo_interface *rows,
                               const gobo_settings *settings, bool all_known, const char *owner)
{
    gobo_build *build = node->build;
    gobo_track_key *keys =
        settings->count ? gobo_node_alloc(node, settings->count, sizeof *keys) : NULL;
    uint32_t count = 0;
    for (uint32_t i = 0; keys && i < settings->count; i++) {
        gobo_track_key *key = &keys[count];
        gobo_error error;
        if (!gobo_key_parse(rows, &settings->items[i], key, &error)) {
            if (all_known && !gobo_node_tolerates(node, &settings->items[i]))
                gobo_node_fail_code(node, gobo_error_code(&error), "%s%s", owner, error.message);
            continue;
        }
        if (rows->params[key->param].type == GOBO_PARAM_FILE)
            key->value.text =
                gobo_document_resolve(gobo_node_document(node), key->value.text, &build->arena);
        if (key->value.text)
            count++;
        else
            gobo_node_fail_memory(node);
    }
    return count ? sort_into_tracks(node, rows, keys, count) : (gobo_tracks){0};
}

void gobo_node_read_keys(gobo_node *node, bool all_known)
{
    node->tracks = read_tracks(node, &node->rows, &node->entry->keys, all_known, "");
    node->build->has_keys |= node->tracks.count != 0;
    for (uint32_t i = 0; i < node->tracks.count; i++) {
        const gobo_track *track = &node->tracks.items[i];
        node->values[track->keys->param] = gobo_track_value(track, node->build->time);
    }
}

const gobo_interface gobo_camera_rows = {.params = gobo_camera_params,
                                         .param_count = GOBO_CAMERA_PARAM_COUNT};

void gobo_build_read_camera_keys(gobo_build *build)
{
    build->camera_tracks = read_tracks(build->host, &gobo_camera_rows,
                                       &build->document->camera_keys, true, "the camera: ");
}

bool gobo_build_follow_keys(gobo_build *build, double time)
{
    bool followed = true;
    for (uint32_t i = 0; build->has_keys && i < build->nodes.count; i++) {
        gobo_node *node = build->nodes.items[i];
        for (uint32_t j = 0; j < node->tracks.count; j++) {
            const gobo_track *track = &node->tracks.items[j];
            gobo_value value = gobo_track_value(track, time);
            gobo_value *running = &node->values[track->keys->param];
            if (gobo_value_equal(&value, running))
                continue;
            if (gobo_node_needs_build(node, running))
                followed = false;
            else
                *running = value;
        }
    }
    return followed;
}
