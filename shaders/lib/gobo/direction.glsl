// Carries normals and tangents through a transform of any scale.
#ifndef GOBO_DIRECTION_GLSL
#define GOBO_DIRECTION_GLSL

vec3 gobo_unit_or_zero(vec3 vector)
{
    return vector * inversesqrt(max(dot(vector, vector), 1e-36));
}

// Returns -1 if the transform mirrors, else 1.
float gobo_turn_frame(mat3x4 transform, inout vec3 normal, inout vec3 tangent)
{
    vec3 sum = abs(transform[0].xyz) + abs(transform[1].xyz) + abs(transform[2].xyz);
    mat3 rows = mat3(transform) / max(sum.x + sum.y + sum.z, 1e-30);
    mat3 cofactors = mat3(cross(rows[1], rows[2]), cross(rows[2], rows[0]), cross(rows[0], rows[1]));
    float handedness = dot(rows[0], cofactors[0]) < 0.0 ? -1.0 : 1.0;
    normal = gobo_unit_or_zero(normal * cofactors) * handedness;
    tangent = gobo_unit_or_zero(tangent * rows);
    return handedness;
}

#endif
