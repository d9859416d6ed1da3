// What the host gives a vertex shader after the scene data's bind_objects, however it stores the
// vertices. All is before the object's transform, with skin and morphs. A material includes
// <gobo/vertex.glsl> instead.
#ifndef GOBO_VERTEX_INPUTS_GLSL
#define GOBO_VERTEX_INPUTS_GLSL

#include <gobo/blocks.glsl>
#include <gobo/scene.glsl>

layout(location = 0) in uint gobo_in_object;
layout(location = 1) in vec3 gobo_in_position;
layout(location = 2) in vec4 gobo_in_normal;
layout(location = 3) in vec4 gobo_in_tangent;
layout(location = 4) in vec4 gobo_in_uvs;
layout(location = 5) in vec4 gobo_in_color;

invariant gl_Position;

// Puts the vertex on the screen in the same way in every pass, so that depths are equal.
void gobo_place_vertex(vec3 world_point)
{
    const vec4 NOWHERE = vec4(2.0, 2.0, 2.0, 1.0);
    gl_Position = gobo_object_is_hidden(gobo_in_object) ? NOWHERE : gobo_camera.view_projection * vec4(world_point, 1.0);
    gl_PointSize = 1.0;
}

#endif
