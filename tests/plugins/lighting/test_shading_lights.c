/* Punctual lights and material layers, against the glTF specification's formulas. */
#include "props.h"

#include <math.h>

enum {
    SIZE = 33,
    MIDDLE = SIZE / 2
};

static const vector origin = {0}, up = {0, 0, 1};
static const char *const methods[] = {"forward", "deferred"};

static vector point_at(uint32_t x, uint32_t y)
{
    return (vector){(2.0 * x + 1) / SIZE - 1, 1 - (2.0 * y + 1) / SIZE, 0};
}

/* KHR_lights_punctual, for a light at `position` that is aimed at `target`. */
static double lux_at(const gobo_scene_light *light, vector position, vector target, vector point,
                     vector *toward)
{
    vector back = unit(add_scaled(position, -1, target)), offset = add_scaled(position, -1, point);
    *toward = light->type == GOBO_SCENE_DIRECTIONAL ? back : unit(offset);
    if (light->type == GOBO_SCENE_DIRECTIONAL)
        return light->intensity;
    double squared = dot(offset, offset), lux = light->intensity / squared;
    if (light->range > 0)
        lux *= fmax(1 - pow(sqrt(squared) / light->range, 4), 0);
    if (light->type == GOBO_SCENE_SPOT) {
        double inner = cos((double)light->inner_angle), outer = cos((double)light->outer_angle);
        lux *= pow(fmin(fmax((dot(*toward, back) - outer) / (inner - outer), 0), 1), 2);
    }
    return lux;
}

static void check_light(gobo_scene_light light)
{
    const vector position = {0.3, 0.4, 1.5};
    const finish surface = {.base = 0.5, .roughness = 0.6, .f0 = 0.04, .f90 = 1};
    gobo_scene_material material = plain_material(0.5f, 0, 0.6f);
    set s = set_start(SIZE, 1);
    set_add_square(s, &material, origin, 2);
    set_add_light(s, light, position, origin);
    for (uint32_t method = 0; method < GOBO_COUNT(methods); method++) {
        rig_set("scene.method=%s", methods[method]);
        rig_render(1, 0);
        for (uint32_t i = 1; i < SIZE; i += 5) {
            vector toward;
            double lux = lux_at(&light, position, origin, point_at(i, SIZE - i), &toward);
            double expected = lux * radiance_per_lux(&surface, up, toward);
            CHECK_NEAR(rig_pixel(i, SIZE - i)[1], expected, 0.01 * expected + 1e-4);
        }
    }
}

static void directional_light(void)
{
    check_light((gobo_scene_light){.type = GOBO_SCENE_DIRECTIONAL, .intensity = 3});
}

static void daylight_fits_half_floats(void)
{
    check_light((gobo_scene_light){.type = GOBO_SCENE_DIRECTIONAL, .intensity = 1e6f});
}

static void point_light(void)
{
    check_light((gobo_scene_light){.type = GOBO_SCENE_POINT, .intensity = 10000});
    check_light((gobo_scene_light){.type = GOBO_SCENE_POINT, .intensity = 5, .range = 2.2f});
}

static void spot_light(void)
{
    check_light((gobo_scene_light){
        .type = GOBO_SCENE_SPOT, .intensity = 8, .inner_angle = 0.2f, .outer_angle = 0.5f});
}

static double random_between(uint64_t *seed, double low, double high)
{
    return low + (high - low) * (double)(test_random(seed) >> 11) * 0x1p-53;
}

