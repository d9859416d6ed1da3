// Textures by slot. A texture can be larger than its content, since `resolution` changes without
// new memory. These accessors keep to the content, so use them rather than textureSize().
#ifndef GOBO_BINDINGS_GLSL
#define GOBO_BINDINGS_GLSL

// Filled by the host for each draw and dispatch. Entries 0 to 23 are the slots, and 24 to 39 the
// global bindings. xy: the content's size in texels, at the first bound mip. zw: one over the
// allocated size. For a buffer, x is 1. All zero for a global that the graph does not provide.
layout(set = 0, binding = 34, std140) uniform GoboRects {
    vec4 gobo_rects[40];
};

const int GOBO_FIRST_GLOBAL = 40; // the binding of a pipeline's globals[0]

vec4 gobo_rect(int binding)
{
    return gobo_rects[binding < GOBO_FIRST_GLOBAL ? binding : binding - 16];
}

bool gobo_is_provided(int binding)
{
    return gobo_rect(binding).x > 0.0;
}

// From a position in texels to a UV over the texture, from which filtering stays in the content.
// It stops just short of the last texel's centre: a NaN beyond would get in even with no weight.
vec2 gobo_rect_uv(vec4 rect, vec2 position)
{
    const float WHOLE = 0.99995, INSET = 1.0 / 256.0;
    vec2 last = rect.xy - 0.5 - INSET * step(rect.xy * rect.zw, vec2(WHOLE));
    return min(max(position, 0.5), last) * rect.zw;
}

// Likewise, from a UV over the content.
vec2 gobo_content_uv(int binding, vec2 uv)
{
    vec4 rect = gobo_rect(binding);
    return gobo_rect_uv(rect, uv * rect.xy);
}

// GOBO_TEXTURE(2, glow) declares the sampler `glow`, and:
//   ivec2 glow_size()        the content's size
//   vec4  glow_at(vec2 uv)   filtered, with UVs from 0 to 1 over the content
//   vec4  glow_load(ivec2)   one texel, clamped to the content
#define GOBO_TEXTURE(slot, name)                                                                   \
    layout(set = 0, binding = slot) uniform sampler2D name;                                        \
    ivec2 name##_size() { return ivec2(gobo_rect(slot).xy); }                                      \
    vec4 name##_at(vec2 uv) { return textureLod(name, gobo_content_uv(slot, uv), 0.0); }           \
    vec4 name##_load(ivec2 p) { return texelFetch(name, clamp(p, ivec2(0), name##_size() - 1), 0); }

// GOBO_IMAGE(3, blurred) declares the write-only image `blurred`, of a float or unorm format, and:
//   ivec2 blurred_size()
//   vec2  blurred_uv(ivec2)          a texel's centre
//   void  blurred_store(ivec2, vec4) does nothing outside the content
#define GOBO_IMAGE(slot, name)                                                                     \
    layout(set = 0, binding = slot) uniform writeonly image2D name;                                \
    ivec2 name##_size() { return ivec2(gobo_rect(slot).xy); }                                      \
    vec2 name##_uv(ivec2 p) { return (vec2(p) + 0.5) / gobo_rect(slot).xy; }                       \
    void name##_store(ivec2 p, vec4 value)                                                         \
    {                                                                                              \
        if (all(lessThan(p, name##_size())))                                                       \
            imageStore(name, p, value);                                                            \
    }

#endif
