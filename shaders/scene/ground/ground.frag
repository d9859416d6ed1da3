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

void main()
{
    const float FAINT = 0.03; // below this, the background's motion matters more than the floor's
    vec3 start = gobo_world_position(uv, 1.0), ray = gobo_view_ray(uv);
    if (start.y <= centre.y || ray.y >= 0.0)
        discard;
    vec3 position = start + ray * ((centre.y - start.y) / ray.y);
    vec4 clip = gobo_camera.view_projection * vec4(position, 1.0);
    gl_FragDepth = clamp(clip.z / clip.w, 0.0, 1.0);

    vec3 lit, open;
    find_light(position, lit, open);
    lit = mix(open, lit, shadow);
    float darkness = open == vec3(0.0) ? 0.0 : clamp(1.0 - gobo_luminance(lit) / gobo_luminance(open), 0.0, 1.0);
    color = mix(vec4(0.0, 0.0, 0.0, darkness), vec4(floor_color.rgb * lit, 1.0), floor_color.a);
    ivec2 texel = ivec2(gl_FragCoord.xy);
    vec4 image = sharp_load(texel) + soft_load(texel) + softest_load(texel);
    color = gobo_finite(image + color * (1.0 - min(image.a, 1.0)));

    normal = vec4(UP, 0.0);
    bool shows = color.a > FAINT || gobo_camera.orthographic != 0u;
    velocity = vec4(motion_of(shows ? vec4(position, 1.0) : vec4(ray, 0.0)), 0.0, 1.0);
}
