// iChannel0: Buffer A, nearest, repeat
// iChannel1 = sky.jpg, cubemap, vflip
#iChannel2 "file://./noise.bin"
#iChannel2::WrapMode "Clamp"
#version 300 es
#extension GL_OES_standard_derivatives : enable
#pragma stage before_tonemap
#include <gobo/color.glsl>
#define F(x) /* a
 b */ x
precision highp float;
uniform vec3 tint = vec3(1. / 2.), other /* = vec3(1) */; // [color] A tint
uniform float level; // [0, 1e1] // = 0.5; // How much
uniform sampler2D mask;
struct S { float buffer[2]; } s, t[3];
float[2] f(out S a[2], const int) { for (float i, j = 1.; ; ) { S u; float[2] v; } F(); }
vec4 transition(vec2 uv) { const float k = pow(2., 3.); return getFromColor(uv); }
void mainImage(out vec4 o, vec2 p) { o = iMouse * iChannelResolution[GL_ES].x; }
