/* The light block, the sun that is lent to a scene without lights, and the pre-exposure. */
#include "vulkan/scene/store.h"

#include <math.h>
#include <string.h>

_Static_assert((int)GOBO_LIGHT_POINT == (int)GOBO_SCENE_POINT &&
                   (int)GOBO_LIGHT_SPOT == (int)GOBO_SCENE_SPOT,
               "");

/* What <gobo/lights.glsl> has ahead of the rows. */
typedef struct light_header {
    uint32_t count, directional_count, sun;
    float environment_scale;
    float sun_direction[4];
    float environment_ceiling, environment_turn, reserved[6];
} light_header;

static const float pi = 3.14159265f;
static const float lent_sun_color[3] = {1, 0.93f, 0.82f};
/* Lux per nit of the sky. A picture with no sun of its own needs only enough for soft shadows. */
static const float lent_sun_over_sky = 10, lent_sun_over_picture = 2;
static const float faintest_part = 1.0f / 512; /* of the light that is everywhere anyway */
/* Levels of light between these are stored as they are. */
static const float least_level = 1.0f / 16, most_level = 64;
/* What is seen directly may be this many times the level, and still fits half floats. */
static const float headroom = 512;

static float strongest_of(const float color[3])
{
    return fmaxf(color[0], fmaxf(color[1], color[2]));
}

static gobo_light row_of(const gobo_light_data *light)
{
    gobo_light row = {.range = light->range, .type = light->type, .cone_offset = 1};
    for (int i = 0; i < 3; i++) {
        row.position[i] = light->position[i];
        row.direction[i] = light->direction[i];
        row.color[i] = light->flags & GOBO_INSTANCE_HIDDEN ? 0 : light->color[i] * light->intensity;
    }
    if (light->type == GOBO_SCENE_SPOT) {
        const float sharpest = 0.001f; /* as KHR_lights_punctual advises */
        row.outer_angle = light->outer_angle;
        row.cone_scale = 1 / fmaxf(sharpest, cosf(light->inner_angle) - cosf(light->outer_angle));
        row.cone_offset = -cosf(light->outer_angle) * row.cone_scale;
    }
    return row;
}

static gobo_light lent_sun(const gobo_world *world)
{
    gobo_light row = {.type = GOBO_LIGHT_DIRECTIONAL, .cone_offset = 1};
    const gobo_environment *sky = &world->environment;
    float lux = world->shape.offered.sky == GOBO_SKY_IMAGE && sky->mean > 0
                    ? lent_sun_over_picture * sky->mean
                    : lent_sun_over_sky;
    for (int i = 0; i < 3; i++)
        row.color[i] = sky->ceiling > 0 ? sky->sun[i] : lent_sun_color[i] * lux;
    return row;
}

/* A lamp's illuminance where it typically meets the scene. */
static float level_of(const gobo_scene_state *state, const gobo_light *light)
{
    if (light->type == GOBO_LIGHT_DIRECTIONAL)
        return strongest_of(light->color);
    float across = 0, outside = 0;
    for (int i = 0; i < 3; i++) {
        float side = state->max[i] - state->min[i];
        float gap =
            fmaxf(0, fmaxf(state->min[i] - light->position[i], light->position[i] - state->max[i]));
        across += side * side;
        outside += gap * gap;
    }
    float squared = fmaxf(outside, across / 16);
    return strongest_of(light->color) / (squared > 0 ? squared : 1);
}

static float pre_exposure_for(float level)
{
    const float most_stops = 100;
    if (level > most_level)
        return exp2f(-fminf(ceilf(log2f(level / most_level)), most_stops));
    return level > 0 && level < least_level
               ? exp2f(fminf(ceilf(log2f(least_level / level)), most_stops))
               : 1;
}

static void set_levels(gobo_world *world)
{
    gobo_lights *lights = &world->lights;
    float sun = 0, lamp = 0;
    for (uint32_t i = 0; i < lights->rows.count; i++) {
        float *level = i < world->state.directional_count ? &sun : &lamp;
        *level = fmaxf(*level, level_of(&world->state, &lights->rows.items[i]));
    }
    /* The sun is left out of the light that lamps compete with, since it may not reach their rooms.
     */
    float faintest = faintest_part * fmaxf(pi * world->environment.mean, lamp / 16);
    for (uint32_t i = world->state.directional_count; i < lights->rows.count; i++) {
        gobo_light *light = &lights->rows.items[i];
        light->reach = light->range > 0 ? light->range
                       : faintest > 0   ? sqrtf(strongest_of(light->color) / faintest)
                                        : 0;
    }
    float level = fmaxf(fmaxf(sun, lamp), world->environment.mean);
    float seen = fmaxf(world->environment.peak, lights->emission);
    level = fmaxf(level, fmaxf(seen / headroom, fminf(seen, least_level)));
    world->pre_exposure = pre_exposure_for(level);
}

