#version 450
#include <gobo/color.glsl>

#include "settings.glsl"

GOBO_TEXTURE(2, depth)
layout(set = 0, binding = 3) uniform sampler2D picture;

layout(location = 0) in vec2 corner;
layout(location = 1) flat in vec4 tint;
layout(location = 2) flat in vec4 facts;
layout(location = 0) out vec4 color;

vec4 read_cell()
{
    vec2 within = 0.5 + vec2(0.5, -0.5) * corner, inset = 0.5 * sheet / vec2(textureSize(picture, 0));
    vec2 uv = (facts.xy + clamp(within, inset, 1.0 - inset)) / sheet;
    return textureGrad(picture, uv, dFdx(within) / sheet, dFdy(within) / sheet);
}

void main()
{
    // A picture's own rim is smoothed over a texel.
    vec2 rim = clamp((1.0 - abs(corner)) / fwidth(corner) + 0.5, 0.0, 1.0);
    float disc = max(1.0 - dot(corner, corner), 0.0);
    color = tint * (has_picture ? read_cell() * vec4(1.0, 1.0, 1.0, rim.x * rim.y) : vec4(1.0, 1.0, 1.0, disc * disc));

    // Four depths around the pixel smooth the edges of what hides it.
    vec2 place = (gl_FragCoord.xy / target_size + gobo_camera.jitter.xy) * vec2(depth_size()) - 0.5;
    vec4 clear;
    for (int i = 0; i < 4; i++) {
        float found = depth_load(ivec2(floor(place)) + ivec2(i & 1, i >> 1)).x;
        clear[i] = found == 0.0 ? 1.0 : clamp((gobo_view_depth(found) - facts.z) / max(softness * facts.w, 1e-20), 0.0, 1.0);
    }
    vec2 rows = mix(clear.xz, clear.yw, fract(place.x));
    color.a *= mix(rows.x, rows.y, fract(place.y));
    color = gobo_finite(vec4(color.rgb * color.a, color.a * (1.0 - additive)));
}
