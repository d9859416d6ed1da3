// What both stages are given. Positions are in the world.
layout(push_constant) uniform Glass {
    mat4 to_world; // from the clip space of the mirror's camera
    vec3 centre;
    vec3 half_width;
    vec3 half_height;
    vec3 tint;
};
