/* What the parts of ray_scene share. */
#ifndef RAY_SCENE_H
#define RAY_SCENE_H

#include <gobo/ext/scene_data.h>
#include <gobo/rays.h>

#include <vulkan/vulkan_core.h>

/* The ids of the passes. Sorting has two for each digit, from PASS_SORT on. */
enum {
    PASS_SETTINGS,
    PASS_MAPS,
    PASS_TRIANGLES,
    PASS_EMITTERS,
    PASS_TREE,
    PASS_BOTTOM,
    PASS_TOP,
    PASS_KEYS,
    PASS_SORT
};

enum {
    GROUP = 256, /* as in settings.glsl */
    TRIANGLE_BYTES = 48,
    LEVELS = 2,      /* of acceleration structures */
    GENERATIONS = 4, /* of them that are kept, since frames in flight use the older ones */
};

/* As in settings.glsl. It starts with GOBO_RAY_SETTINGS. */
typedef struct settings {
    uint32_t triangle_count, emitter_count, first_opaque;
    uint32_t tiles_across, tile_side;
    uint32_t object_count;
    uint64_t structure;
    float corner[3], scale;
    uint32_t digit, reserved;
} settings;

typedef struct state {
    settings now;
    uint64_t objects_version, order_version, materials_version; /* that were taken up */
    uint32_t refits;   /* since the triangles were last sorted */
    bool moves, sorts; /* in this frame */
    VkAccelerationStructureKHR structures[GENERATIONS][LEVELS];
    uint32_t generation;
} state;

typedef struct build {
    const gobo_scene_data_api *scene;
    uint32_t capacity; /* in triangles */
    gobo_resource settings, triangles, emitters;
    gobo_resource tree, keys; /* or `tree` holds the acceleration structures */
    gobo_resource maps;
    gobo_pipeline map_copiers[2][GOBO_MAP_COUNT]; /* by whether the maps are packed, and by slot */
    uint32_t atlas_side;
    struct hardware *hardware;
} build;

static inline void dispatch_items(gobo_cmd *cmd, uint32_t count)
{
    const uint32_t row = 1024, groups = count / GROUP + 1;
    cmd->api->dispatch(cmd, groups < row ? groups : row, (groups + row - 1) / row, 1);
}

/* tree.c: a tree of boxes, for tracing in compute. */
void tree_record(gobo_task *task);
void tree_execute(gobo_task *task, gobo_cmd *cmd, uint32_t id);

/* hardware.c: acceleration structures, for ray queries. */
void hardware_record(gobo_task *task);
void hardware_execute(gobo_task *task, gobo_cmd *cmd, uint32_t id);
void hardware_destroy(gobo_task *task);

/* maps.c: copies of the materials' maps, for devices without descriptor indexing. */
void maps_record(gobo_task *task, uint32_t side);
void maps_execute(gobo_task *task, gobo_cmd *cmd);

#endif
