#version 460
// The light that each froxel turns towards the camera (rgb), and its density (a). Shadows are
// sampled only in air that some pixel sees, so no light leaks from behind a wall, however thin.
// An invocation lights a run of four froxels, and a vec4 holds one number for each of them.
#include "froxels.glsl"

#include <gobo/noise.glsl>
#include <gobo/shadow.glsl>

GOBO_TEXTURE(1, farthest)
layout(set = 0, binding = 2) uniform writeonly image3D froxels;
layout(set = 0, binding = 3) uniform sampler3D noise_cells;
layout(set = 0, binding = 4, std430) readonly buffer Lamps {
    uint lamp_bits[];
};

// A shadow map lets light through a surface by its bias and its filter: this many texels.
const float SHADOW_SLACK = 2.5;

struct run {
    view_ray ray;     // along which shadows are sampled
    view_ray middle;  // of the column, for all that is smooth
    vec4 starts, lengths;
    int count;        // of the froxels that are seen
    float visible;    // the ray's length
    float slant;      // how far the ray runs to come one unit nearer to its surface
    float offset;     // of the samples, from 0 to 1
};

// 1 for the froxel that holds a sample, and 0 for the others.
vec4 holder_of(int index)
{
    return vec4(equal(ivec4(index / SAMPLES), ivec4(0, 1, 2, 3)));
}

float distance_of(run part, int index)
{
    float through = (float(index % SAMPLES) + part.offset) / float(SAMPLES);
    return dot(holder_of(index), part.starts + through * part.lengths);
}

// How far along the ray a light's map can be trusted. Air beyond takes the shadow from there.
float trusted_length(uint light, run part, float texel_scale)
{
    const float MOST_LOST = 0.25;
    float share, end = min(part.starts.w + part.lengths.w, part.visible);
    uint view = gobo_shadow_view_at(light, point_on(part.ray, end), share);
    float slack = view == GOBO_NO_SHADOW ? 0.0 : SHADOW_SLACK * gobo_shadows.views[view].texel * texel_scale;
    return part.visible - min(slack * part.slant, MOST_LOST * part.visible);
}

// A ray through one view of a shadow map, where a sample is a step along a line.
struct shadow_ray {
    vec4 origin, direction, tile;
    float layer, limit;
    uint tints;
    bool is_last; // no other view covers what this one does not
};

shadow_ray enter_shadow_view(uint light, bool is_sun, view_ray ray, float away)
{
    float share;
    uint view = gobo_shadow_view_at(light, point_on(ray, away), share);
    if (view == GOBO_NO_SHADOW)
        return shadow_ray(vec4(0.0, 0.0, 0.0, 1.0), vec4(0.0), vec4(0.0), 0.0, 0.0, 0u, true);
    gobo_shadow_view map = gobo_shadows.views[view];
    uvec2 views = gobo_shadows.lights[light];
    return shadow_ray(map.matrix * vec4(ray.origin, 1.0), map.matrix * vec4(ray.direction, 0.0), map.tile, map.layer, map.limit,
                      TINTED ? map.tints : 0u, views.y == 1 || (is_sun && view == views.x + views.y - 1));
}

bool covers(shadow_ray ray, float away)
{
    vec4 clip = ray.origin + ray.direction * away;
    return max(abs(clip.x), abs(clip.y)) < ray.limit * clip.w;
}

vec3 lit_at(shadow_ray ray, bool is_sun, float away)
{
    if (!covers(ray, away))
        return vec3(1.0);
    vec4 clip = ray.origin + ray.direction * away;
    vec3 point = clip.xyz / clip.w;
    vec4 place = vec4(ray.tile.xy + point.xy * ray.tile.zw, ray.layer, max(point.z, 0.0));
    float lit = gobo_shadow_tap(place);
    return TINTED && lit > 0.0 ? lit * gobo_tint_tap(ray.tints, place, is_sun) : vec3(lit);
}

// What reaches each froxel of a directional light of that colour.
mat4x3 sunlit(uint light, vec3 color, run part)
{
    float trusted = trusted_length(light, part, 1.0), away = min(distance_of(part, 0), trusted);
    mat4x3 sum = mat4x3(0.0);
    for (int i = 0; i < part.count * SAMPLES;) {
        shadow_ray shadow = enter_shadow_view(light, true, part.ray, away);
        do {
            sum += outerProduct(color * lit_at(shadow, true, away), holder_of(i));
            away = min(distance_of(part, ++i), trusted);
        } while (i < part.count * SAMPLES && (shadow.is_last || covers(shadow, away)));
    }
    return sum / float(SAMPLES);
}

// The mean of 1 / r^2 from a point over each froxel.
vec4 mean_falloff(vec3 point, run part)
{
    // Over a square with the lamp at its centre, the mean of 1 / gap is that at this gap.
    const float MEAN_GAP = 0.284;
    vec3 offset = point - part.middle.origin;
    float nearest = dot(offset, part.middle.direction);
    float gap = max(length(offset - nearest * part.middle.direction), MEAN_GAP * column_width(part.starts.y));
    vec4 from = part.starts - nearest;
    vec4 rise = gap * part.lengths, across = gap * gap + from * (from + part.lengths);
    // The angle that a froxel takes up, over `rise`. Drivers' atan is too coarse for small angles.
    return mix(atan(rise, across) / max(rise, 1e-30), 1.0 / across, lessThan(rise, 0.05 * across));
}

