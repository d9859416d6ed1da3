// The scene's objects, for a shader of any stage. The host binds them; see <gobo/ext/scene_data.h>.
// <gobo/scene_geometry.glsl> adds their triangles and materials, and <gobo/lights.glsl> the lights.
#ifndef GOBO_SCENE_GLSL
#define GOBO_SCENE_GLSL

#include <gobo/object_row.glsl>

layout(set = 2, binding = 0, std430) readonly buffer gobo_object_block { GOBO_STORED_OBJECTS } gobo_objects;
layout(set = 2, binding = 1, std430) readonly buffer gobo_previous_block { gobo_stored_point gobo_previous_points[]; };

uint gobo_object_count()
{
    return gobo_objects.count;
}

bool gobo_object_is_hidden(uint object)
{
    return gobo_objects.rows[object].hidden != 0;
}

// The corners of a box around it in the world, with skin and morphs.
vec3 gobo_object_min(uint object)
{
    return gobo_objects.rows[object].low;
}

vec3 gobo_object_max(uint object)
{
    return gobo_objects.rows[object].high;
}

// From its vertices to the world, applied as vec4(point, 1) * transform.
mat3x4 gobo_object_transform(uint object)
{
    return gobo_objects.rows[object].world;
}

// Whether its transform, skin or morphs differ from the last frame's. Nothing has moved at a cut.
bool gobo_object_has_moved(uint object)
{
    return gobo_objects.stamp != 0 && gobo_objects.rows[object].stamp == gobo_objects.stamp;
}

mat3x4 gobo_object_previous_transform(uint object)
{
    if (gobo_object_has_moved(object))
        return gobo_objects.rows[object].previous;
    return gobo_objects.rows[object].world;
}

// Where a vertex was in the world in the last frame. `local` is its position now, before the
// object's transform.
vec3 gobo_previous_point(uint object, uint vertex, vec3 local)
{
    if (vertex < gobo_objects.deformed_vertices && gobo_object_has_moved(object)) {
        gobo_stored_point point = gobo_previous_points[vertex];
        local = vec3(point.x, point.y, point.z);
    }
    return vec4(local, 1.0) * gobo_object_previous_transform(object);
}

#endif
