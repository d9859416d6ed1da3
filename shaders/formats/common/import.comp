// From Gobo's linear colour to the encoded colour that another host gives its effects.
#version 450
#include "encoding.glsl"

void main()
{
    vec4 color = read_source();
    if (!has(IS_DATA)) {
        if (has(OPAQUE) && !has(AS_IS))
            color = vec4(gobo_premultiplied(color, has(IS_STRAIGHT)).rgb, 1.0);
        else if (!has(AS_IS))
            color = gobo_straightened(color, !has(IS_STRAIGHT));
        color.rgb = gobo_to_srgb(color.rgb / exposure);
        color = gobo_premultiplied(color, has(PREMULTIPLIED));
    }
    result_store(gobo_pixel(), gobo_finite(color));
}
