// The material where a ray has hit, read by the same code as in a fragment shader. Include it after
// <gobo/rays.glsl>. For a quicker shader, define GOBO_RAY_FEATURES and GOBO_RAY_MAPS as the
// GOBO_FEATURE_* that matter, and a bit for each GOBO_MAP_* that does.
#ifndef GOBO_RAY_SURFACE_GLSL
#define GOBO_RAY_SURFACE_GLSL

#ifndef GOBO_RAY_FEATURES
#define GOBO_RAY_FEATURES 0xffffffffu
#endif
#ifndef GOBO_RAY_MAPS
#define GOBO_RAY_MAPS 0xffffffffu
#endif

#define GOBO_OWN_POINT

gobo_object_parts gobo_hit_parts;
vec3 gobo_position, gobo_vertex_normal, gobo_hit_normal, gobo_object_scale;
vec4 gobo_vertex_tangent, gobo_uvs, gobo_vertex_color;
bool gobo_is_front;
float gobo_uv_width;

#define GOBO_FEATURES (gobo_hit_parts.features & (GOBO_SCENE_FEATURES & (GOBO_RAY_FEATURES)))
#define GOBO_MAPS (gobo_hit_parts.maps & (GOBO_SCENE_MAPS & (GOBO_RAY_MAPS)))
#define gobo_material gobo_material_at(gobo_hit_parts.material)
#define gobo_flat_normal() gobo_hit_normal
#define gobo_normal_spread(normal) 0.0
#define gobo_apply_alpha(alpha) (gobo_hit_parts.alpha_mode == GOBO_ALPHA_BLEND ? (alpha) : \
    float(gobo_hit_parts.alpha_mode == GOBO_ALPHA_OPAQUE || (alpha) >= gobo_material.alpha_cutoff))
#define gobo_read_map(map) gobo_ray_map(gobo_hit_parts, map, gobo_uvs, gobo_uv_width)

#include <gobo/gltf_surface.glsl>

// Maps are averaged over `width`, in the world's units. Afterwards, gobo_material is the hit's.
// The position is on the curve that the normals suggest, from which a shadow ray clears the facets
// (Hanika, "Hacking the Shadow Terminator", 2021).
gobo_surface gobo_surface_of(gobo_hit hit, gobo_hit_point point, float width)
{
    gobo_ray_triangle t = gobo_ray_triangles[hit.triangle];
    gobo_scene_vertex a = gobo_corner(t.object, t.first_corner), b = gobo_corner(t.object, t.first_corner + 1u),
                      c = gobo_corner(t.object, t.first_corner + 2u);
    vec3 weights = vec3(1.0 - hit.weights.x - hit.weights.y, hit.weights);
    mat3 axes = transpose(mat3(gobo_object_transform(t.object)));
    gobo_hit_parts = gobo_parts_of(t.object);
    gobo_position = point.position;
    gobo_hit_normal = point.normal;
    gobo_is_front = point.is_front;
    gobo_object_scale = vec3(length(axes[0]), length(axes[1]), length(axes[2]));
    gobo_vertex_normal = mat3(a.normal, b.normal, c.normal) * weights;
    gobo_vertex_tangent = mat3x4(a.tangent, b.tangent, c.tangent) * weights;
    gobo_vertex_color = mat3x4(a.color, b.color, c.color) * weights;
    gobo_uvs = mat3x4(a.uvs, b.uvs, c.uvs) * weights;
    float uv_area = abs(determinant(mat2(b.uvs.xy - a.uvs.xy, c.uvs.xy - a.uvs.xy)));
    gobo_uv_width = width * sqrt(uv_area / max(length(cross(t.b - t.a, t.c - t.a)), 1e-30));

    gobo_surface surface = gobo_gltf_surface();
    mat3 normals = mat3(a.normal, b.normal, c.normal) * (point.is_front ? 1.0 : -1.0);
    vec3 below = vec3(dot(t.a - point.position, normals[0]), dot(t.b - point.position, normals[1]), dot(t.c - point.position, normals[2]));
    surface.position += normals * (max(below, 0.0) * weights);
    return surface;
}

// Whether the latest surface sends its own light the ray's way: back faces that are culled do not.
bool gobo_hit_emits()
{
    return gobo_is_front || (gobo_hit_parts.flags & GOBO_OBJECT_DOUBLE_SIDED) != 0u;
}

#endif
