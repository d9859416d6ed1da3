#version 450
// Sets the bit of each object that a view can see. The view after the cameras' has all of theirs.
#include "list.glsl"
#include "object.glsl"

layout(set = 0, binding = 2, std430) readonly buffer object_block OBJECTS;
layout(set = 0, binding = 3, std430) readonly buffer plane_block { vec4 planes[]; };
layout(set = 0, binding = 4, std430) readonly buffer source_block { uint source[]; };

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
    uint object = slots[slot], view = gl_WorkGroupID.y;
    if (objects.rows[object].hidden != 0)
        return false;
    uint first = view < camera_count ? view : 0, end = min(view + 1, camera_count);
    for (uint camera = first; camera < end; camera++)
        if (camera_sees(camera, objects.rows[object].low, objects.rows[object].high))
            return true;
    return false;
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
