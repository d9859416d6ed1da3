#version 450
// One step of a bitonic sort of the sprites, from the furthest to the nearest.
#include <gobo/blocks.glsl>
#include <gobo/sprite.glsl>

layout(local_size_x = 256) in;

layout(set = 0, binding = 0, std430) readonly buffer Sprites {
    gobo_sprite sprites[];
};
layout(set = 0, binding = 1, std430) buffer Order {
    uvec2 order[]; // a key, and the sprite's index
};

layout(push_constant) uniform Settings {
    uint run;    // the length of the runs that are being merged into
    uint stride; // 0: make the keys, and sort each block
    uint count;
};

const uint BLOCK = 512u;

shared uvec2 block[BLOCK];

// Positive floats order as their bits do. Padding comes last.
uvec2 entry_for(uint index)
{
    if (index >= count)
        return uvec2(0xffffffffu, index);
    float depth = -(gobo_camera.view * vec4(sprites[index].position, 1.0)).z;
    return uvec2(0x7fffffffu - (floatBitsToUint(max(depth, 0.0)) & 0x7fffffffu), index);
}

uint first_of_pair(uint pair, uint apart)
{
    return 2u * pair - (pair & (apart - 1u));
}

void arrange(inout uvec2 a, inout uvec2 b, bool rising)
{
    bool swap = (a.x > b.x || (a.x == b.x && a.y > b.y)) == rising;
    uvec2 first = swap ? b : a;
    b = swap ? a : b;
    a = first;
}

void main()
{
    if (stride >= BLOCK) {
        uint at = first_of_pair(gl_GlobalInvocationID.x, stride);
        arrange(order[at], order[at + stride], (at & run) == 0u);
        return;
    }
    uint base = gl_WorkGroupID.x * BLOCK, own = gl_LocalInvocationID.x;
    for (uint i = own; i < BLOCK; i += BLOCK / 2u)
        block[i] = stride == 0u ? entry_for(base + i) : order[base + i];
    for (uint length = stride == 0u ? 2u : run; length <= run; length *= 2u) {
        for (uint apart = min(length, BLOCK) / 2u; apart > 0u; apart /= 2u) {
            barrier();
            uint at = first_of_pair(own, apart);
            arrange(block[at], block[at + apart], ((base + at) & length) == 0u);
        }
    }
    barrier();
    for (uint i = own; i < BLOCK; i += BLOCK / 2u)
        order[base + i] = block[i];
}
