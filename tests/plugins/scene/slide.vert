#version 450
#include <gobo/vertex.glsl>

GOBO_VERTEX_VALUES { float speed; } slide;

void gobo_move(inout gobo_vertex vertex, float time)
{
    vertex.position.x += slide.speed * time;
}
