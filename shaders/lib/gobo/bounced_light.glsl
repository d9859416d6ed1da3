// The light that arrives at a point from all around, other than straight from the scene's lights,
// as the task bounced_light has found it. It needs the bindings of <gobo/sky_occlusion.glsl>.
//
// Probes stand on lattices whose spacings are powers of two, finer near the camera, and only where
// they are needed. A hash table finds them. Each knows the planes of the surfaces around it, so it
// lights nothing that lies behind one.
#ifndef GOBO_BOUNCED_LIGHT_GLSL
#define GOBO_BOUNCED_LIGHT_GLSL

#include <gobo/sky_occlusion.glsl>

#define gobo_probes gobo_cover_settings

// For surfaces that face along and against each axis. rgb: the irradiance over pi, times the
// pre-exposure, without the light that comes straight from the environment. a: the share of that.
struct gobo_surroundings {
    mat3x4 along, against;
};

const uint GOBO_PLANES_ACROSS = 11u; // of a probe's octahedral map
const uint GOBO_PLANE_ROWS = (GOBO_PLANES_ACROSS * GOBO_PLANES_ACROSS + 1u) / 2u;
const float GOBO_PLANE_REACH = 2.5; // in spacings
const uint GOBO_MOST_COLLISIONS = 16u;
const uint GOBO_EYE_PROBE = 0u; // stands at the camera, for points that no other probe sees
// Keeps the lattices off the round numbers at which walls stand.
const vec3 GOBO_LATTICE_SHIFT = vec3(0.3819, 0.4472, 0.2764);

bool gobo_has_bounced_light()
{
    return gobo_probes.table_bits != 0u;
}

// The lattice for a point has a spacing of two to the whole part of this.
float gobo_probe_level(vec3 position)
{
    return log2(max(distance(position, gobo_probes.eye) * gobo_probes.spacing_slope, gobo_probes.least_spacing));
}

uint gobo_probe_key(ivec3 cell, int level)
{
    uvec4 terms = uvec4(cell, level) * uvec4(0xdb4f0b91u, 0xbbe05633u, 0xa0f2ec75u, 0x89e18285u);
    return max(terms.x + terms.y + terms.z + terms.w, 1u);
}

// Where the parts of `rows` are. A software driver reads a buffer slowly, so loops are given this.
struct gobo_probe_layout {
    uint table_bits, first_light, first_plane;
};

gobo_probe_layout gobo_probe_parts()
{
    return gobo_probe_layout(gobo_probes.table_bits, gobo_probes.first_light, gobo_probes.first_plane);
}

// Where to look for a key after that many collisions.
uint gobo_probe_row(gobo_probe_layout parts, uint key, uint collisions)
{
    return ((key >> (32u - parts.table_bits)) + collisions) & ((1u << parts.table_bits) - 1u);
}

// x: the key. y: the probe's number. z: two halves: how ripe its light is, and how like that of
// the probes around it. Zeros if there is none.
uvec3 gobo_find_probe(gobo_probe_layout parts, uint key)
{
    // With a do-while loop, Mesa 22.3 loses the row of an invocation that leaves before the others.
    uvec3 row = gobo_probes.rows[gobo_probe_row(parts, key, 0u)].xyz;
    for (uint collisions = 1u; row.x != key && row.x != 0u && collisions < GOBO_MOST_COLLISIONS; collisions++)
        row = gobo_probes.rows[gobo_probe_row(parts, key, collisions)].xyz;
    return row.x == key ? row : uvec3(0u);
}

