#version 450
#define CHOSEN_SLOT 4
#include <gobo/effect.glsl>
#include <gobo/noise.glsl>
#include <gobo/screen.glsl>

#include "chosen.glsl"

GOBO_TEXTURE(2, depth)
layout(set = 0, binding = 3) uniform usampler2D ids;

layout(push_constant) uniform Settings {
    float width;
};

const int DIRECTIONS = 12, STEPS = 3, HALVINGS = 5;
const float USUAL_SHARE = 0.02, LARGEST_SHARE = 0.15; // of the picture's height

uint id_at(vec2 place)
{
    return texelFetch(ids, clamp(ivec2(place), ivec2(0), depth_size() - 1), 0).x;
}

vec3 position_at(vec2 place)
{
    ivec2 texel = clamp(ivec2(place), ivec2(0), depth_size() - 1);
    return gobo_texel_position(texel, depth_size(), depth_load(texel).x);
}

// How far along `ray` the first other object lies, from 0 to 1, or 0 if none does.
float find_border(vec2 place, vec2 ray, uint own)
{
    float inside = 0.0, outside = 0.0;
    for (int i = 1; i <= STEPS && outside == 0.0; i++) {
        float share = float(i) / float(STEPS);
        if (id_at(place + ray * share) == own)
            inside = share;
        else
            outside = share;
    }
    for (int i = 0; i < HALVINGS && outside > 0.0; i++) {
        float middle = 0.5 * (inside + outside);
        if (id_at(place + ray * middle) == own)
            inside = middle;
        else
            outside = middle;
    }
    return outside;
}

void main()
{
    vec4 color = source_load(gobo_pixel());
    vec2 size = vec2(depth_size()), place = floor(result_uv(gobo_pixel()) * size) + 0.5;
    uint own = id_at(place);
    vec3 position = position_at(place);
    float height = gobo_view_height(-position.z);
    float reach = width > 0.0 ? min(width, LARGEST_SHARE * height) : USUAL_SHARE * height;

    // Each direction that finds a seam offers the colour as far beyond it. A border with a step in
    // depth is a silhouette, and no seam.
    vec4 beyond = vec4(0.0);
    float total = 0.0, nearest = 0.0;
    float turn = gobo_camera.jitter == vec4(0.0) ? 0.0 : gobo_even_noise(gobo_pixel(), gobo_frame.number);
    for (int i = 0; i < DIRECTIONS && own != 0u && is_chosen(own - 1u); i++) {
        float angle = 6.2831853 * (float(i) + turn) / float(DIRECTIONS);
        vec2 along = vec2(cos(angle), sin(angle)), ray = along * (reach / height * size.y);
        float share = find_border(place, ray, own);
        vec2 border = place + ray * share, mirrored = place + 2.0 * ray * share;
        uint other = id_at(border);
        if (share == 0.0 || other == 0u || !is_chosen(other - 1u) || id_at(mirrored) != other)
            continue;
        float gap = distance(position_at(border), position_at(border - along));
        float slack = 0.25 * reach + 4.0 * height / size.y;
        float closeness = (1.0 - share) * (1.0 - smoothstep(slack, 2.0 * slack, gap));
        float weight = closeness * closeness * closeness;
        beyond += weight * gobo_finite(source_load(ivec2(mirrored / size * vec2(source_size()))));
        total += weight;
        nearest = max(nearest, closeness);
    }
    // Both sides are half and half at the seam, and the fade's slope is zero where it ends.
    result_store(gobo_pixel(), total > 0.0 ? mix(color, beyond / total, smoothstep(0.0, 2.0, nearest)) : color);
}
