// Textures by slot. A texture can be larger than its content, since `resolution` changes without
// new memory. These accessors keep to the content, so use them rather than GetDimensions().
// The number of a register is its slot, whatever its letter: t2 and s2 are slot 2's texture and
// sampler.
#ifndef GOBO_BINDINGS_HLSL
#define GOBO_BINDINGS_HLSL

// bindings.glsl documents the entries.
[[vk::binding(34)]] cbuffer GoboRects {
    float4 gobo_rects[40];
};

static const int GOBO_FIRST_GLOBAL = 40; // the binding of a pipeline's globals[0]

float4 gobo_rect(int binding)
{
    return gobo_rects[binding < GOBO_FIRST_GLOBAL ? binding : binding - 16];
}

// From a UV over the content to one over the texture, from which filtering stays in the content.
float2 gobo_content_uv(int binding, float2 uv)
{
    const float WHOLE = 0.99995, INSET = 1.0 / 256.0;
    float4 rect = gobo_rect(binding);
    float2 last = rect.xy - 0.5 - INSET * step(rect.xy * rect.zw, WHOLE);
    return min(max(uv * rect.xy, 0.5), last) * rect.zw;
}

// GOBO_TEXTURE(2, glow) declares the Texture2D `glow`, the SamplerState `glow_sampler`, and:
//   int2   glow_size()         the content's size
//   float4 glow_at(float2 uv)  filtered, with UVs from 0 to 1 over the content
//   float4 glow_load(int2)     one texel, clamped to the content
#define GOBO_TEXTURE(slot, name)                                                                   \
    [[vk::binding(slot)]] Texture2D<float4> name;                                                  \
    [[vk::binding(slot)]] SamplerState name##_sampler;                                             \
    int2 name##_size() { return int2(gobo_rect(slot).xy); }                                        \
    float4 name##_at(float2 uv) { return name.SampleLevel(name##_sampler, gobo_content_uv(slot, uv), 0.0); } \
    float4 name##_load(int2 p) { return name.Load(int3(clamp(p, int2(0, 0), name##_size() - 1), 0)); }

// GOBO_IMAGE(3, blurred) declares the write-only RWTexture2D `blurred`, and:
//   int2   blurred_size()
//   float2 blurred_uv(int2)            a texel's centre
//   void   blurred_store(int2, float4) does nothing outside the content
#define GOBO_IMAGE(slot, name)                                                                     \
    [[vk::binding(slot)]] [[spv::nonreadable]] RWTexture2D<float4> name;                           \
    int2 name##_size() { return int2(gobo_rect(slot).xy); }                                        \
    float2 name##_uv(int2 p) { return (float2(p) + 0.5) / gobo_rect(slot).xy; }                    \
    void name##_store(int2 p, float4 value)                                                        \
    {                                                                                              \
        if (all(p < name##_size()))                                                                \
            name[p] = value;                                                                       \
    }

#endif
