#version 460
#define GOBO_RAYS GOBO_RAYS_PLAIN
#include "trace.glsl"
