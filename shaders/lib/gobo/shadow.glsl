// How much of a light reaches a point, from the maps that shadow_map provides. Points outside a
// map, and all points of a light or a graph without one, are lit. The functions that give a
// colour take in transparent casters, and those that give one number only solid ones.
//
// Start the pipeline's `globals` with GOBO_SHADOW_GLOBALS of <gobo/shadow.h>, or define
// GOBO_SHADOW_BINDING as the binding of the first of them.
#ifndef GOBO_SHADOW_GLSL
#define GOBO_SHADOW_GLSL

#include <gobo/lights.glsl>

#ifndef GOBO_SHADOW_BINDING
#define GOBO_SHADOW_BINDING 40
#endif

struct gobo_shadow_view {
    mat4 matrix;
    vec4 tile;
    float layer, texel, limit;
    uint tints;
};

layout(set = 0, binding = GOBO_SHADOW_BINDING, std430) readonly buffer gobo_shadow_block {
    uint light_count;
    float texel_uv, normal_bias, depth_bias;
    gobo_shadow_view views[256];
    uvec2 lights[]; // the first view, and their number; then the tint maps
} gobo_shadows;

layout(set = 0, binding = GOBO_SHADOW_BINDING + 1) uniform sampler2DArrayShadow gobo_shadow_maps;

const uint GOBO_NO_SHADOW = 0xffffffffu;

bool gobo_has_shadow(uint light)
{
    return light < gobo_shadows.light_count && gobo_shadows.lights[light].y != 0;
}

// The sharpest of a light's views that covers `position`, or GOBO_NO_SHADOW. `share` falls from 1
// to 0 across the rim of a cascade, where the next one takes over.
uint gobo_shadow_view_at(uint light, vec3 position, out float share)
{
    const float RIM = 0.1, SLACK = 0.01; // in clip space; the slack is room for a surface's bias
    share = 1.0;
    if (!gobo_has_shadow(light))
        return GOBO_NO_SHADOW;
    uvec2 views = gobo_shadows.lights[light];
    if (gobo_lights.items[light].type != GOBO_LIGHT_DIRECTIONAL) {
        vec3 ray = position - gobo_lights.items[light].position;
        vec3 size = abs(ray);
        uint axis = size.x >= max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
        return views.x + (views.y == 1 ? 0 : 2 * axis + uint(ray[axis] < 0.0));
    }
    uint last = views.x + views.y - 1;
    for (uint view = views.x; view < last; view++) {
        vec3 clip = (gobo_shadows.views[view].matrix * vec4(position, 1.0)).xyz;
        float inside = gobo_shadows.views[view].limit - SLACK - max(abs(clip.x), abs(clip.y));
        if (inside > 0.0 && abs(clip.z - 0.5) < 0.5 - SLACK / 8.0) {
            share = min(inside / RIM, 1.0);
            return view;
        }
    }
    return last;
}

// UV, layer and depth in the maps. False outside the view.
bool gobo_shadow_project(uint view, vec3 position, out vec4 place)
{
    vec4 clip = gobo_shadows.views[view].matrix * vec4(position, 1.0);
    vec4 tile = gobo_shadows.views[view].tile;
    vec3 point = clip.xyz / clip.w;
    // Beyond the far plane lies only the shadow of what is before it.
    place = vec4(tile.xy + point.xy * tile.zw, gobo_shadows.views[view].layer, max(point.z, 0.0));
    return max(abs(clip.x), abs(clip.y)) < gobo_shadows.views[view].limit * clip.w;
}

// The maps have one mip, so that this needs no derivatives in any stage.
float gobo_shadow_tap(vec4 place)
{
    return texture(gobo_shadow_maps, place);
}

// A depth as tint maps hold it. The roots spread a lamp's depths over 16 bits.
float gobo_tint_depth(float depth, bool is_sun)
{
    return is_sun ? depth : sqrt(sqrt(sqrt(depth)));
}

// What one texel of a tint map lets through to a depth. It is exact behind the last surface, and
// before the second; between those two, only the first tints.
vec3 gobo_tint_texel(uvec2 map, ivec2 texel, float depth)
{
    uint at = map.x + uint(texel.y) * map.y + uint(texel.x);
    uvec2 bits = gobo_shadows.lights[at];
    if (depth >= unpackUnorm2x16(bits.y).y)
        return vec3(1.0);
    uvec2 all_bits = gobo_shadows.lights[at + map.y * map.y];
    bits = depth < unpackUnorm2x16(all_bits.y).y ? all_bits : bits;
    return vec3(unpackUnorm2x16(bits.x), unpackUnorm2x16(bits.y).x);
}

// What transparent surfaces let through to a place in a view that has those `tints`, unfiltered.
vec3 gobo_tint_tap(uint tints, vec4 place, bool is_sun)
{
    if (tints == 0u)
        return vec3(1.0);
    uvec2 map = gobo_shadows.lights[tints];
    return gobo_tint_texel(map, ivec2(place.xy * float(map.y)), gobo_tint_depth(place.w, is_sun));
}

