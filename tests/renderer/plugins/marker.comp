#version 450
#include <gobo/effect.glsl>

GOBO_TEXTURE(2, own)
GOBO_IMAGE(3, history)
GOBO_TEXTURE(4, previous)

layout(binding = 5) uniform Settings {
    float version;
};

void main()
{
    ivec2 pixel = gobo_pixel();
    result_store(pixel, vec4(source_load(pixel).r, version, own_load(pixel).r, 1));
    history_store(pixel, previous_load(pixel) + 1);
}