// Likewise of a lamp. The falloff with distance peaks too sharply to sample, so it is
// integrated exactly, and the samples estimate the rest: shadow, phase, cone and range.
mat4x3 lamplit(uint light, gobo_light lamp, run part)
{
    vec3 color = lamp.color * gobo_frame.pre_exposure;
    lamp.color = vec3(1.0);
    float trusted = trusted_length(light, part, distance(lamp.position, point_on(part.ray, part.visible)));
    float away = distance_of(part, 0);
    mat4x3 sum = mat4x3(0.0);
    vec4 falloffs = vec4(1e-30);
    for (int i = 0; i < part.count * SAMPLES;) {
        shadow_ray shadow = enter_shadow_view(light, false, part.ray, min(away, trusted));
        do {
            vec3 position = point_on(part.ray, away), toward, offset = lamp.position - position;
            float illuminance = gobo_light_at(lamp, position, toward).r;
            falloffs += holder_of(i) / max(dot(offset, offset), 1e-12);
            if (illuminance > 0.0)
                sum += outerProduct(illuminance * phase(dot(part.ray.direction, toward)) * lit_at(shadow, false, min(away, trusted)), holder_of(i));
            away = distance_of(part, ++i);
        } while (i < part.count * SAMPLES && (shadow.is_last || covers(shadow, min(away, trusted))));
    }
    return matrixCompMult(matrixCompMult(sum, outerProduct(color, mean_falloff(lamp.position, part))), outerProduct(vec3(1.0), 1.0 / falloffs));
}

// A column for each froxel.
mat4x3 light_in(ivec3 first, run part)
{
    mat4x3 sum = outerProduct(ambient_light(part.middle.direction, surroundings_at(column_uv(first.xy), part.starts.z)), vec4(1.0));
    for (uint light = 0; light < gobo_lights.directional_count; light++)
        sum += sunlit(light, sunlight(light, part.middle.direction), part);
    for (int word = 0; word < LAMP_WORDS; word++) {
        for (uint bits = lamp_bits[first_lamp_word(first / CLUSTER) + word]; bits != 0; bits &= bits - 1) {
            uint light = gobo_lights.directional_count + 32 * word + findLSB(bits);
            sum += lamplit(light, gobo_lights.items[light], part);
        }
    }
    return sum;
}

// Value noise from -0.5 to 0.5, eased between its cells.
float noise_at(vec3 place)
{
    vec3 cell = place * NOISE_CELLS;
    return textureLod(noise_cells, (floor(cell) + smoothstep(0.0, 1.0, fract(cell)) + 0.5) / NOISE_CELLS, 0.0).r - 0.5;
}

float density_at(vec3 position)
{
    float density = exp(-air.height_falloff * max(position.y - air.height, 0.0));
    if (NOISY) {
        // The finer octave is turned and lags behind the wind, so that the haze churns as it drifts.
        const mat3 TURN = mat3(2, 1, -2, -2, 2, -1, 1, 2, 2);
        vec3 place = position * air.noise_frequency;
        float clouds = 2.3 * noise_at(place - air.drift) + 1.5 * noise_at(TURN * place - air.drift);
        density *= 1.0 + air.noise * clamp(clouds, -1.0, 1.0);
    }
    return density;
}

// Each run looks through another pixel of its column or, if a surface hides some of it from that
// one, through the one that sees farthest.
run plan_run(ivec3 first)
{
    vec4 deepest = farthest_load(first.xy), slices = float(first.z) + vec4(0.0, 1.0, 2.0, 3.0);
    run part;
    part.starts = air.slices.knee * (exp2(slices * air.slices.growth) - 1.0);
    vec4 ends = min(vec4(part.starts.yzw, slice_start(first.z + RUN)), deepest.z);
    part.lengths = max(ends - part.starts, 0.0);
    part.count = int(dot(vec4(lessThan(part.starts, ends)), vec4(1.0)));

    vec2 within = gobo_tiled_noise(ivec2(0), first.z / RUN + 7 * gobo_frame.number);
    ivec2 pixel = pixel_at((vec2(first.xy) + within) / vec2(COLUMNS, ROWS));
    part.visible = ray_length(pixel);
    if (part.visible < ends.w) {
        pixel = ivec2(deepest.xy);
        part.visible = deepest.z;
    }
    part.ray = ray_through((vec2(pixel) + 0.5) / vec2(depth_size()));
    part.middle = ray_through(column_uv(first.xy));
    part.slant = deepest.w;
    part.offset = gobo_even_noise(first.xy, gobo_frame.number);
    return part;
}

void main()
{
    ivec3 first = ivec3(gl_GlobalInvocationID) * ivec3(1, 1, RUN);
    if (any(greaterThanEqual(first, grid_size())))
        return;
    run part = plan_run(first);
    mat4x3 light = mat4x3(0.0);
    if (part.count > 0)
        light = light_in(first, part);
    for (int i = 0; i < part.count; i++) {
        vec4 holder = holder_of(i * SAMPLES);
        float density = UNEVEN ? density_at(point_on(part.middle, dot(holder, part.starts + 0.5 * part.lengths))) : 1.0;
        imageStore(froxels, first + ivec3(0, 0, i), gobo_finite(vec4(light * holder, density)));
    }
    for (int i = part.count; i < RUN; i++)
        imageStore(froxels, first + ivec3(0, 0, i), vec4(0.0, 0.0, 0.0, HIDDEN));
}
