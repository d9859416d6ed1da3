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

static void keep_only_lighting(set s)
{
    rig_set("shadows.size=256");
    RIG_OK(gobo_graph_remove_task(s.renderer, "taa", RIG_ERROR) &&
           gobo_graph_remove_task(s.renderer, "bounced_light", RIG_ERROR) &&
           gobo_renderer_show(s.renderer, "sky.output", RIG_ERROR));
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
    CU_ASSERT(set_count_passes(s, "layer 0") > 0);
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

static double sun_to_the_side(vector direction)
{
    const vector sun = unit((vector){-1, 0.3, 1});
    return dot(direction, sun) > cos(SUN_RADIUS / 2) ? 10000 : 0;
}

/* A graph that lends a sun moves the picture's own into it: the same light, but with shadows. */
static void a_pictures_sun_casts_shadows(void)
{
    gobo_scene_material matt = plain_material(1, 0, 1);
    matt.specular = 0;
    set s = set_start_with("default", SIZE);
    keep_only_lighting(s);
    set_environment(s, 256, sun_to_the_side);
    set_add_square(s, &matt, origin, 2);
    set_add_square(s, &matt, (vector){-1.5, 0.3, 1}, 0.25f);
    rig_render(1, 0);
    double lit = 10000 * pow(sin(SUN_RADIUS / 2), 2) * unit((vector){-1, 0.3, 1}).z;
    CHECK_NEAR(rig_pixel(3 * SIZE / 4, MIDDLE)[0], lit, 0.05 * lit);
    double left_in_picture = 32 * pow(sin(SUN_RADIUS / 2), 2) / 4; /* up to 32 times the mean */
    CHECK_NEAR(rig_pixel(SIZE / 4, MIDDLE)[0], left_in_picture * lit, 0.05 * lit);
}

static void lay_flat(set s, gobo_scene_id square, vector centre, float half)
{
    gobo_scene_transform flat = {.translation = {centre.x, centre.y, centre.z},
                                 .rotation = {-sqrtf(0.5f), 0, 0, sqrtf(0.5f)},
                                 .scale = {half, half, half}};
    RIG_OK(gobo_scene_set_transform(s.scene, square, &flat, RIG_ERROR));
}

static set start_under_uniform_sky(void)
{
    set s = set_start_with("default", SIZE);
    keep_only_lighting(s);
    RIG_OK(gobo_graph_insert_task(s.renderer, "sky_occlusion", "sky_occlusion", NULL, RIG_ERROR));
    set_environment(s, 16, uniform);
    set_add_light(s, (gobo_scene_light){.intensity = 1e-6f}, (vector){0, -1, 0.1}, origin);
    return s;
}

/* Nothing convex hides the sky from itself. */
static void sky_occlusion_spares_a_sphere(void)
{
    gobo_scene_material white = plain_material(1, 0, 1);
    set s = start_under_uniform_sky();
    set_add_sphere(s, &white, origin, 1);
    const float *pixels = rig_render(1, 0);
    double darkest = 1;
    for (size_t i = 0; i < (size_t)SIZE * SIZE; i++)
        darkest = fmin(darkest, pixels[4 * i]);
    CHECK_NEAR(darkest, 1, 0.05);
    CU_ASSERT_EQUAL(set_count_passes(s, "heights"), 1);
    rig_render(1, 0);
    CU_ASSERT_EQUAL(set_count_passes(s, "heights"), 0);
}

/* The floor's middle sees 7% of the sky past a roof that is seven times as wide as it is high. */
static void sky_occlusion_follows_a_roof(void)
{
    gobo_scene_material white = plain_material(1, 0, 1);
    set s = start_under_uniform_sky();
    lay_flat(s, set_add_square(s, &white, origin, 1), origin, 10);
    gobo_scene_id roof = set_add_square(s, &white, origin, 1);
    lay_flat(s, roof, (vector){0, 3, 0}, 10);
    set_look_from(s, (vector){0, 1, 1}, 0.1);
    rig_set("sky_occlusion.strength=1");
    CHECK_NEAR(rig_render(1, 0)[0], 0.07, 0.1);

    RIG_OK(gobo_graph_set_enabled(s.renderer, "sky_occlusion", false, RIG_ERROR));
    CHECK_NEAR(rig_render(1, 0)[0], 1, 0.01);
    RIG_OK(gobo_graph_set_enabled(s.renderer, "sky_occlusion", true, RIG_ERROR));
    lay_flat(s, roof, (vector){15, 3, 0}, 3);
    CHECK_NEAR(rig_render(1, 0)[0], 1, 0.02);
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
          TEST(a_pictures_sun_casts_shadows), TEST(sky_occlusion_spares_a_sphere),
          TEST(sky_occlusion_follows_a_roof), TEST(background), TEST(built_in_sky_follows_the_sun),
          TEST(intensity_and_switching))
