// The grid that is lifted from a shadow map. Vertex (x, y) stands on texel (x, y), and the camera
// block is the map's. Over the cells lies a quadtree, whose nodes of level k are 2 << k cells wide.
#include <gobo/bindings.glsl>
#include <gobo/blocks.glsl>

layout(local_size_x = 8, local_size_y = 8) in;
layout(constant_id = 0) const int CELLS = 1024; // along a side
layout(constant_id = 1) const int LEVELS = 5;

GOBO_TEXTURE(0, map)

// The depth of vertices that fall to the volume's bottom: where the map is empty, and all round
// its rim, which closes the sides.
const float BOTTOM = -1024.0;

// The vertex after the grid's own: the middle of the bottom.
const uint HUB = uint((CELLS + 1) * (CELLS + 1));

bool on_rim(ivec2 vertex)
{
    return min(vertex.x, vertex.y) == 0 || max(vertex.x, vertex.y) == CELLS;
}

float depth_of(ivec2 vertex)
{
    float depth = map_load(vertex * map_size() / CELLS).r;
    return on_rim(vertex) || depth == 0.0 ? BOTTOM : depth;
}

uint index_of(ivec2 vertex)
{
    return uint(vertex.y * (CELLS + 1) + vertex.x);
}
