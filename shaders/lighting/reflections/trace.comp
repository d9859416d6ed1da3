#version 450
// Follows one reflected ray for each texel, skipping every cell of the pyramid whose depth range it
// misses: Uludag, "Hi-Z Screen-Space Cone-Traced Reflections" (2014). Gives the colour found times
// the confidence in it, and that confidence. `source` is the colour pyramid.
#include <gobo/noise.glsl>

#include "settings.glsl"

layout(set = 0, binding = 6) uniform sampler2D ranges;

const float BORDER = 0.06;    // of the picture, over which hits fade out
const float LOBE_SHARE = 0.8; // the tail beyond is cut off, since 16 rays cannot resolve it
const float NUDGE = 0.01;     // texels, to get into the next cell

// A GGX normal as seen from `to_camera`: Dupuy and Benyoub, "Sampling Visible GGX Normals with
// Spherical Caps" (2023).
vec3 facet_normal(vec3 n, vec3 to_camera, float alpha, vec2 noise)
{
    vec3 tangent = normalize(cross(n, abs(n.x) < 0.9 ? vec3(1.0, 0.0, 0.0) : vec3(0.0, 1.0, 0.0)));
    mat3 frame = mat3(tangent, cross(n, tangent), n);
    vec3 view = to_camera * frame;
    view = normalize(vec3(view.xy * alpha, max(view.z, 1e-3)));
    float z = (1.0 - noise.y * LOBE_SHARE) * (1.0 + view.z) - view.z;
    float angle = 6.2831853 * noise.x;
    vec3 facet = vec3(sqrt(max(1.0 - z * z, 0.0)) * vec2(cos(angle), sin(angle)), z) + view;
    return frame * normalize(vec3(facet.xy * alpha, facet.z));
}

// The ray's direction in texels and screen depth, where it is still straight; one texel long.
vec3 screen_direction(vec3 position, vec3 direction)
{
    vec4 start = gobo_camera.projection * vec4(position, 1.0);
    vec4 step = gobo_camera.projection * vec4(direction, 0.0);
    vec3 slope = (step.xyz - start.xyz / start.w * step.w) * vec3(0.5 * vec2(depth_size()), 1.0);
    slope /= max(length(slope.xy), 1e-20);
    return mix(slope, vec3(1e-20), lessThan(abs(slope), vec3(1e-20)));
}

// The distance to the first hit in texels, or 0.
float march(vec3 start, vec3 slope, vec3 direction, vec3 own_normal)
{
    vec3 ahead = step(0.0, slope);
    vec3 ends = (ahead * vec3(depth_size(), 1.0) - start) / slope;
    float end = min(ends.x, min(ends.y, ends.z));
    float t = 1.0;
    int level = 0;
    for (int i = 0; i < steps && t < end; i++) {
        float cell_size = float(1 << level);
        vec2 cell = floor((start.xy + slope.xy * t) / cell_size);
        vec2 exits = ((cell + ahead.xy) * cell_size - start.xy) / slope.xy;
        float exit = max(min(exits.x, exits.y), t);
        ivec2 texel = clamp(ivec2(cell), ivec2(0), max(depth_size() >> level, 1) - 1);
        vec2 range = texelFetch(ranges, texel, level).xy;

        vec2 crossings = (range - start.z) / slope.z;
        float enter = max(min(crossings.x, crossings.y), t);
        bool touches = range.x >= range.y && enter <= min(max(crossings.x, crossings.y), exit);
        if (touches && level > 0) {
            t = enter;
            level--;
            continue;
        }
        if (touches) {
            // Texels are flat steps, which a ray can graze on the surface that it is leaving.
            vec3 found = gobo_view_normal(normal_load(texel));
            if (dot(found, direction) < 0.0 || dot(found, own_normal) < 0.5)
                return 0.5 * (t + exit);
        }
        t = exit + NUDGE;
        level = min(level + 1, levels - 1);
    }
    return 0.0;
}

vec4 color_at(vec2 position, int level)
{
    // Some drivers give all invocations the size of the level that the first one asks for.
    ivec2 allocated = max(textureSize(source, 0) >> level, 1);
    vec4 rect = vec4(max(source_size() >> level, 1), 1.0 / vec2(allocated));
    return textureLod(source, gobo_rect_uv(rect, position / float(1 << level)), float(level));
}

vec4 reflect_from(ivec2 texel, float own_depth, float roughness)
{
    vec3 position = gobo_texel_position(texel, depth_size(), own_depth);
    vec3 n = gobo_view_normal(normal_load(texel));
    vec3 to_camera = gobo_to_camera(position);
    float alpha = roughness * roughness * smoothstep(GLOSSY.x, GLOSSY.y, roughness);
    vec2 noise = gobo_tiled_noise(texel, gobo_frame.number);
    vec3 direction = reflect(-to_camera, facet_normal(n, to_camera, alpha, noise));
    if (dot(direction, n) <= 0.0)
        direction = reflect(direction, n);

    vec3 start = vec3(vec2(texel) + 0.5, own_depth);
    vec3 slope = screen_direction(position, direction);
    float distance = march(start, slope, direction, n);
    if (distance == 0.0)
        return vec4(0.0);

    // Each ray stands for a sixteenth of the lobe, and reads a patch of about that width.
    vec2 hit = start.xy + slope.xy * distance;
    float level = clamp(log2(max(distance * alpha, 1e-3)), 0.0, float(levels - 1));
    vec4 around = mix(color_at(hit, int(level)), color_at(hit, int(ceil(level))), fract(level));
    vec3 color = around.rgb / max(around.a, 1e-4);

    // Only the borders that the ray heads for are about to cut its picture off.
    vec2 room = abs(step(0.0, slope.xy) * vec2(depth_size()) - hit) / max(abs(slope.xy), 0.05);
    float fade = min(BORDER * float(depth_size().y), distance);
    return vec4(color, 1.0) * smoothstep(0.0, fade, min(room.x, room.y));
}

void main()
{
    ivec2 texel = gobo_pixel();
    float own_depth = depth_load(texel).x;
    vec4 surface = material_load(texel);
    vec4 found = vec4(0.0);
    if (own_depth > 0.0 && traced_share(surface) > 0.0 && all(lessThan(texel, result_size())))
        found = reflect_from(texel, own_depth, surface.g);
    result_store(texel, gobo_harmless(found));
}
