// From the encoded colour that another host's effect wrote to Gobo's linear colour.
#version 450
#include "encoding.glsl"

GOBO_TEXTURE(2, original)

void main()
{
    vec4 color = read_source();
    color.a = clamp(color.a, 0.0, 1.0);
    color = gobo_straightened(color, has(PREMULTIPLIED));
    color.rgb = gobo_from_srgb(has(AS_IS) ? color.rgb : max(color.rgb, 0.0)) * exposure;
    if (has(OPAQUE)) {
        bool cut_out = has(HAS_SOURCE) && (gobo_frame.flags & GOBO_FRAME_TRANSPARENT) != 0u;
        color.a = cut_out ? original_at(result_uv(gobo_pixel())).a : 1.0;
        color = gobo_straightened(color, has(IS_STRAIGHT) && !has(AS_IS));
    } else {
        color = gobo_premultiplied(color, !has(IS_STRAIGHT) && !has(AS_IS));
    }
    result_store(gobo_pixel(), gobo_finite(color));
}
