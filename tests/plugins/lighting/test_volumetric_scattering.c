/* Volumetric lighting against closed forms and a brute-force integral. Every picture is a first
 * frame. */
#include "scattering_reference.h"

#include <math.h>

#define PI 3.14159265358979323846

static const char *const methods[] = {"volume", "froxel"};

static double error_of(const air_case *setup, const char *method)
{
    air_start(setup, method);
    rig_render(1, 0);
    return air_error(setup);
}

static void add_wall(gobo_renderer *renderer, double distance, float brightness, float alpha)
{
    air_add_box(renderer, &(air_box){{-3, -3, -distance - 0.01}, {3, 3, -distance}},
                GOBO_DESC(gobo_scene_material, .flags = GOBO_SCENE_UNLIT,
                          .base_color = {brightness, brightness, brightness, alpha},
                          .alpha_mode = alpha < 1 ? GOBO_SCENE_BLEND : GOBO_SCENE_OPAQUE));
}

/* What the middle pixel of air_facing_a_wall shows of a surface. */
static double through_air(const air_case *setup, double surface, double distance, int channel)
{
    double g = setup->anisotropy, extinction = setup->extinction[channel],
           left = exp(-extinction * distance);
    double phase = (1 - g * g) / (4 * PI * pow(1 + g * g + g, 1.5));
    return surface * left +
           setup->scattering * phase * setup->lights[0].intensity * (1 - left) / extinction;
}

static void open_air_follows_the_closed_form(void)
{
    air_case setup = air_facing_a_wall();
    for (int method = 0; method < 2; method++) {
        add_wall(air_start(&setup, methods[method]), 12, 0.25f, 1);
        rig_render(1, 0);
        for (int channel = 0; channel < 3; channel++)
            CHECK_NEAR(rig_pixel(16, 16)[channel] / through_air(&setup, 0.25, 12, channel), 1,
                       0.004);
    }
}

static void glass_is_fogged_at_its_own_depth(void)
{
    air_case setup = air_facing_a_wall();
    for (int method = 0; method < 2; method++) {
        gobo_renderer *renderer = air_start(&setup, methods[method]);
        add_wall(renderer, 15, 0.1f, 1);
        add_wall(renderer, 4, 0.9f, 0.5f);
        rig_render(1, 0);
        for (int channel = 0; channel < 3; channel++) {
            /* Each of its two faces takes half the sunlight from the air just behind it. */
            double shaded =
                through_air(&setup, 0, 4 + sqrt(3), channel) - through_air(&setup, 0, 4, channel);
            double both = through_air(&setup, 0.9, 4, channel) +
                          through_air(&setup, 0.1, 15, channel) - 0.75 * shaded;
            CHECK_NEAR(rig_pixel(16, 16)[channel] / (both / 2), 1, 0.005);
        }
    }
}

/* The sun shines straight down through two panes, and the eye looks along above or below
 * them. Each is a box that reflects nothing, and so passes the square of its colour. */
static void glass_colours_the_air_below_it(void)
{
    static const double passed[2][3] = {{1, 1, 1}, {0.25, 0.25, 0.0625}};
    air_case setup = air_facing_a_wall();
    setup.lights[0] = (air_light){GOBO_SCENE_DIRECTIONAL, 8, .direction = {0, -1, 0}};
    setup.anisotropy = 0;
    setup.view.fov = 0.1f;
    for (int method = 0; method < 2; method++) {
        gobo_renderer *renderer = air_start(&setup, methods[method]);
        for (int i = 0; i < 2; i++)
            air_add_box(renderer, &(air_box){{-3, -2 - 4 * i, -25}, {3, -2 - 4 * i, 1}},
                        GOBO_DESC(gobo_scene_material, .flags = GOBO_SCENE_EXACT, .ior = 1,
                                  .base_color = {i ? 0.5f : 1, i ? 1 : 0.5f, i ? 1 : 0.25f, 1},
                                  .transmission = 1));
        for (int level = 0; level < 2; level++) {
            setup.view.eye[1] = setup.view.target[1] = -8 * level;
            RIG_OK(gobo_renderer_set_view(renderer, &setup.view, RIG_ERROR));
            rig_render(1, 0);
            for (int channel = 0; channel < 3; channel++)
                CHECK_NEAR(rig_pixel(16, 16)[channel] / through_air(&setup, 0, 20, channel),
                           passed[level][channel], 0.01);
        }
    }
}

