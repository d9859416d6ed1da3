#version 450
// A row of texels with what the accessors give for object 0.
#include <gobo/bindings.glsl>
#include <gobo/scene_geometry.glsl>

layout(local_size_x = 1) in;
GOBO_IMAGE(0, result)

void main()
{
    gobo_object_parts parts = gobo_parts_of(0);
    gobo_scene_vertex corner = gobo_corner(0, 2);
    result_store(ivec2(0, 0), vec4(gobo_object_count(), parts.index_count, parts.corners, 1.0));
    result_store(ivec2(1, 0), vec4(corner.position, 1.0));
    result_store(ivec2(2, 0), vec4(corner.previous_position, 1.0));
    result_store(ivec2(3, 0), vec4(corner.uvs.xy, corner.normal.z, 1.0));
    result_store(ivec2(4, 0), vec4(gobo_material_at(parts.material).roughness,
                                   gobo_previous_material_at(parts.material).roughness, 0.0, 1.0));
    result_store(ivec2(5, 0), vec4(gobo_lights.items[0].position.x, gobo_previous_light(0).position.x, 0.0, 1.0));
}
