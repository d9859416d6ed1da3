#version 450
// Lays the two blurred layers over the sharp picture.
#include "settings.glsl"

#include "lens.glsl"

GOBO_TEXTURE(4, circles)
GOBO_TEXTURE(6, back)
GOBO_TEXTURE(7, front)
GOBO_TEXTURE(8, cover)

void main()
{
    vec2 uv = result_uv(gobo_pixel());
    vec4 sharp = gobo_finite(source_load(gobo_pixel()));
    float own = circle_at(uv) * float(back_size().y);
    float blurred = blurriness(own);

    // Both layers are relative to a texel's own depth, so only texels like this pixel count.
    vec2 place = uv * vec2(back_size()) - 0.5;
    vec4 sum = 1e-9 * sharp;
    float total = 1e-9;
    for (int i = 0; i < 4; i++) {
        vec2 corner = floor(place) + vec2(i & 1, i >> 1);
        ivec2 texel = ivec2(corner);
        vec2 share = 1.0 - abs(corner - place);
        float weight = share.x * share.y * likeness(own, circles_load(texel).x);
        vec4 behind = mix(sharp, back_load(texel), blurred);
        sum += weight * (front_load(texel) + (1.0 - cover_load(texel).x) * behind);
        total += weight;
    }
    result_store(gobo_pixel(), gobo_finite(sum / total));
}
