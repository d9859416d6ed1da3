/* The tone curves against their published formulas, and automatic exposure. */
#include "stage.h"

static picture input;

typedef void curve_fn(double color[3]);

static void transform(const double rows[3][3], double color[3])
{
    double old[] = {color[0], color[1], color[2]};
    for (int i = 0; i < 3; i++)
        color[i] = rows[i][0] * old[0] + rows[i][1] * old[1] + rows[i][2] * old[2];
}

static void hill_aces(double color[3])
{
    static const double in[3][3] = {
        {0.59719, 0.35458, 0.04823}, {0.076, 0.90834, 0.01566}, {0.0284, 0.13383, 0.83777}};
    static const double out[3][3] = {{1.60475, -0.53108, -0.07367},
                                     {-0.10208, 1.10813, -0.00605},
                                     {-0.00327, -0.07276, 1.07602}};
    transform(in, color);
    for (int i = 0; i < 3; i++) {
        double v = color[i];
        color[i] =
            (v * v + 0.0245786 * v - 0.000090537) / (0.983729 * v * v + 0.432951 * v + 0.238081);
    }
    transform(out, color);
}

static void minimal_agx(double color[3])
{
    static const double in[3][3] = {{0.842479, 0.078434, 0.079224},
                                    {0.042328, 0.878469, 0.079166},
                                    {0.042376, 0.078434, 0.879143}};
    static const double out[3][3] = {{1.196879, -0.098021, -0.09903},
                                     {-0.052897, 1.151903, -0.098961},
                                     {-0.052972, -0.098043, 1.151074}};
    transform(in, color);
    for (int i = 0; i < 3; i++) {
        double x = fmin(fmax((log2(color[i] / 0.18) + 10) / 16.5, 0), 1);
        color[i] = 15.5 * pow(x, 6) - 40.14 * pow(x, 5) + 31.96 * pow(x, 4) - 6.868 * pow(x, 3) +
                   0.4298 * x * x + 0.1191 * x - 0.00232;
    }
    transform(out, color);
    for (int i = 0; i < 3; i++)
        color[i] = pow(fmax(color[i], 0), 2.2);
}

static void pbr_neutral(double color[3])
{
    double x = fmin(color[0], fmin(color[1], color[2]));
    double offset = x < 0.08 ? x - 6.25 * x * x : 0.04;
    double peak = fmax(color[0], fmax(color[1], color[2])) - offset;
    double new_peak = peak < 0.76 ? peak : 1 - 0.24 * 0.24 / (peak + 0.24 - 0.76);
    double g = 1 - 1 / (0.15 * (peak - new_peak) + 1);
    for (int i = 0; i < 3; i++)
        color[i] = (color[i] - offset) * new_peak / peak * (1 - g) + new_peak * g;
}

static void reinhard(double color[3])
{
    for (int i = 0; i < 3; i++)
        color[i] /= 1 + color[i];
}

static void curves_match_their_formulas(void)
{
    static const struct {
        const char *name;
        curve_fn *apply;
    } curves[] = {{"aces", hill_aces},
                  {"agx", minimal_agx},
                  {"neutral", pbr_neutral},
                  {"reinhard", reinhard},
                  {"none", NULL}};
    enum {
        COLORS = 256
    };
    uint64_t seed = 1;
    picture_fill(&input, COLORS, 1, 0);
    for (int i = 0; i < 3 * COLORS; i++) /* from 2^-8 to 2^4, exact as half floats */
        input.pixels[i / 3][i % 3] =
            ldexpf((float)(16 + test_random(&seed) % 16), (int)(test_random(&seed) % 12) - 12);

    stage_picture("tonemap", &input);
    rig_set("fx.exposure=1.5");
    rig_set("fx.dither=false");
    for (uint32_t c = 0; c < GOBO_COUNT(curves); c++) {
        rig_set("fx.curve=%s", curves[c].name);
        rig_render(1, 0);
        for (uint32_t x = 0; x < COLORS; x++) {
            const float *light = input.pixels[x];
            double color[] = {1.5 * light[0], 1.5 * light[1], 1.5 * light[2]};
            if (curves[c].apply)
                curves[c].apply(color);
            for (int i = 0; i < 3; i++) {
                double expected = curves[c].apply ? fmin(fmax(color[i], 0), 1) : color[i];
                CHECK_NEAR(rig_pixel(x, 0)[i], expected, 1e-4 + 2e-3 * expected);
            }
        }
    }
}

static void the_curve_ignores_coverage(void)
{
    picture_fill(&input, 1, 1, 3); /* not premultiplied, going in or coming out */
    input.pixels[0][3] = 0.25f;
    stage_picture("tonemap", &input);
    rig_set("fx.curve=reinhard");
    const float *pixel = rig_render(1, 0);
    CHECK_NEAR(pixel[0], 0.75, 0.004);
    CHECK_NEAR(pixel[3], 0.25, 0.001);
}

/* The mean of the 8-bit red of a flat picture, whose value lies at `level` of 255. */
static double mean_byte(double level, const char *dither)
{
    picture_fill(&input, 32, 32, (float)from_srgb(level / 255));
    stage_picture("tonemap", &input);
    rig_set("fx.curve=none");
    rig_set("fx.dither=%s", dither);
    RIG_OK(gobo_renderer_set_picture(stage_renderer(), GOBO_PICTURE_SRGB8, RIG_ERROR));
    gobo_image image;
    RIG_OK(gobo_renderer_capture(stage_renderer(), 0, 0, &image, RIG_ERROR));
    double sum = 0;
    for (int i = 0; i < 32 * 32; i++) {
        uint8_t byte = ((const uint8_t *)image.pixels)[4 * i];
        CU_ASSERT(fabs(byte - level) < 1);
        sum += byte;
    }
    gobo_image_free(&image);
    return sum / (32 * 32);
}

