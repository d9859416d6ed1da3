// How much of a light reaches a point, from the maps that shadow_map provides. Points outside a
// map, and all points of a light or a graph without one, are lit.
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
    float layer, texel, limit, reserved;
};

layout(set = 0, binding = GOBO_SHADOW_BINDING, std430) readonly buffer gobo_shadow_block {
    uint light_count;
    float texel_uv, normal_bias, depth_bias;
    gobo_shadow_view views[256];
    uvec2 lights[]; // the first view, and their number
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

// For a point in the air: one bilinear comparison.
float gobo_shadow_in_air(uint light, vec3 position)
{
    float share;
    uint view = gobo_shadow_view_at(light, position, share);
    vec4 place;
    if (view == GOBO_NO_SHADOW || !gobo_shadow_project(view, position, place))
        return 1.0;
    return gobo_shadow_tap(place);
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
float gobo_shadow_on_surface(uint light, vec3 position, vec3 normal)
{
    float share;
    uint view = gobo_shadow_view_at(light, position, share);
    if (view == GOBO_NO_SHADOW)
        return 1.0;
    bool is_sun = gobo_lights.items[light].type == GOBO_LIGHT_DIRECTIONAL;
    vec3 ray = gobo_lights.items[light].position - position;
    vec3 toward = is_sun ? -gobo_lights.items[light].direction : normalize(ray);
    float facing = dot(normal, toward);
    float lift = gobo_shadows.normal_bias * sqrt(max(1.0 - facing * facing, 0.0));
    vec3 offset = normal * (facing < 0.0 ? -lift : lift) + toward * gobo_shadows.depth_bias;
    if (!is_sun) {
        offset *= length(ray);
        vec3 lifted = position + offset * gobo_shadows.views[view].texel;
        view = gobo_shadow_view_at(light, lifted, share); // it may have crossed to another face
    }

    float lit = 0.0;
    for (float left = 1.0; left > 0.0; left -= share, share = left, view++) {
        vec4 place;
        vec3 lifted = position + offset * gobo_shadows.views[view].texel;
        lit += share * (gobo_shadow_project(view, lifted, place) ? gobo_shadow_filter(place) : 1.0);
    }
    return lit;
}

#endif