static void disabled_it_passes_through(void)
{
    air_case setup = air_facing_a_wall();
    for (int method = 0; method < 2; method++) {
        gobo_renderer *renderer = air_start(&setup, methods[method]);
        add_wall(renderer, 15, 0.25f, 1);
        add_wall(renderer, 4, 0.75f, 0.5f);
        rig_render(1, 0);
        RIG_OK(gobo_graph_set_enabled(renderer, "air", false, RIG_ERROR));
        rig_render(1, 0);
        CHECK_NEAR(rig_pixel(16, 16)[2], 0.5, 1e-3);
    }
}

static void shafts_are_right_from_light_and_from_shadow(void)
{
    air_case setup = air_under_beams();
    for (int in_shadow = 0; in_shadow < 2; in_shadow++) {
        setup.view.eye[0] = in_shadow ? 2.9 : 0.7;
        CHECK_NEAR(error_of(&setup, "volume"), 0, 0.015);
        CHECK_NEAR(error_of(&setup, "froxel"), 0, 0.05);
    }
}

static void volumes_ignore_the_planes_and_the_intensity(void)
{
    air_case setup = air_under_beams();
    setup.view.near_plane = 1;
    setup.view.far_plane = 21;
    setup.lights[0].intensity = 120000;
    CHECK_NEAR(error_of(&setup, "volume"), 0, 0.015);
    setup.view.near_plane = setup.view.far_plane = 0;
    setup.lights[0].intensity = 0.01f;
    setup.max_distance = 60;
    CHECK_NEAR(error_of(&setup, "volume"), 0, 0.02);
}

static void two_suns_add_up_for_parallel_rays_too(void)
{
    air_case setup = air_under_beams();
    setup.lights[1] = (air_light){GOBO_SCENE_DIRECTIONAL, 5, .direction = {-0.8, -1, -0.2}};
    setup.view = (gobo_view){
        .size = sizeof(gobo_view), .eye = {2, 4, 12}, .target = {0, 3, 0}, .half_height = 3};
    CHECK_NEAR(error_of(&setup, "volume"), 0, 0.015);
    CHECK_NEAR(error_of(&setup, "froxel"), 0, 0.05);
}

/* The room's sides are far thinner than a texel of the map. */
static void no_light_gets_through_a_thin_roof(void)
{
    air_case setup = air_under_beams();
    setup.boxes[1] = (air_box){{-30, 4, -30}, {30, 4.001, 30}};
    setup.boxes[2] = (air_box){0};
    setup.lights[0].intensity = 100000;
    air_start(&setup, "volume");
    const float *pixels = rig_render(1, 0);
    float brightest = 0;
    for (uint32_t i = 0; i < setup.width * setup.height; i++)
        brightest = fmaxf(brightest, pixels[4 * i]);
    CHECK_NEAR(brightest, 0, 0.01);
}

static void shafts_are_right_along_the_light(void)
{
    air_case setup = air_under_beams();
    setup.view.fov = 0.5f;
    for (int axis = 0; axis < 3; axis++)
        setup.view.target[axis] = setup.view.eye[axis] - setup.lights[0].direction[axis];
    CHECK_NEAR(error_of(&setup, "volume"), 0, 0.015);
}

static void lamps_cast_shadows_in_the_air(void)
{
    air_case setup = air_plain();
    setup.boxes[1] = (air_box){{-2.6, 0, -0.5}, {-1.6, 3, 0}};
    setup.boxes[2] = (air_box){{1.5, 4, -4}, {2.4, 4.1, 2}};
    setup.lights[0] = (air_light){GOBO_SCENE_POINT, 40, .position = {-2.4, 1.5, -2}};
    setup.lights[1] =
        (air_light){GOBO_SCENE_SPOT, 500, .position = {2, 8, -1}, .direction = {0.1, -1, 0}};
    CHECK_NEAR(error_of(&setup, "froxel"), 0, 0.08);
}

