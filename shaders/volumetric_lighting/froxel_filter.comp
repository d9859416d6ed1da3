#version 460
// Smooths the sampling noise across columns and over time. Alpha becomes 1, or 0 where hidden.
#include "froxels.glsl"

layout(set = 0, binding = 1) uniform sampler3D froxels;
layout(set = 0, binding = 2) uniform writeonly image3D filtered;
layout(set = 0, binding = 3) uniform sampler3D history;

// How many standard deviations of the neighbours history may differ by (Salvi, "An Excursion in
// Temporal Supersampling", 2016). Only a shadow's edge has any, so nothing can trail behind it.
const float HISTORY_LEEWAY = 0.5;
// A neighbour's weight along one axis, beside the froxel's own of 1.
const float SIDE_WEIGHT = 0.5;

// Last frame's light at the same place in the world, times how much of that place it saw.
vec4 recall(ivec3 froxel)
{
    float middle = 0.5 * (slice_start(froxel.z) + slice_start(froxel.z + 1));
    vec4 position = vec4(point_on(ray_through(column_uv(froxel.xy)), middle), 1.0);
    vec4 clip = gobo_camera.previous_view_projection * position;
    float away = gobo_camera.orthographic != 0u ? dot(air.previous_eye, position) : distance(air.previous_eye.xyz, position.xyz);
    if (clip.w <= 0.0 || away <= 0.0)
        return vec4(0.0);
    vec3 place = vec3(clip.xy / clip.w * 0.5 + 0.5 + gobo_camera.jitter.zw, gobo_fog_slice_at(air.slices, away) / float(SLICES));
    if (place != clamp(place, 0.0, 1.0))
        return vec4(0.0);
    return textureLod(history, place, 0.0) * vec4(vec3(gobo_frame.pre_exposure / gobo_frame.previous_pre_exposure), 1.0);
}

void main()
{
    ivec3 froxel = ivec3(gl_GlobalInvocationID);
    if (any(greaterThanEqual(froxel, grid_size())))
        return;
    if (texelFetch(froxels, froxel, 0).a == HIDDEN) {
        imageStore(filtered, froxel, vec4(0.0));
        return;
    }
    vec4 sum = vec4(0.0);
    vec3 squares = vec3(0.0);
    for (int i = 0; i < 9; i++) {
        ivec3 offset = ivec3(i % 3 - 1, i / 3 - 1, 0);
        vec4 next = texelFetch(froxels, clamp(froxel + offset, ivec3(0), grid_size() - 1), 0);
        float weight = (offset.x == 0 ? 1.0 : SIDE_WEIGHT) * (offset.y == 0 ? 1.0 : SIDE_WEIGHT) * float(next.a != HIDDEN);
        sum += weight * vec4(next.rgb, 1.0);
        squares += weight * next.rgb * next.rgb;
    }
    vec3 light = sum.rgb / sum.a;
    vec4 past = air.history_weight > 0.0 ? recall(froxel) : vec4(0.0);
    if (past.a > 0.5) {
        vec3 leeway = HISTORY_LEEWAY * sqrt(max(squares / sum.a - light * light, 0.0));
        light += air.history_weight * clamp(past.rgb / past.a - light, -leeway, leeway);
    }
    imageStore(filtered, froxel, gobo_finite(vec4(light, 1.0)));
}
