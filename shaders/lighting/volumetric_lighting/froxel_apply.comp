#version 460
// Lays the air over the opaque picture.
#include "froxels.glsl"

#define GOBO_FOG_BINDING 4
#include <gobo/fog.glsl>

GOBO_TEXTURE(1, farthest)
GOBO_TEXTURE(2, source)
GOBO_IMAGE(3, result)

// Beside a depth edge, the slice in which a surface lies also holds air from behind it. There, the
// last stretch may be no brighter than the slice before.
vec3 without_halo(vec3 light, vec2 uv, float away)
{
    vec4 around = textureGather(farthest, uv, 2);
    float slice = floor(gobo_fog_slice_at(air.slices, away));
    float start = slice_start(slice), thickness = slice_start(slice + 1.0) - start;
    float edge = smoothstep(1.0, 3.0, (max(max(around.x, around.y), max(around.z, around.w)) - away) / thickness);
    if (edge == 0.0 || slice == 0.0)
        return light;
    float before = slice_start(slice - 1.0);
    vec3 carried = mix(gobo_fog_along(uv, before).light, gobo_fog_along(uv, start).light, (away - before) / (start - before));
    return mix(light, min(light, carried), edge);
}

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    vec2 uv = result_uv(pixel);
    float away = ray_length(pixel_at(uv));
    gobo_fog fog = gobo_fog_along(uv, away);
    vec3 light = without_halo(fog.light, uv, away) / (SOURCE_IS_EXPOSED ? 1.0 : gobo_frame.pre_exposure);
    vec4 surface = source_load(pixel);
    result_store(pixel, gobo_finite(vec4(surface.rgb * fog.transmittance + light, surface.a)));
}
