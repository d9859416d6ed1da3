/* Tint maps: the shadows of transparent surfaces, as <gobo/shadow.h> describes them. */
#ifndef SHADOW_MAP_TINT_H
#define SHADOW_MAP_TINT_H

#include <gobo/ext/scene.h>
#include <gobo/shadow.h>

typedef struct tint_map {
    gobo_resource texture, depth;
    uint32_t side;
} tint_map;

typedef struct tint_desc {
    const char *name;
    gobo_resource objects;
    const gobo_resource *cameras;
    uint32_t camera_count;
    gobo_resource solid; /* the depth of the solid casters, in `solid_layer` */
    uint32_t solid_layer;
    uint32_t raster_flags, material_flags; /* as for the solid casters */
    uint32_t first_id;                     /* of the passes */
} tint_desc;

/* For one pass: of the surfaces that transmit, and of the others. */
typedef gobo_drawing tint_drawings[2];

/* [record] Whether a list has transparent casters, and the device can draw them. */
bool tint_is_needed(gobo_task *task, gobo_resource objects);
/* [record] Until it is drawn, it tints nothing. */
tint_map tint_add_map(gobo_task *task, const char *name, uint32_t side);
/* [record] Adds a raster pass for each layer of the map. */
void tint_add_passes(gobo_task *task, const tint_map *map, const tint_desc *desc,
                     tint_drawings drawings[GOBO_TINT_LAYERS]);

#endif
