#version 460
#define GOBO_RAYS GOBO_RAYS_TEXTURED
#include "trace.glsl"
