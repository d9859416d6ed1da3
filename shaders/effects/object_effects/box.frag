#version 450
#include <gobo/bindings.glsl>

#include "box.glsl"

GOBO_TEXTURE(2, depth)

layout(location = 0) noperspective in float across;
layout(location = 0) out vec4 color;

// An edge often lies on its own object, so it is hidden only if all the surfaces around are nearer.
void main()
{
    const float TOLERANCE = 1.003;
    vec2 centre = (gl_FragCoord.xy / size + gobo_camera.jitter.xy) * vec2(depth_size());
    float furthest = 1.0;
    for (int i = 0; i < 4; i++)
        furthest = min(furthest, depth_load(ivec2(centre + (vec2(i & 1, i >> 1) - 0.5) * (width + 1.0))).x);
    vec4 ink = gobo_view_depth(gl_FragCoord.z) > gobo_view_depth(furthest) * TOLERANCE && furthest > 0.0 ? hidden_line : line;
    color = vec4(ink.rgb, 1.0) * (ink.a * clamp(0.5 * width + 0.5 - abs(across), 0.0, min(width, 1.0)));
}
