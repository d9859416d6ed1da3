#version 450
#include "place.glsl"

void main()
{
    place_vertex(objects.rows[object].world);
}
