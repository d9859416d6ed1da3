#version 450
#define GOBO_ENVIRONMENT_BINDING 42
#include <gobo/environment.glsl>
#include <gobo/screen.glsl>
#include <gobo/shadow.glsl>
#include <gobo/sprite.glsl>

#include "settings.glsl"

layout(set = 0, binding = 0, std430) readonly buffer Sprites {
    gobo_sprite sprites[];
};
layout(set = 0, binding = 1, std430) readonly buffer Order {
    uvec2 order[];
};

layout(location = 0) out vec2 corner; // from -1 to 1, with Y up
layout(location = 1) flat out vec4 tint;
layout(location = 2) flat out vec4 facts; // the cell's column and row, the view depth, and the size

// The mean radiance of a small white ball.
vec3 light_at(vec3 position)
{
    const float BALL = 0.25 / 3.14159265;
    vec3 to_eye = gobo_camera.inverse_view[2].xyz;
    vec3 light = 0.5 * (gobo_environment_diffuse(to_eye) + gobo_environment_diffuse(vec3(0.0, 1.0, 0.0)));
    for (uint i = 0u; i < gobo_lights.count; i++) {
        vec3 toward, lux = gobo_light_at(gobo_lights.items[i], position, toward);
        light += lux * (BALL * gobo_frame.pre_exposure * gobo_shadow_in_air(i, position));
    }
    return light;
}

// The radiance of a white card that faces the sky and each sun.
float daylight()
{
    vec3 light = gobo_environment_diffuse(vec3(0.0, 1.0, 0.0));
    for (uint i = 0u; i < gobo_lights.directional_count; i++)
        light += gobo_lights.items[i].color * (gobo_frame.pre_exposure / 3.14159265);
    return max(gobo_luminance(light), gobo_frame.pre_exposure);
}

void main()
{
    const float LEAST_TEXELS = 3.0; // a smaller sprite would twinkle, so it grows and fades instead
    gobo_sprite sprite = sprites[sorted ? order[gl_InstanceIndex].y : uint(gl_InstanceIndex)];
    corner = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 2.0 - 1.0;
    float depth = -(gobo_camera.view * vec4(sprite.position, 1.0)).z;
    float size = max(sprite.size, LEAST_TEXELS * gobo_view_height(depth) / target_size.y);
    float cell = mod(floor(sprite.cell) + played + 0.5, sheet.x * sheet.y);
    facts = vec4(floor(mod(cell, sheet.x)), floor(cell / sheet.x), depth, size);
    tint = vec4(0.0);
    gl_Position = vec4(0.0, 0.0, -1.0, 1.0);
    if (!(sprite.size > 0.0))
        return;

    float c = cos(sprite.angle), s = sin(sprite.angle);
    vec2 offset = mat2(c, s, -s, c) * (corner * vec2(aspect, 1.0)) * (0.5 * size);
    vec3 position = sprite.position + mat3(gobo_camera.inverse_view) * vec3(offset, 0.0);
    gl_Position = gobo_camera.steady_view_projection * vec4(position, 1.0);
    vec3 light = vec3(emission * (in_scene ? daylight() : 1.0));
    if (lighting > 0.0)
        light = mix(light, light_at(sprite.position), lighting);
    float share = sprite.size / size;
    tint = vec4(sprite.color.rgb * light, clamp(sprite.color.a, 0.0, 1.0) * share * share);
}
