#version 460
// Smooths the sampling noise: over time where there is history, which keeps edges sharp, and across
// columns where there is none. Alpha becomes 1, or 0 where hidden.
#include "froxels.glsl"

layout(set = 0, binding = 1) uniform sampler3D froxels;
layout(set = 0, binding = 2) uniform writeonly image3D filtered;
layout(set = 0, binding = 3) uniform sampler3D history;

// A neighbour's weight along one axis with no history, beside the froxel's own of 1.
const float SIDE_WEIGHT = 0.5;
// History counts half when it is outside the neighbours' range by one over this of that range.
const float DISTRUST = 4.0;

// Last frame's light at the same place in the world, times how much of that place it saw. It takes
// this frame's jitter, so that a view at rest finds each froxel where it is, and does not blur it.
vec4 recall(view_ray ray, int slice)
{
    vec4 position = vec4(point_on(ray, 0.5 * (slice_start(slice) + slice_start(slice + 1))), 1.0);
    vec4 clip = gobo_camera.previous_view_projection * position;
    float away = gobo_camera.orthographic != 0u ? dot(air.previous_eye, position) : distance(air.previous_eye.xyz, position.xyz);
    if (clip.w <= 0.0 || away <= 0.0)
        return vec4(0.0);
    vec3 place = vec3(clip.xy / clip.w * 0.5 + 0.5 + gobo_camera.jitter.xy, gobo_fog_slice_at(air.slices, away) / float(SLICES));
    if (place != clamp(place, 0.0, 1.0))
        return vec4(0.0);
    return textureLod(history, place, 0.0) * vec4(vec3(gobo_frame.pre_exposure / gobo_frame.previous_pre_exposure), 1.0);
}

// History is held within the range of the neighbours (Karis, "High Quality Temporal Supersampling",
// 2014). Only a shadow's edge has a wide one, so nothing can trail behind it.
vec3 smoothed(ivec3 froxel, vec3 own, vec4 past)
{
    float history_weight = past.a > 0.5 ? air.history_weight : 0.0;
    float side = SIDE_WEIGHT * (1.0 - history_weight * history_weight);
    vec4 sum = vec4(own, 1.0);
    vec3 least = own, most = own;
    for (int i = 0; i < 8; i++) {
        int cell = i + i / 4;
        ivec3 offset = ivec3(cell % 3 - 1, cell / 3 - 1, 0);
        vec4 next = texelFetch(froxels, clamp(froxel + offset, ivec3(0), grid_size() - 1), 0);
        if (next.a != HIDDEN) {
            sum += (offset.x * offset.y == 0 ? side : side * side) * vec4(next.rgb, 1.0);
            least = min(least, next.rgb);
            most = max(most, next.rgb);
        }
    }
    // The farther outside that range it was, the less it counts.
    vec3 recalled = past.rgb / max(past.a, 0.5), held = clamp(recalled, least, most);
    float range = length(most - least), trust = range / max(range + DISTRUST * distance(recalled, held), 1e-30);
    return mix(sum.rgb / sum.a, held, history_weight * trust);
}

void main()
{
    ivec3 froxel = ivec3(gl_GlobalInvocationID) * ivec3(1, 1, RUN);
    if (any(greaterThanEqual(froxel, grid_size())))
        return;
    view_ray ray = ray_through(column_uv(froxel.xy));
    int end = froxel.z + RUN;
    for (; froxel.z < end; froxel.z++) {
        vec4 own = texelFetch(froxels, froxel, 0);
        if (own.a == HIDDEN)
            break;
        vec4 past = air.history_weight > 0.0 ? recall(ray, froxel.z) : vec4(0.0);
        imageStore(filtered, froxel, gobo_finite(vec4(smoothed(froxel, own.rgb, past), 1.0)));
    }
    for (; froxel.z < end; froxel.z++)
        imageStore(filtered, froxel, vec4(0.0));
}
