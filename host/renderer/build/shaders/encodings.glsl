// What decode.comp and encode.comp share. The constants are those of imports.c and gobo/interop.h.
#include <gobo/effect.glsl>

layout(constant_id = 0) const uint ENCODING = 0u;
layout(constant_id = 1) const bool OPAQUE = false;
layout(constant_id = 2) const uint PACKING = 0u;

layout(push_constant) uniform Settings {
    float scale;
};

const uint SRGB = 1u, PQ = 2u, FORWARD_DEPTH = 3u;
const uint NOT_PACKED = 0u, RGBA8 = 1u, BGRA8 = 2u, RGB10A2 = 3u, BGR10A2 = 4u;

// SMPTE ST 2084. Linear 1 is the reference white of ITU-R BT.2408, 203 nits.
const float M1 = 2610.0 / 16384.0, M2 = 2523.0 / 32.0;
const float C1 = 3424.0 / 4096.0, C2 = 2413.0 / 128.0, C3 = 2392.0 / 128.0;
const float PEAK = 10000.0 / 203.0;

// ITU-R BT.2087, by columns.
const mat3 TO_BT2020 = mat3(0.627404, 0.069097, 0.016391, 0.329283, 0.919540, 0.088013,
                            0.043313, 0.011362, 0.895595);
const mat3 FROM_BT2020 = mat3(1.660491, -0.124550, -0.018151, -0.587641, 1.132900, -0.100579,
                              -0.072850, -0.008349, 1.118730);

vec3 from_pq(vec3 encoded)
{
    vec3 power = pow(clamp(encoded, 0.0, 1.0), vec3(1.0 / M2));
    return FROM_BT2020 * PEAK * pow(max(power - C1, 0.0) / (C2 - C3 * power), vec3(1.0 / M1));
}

vec3 to_pq(vec3 linear)
{
    vec3 power = pow(clamp(TO_BT2020 * linear / PEAK, 0.0, 1.0), vec3(M1));
    return pow((C1 + C2 * power) / (1.0 + C3 * power), vec3(M2));
}
