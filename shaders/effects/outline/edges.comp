#version 450
// How strong an edge lies between each texel and the next to its right (x) and below (y).
// `source` is the depth.
#include "settings.glsl"

GOBO_TEXTURE(3, normal)

float edge_towards(ivec2 step)
{
    ivec2 texel = gobo_pixel();
    vec4 depths = vec4(source_load(texel - step).x, source_load(texel).x,
                       source_load(texel + step).x, source_load(texel + 2 * step).x);
    if (depths.y == 0.0 || depths.z == 0.0)
        return float(depths.y != depths.z);

    // Screen depth is linear across a plane, however steep. So a step counts only as far as the
    // slope on neither side of it accounts for it.
    vec3 slopes = depths.yzw - depths.xyz;
    float jump = max(abs(slopes.y) - max(abs(slopes.x), abs(slopes.z)), 0.0);
    if (slopes.x * slopes.y < 0.0 || slopes.z * slopes.y < 0.0) // a thing one texel thin
        jump = min(abs(slopes.y - slopes.x), min(abs(slopes.y - slopes.z), abs(slopes.y)));
    float nearer = max(depths.y, depths.z), z = gobo_view_depth(nearer);
    float scale = gobo_camera.orthographic != 0u ? gobo_view_height(z) : z;
    float silhouette = (gobo_view_depth(nearer - jump) - z) / (scale * depth_step);

    float cosine = dot(gobo_view_normal(normal_load(texel)), gobo_view_normal(normal_load(texel + step)));
    float crease = (1.0 - cosine) / (1.0 - crease_cosine);
    return max(smoothstep(1.0, 1.5, silhouette), smoothstep(1.0, 1.3, crease));
}

void main()
{
    result_store(gobo_pixel(), vec4(edge_towards(ivec2(1, 0)), edge_towards(ivec2(0, 1)), 0.0, 0.0));
}
