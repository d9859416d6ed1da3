// The frame and camera blocks, which the host binds. gobo/blocks.h documents each member.
// Matrices act on column vectors, as in mul(gobo_camera.view, position).
#ifndef GOBO_BLOCKS_HLSL
#define GOBO_BLOCKS_HLSL

static const uint GOBO_FRAME_CUT = 1;
static const uint GOBO_FRAME_TRANSPARENT = 2;

struct GoboFrame {
    uint size;
    int number;
    float time;
    float delta;
    uint2 output_size;
    uint2 scene_size;
    float resolution;
    float pre_exposure;
    float previous_pre_exposure;
    uint flags;
    float4 origin;
    float4 origin_rest;
};
[[vk::binding(32)]] ConstantBuffer<GoboFrame> gobo_frame;

struct GoboCamera {
    uint size;
    uint orthographic;
    float near_plane;
    float far_plane;
    float4 position;
    float4 jitter;
    column_major float4x4 view;
    column_major float4x4 inverse_view;
    column_major float4x4 projection;
    column_major float4x4 inverse_projection;
    column_major float4x4 view_projection;
    column_major float4x4 inverse_view_projection;
    column_major float4x4 steady_view_projection;
    column_major float4x4 previous_view_projection;
};
[[vk::binding(33)]] ConstantBuffer<GoboCamera> gobo_camera;

// From the scene's own coordinates, as in its file, to the world that is rendered, and back.
float3 gobo_to_world(float3 scene_point)
{
    precise float3 moved = (scene_point - gobo_frame.origin.xyz) - gobo_frame.origin_rest.xyz;
    return moved;
}

float3 gobo_to_scene(float3 world_point)
{
    precise float3 moved = (world_point + gobo_frame.origin_rest.xyz) + gobo_frame.origin.xyz;
    return moved;
}

// Stands for a depth of 0 under an infinite far plane, so that the sky has a finite position.
static const float GOBO_LEAST_DEPTH = 1e-12;

// The view-space position of what the screen depth `depth` shows at `uv`.
float3 gobo_view_position(float2 uv, float depth)
{
    float4 clip_position = float4(uv * 2.0 - 1.0, max(depth, GOBO_LEAST_DEPTH), 1.0);
    float4 position = mul(gobo_camera.inverse_projection, clip_position);
    return position.xyz / position.w;
}

float3 gobo_world_position(float2 uv, float depth)
{
    return mul(gobo_camera.inverse_view, float4(gobo_view_position(uv, depth), 1.0)).xyz;
}

// The distance in front of the camera's plane.
float gobo_view_depth(float depth)
{
    return -gobo_view_position(float2(0.5, 0.5), depth).z;
}

// The unit direction, in the world, of the view ray through `uv`.
float3 gobo_view_ray(float2 uv)
{
    float3 ray = gobo_camera.orthographic != 0 ? float3(0.0, 0.0, -1.0) : gobo_view_position(uv, 1.0);
    return normalize(mul(gobo_camera.inverse_view, float4(ray, 0.0)).xyz);
}

// xy: the UV of a view-space position; z: its screen depth.
float3 gobo_project(float3 view_position)
{
    float4 projected = mul(gobo_camera.projection, float4(view_position, 1.0));
    return float3(projected.xy / projected.w * 0.5 + 0.5, projected.z / projected.w);
}

#endif
