#version 450
// A small picture of any texture, in one cell of the overlay's atlas.
#include <gobo/bindings.glsl>
#include <gobo/color.glsl>

layout(local_size_x = 8, local_size_y = 8) in;

GOBO_TEXTURE(0, source)
GOBO_IMAGE(1, atlas)

// As in previews.c.
const uint COLOR = 0u, LIGHT = 1u, GREY = 2u, DEPTH = 3u, SIGNED = 4u;
const int TAPS = 2; // along each side of a pixel
const float EXPOSURE = 0.8;
const float DEPTH_CURVE = 0.6; // reversed depth is crowded near 0

layout(push_constant) uniform Settings {
    ivec2 corner, size;
    uint look;
};

// Narkowicz's fit of the ACES curve.
vec3 filmic(vec3 x)
{
    return x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14);
}

vec3 shown(vec4 texel)
{
    switch (look) {
    case LIGHT: return filmic(max(texel.rgb, 0.0) * EXPOSURE);
    case GREY: return texel.rrr;
    case DEPTH: return vec3(pow(clamp(texel.r, 0.0, 1.0), DEPTH_CURVE));
    case SIGNED: return gobo_from_srgb(texel.rgb * 0.5 + 0.5);
    default: return texel.rgb;
    }
}

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, size)))
        return;
    vec3 sum = vec3(0.0);
    for (int i = 0; i < TAPS * TAPS; i++) {
        vec2 uv = (vec2(pixel) + (vec2(i % TAPS, i / TAPS) + 0.5) / float(TAPS)) / vec2(size);
        sum += clamp(shown(gobo_finite(source_at(uv))), 0.0, 1.0);
    }
    atlas_store(corner + pixel, vec4(gobo_to_srgb(sum / float(TAPS * TAPS)), 1.0));
}
