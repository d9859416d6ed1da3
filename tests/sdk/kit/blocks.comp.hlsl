// Each pixel shows a part of the host's blocks.
#include <gobo/bindings.hlsl>
#include <gobo/blocks.hlsl>
#include <gobo/lights.hlsl>

GOBO_IMAGE(1, result)

[numthreads(8, 1, 1)]
void main(uint3 id : SV_DispatchThreadID)
{
    float3 toward;
    float3 lit = gobo_light_at(gobo_get_light(gobo_light_count() - 1), float3(0, 0, 0), toward);
    float3 ahead = gobo_project(mul(gobo_camera.view, float4(1, 2, -1, 1)).xyz);
    float4 values[] = {
        float4(gobo_frame.time, gobo_frame.number, gobo_frame.output_size.x, 1),
        float4(gobo_world_position(ahead.xy, ahead.z), 1),
        float4(gobo_view_depth(ahead.z), ahead.xy, 1),
        float4(lit, 1),
        float4(toward, 1),
    };
    result_store(int2(id.xy), values[min(id.x, 4)]);
}
