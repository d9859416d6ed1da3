// What the passes of ambient_occlusion share.
#include <gobo/effect.glsl>
#include <gobo/filter.glsl>
#include <gobo/screen.glsl>

GOBO_TEXTURE(2, depth)
GOBO_TEXTURE(3, normal)

layout(push_constant) uniform Settings {
    float radius;
    float intensity;
    float direct;
    int slices;
    int steps;
};

struct Surface {
    ivec2 texel; // of the depth texture
    float depth;
    vec3 position, normal; // in view space
};

// What this invocation's texel of `result` shows.
Surface own_surface()
{
    Surface s;
    s.texel = gobo_texel_under(gobo_pixel(), result_size(), depth_size());
    s.depth = depth_load(s.texel).x;
    s.position = gobo_texel_position(s.texel, depth_size(), s.depth);
    s.normal = gobo_view_normal(normal_load(s.texel));
    return s;
}
