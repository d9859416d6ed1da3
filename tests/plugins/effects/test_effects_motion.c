/* The effects that work across frames: taa and motion_blur. */
#include "stage.h"

enum {
    SIZE = 64,
    FINE = 16
};

static picture truth, stars;

static const double frame_time = 1.0 / 60;

/* A fan of bars, from three pixels wide to under one. */
static const struct {
    float half_width;
    double turn;
} bars[] = {{0.025f, 0.1}, {0.015f, 0.7}, {0.006f, 1.45}, {0.004f, 2.3}};
static const float bar_half_length = 0.4f;

static bool on_a_bar(double x, double y)
{
    for (uint32_t i = 0; i < GOBO_COUNT(bars); i++) {
        double c = cos(bars[i].turn), s = sin(bars[i].turn);
        if (fabs(c * x + s * y) < bar_half_length && fabs(c * y - s * x) < bars[i].half_width)
            return true;
    }
    return false;
}

static void start_bars(void)
{
    stage_scene("taa", SIZE, SIZE);
    for (uint32_t i = 0; i < GOBO_COUNT(bars); i++)
        stage_move(stage_card(0, 0, -1, bar_half_length, bars[i].half_width, 1), 0, 0,
                   bars[i].turn);

    picture_fill(&truth, SIZE, SIZE, 0);
    for (uint32_t y = 0; y < SIZE * FINE; y++)
        for (uint32_t x = 0; x < SIZE * FINE; x++)
            if (on_a_bar((x + 0.5) / (SIZE * FINE) - 0.5, 0.5 - (y + 0.5) / (SIZE * FINE)))
                for (int i = 0; i < 3; i++)
                    truth.pixels[y / FINE * SIZE + x / FINE][i] += 1.0f / (FINE * FINE);
}

static double error_without_taa(void)
{
    RIG_OK(gobo_graph_set_enabled(stage_renderer(), "fx", false, RIG_ERROR));
    rig_render(1, 0);
    return picture_mean_difference(&truth);
}

static void taa_converges_to_the_supersampled_picture(void)
{
    start_bars();
    rig_render(48, 0);
    double error = picture_mean_difference(&truth);
    CHECK_NEAR(error / error_without_taa(), 0, 0.25);
}

static void thin_things_do_not_flicker_while_time_runs(void)
{
    stage_scene("taa", SIZE, SIZE);
    stage_card(0.5f / SIZE, 0, -1, 0.2f / SIZE, 0.4f, 1); /* two fifths of column 32 */
    for (int frame = 0; frame < 48; frame++) {
        rig_render(1, frame * frame_time);
        if (frame >= 32)
            CHECK_NEAR(rig_pixel(32, 32)[0], 0.45, 0.15);
    }
}

static void a_higher_resolution_is_averaged_with_or_without_taa(void)
{
    start_bars();
    double aliased = error_without_taa();
    start_bars();
    RIG_OK(gobo_renderer_set_resolution(stage_renderer(), 4, 4, RIG_ERROR));
    rig_render(1, 0);
    CHECK_NEAR(picture_mean_difference(&truth) / aliased, 0, 0.3);
    CHECK_NEAR(error_without_taa() / aliased, 0, 0.2);
}

static void taa_upscales_while_the_resolution_changes(void)
{
    start_bars();
    for (int frame = 0; frame < 96; frame++) {
        float resolution = 0.5f + 0.03f * (float)(frame % 5);
        RIG_OK(gobo_renderer_set_resolution(stage_renderer(), resolution, 1, RIG_ERROR));
        rig_render(1, 0);
    }
    double error = picture_mean_difference(&truth);
    RIG_OK(gobo_renderer_set_resolution(stage_renderer(), 1, 1, RIG_ERROR));
    CHECK_NEAR(error / error_without_taa(), 0, 0.5);
}

/* Half of each pixel of a column sees a window a thousand times as bright as the wall. */
static void taa_smooths_the_edge_of_a_bright_window(void)
{
    stage_scene("taa", SIZE, SIZE);
    stage_card(0, 0, -2, 2, 2, 0.25f);
    stage_card(0, 0, -1, 2.5f / SIZE, 0.125f, 250);
    rig_render(32, 0);
    CHECK_NEAR(rig_pixel(32, 32)[0], 250, 2);
    CHECK_NEAR(rig_pixel(34, 32)[0], 1.25, 0.5); /* near white, at four times the wall's light */
    rig_set("fx.tame_highlights=false");
    rig_render(128, 0);
    CHECK_NEAR(rig_pixel(34, 32)[0], 125, 25);
}

