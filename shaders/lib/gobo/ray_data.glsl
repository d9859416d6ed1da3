// How ray_scene stores the scene for <gobo/rays.glsl>. Positions are in the world.
#ifndef GOBO_RAY_DATA_GLSL
#define GOBO_RAY_DATA_GLSL

// What a triangle is. The first four are GOBO_KIND_* of <gobo/ext/scene_data.h>.
const uint GOBO_RAY_OPAQUE = 1u << 0;
const uint GOBO_RAY_MASKED = 1u << 1;
const uint GOBO_RAY_TRANSMISSIVE = 1u << 2;
const uint GOBO_RAY_BLENDED = 1u << 3;
const uint GOBO_RAY_DOUBLE_SIDED = 1u << 4;
const uint GOBO_RAY_MIRRORED = 1u << 5;

// Seen from the front, the corners are counter-clockwise unless it is mirrored.
struct gobo_ray_triangle {
    vec3 a;
    uint object;
    vec3 b;
    uint first_corner; // in its object
    vec3 c;
    uint flags;
};

const uint GOBO_RAY_LEAF = 1u << 31; // marks a child that is a triangle's index
const uint GOBO_NO_HIT = 0xffffffffu;

// A node of the tree is two of these.
struct gobo_ray_child {
    vec3 low;
    uint index;
    vec3 high;
    uint unused;
};

// The triangles that emit light come first, and the others that are opaque come last.
#define GOBO_RAY_SETTINGS                                                                          \
    uint triangle_count, emitter_count, first_opaque;                                              \
    uint tiles_across, tile_side; /* of the copies of the maps */                                  \
    uint object_count;                                                                             \
    uvec2 structure;

#endif
