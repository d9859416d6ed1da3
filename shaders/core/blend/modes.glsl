// The blend modes, for each way of reaching the target.
#include <gobo/bindings.glsl>
#include <gobo/color.glsl>

GOBO_TEXTURE(0, source)
GOBO_TEXTURE(2, transmittance)

layout(push_constant) uniform Settings {
    uint mode;
    float opacity;
    float source_exposure;
    float target_exposure;
    float limit; // the largest number that the target holds
    bool has_transmittance;
};

const uint ADD = 0, ALPHA = 1, PREMULTIPLIED = 2, MULTIPLY = 3, SCREEN = 4, MIN = 5, MAX = 6;

// What of the target is left under the source.
vec3 let_through(vec2 uv, float source_alpha)
{
    return has_transmittance ? transmittance_at(uv).rgb : vec3(source_alpha);
}

vec4 combine(vec4 s, vec4 t, vec2 uv)
{
    float either = s.a + t.a * (1.0 - s.a);
    switch (mode) {
    case ADD: return vec4(s.rgb + t.rgb, either);
    case ALPHA: return vec4(s.rgb * s.a + t.rgb * (1.0 - s.a), either);
    case PREMULTIPLIED: return vec4(s.rgb + t.rgb * (1.0 - s.a), either);
    case MULTIPLY: return vec4(s.rgb * t.rgb, t.a);
    case SCREEN: return vec4(s.rgb + t.rgb - s.rgb * t.rgb, either);
    case MIN: return min(s, t);
    case MAX: return max(s, t);
    default: return vec4(s.rgb + t.rgb * let_through(uv, s.a), t.a);
    }
}

// Modes work on light itself, so that scene colour and plain colour can be mixed.
vec4 blend(vec4 target, vec2 uv)
{
    vec4 s = source_at(uv) / vec4(vec3(source_exposure), 1.0);
    vec4 t = target / vec4(vec3(target_exposure), 1.0);
    vec4 blended = mix(t, combine(s, t, uv), opacity);
    return clamp(blended * vec4(vec3(target_exposure), 1.0), -limit, limit);
}
