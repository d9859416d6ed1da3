#version 460
// Makes the quadtree's leaves into triangles that share whole edges, so that the mesh has no crack.
// There is one invocation for each node of level 0.
#include "grid.glsl"

layout(set = 0, binding = 1) uniform sampler2D splits; // a mip for each level

layout(set = 0, binding = 2, std430) writeonly buffer Indices {
    uint indices[];
};

layout(set = 0, binding = 3, std430) buffer Arguments {
    uint index_count;
    uint instance_count;
};

// Counter-clockwise as the light sees them, with the way out through the side that follows each.
const ivec2 CORNERS[4] = {{0, 0}, {0, 1}, {1, 1}, {1, 0}};
const ivec2 OUTWARD[4] = {{-1, 0}, {0, 1}, {1, 0}, {0, -1}};

bool is_split(ivec2 node, int level)
{
    return texelFetch(splits, clamp(node, 0, (CELLS >> (level + 1)) - 1), level).r > 0.0;
}

void add_triangle(uint a, uint b, uint c)
{
    uint first = atomicAdd(index_count, 3);
    indices[first] = a;
    indices[first + 1] = b;
    indices[first + 2] = c;
}

// A side that lies along the rim also gets its wedge of the bottom.
void close_side(ivec2 from, ivec2 to)
{
    if (any(equal(from + to, ivec2(0))) || any(equal(from + to, ivec2(2 * CELLS))))
        add_triangle(index_of(to), index_of(from), HUB);
}

// The diagonal joins the corners that are closer in depth, which smooths a silhouette's steps.
void add_square(ivec2 corner, int width)
{
    ivec2 v[4];
    for (int i = 0; i < 4; i++)
        v[i] = corner + CORNERS[i] * width;
    bool even = abs(depth_of(v[0]) - depth_of(v[2])) <= abs(depth_of(v[1]) - depth_of(v[3]));
    add_triangle(index_of(v[0]), index_of(v[1]), index_of(even ? v[2] : v[3]));
    add_triangle(index_of(v[2]), index_of(v[3]), index_of(even ? v[0] : v[1]));
    for (int i = 0; i < 4; i++)
        close_side(v[i], v[(i + 1) % 4]);
}

// Next to a finer leaf, it becomes a fan that meets the middle of their side.
void add_leaf(ivec2 node, int level)
{
    int width = 2 << level;
    bvec4 halved;
    for (int i = 0; i < 4; i++)
        halved[i] = is_split(node + OUTWARD[i], level);
    if (!any(halved)) {
        add_square(node * width, width);
        return;
    }
    uint centre = index_of(node * width + width / 2);
    for (int i = 0; i < 4; i++) {
        ivec2 from = (node + CORNERS[i]) * width, to = (node + CORNERS[(i + 1) % 4]) * width;
        close_side(from, to);
        if (halved[i]) {
            add_triangle(index_of(from), index_of((from + to) / 2), centre);
            from = (from + to) / 2;
        }
        add_triangle(index_of(from), index_of(to), centre);
    }
}

void main()
{
    ivec2 node = ivec2(gl_GlobalInvocationID.xy);
    if (node == ivec2(0))
        instance_count = 1;
    if (is_split(node, 0)) {
        for (int i = 0; i < 4; i++)
            add_square(2 * node + CORNERS[i], 1);
        return;
    }
    int level = 0;
    while (level + 1 < LEVELS && !is_split(node >> (level + 1), level + 1))
        level++;
    if (node == node >> level << level)
        add_leaf(node >> level, level);
}
