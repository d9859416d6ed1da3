#version 450
#define WITH_AMBIENT
#include "deferred.glsl"
