// Finishes a surface that is drawn after the opaque ones: adds what shows through it, and the fog
// in front of it. The pipeline's `globals` start with GOBO_LIGHTING_GLOBALS and then
// GOBO_TRANSPARENCY_GLOBALS, of <gobo/lighting.h>.
#ifndef GOBO_TRANSPARENCY_GLSL
#define GOBO_TRANSPARENCY_GLSL

#define GOBO_FOG_BINDING 46
#define GOBO_OPAQUE_COLOR_BINDING 48

#include <gobo/fog.glsl>
#include <gobo/lighting.glsl>

// A shader that has a picture of its own to look through defines both of these.
#ifndef GOBO_BEHIND_AT
layout(set = 0, binding = GOBO_OPAQUE_COLOR_BINDING) uniform sampler2D gobo_opaque_color;
#define GOBO_BEHIND_RECT gobo_rect(GOBO_OPAQUE_COLOR_BINDING)
#define GOBO_BEHIND_AT(texel, mip) textureLod(gobo_opaque_color, (texel) * GOBO_BEHIND_RECT.zw, mip)
#endif

vec2 gobo_screen_uv(vec3 position)
{
    vec4 clip = gobo_camera.view_projection * vec4(position, 1.0);
    return clip.xy / max(clip.w, 1e-6) * 0.5 + 0.5;
}

// The opaque colour around `uv`, blurred over a share of the picture's height.
vec4 gobo_opaque_color_at(vec2 uv, float blur)
{
    // A rotated grid of reads hides the texels of the small mips.
    const vec2 TAPS[4] = {{-0.25, -0.6}, {0.6, -0.25}, {0.25, 0.6}, {-0.6, 0.25}};
    vec4 rect = GOBO_BEHIND_RECT;
    float texels = max(blur * rect.y, 1.0);
    vec2 margin = min(vec2(texels), rect.xy * 0.5) - 0.5 / texels;
    vec4 sum = vec4(0.0);
    for (int i = 0; i < 4; i++) {
        vec2 at = clamp(uv * rect.xy + TAPS[i] * (texels - 1.0), margin, rect.xy - margin);
        sum += GOBO_BEHIND_AT(at, log2(texels));
    }
    return sum * 0.25;
}

// In a, the share of a transparent background that shows. Alpha has no colour, so that is the part
// of `transmitted` which all channels have in common, and the environment stands in for the rest.
vec4 gobo_refracted_light(gobo_surface s, gobo_fog fog, float ior, vec3 transmitted)
{
    // The screen has no distances to blur by, so the roughest glass blurs by this much of it.
    const float WIDEST_BLUR = 0.15;
    vec3 ray = -gobo_to_eye(s.position);
    vec3 inside = refract(ray, gobo_face_eye(s.normal, -ray), 1.0 / max(ior, 1.0));
    float roughness = gobo_transmission_roughness(s);
    vec4 behind = gobo_opaque_color_at(gobo_screen_uv(s.position + inside * s.thickness),
                                       roughness * roughness * WIDEST_BLUR);
    // The opaque colour has been through that fog already. Where it is empty, the sky would be.
    vec3 light = transmitted * max(behind.rgb - fog.light, 0.0);
    float empty = max(1.0 - behind.a, 0.0), clear = 0.0;
    if ((gobo_frame.flags & GOBO_FRAME_TRANSPARENT) != 0u)
        clear = min(min(transmitted.r, transmitted.g), min(transmitted.b, 1.0));
    if (gobo_has_part(GOBO_PART_ENVIRONMENT))
        light += gobo_environment_radiance(s.thickness > 0.0 ? inside : ray, roughness) *
                 fog.transmittance * (transmitted - clear) * empty;
    return vec4(light, clear * empty);
}

// What is seen through a transmissive surface, which `fog` lies in front of.
vec4 gobo_transmitted_light(gobo_surface s, gobo_fog fog, vec3 transmitted)
{
    vec4 light = gobo_refracted_light(s, fog, s.ior, transmitted);
    if (s.dispersion > 0.0) {
        // From red to blue, the index grows by (ior - 1) over the Abbe number, 20 / dispersion.
        float half_spread = (s.ior - 1.0) * s.dispersion / 40.0;
        light.r = gobo_refracted_light(s, fog, s.ior - half_spread, transmitted).r;
        light.b = gobo_refracted_light(s, fog, s.ior + half_spread, transmitted).b;
    }
    return light;
}

// The colour to write, with premultiplied alpha.
vec4 gobo_transparent_color(gobo_surface s, gobo_shading shading)
{
    gobo_fog fog = gobo_fog(vec3(0.0), vec3(1.0));
    if (gobo_has_part(GOBO_PART_FOG))
        fog = gobo_fog_at(gobo_screen_uv(s.position), s.position);
    vec4 color = vec4(shading.color * fog.transmittance + fog.light, 1.0);
    if (s.transmission > 0.0)
        color += gobo_transmitted_light(s, fog, shading.transmitted) * vec4(1.0, 1.0, 1.0, -1.0);
    return gobo_finite(color) * s.alpha;
}

#endif
