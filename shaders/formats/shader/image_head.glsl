// Goes before a user's mainImage: the inputs that Shadertoy provides, by its names.
#include <gobo/bindings.glsl>
#include <gobo/blocks.glsl>
#include <gobo/color.glsl>

GOBO_TEXTURE(0, gobo_source)
layout(set = 0, binding = 2) uniform sampler2D iChannel0;
layout(set = 0, binding = 3) uniform sampler2D iChannel1;
layout(set = 0, binding = 4) uniform sampler2D iChannel2;
layout(set = 0, binding = 5) uniform sampler2D iChannel3;

vec3 iResolution = vec3(uintBitsToFloat(gobo_uniforms[0].xy), 1.0);
float iTime = gobo_frame.time;
float iTimeDelta = gobo_frame.delta;
float iFrameRate = gobo_frame.delta > 0.0 ? 1.0 / gobo_frame.delta : 60.0;
int iFrame = gobo_frame.number;
float iChannelTime[4] = float[](iTime, iTime, iTime, iTime);
vec3 iChannelResolution[4] = vec3[](vec3(gobo_rect(2).xy, 1.0), vec3(gobo_rect(3).xy, 1.0),
                                    vec3(gobo_rect(4).xy, 1.0), vec3(gobo_rect(5).xy, 1.0));

// A picture depends on the frame alone, so there is no pointer and no date.
const vec4 iMouse = vec4(0.0);
const vec4 iDate = vec4(0.0);
