#version 450
#include <gobo/blocks.glsl>

layout(local_size_x = 64) in;

layout(binding = 0, std430) writeonly buffer Positions { vec4 positions[]; };
layout(binding = 1, std430) writeonly buffer Normals { vec4 normals[]; };
layout(binding = 2, std430) writeonly buffer Previous { vec4 previous[]; };

layout(push_constant) uniform Settings {
    vec3 centre;
    float radius;
};

const uvec2 CELLS = uvec2(192, 32); // around the ring, and across its tube
const float TURN = 6.2831853;

// The surface at `uv`, from 0 to 1 each way. It must stay within 1 of the origin.
vec3 shape(vec2 uv, float time)
{
    vec2 angle = TURN * uv;
    float tube = 0.2 + 0.05 * sin(8.0 * angle.x - 2.0 * time);
    vec2 outward = vec2(cos(angle.x), sin(angle.x));
    return vec3(outward * (0.75 + tube * cos(angle.y)), tube * sin(angle.y));
}

void main()
{
    // Each cell is two counter-clockwise triangles.
    const uvec2 CORNERS[6] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    uint vertex = gl_GlobalInvocationID.x, cell = vertex / 6;
    uvec2 corner = uvec2(cell % CELLS.x, cell / CELLS.x) + CORNERS[vertex % 6];
    vec2 uv = vec2(corner % CELLS) / vec2(CELLS);

    const vec2 NUDGE = vec2(0.001, 0.0);
    float time = gobo_frame.time;
    vec3 around = shape(uv + NUDGE.xy, time) - shape(uv - NUDGE.xy, time);
    vec3 across = shape(uv + NUDGE.yx, time) - shape(uv - NUDGE.yx, time);
    positions[vertex] = vec4(centre + radius * shape(uv, time), 1.0);
    normals[vertex] = vec4(normalize(cross(around, across)), 0.0);
    // Where it was a frame ago gives its velocity, which anti-aliasing and motion blur need.
    previous[vertex] = vec4(centre + radius * shape(uv, time - gobo_frame.delta), 1.0);
}
