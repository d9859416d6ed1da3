#version 460
// One pass of bench_chain, for the plugin and for the hand-written commands alike.

layout(local_size_x = 8, local_size_y = 8) in;
layout(set = 0, binding = 0) uniform sampler2D source;
layout(set = 0, binding = 1) uniform writeonly image2D result;
layout(push_constant) uniform Constants { float gain, step; };

void main()
{
    ivec2 p = ivec2(gl_GlobalInvocationID.xy);
    if (all(lessThan(p, imageSize(result))))
        imageStore(result, p, texelFetch(source, p, 0) * gain + step);
}
