/* Which light has which part of the shadow maps. A cascade takes a whole layer; after those come
 * layers that are cut into equal tiles for the lamps. */
#ifndef SHADOW_MAP_ATLAS_H
#define SHADOW_MAP_ATLAS_H

#include "fit.h"

#include <gobo/shadow.h>

enum {
    MOST_CASCADES = 8,
    MOST_SUNS = 8,
    LESSER_CASCADES = 2, /* of each directional light but the brightest */
    MOST_LAMPS = 32,
    MOST_TILED_LAYERS = 3,
    MOST_LAYERS = MOST_CASCADES + (MOST_SUNS - 1) * LESSER_CASCADES + MOST_TILED_LAYERS,
};

typedef struct shadow_atlas {
    /* Fixed for a build. */
    uint32_t size, cascades, most_lamps;
    uint32_t whole_layers, layers;
    uint32_t grid; /* tiles along a side */
    uint32_t view_count, light_capacity;

    /* Of this frame. A view that is not in use has a lens of zeros. */
    shadow_lens lenses[GOBO_SHADOW_VIEWS];
    gobo_shadow_light *lights;
    uint32_t light_count;
    float rounding; /* how far floats can misplace a surface of the scene */
} shadow_atlas;

typedef struct shadow_tile {
    uint32_t layer, x, y, size;
} shadow_tile;

/* Makes room for a scene's lights, given `size`, `cascades` and `most_lamps`. */
void atlas_lay_out(shadow_atlas *atlas, const gobo_scene_shape *shape);
shadow_tile atlas_tile(const shadow_atlas *atlas, uint32_t view);
/* Hands out the views for this frame. The subject's light and texels are unset. */
void atlas_assign(shadow_atlas *atlas, fit_subject subject);
gobo_shadow_view atlas_describe(const shadow_atlas *atlas, uint32_t view);

#endif
