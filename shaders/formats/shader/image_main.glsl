// Goes after a user's mainImage, whose Y points up, whose colour is sRGB-encoded and whose alpha
// means nothing.
layout(location = 0) out vec4 gobo_result;

void main()
{
    vec4 gobo_color = vec4(0.0);
    mainImage(gobo_color, vec2(gl_FragCoord.x, iResolution.y - gl_FragCoord.y));
    gobo_result.rgb = gobo_from_srgb(gobo_color.rgb) * uintBitsToFloat(gobo_uniforms[0].z);
    gobo_result.a = (gobo_frame.flags & GOBO_FRAME_TRANSPARENT) != 0u
                        ? gobo_source_load(ivec2(gl_FragCoord.xy)).a
                        : 1.0;
    gobo_result = gobo_finite(gobo_result);
}