// From 1 down to nearly 0, as a point lies further behind what a probe sees in its direction.
// `offset` leads from the probe to the point, in spacings. A plane that faces much as the point's
// `normal` does is likely to be its own curved surface, and is judged less strictly. So is a probe
// whose light is `alike` with its neighbours', since a hard edge would show more than its leak.
float gobo_probe_sees(gobo_probe_layout parts, uint probe, vec3 offset, vec3 normal, float alike)
{
    const float STRICT = 0.006, LENIENT = 0.04, SOFT = 0.25, CORNER_REACH = 6.0;
    const float MARGIN = 0.02; // for walls with no thickness
    vec2 map = offset.xz / max(abs(offset.x) + abs(offset.y) + abs(offset.z), 1e-9);
    if (offset.y < 0.0)
        map = (1.0 - abs(map.yx)) * mix(vec2(1.0), vec2(-1.0), lessThan(map, vec2(0.0)));
    map = (map * 0.4999 + 0.5) * float(GOBO_PLANES_ACROSS - 1u);
    uint first = 2u * (parts.first_plane + probe * GOBO_PLANE_ROWS) + uint(map.y) * GOBO_PLANES_ACROSS + uint(map.x);
    float depth = 0.0;
    for (uint i = 0u; i < 4u; i++) {
        uint at = first + (i & 1u) + (i >> 1u) * GOBO_PLANES_ACROSS;
        vec4 plane = vec4(unpackSnorm2x16(gobo_probes.rows[at / 2u][at % 2u * 2u]),
                          unpackSnorm2x16(gobo_probes.rows[at / 2u][at % 2u * 2u + 1u]));
        vec2 shares = min(mix(CORNER_REACH, 1.5, alike) * (1.0 - abs(fract(map) - vec2(i & 1u, i >> 1u))), 1.0);
        float own = clamp(2.0 * dot(plane.xyz, normal) - 0.5, 0.0, 1.0);
        float behind = MARGIN * (1.0 - max(own, alike)) - dot(plane, vec4(offset, GOBO_PLANE_REACH));
        depth = max(depth, behind * shares.x * shares.y / (mix(STRICT, LENIENT, own) + SOFT * alike * alike));
    }
    float seen = 1.0 / (1.0 + depth * depth);
    return seen * seen * seen;
}

// One of the eight probes around a point. Those behind its surface have no weight.
struct gobo_probe_corner {
    ivec3 cell;
    vec3 offset; // for gobo_probe_sees
    float weight;
};

// A point to be lit.
struct gobo_probe_point {
    vec3 position;
    vec3 normal; // of unit length, or zero in the air
    vec3 back;   // leads to where it is seen from, and so away from the walls beside it
};

gobo_probe_corner gobo_corner_probe(gobo_probe_point point, int level, int corner)
{
    const float AHEAD = 0.2, LIFT = 0.02, BACK = 0.08;
    vec3 normal = point.normal, back = point.back * exp2(float(-level));
    vec3 place = point.position * exp2(float(-level)) + GOBO_LATTICE_SHIFT, ahead = place + AHEAD * normal;
    vec3 cell = floor(ahead) + vec3(corner & 1, corner >> 1 & 1, corner >> 2), shares = 1.0 - abs(ahead - cell);
    float side = normal == vec3(0.0) ? 1.0 : clamp(5.0 * dot(cell - place, normal), 0.0, 1.0);
    return gobo_probe_corner(ivec3(cell), place + LIFT * normal + back * (BACK / max(length(back), 2.0 * BACK)) - cell,
                             shares.x * shares.y * shares.z * side);
}

void gobo_add_probe(inout gobo_surroundings sum, gobo_probe_layout parts, uint probe, float weight)
{
    for (uint axis = 0u; axis < 3u; axis++) {
        uvec4 row = gobo_probes.rows[parts.first_light + 3u * probe + axis];
        sum.along[axis] += weight * vec4(unpackHalf2x16(row.x), unpackHalf2x16(row.y));
        sum.against[axis] += weight * vec4(unpackHalf2x16(row.z), unpackHalf2x16(row.w));
    }
}

