// What the passes of bounced_light share. The buffers are those of bounced_light.c.
#define GOBO_SKY_OCCLUSION_BINDING 0
#include <gobo/blocks.glsl>
#include <gobo/bounced_light.glsl>

// A probe's light is the mean of one batch of rays from each of the last WINDOW frames. The batches
// repeat, so the light of a scene that stands still is exactly constant.
const uint WINDOW = 16u;
// A probe goes once it has not been asked for in this many frames. The requests repeat too.
const uint LIFETIME = WINDOW + 4u;
const uint NO_ROW = 0xffffffffu;

layout(constant_id = 8) const uint CAPACITY = 1u;

layout(push_constant) uniform Settings {
    vec3 eye;
    float spacing_slope;
    float least_spacing;
    uint table_bits;
    uint batch;  // of this frame
    uint frames; // since the probes were last dropped; 0: they are now
    uint objects_version;
    uint requests_around; // how many rays look for surfaces outside the view
    float scene_reach;
};

struct probe {
    ivec3 cell;
    int level;
    uint row;      // in this frame's table
    uint wanted;   // for how many more frames it lives; 0: its number is free
    uint used;     // and for how many it is traced, since a point that it lights can see it
    uint batches;  // a bit for each that it holds
    uint surveyed; // the objects_version of its planes
    uint state;    // as in its row
    mat3x4 mean[2]; // as in gobo_surroundings
};

// Light that a batch found for one face. Halves: rgb; floats: the environment's luminance that
// was seen, and all of it.
struct batch_face {
    uvec2 light;
    vec2 sky;
};

layout(set = 0, binding = 2, std430) buffer Probes { probe probes[]; };
layout(set = 0, binding = 3, std430) buffer Lists {
    uint free_count, taken;
    uint surveys, traces;
    uint lists[]; // the free numbers, the probes to survey, and those to trace
};
const uint FIRST_SURVEY = CAPACITY, FIRST_TRACE = 2u * CAPACITY;

// A place that needs light from the lattices `level` to `level` + `lattices` - 1.
struct request {
    vec3 position;
    int level;
    vec3 normal;
    int lattices;
};

gobo_probe_corner corner_of(request it, int index)
{
    return gobo_corner_probe(gobo_probe_point(it.position, it.normal, eye - it.position), it.level + index / 8, index % 8);
}

vec3 position_of(uint number)
{
    return number == GOBO_EYE_PROBE ? eye : (vec3(probes[number].cell) - GOBO_LATTICE_SHIFT) * exp2(float(probes[number].level));
}

// The point `index` of Roberts' R2 sequence, of which any run covers the unit square evenly.
vec2 even_point(uint index, uvec2 shift)
{
    return vec2(index * uvec2(3242174889u, 2447445414u) + shift >> 8u) / 16777216.0;
}
