#version 450
// Keeps the objects that lie left of x = 16 in the scene.
#include <gobo/blocks.glsl>
#include <gobo/scene.glsl>

layout(local_size_x = 64) in;
layout(set = 0, binding = 0, std430) writeonly buffer Visible { uint visible[]; };

void main()
{
    uint object = gl_GlobalInvocationID.x;
    if (object < gobo_object_count())
        visible[object] = uint(gobo_to_scene(gobo_object_max(object)).x < 16.0);
}
