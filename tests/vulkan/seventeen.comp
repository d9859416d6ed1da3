#version 460
// One sampler more than Vulkan guarantees.
#define ONE(slot) layout(binding = slot) uniform sampler2D texture##slot;
#define FOUR(a, b, c, d) ONE(a) ONE(b) ONE(c) ONE(d)
FOUR(0, 1, 2, 3) FOUR(4, 5, 6, 7) FOUR(8, 9, 10, 11) FOUR(12, 13, 14, 15) ONE(16)
layout(binding = 17) writeonly uniform image2D result;

#undef ONE
#define ONE(slot) + texelFetch(texture##slot, ivec2(0), 0)

void main()
{
    vec4 sum = FOUR(0, 1, 2, 3) FOUR(4, 5, 6, 7) FOUR(8, 9, 10, 11) FOUR(12, 13, 14, 15) ONE(16);
    imageStore(result, ivec2(0), sum);
}
