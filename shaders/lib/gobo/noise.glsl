// Noise per pixel. Give it gobo_frame.number as `frame`, so that a frame looks the same however the
// run that rendered it was started.
#ifndef GOBO_NOISE_GLSL
#define GOBO_NOISE_GLSL

// pcg3d, from Jarzynski and Olano, "Hash Functions for GPU Rendering" (2020).
uvec3 gobo_hash(uvec3 v)
{
    v = v * 1664525u + 1013904223u;
    for (int i = 0; i < 2; i++) {
        v.x += v.y * v.z;
        v.y += v.z * v.x;
        v.z += v.x * v.y;
        v ^= i == 0 ? v >> 16u : uvec3(0u);
    }
    return v;
}

// Three independent numbers in [0, 1).
vec3 gobo_white_noise(ivec2 pixel, int frame)
{
    return vec3(gobo_hash(uvec3(pixel, frame)) >> 8u) / 16777216.0;
}

// A number in [0, 1) whose values are spread evenly over any small patch, and over time: Roberts'
// R2 sequence across the screen and the golden ratio across frames, in fixed point.
float gobo_even_noise(ivec2 pixel, int frame)
{
    uint phase = uint(pixel.x) * 3242174889u + uint(pixel.y) * 2447445414u;
    return float((phase + uint(frame) * 2654435769u) >> 8u) / 16777216.0;
}

// A point of the unit square. Any 4 x 4 pixels hold the same 16 well-spread points, so a filter of
// that size removes the noise completely.
vec2 gobo_tiled_noise(ivec2 pixel, int frame)
{
    uvec2 p = uvec2(pixel) & 3u;
    uint across = p.x ^ p.y;
    uint bayer = (across & 1u) << 3u | (p.y & 1u) << 2u | (across & 2u) | p.y >> 1u;
    vec2 lattice = (vec2(bayer, bayer * 7u & 15u) + 0.5) / 16.0;
    uvec2 shift = uint(frame) * uvec2(3242174889u, 2447445414u);
    return fract(lattice + vec2(shift >> 8u) / 16777216.0);
}

// A direction that is uniform over the sphere, from a point of the unit square.
vec3 gobo_sphere_direction(vec2 random)
{
    float y = 1.0 - 2.0 * random.y, turn = 6.28318531 * random.x;
    return vec3(sqrt(max(1.0 - y * y, 0.0)) * vec2(cos(turn), sin(turn)), y).xzy;
}

// One whose density is its cosine to `normal`, over pi.
vec3 gobo_cosine_direction(vec3 normal, vec2 random)
{
    return normalize(normal + 0.9999 * gobo_sphere_direction(random));
}

#endif
