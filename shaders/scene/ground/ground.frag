#version 450
// The floor, as a layer with premultiplied alpha: black where it is in shadow, under the mirror image.
layout(constant_id = 0) const uint PARTS = 0u;
#define GOBO_LIGHTING_PARTS PARTS
#include <gobo/lighting.glsl>
#include <gobo/screen.glsl>

#include "settings.glsl"

GOBO_TEXTURE(0, shade)
GOBO_TEXTURE(1, sharp)
GOBO_TEXTURE(2, soft)
GOBO_TEXTURE(3, softest)

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
layout(location = 1) out vec4 normal;
layout(location = 2) out vec4 velocity;

const vec3 UP = vec3(0.0, 1.0, 0.0);

// The light that reaches a point, over pi: with the objects, and without.
void find_light(vec3 position, out vec3 lit, out vec3 open)
{
    open = gobo_environment_diffuse(UP);
    // The shade has no end, but a picture's edges must be clear, so its faint tail is cut off.
    const float TAIL = 0.03;
    float hidden = shade_at(shade_uv(position.xz)).x;
    lit = open * (1.0 - hidden * smoothstep(0.0, TAIL, hidden));
    for (uint i = 0u; gobo_has_part(GOBO_PART_LIGHTS) && i < gobo_lights.count; i++) {
        vec3 toward, light = gobo_light_at(gobo_lights.items[i], position, toward);
        light *= max(toward.y, 0.0) * gobo_frame.pre_exposure / GOBO_PI;
        open += light;
        if (light != vec3(0.0))
            lit += light * gobo_light_visibility(i, position, UP);
    }
}

vec2 motion_of(vec4 point)
{
    vec4 now = gobo_camera.steady_view_projection * point;
    vec4 before = gobo_camera.previous_view_projection * point;
    return min(now.w, before.w) > 0.0 ? 0.5 * (now.xy / now.w - before.xy / before.w) : vec2(0.0);
}

// Where the floor is seen at a place in the picture; w is 0 if it is not.
vec4 floor_at(vec2 place)
{
    vec3 start = gobo_world_position(place, 1.0), ray = gobo_view_ray(place);
    return start.y > centre.y && ray.y < 0.0 ? vec4(start + ray * ((centre.y - start.y) / ray.y), 1.0) : vec4(0.0);
}

// The mean over a pixel. Without jitter, nothing else would smooth the edges of the shadows. No tap
// is above the pixel's middle, where it could lie under an object that stands there, in the dark.
void find_mean_light(vec2 pixel_size, out vec3 lit, out vec3 open)
{
    int taps = gobo_camera.jitter == vec4(0.0) ? 4 : 1;
    vec2 offset = taps > 1 ? vec2(0.125, 0.375) : vec2(0.0), middle = vec2(0.0, offset.y);
    lit = open = vec3(0.0);
    for (int i = 0; i < taps; i++, offset = vec2(-offset.y, offset.x)) {
        vec4 point = floor_at(uv + (middle + offset) * pixel_size);
        vec3 tap_lit, tap_open;
        find_light(point.w > 0.0 ? point.xyz : floor_at(uv).xyz, tap_lit, tap_open);
        lit += tap_lit / float(taps);
        open += tap_open / float(taps);
    }
}

void main()
{
    const float FAINT = 0.03; // below this, the background's motion matters more than the floor's
    vec4 point = floor_at(uv);
    if (point.w == 0.0)
        discard;

    vec3 lit, open;
    find_mean_light(1.0 / vec2(sharp_size()), lit, open);
    lit = mix(open, lit, shadow);
    float darkness = open == vec3(0.0) ? 0.0 : clamp(1.0 - gobo_luminance(lit) / gobo_luminance(open), 0.0, 1.0);
    color = mix(vec4(0.0, 0.0, 0.0, darkness), vec4(floor_color.rgb * lit, 1.0), floor_color.a);
    ivec2 texel = ivec2(gl_FragCoord.xy);
    vec4 image = sharp_load(texel) + soft_load(texel) + softest_load(texel);
    color = gobo_finite(image + color * (1.0 - min(image.a, 1.0)));

    normal = vec4(UP, 0.0);
    bool shows = color.a > FAINT || gobo_camera.orthographic != 0u;
    velocity = vec4(motion_of(shows ? point : vec4(gobo_view_ray(uv), 0.0)), 0.0, 1.0);
}
