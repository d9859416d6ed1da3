#version 450
#include "mesh.glsl"

void main()
{
    place_plain_vertex();
}
