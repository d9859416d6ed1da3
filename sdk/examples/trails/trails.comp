#version 450
#include <gobo/effect.glsl>

GOBO_TEXTURE(2, previous)
GOBO_IMAGE(3, next)

layout(push_constant) uniform Settings {
    float keep;
};

void main()
{
    // By UV, since the last frame can have had another resolution.
    vec4 past = previous_at(result_uv(gobo_pixel()));
    vec4 color = mix(source_load(gobo_pixel()), past, keep);
    result_store(gobo_pixel(), color);
    next_store(gobo_pixel(), color);
}
