/* What every effect promises. */
#include "stage.h"

enum {
    WIDTH = 45,
    HEIGHT = 31
};

static picture input, before;

static const struct {
    const char *type;
    const char *setting; /* that makes it reach farther in so small a picture */
} effects[] = {
    {"ambient_occlusion", "direct=1"},
    {"bloom", "intensity=0.5"},
    {"blur", "radius=3"},
    {"color_grade", "look=film"},
    {"depth_of_field", "blur=0.1"},
    {"fxaa", "softness=1"},
    {"lens", "chromatic_aberration=0.05"},
    {"motion_blur", "shutter=4"},
    {"outline", "color=1,0,0"},
    {"reflections", "intensity=1"},
    {"taa", "frames=12"},
    {"tonemap", "auto_exposure=true"},
};

static void start_plain(uint32_t effect, uint32_t width, uint32_t height)
{
    stage_scene(effects[effect].type, width, height);
    stage_quad(
        XYZ(0, -1, -10), XYZ(20, 0, 0), XYZ(0, 0, -10),
        (gobo_scene_material){.metallic = 1, .roughness = 0.2f, .emissive = {0.1f, 0.2f, 0.3f}});
    stage_card(0, 0, -4, 1, 1, 1);
    stage_card(0.5f, 0.2f, -2, 0.2f, 0.2f, 0.5f);
}

static void start(uint32_t effect, uint32_t width, uint32_t height)
{
    start_plain(effect, width, height);
    rig_set("fx.%s", effects[effect].setting);
}

/* Two frames, between which the camera moves. */
static void render_in_motion(void)
{
    stage_look(POINT(0.1, 0, 0), POINT(0, 0, -1));
    rig_render(1, 0);
    stage_look(POINT(0, 0, 0), POINT(0, 0, -1));
    rig_render(1, 0.02);
}

static uint32_t count_outside(uint32_t pixels, float low, float high)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < pixels; i++) {
        const float *pixel = rig_pixel(0, 0) + 4 * (size_t)i;
        bool inside = true;
        for (int channel = 0; channel < 3; channel++)
            inside = inside && pixel[channel] >= low && pixel[channel] <= high;
        count += !inside;
    }
    return count;
}

static void check(uint32_t effect, double found, double most)
{
    if (!CHECK_NEAR(found, 0, most))
        printf("    in %s\n", effects[effect].type);
}

static void each_changes_the_picture_unless_disabled(void)
{
    for (uint32_t i = 0; i < GOBO_COUNT(effects); i++) {
        start(i, WIDTH, HEIGHT);
        render_in_motion();
        picture_grab(&input, WIDTH, HEIGHT);
        RIG_OK(gobo_graph_set_enabled(stage_renderer(), "fx", false, RIG_ERROR));
        render_in_motion();
        picture_grab(&before, WIDTH, HEIGHT);
        check(i, picture_worst_difference(&input) < 0.02, 0);
        RIG_OK(gobo_renderer_show(stage_renderer(), "scene.output", RIG_ERROR));
        render_in_motion();
        check(i, picture_worst_difference(&before), 0);
    }
}

static void each_works_at_tiny_sizes(void)
{
    static const uint32_t sizes[][2] = {{1, 1}, {1, 7}, {9, 2}};
    for (uint32_t i = 0; i < GOBO_COUNT(effects); i++) {
        for (uint32_t s = 0; s < GOBO_COUNT(sizes); s++) {
            start(i, sizes[s][0], sizes[s][1]);
            render_in_motion();
            check(i, count_outside(sizes[s][0] * sizes[s][1], 0, 2), 0);
            check(i, stage_moments(sizes[s][0], sizes[s][1], 0).sum < 0.02, 0);
        }
    }
}

static void no_broken_pixel_spreads(void)
{
    picture_fill(&input, WIDTH, HEIGHT, 0.5f);
    picture_set(&input, 22, 20, NAN, NAN, NAN);
    picture_set(&input, 5, 12, INFINITY, INFINITY, INFINITY);
    picture_set(&input, 30, 14, -INFINITY, 0.5f, NAN);
    for (uint32_t i = 0; i < GOBO_COUNT(effects); i++) {
        start(i, WIDTH, HEIGHT);
        stage_replace_picture(&input);
        RIG_OK(gobo_graph_connect(stage_renderer(), "fx", "source", "picture", RIG_ERROR));
        render_in_motion();
        check(i, count_outside(WIDTH * HEIGHT, -65504, 65504), 0);
        check(i, count_outside(WIDTH * HEIGHT, 0, 1.5f), 2); /* the infinite ones themselves */
    }
}

/* An imported picture's alpha is straight, so its transparent pixels may hold any colour. */
static void hidden_colours_stay_hidden(void)
{
    static const char *const types[] = {"bloom", "blur", "color_grade", "fxaa", "lens", "tonemap"};
    for (uint32_t i = 0; i < GOBO_COUNT(types); i++) {
        for (int hidden = 0; hidden < 2; hidden++) {
            picture_fill(&input, WIDTH, HEIGHT, 0.5f);
            for (uint32_t k = 0; k < WIDTH * HEIGHT; k++) {
                if (k % WIDTH > 15 + k / WIDTH / 3)
                    memcpy(input.pixels[k], (float[]){(float)hidden, 0, 0, 0}, sizeof(float[4]));
            }
            stage_picture(types[i], &input);
            rig_render(1, 0);
            if (!hidden)
                picture_grab(&before, WIDTH, HEIGHT);
        }
        double worst = 0;
        for (uint32_t k = 0; k < WIDTH * HEIGHT; k++) {
            const float *pixel = rig_pixel(k % WIDTH, k / WIDTH);
            worst = fmax(worst, pixel[3] * fabsf(pixel[0] - before.pixels[k][0]));
        }
        if (!CHECK_NEAR(worst, 0, 0.01))
            printf("    in %s\n", types[i]);
    }
}

