// Puts an object's vertex on the screen, in the same way for every pass, so that depths are equal.
#include <gobo/blocks.glsl>
#include "object.glsl"

layout(set = 2, binding = 0, std430) readonly buffer object_block OBJECTS;

layout(location = 0) in uint object;
layout(location = 1) in vec3 position;

invariant gl_Position;

vec3 place_vertex(mat3x4 world)
{
    const vec4 NOWHERE = vec4(2.0, 2.0, 2.0, 1.0);
    vec3 point = vec4(position, 1.0) * world;
    gl_Position = objects.rows[object].hidden != 0 ? NOWHERE : gobo_camera.view_projection * vec4(point, 1.0);
    gl_PointSize = 1.0;
    return point;
}
