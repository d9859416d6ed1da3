#version 460
// The light that each froxel turns towards the camera (rgb), and its density (a). Shadows are
// sampled only in air that some pixel sees, so no light leaks from behind a wall, however thin.
#include "froxels.glsl"

#include <gobo/noise.glsl>
#include <gobo/shadow.glsl>

GOBO_TEXTURE(1, farthest)
layout(set = 0, binding = 2) uniform writeonly image3D froxels;
layout(set = 0, binding = 3) uniform sampler3D noise_cells;
layout(set = 0, binding = 4, std430) readonly buffer Lamps {
    uint lamp_bits[];
};

// The part of a ray that is sampled: SAMPLES points, `stride` apart from `first`.
struct span {
    view_ray ray;
    float start, end, first, stride;
};

vec3 sample_point(span part, int index)
{
    return point_on(part.ray, part.first + float(index) * part.stride);
}

// Value noise from -0.5 to 0.5, eased between its cells.
float noise_at(vec3 place)
{
    vec3 size = vec3(textureSize(noise_cells, 0)), cell = place * size;
    return textureLod(noise_cells, (floor(cell) + smoothstep(0.0, 1.0, fract(cell)) + 0.5) / size, 0.0).r - 0.5;
}

float density_at(vec3 position)
{
    if (!UNEVEN)
        return 1.0;
    float density = exp(-air.height_falloff * max(position.y - air.height, 0.0));
    if (air.noise > 0.0) {
        // Finer octaves lag behind the wind, so that the haze churns as it drifts.
        vec3 place = position * air.noise_frequency;
        float clouds = 2.2 * noise_at(place - air.drift) + 1.3 * noise_at(2.0 * place.yzx - air.drift.yzx) +
                       0.7 * noise_at(5.0 * place.zxy - 3.0 * air.drift.zxy);
        density *= 1.0 + air.noise * clamp(clouds, -1.0, 1.0);
    }
    return density;
}

vec3 light_from_sun(uint light, span part, view_ray middle)
{
    float lit = 0.0;
    for (int i = 0; i < SAMPLES; i++)
        lit += gobo_shadow_in_air(light, sample_point(part, i));
    return sunlight(light, middle.direction) * (lit / float(SAMPLES));
}

// The mean of 1 / r^2 from a point over a part of a ray, which comes no nearer than `least`.
float mean_falloff(vec3 point, view_ray ray, float start, float end, float least)
{
    vec3 offset = point - ray.origin;
    float nearest = dot(offset, ray.direction);
    float gap = max(length(offset - nearest * ray.direction), least);
    float rise = gap * (end - start), run = gap * gap + (start - nearest) * (end - nearest);
    // The angle that the part takes up, over `rise`. Drivers' atan is too coarse for small angles.
    return rise < 0.05 * run ? 1.0 / run : atan(rise, run) / rise;
}

// The falloff with distance peaks too sharply to sample, so it is integrated exactly, and the
// samples estimate only what multiplies it.
vec3 light_from_lamp(uint light, span part, view_ray middle, float width)
{
    gobo_light lamp = gobo_lights.items[light];
    vec3 sum = vec3(0.0);
    float falloffs = 0.0;
    for (int i = 0; i < SAMPLES; i++) {
        vec3 position = sample_point(part, i), toward, offset = lamp.position - position;
        vec3 illuminance = gobo_light_at(lamp, position, toward);
        falloffs += 1.0 / max(dot(offset, offset), 1e-12);
        if (illuminance != vec3(0.0))
            sum += illuminance * (phase(dot(part.ray.direction, toward)) * gobo_shadow_in_air(light, position));
    }
    // Over a square with the lamp at its centre, the mean of 1 / gap is that at this gap.
    const float MEAN_GAP = 0.284;
    return sum * (gobo_frame.pre_exposure * mean_falloff(lamp.position, middle, part.start, part.end, MEAN_GAP * width) / falloffs);
}

vec3 light_in(ivec3 froxel, span part, view_ray middle)
{
    vec3 sum = ambient_light(middle.direction);
    for (uint light = 0; light < gobo_lights.directional_count; light++)
        sum += light_from_sun(light, part, middle);

    float width = 2.0 / (abs(gobo_camera.projection[1][1]) * float(ROWS)) * (gobo_camera.orthographic != 0u ? 1.0 : part.end);
    for (int word = 0; word < LAMP_WORDS; word++)
        for (uint bits = lamp_bits[first_lamp_word(froxel / CLUSTER) + word]; bits != 0; bits &= bits - 1)
            sum += light_from_lamp(gobo_lights.directional_count + 32 * word + findLSB(bits), part, middle, width);
    return sum;
}

void main()
{
    ivec3 froxel = ivec3(gl_GlobalInvocationID);
    if (any(greaterThanEqual(froxel, grid_size())))
        return;
    float start = slice_start(froxel.z);
    vec3 deepest = farthest_load(froxel.xy).xyz;
    if (start >= deepest.z) {
        imageStore(froxels, froxel, vec4(0.0, 0.0, 0.0, HIDDEN));
        return;
    }

    // Each slice looks through another pixel of the column, or if a surface hides it from that one,
    // through the one that sees farthest.
    int turn = froxel.z + 7 * gobo_frame.number;
    vec2 uv = column_uv(froxel.xy);
    ivec2 pixel = pixel_at((vec2(froxel.xy) + gobo_tiled_noise(ivec2(0), turn)) / vec2(COLUMNS, ROWS));
    float visible = ray_length(pixel);
    if (start >= visible) {
        pixel = ivec2(deepest.xy);
        visible = deepest.z;
    }
    span part;
    part.ray = ray_through((vec2(pixel) + 0.5) / vec2(depth_size()));
    part.start = start;
    part.end = min(slice_start(froxel.z + 1), visible);
    part.stride = (part.end - start) / float(SAMPLES);
    part.first = start + part.stride * gobo_even_noise(froxel.xy, gobo_frame.number);

    view_ray middle = ray_through(uv);
    float density = density_at(point_on(middle, 0.5 * (start + part.end)));
    imageStore(froxels, froxel, gobo_finite(vec4(light_in(froxel, part, middle), density)));
}
