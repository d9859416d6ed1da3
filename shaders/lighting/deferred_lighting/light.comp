#version 450
#include "deferred.glsl"
