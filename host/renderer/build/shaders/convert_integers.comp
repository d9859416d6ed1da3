#version 460
#define SAMPLER usampler2D
#define COORDINATE(texel) (texel)
#include "convert.glsl"
