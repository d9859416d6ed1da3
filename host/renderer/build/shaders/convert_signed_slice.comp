#version 460
#define SAMPLER isampler3D
#define COORDINATE(texel) ivec3(texel, slice)
#include "convert.glsl"