/* More than one batch of lights: every pixel must get exactly those that reach it. */
static void clustered_lights(void)
{
    enum {
        LIGHTS = 1300
    };
    double expected[SIZE][SIZE] = {{0}};
    uint64_t seed = 6;
    gobo_scene_material matt = plain_material(1, 0, 1);
    matt.specular = 0;
    set s = set_start(SIZE, 1);
    set_add_square(s, &matt, origin, 2);
    for (uint32_t i = 0; i < LIGHTS; i++) {
        double draw[7];
        for (uint32_t k = 0; k < GOBO_COUNT(draw); k++)
            draw[k] = random_between(&seed, -1, 1);
        vector position = {1.3 * draw[0], 1.3 * draw[1], 0.15 + 0.05 * draw[2]};
        vector target = {position.x + 0.2 * draw[3], position.y + 0.2 * draw[4], 0};
        gobo_scene_light light = {.type = i == 700 ? GOBO_SCENE_DIRECTIONAL
                                          : i % 3  ? GOBO_SCENE_POINT
                                                   : GOBO_SCENE_SPOT,
                                  .intensity = 0.05f,
                                  .range = (float)(0.3 + 0.1 * draw[5]),
                                  .outer_angle = (float)(0.8 + 0.4 * draw[6])};
        set_add_light(s, light, position, target);
        for (uint32_t k = 0; k < SIZE * SIZE; k++) {
            vector toward;
            double lux = lux_at(&light, position, target, point_at(k % SIZE, k / SIZE), &toward);
            expected[k / SIZE][k % SIZE] += lux * toward.z / PI;
        }
    }
    for (int perspective = 0; perspective < 2; perspective++) {
        set_look_from(s, (vector){0, 0, 2}, perspective ? 2 * atan(0.5) : 0);
        rig_render(1, 0);
        double worst = 0;
        for (uint32_t k = 0; k < SIZE * SIZE; k++)
            worst = fmax(worst,
                         fabs(rig_pixel(k % SIZE, k / SIZE)[0] / expected[k / SIZE][k % SIZE] - 1));
        CHECK_NEAR(worst, 0, 0.005);
        CU_ASSERT_EQUAL(set_count_passes(s, "clusters"), 1);
    }
}

/* Seen from the side, with a light near the highlight and then one far from it. */
static void check_finish(const gobo_scene_material *material, const finish *surface,
                         double tolerance)
{
    const vector eye = unit((vector){1, 0.3, 1});
    const vector lights[] = {unit((vector){-1, -0.1, 1.2}), unit((vector){0.4, 1, 0.6})};
    for (uint32_t i = 0; i < GOBO_COUNT(lights); i++) {
        set s = set_start(SIZE, 1);
        set_add_square(s, material, origin, 2);
        set_add_light(s, (gobo_scene_light){.intensity = 1}, lights[i], origin);
        set_look_from(s, add_scaled(origin, 10, eye), 0);
        rig_render(1, 0);
        double expected = radiance_per_lux(surface, eye, lights[i]);
        CHECK_NEAR(rig_pixel(MIDDLE, MIDDLE)[0], expected, tolerance * expected);
    }
}

static void metal(void)
{
    gobo_scene_material material = plain_material(0.8f, 1, 0.8f);
    check_finish(&material, &(finish){.base = 0.8, .metallic = 1, .roughness = 0.8}, 0.02);
    material = plain_material(0.8f, 0.4f, 0.4f);
    check_finish(&material, &(finish){0.8, 0.4, 0.4, .f0 = 0.04, .f90 = 1}, 0.02);
}

static void ior_and_specular(void)
{
    gobo_scene_material material = plain_material(0.3f, 0, 0.4f);
    material.ior = 2.4f;
    finish surface = {.base = 0.3, .roughness = 0.4, .f0 = pow(1.4 / 3.4, 2), .f90 = 1};
    check_finish(&material, &surface, 0.01);
    material.specular = 0.5f;
    material.specular_color[0] = material.specular_color[1] = material.specular_color[2] = 0.6f;
    surface.f0 *= 0.5 * 0.6;
    surface.f90 = 0.5;
    check_finish(&material, &surface, 0.01);
}

