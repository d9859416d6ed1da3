#version 450
#include <gobo/effect.glsl>

layout(set = 0, binding = 2, std430) readonly buffer Kernel {
    float weights[];
};

layout(push_constant) uniform Settings {
    int side;
    float scale, bias, amount;
    bool straight;
    bool is_mean; // the weights add up to 1, so they can filter alpha too
};

vec4 color_at(ivec2 offset)
{
    return gobo_premultiplied(gobo_finite(source_load(gobo_pixel() + offset)), straight);
}

void main()
{
    vec4 own = color_at(ivec2(0)), sum = vec4(0.0);
    for (int y = 0; y < side; y++)
        for (int x = 0; x < side; x++)
            sum += weights[y * side + x] * color_at(ivec2(x, y) - side / 2);
    sum *= scale;
    sum.a = is_mean ? sum.a : own.a;
    sum.rgb += bias * sum.a;
    sum = mix(own, sum, amount);
    result_store(gobo_pixel(), gobo_finite(gobo_straightened(vec4(max(sum.rgb, 0.0), clamp(sum.a, 0.0, 1.0)), straight)));
}
