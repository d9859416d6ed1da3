/* Light from the environment, and the background. */
#include "props.h"

#include <math.h>

enum {
    SIZE = 65,
    MIDDLE = SIZE / 2
};

static const vector origin = {0}, slope = {0.5, 0.3, -0.6};

static double uniform(vector direction)
{
    (void)direction;
    return 1;
}

static double graded(vector direction)
{
    return 1 + dot(direction, slope);
}

static vector sphere_normal(uint32_t x, uint32_t y)
{
    vector n = {(2.0 * x + 1) / SIZE - 1, 1 - (2.0 * y + 1) / SIZE, 0};
    n.z = sqrt(1 - dot(n, n));
    return n;
}

/* White spheres of every roughness and layer vanish in uniform light. */
static void white_furnace(void)
{
    enum {
        GRID = 6
    };
    set s = set_start(2 * SIZE, 1);
    set_environment(s, 16, uniform);
    for (int kind = 0; kind < GRID; kind++) {
        for (int step = 0; step < GRID; step++) {
            float roughness = (float)step / (GRID - 1);
            gobo_scene_material m = plain_material(1, kind < 3 ? (float)kind / 2 : 0, roughness);
            m.clearcoat = kind == 3 ? 1.0f : 0.0f;
            m.sheen_color[0] = m.sheen_color[1] = m.sheen_color[2] = kind == 4 ? 1.0f : 0.0f;
            m.transmission = kind == 5 ? 1.0f : 0.0f;
            m.clearcoat_roughness = m.sheen_roughness = roughness;
            set_add_sphere(s, &m,
                           (vector){(2.0 * step + 1) / GRID - 1, (2.0 * kind + 1) / GRID - 1, 0},
                           1.0f / GRID);
        }
    }
    const float *pixels = rig_render(1, 0);
    double worst = 0;
    for (uint32_t i = 0; i < 4 * SIZE * SIZE * 4; i++)
        worst = fmax(worst, fabs(pixels[i] - 1.0));
    CHECK_NEAR(worst, 0, 0.02);
    CU_ASSERT_EQUAL(set_count_passes(s, "transmissive"), 1);
}

/* The cosine lobe keeps two thirds of a linear gradient. */
static void diffuse_light_is_the_cosine_mean(void)
{
    gobo_scene_material matt = plain_material(0.5f, 0, 1);
    matt.specular = 0;
    set s = set_start(SIZE, 1);
    set_environment(s, 128, graded);
    set_add_sphere(s, &matt, origin, 1);
    rig_render(1, 0);
    for (uint32_t y = 12; y < SIZE - 10; y += 10)
        for (uint32_t x = 12; x < SIZE - 10; x += 10)
            CHECK_NEAR(rig_pixel(x, y)[0], 0.5 * (1 + dot(sphere_normal(x, y), slope) * 2 / 3),
                       0.01);
}

static void mirror_shows_the_reflected_direction(void)
{
    gobo_scene_material mirror = plain_material(1, 1, 0);
    set s = set_start(SIZE, 1);
    set_environment(s, 128, graded);
    set_add_sphere(s, &mirror, origin, 1);
    rig_render(1, 0);
    for (uint32_t y = 12; y < SIZE - 10; y += 10) {
        for (uint32_t x = 12; x < SIZE - 10; x += 10) {
            vector n = sphere_normal(x, y);
            CHECK_NEAR(rig_pixel(x, y)[0], graded(add_scaled((vector){0, 0, -1}, 2 * n.z, n)),
                       0.02);
        }
    }
}

#define SUN_RADIANCE 500000.0
#define SUN_RADIUS (PI * 8 / 128) /* eight rows of the image */

static double sun_overhead(vector direction)
{
    return direction.y > cos(SUN_RADIUS) ? SUN_RADIANCE : 0;
}

