// Every object's triangles and maps, as index.c lays them out.
#extension GL_EXT_nonuniform_qualifier : require
#include <gobo/material_values.glsl>
#include "object.glsl"

struct index_entry { uint first_index, first_vertex, material, traits; };
const uint FEATURES_SHIFT = 16, DEFORMED = 1u << 24, MIRRORED = 1u << 25;
const uint INDEX_MAPS = 5;

struct point { float x, y, z; };
struct vertex { uint normal_xy, normal_z, tangent; float uvs[4]; uint color_rg, color_ba; };
struct material_block { gobo_material_values values; vec4 padding[14]; };

layout(set = 1, binding = 0, std430) readonly buffer entry_block { index_entry entries[]; };
layout(set = 1, binding = 1, std430) readonly buffer object_block OBJECTS;
layout(set = 1, binding = 2, std430) readonly buffer index_block { uint indices[]; };
layout(set = 1, binding = 3, std430) readonly buffer position_block { point positions[]; };
layout(set = 1, binding = 4, std430) readonly buffer previous_block { point previous_positions[]; };
layout(set = 1, binding = 5, std430) readonly buffer vertex_block { vertex vertices[]; };
layout(set = 1, binding = 6, std430) readonly buffer materials_block { material_block materials[]; };
layout(set = 1, binding = 7) uniform sampler2D maps[];

vec4 widen(point p)
{
    return vec4(p.x, p.y, p.z, 1.0);
}
