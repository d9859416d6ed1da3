/* What a coarse grid with history tends to get wrong: leaks, halos and trails. */
#include "scattering_reference.h"

#include <math.h>

static double greatest_red(uint32_t x0, uint32_t y0, uint32_t x1, uint32_t y1)
{
    double most = 0;
    for (uint32_t y = y0; y < y1; y++)
        for (uint32_t x = x0; x < x1; x++)
            most = fmax(most, rig_pixel(x, y)[0]);
    return most;
}

static double exact_red(const air_case *setup, uint32_t x, uint32_t y)
{
    double rgb[3];
    air_solve(setup, x, y, rgb);
    return rgb[0];
}

/* At this size and quality, a column is five pixels wide. */
static void render_coarsely(air_case *setup, const char *method)
{
    setup->width = 802;
    setup->height = 451;
    air_start(setup, method);
    rig_set("air.quality=low");
    rig_render(2, 0);
}

/* A bright lamp or the sun is behind a sheet, which the eye sees from head on to edge on. */
static void no_light_leaks_through_a_thin_wall(void)
{
    const air_light lights[] = {{GOBO_SCENE_POINT, 100, .position = {-1.5, 2, 2}},
                                {GOBO_SCENE_DIRECTIONAL, 8, .direction = {1, -0.3, 0.4}}};
    for (uint32_t i = 0; i < GOBO_COUNT(lights); i++) {
        air_case setup = air_plain();
        setup.boxes[0] = (air_box){{-0.51, -30, -30}, {-0.5, 30, 30}};
        setup.lights[0] = lights[i];
        render_coarsely(&setup, "froxel");
        double found = greatest_red(0, 0, setup.width, setup.height);
        setup.boxes[0] = (air_box){0};
        CHECK_NEAR(found / exact_red(&setup, setup.width / 2, setup.height / 2), 0, 0.005);
    }
}

/* The left half shows a screen that keeps the near air dark; the right half sees bright air. */
static void there_is_no_halo_at_a_depth_edge(void)
{
    air_case setup = air_facing_a_wall();
    setup.boxes[0] = (air_box){{-3, -3, -5.01}, {0, 3, -5}};
    setup.boxes[1] = (air_box){{-3, 3, -5.01}, {3, 3.1, 1}};
    setup.lights[0] = (air_light){GOBO_SCENE_DIRECTIONAL, 8, .direction = {0, -1, 0.001}};
    for (int i = 0; i < 2; i++) {
        render_coarsely(&setup, i ? "froxel" : "volume");
        uint32_t edge = setup.width / 2, row = setup.height / 2;
        double beyond = exact_red(&setup, edge, row);
        CHECK_NEAR(greatest_red(0, 0, edge, setup.height) / beyond, 0, 0.005);
        CHECK_NEAR(rig_pixel(edge, row)[0] / beyond, 1, 0.04);
    }
}

/* Its cone is all in the left half of the picture. */
static air_case under_a_spot(void)
{
    air_case setup = air_plain();
    setup.view =
        (gobo_view){.size = sizeof(gobo_view), .eye = {0, 2, 8}, .target = {0, 2, 0}, .fov = 0.9f};
    setup.boxes[1] = (air_box){{-4.2, 4, -3}, {-3.8, 4.1, 3}};
    setup.lights[0] =
        (air_light){GOBO_SCENE_SPOT, 300, .position = {-4, 6.5, 0}, .direction = {0, -1, 0.01}};
    return setup;
}

/* In the very next frame, nothing is left of the beam in the half that it was in. */
static void a_moving_light_leaves_no_trail(void)
{
    air_case setup = under_a_spot();
    gobo_renderer *renderer = air_start(&setup, "froxel");
    rig_render(8, 0);
    double before = greatest_red(0, 0, setup.width / 2, setup.height);
    setup.lights[0].position[0] = 4;
    air_place_light(renderer, &setup, 0);
    rig_render(1, 0);
    CHECK_NEAR(greatest_red(0, 0, setup.width / 2, setup.height) / before, 0, 1e-3);
    CHECK_NEAR(air_error(&setup), 0, 0.08);
}

/* Every frame of a walk and a turn is as right as a still must be. */
static void a_moving_camera_leaves_no_trail(void)
{
    air_case setup = air_under_beams();
    gobo_renderer *renderer = air_start(&setup, "froxel");
    rig_render(8, 0);
    for (int frame = 0; frame < 4; frame++) {
        setup.view.eye[0] -= 0.4;
        setup.view.eye[2] -= 0.3;
        setup.view.target[0] += 0.5;
        RIG_OK(gobo_renderer_set_view(renderer, &setup.view, RIG_ERROR));
        rig_render(1, 0);
        CHECK_NEAR(air_error(&setup), 0, 0.03);
    }
}

static double error_after(const air_case *setup, const char *setting, uint32_t frames)
{
    air_start(setup, "froxel");
    rig_set("air.%s", setting);
    rig_render(frames, 0);
    return air_error(setup);
}

static void history_sharpens_a_still(void)
{
    air_case setup = under_a_spot();
    CU_ASSERT(error_after(&setup, "temporal=true", 16) <
              0.7 * error_after(&setup, "temporal=false", 1));
}

static void each_preset_is_closer_than_the_last(void)
{
    const char *const presets[] = {"quality=low", "quality=medium", "quality=high"};
    air_case setup = air_under_beams();
    double limit = 0.08;
    for (uint32_t i = 0; i < GOBO_COUNT(presets); i++) {
        double error = error_after(&setup, presets[i], 4);
        CHECK_NEAR(error, 0, limit);
        limit = error;
    }
}

TEST_MAIN(TEST(no_light_leaks_through_a_thin_wall), TEST(there_is_no_halo_at_a_depth_edge),
          TEST(a_moving_light_leaves_no_trail), TEST(a_moving_camera_leaves_no_trail),
          TEST(history_sharpens_a_still), TEST(each_preset_is_closer_than_the_last))
