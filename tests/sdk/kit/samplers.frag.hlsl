// Reads the texels 0 and 1 of `ramp` through a different sampler in each pixel.
Texture2D ramp : register(t0);
SamplerState own : register(s0);
Texture2D other : register(t2);
SamplerState unbound : register(s3);
SamplerState alone : register(s4);

float4 main(float4 position : SV_Position) : SV_Target
{
    float values[] = {
        ramp.Sample(own, float2(0.45, 0.5)).x,
        other.Sample(own, float2(0.55, 0.5)).x,
        ramp.Sample(unbound, float2(0.5, 0.5)).x,
        ramp.Sample(unbound, float2(1.25, 0.5)).x,
        ramp.Sample(alone, float2(1.25, 0.5)).x,
    };
    return float4(values[min(uint(position.x), 4)], 0, 0, 1);
}