static void dither_keeps_what_rounding_loses(void)
{
    CHECK_NEAR(mean_byte(20.3, "false"), 20, 0);
    /* The noise spans a little under a step, and some GPUs round to 8 bits a sixteenth low. */
    CHECK_NEAR(mean_byte(20.3, "true"), 20.3, 0.12);
    CHECK_NEAR(mean_byte(140.6, "true"), 140.6, 0.12);
    CHECK_NEAR(mean_byte(0, "true"), 0, 0);
    CHECK_NEAR(mean_byte(255, "true"), 255, 0);
}

static void a_screen_with_a_plain_power_shows_the_same_light(void)
{
    picture_fill(&input, 1, 1, 0.01f);
    stage_picture("tonemap", &input);
    rig_set("fx.curve=none");
    rig_set("fx.dither=false");
    rig_set("fx.display=gamma_2_2");
    CHECK_NEAR(pow(to_srgb(rig_render(1, 0)[0]), 2.2), 0.01, 5e-5);
}

static void use_metering(void)
{
    rig_set("fx.curve=none");
    rig_set("fx.auto_exposure=true");
}

/* Midtones and highlights coincide in a flat subject, which lands between 0.18 and 0.9. */
static const double flat_subject = 0.4025;

static void any_brightness_is_exposed_in_the_first_frame(void)
{
    for (int stops = -10; stops <= 14; stops += 6) {
        picture_fill(&input, 16, 16, ldexpf(1.3f, stops));
        stage_picture("tonemap", &input);
        use_metering();
        CHECK_NEAR(rig_render(1, 0)[0], flat_subject, 0.02);
    }
}

/* Alone, midtones of 1 would be exposed by 0.18 and highlights of 16 by 0.9 / 16. */
static void highlights_count_most_in_a_harsh_picture(void)
{
    picture_fill(&input, 32, 32, 1);
    for (uint32_t i = 0; i < 32 * 32 / 10; i++)
        picture_set(&input, i % 32, 31 - i / 32, 16, 16, 16);
    stage_picture("tonemap", &input);
    use_metering();
    CHECK_NEAR(rig_render(1, 0)[0], pow(0.18, 0.25) * pow(0.9 / 16, 0.75), 0.004);
}

static void empty_backgrounds_are_not_metered(void)
{
    for (int transparent = 0; transparent < 2; transparent++) {
        picture_fill(&input, 32, 32, transparent ? 500 : 0);
        for (int i = 0; i < 32 * 32; i++)
            input.pixels[i][3] = transparent ? 0 : 1;
        for (uint32_t i = 0; i < 9; i++)
            picture_set(&input, 3 + i % 3, 3 + i / 3, 20, 20, 20);
        stage_picture("tonemap", &input);
        use_metering();
        rig_render(1, 0);
        CHECK_NEAR(rig_pixel(4, 4)[0], flat_subject, 0.02);
    }
}

static void a_lone_model_outweighs_a_dim_sky(void)
{
    stage_scene("tonemap", 64, 64);
    gobo_scene_id card = stage_card(0, 0, -1, 0.05f, 0.05f, 1);
    stage_move(card, 0.25, 0, 0);
    picture_fill(&input, 64, 64, 0.01f);
    for (uint32_t i = 0; i < 64; i++)
        picture_set(&input, 44 + i % 8, 28 + i / 8, 50, 50, 50);
    stage_replace_picture(&input);
    RIG_OK(gobo_graph_connect(stage_renderer(), "fx", "source", "picture", RIG_ERROR));
    use_metering();
    rig_render(1, 0);
    CHECK_NEAR(rig_pixel(48, 32)[0], flat_subject, 0.02);
}

static void exposure_eases_by_frame_time(void)
{
    stage_scene("tonemap", 16, 16);
    stage_card(0, 0, -2, 2, 2, 1);
    gobo_scene_id bright = stage_card(0, 0, -1, 1, 1, 16);
    stage_move(bright, 5, 0, 0);
    use_metering();
    rig_set("fx.auto_speed=2");
    double settled = rig_render(1, 0)[0];

    stage_move(bright, 0, 0, 0);
    rig_render(1, 0.05);
    CHECK_NEAR(log2(rig_render(1, 0.1)[0] / settled), 4 * exp(-2 * 0.1), 0.1);
    CHECK_NEAR(rig_render(1, 0.1)[0], settled, 0.02); /* time is held */
}

TEST_MAIN(TEST(curves_match_their_formulas), TEST(the_curve_ignores_coverage),
          TEST(dither_keeps_what_rounding_loses),
          TEST(a_screen_with_a_plain_power_shows_the_same_light),
          TEST(any_brightness_is_exposed_in_the_first_frame),
          TEST(highlights_count_most_in_a_harsh_picture), TEST(empty_backgrounds_are_not_metered),
          TEST(a_lone_model_outweighs_a_dim_sky), TEST(exposure_eases_by_frame_time))
