// The start of a shader that writes one mip of a cube, with an invocation for each texel.
#include <gobo/bindings.glsl>
#include <gobo/color.glsl>

layout(local_size_x = 8, local_size_y = 8) in;

layout(set = 0, binding = 1) uniform writeonly imageCube cube;

layout(push_constant) uniform Push {
    float luminance; // of the built-in sky; 0: it follows the sun
    float intensity;
    float roughness;
    uint samples;
    float fading; // the share of its colour that blurred light loses
};

float cube_size()
{
    return gobo_rect(1).x;
}

// Through a place in this invocation's texel, from 0 to 1, by Vulkan's table of faces.
vec3 cube_direction(vec2 within)
{
    vec2 p = (vec2(gl_GlobalInvocationID.xy) + within) / cube_size() * 2.0 - 1.0;
    uint axis = gl_GlobalInvocationID.z / 2u;
    float side = (gl_GlobalInvocationID.z & 1u) == 0u ? 1.0 : -1.0;
    return normalize(axis == 0u   ? vec3(side, -p.y, -side * p.x)
                     : axis == 1u ? vec3(p.x, side, side * p.y)
                                  : vec3(side * p.x, -p.y, side));
}

void cube_store(vec4 value)
{
    if (all(lessThan(vec2(gl_GlobalInvocationID.xy), vec2(cube_size()))))
        imageStore(cube, ivec3(gl_GlobalInvocationID), value);
}
