// Geometry for effects that work from the scene's depth, normals and velocity.
#ifndef GOBO_SCREEN_GLSL
#define GOBO_SCREEN_GLSL

#include <gobo/blocks.glsl>
#include <gobo/color.glsl>

// The texel of a texture of `size` that lies under the centre of `pixel`, in one of `from`.
ivec2 gobo_texel_under(ivec2 pixel, ivec2 from, ivec2 size)
{
    return (2 * pixel + 1) * size / (2 * from);
}

// The view-space position of what a texel of the depth texture shows. It equals gobo_view_position
// for any camera without a tilted lens, and is cheap enough for inner loops.
vec3 gobo_texel_position(ivec2 texel, ivec2 size, float depth)
{
    mat4 m = gobo_camera.inverse_projection;
    vec2 clip = (vec2(texel) + 0.5) * (2.0 / vec2(size)) - 1.0;
    depth = max(depth, GOBO_LEAST_DEPTH);
    vec3 position = vec3(clip * vec2(m[0][0], m[1][1]) + m[3].xy, m[2][2] * depth + m[3][2]);
    return position / (m[2][3] * depth + m[3][3]);
}

// A texel of the normal texture as a unit vector in view space; towards the camera if it is empty.
vec3 gobo_view_normal(vec4 stored)
{
    vec3 normal = mat3(gobo_camera.view) * gobo_finite(stored).xyz;
    return dot(normal, normal) > 1e-6 ? normalize(normal) : vec3(0.0, 0.0, 1.0);
}

// The unit vector from a view-space position towards the camera.
vec3 gobo_to_camera(vec3 position)
{
    return gobo_camera.orthographic != 0u ? vec3(0.0, 0.0, 1.0) : normalize(-position);
}

// The length in the scene that spans the picture's height, at that view depth.
float gobo_view_height(float view_depth)
{
    float distance = gobo_camera.orthographic != 0u ? 1.0 : view_depth;
    return 2.0 * distance / abs(gobo_camera.projection[1][1]);
}

// This frame's UV minus last frame's, given the depth and velocity stored at `uv`. Nothing writes
// the sky's velocity, so that follows from how the camera turned.
vec2 gobo_motion(vec2 uv, float depth, vec4 velocity)
{
    if (depth > 0.0 || gobo_camera.orthographic != 0u)
        return gobo_finite(velocity).xy;
    vec4 direction = vec4(gobo_view_ray(uv), 0.0);
    vec4 now = gobo_camera.steady_view_projection * direction;
    vec4 before = gobo_camera.previous_view_projection * direction;
    return 0.5 * (now.xy / now.w - before.xy / max(before.w, 1e-3));
}

// The nearest of a texel and its four diagonal neighbours, and its depth. A pixel that history has
// smoothed holds some of the nearer side of an edge, and must move with that.
ivec2 gobo_nearest_around(sampler2D depths, ivec2 size, ivec2 centre, out float nearest)
{
    ivec2 chosen = centre = clamp(centre, ivec2(0), size - 1);
    nearest = texelFetch(depths, centre, 0).x;
    for (int i = 0; i < 4; i++) {
        ivec2 texel = clamp(centre + 2 * ivec2(i & 1, i >> 1) - 1, ivec2(0), size - 1);
        float candidate = texelFetch(depths, texel, 0).x;
        if (candidate > nearest) {
            nearest = candidate;
            chosen = texel;
        }
    }
    return chosen;
}

// How much a neighbour should count in a filter that keeps to one surface: 1 on the plane through
// `position`, falling to 0 at a hundredth or two of the picture's height from it.
float gobo_same_surface(vec3 position, vec3 normal, vec3 neighbour)
{
    const float TOLERANCE = 0.015;
    float apart = abs(dot(neighbour - position, normal));
    return max(1.0 - apart / (TOLERANCE * gobo_view_height(abs(position.z))), 0.0);
}

// How far a value that eases at `rate` per second moves towards its target in this frame. It jumps
// there after a cut and while time is held, so that a still needs no warm-up.
float gobo_easing(float rate)
{
    bool jump = (gobo_frame.flags & GOBO_FRAME_CUT) != 0u || gobo_frame.delta <= 0.0;
    return jump ? 1.0 : 1.0 - exp(-rate * gobo_frame.delta);
}

#endif
