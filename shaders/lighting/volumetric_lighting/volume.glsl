// The shadow's volume lies under a shadow map. A cell spans the centres of four texels, and a node
// of level k is 1 << k cells wide. Depth grows towards the light.

// The four depths around a cell, in textureGather's order. Nothing lies under an empty texel.
vec4 cell_depths(sampler2D map, ivec2 cell)
{
    const float EMPTY = -1e9;
    vec4 depths = textureGather(map, vec2(cell + 1) / vec2(textureSize(map, 0)));
    return mix(depths, vec4(EMPTY), equal(depths, vec4(0.0)));
}

float least_of(vec4 v)
{
    return min(min(v.x, v.y), min(v.z, v.w));
}

float most_of(vec4 v)
{
    return max(max(v.x, v.y), max(v.z, v.w));
}
