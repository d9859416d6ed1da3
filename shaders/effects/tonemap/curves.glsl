// Tone curves, from linear light to linear display colour, both with sRGB's primaries.
// Matrices are written row by row, so vectors multiply them from the left.

const int ACES = 0, AGX = 1, NEUTRAL = 2, REINHARD = 3, NONE = 4;

// Stephen Hill's fit of the ACES 1.0 reference rendering and sRGB output transforms.
vec3 aces(vec3 light)
{
    const mat3 TO_RENDERING = mat3(0.59719, 0.35458, 0.04823,
                                   0.07600, 0.90834, 0.01566,
                                   0.02840, 0.13383, 0.83777);
    const mat3 TO_DISPLAY = mat3(1.60475, -0.53108, -0.07367,
                                 -0.10208, 1.10813, -0.00605,
                                 -0.00327, -0.07276, 1.07602);
    vec3 v = light * TO_RENDERING;
    v = (v * (v + 0.0245786) - 0.000090537) / (v * (0.983729 * v + 0.4329510) + 0.238081);
    return v * TO_DISPLAY;
}

// Troy Sobotka's AgX, with the polynomial of Benjamin Wrensch's "Minimal AgX" (2023).
vec3 agx(vec3 light)
{
    const mat3 INSET = mat3(0.8424790623, 0.0784336000, 0.0792237451,
                            0.0423282423, 0.8784686365, 0.0791661275,
                            0.0423756549, 0.0784336000, 0.8791429738);
    const mat3 OUTSET = mat3(1.1968790051, -0.0980208811, -0.0990297441,
                             -0.0528968518, 1.1519031299, -0.0989611768,
                             -0.0529716355, -0.0980434501, 1.1510736726);
    const float LOW = -12.47393, HIGH = 4.026069; // stops
    const float DISPLAY_GAMMA = 2.2;
    vec3 x = (log2(clamp(light * INSET, exp2(LOW), exp2(HIGH))) - LOW) / (HIGH - LOW);
    vec3 y = (((((15.5 * x - 40.14) * x + 31.96) * x - 6.868) * x + 0.4298) * x + 0.1191) * x;
    return pow(max((y - 0.00232) * OUTSET, 0.0), vec3(DISPLAY_GAMMA));
}

// Khronos PBR Neutral, which leaves base colours as they are under unit light.
vec3 neutral(vec3 light)
{
    const float FRESNEL = 0.04, KNEE = 0.8 - FRESNEL, DESATURATION = 0.15;
    float least = min(min(light.r, light.g), min(light.b, 2.0 * FRESNEL));
    light -= least - least * least / (4.0 * FRESNEL);
    float peak = max(light.r, max(light.g, light.b));
    if (peak <= KNEE)
        return light;
    float shoulder = 1.0 - (1.0 - KNEE) * (1.0 - KNEE) / (peak + 1.0 - 2.0 * KNEE);
    float kept = 1.0 / (DESATURATION * (peak - shoulder) + 1.0);
    return shoulder * mix(vec3(1.0), light / peak, kept);
}

vec3 apply_curve(int curve, vec3 light)
{
    switch (curve) {
    case ACES: return clamp(aces(light), 0.0, 1.0);
    case AGX: return min(agx(light), 1.0);
    case NEUTRAL: return neutral(light);
    case REINHARD: return light / (1.0 + light);
    default: return light;
    }
}
