#version 460
// Adds the light that the air scatters from one directional light. Each ray is followed through the
// shadow map, in long steps where a node lies wholly above or below it, and the integral is exact
// between steps. After Tevs et al., "Maximum Mipmaps" (2008), and Chen et al., "Real-Time Volumetric
// Shadows using 1D Min-Max Mipmaps" (2011).
#include "air.glsl"
#include "volume.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(constant_id = 9) const bool TINTED = false;
GOBO_TEXTURE(1, source)
GOBO_IMAGE(2, result)
layout(set = 0, binding = 3) uniform sampler2D map;
layout(set = 0, binding = 4) uniform sampler2D bounds; // mip k has the nodes of level k + 1
layout(set = 0, binding = 5, std430) readonly buffer Sun {
    mat4 to_map; // from the world to the map's clip space
    float texel; // a texel's width, in units of depth
    uint index;
    int levels;
} sun;

// A cell counts as flat, at its greatest depth, up to this many texels above its other corners. So
// no light gets through a thin, slanted roof.
const float SLACK = 8.0;
// A point that is this few cells short of a node's side belongs to the next node.
const float NUDGE = 1.0 / 256.0;

// What transparent casters leave of the light at a cell's corners, a column for each channel. Brings
// `next` forward to where the ray crosses one.
mat3x4 tints_around(ivec2 cell, float origin, float inverse, float at, inout float next)
{
    mat3x4 passed = mat3x4(vec4(1.0), vec4(1.0), vec4(1.0));
    vec4 nearest = unless_empty(cell_tints(cell, NEAREST_TINT, 3));
    if (most_of(nearest) < 0.0)
        return passed;
    for (float layer = NEAREST_TINT; layer <= ALL_TINTS; layer++) {
        vec4 crossings = (min(nearest, cell_tints(cell, layer, 3)) - origin) * inverse;
        bvec4 crossed = lessThanEqual(crossings, vec4(at)), under = notEqual(crossed, bvec4(inverse > 0.0));
        next = least_of(mix(min(crossings, next), vec4(next), crossed));
        passed = mat3x4(mix(passed[0], cell_tints(cell, layer, 0), under), mix(passed[1], cell_tints(cell, layer, 1), under),
                        mix(passed[2], cell_tints(cell, layer, 2), under));
    }
    return passed;
}

// The integral of exp(-extinction * s) over the parts of a ray that the light reaches.
vec3 lit_length(view_ray ray, float away)
{
    float cells = float(textureSize(map, 0).x);
    vec3 scale = vec3(0.5 * cells, 0.5 * cells, 1.0);
    vec3 origin = (sun.to_map * vec4(ray.origin, 1.0)).xyz * scale + vec3(scale.xy - 0.5, 0.0);
    vec3 direction = (sun.to_map * vec4(ray.direction, 0.0)).xyz * scale;
    vec3 ahead = step(0.0, direction), inverse = (2.0 * ahead - 1.0) / max(abs(direction), 1e-20);

    // Air beside the map is lit. Distances count from where the ray enters it, to keep them precise.
    vec2 enters = ((1.0 - ahead.xy) * (cells - 1.0) - origin.xy) * inverse.xy;
    vec2 leaves = (ahead.xy * (cells - 1.0) - origin.xy) * inverse.xy;
    float start = clamp(max(enters.x, enters.y), 0.0, away), end = min(min(leaves.x, leaves.y), away) - start;
    origin += direction * start;

    vec3 sum = vec3(0.0), share = vec3(1.0);
    float at = 0.0;
    for (int level = sun.levels; at < end;) {
        vec2 point = origin.xy + direction.xy * at + (2.0 * ahead.xy - 1.0) * NUDGE;
        ivec2 node = ivec2(clamp(point, 0.0, cells - 1.0)) >> level, side = node + ivec2(ahead.xy) << level;
        vec4 depths = level == 0 ? cell_depths(map, node) : texelFetch(bounds, node, level - 1).xxyy;
        if (level == 0)
            depths = min(depths + SLACK * sun.texel, most_of(depths));
        vec4 crossings = (depths - origin.z) * inverse.z;
        bvec4 passed = lessThanEqual(crossings, vec4(at));
        if (level > 0 && passed.x != passed.w) {
            level--;
            continue;
        }

        vec2 exits = (vec2(side) - origin.xy) * inverse.xy;
        float exit = min(exits.x, exits.y), next = least_of(mix(crossings, vec4(end), passed));
        next = exit > at ? min(min(next, exit), end) : end;
        vec4 lit = mix(vec4(1.0 - ahead.z), vec4(ahead.z), passed);
        bool tinted = TINTED && level == 0 && lit != vec4(0.0);
        mat3x4 corners;
        if (tinted)
            corners = tints_around(node, origin.z, inverse.z, at, next);
        vec2 within = clamp(origin.xy + direction.xy * 0.5 * (at + next) - vec2(node), 0.0, 1.0);
        vec2 rows = lit.wx + (lit.zy - lit.wx) * within.x;
        vec3 now = vec3(rows.x + (rows.y - rows.x) * within.y);
        if (tinted)
            now = (lit * mix(vec4(1, 0, 0, 1), vec4(0, 1, 1, 0), within.x) * mix(vec4(0, 0, 1, 1), vec4(1, 1, 0, 0), within.y)) * corners;
        if (now != share)
            sum += (share - now) * dimmed_length(air.extinction, start + at);
        share = now;
        at = next;
        if (next == exit && ((exits.x < exits.y ? side.x : side.y) >> level & 1) == 0)
            level = min(level + 1, sun.levels);
    }
    sum += (share - 1.0) * dimmed_length(air.extinction, start + at) + dimmed_length(air.extinction, away);
    return max(sum, 0.0);
}

// Over a ray, weighted by how much of each part's light gets to the eye.
vec4 mean_surroundings(vec2 uv, float away)
{
    const int STEPS = 6;
    if (!gobo_is_provided(SURROUNDINGS_BINDING))
        return surroundings_at(uv, away);
    vec4 sum = vec4(0.0);
    float total = 0.0;
    for (int i = 0; i < STEPS; i++) {
        float at = away * (float(i) + 0.5) / float(STEPS), weight = exp(-air.extinction.g * at) + 1e-20;
        sum += weight * surroundings_at(uv, at);
        total += weight;
    }
    return sum / total;
}

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    vec2 uv = result_uv(pixel);
    view_ray ray = ray_through(uv);
    float away = ray_length(pixel_at(uv));
    vec4 color = source_load(pixel);
    vec3 light = vec3(0.0);
    if (sun.index == 0) {
        color.rgb *= exp(-air.extinction * away);
        light = ambient_light(ray.direction, mean_surroundings(uv, away)) * dimmed_length(air.extinction, away);
    }
    if (sun.index < gobo_lights.directional_count && sun.levels > 0)
        light += sunlight(sun.index, ray.direction) * lit_length(ray, away);
    color.rgb += air.scattering * light / (SOURCE_IS_EXPOSED ? 1.0 : gobo_frame.pre_exposure);
    result_store(pixel, gobo_finite(color));
}
