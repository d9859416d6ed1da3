/* The effects that need only a picture: bloom, blur, fxaa and lens. */
#include "stage.h"

static picture input, expected;

static void one_bright_pixel(uint32_t width, uint32_t height, uint32_t x, uint32_t y)
{
    picture_fill(&input, width, height, 0);
    picture_set(&input, x, y, 1000, 1000, 1000);
}

static void bloom_conserves_energy(void)
{
    static const uint32_t cases[][4] = {{128, 128, 64, 64},
                                        {157, 91, 77, 40},
                                        {157, 91, 100, 61},
                                        {157, 91, 0, 0},
                                        {35, 99, 34, 50}};
    for (uint32_t i = 0; i < GOBO_COUNT(cases); i++) {
        const uint32_t *c = cases[i];
        one_bright_pixel(c[0], c[1], c[2], c[3]);
        stage_picture("bloom", &input);
        rig_set("fx.intensity=1");
        rig_set("fx.radius=0.5");
        rig_render(1, 0);
        CHECK_NEAR(stage_moments(c[0], c[1], 0).sum, 1000, 10);
        CU_ASSERT(rig_pixel(c[2], c[3])[0] < 100);
    }
}

static void bloom_moves_only_light_above_its_threshold(void)
{
    picture_fill(&input, 63, 63, 0.5f);
    picture_set(&input, 31, 31, 101, 101, 101);
    stage_picture("bloom", &input);
    rig_set("fx.intensity=0.5");
    rig_set("fx.threshold=1");
    rig_render(1, 0);
    moments m = stage_moments(63, 63, 0.5);
    CHECK_NEAR(m.sum, 100.5, 1.5);
    CHECK_NEAR(m.mean[0], 31.5, 0.1);
    CHECK_NEAR(rig_pixel(0, 0)[0], 0.5, 0.001);
    CU_ASSERT(rig_pixel(33, 31)[0] > 0.6);
}

static void blur_has_the_variance_and_energy_of_a_gaussian(void)
{
    static const double radii[] = {1, 2.5, 3, 7.7, 16};
    one_bright_pixel(161, 143, 81, 70);
    stage_picture("blur", &input);
    for (uint32_t i = 0; i < GOBO_COUNT(radii); i++) {
        rig_set("fx.radius=%g", radii[i]);
        rig_render(1, 0);
        moments m = stage_moments(161, 143, 0);
        CHECK_NEAR(m.sum, 1000, 5);
        CHECK_NEAR(m.mean[0], 81.5, 0.05);
        CHECK_NEAR(m.mean[1], 70.5, 0.05);
        CHECK_NEAR(sqrt(m.variance[0]), radii[i], 0.015 * radii[i]);
        CHECK_NEAR(sqrt(m.variance[1]), radii[i], 0.015 * radii[i]);
        double peak = 1000 / (2 * PI * radii[i] * radii[i]);
        CHECK_NEAR(rig_pixel(81, 70)[0], peak, 0.02 * peak);
    }
}

static void blur_loses_nothing_at_the_border(void)
{
    one_bright_pixel(41, 23, 0, 22);
    stage_picture("blur", &input);
    for (int radius = 2; radius < 1000; radius *= 5) {
        rig_set("fx.radius=%d", radius);
        rig_render(1, 0);
        CHECK_NEAR(stage_moments(41, 23, 0).sum, 1000, 10);
    }
    rig_set("fx.radius=0");
    rig_render(1, 0);
    CHECK_NEAR(picture_worst_difference(&input), 0, 0);
}

/* A straight edge, sampled once in each pixel and as its exact coverage. */
static void draw_edge(double slope, bool steep)
{
    picture_fill(&input, 64, 64, 0);
    picture_fill(&expected, 64, 64, 0);
    for (uint32_t i = 0; i < 64 * 64; i++) {
        uint32_t along = steep ? i / 64 : i % 64, across = steep ? i % 64 : i / 64;
        double edge = 32.3 + slope * (along + 0.5 - 32) - across;
        float covered = (float)fmin(fmax(edge, 0), 1), hit = edge > 0.5 ? 1.0f : 0.0f;
        picture_set(&input, i, 0, hit, hit, hit);
        picture_set(&expected, i, 0, covered, covered, covered);
    }
}

