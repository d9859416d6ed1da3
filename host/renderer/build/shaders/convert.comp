#version 460
#define SAMPLER sampler2D
#define COORDINATE(texel) (texel)
#include "convert.glsl"