static void taa_leaves_no_trail(void)
{
    stage_scene("taa", SIZE, SIZE);
    stage_card(0, 0, -2, 2, 2, 0.25f);
    gobo_scene_id card = stage_card(0, 0, -1, 0.125f, 0.125f, 4);
    rig_set("fx.tame_highlights=false");
    for (int frame = -12; frame <= 0; frame++) {
        stage_move(card, frame * 2.3 / SIZE, 0, 0);
        rig_render(1, (12 + frame) * frame_time);
    }
    moments m = stage_moments(SIZE, SIZE, 0.25);
    CHECK_NEAR(m.mean[0], SIZE / 2.0, 0.25);
    CHECK_NEAR(m.sum, 3.75 * 16 * 16, 40);
    for (uint32_t x = 0; x < 22; x++)
        CHECK_NEAR(rig_pixel(x, SIZE / 2)[0], 0.25, 0.005);
}

/* Grey lies between the stripes' black and white, so no clamp to the neighbours would remove it. */
static void taa_leaves_no_ghost_over_fine_detail(void)
{
    stage_scene("taa", SIZE, SIZE);
    stage_card(0, 0, -3, 3, 3, 0);
    for (int row = -8; row < 8; row += 4)
        stage_card(0, 2.0f * (float)(row + 1) / SIZE, -2, 2, 2.0f / SIZE, 1);
    gobo_scene_id card = stage_card(0, 0, -1, 0.125f, 0.125f, 0.5f);
    for (int frame = 0; frame <= 12; frame++) {
        stage_move(card, frame < 12 ? 0.02 * (frame - 11) : 0.375, 0, 0);
        rig_render(1, frame * frame_time);
    }
    for (uint32_t y = 26; y < 38; y++)
        CHECK_NEAR(fabs(rig_pixel(32, y)[0] - 0.5), 0.5, 0.3);
}

static void streaks_are_as_long_as_the_velocity(void)
{
    static const double moves[][3] = {{16, 0, 0.5}, {0, -12, 1}, {9, 9, 1}};
    for (uint32_t i = 0; i < GOBO_COUNT(moves); i++) {
        stage_scene("motion_blur", SIZE, SIZE);
        stage_card(0, 0, -2, 2, 2, 0.25f);
        gobo_scene_id card = stage_card(0, 0, -1, 3.0f / SIZE, 3.0f / SIZE, 1.25f);
        rig_set("fx.shutter=%g", moves[i][2]);
        rig_set("fx.max_blur=0.25");
        stage_move(card, -moves[i][0] / SIZE, -moves[i][1] / SIZE, 0);
        rig_render(1, 0);
        stage_move(card, 0, 0, 0);
        rig_render(1, frame_time);

        /* Variances add, and that of a box is a twelfth of its length squared. */
        moments m = stage_moments(SIZE, SIZE, 0.25);
        CHECK_NEAR(m.sum, 36, 1.5);
        for (int axis = 0; axis < 2; axis++) {
            double length = sqrt(fmax(12 * m.variance[axis] - (6 * 6 - 1), 0));
            CHECK_NEAR(length, fabs(moves[i][axis]) * moves[i][2], 0.7);
            CHECK_NEAR(m.mean[axis], SIZE / 2.0, 0.1);
        }
    }
}

static void the_sky_streaks_when_the_camera_turns(void)
{
    stage_scene("motion_blur", SIZE, SIZE);
    picture_fill(&stars, SIZE, SIZE, 0);
    picture_set(&stars, 32, 32, 1, 1, 1);
    stage_replace_picture(&stars);
    RIG_OK(gobo_graph_connect(stage_renderer(), "fx", "source", "picture", RIG_ERROR));
    rig_set("fx.shutter=1");
    rig_set("fx.max_blur=0.25");
    rig_render(1, 0);
    stage_look(POINT(5, 0, 0),
               POINT(5 + 10.0 / SIZE, 0, -1)); /* the step aside counts for nothing */
    rig_render(1, frame_time);
    moments m = stage_moments(SIZE, SIZE, 0);
    CHECK_NEAR(sqrt(12 * m.variance[0]), 10, 0.7);
    CHECK_NEAR(m.variance[1], 0, 0.01);
}

TEST_MAIN(TEST(taa_converges_to_the_supersampled_picture),
          TEST(thin_things_do_not_flicker_while_time_runs),
          TEST(a_higher_resolution_is_averaged_with_or_without_taa),
          TEST(taa_upscales_while_the_resolution_changes),
          TEST(taa_smooths_the_edge_of_a_bright_window), TEST(taa_leaves_no_trail),
          TEST(taa_leaves_no_ghost_over_fine_detail), TEST(streaks_are_as_long_as_the_velocity),
          TEST(the_sky_streaks_when_the_camera_turns))