static void fxaa_approaches_the_true_coverage(void)
{
    static const double slopes[] = {0.07, -0.15, 0.3};
    for (uint32_t i = 0; i < 2 * GOBO_COUNT(slopes); i++) {
        draw_edge(slopes[i / 2], i % 2);
        stage_picture("fxaa", &input);
        rig_render(1, 0);
        double smoothed = picture_mean_difference(&expected);
        RIG_OK(gobo_graph_set_enabled(stage_renderer(), "fx", false, RIG_ERROR));
        rig_render(1, 0);
        CHECK_NEAR(smoothed / picture_mean_difference(&expected), 0, 0.5);
    }
}

static void use_only(const char *part, double amount)
{
    static const char *const parts[] = {"vignette", "grain", "chromatic_aberration", "sharpen"};
    stage_picture("lens", &input);
    for (uint32_t i = 0; i < GOBO_COUNT(parts); i++)
        rig_set("fx.%s=%g", parts[i], strcmp(part, parts[i]) == 0 ? amount : 0);
    rig_render(1, 0);
}

static void vignette_follows_the_cosine_fourth_law(void)
{
    picture_fill(&input, 81, 61, 0.5f);
    use_only("vignette", 0.75); /* the corners are at 45 degrees */
    for (uint32_t x = 0; x <= 40; x += 10) {
        double angle = atan(hypot(40.0 - x, 30) / hypot(40.5, 30.5));
        CHECK_NEAR(rig_pixel(x, 0)[1], 0.5 * pow(cos(angle), 4), 0.001);
    }
    CHECK_NEAR(rig_pixel(40, 30)[1], 0.5, 0.001);
}

static void grain_has_its_deviation_and_changes_each_frame(void)
{
    picture_fill(&input, 64, 64, (float)from_srgb(0.5));
    use_only("grain", 0.04);
    double sum = 0, squares = 0;
    for (uint32_t i = 0; i < 64 * 64; i++) {
        double noise = to_srgb(rig_pixel(i % 64, i / 64)[0]) - 0.5;
        sum += noise;
        squares += noise * noise;
    }
    CHECK_NEAR(sum / (64 * 64), 0, 0.003);
    CHECK_NEAR(sqrt(squares / (64 * 64)), 0.04, 0.002);
    picture_grab(&expected, 64, 64);
    rig_render(1, 0);
    CU_ASSERT(picture_mean_difference(&expected) > 0.01);
}

static void aberration_magnifies_red(void)
{
    one_bright_pixel(201, 9, 180, 4);
    use_only("chromatic_aberration", 0.01);
    CHECK_NEAR(stage_moments(201, 9, 0).mean[0], 100.5 + 80 * 1.01, 0.1);
}

static void sharpening_steepens_an_edge_without_a_halo(void)
{
    static const float ramp[] = {0.2f, 0.2f, 0.3f, 0.7f, 0.8f, 0.8f};
    picture_fill(&input, GOBO_COUNT(ramp), 1, 0);
    for (uint32_t x = 0; x < GOBO_COUNT(ramp); x++)
        picture_set(&input, x, 0, ramp[x], ramp[x], ramp[x]);
    use_only("sharpen", 0.5);
    CU_ASSERT(rig_pixel(3, 0)[0] - rig_pixel(2, 0)[0] > 0.5);
    CHECK_NEAR(rig_pixel(1, 0)[0], 0.2, 0.001);
    CHECK_NEAR(rig_pixel(4, 0)[0], 0.8, 0.001);
}

TEST_MAIN(TEST(bloom_conserves_energy), TEST(bloom_moves_only_light_above_its_threshold),
          TEST(blur_has_the_variance_and_energy_of_a_gaussian),
          TEST(blur_loses_nothing_at_the_border), TEST(fxaa_approaches_the_true_coverage),
          TEST(vignette_follows_the_cosine_fourth_law),
          TEST(grain_has_its_deviation_and_changes_each_frame), TEST(aberration_magnifies_red),
          TEST(sharpening_steepens_an_edge_without_a_halo))
