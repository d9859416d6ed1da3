// What <gobo/material.glsl> expects of the vertex stage.
#ifndef GOBO_VERTEX_OUTPUTS_GLSL
#define GOBO_VERTEX_OUTPUTS_GLSL

layout(location = 0) out vec3 gobo_position;
layout(location = 1) out vec3 gobo_vertex_normal;
layout(location = 2) out vec4 gobo_vertex_tangent;
layout(location = 3) out vec4 gobo_uvs;
layout(location = 4) out vec4 gobo_vertex_color;
layout(location = 5) out vec3 gobo_previous_position;
layout(location = 6) flat out uint gobo_object_id;
layout(location = 7) flat out vec3 gobo_object_scale;

#endif
