// The frame and camera blocks, which the host binds. gobo/blocks.h documents each member.
#ifndef GOBO_BLOCKS_GLSL
#define GOBO_BLOCKS_GLSL

const uint GOBO_FRAME_CUT = 1u;
const uint GOBO_FRAME_TRANSPARENT = 2u;

layout(set = 0, binding = 32, std140) uniform GoboFrame {
    uint size;
    int number;
    float time;
    float delta;
    uvec2 output_size;
    uvec2 scene_size;
    float resolution;
    float pre_exposure;
    float previous_pre_exposure;
    uint flags;
    vec4 origin;
    vec4 origin_rest;
} gobo_frame;

// From the scene's own coordinates, as in its file, to the world that is rendered, and back.
vec3 gobo_to_world(vec3 scene_point)
{
    precise vec3 point = (scene_point - gobo_frame.origin.xyz) - gobo_frame.origin_rest.xyz;
    return point;
}

vec3 gobo_to_scene(vec3 world_point)
{
    precise vec3 point = (world_point + gobo_frame.origin_rest.xyz) + gobo_frame.origin.xyz;
    return point;
}

layout(set = 0, binding = 33, std140) uniform GoboCamera {
    uint size;
    uint orthographic;
    float near_plane;
    float far_plane;
    vec4 position;
    vec4 jitter;
    mat4 view;
    mat4 inverse_view;
    mat4 projection;
    mat4 inverse_projection;
    mat4 view_projection;
    mat4 inverse_view_projection;
    mat4 steady_view_projection;
    mat4 previous_view_projection;
} gobo_camera;

// Stands for a depth of 0 under an infinite far plane, so that the sky has a finite position.
const float GOBO_LEAST_DEPTH = 1e-12;

// The view-space position of what the screen depth `depth` shows at `uv`.
vec3 gobo_view_position(vec2 uv, float depth)
{
    vec4 clip = vec4(uv * 2.0 - 1.0, max(depth, GOBO_LEAST_DEPTH), 1.0);
    vec4 position = gobo_camera.inverse_projection * clip;
    return position.xyz / position.w;
}

vec3 gobo_world_position(vec2 uv, float depth)
{
    return (gobo_camera.inverse_view * vec4(gobo_view_position(uv, depth), 1.0)).xyz;
}

// The distance in front of the camera's plane.
float gobo_view_depth(float depth)
{
    mat4 m = gobo_camera.inverse_projection;
    depth = max(depth, GOBO_LEAST_DEPTH);
    return -(m[2][2] * depth + m[3][2]) / (m[2][3] * depth + m[3][3]);
}

// The unit direction, in the world, of the view ray through `uv`.
vec3 gobo_view_ray(vec2 uv)
{
    vec3 ray = gobo_camera.orthographic != 0u ? vec3(0.0, 0.0, -1.0) : gobo_view_position(uv, 1.0);
    return normalize(mat3(gobo_camera.inverse_view) * ray);
}

// xy: the UV of a view-space position; z: its screen depth.
vec3 gobo_project(vec3 view_position)
{
    vec4 clip = gobo_camera.projection * vec4(view_position, 1.0);
    return vec3(clip.xy / clip.w * 0.5 + 0.5, clip.z / clip.w);
}

#endif
