// The shadow's volume lies under a shadow map. A cell spans the centres of four texels, and a node
// of level k is 1 << k cells wide. Depth grows towards the light.

// Nothing lies under an empty texel.
vec4 unless_empty(vec4 depths)
{
    const float EMPTY = -1e9;
    return mix(depths, vec4(EMPTY), equal(depths, vec4(0.0)));
}

// The four depths around a cell, in textureGather's order.
vec4 cell_depths(sampler2D map, ivec2 cell)
{
    return unless_empty(textureGather(map, vec2(cell + 1) / vec2(textureSize(map, 0))));
}

// The transparent casters, as <gobo/shadow.h> describes a tint map.
layout(set = 0, binding = 6) uniform sampler2DArray tints;
const float NEAREST_TINT = 0.0, ALL_TINTS = 1.0;

// One channel of a layer of that, around a cell.
#define cell_tints(cell, layer, channel) \
    textureGather(tints, vec3(vec2((cell) + 1) / vec2(textureSize(tints, 0).xy), layer), channel)

float least_of(vec4 v)
{
    return min(min(v.x, v.y), min(v.z, v.w));
}

float most_of(vec4 v)
{
    return max(max(v.x, v.y), max(v.z, v.w));
}
