// Any object's triangles and material, and last frame's lights, for a shader of any stage. It needs
// GOBO_SHAPE_HAS_GEOMETRY in the scene's shape.
#ifndef GOBO_SCENE_GEOMETRY_GLSL
#define GOBO_SCENE_GEOMETRY_GLSL

#include <gobo/direction.glsl>
#include <gobo/lights.glsl>
#include <gobo/material_values.glsl>
#include <gobo/scene.glsl>

const uint GOBO_OBJECT_MIRRORED = 1 << 1;
const uint GOBO_OBJECT_DOUBLE_SIDED = 1 << 2;

// What an object is made of.
struct gobo_object_parts {
    uint index_count, first_index, first_vertex;
    uint material;
    uint flags;         // GOBO_OBJECT_*
    uint features;      // GOBO_FEATURE_*
    uint alpha_mode;    // GOBO_ALPHA_*
    uint corners;       // of each of its primitives: 3, or 2 for lines, or 1 for points
    uint maps;          // a bit for each GOBO_MAP_* that its material has
    uint first_texture; // for <gobo/scene_textures.glsl>
};

struct gobo_stored_material { gobo_material_values values; vec4 padding[12]; };

layout(set = 3, binding = 0, std430) readonly buffer gobo_parts_block { gobo_object_parts gobo_parts[]; };
layout(set = 3, binding = 1, std430) readonly buffer gobo_index_block { uint gobo_indices[]; };
layout(set = 3, binding = 2, std430) readonly buffer gobo_point_block { gobo_stored_point gobo_points[]; };
layout(set = 3, binding = 3, std430) readonly buffer gobo_vertex_block { gobo_stored_vertex gobo_vertices[]; };
layout(set = 3, binding = 4, std430) readonly buffer gobo_materials_block { gobo_stored_material gobo_materials[]; };
layout(set = 3, binding = 5, std430) readonly buffer gobo_previous_materials_block { gobo_stored_material gobo_previous_materials[]; };
layout(set = 3, binding = 6, std430) readonly buffer gobo_previous_light_block { uint gobo_previous_light_header[16]; gobo_light gobo_previous_lights[]; };

#define gobo_parts_of(object) gobo_parts[object]

// A gobo_material_values, by gobo_object_parts.material, now and in the last frame.
#define gobo_material_at(material) gobo_materials[material].values
#define gobo_previous_material_at(material) gobo_previous_materials[material].values

// A gobo_light as it was in the last frame, by its index in gobo_lights.items.
#define gobo_previous_light(index) gobo_previous_lights[index]

// A vertex in the world, with skin and morphs. Directions are of unit length, or zero.
struct gobo_scene_vertex {
    vec3 position, previous_position;
    vec3 normal;
    vec4 tangent; // bitangent = cross(normal, xyz) * w
    vec4 uvs;     // sets 0 and 1
    vec4 color;
};

// The scene's number for an object's vertex. `corner` is below its index_count: triangle t has the
// corners 3t, 3t + 1 and 3t + 2.
uint gobo_vertex_index(uint object, uint corner)
{
    return gobo_parts[object].first_vertex + gobo_indices[gobo_parts[object].first_index + corner];
}

// Before the object's transform.
vec3 gobo_local_point(uint vertex)
{
    gobo_stored_point point = gobo_points[vertex];
    return vec3(point.x, point.y, point.z);
}

vec3 gobo_corner_position(uint object, uint corner)
{
    return vec4(gobo_local_point(gobo_vertex_index(object, corner)), 1.0) * gobo_object_transform(object);
}

gobo_scene_vertex gobo_corner(uint object, uint corner)
{
    uint index = gobo_vertex_index(object, corner);
    gobo_stored_vertex stored = gobo_vertices[index];
    mat3x4 world = gobo_object_transform(object);
    vec3 local = gobo_local_point(index);
    vec4 tangent = unpackSnorm4x8(stored.tangent);
    vec3 along = tangent.xyz;

    gobo_scene_vertex vertex;
    vertex.position = vec4(local, 1.0) * world;
    vertex.previous_position = gobo_object_has_moved(object) ? gobo_previous_point(object, index, local) : vertex.position;
    vertex.normal = vec3(unpackSnorm2x16(stored.normal_xy), unpackSnorm2x16(stored.normal_z).x);
    float handedness = gobo_turn_frame(world, vertex.normal, along);
    vertex.tangent = vec4(along, tangent.w * handedness);
    vertex.uvs = vec4(stored.uvs[0], stored.uvs[1], stored.uvs[2], stored.uvs[3]);
    vertex.color = vec4(unpackHalf2x16(stored.color_rg), unpackHalf2x16(stored.color_ba));
    return vertex;
}

#endif
