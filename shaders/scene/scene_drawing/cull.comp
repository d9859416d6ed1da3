#version 450
// Sets the bit of each object that a view can see. The view after the cameras' has all of theirs.
#include "list.glsl"
#include <gobo/scene.glsl>

layout(set = 0, binding = 2, std430) readonly buffer plane_block { vec4 planes[]; };
layout(set = 0, binding = 3, std430) readonly buffer source_block { uint source[]; };
layout(set = 0, binding = 4, std430) readonly buffer mask_block { uint mask[]; };       // a bit per object
layout(set = 0, binding = 5, std430) readonly buffer visible_block { uint visible[]; }; // a word per object

const uint WORDS = gl_WorkGroupSize.x / 32;
shared uint bits[WORDS];

bool camera_sees(uint camera, vec3 low, vec3 high)
{
    bool seen = true;
    for (uint i = 0; i < 6; i++) {
        vec4 plane = planes[6 * camera + i];
        vec3 corner = mix(low, high, greaterThan(plane.xyz, vec3(0.0)));
        seen = seen && dot(plane.xyz, corner) + plane.w >= 0.0;
    }
    return seen;
}

bool is_kept(uint slot)
{
    if (slot >= slot_count || (source_at != NONE && (source[source_at + slot / 32] >> slot % 32 & 1) == 0))
        return false;
    uint object = object_in(slot), view = gl_WorkGroupID.y;
    if (gobo_object_is_hidden(object) || (has_mask != 0 && (mask[object / 32] >> object % 32 & 1) == 0) ||
        (has_visible != 0 && visible[object] == 0))
        return false;
    float margin = displacements[order[slot] >> OBJECT_BITS];
    uint first = view < camera_count ? view : 0, end = min(view + 1, camera_count);
    for (uint camera = first; camera < end; camera++)
        if (camera_sees(camera, gobo_object_min(object) - margin, gobo_object_max(object) + margin))
            return true;
    return camera_count == 0;
}

void main()
{
    uint slot = thread_index(), word = gl_LocalInvocationID.x / 32;
    if (slot % 32 == 0)
        bits[word] = 0;
    barrier();
    if (is_kept(slot))
        atomicOr(bits[word], 1u << slot % 32);
    barrier();
    if (slot % 32 == 0 && slot <= slot_count)
        list[section() + slot / 32] = bits[word];
}
