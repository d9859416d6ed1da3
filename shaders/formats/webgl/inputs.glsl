// What every format's inputs are made of. plugins/formats/webgl/frame.c fills gobo_uniforms.
// A user's code follows in the same scope, so each name here starts with gobo_.
#include <gobo/blocks.glsl>

vec2 gobo_target_size = uintBitsToFloat(gobo_uniforms[0].xy);
int gobo_pass_number = int(gobo_uniforms[0].z);
int gobo_frame_number = int(gobo_uniforms[0].w);
vec4 gobo_mouse = uintBitsToFloat(gobo_uniforms[1]);

// So that a frame can be rendered again, the clock starts at midnight on 1 January 2000.
const float gobo_year = 2000.0;
float gobo_time_of_day = mod(gobo_frame.time, 24.0 * 60.0 * 60.0);

// What texture2DRect() becomes.
vec4 gobo_texture_rect(sampler2D image, vec2 pixel)
{
    return texture(image, pixel / vec2(textureSize(image, 0)));
}

// What pow() with an odd whole exponent becomes.
float gobo_odd_power(float base, float exponent)
{
    return sign(base) * pow(abs(base), exponent);
}
