/* The global bindings that shadow_map provides and <gobo/shadow.glsl> reads. */
#ifndef GOBO_SHADOW_H
#define GOBO_SHADOW_H

#include <stdint.h>

/* For the start of a pipeline's list: .globals = GOBO_NAMES(GOBO_SHADOW_GLOBALS, "mine") */
#define GOBO_SHADOW_GLOBALS "shadow_views", "shadow_maps"

/* The rest is for a task that provides them. "shadow_maps" is a depth array with a comparing
 * sampler. "shadow_views" is a gobo_shadow_block followed by a gobo_shadow_light per light. */

#define GOBO_SHADOW_VIEWS 256

/* Transparent surfaces cast their shadows in a tint map, which has two layers of RGBA16. rgb is the
 * share of the light that gets through, and a is a depth, as gobo_tint_depth gives it. */
enum {
    GOBO_TINT_NEAREST, /* of the surface nearest to the light; a depth of 0: there is none */
    GOBO_TINT_ALL,     /* through all before the first solid one, and the furthest one's depth */
    GOBO_TINT_LAYERS,
};

/* Materials have no sampler to spare, so the tint maps lie in "shadow_views", after the lights. A
 * task that has put any there provides that buffer under this name too. */
#define GOBO_SHADOW_TINTS "shadow_tints"

/* A row says where a layer's tint map is. Rows and texels take 8 bytes, as the lights do, and all
 * are numbered from the first light. */
typedef struct gobo_shadow_tints {
    uint32_t first_texel, side;
} gobo_shadow_tints;

/* One cascade, spot cone or cube face. */
typedef struct gobo_shadow_view {
    float matrix[16]; /* from the world to clip space */
    float tile[4];    /* its place in the layer: the UV of its centre, and half its extent */
    float layer;
    float texel;    /* a texel's width in the world; with perspective, at a distance of 1 */
    float limit;    /* how far from the centre, in clip space, a filter stays inside the tile */
    uint32_t tints; /* the number of its layer's gobo_shadow_tints; 0: none */
} gobo_shadow_view;

typedef struct gobo_shadow_light {
    /* Cascades from near to far, or faces +X, -X, +Y, -Y, +Z, -Z. No views: no shadow. */
    uint32_t first_view, view_count;
} gobo_shadow_light;

typedef struct gobo_shadow_block {
    uint32_t light_count;
    float texel_uv;    /* 1 over a layer's width */
    float normal_bias; /* in texels */
    float depth_bias;  /* in texels */
    gobo_shadow_view views[GOBO_SHADOW_VIEWS];
} gobo_shadow_block;

#endif
