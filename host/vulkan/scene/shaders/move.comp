#version 450
// Gives objects their new places, and keeps the old ones for velocity.
layout(local_size_x = 64) in;
#include "kernel.glsl"
#include <gobo/object_row.glsl>

struct object_move {
    mat3x4 world;
    vec3 low;
    uint object;
    vec3 high;
    uint hidden;
};

layout(set = 0, binding = 0, std430) buffer object_block { GOBO_STORED_OBJECTS } objects;
layout(set = 0, binding = 1, std430) readonly buffer move_block { object_move moves[]; };
layout(push_constant) uniform push_block { uint count, stamp, moving; };

void main()
{
    uint index = thread_index();
    if (index == 0)
        objects.stamp = moving != 0 ? stamp : 0;
    if (index >= count)
        return;
    object_move move = moves[index];
    mat3x4 previous = objects.rows[move.object].world;
    objects.rows[move.object] = gobo_stored_object(move.world, previous, move.low, stamp, move.high, move.hidden);
}
