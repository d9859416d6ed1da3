#version 460
#include <gobo/bindings.glsl>

layout(local_size_x = 8, local_size_y = 8) in;
GOBO_TEXTURE(40, provided)
GOBO_IMAGE(3, result)

void main()
{
    ivec2 p = ivec2(gl_GlobalInvocationID.xy);
    float value = gobo_is_provided(40) ? provided_at(result_uv(p)).r : 100.0;
    result_store(p, vec4(vec3(value), 1.0));
}
