#version 460
#extension GL_EXT_ray_tracing : require
layout(location = 0) rayPayloadInEXT float hit;

void main()
{
    hit = 0.0;
}
