#version 450
// Enlarges the occlusion without crossing depth edges, and takes the hidden ambient light away.
#include "settings.glsl"

GOBO_TEXTURE(4, ambient)
GOBO_TEXTURE(5, occlusion)

float openness(Surface s)
{
    if (occlusion_size() == result_size())
        return occlusion_load(gobo_pixel()).x;

    vec2 place = result_uv(gobo_pixel()) * vec2(occlusion_size()) - 0.5;
    vec2 spacing = vec2(depth_size()) / vec2(occlusion_size());
    vec2 sum = vec2(1e-4); // a sliver that no neighbour shows stays open
    for (int i = 0; i < 4; i++) {
        vec2 corner = floor(place) + vec2(i & 1, i >> 1);
        vec2 share = 1.01 - abs(corner - place);
        corner = clamp(corner, vec2(0.0), vec2(occlusion_size() - 1));
        ivec2 texel = ivec2((corner + 0.5) * spacing + 0.01);
        vec3 position = gobo_texel_position(texel, depth_size(), depth_load(texel).x);
        sum += vec2(occlusion_load(ivec2(corner)).x, 1.0) * share.x * share.y *
               gobo_same_surface(s.position, s.normal, position);
    }
    return sum.x / sum.y;
}

void main()
{
    vec4 color = gobo_finite(source_load(gobo_pixel()));
    Surface s = own_surface();
    if (s.depth > 0.0) {
        vec3 indirect = gobo_harmless(ambient_load(s.texel)).rgb;
        vec3 dimmed = mix(min(indirect, color.rgb), color.rgb, direct);
        color.rgb -= dimmed * (1.0 - pow(max(openness(s), 1e-4), intensity));
    }
    result_store(gobo_pixel(), color);
}
