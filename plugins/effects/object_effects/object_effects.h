/* Effects on the objects that a query chooses. */
#ifndef OBJECT_EFFECTS_H
#define OBJECT_EFFECTS_H

#include <gobo/chain.h>
#include <gobo/ext/scene.h>

extern const gobo_task_type bounding_boxes_type, glow_layer_type, highlight_layer_type,
    mesh_blending_type, object_mask_type, selection_outline_type, utility_layer_type,
    view_camera_type;

/* Each type's first parameter. */
enum {
    QUERY
};

#define QUERY_PARAM                                                                                \
    {                                                                                              \
        .name = "query", .doc = "Chooses the objects, as in select_objects",                       \
        .type = GOBO_PARAM_STRING, .initial = "*"                                                  \
    }
#define OBJECTS_PORT                                                                               \
    {                                                                                              \
        .name = "objects", .doc = "The list to choose from", .kind = GOBO_OBJECTS                  \
    }
#define RGBA_PARAM(text, line, value)                                                              \
    {                                                                                              \
        .name = (text), .doc = (line), .type = GOBO_PARAM_COLOR, .components = 4,                  \
        .initial = (value), .max = 1                                                               \
    }

/* A bit for each of the scene's objects that the query chooses. Keep it in `build`. */
typedef struct chosen_objects {
    const gobo_scene_data_api *data;
    uint64_t *bits, order_version;
    uint32_t capacity;
} chosen_objects;

void chosen_record(gobo_task *task, chosen_objects *chosen);
/* [execute] Binds the bits as a buffer, and returns how many of them stand for an object. */
uint32_t chosen_bind(gobo_cmd *cmd, chosen_objects *chosen, uint32_t slot);

#endif
