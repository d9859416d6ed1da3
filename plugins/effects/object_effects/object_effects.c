#include "object_effects.h"

#include <gobo/ext/subgraph.h>

static uint64_t bytes_of(const chosen_objects *chosen)
{
    return (chosen->capacity / 64 + 1) * sizeof *chosen->bits;
}

void chosen_record(gobo_task *task, chosen_objects *chosen)
{
    chosen->data = gobo_scene_data_of(task);
    chosen->capacity = chosen->data->shape(task)->object_capacity;
    chosen->bits = task->host->alloc(task, bytes_of(chosen));
    chosen->data->select(task, gobo_text(task, QUERY), NULL, 0);
}

uint32_t chosen_bind(gobo_cmd *cmd, chosen_objects *chosen, uint32_t slot)
{
    gobo_task *task = cmd->task;
    const gobo_scene_state *scene = chosen->data->state(task);
    const char *query = gobo_text(task, QUERY);
    if (chosen->order_version != scene->order_version &&
        !chosen->data->select(task, query, chosen->bits, chosen->capacity) && scene->object_count)
        gobo_log(task, GOBO_LOG_WARNING, "the query '%s' chooses no objects", query);
    chosen->order_version = scene->order_version;
    gobo_bind_data(cmd, slot, chosen->bits, bytes_of(chosen));
    return scene->object_count < chosen->capacity ? scene->object_count : chosen->capacity;
}

GOBO_PLUGIN(.name = "object_effects", .version = "1.0",
            .required_extensions = GOBO_NAMES(GOBO_EXT_SCENE, GOBO_EXT_SCENE_DATA,
                                              GOBO_EXT_SUBGRAPH),
            .types = GOBO_TYPES(&bounding_boxes_type, &glow_layer_type, &highlight_layer_type,
                                &mesh_blending_type, &object_mask_type, &selection_outline_type,
                                &utility_layer_type, &view_camera_type))
