#version 460
#define GOBO_RAYS GOBO_RAYS_HARDWARE
#include "trace.glsl"
