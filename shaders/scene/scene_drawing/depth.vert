#version 450
#include <gobo/vertex_inputs.glsl>

void main()
{
    gobo_place_vertex(vec4(gobo_in_position, 1.0) * gobo_object_transform(gobo_in_object));
}
