// The shadow of a sun that has a size: sharp at a caster's foot, and softer with distance
// (Fernando, "Percentage-Closer Soft Shadows", 2005).
#ifndef GOBO_SOFT_SHADOW_GLSL
#define GOBO_SOFT_SHADOW_GLSL

#include <gobo/blocks.glsl>
#include <gobo/noise.glsl>
#include <gobo/shadow.glsl>

// A point of a surface, in a cascade's clip space.
struct gobo_receiver {
    uint view;
    vec3 clip;
    vec3 per_unit; // of clip space, for a unit of the world along each of its axes
    vec2 slope;    // how far the surface comes towards the light, for a unit across
};

// The place in the maps of the point that lies `across` from the receiver, on its surface or at least
// `ahead` nearer to the light. False outside the cascade.
bool gobo_soft_place(gobo_receiver r, vec2 across, float ahead, out vec4 place)
{
    vec3 clip = r.clip + r.per_unit * vec3(across, max(dot(across, r.slope), ahead));
    vec4 tile = gobo_shadows.views[r.view].tile;
    place = vec4(tile.xy + clip.xy * tile.zw, gobo_shadows.views[r.view].layer, max(clip.z, 0.0));
    return max(abs(clip.x), abs(clip.y)) < gobo_shadows.views[r.view].limit;
}

float gobo_soft_tap(gobo_receiver r, vec2 across, float ahead)
{
    vec4 place;
    return gobo_soft_place(r, across, ahead, place) ? gobo_shadow_tap(place) : 1.0;
}

// The sharpest cascade that has room for the widest penumbra.
gobo_receiver gobo_receiver_at(uint light, vec3 position, vec3 normal)
{
    const float LEAST_FACING = 0.05;
    vec3 toward = -gobo_lights.items[light].direction;
    normal = faceforward(normal, -toward, normal);
    float facing = max(dot(normal, toward), LEAST_FACING);
    vec3 lift = normal * gobo_shadows.normal_bias + toward * gobo_shadows.depth_bias;
    uvec2 views = gobo_shadows.lights[light];
    gobo_receiver r;
    for (uint view = views.x; view < views.x + views.y; view++) {
        mat4 matrix = gobo_shadows.views[view].matrix;
        mat3 axes = transpose(mat3(matrix));
        r.view = view;
        r.clip = (matrix * vec4(position + lift * gobo_shadows.views[view].texel, 1.0)).xyz;
        r.per_unit = vec3(length(axes[0]), length(axes[1]), length(axes[2]));
        r.slope = -(normal * axes).xy / (r.per_unit.xy * facing);
        float widest = gobo_lights.items[light].spread * (1.0 - r.clip.z) / r.per_unit.z;
        vec2 reach = abs(r.clip.xy) + widest * r.per_unit.xy;
        if (max(reach.x, reach.y) < gobo_shadows.views[view].limit && abs(r.clip.z - 0.5) < 0.5)
            break;
    }
    return r;
}

// For a directional light with a `spread`. Its noise is meant for temporal anti-aliasing.
vec3 gobo_soft_shadow(uint light, vec3 position, vec3 normal, bool tinted)
{
    const int SEARCHES = 24, HALVINGS = 5, TAPS = 32;
    const float GOLDEN_ANGLE = 2.39996323, TURN = 6.2831853;
    if (!gobo_has_shadow(light))
        return vec3(1.0);
    gobo_receiver r = gobo_receiver_at(light, position, normal);
    float spread = gobo_lights.items[light].spread, furthest = (1.0 - r.clip.z) / r.per_unit.z;
    float texel = gobo_shadows.views[r.view].texel;
    vec4 seen = gobo_camera.view_projection * vec4(position, 1.0);
    ivec2 pixel = ivec2((seen.xy / seen.w * 0.5 + 0.5) * vec2(gobo_frame.scene_size));
    int frame = gobo_camera.jitter == vec4(0.0) ? 0 : gobo_frame.number;
    vec2 noise = vec2(gobo_even_noise(pixel, frame), gobo_white_noise(pixel, frame).x);

    // The maps can only be compared with, so a caster's distance is found by halving. Only one
    // within the cone towards the sun counts.
    vec2 casters = vec2(0.0);
    for (int i = 0; i < SEARCHES; i++) {
        float low = furthest * max(float(i) - noise.y, 0.0) / float(SEARCHES), high = furthest;
        float angle = TURN * noise.x + GOLDEN_ANGLE * float(i);
        vec2 across = low * spread * vec2(cos(angle), sin(angle));
        if (gobo_soft_tap(r, across, low) > 0.5)
            continue;
        low = max(low, furthest / 256.0);
        for (int halving = 0; halving < HALVINGS; halving++) {
            float middle = sqrt(low * high);
            if (gobo_soft_tap(r, across, middle) > 0.5)
                high = middle;
            else
                low = middle;
        }
        casters += vec2(sqrt(low * high), 1.0);
    }

    float radius = max(casters.y > 0.0 ? spread * casters.x / casters.y : 0.0, texel), lit = 0.0;
    int taps = radius > texel ? TAPS : 4;
    for (int i = 0; i < taps; i++) {
        float angle = TURN * noise.x + GOLDEN_ANGLE * float(i);
        vec2 across = radius * sqrt((float(i) + noise.y) / float(taps)) * vec2(cos(angle), sin(angle));
        lit += gobo_soft_tap(r, across, -furthest);
    }

    // Transparent casters have no distance, so their shadows keep the sharpness of their own maps.
    vec3 tint = vec3(1.0);
    vec4 place;
    uint tints = tinted ? gobo_shadows.views[r.view].tints : 0u;
    if (tints != 0u) {
        const float CLEARANCE = 4.0; // in texels of the tint map
        uvec2 map = gobo_shadows.lights[tints];
        float ahead = CLEARANCE * (1.0 + length(r.slope)) * texel / (gobo_shadows.texel_uv * float(map.y));
        if (gobo_soft_place(r, vec2(0.0), ahead, place))
            tint = gobo_tint_filter(r.view, map, place, true);
    }
    return tint * (lit / float(taps));
}

#endif