static void many_lamps_all_shine(void)
{
    air_case setup = air_plain();
    setup.boxes[0] = (air_box){0};
    for (int i = 0; i < AIR_MOST_LIGHTS; i++)
        setup.lights[i] = (air_light){GOBO_SCENE_POINT, 10, 5,
                                      .position = {i % 10 - 4.5, i % 2 ? -3.5 : 7.5, -0.1 * i}};
    CHECK_NEAR(error_of(&setup, "froxel"), 0, 0.04);
}

static void ambient_light_fills_height_fog(void)
{
    air_case setup = air_plain();
    setup.ambient = 0.7;
    CHECK_NEAR(error_of(&setup, "volume"), 0, 0.003);
    setup.height_falloff = 0.5;
    CHECK_NEAR(error_of(&setup, "froxel"), 0, 0.015);
}

static void noise_drifts_and_keeps_the_mean_density(void)
{
    air_case setup = air_facing_a_wall();
    setup.view.fov = 1.5f;
    setup.lights[0].intensity = 0;
    setup.ambient = 1;
    setup.extinction[0] = 0;
    air_start(&setup, "froxel");
    rig_set("air.noise=1");
    rig_set("air.noise_size=2");
    float before[33];
    rig_render(1, 0);
    double even = setup.scattering * setup.max_distance, sum = 0, change = 0;
    for (uint32_t i = 0; i < 33 * 33; i++)
        sum += rig_pixel(i % 33, i / 33)[0];
    for (uint32_t x = 0; x < 33; x++)
        before[x] = rig_pixel(x, 16)[0];
    CHECK_NEAR(sum / (33 * 33) / even, 1, 0.15);
    rig_render(1, 10);
    for (uint32_t x = 0; x < 33; x++)
        change += fabsf(rig_pixel(x, 16)[0] - before[x]) / 33;
    CU_ASSERT(change > 0.05 * even);
}

/* In ambient light of 1, the background shows 1 - exp(-depth) of the air's optical depth. */
static void the_default_air_suits_the_scene(void)
{
    air_case setup = air_facing_a_wall();
    setup.lights[0].intensity = 0;
    setup.ambient = 1;
    setup.scattering = setup.extinction[0] = setup.extinction[1] = setup.extinction[2] = -1;
    setup.max_distance = 0;
    for (int method = 0; method < 2; method++) {
        double size = method ? 0.01 : 1000;
        setup.boxes[0] = (air_box){{size, size, size}, {2 * size, 2 * size, 2 * size}};
        CHECK_NEAR((air_start(&setup, methods[method]), rig_render(1, 0)[0]), 1 - exp(-0.08), 1e-3);
        /* With one coefficient given, the rest is 0.02 a metre over 40 metres. */
        rig_set("air.scattering=0.01");
        CHECK_NEAR(rig_render(1, 0)[0], 0.5 * (1 - exp(-0.8)), 2e-3);
    }
}

static void tiny_and_odd_sizes_work(void)
{
    air_case setup = air_facing_a_wall();
    for (int i = 0; i < 4; i++) {
        setup.width = i / 2 ? 13 : 1;
        setup.height = i / 2 ? 7 : 1;
        CHECK_NEAR(error_of(&setup, methods[i % 2]), 0, 0.01);
    }
}

TEST_MAIN(TEST(open_air_follows_the_closed_form), TEST(glass_is_fogged_at_its_own_depth),
          TEST(glass_colours_the_air_below_it), TEST(disabled_it_passes_through),
          TEST(shafts_are_right_from_light_and_from_shadow),
          TEST(volumes_ignore_the_planes_and_the_intensity),
          TEST(two_suns_add_up_for_parallel_rays_too), TEST(no_light_gets_through_a_thin_roof),
          TEST(shafts_are_right_along_the_light), TEST(lamps_cast_shadows_in_the_air),
          TEST(many_lamps_all_shine), TEST(ambient_light_fills_height_fog),
          TEST(noise_drifts_and_keeps_the_mean_density), TEST(the_default_air_suits_the_scene),
          TEST(tiny_and_odd_sizes_work))
