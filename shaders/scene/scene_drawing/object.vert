#version 450
// An object as the scene has it.
#include <gobo/vertex.glsl>

void gobo_move(inout gobo_vertex vertex, float time)
{
}
