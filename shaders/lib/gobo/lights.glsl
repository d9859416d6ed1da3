// The scene's lights, with KHR_lights_punctual's falloff. C sees them in <gobo/ext/scene.h>.
#ifndef GOBO_LIGHTS_GLSL
#define GOBO_LIGHTS_GLSL

const uint GOBO_LIGHT_DIRECTIONAL = 0;
const uint GOBO_LIGHT_POINT = 1;
const uint GOBO_LIGHT_SPOT = 2;
const uint GOBO_NO_LIGHT = 0xffffffffu;

struct gobo_light {
    vec3 position;
    float range;    // 0: unlimited
    vec3 direction; // in which it shines
    uint type;
    vec3 color;  // times its lux or candela, without pre-exposure; zero while it is hidden
    float reach; // for culling: its range or, if unlimited, where it falls to next to nothing
    float cone_scale, cone_offset;
    float outer_angle;
    float spread; // of a directional light: the tangent of its angular radius
};

layout(set = 0, binding = 35, std430) readonly buffer gobo_light_block {
    uint count;
    uint directional_count; // these come first
    uint sun;               // or GOBO_NO_LIGHT
    float environment_scale;
    vec4 sun_direction; // xyz: in which it shines, or would
    // In nits. If above 0, `sun` stands for the light by which scene_environment exceeds this.
    float environment_ceiling;
    float environment_turn; // in whole turns, which gobo_equirectangular applies
    float reserved[6];
    gobo_light items[];
} gobo_lights;

// The illuminance, without pre-exposure or shadows, on a surface at `position` that faces the
// light. `toward` receives the unit vector to the light.
vec3 gobo_light_at(gobo_light light, vec3 position, out vec3 toward)
{
    const float NEAREST_SQUARED = 1e-12;
    if (light.type == GOBO_LIGHT_DIRECTIONAL) {
        toward = -light.direction;
        return light.color;
    }
    vec3 offset = light.position - position;
    float squared = max(dot(offset, offset), NEAREST_SQUARED);
    toward = offset * inversesqrt(squared);
    float ratio = light.range > 0.0 ? squared / (light.range * light.range) : 0.0;
    float window = clamp(1.0 - ratio * ratio, 0.0, 1.0);
    float cone = clamp(-dot(light.direction, toward) * light.cone_scale + light.cone_offset, 0.0, 1.0);
    return light.color * (window * cone * cone / squared);
}

#endif
