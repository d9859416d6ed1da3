#version 450
#include <gobo/blocks.glsl>
#include <gobo/scene.glsl>

layout(local_size_x = 64) in;
layout(set = 0, binding = 0, std430) writeonly buffer Visible { uint visible[]; };

layout(push_constant) uniform Settings {
    float least_pixels;
    float margin;
};

const float HUGE = 1e30;

// One of the eight corners of an object's box, in clip space.
vec4 corner(uint object, int i, float wider)
{
    vec3 low = gobo_object_min(object) - wider, high = gobo_object_max(object) + wider;
    return gobo_camera.view_projection * vec4(mix(low, high, bvec3(i & 1, i & 2, i & 4)), 1.0);
}

// In view, x and y run from -w to w, and z from 0 to w. Each limit must let some corner in.
bool is_in_view(uint object)
{
    vec3 over_low = vec3(-HUGE), under_high = vec3(-HUGE);
    for (int i = 0; i < 8; i++) {
        vec4 clip = corner(object, i, margin);
        over_low = max(over_low, clip.xyz + vec3(clip.ww, 0.0));
        under_high = max(under_high, clip.w - clip.xyz);
    }
    return all(greaterThanEqual(min(over_low, under_high), vec3(0.0)));
}

// The longer side of the box's rectangle in the picture.
float pixels_across(uint object)
{
    vec2 least = vec2(HUGE), most = vec2(-HUGE);
    for (int i = 0; i < 8; i++) {
        vec4 clip = corner(object, i, 0.0);
        if (clip.w <= 0.0)
            return HUGE; // it reaches behind the eye
        least = min(least, clip.xy / clip.w);
        most = max(most, clip.xy / clip.w);
    }
    vec2 pixels = (most - least) * 0.5 * vec2(gobo_frame.output_size);
    return max(pixels.x, pixels.y);
}

void main()
{
    uint object = gl_GlobalInvocationID.x;
    if (object < gobo_object_count())
        visible[object] = uint(is_in_view(object) && pixels_across(object) >= least_pixels);
}
