#version 450
#include <gobo/lighting.glsl>
#include <gobo/scene_outputs.glsl>

layout(push_constant) uniform Settings {
    vec3 stripe_color;
    float spacing;
};

// Changes the surface that the object's own glTF material gives.
void paint(inout gobo_surface surface)
{
    // The stripes' edges are a pixel wide, however far away they are.
    float phase = gobo_to_scene(surface.position).y / spacing;
    float edge = max(fwidth(phase), 1e-5);
    float stripe = smoothstep(-edge, edge, 0.2 - abs(fract(phase) - 0.5));
    surface.base_color = mix(surface.base_color, stripe_color, stripe);
}

void main()
{
    gobo_surface surface = gobo_gltf_surface();
    paint(surface);
    gobo_shading shading = gobo_shade(surface);
    gobo_write_scene_outputs(surface);
    gobo_out_ambient = vec4(shading.ambient, 1.0);
    gobo_out_color = vec4(shading.color, 1.0) * surface.alpha;
}
