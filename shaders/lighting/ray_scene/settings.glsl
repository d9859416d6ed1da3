// What the passes of ray_scene share. A work group has 256 invocations.
#include <gobo/ray_data.glsl>

const uint GROUP = 256u;
layout(local_size_x = GROUP) in;

layout(push_constant) uniform Settings {
    GOBO_RAY_SETTINGS
    vec3 corner; // of a cube around the scene
    float scale; // from the world to that cube
    uint digit;  // of the keys, that this pass sorts by
};

// Work is dispatched in rows, since a device need not take more than 65,535 groups in one.
uint item()
{
    return gl_GlobalInvocationID.y * gl_NumWorkGroups.x * GROUP + gl_GlobalInvocationID.x;
}

// xy: a key's low and high bits. z: its triangle.
struct sorted_key {
    uint low, high, triangle;
};
