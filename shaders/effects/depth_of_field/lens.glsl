// The thin lens.

layout(set = 0, binding = 3, std430) readonly buffer Focus {
    float focus; // a view depth
};

// The circle of what is seen at `uv`, as a share of the picture's height. Rays from the aperture's
// rim to a point at depth z cross the plane in focus at aperture x (1 - focus / z) from each other.
float circle_at(vec2 uv)
{
    float z = gobo_view_depth(depth_load(ivec2(uv * vec2(depth_size()))).x);
    float view_height = gobo_view_height(focus);
    float circle = blur * (z - focus) / view_height; // parallel rays have no lens to speak of
    if (gobo_camera.orthographic == 0u) {
        float focal_length = sensor_height / gobo_view_height(1.0);
        float at_infinity = f_stop > 0.0 ? 0.5 * focal_length / (f_stop * view_height) : blur;
        circle = at_infinity * (1.0 - focus / z);
    }
    return clamp(gobo_finite(vec4(circle)).x, -max_blur, max_blur);
}