/* Light from a thousandth to a thousand, and alphas from 0 to 1, in numbers that half floats hold.
 */
static void fill_with_noise(picture *p, bool opaque)
{
    uint64_t seed = 3;
    picture_fill(p, WIDTH, HEIGHT, 0);
    for (uint32_t k = 0; k < WIDTH * HEIGHT; k++) {
        int stops = (int)(test_random(&seed) % 21) - 10;
        for (int channel = 0; channel < 3; channel++)
            p->pixels[k][channel] = ldexpf((float)(test_random(&seed) % 17) / 16, stops);
        p->pixels[k][3] = opaque ? 1 : (float)(test_random(&seed) % 5) / 4;
    }
}

/* Of the colour times its alpha, as a share of the pixel's brightest channel, and of the alpha. */
static double worst_change(const picture *p)
{
    double worst = 0;
    for (uint32_t k = 0; k < WIDTH * HEIGHT; k++) {
        const float *was = p->pixels[k], *is = rig_pixel(k % WIDTH, k / WIDTH);
        double peak = fmaxf(fmaxf(was[0], was[1]), fmaxf(was[2], 1e-3f));
        for (int channel = 0; channel < 4; channel++) {
            double change =
                channel < 3 ? (is[channel] * is[3] - was[channel] * was[3]) / peak : is[3] - was[3];
            worst = isnan(change) ? INFINITY : fmax(worst, fabs(change));
        }
    }
    return worst;
}

/* taa and fxaa have no setting that turns them off. */
static void neutral_settings_change_nothing(void)
{
    static const char *const cases[][5] = {
        {"ambient_occlusion", "intensity=0"},
        {"bloom", "intensity=0"},
        {"bloom", "threshold=1e9"},
        {"blur", "radius=0"},
        {"color_grade"},
        {"color_grade", "look=film", "strength=0"},
        {"depth_of_field", "blur=0"},
        {"depth_of_field", "max_blur=0"},
        {"lens", "vignette=0", "grain=0", "chromatic_aberration=0", "sharpen=0"},
        {"motion_blur", "shutter=0"},
        {"motion_blur", "max_blur=0"},
        {"outline", "width=0"},
        {"outline", "color=0,0,0,0"},
        {"reflections", "intensity=0"},
        {"tonemap", "curve=none", "dither=false"},
    };
    for (uint32_t i = 0; i < 2 * GOBO_COUNT(cases); i++) {
        const char *const *it = cases[i / 2];
        uint32_t effect = 0;
        while (strcmp(effects[effect].type, it[0]) != 0)
            effect++;
        start_plain(effect, WIDTH, HEIGHT);
        for (uint32_t j = 1; j < GOBO_COUNT(cases[0]) && it[j]; j++)
            rig_set("fx.%s", it[j]);
        fill_with_noise(&input, i % 2);
        stage_replace_picture(&input);
        RIG_OK(gobo_graph_connect(stage_renderer(), "fx", "source", "picture", RIG_ERROR));
        render_in_motion();
        if (!CHECK_NEAR(worst_change(&input), 0, 0x1p-9))
            printf("    in %s %s, %s\n", it[0], it[1] ? it[1] : "",
                   i % 2 ? "opaque" : "with alpha");
    }
}

static void render_frame_five(picture *p)
{
    gobo_image image;
    RIG_OK(gobo_renderer_capture(stage_renderer(), 5, 0, &image, RIG_ERROR));
    picture_fill(p, WIDTH, HEIGHT, 0);
    memcpy(p->pixels, image.pixels, sizeof *p->pixels * WIDTH * HEIGHT);
    gobo_image_free(&image);
}

/* Textures with room for a higher resolution must give what tight ones do. */
static void spare_room_in_textures_does_not_show(void)
{
    for (uint32_t i = 0; i < GOBO_COUNT(effects); i++) {
        start(i, WIDTH, HEIGHT);
        RIG_OK(gobo_renderer_set_resolution(stage_renderer(), 0.7f, 0.7f, RIG_ERROR));
        render_frame_five(&before);
        start(i, WIDTH, HEIGHT);
        RIG_OK(gobo_renderer_set_resolution(stage_renderer(), 0.7f, 1.7f, RIG_ERROR));
        render_frame_five(&input);
        double worst = 0;
        for (uint32_t k = 0; k < 4 * WIDTH * HEIGHT; k++)
            worst = fmax(worst, fabsf(input.pixels[k / 4][k % 4] - before.pixels[k / 4][k % 4]));
        check(i, worst, 0.02);
    }
}

TEST_MAIN(TEST(each_changes_the_picture_unless_disabled), TEST(each_works_at_tiny_sizes),
          TEST(no_broken_pixel_spreads), TEST(hidden_colours_stay_hidden),
          TEST(neutral_settings_change_nothing), TEST(spare_room_in_textures_does_not_show))
