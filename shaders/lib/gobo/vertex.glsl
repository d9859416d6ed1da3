// A material's vertex shader. It includes this, which has main(), and defines
//     void gobo_move(inout gobo_vertex vertex, float time)
// That runs twice: for this frame, and with the last frame's time and position, for velocity.
#ifndef GOBO_VERTEX_GLSL
#define GOBO_VERTEX_GLSL

#include <gobo/direction.glsl>
#include <gobo/vertex_inputs.glsl>
#include <gobo/vertex_outputs.glsl>

// The material's `push`:  GOBO_VERTEX_VALUES { vec3 direction; float strength; } wind;
#define GOBO_VERTEX_VALUES layout(set = 0, binding = 22, std430) readonly buffer gobo_vertex_values

struct gobo_vertex {
    vec3 position; // in the world, with skin and morphs
    vec3 normal;   // likewise, of unit length; zero if the mesh has none
    vec4 tangent;
    vec4 uvs;
    vec4 color;
    // Changes to these two have no effect.
    vec3 local_position; // before the object's transform
    uint object;         // for <gobo/scene.glsl>, such as gobo_object_min(vertex.object)
};

void gobo_move(inout gobo_vertex vertex, float time);

void main()
{
    uint object = gobo_in_object;
    mat3x4 world = gobo_object_transform(object);
    vec3 normal = gobo_in_normal.xyz, along = gobo_in_tangent.xyz;
    float handedness = gobo_turn_frame(world, normal, along);
    gobo_vertex now = gobo_vertex(vec4(gobo_in_position, 1.0) * world, normal,
                                  vec4(along, gobo_in_tangent.w * handedness), gobo_in_uvs,
                                  gobo_in_color, gobo_in_position, object);
    gobo_vertex before = now;
    if (gobo_object_has_moved(object))
        before.position = gobo_previous_point(object, gl_VertexIndex, gobo_in_position);
    gobo_move(now, gobo_frame.time);
    gobo_move(before, gobo_frame.time - gobo_frame.delta);

    gobo_place_vertex(now.position);
    gobo_position = now.position;
    gobo_vertex_normal = now.normal;
    gobo_vertex_tangent = now.tangent;
    gobo_uvs = now.uvs;
    gobo_vertex_color = now.color;
    gobo_previous_position = before.position;
    gobo_object_id = object + 1;
    gobo_object_scale = sqrt(world[0] * world[0] + world[1] * world[1] + world[2] * world[2]).xyz;
}

#endif
