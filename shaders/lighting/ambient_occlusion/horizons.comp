#version 450
// Cuts the hemisphere into slices through the view direction, finds the horizon on both sides of
// each, and integrates the cosine between them. Gives the openness, and the depth for `denoise`.
#include <gobo/noise.glsl>

#include "settings.glsl"

const float PI = 3.14159265;
const float AUTO_RADIUS = 0.125, WIDEST = 0.5; // of the view's height
const float FADE = 0.5;                        // the outer share of the radius
// A sample must rise this far (a sine) above the surface to occlude it. Samples lie on texel
// centres, a little off the slice, where even a plane would seem to.
const float LEAST_RISE = 0.07;

// The cosine of the angle from `to_camera` to the horizon. `reach` is in texels.
float find_horizon(Surface s, vec3 to_camera, vec2 direction, float reach, float world_radius,
                   float open, float jitter)
{
    float horizon = open;
    for (int i = 0; i < steps; i++) {
        float along = (float(i) + jitter) / float(steps);
        ivec2 texel = s.texel + ivec2(round(direction * (1.0 + along * along * reach)));
        if (texel != clamp(texel, ivec2(0), depth_size() - 1))
            break;
        float sample_depth = texelFetch(depth, texel, 0).x;
        vec3 offset = (gobo_texel_position(texel, depth_size(), sample_depth) - s.position) / world_radius;
        float distance = length(offset);
        if (sample_depth > 0.0 && distance < 1.0 && dot(offset, s.normal) > LEAST_RISE * distance) {
            float weight = min((1.0 - distance) / FADE, 1.0);
            horizon = max(horizon, mix(open, dot(offset, to_camera) / distance, weight));
        }
    }
    return horizon;
}

// The integral of cos(angle - n) |sin(angle)| from 0 to the angle with this sine and cosine.
float arc(float sine, float cosine, vec2 n)
{
    return 0.5 * (n.y * sine * sine + n.x * (sign(sine) * acos(cosine) - sine * cosine));
}

// x: the slice's open share of the cosine; y: its whole.
vec2 integrate_slice(Surface s, float angle, float reach, float world_radius, float jitter)
{
    vec3 to_camera = gobo_to_camera(s.position);
    vec2 direction = vec2(cos(angle), sin(angle));
    vec3 across = vec3(direction.x, -direction.y, 0.0);
    across = normalize(across - dot(across, to_camera) * to_camera);

    // The normal within the slice, as the sine and cosine of its angle from `to_camera`.
    vec2 n = vec2(dot(s.normal, across), max(dot(s.normal, to_camera), 1e-3));
    float weight = length(n);
    n /= weight;

    vec2 sum = vec2(0.0);
    for (float side = -1.0; side <= 1.0; side += 2.0) {
        float open = clamp(-side * n.x, -1.0, 1.0);
        float horizon = min(find_horizon(s, to_camera, side * direction, reach, world_radius, open,
                                         jitter), 1.0);
        sum += vec2(arc(side * sqrt(1.0 - horizon * horizon), horizon, n),
                    arc(side * n.y, open, n));
    }
    return weight * sum;
}

void main()
{
    Surface s = own_surface();
    float openness = 1.0;
    if (s.depth > 0.0) {
        float view_height = gobo_view_height(-s.position.z);
        float world_radius = radius > 0.0 ? radius : AUTO_RADIUS * view_height;
        float reach = min(world_radius / view_height, WIDEST) * float(depth_size().y);
        vec2 noise = gobo_tiled_noise(gobo_pixel(), gobo_frame.number);
        vec2 sum = vec2(0.0);
        for (int i = 0; i < slices; i++)
            sum += integrate_slice(s, PI * (float(i) + noise.x) / float(slices), reach, world_radius,
                                   fract(noise.y + 0.618034 * float(i)));
        // Over all slices the whole averages 1, so this is unbiased, and exact on a plane.
        openness = 1.0 - (sum.y - sum.x) / float(slices);
    }
    result_store(gobo_pixel(), vec4(gobo_finite(vec4(openness)).x, s.depth, 0.0, 0.0));
}
