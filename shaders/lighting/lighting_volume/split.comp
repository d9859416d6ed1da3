#version 460
// Decides which nodes of one level must be split. Neighbouring leaves end up at most one level
// apart, as in the restricted quadtree of Von Herzen and Barr (1987).
#include "grid.glsl"

GOBO_IMAGE(1, splits)
GOBO_TEXTURE(2, finer_splits)

layout(push_constant) uniform Settings {
    int level;
};

// How far a leaf may lie from the map, in texel widths.
const float TOLERANCE = 0.75;

bool is_flat(ivec2 corner, int half_width)
{
    float depths[9];
    for (int i = 0; i < 9; i++)
        depths[i] = depth_of(corner + ivec2(i % 3, i / 3) * half_width);
    vec4 sides = vec4(depths[0] + depths[2], depths[0] + depths[6], depths[2] + depths[8], depths[6] + depths[8]);
    vec4 errors = abs(0.5 * sides - vec4(depths[1], depths[3], depths[5], depths[7]));
    float error = max(max(max(errors.x, errors.y), max(errors.z, errors.w)), abs(0.5 * (depths[0] + depths[8]) - depths[4]));

    mat4 projection = gobo_camera.projection;
    float texel = 2.0 / (float(CELLS) * max(abs(projection[0][0]), abs(projection[1][1])));
    return error <= TOLERANCE * texel * abs(projection[2][2]);
}

// Among its children, and the nodes of their level along its sides.
bool has_finer_split(ivec2 node)
{
    float found = 0.0;
    for (int along = 0; along < 2; along++)
        for (int across = -1; across < 3; across++)
            found += finer_splits_load(2 * node + ivec2(along, across)).r + finer_splits_load(2 * node + ivec2(across, along)).r;
    return found > 0.0;
}

void main()
{
    ivec2 node = ivec2(gl_GlobalInvocationID.xy);
    bool split = !is_flat(node * (2 << level), 1 << level) || (level > 0 && has_finer_split(node));
    splits_store(node, vec4(split));
}
