#version 460
#define SAMPLER sampler3D
#define COORDINATE(texel) ivec3(texel, slice)
#include "convert.glsl"
