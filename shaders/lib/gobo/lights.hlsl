// The scene's lights, with KHR_lights_punctual's falloff. lights.glsl documents each member.
// HLSL has no block that ends in an array, so functions read the members from its bytes.
#ifndef GOBO_LIGHTS_HLSL
#define GOBO_LIGHTS_HLSL

static const uint GOBO_LIGHT_DIRECTIONAL = 0;
static const uint GOBO_LIGHT_POINT = 1;
static const uint GOBO_LIGHT_SPOT = 2;
static const uint GOBO_NO_LIGHT = 0xffffffff;

struct gobo_light {
    float3 position;
    float range;
    float3 direction;
    uint type;
    float3 color;
    float reach;
    float cone_scale, cone_offset;
    float outer_angle;
};

[[vk::binding(35)]] ByteAddressBuffer gobo_light_bytes;

uint gobo_light_count() { return gobo_light_bytes.Load(0); }
uint gobo_directional_count() { return gobo_light_bytes.Load(4); } // these come first
uint gobo_sun() { return gobo_light_bytes.Load(8); }               // or GOBO_NO_LIGHT
float gobo_environment_scale() { return asfloat(gobo_light_bytes.Load(12)); }
float3 gobo_sun_direction() { return asfloat(gobo_light_bytes.Load3(16)); }
float gobo_environment_ceiling() { return asfloat(gobo_light_bytes.Load(32)); }

gobo_light gobo_get_light(uint index)
{
    const uint HEADER_BYTES = 64, LIGHT_BYTES = 64;
    uint at = HEADER_BYTES + index * LIGHT_BYTES;
    gobo_light light;
    light.position = asfloat(gobo_light_bytes.Load3(at));
    light.range = asfloat(gobo_light_bytes.Load(at + 12));
    light.direction = asfloat(gobo_light_bytes.Load3(at + 16));
    light.type = gobo_light_bytes.Load(at + 28);
    light.color = asfloat(gobo_light_bytes.Load3(at + 32));
    light.reach = asfloat(gobo_light_bytes.Load(at + 44));
    light.cone_scale = asfloat(gobo_light_bytes.Load(at + 48));
    light.cone_offset = asfloat(gobo_light_bytes.Load(at + 52));
    light.outer_angle = asfloat(gobo_light_bytes.Load(at + 56));
    return light;
}

// The illuminance, without pre-exposure or shadows, on a surface at `position` that faces the
// light. `toward` receives the unit vector to the light.
float3 gobo_light_at(gobo_light light, float3 position, out float3 toward)
{
    const float NEAREST_SQUARED = 1e-12;
    if (light.type == GOBO_LIGHT_DIRECTIONAL) {
        toward = -light.direction;
        return light.color;
    }
    float3 offset = light.position - position;
    float squared = max(dot(offset, offset), NEAREST_SQUARED);
    toward = offset * rsqrt(squared);
    float ratio = light.range > 0.0 ? squared / (light.range * light.range) : 0.0;
    float window = saturate(1.0 - ratio * ratio);
    float cone = saturate(-dot(light.direction, toward) * light.cone_scale + light.cone_offset);
    return light.color * (window * cone * cone / squared);
}

#endif
