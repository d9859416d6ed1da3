#version 460
#define SAMPLER usampler3D
#define COORDINATE(texel) ivec3(texel, slice)
#include "convert.glsl"
