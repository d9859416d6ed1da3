#version 450
// Covers the tile for one map of an object's material.
#include <gobo/scene_geometry.glsl>

layout(push_constant) uniform Tile {
    uint object, rank; // the map's, among those that the material has
    uint across;
    float size; // of a tile, in clip space
};
layout(location = 0) out vec2 uv;

void main()
{
    uint tile = gobo_parts_of(object).first_texture + rank;
    uv = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1);
    gl_Position = vec4((vec2(tile % across, tile / across) + uv) * size - 1.0, 0.0, 1.0);
}