static void clearcoat(void)
{
    gobo_scene_material material = plain_material(0.3f, 0, 0.9f);
    material.clearcoat = 0.8f;
    material.clearcoat_roughness = 0.3f;
    check_finish(&material,
                 &(finish){0.3, 0, 0.9, 0.04, 1, .clearcoat = 0.8, .clearcoat_roughness = 0.3},
                 0.01);
}

static void sheen(void)
{
    gobo_scene_material material = plain_material(0.2f, 0, 0.9f);
    material.sheen_color[0] = material.sheen_color[1] = material.sheen_color[2] = 0.9f;
    material.sheen_roughness = 0.6f;
    check_finish(&material, &(finish){0.2, 0, 0.9, 0.04, 1, .sheen = 0.9, .sheen_roughness = 0.6},
                 0.025);
}

static void normal_map_turns_the_surface(void)
{
    const uint8_t texel[] = {190, 160, 230, 255};
    const vector light = unit((vector){1, 1, 1});
    const vector normal = unit((vector){190 - 127.5, 160 - 127.5, 230 - 127.5});
    set s = set_start(SIZE, 1);
    gobo_scene_material matt = plain_material(1, 0, 1);
    matt.specular = 0;
    matt.maps[GOBO_SCENE_MAP_NORMAL] =
        (gobo_scene_map){set_add_texture(s, 1, 1, texel), .strength = 1, .scale = {1, 1}};
    set_add_square(s, &matt, origin, 2);
    set_add_light(s, (gobo_scene_light){.intensity = 1}, light, origin);
    rig_render(1, 0);
    CHECK_NEAR(rig_pixel(MIDDLE, MIDDLE)[0], dot(normal, light) / PI, 0.002);
}

static void emissive_and_unlit(void)
{
    gobo_scene_material glowing = plain_material(0, 1, 1), flat = unlit_material(0.2f, 0.4f, 0, 1);
    glowing.emissive[2] = 250;
    set s = set_start(SIZE, 1);
    set_add_square(s, &glowing, (vector){-1, 0, 0}, 1);
    set_add_square(s, &flat, (vector){1, 0, 0}, 1);
    set_add_light(s, (gobo_scene_light){.intensity = 1}, up, origin);
    for (uint32_t method = 0; method < GOBO_COUNT(methods); method++) {
        rig_set("scene.method=%s", methods[method]);
        rig_render(1, 0);
        CHECK_NEAR(rig_pixel(4, MIDDLE)[2], 250, 0.3);
        CHECK_NEAR(rig_pixel(28, MIDDLE)[0], 0.2, 0.001);
        CHECK_NEAR(rig_pixel(28, MIDDLE)[1], 0.4, 0.001);
        CHECK_NEAR(rig_pixel(28, MIDDLE)[2], 0, 0);
    }
}

/* A mirror under a lamp that touches it, seen edge on at the sphere's rim. */
static void extremes_stay_finite(void)
{
    gobo_scene_material mirror = plain_material(1, 1, 0);
    set s = set_start(SIZE, 1);
    set_add_sphere(s, &mirror, origin, 1);
    set_add_light(s, (gobo_scene_light){.type = GOBO_SCENE_POINT, .intensity = 1e9f}, up, origin);
    set_add_light(s, (gobo_scene_light){.intensity = 1}, (vector){0, 0, -1}, origin);
    const float *pixels = rig_render(1, 0);
    uint32_t broken = 0;
    for (uint32_t i = 0; i < SIZE * SIZE * 4; i++)
        broken += !isfinite(pixels[i]) || pixels[i] < 0;
    CU_ASSERT_EQUAL(broken, 0);
}

TEST_MAIN(TEST(directional_light), TEST(daylight_fits_half_floats), TEST(point_light),
          TEST(spot_light), TEST(clustered_lights), TEST(metal), TEST(ior_and_specular),
          TEST(clearcoat), TEST(sheen), TEST(normal_map_turns_the_surface),
          TEST(emissive_and_unlit), TEST(extremes_stay_finite))
