#version 450
#include <gobo/effect.glsl>

GOBO_TEXTURE(2, depth)
GOBO_TEXTURE(3, velocity)

layout(push_constant) uniform Settings {
    vec4 seen_by_c;
    int fact;
};

void main()
{
    ivec2 pixel = gobo_pixel();
    float z = depth_load(pixel).r;
    vec3 facts[] = vec3[](
        source_load(pixel).rgb,
        seen_by_c.xyz,
        vec3(gobo_frame.number, gobo_frame.time, gobo_frame.output_size.x),
        vec3(gobo_camera.position.z, gobo_camera.near_plane, gobo_camera.far_plane),
        gobo_world_position(result_uv(pixel), z),
        vec3(z, velocity_load(pixel).xy),
        vec3(source_size(), seen_by_c.w));
    result_store(pixel, vec4(facts[fact], 1.0));
}
