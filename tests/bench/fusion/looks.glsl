// Eight everyday effects. Each takes a pixel's colour, its place, and four parameters.
#include <gobo/color.glsl>
#include <gobo/noise.glsl>

vec3 look_0(vec3 color, ivec2 pixel, vec2 size, vec4 p) // exposure and white balance
{
    return color * p.rgb * p.a;
}

vec3 look_1(vec3 color, ivec2 pixel, vec2 size, vec4 p) // a vignette
{
    vec2 away = (vec2(pixel) + 0.5) / size - p.xy;
    return color * (1.0 - p.z * smoothstep(0.0, p.w, dot(away, away)));
}

vec3 look_2(vec3 color, ivec2 pixel, vec2 size, vec4 p) // a filmic curve
{
    return clamp(color * (p.x * color + p.y) / (color * (p.z * color + p.w) + 0.14), 0.0, 1.0);
}

vec3 look_3(vec3 color, ivec2 pixel, vec2 size, vec4 p) // saturation
{
    return max(mix(vec3(dot(color, p.rgb)), color, p.a), 0.0);
}

vec3 look_4(vec3 color, ivec2 pixel, vec2 size, vec4 p) // contrast about a grey
{
    return p.a * pow(max(color / p.a, 1e-6), p.rgb);
}

vec3 look_5(vec3 color, ivec2 pixel, vec2 size, vec4 p) // toning of the shadows
{
    return mix(color * p.rgb, color, smoothstep(0.0, p.a, gobo_luminance(color)));
}

vec3 look_6(vec3 color, ivec2 pixel, vec2 size, vec4 p) // a tint, as in the template
{
    return mix(color, p.rgb * gobo_luminance(color), p.a);
}

vec3 look_7(vec3 color, ivec2 pixel, vec2 size, vec4 p) // grain
{
    return color * (1.0 + p.rgb * (gobo_white_noise(pixel, 0) - p.a));
}