static void sun_brighter_than_half_floats(void)
{
    gobo_scene_material matt = plain_material(1, 0, 1);
    matt.specular = 0;
    set s = set_start(SIZE, 1);
    set_environment(s, 256, sun_overhead);
    set_add_sphere(s, &matt, origin, 1);
    rig_render(1, 0);
    for (uint32_t y = 2; y < 20; y += 6) {
        double expected = SUN_RADIANCE * pow(sin(SUN_RADIUS), 2) * sphere_normal(MIDDLE, y).y;
        CHECK_NEAR(rig_pixel(MIDDLE, y)[0], expected, 0.05 * expected);
    }
}

static void background(void)
{
    for (uint32_t samples = 1; samples <= 4; samples += 3) {
        set s = set_start(SIZE, samples);
        set_look_from(s, (vector){3, -2, 1}, 1);
        rig_render(1, 0);
        CHECK_NEAR(rig_pixel(MIDDLE, MIDDLE)[0], 0, 0);
        CHECK_NEAR(rig_pixel(MIDDLE, MIDDLE)[3], 1, 0);

        set_environment(s, 128, graded);
        rig_render(1, 0);
        CHECK_NEAR(rig_pixel(MIDDLE, MIDDLE)[0], graded(unit((vector){-3, 2, -1})), 0.005);

        gobo_renderer_set_transparent(s.renderer, true);
        rig_render(1, 0);
        CHECK_NEAR(rig_pixel(MIDDLE, MIDDLE)[3], 0, 0);
    }
}

static void built_in_sky_follows_the_sun(void)
{
    set s = set_start(SIZE, 1);
    RIG_OK(gobo_renderer_set_environment(s.renderer, GOBO_ENVIRONMENT_BUILT_IN, NULL, RIG_ERROR));
    gobo_scene_material white = plain_material(1, 0, 1);
    set_add_sphere(s, &white, (vector){0, -3, 0}, 1);
    set_add_light(s, (gobo_scene_light){.intensity = 5}, (vector){-0.3, 0.1, -1}, origin);
    set_look_from(s, (vector){0, 0, 5}, 1.8);
    rig_render(1, 0);
    const float *glow = rig_pixel(16, MIDDLE - 3), *high = rig_pixel(SIZE - 1, 0);
    float glow_red = glow[0];
    CU_ASSERT(glow_red > 1.5f * rig_pixel(SIZE - 1 - 16, MIDDLE - 3)[0]);
    CU_ASSERT(glow[0] > glow[2] && high[2] > high[0]);
    CU_ASSERT(set_count_passes(s, "environment") > 0);

    rig_render(1, 0);
    CU_ASSERT_EQUAL(set_count_passes(s, "environment"), 0);

    gobo_scene_turn_sun(s.scene, (float)PI, 0);
    rig_render(1, 0);
    CU_ASSERT(set_count_passes(s, "prefilter") == 1);
    CU_ASSERT(rig_pixel(16, MIDDLE - 3)[0] < 0.5f * glow_red);
}

static void intensity_and_switching(void)
{
    gobo_scene_material white = plain_material(1, 0, 1);
    set s = set_start(SIZE, 1);
    set_environment(s, 16, uniform);
    set_add_square(s, &white, origin, 1);
    rig_render(1, 0);
    rig_set("environment.intensity=3");
    CHECK_NEAR(rig_render(1, 0)[0], 3, 0.02);
    RIG_OK(gobo_graph_set_enabled(s.renderer, "environment", false, RIG_ERROR));
    CHECK_NEAR(rig_render(2, 0)[0], 0, 0);
    RIG_OK(gobo_graph_set_enabled(s.renderer, "environment", true, RIG_ERROR));
    CHECK_NEAR(rig_render(1, 0)[0], 3, 0.02);
}

TEST_MAIN(TEST(white_furnace), TEST(diffuse_light_is_the_cosine_mean),
          TEST(mirror_shows_the_reflected_direction), TEST(sun_brighter_than_half_floats),
          TEST(background), TEST(built_in_sky_follows_the_sun), TEST(intensity_and_switching))
