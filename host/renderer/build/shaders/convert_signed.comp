#version 460
#define SAMPLER isampler2D
#define COORDINATE(texel) (texel)
#include "convert.glsl"
