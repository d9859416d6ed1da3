#version 460
// Adds what the whole ray would scatter with no shadow to the sum over the volumes' faces.
#include "air.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
GOBO_TEXTURE(1, faces)
GOBO_IMAGE(2, scattered)
GOBO_IMAGE(3, transmittance)

// Sums that cancel leave rounding errors below this share of their terms.
const float ROUNDING = 1e-5;

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    vec3 ray = gobo_view_ray(scattered_uv(pixel));
    float away = ray_length(pixel);
    vec3 suns = vec3(0.0), path = dimmed_length(air.extinction, away);
    for (uint light = 0; light < gobo_lights.directional_count; light++)
        suns += sunlight(light, ray);
    vec3 direct = max(suns * path * (1.0 - ROUNDING) + faces_load(pixel).rgb, 0.0);
    scattered_store(pixel, gobo_finite(vec4(air.scattering * (direct + ambient_light(ray) * path), 0.0)));
    transmittance_store(pixel, vec4(exp(-air.extinction * away), 1.0));
}
