#version 460
// Places every vertex of the grid in the world.
#include "grid.glsl"

layout(set = 0, binding = 1, std430) writeonly buffer Positions {
    vec4 positions[];
};

layout(push_constant) uniform Settings {
    vec3 eye;
    float reach; // the volume holds all the shadow within this distance of the eye
};

void main()
{
    ivec2 vertex = ivec2(gl_GlobalInvocationID.xy);
    if (max(vertex.x, vertex.y) > CELLS)
        return;
    float bottom = min((gobo_camera.view * vec4(eye, 1.0)).z - reach, gobo_view_position(vec2(0.5), 0.0).z);
    vec2 uv = (vec2(vertex * map_size() / CELLS) + 0.5) / vec2(map_size());
    float depth = depth_of(vertex);
    vec3 position = gobo_view_position(uv, depth);
    if (depth == BOTTOM)
        position.z = bottom;
    positions[index_of(vertex)] = gobo_camera.inverse_view * vec4(position, 1.0);
    if (vertex == ivec2(0))
        positions[HUB] = gobo_camera.inverse_view * vec4(gobo_view_position(vec2(0.5), 0.0).xy, bottom, 1.0);
}