// A quadratic B-spline over 3 x 3 texels. Those half in solid shadow do not count, or a window's
// frame would give its coloured light a white rim.
vec3 gobo_tint_filter(uint view, uvec2 map, vec4 place, bool is_sun)
{
    vec4 tile = gobo_shadows.views[view].tile * float(map.y);
    vec2 centre = clamp(place.xy * float(map.y), tile.xy - tile.zw + 1.5, tile.xy + tile.zw - 1.5);
    float depth = gobo_tint_depth(place.w, is_sun);
    vec4 sum = vec4(0.0);
    // The count keeps the loop from being unrolled. lavapipe would then run it all for every light.
    for (int i = 0, count = map.y != 0u ? 9 : 0; i < count; i++) {
        vec2 texel = floor(centre) + vec2(i % 3, i / 3) - 0.5, apart = abs(texel - centre);
        vec2 weight = mix(0.5 * (1.5 - apart) * (1.5 - apart), 0.75 - apart * apart, lessThan(apart, vec2(0.5)));
        float lit = gobo_shadow_tap(vec4(texel / float(map.y), place.zw));
        sum += weight.x * weight.y * max(2.0 * lit - 1.0, 1e-4 * lit + 1e-8) * vec4(gobo_tint_texel(map, ivec2(texel), depth), 1.0);
    }
    return sum.rgb / sum.a;
}

// For a point in the air: one bilinear comparison.
vec3 gobo_tinted_shadow_in_air(uint light, vec3 position, bool tinted)
{
    float share;
    uint view = gobo_shadow_view_at(light, position, share);
    vec4 place;
    if (view == GOBO_NO_SHADOW || !gobo_shadow_project(view, position, place))
        return vec3(1.0);
    bool is_sun = gobo_lights.items[light].type == GOBO_LIGHT_DIRECTIONAL;
    return gobo_shadow_tap(place) * gobo_tint_tap(tinted ? gobo_shadows.views[view].tints : 0u, place, is_sun);
}

float gobo_shadow_in_air(uint light, vec3 position)
{
    return gobo_tinted_shadow_in_air(light, position, false).r;
}

// A tent of 3 x 3 texels in four bilinear taps (Castano, "Shadow Mapping Summary", 2013).
float gobo_shadow_filter(vec4 place)
{
    vec2 texel = place.xy / gobo_shadows.texel_uv + 0.5;
    vec2 corner = floor(texel), part = texel - corner;
    vec2 low_weight = 3.0 - 2.0 * part, high_weight = 1.0 + 2.0 * part;
    vec2 low = (corner - 1.5 + (2.0 - part) / low_weight) * gobo_shadows.texel_uv;
    vec2 high = (corner + 0.5 + part / high_weight) * gobo_shadows.texel_uv;
    return (low_weight.x * low_weight.y * gobo_shadow_tap(vec4(low.x, low.y, place.zw)) +
            high_weight.x * low_weight.y * gobo_shadow_tap(vec4(high.x, low.y, place.zw)) +
            low_weight.x * high_weight.y * gobo_shadow_tap(vec4(low.x, high.y, place.zw)) +
            high_weight.x * high_weight.y * gobo_shadow_tap(vec4(high.x, high.y, place.zw))) / 16.0;
}

// For a surface, filtered. `normal` is of unit length and best without the normal map. The point
// moves off the surface by the filter's width (Holbert, "Normal Offset Shadows", 2011).
vec3 gobo_tinted_shadow_on_surface(uint light, vec3 position, vec3 normal, bool tinted)
{
    const float STEEPEST = 8.0;
    float share;
    uint view = gobo_shadow_view_at(light, position, share);
    if (view == GOBO_NO_SHADOW)
        return vec3(1.0);
    bool is_sun = gobo_lights.items[light].type == GOBO_LIGHT_DIRECTIONAL;
    vec3 ray = gobo_lights.items[light].position - position;
    vec3 toward = is_sun ? -gobo_lights.items[light].direction : normalize(ray);
    float facing = dot(normal, toward);
    float lift = gobo_shadows.normal_bias * sqrt(max(1.0 - facing * facing, 0.0));
    vec3 offset = normal * (facing < 0.0 ? -lift : lift) + toward * gobo_shadows.depth_bias;
    // Tint maps are coarser. Moving towards the light keeps their shadows in line with the others.
    float slope = min(sqrt(max(1.0 - facing * facing, 0.0)) / max(abs(facing), 1e-6), STEEPEST);
    vec3 tint_offset = toward * (gobo_shadows.normal_bias * slope + gobo_shadows.depth_bias);
    if (!is_sun) {
        offset *= length(ray);
        tint_offset *= length(ray);
        vec3 lifted = position + offset * gobo_shadows.views[view].texel;
        view = gobo_shadow_view_at(light, lifted, share); // it may have crossed to another face
    }

    vec3 lit = vec3(0.0);
    for (float left = 1.0; left > 0.0; left -= share, share = left, view++) {
        vec4 place;
        vec3 lifted = position + offset * gobo_shadows.views[view].texel;
        bool inside = gobo_shadow_project(view, lifted, place);
        vec3 passed = vec3(inside ? gobo_shadow_filter(place) : 1.0);
        if (tinted && inside && passed.r > 0.0 && gobo_shadows.views[view].tints != 0u) {
            uvec2 map = gobo_shadows.lights[gobo_shadows.views[view].tints];
            float texel = gobo_shadows.views[view].texel / (gobo_shadows.texel_uv * float(map.y));
            gobo_shadow_project(view, lifted + tint_offset * texel, place);
            passed *= gobo_tint_filter(view, map, place, is_sun);
        }
        lit += share * passed;
    }
    return lit;
}

float gobo_shadow_on_surface(uint light, vec3 position, vec3 normal)
{
    return gobo_tinted_shadow_on_surface(light, position, normal, false).r;
}

#endif
