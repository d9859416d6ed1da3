// A pixel has one velocity. Where a transparent surface moves across what shows through it, this is
// the share of the pixel for which that velocity is wrong.
#version 450
#include <gobo/bindings.glsl>
#include <gobo/gltf_surface.glsl>
#include <gobo/screen.glsl>
#include <gobo/velocity.glsl>

GOBO_TEXTURE(0, depth)
GOBO_TEXTURE(1, velocity)

layout(location = 0) out float share;

void main()
{
    const float TOGETHER = 0.05, APART = 0.5; // pixels per frame
    gobo_surface s = gobo_gltf_surface();
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    vec2 size = vec2(depth_size());
    vec2 behind = gobo_motion(gl_FragCoord.xy / size, depth_load(pixel).x, velocity_load(pixel));
    float through = 1.0 - s.alpha * (1.0 - s.transmission * (1.0 - s.metallic));
    share = min(s.alpha, through) * smoothstep(TOGETHER, APART, length((gobo_velocity() - behind) * size));
}
