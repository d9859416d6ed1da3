// What the passes of ground share.
layout(push_constant) uniform Settings {
    vec3 centre;
    float radius;
    vec4 box;
    vec4 floor_color;
    float box_top, shadow, reflection, fade, scene_height;
};

// The map of the shade covers the whole floor, and is finest near the scene.
vec2 shade_uv(vec2 place)
{
    vec2 offset = (place - centre.xz) / radius;
    return 0.5 + 0.5 * offset * inversesqrt(1.0 + offset * offset);
}

vec2 shade_place(vec2 uv)
{
    vec2 warped = uv * 2.0 - 1.0;
    return centre.xz + radius * warped * inversesqrt(1.0 - warped * warped);
}
