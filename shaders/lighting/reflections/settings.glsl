// What the passes of reflections share.
#include <gobo/effect.glsl>
#include <gobo/filter.glsl>
#include <gobo/screen.glsl>

GOBO_TEXTURE(2, depth)
GOBO_TEXTURE(3, normal)
GOBO_TEXTURE(4, material)

layout(push_constant) uniform Settings {
    float intensity;
    float max_roughness;
    float thickness;
    int steps;
    int levels;
};

// Below the first roughness a surface is a mirror, whose single ray needs no filter.
const vec2 GLOSSY = vec2(0.06, 0.16);

// How much of a surface's reflection is traced, given its texel of `material`: none if it is rough
// or unlit.
float traced_share(vec4 surface)
{
    const float FADE = 0.2;
    float start = max_roughness * (1.0 - FADE);
    return intensity * surface.a * (1.0 - smoothstep(start, max_roughness + 1e-3, surface.g));
}
