// What the passes into and out of another host's effect share.
#include <gobo/effect.glsl>

// As in plugins/formats/common/passes.h and color.c.
const uint BOTTOM_UP = 1u, PREMULTIPLIED = 2u, OPAQUE = 4u, AS_IS = 8u;
const uint IS_DATA = 32u, IS_STRAIGHT = 64u, HAS_SOURCE = 128u;

layout(constant_id = 0) const uint FLAGS = 0u;

layout(push_constant) uniform Settings {
    float exposure;
};

bool has(uint flag)
{
    return (FLAGS & flag) != 0u;
}

// Between textures of one size this is an exact copy, which filtering would not be.
vec4 read_source()
{
    ivec2 pixel = gobo_pixel();
    if (has(BOTTOM_UP))
        pixel.y = result_size().y - 1 - pixel.y;
    return gobo_finite(source_size() == result_size() ? source_load(pixel)
                                                      : source_at(result_uv(pixel)));
}
