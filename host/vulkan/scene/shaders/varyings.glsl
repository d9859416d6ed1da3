// What <gobo/material.glsl> expects of the vertex stage.
layout(location = 0) out vec3 out_position;
layout(location = 1) out vec3 out_normal;
layout(location = 2) out vec4 out_tangent;
layout(location = 3) out vec4 out_uvs;
layout(location = 4) out vec4 out_color;
layout(location = 5) out vec3 out_previous;
layout(location = 6) flat out uint out_id;
layout(location = 7) flat out vec3 out_scale;
