#version 450
#include <gobo/bindings.glsl>
#include <gobo/blocks.glsl>

#include "planar_mirror.glsl"

GOBO_TEXTURE(0, reflection)
GOBO_TEXTURE(1, depth)

// In the order of GOBO_SCENE_OUTPUTS. Those that no task wants go nowhere.
layout(location = 0) out vec4 color;
layout(location = 1) out vec4 normal;
layout(location = 2) out vec4 velocity;
layout(location = 3) out uvec4 id;
layout(location = 4) out vec4 albedo;
layout(location = 5) out vec4 material;
layout(location = 6) out vec4 ambient;

// As the view moves, an image moves as a thing behind the glass would, and not as the glass does.
// With the glass's velocity, taa would smear it.
vec2 image_velocity(vec2 uv, float screen_depth, vec3 facing)
{
    vec4 image = vec4(gobo_view_ray(uv), 0.0); // the sky is only a direction
    if (screen_depth > 0.0) {
        vec4 point = to_world * vec4(vec2(1.0 - uv.x, uv.y) * 2.0 - 1.0, screen_depth, 1.0);
        point /= point.w;
        image = vec4(centre + reflect(point.xyz - centre, facing), 1.0);
    }
    vec4 now = gobo_camera.steady_view_projection * image;
    vec4 before = gobo_camera.previous_view_projection * image;
    return min(now.w, before.w) > 0.0 ? 0.5 * (now.xy / now.w - before.xy / before.w) : vec2(0.0);
}

void main()
{
    // The mirror's camera has left and right swapped.
    ivec2 size = reflection_size();
    ivec2 texel = ivec2(size.x - 1 - int(gl_FragCoord.x), gl_FragCoord.y);
    color = reflection_load(texel) * vec4(tint, 1.0);

    vec3 facing = cross(normalize(half_width), normalize(half_height));
    vec2 uv = gl_FragCoord.xy / vec2(size);
    normal = vec4(faceforward(facing, gobo_view_ray(uv), facing), 0.0);
    velocity = vec4(image_velocity(uv, depth_load(texel).x, facing), 0.0, 1.0);
    // It is no object, and is unlit.
    id = uvec4(0);
    albedo = material = ambient = vec4(0.0);
}