// Fills `sum` from the lattice for `level` and the next coarser ones, and returns the share of it
// that they could not give.
float gobo_gather_probes(gobo_probe_point point, float level, int lattices, out gobo_surroundings sum)
{
    const float ENOUGH = 0.004, BLEND_FROM = 0.6, NEGLIGIBLE = 0.004;
    sum = gobo_surroundings(mat3x4(0.0), mat3x4(0.0));
    float left = 1.0, wanted = 1.0 - smoothstep(BLEND_FROM, 1.0, fract(level));
    float own_level = floor(gobo_probe_level(point.position));
    gobo_probe_layout parts = gobo_probe_parts();
    for (int i = 0; i < lattices && left > NEGLIGIBLE; i++, wanted = 1.0) {
        int lattice = int(floor(level)) + i;
        gobo_surroundings own = gobo_surroundings(mat3x4(0.0), mat3x4(0.0));
        // On a coarser lattice, a wall would pass for the point's own surface.
        vec3 own_normal = point.normal * max(1.0 - 0.6 * (float(lattice) - own_level), 0.0);
        float total = 1e-20, ripe = 0.0;
        // Half of the corners usually lie behind the surface, and lavapipe skips no branch.
        uint corners = 0u;
        for (int index = 0; index < 8; index++)
            corners |= uint(gobo_corner_probe(point, lattice, index).weight > 0.0) << index;
        for (; corners != 0u; corners &= corners - 1u) {
            gobo_probe_corner corner = gobo_corner_probe(point, lattice, findLSB(corners));
            uvec3 row = gobo_find_probe(parts, gobo_probe_key(corner.cell, lattice));
            vec2 state = unpackHalf2x16(row.z);
            float weight = corner.weight * state.x * gobo_probe_sees(parts, row.y, corner.offset, own_normal, state.y);
            if (weight > 0.0)
                gobo_add_probe(own, parts, row.y, weight);
            total += weight;
            ripe += weight * state.x;
        }
        float share = left * wanted * (ripe / total) * min(total / ENOUGH, 1.0);
        sum.along += own.along * (share / total);
        sum.against += own.against * (share / total);
        left -= share;
    }
    return left;
}

// `normal` is the surface's without its normal map, or zero for a point in the air.
gobo_surroundings gobo_surroundings_at(vec3 position, vec3 normal)
{
    gobo_surroundings sum;
    bool in_air = normal == vec3(0.0);
    float level = gobo_probe_level(position);
    gobo_probe_point point = gobo_probe_point(position, normal, gobo_probes.eye - position);
    float left = gobo_gather_probes(point, in_air ? level + 1.0 : level, in_air ? 2 : 3, sum);
    gobo_add_probe(sum, gobo_probe_parts(), GOBO_EYE_PROBE, left);
    return sum;
}

// For a surface that faces `normal`. The part that is odd in the normal is exactly linear, and the
// even part is nearly a sum of squares. Strong light from one side would take that below zero.
vec4 gobo_surroundings_for(gobo_surroundings around, vec3 normal)
{
    const float LEAST = 0.4;
    vec3 squares = normal * normal;
    vec4 blend = around.along * (squares * step(0.0, normal)) + around.against * (squares * step(normal, vec3(0.0)));
    vec4 light = max(0.5 * (around.along * (squares + normal) + around.against * (squares - normal)), LEAST * blend);
    return vec4(light.rgb, min(light.a, 1.0));
}

// Likewise for a reflection along `mirror`, which sees nothing of its own surface.
vec4 gobo_surroundings_mirrored(gobo_surroundings around, vec3 normal, vec3 mirror)
{
    vec3 direction = normalize(mirror + normal * (1.0 - dot(mirror, normal)));
    vec4 light = gobo_surroundings_for(around, direction);
    float open = min(light.a / (0.5 + 0.5 * max(dot(direction, normal), 0.0)), 1.0);
    return vec4(light.rgb * (1.001 - open) / (1.001 - light.a), open);
}

// Joins either with what the environment would give if nothing were in its way.
vec3 gobo_surrounding_light(vec4 surroundings, vec3 environment)
{
    return surroundings.rgb + surroundings.a * environment;
}

#endif
