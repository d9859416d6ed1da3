/* color_grade, and the .cube files that it reads. */
#include "stage.h"

enum {
    COLORS = 200
};

static picture input, expected;

#define IDENTITY_ROWS "0 0 0\n1 0 0\n0 1 0\n1 1 0\n0 0 1\n1 0 1\n0 1 1\n1 1 1\n"

static void start(const char *cube)
{
    static int files;
    char name[32];
    snprintf(name, sizeof name, "look %d.cube", files++);
    uint64_t seed = 7;
    picture_fill(&input, COLORS, 1, 1);
    for (int i = 3; i < 3 * COLORS; i++) /* coarse steps, for ties between channels */
        input.pixels[i / 3][i % 3] = (float)(test_random(&seed) % 17) / 16;
    expected = input;
    stage_picture("color_grade", &input);
    if (cube)
        rig_set("fx.file=%s", test_write_text(name, cube));
}

static void check_result(void)
{
    rig_render(1, 0);
    CHECK_NEAR(picture_worst_difference(&expected), 0, 0.002);
}

static void an_identity_changes_nothing_however_it_was_saved(void)
{
    static const char *const files[] = {
        "LUT_3D_SIZE 2\n" IDENTITY_ROWS,
        "LUT_1D_SIZE 3\n0 0 0\n0.5 0.5 0.5\n1 1 1",
        "\xEF\xBB\xBF# Caf\xC3\xA9\r\nTITLE \"No. #1\"\r\n\r\nlut_1d_size\t2 \r\n 0.0\t-0 0e0 # "
        "black\r\n+1. 10E-1 .1e+1\r\n\r\n",
        "DOMAIN_MIN 0 0 0\rDOMAIN_MAX 2 4 1\rLUT_1D_SIZE 2\r0 0 0\r2 4 1\r",
        "LUT_1D_SIZE 2\nLUT_1D_INPUT_RANGE 0 1\nLUT_3D_SIZE 2\nLUT_3D_INPUT_RANGE 0 8\n0 0 0\n8 8 "
        "8\n" IDENTITY_ROWS,
    };
    for (uint32_t i = 0; i < GOBO_COUNT(files); i++) {
        start(files[i]);
        check_result();
    }
}

static void a_lattice_is_indexed_with_red_fastest(void)
{
    char cube[4096] = "LUT_3D_SIZE 5\n";
    for (int i = 0; i < 125; i++) {
        int red = i % 5, green = i / 5 % 5, blue = i / 25;
        snprintf(cube + strlen(cube), 64, "%g %g %g\n", blue / 4.0, 1 - red / 4.0, green / 8.0);
    }
    start(cube);
    for (uint32_t x = 0; x < COLORS; x++) {
        const float *c = input.pixels[x];
        picture_set(&expected, x, 0, c[2], (float)from_srgb(1 - to_srgb(c[0])),
                    (float)from_srgb(to_srgb(c[1]) / 2));
    }
    check_result();
}

/* With only white's corner set, tetrahedra give the least channel; cubes would give the product. */
static void interpolation_is_tetrahedral(void)
{
    start("LUT_3D_SIZE 2\n0 0 0\n0 0 0\n0 0 0\n0 0 0\n0 0 0\n0 0 0\n0 0 0\n1 1 1\n");
    rig_set("fx.space=linear");
    for (uint32_t x = 0; x < COLORS; x++) {
        float least = fminf(input.pixels[x][0], fminf(input.pixels[x][1], input.pixels[x][2]));
        picture_set(&expected, x, 0, least, least, least);
    }
    check_result();
}

static void adjustments_follow_their_formulas(void)
{
    start(NULL);
    rig_set("fx.contrast=0.5");
    rig_set("fx.saturation=0");
    rig_set("fx.tint=1,2,0");
    for (uint32_t x = 0; x < COLORS; x++) {
        const float *c = input.pixels[x];
        float grey = 0.2126f * sqrtf(0.18f * c[0]) + 0.7152f * sqrtf(0.18f * c[1]) +
                     0.0722f * sqrtf(0.18f * c[2]);
        picture_set(&expected, x, 0, grey, 2 * grey, 0);
    }
    check_result();
}

