#version 450
#include <gobo/effect.glsl>

GOBO_TEXTURE(2, depth)
GOBO_TEXTURE(3, normal)

layout(push_constant) uniform Settings {
    vec3 haze_color;
    float half_distance;
    float frost;
};

void main()
{
    // Depth and normals have the scene's size, which need not be the picture's.
    vec2 uv = result_uv(gobo_pixel());
    ivec2 texel = ivec2(uv * vec2(depth_size()));
    float away = gobo_view_depth(depth_load(texel).x);
    float upward = normal_load(texel).y;

    vec4 color = source_load(gobo_pixel());
    vec3 cover = haze_color * color.a;
    color.rgb = mix(color.rgb, cover, frost * smoothstep(0.5, 1.0, upward));
    color.rgb = mix(cover, color.rgb, exp2(-away / half_distance));
    result_store(gobo_pixel(), color);
}
