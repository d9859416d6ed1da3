#version 450
// Finds the point that each texel shows on its triangle, and gives it what the vertex stage and the
// rasteriser would have, so that the same code as in a fragment shader can read its material.
#include <gobo/scene_textures.glsl>
#include <gobo/bindings.glsl>
#include <gobo/blocks.glsl>
#include <gobo/color.glsl>

layout(local_size_x = 8, local_size_y = 8) in;
layout(constant_id = 0) const uint WRITTEN = 1; // a bit per slot
layout(push_constant) uniform push_block { uint triangle_bits; };

GOBO_IMAGE(0, normal)
GOBO_IMAGE(1, albedo)
GOBO_IMAGE(2, material)
GOBO_IMAGE(3, emissive)
GOBO_IMAGE(4, velocity)
layout(set = 0, binding = 5, r32ui) uniform uimage2D triangles;

// ---- What stands in for the fragment stage in <gobo/material.glsl> ----
#define GOBO_OWN_POINT

gobo_object_parts parts;
vec3 gobo_position, gobo_previous_position, gobo_vertex_normal, flat_normal;
vec4 gobo_vertex_tangent, gobo_uvs, gobo_vertex_color, uvs_across, uvs_down;
uint gobo_object_id;
bool gobo_is_front;
float normal_spread;
vec4 gobo_out_normal, gobo_out_albedo, gobo_out_material, gobo_out_velocity;
uvec4 gobo_out_id;

// The scene outputs have no room for the other features.
#define GOBO_FEATURES (parts.features & (GOBO_FEATURE_UNLIT | GOBO_FEATURE_EMISSIVE))
#define GOBO_MAPS parts.maps
#define GOBO_ALPHA_MODE parts.alpha_mode
#define gobo_material gobo_material_at(parts.material)
#define gobo_object_scale vec3(1.0)
#define gobo_flat_normal() flat_normal
#define gobo_normal_spread(normal) normal_spread
#define gobo_apply_alpha(alpha) 1.0
#define gobo_read_map(map) read_map(map, exp2(gobo_map_bias(map)))

vec4 read_map(uint map, float footprint)
{
    return gobo_object_map(parts, map, gobo_uvs, uvs_across * footprint, uvs_down * footprint);
}

#include <gobo/scene_outputs.glsl>

// The weights of the corners at a point of the screen, with perspective, and not yet divided by
// their sum. Each row of `clip` is a corner's x, y and w, so corners behind the eye do no harm.
vec3 weights_at(mat3 clip, vec2 screen)
{
    return cross(clip[0] - screen.x * clip[2], clip[1] - screen.y * clip[2]);
}

vec3 to_sum_of_one(vec3 weights)
{
    float sum = weights.x + weights.y + weights.z;
    return abs(sum) > 1e-36 ? weights / sum : vec3(1.0 / 3.0);
}

void find_point(ivec2 pixel, uint object, uint triangle)
{
    parts = gobo_parts_of(object);
    mat3 points, before, clip, normals;
    mat3x4 tangents, uvs, colors;
    for (uint i = 0; i < 3; i++) {
        gobo_scene_vertex corner = gobo_corner(object, 3 * triangle + i);
        points[i] = corner.position;
        before[i] = corner.previous_position;
        clip[i] = (gobo_camera.view_projection * vec4(corner.position, 1.0)).xyw;
        normals[i] = corner.normal;
        tangents[i] = corner.tangent;
        uvs[i] = corner.uvs;
        colors[i] = corner.color;
    }

    clip = transpose(clip);
    vec2 texel = 2.0 / vec2(normal_size()), screen = (vec2(pixel) + 0.5) * texel - 1.0;
    vec3 raw = weights_at(clip, screen), exact = to_sum_of_one(raw);
    vec3 across = to_sum_of_one(weights_at(clip, screen + vec2(texel.x, 0.0))) - exact;
    vec3 down = to_sum_of_one(weights_at(clip, screen + vec2(0.0, texel.y))) - exact;
    // The rasteriser snaps corners, so the centre of a texel can lie outside a sliver.
    vec3 weights = to_sum_of_one(max(exact, 0.0));

    bool counter_clockwise = raw.x + raw.y + raw.z < 0.0;
    gobo_is_front = counter_clockwise != ((parts.flags & GOBO_OBJECT_MIRRORED) != 0);
    flat_normal = cross(gobo_unit_or_zero(points[1] - points[0]), gobo_unit_or_zero(points[2] - points[0]));
    flat_normal = counter_clockwise ? flat_normal : -flat_normal;
    gobo_position = points * weights;
    gobo_previous_position = gobo_object_has_moved(object) ? before * weights : gobo_position;
    gobo_vertex_normal = normals * weights;
    gobo_vertex_tangent = tangents * weights;
    gobo_vertex_color = colors * weights;
    gobo_uvs = uvs * weights;
    uvs_across = uvs * across;
    uvs_down = uvs * down;
    vec3 unit = gobo_unit_or_zero(gobo_vertex_normal);
    vec3 dx = gobo_unit_or_zero(gobo_vertex_normal + normals * across) - unit;
    vec3 dy = gobo_unit_or_zero(gobo_vertex_normal + normals * down) - unit;
    normal_spread = dot(dx, dx) + dot(dy, dy);
}

bool is_written(uint slot)
{
    return (WRITTEN >> slot & 1) != 0;
}

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, normal_size())))
        return;
    uint shown = imageLoad(triangles, pixel).r;
    vec4 glow = vec4(0.0);
    gobo_out_normal = gobo_out_albedo = gobo_out_material = gobo_out_velocity = vec4(0.0);
    gobo_object_id = shown >> triangle_bits;
    if (gobo_object_id != 0) {
        find_point(pixel, gobo_object_id - 1, shown - (gobo_object_id << triangle_bits));
        gobo_surface surface = gobo_gltf_surface();
        gobo_write_scene_outputs(surface);
        glow = gobo_finite(vec4(surface.emissive * gobo_frame.pre_exposure, 1.0));
    }
    normal_store(pixel, gobo_out_normal);
    if (is_written(1))
        albedo_store(pixel, gobo_out_albedo);
    if (is_written(2))
        material_store(pixel, gobo_out_material);
    if (is_written(3))
        emissive_store(pixel, glow);
    if (is_written(4))
        velocity_store(pixel, gobo_out_velocity);
    if (is_written(5))
        imageStore(triangles, pixel, uvec4(gobo_object_id));
}