static void broken_files_are_refused_with_the_cause(void)
{
    static const char *const cases[][2] = {
        {"", "no table"},
        {"0 0 0\n", "line 1: expected LUT_1D_SIZE"},
        {"LUT_3D_SIZE 256\n" IDENTITY_ROWS, "ends after 8 of 16777216 rows"},
        {"LUT_3D_SIZE 257\n", "from 2 to 256"},
        {"LUT_3D_SIZE 2\r\n" IDENTITY_ROWS "1 1 1\n", "line 10: more than the 8 rows"},
        {"LUT_1D_SIZE 2\n0 0 0\n0,5 0,5 0,5\n", "decimal point"},
        {"LUT_1D_SIZE 2\n0 0 0\n1 1\n", "line 3: expected 3 numbers, found 2"},
        {"LUT_1D_SIZE 2\n0 0 0\nnan 1 1\n", "found \"nan\""},
        {"LUT_1D_SIZE 2\n0 0 0\n1e999 1 1\n", "found \"1e999\""},
        {"LUT_1D_SIZE 2\n0 0 0\nLUT_3D_SIZE 2\n", "before all rows"},
        {"LUT_1D_SIZE 2\nDOMAIN_MAX 1 0 1\n0 0 0\n1 1 1\n", "minimum is not below"},
        {"LUT_1D_SIZE 2\nLUT_4D_SIZE 2\n", "\"LUT_4D_SIZE\" is no keyword"},
    };
    for (uint32_t i = 0; i < GOBO_COUNT(cases); i++) {
        start(cases[i][0]);
        const char *message = rig_refusal();
        CHECK_CONTAINS(message, cases[i][1]);
        CHECK_CONTAINS(message, ".cube");
    }
    start(NULL);
    rig_set("fx.file=absent.cube");
    CHECK_CONTAINS(rig_refusal(), "absent.cube");
}

static void a_file_of_another_kind_is_not_quoted(void)
{
    static const char *const files[] = {"secret is the password\n", "# notes\nTITLE x\nsecret\n",
                                        "1 secret 3\n", "DOMAIN_MIN secret\n", "_secret=1\n"};
    for (uint32_t i = 0; i < GOBO_COUNT(files); i++) {
        start(files[i]);
        const char *message = rig_refusal();
        CHECK_CONTAINS(message, ".cube: line ");
        CU_ASSERT_PTR_NULL(strstr(message, "secret"));
    }
}

/* The tables change nothing, so all that shows is the scaling to and from the codes 64 to 940. */
static void video_ranges_scale_what_goes_in_and_comes_out(void)
{
    static const char *const tables[] = {
        "LUT_1D_SIZE 2\n0 0 0\n1 1 1\n", "LUT_3D_SIZE 2\n" IDENTITY_ROWS,
        "LUT_1D_SIZE 2\nLUT_3D_SIZE 2\n0 0 0\n1 1 1\n" IDENTITY_ROWS};
    for (uint32_t i = 0; i < 3 * GOBO_COUNT(tables); i++) {
        bool in = i % 3 != 0, out = i % 3 != 1;
        char cube[256];
        snprintf(cube, sizeof cube, "%s%s%s", in ? "LUT_IN_VIDEO_RANGE\n" : "",
                 out ? "LUT_OUT_VIDEO_RANGE\n" : "", tables[i / 3]);
        start(cube);
        for (uint32_t k = 0; k < 3 * COLORS; k++) {
            double value = to_srgb(input.pixels[k / 3][k % 3]);
            value = in ? (64 + 876 * value) / 1023 : value;
            value = out ? (1023 * value - 64) / 876 : value;
            expected.pixels[k / 3][k % 3] = (float)from_srgb(value);
        }
        check_result();
    }
}

static void the_film_look_cools_shadows_and_warms_lights(void)
{
    start(NULL);
    picture_set(&input, 0, 0, 0.02f, 0.02f, 0.02f);
    picture_set(&input, 1, 0, 0.5f, 0.5f, 0.5f);
    stage_replace_picture(&input);
    rig_set("fx.look=film");
    rig_render(1, 0);
    CU_ASSERT(rig_pixel(0, 0)[2] > 1.2f * rig_pixel(0, 0)[0]);
    CU_ASSERT(rig_pixel(1, 0)[0] > 1.2f * rig_pixel(1, 0)[2]);
}

TEST_MAIN(TEST(a_file_of_another_kind_is_not_quoted),
          TEST(video_ranges_scale_what_goes_in_and_comes_out),
          TEST(the_film_look_cools_shadows_and_warms_lights),
          TEST(an_identity_changes_nothing_however_it_was_saved),
          TEST(a_lattice_is_indexed_with_red_fastest), TEST(interpolation_is_tetrahedral),
          TEST(adjustments_follow_their_formulas), TEST(broken_files_are_refused_with_the_cause))
