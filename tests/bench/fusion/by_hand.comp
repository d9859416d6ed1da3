#version 450
// The eight effects and the conversion to sRGB bytes, as one would write them for this chain alone.
#include "looks.glsl"

layout(local_size_x = 16, local_size_y = 16) in;
layout(set = 0, binding = 0) uniform sampler2D source;
layout(set = 0, binding = 1, rgba8) uniform writeonly image2D result;

layout(push_constant) uniform Settings {
    vec4 amounts[8];
};

layout(constant_id = 0) const int WIDTH = 1;
layout(constant_id = 1) const int HEIGHT = 1;

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    vec2 size = vec2(WIDTH, HEIGHT);
    if (pixel.x >= WIDTH || pixel.y >= HEIGHT)
        return;
    vec4 color = texelFetch(source, pixel, 0);
    color.rgb = look_0(color.rgb, pixel, size, amounts[0]);
    color.rgb = look_1(color.rgb, pixel, size, amounts[1]);
    color.rgb = look_2(color.rgb, pixel, size, amounts[2]);
    color.rgb = look_3(color.rgb, pixel, size, amounts[3]);
    color.rgb = look_4(color.rgb, pixel, size, amounts[4]);
    color.rgb = look_5(color.rgb, pixel, size, amounts[5]);
    color.rgb = look_6(color.rgb, pixel, size, amounts[6]);
    color.rgb = look_7(color.rgb, pixel, size, amounts[7]);
    if (color.a > 0.0 && color.a < 1.0)
        color.rgb /= color.a;
    imageStore(result, pixel, vec4(gobo_to_srgb(clamp(color.rgb, 0.0, 1.0)), color.a));
}
