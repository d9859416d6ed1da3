// One mip of a cube from the one above: a read where four texels meet is their mean.
#version 450
#include "cube.glsl"

layout(set = 0, binding = 0) uniform samplerCube source;

void main()
{
    cube_store(textureLod(source, cube_direction(vec2(0.5)), 0.0));
}
