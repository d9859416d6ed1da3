#version 450
#include <gobo/effect.glsl>

GOBO_TEXTURE(2, depth)
GOBO_TEXTURE(3, left)

layout(push_constant) uniform Settings {
    int mode;
    float separation, convergence;
};

const int COLOR = 0, GREY = 2;

// From -1 at half the distance of the screen and nearer, through 0 there, to 1 far away.
float parallax_at(vec2 uv)
{
    float z = gobo_view_depth(depth_load(ivec2((uv + gobo_camera.jitter.xy) * vec2(depth_size()))).x);
    return clamp(1.0 - convergence / z, -1.0, 1.0);
}

// Where the source shows what an eye sees at `uv`: its ray is followed from near to far, until it
// has passed a surface. `side` is -1 for the left eye.
vec2 seen_from(vec2 uv, float side)
{
    const int STEPS = 24;
    if (separation == 0.0)
        return uv;
    vec2 shift = vec2(-0.5 * side * separation, 0.0);
    float parallax = -1.0, surface = 1.0, stride = 2.0 / float(STEPS);
    for (int i = 0; i < STEPS && surface > parallax; i++) {
        parallax += stride;
        surface = parallax_at(uv + shift * parallax);
    }
    // A ray that has gone behind an edge sees what the source lacks. The background stands in for it.
    if (surface < parallax - 2.0 * stride)
        return uv + shift * (parallax - stride) + vec2(side / float(source_size().x), 0.0);
    return uv + shift * clamp(surface, parallax - stride, parallax);
}

void main()
{
    vec2 uv = result_uv(gobo_pixel());
    vec4 left_eye = left_at(seen_from(uv, -1.0)), right_eye = source_at(seen_from(uv, 1.0));
    float red = mode == COLOR ? left_eye.r : gobo_luminance(left_eye.rgb);
    vec2 cyan = mode == GREY ? vec2(gobo_luminance(right_eye.rgb)) : right_eye.gb;
    result_store(gobo_pixel(), vec4(red, cyan, max(left_eye.a, right_eye.a)));
}
