#include <gobo/effect.hlsl>

[[vk::push_constant]] cbuffer Settings {
    float amount;
};

[numthreads(8, 8, 1)]
void main(uint3 id : SV_DispatchThreadID)
{
    // Red is magnified about the centre, and blue is shrunk.
    int2 pixel = int2(id.xy);
    float2 uv = result_uv(pixel), outward = (uv - 0.5) * amount;
    float4 color = source_load(pixel);
    color.r = source_at(uv - outward).r;
    color.b = source_at(uv + outward).b;
    result_store(pixel, color);
}
