#version 450
#include <gobo/blocks.glsl>
#include <gobo/color.glsl>
#include <gobo/material.glsl>

layout(constant_id = 8) const bool AS_LIGHT = false;

layout(push_constant) uniform Settings {
    vec3 color;
    float intensity;
};

layout(location = 0) out vec4 mask;

void main()
{
    vec3 emission = vec3(0.0);
    if (AS_LIGHT && gobo_has_feature(GOBO_FEATURE_EMISSIVE))
        emission = gobo_material.emissive * gobo_map(GOBO_MAP_EMISSIVE).rgb;
    float alpha = GOBO_ALPHA_MODE == GOBO_ALPHA_OPAQUE ? 1.0 : gobo_apply_alpha(gobo_base_color().a);
    mask = gobo_finite(AS_LIGHT ? vec4((emission + color) * (intensity * alpha * gobo_frame.pre_exposure), 0.0)
                                : vec4(color * intensity, 1.0));
}
