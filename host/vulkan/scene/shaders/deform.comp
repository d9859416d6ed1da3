#version 450
// Morphs and then skins vertices, from a primitive's into an object's own. See geometry.c.
layout(local_size_x = 64) in;
#include <gobo/direction.glsl>
#include "kernel.glsl"

const uint NONE = 0xffffffffu;

struct deform_job {
    uint first_thread, source, target, vertex_count;
    uint skin, influences, first_joint;
    uint position_morphs, normal_morphs, tangent_morphs, target_count, first_weight;
};

struct point { float x, y, z; };
struct vertex { uint normal_xy, normal_z, tangent, rest[6]; };

layout(set = 0, binding = 0, std430) buffer position_block { point positions[]; };
layout(set = 0, binding = 1, std430) buffer vertex_block { vertex vertices[]; };
layout(set = 0, binding = 2, std430) writeonly buffer previous_block { point previous[]; };
layout(set = 0, binding = 3, std430) readonly buffer rig_block { float rigs[]; };
layout(set = 0, binding = 4, std430) readonly buffer joint_block { mat3x4 joints[]; };
layout(set = 0, binding = 5, std430) readonly buffer weight_block { float weights[]; };
layout(set = 0, binding = 6, std430) readonly buffer job_block { deform_job jobs[]; };
layout(push_constant) uniform push_block { uint thread_count, job_count; };

deform_job job_of(uint thread)
{
    uint low = 0, high = job_count;
    while (high - low > 1) {
        uint middle = (low + high) / 2;
        if (jobs[middle].first_thread <= thread)
            low = middle;
        else
            high = middle;
    }
    return jobs[low];
}

vec3 morph_offset(uint array, uint element)
{
    if (array == NONE)
        return vec3(0.0);
    uint at = array + 3 * element;
    return vec3(rigs[at], rigs[at + 1], rigs[at + 2]);
}

void main()
{
    if (thread_index() >= thread_count)
        return;
    deform_job job = job_of(thread_index());
    uint index = thread_index() - job.first_thread;
    point rest = positions[job.source + index];
    vertex packed = vertices[job.source + index];
    vec3 position = vec3(rest.x, rest.y, rest.z);
    vec3 normal = vec3(unpackSnorm2x16(packed.normal_xy), unpackSnorm2x16(packed.normal_z).x);
    vec4 tangent = unpackSnorm4x8(packed.tangent);

    for (uint target = 0; target < job.target_count; target++) {
        float weight = weights[job.first_weight + target];
        if (weight == 0.0)
            continue;
        uint element = target * job.vertex_count + index;
        position += weight * morph_offset(job.position_morphs, element);
        normal += weight * morph_offset(job.normal_morphs, element);
        tangent.xyz += weight * morph_offset(job.tangent_morphs, element);
    }

    mat3x4 skin = mat3x4(job.influences == 0 ? 1.0 : 0.0);
    for (uint i = 0; i < job.influences; i++) {
        uint at = job.skin + 2 * (index * job.influences + i);
        skin += joints[job.first_joint + uint(rigs[at])] * rigs[at + 1];
    }
    position = vec4(position, 1.0) * skin;
    vec3 along = tangent.xyz;
    float handedness = gobo_turn_frame(skin, normal, along);

    packed.normal_xy = packSnorm2x16(normal.xy);
    packed.normal_z = packSnorm2x16(vec2(normal.z, 0.0));
    packed.tangent = packSnorm4x8(vec4(along, tangent.w * handedness));
    previous[job.target + index] = positions[job.target + index];
    positions[job.target + index] = point(position.x, position.y, position.z);
    vertices[job.target + index] = packed;
}