bool gobo_lights_arrange(gobo_world *world, gobo_error *error)
{
    const gobo_scene_data *data = world->data;
    gobo_lights *lights = &world->lights;
    gobo_scene_state *state = &world->state;
    if (!GOBO_RESERVE(lights->rows, data->lights.count + 1) ||
        !GOBO_RESERVE(lights->row_of, data->lights.count))
        return gobo_error_memory(error);
    uint32_t counts[3] = {lights->lent};
    for (uint32_t i = 0; i < data->lights.count; i++)
        counts[data->lights.items[i].type]++;
    uint32_t next[2] = {lights->lent, counts[GOBO_LIGHT_DIRECTIONAL]};
    for (uint32_t i = 0; i < data->lights.count; i++) {
        lights->row_of.items[i] = next[data->lights.items[i].type != GOBO_SCENE_DIRECTIONAL]++;
        lights->rows.items[lights->row_of.items[i]] = row_of(&data->lights.items[i]);
    }
    if (lights->lent)
        lights->rows.items[0] = lent_sun(world);
    lights->rows.count = data->lights.count + lights->lent;
    for (uint32_t type = 0; type < 3; type++)
        world->shape.offered.lights[type] =
            counts[type] <= 8 ? counts[type] : gobo_capacity_for(counts[type]);

    state->lights = lights->rows.items;
    state->light_count = lights->rows.count;
    state->directional_count = counts[GOBO_LIGHT_DIRECTIONAL];
    state->sun = lights->lent                 ? 0
                 : data->sun == GOBO_NO_INDEX ? GOBO_NO_LIGHT
                                              : lights->row_of.items[data->sun];
    memcpy(lights->scene_sun, data->sun_direction, sizeof lights->scene_sun);
    memcpy(state->sun_direction, data->sun_direction, sizeof state->sun_direction);
    gobo_daylight_aim(&lights->daylight, data->sun != GOBO_NO_INDEX, state->sun_direction);
    if (state->sun != GOBO_NO_LIGHT) {
        gobo_light *sun = &lights->rows.items[state->sun];
        memcpy(sun->direction, state->sun_direction, sizeof sun->direction);
        gobo_daylight_tint(&lights->daylight, sun);
    }
    state->lights_version++;
    set_levels(world);
    lights->stale = true;
    return true;
}

bool gobo_lights_upload(gobo_world *world, gobo_error *error)
{
    gobo_lights *lights = &world->lights;
    const gobo_scene_state *state = &world->state;
    gobo_last_frame_keep(world, &lights->previous, lights->block, lights->stale);
    if (lights->stale) {
        size_t row_bytes = lights->rows.count * sizeof(gobo_light);
        /* One row more, so that a shader may read the first even where there is none. */
        size_t bytes = sizeof(light_header) + row_bytes + sizeof(gobo_light);
        if (!gobo_world_reserve(world, &lights->block, bytes, "lights", error))
            return false;
        unsigned char *block = gobo_world_write(world, lights->block, 0, bytes, false, error);
        if (!block)
            return false;
        light_header header = {state->light_count, state->directional_count, state->sun,
                               state->environment_scale};
        header.environment_ceiling = lights->lent ? world->environment.ceiling : 0;
        header.environment_turn = fmodf(lights->daylight.environment_turn / (2 * pi), 1);
        memcpy(header.sun_direction, state->sun_direction, sizeof state->sun_direction);
        memcpy(block, &header, sizeof header);
        memcpy(block + sizeof header, lights->rows.items, row_bytes);
        memset(block + sizeof header + row_bytes, 0, sizeof(gobo_light));
        lights->stale = false;
    }
    world->engine->lights = gobo_whole(lights->block);
    return gobo_last_frame_settle(world, &lights->previous, lights->block, error);
}
