#version 450
// Builds the tree over the sorted keys, from the leaves up (Apetrei, "Fast and Simple Agglomerative
// LBVH Construction", 2014). Node i parts the keys i and i + 1. Of the two invocations that reach a
// node, the later goes on. With the keys of an earlier frame, this only fits the boxes anew.
#include "settings.glsl"

layout(set = 0, binding = 0, std430) readonly buffer Triangles { gobo_ray_triangle triangles[]; };
layout(set = 0, binding = 1, std430) readonly buffer Keys { sorted_key keys[]; };
layout(set = 0, binding = 2, std430) coherent buffer Tree { uint root; gobo_ray_child children[]; };
// One more than the far end of the keys below the child that came first. It starts as zeros.
layout(set = 0, binding = 3, std430) buffer Ends { uint ends[]; };

// On the CPU, the atomic orders memory by itself, and Mesa 22.3 would end the loop at a barrier.
layout(constant_id = 0) const bool IS_SOFTWARE = false;

// Equal keys are told apart by their places.
uvec3 difference_at(uint i)
{
    return uvec3(keys[i].high ^ keys[i + 1u].high, keys[i].low ^ keys[i + 1u].low, i ^ (i + 1u));
}

bool is_less(uvec3 a, uvec3 b)
{
    return a.x != b.x ? a.x < b.x : a.y != b.y ? a.y < b.y : a.z < b.z;
}

void main()
{
    if (item() >= triangle_count)
        return;
    uint first = item(), last = item(), triangle = keys[item()].triangle;
    gobo_ray_triangle t = triangles[triangle];
    gobo_ray_child own = gobo_ray_child(min(t.a, min(t.b, t.c)), GOBO_RAY_LEAF | triangle, max(t.a, max(t.b, t.c)), 0u);
    while (last - first + 1u < triangle_count) {
        bool is_left = first == 0u || (last + 1u < triangle_count && is_less(difference_at(last), difference_at(first - 1u)));
        uint node = is_left ? last : first - 1u;
        children[2u * node + uint(!is_left)] = own;
        if (!IS_SOFTWARE)
            memoryBarrierBuffer();
        uint end = atomicExchange(ends[node], (is_left ? first : last) + 1u);
        if (end == 0u)
            break;
        if (!IS_SOFTWARE)
            memoryBarrierBuffer();
        first = is_left ? first : end - 1u;
        last = is_left ? end - 1u : last;
        gobo_ray_child other = children[2u * node + uint(is_left)];
        own = gobo_ray_child(min(own.low, other.low), node, max(own.high, other.high), 0u);
    }
    if (last - first + 1u == triangle_count)
        root = own.index;
}
