/* OpenEXR files. */
#include "exr_files.h"
#include "pictures.h"

#include <stdio.h>

#define RGB                                                                                        \
    {"R", 0.5f}, {"G", 0.25f},                                                                     \
    {                                                                                              \
        "B", 0.125f                                                                                \
    }
#define WRITE(path, ...) (exr_write(path, (exr_part[]){__VA_ARGS__, {{{0}}}}), path)

/* `tolerance` is relative. */
static void check_ramp(const char *path, double tolerance, double red, double green, double blue)
{
    const gobo_image *image = picture_import(path);
    REQUIRE(image->width == EXR_WIDTH && image->height == EXR_HEIGHT);
    const double color[] = {red, green, blue};
    const float *values = image->pixels;
    double worst = 0;
    for (int i = 0; i < EXR_WIDTH * EXR_HEIGHT * 4; i++) {
        double right =
            i % 4 == 3 ? 1 : color[i % 4] * exr_ramp(i / 4 % EXR_WIDTH, i / 4 / EXR_WIDTH);
        worst = fmax(worst, fabs(values[i] / right - 1));
    }
    test_near(worst, 0, tolerance, path, __FILE__, __LINE__);
}

static void every_compression_tiling_and_order(void)
{
    const int first_lossy = 6; /* B44, B44A, DWAA and DWAB; the ramp fits PXR24's 24 bits */
    for (int i = 0; i < EXR_COMPRESSIONS * 8; i++) {
        char path[32];
        snprintf(path, sizeof path, "%d-%d.exr", i / 8, i % 8);
        check_ramp(
            WRITE(
                path,
                {{RGB}, .compression = i / 8, .floats = i & 1, .tiled = i & 2, .bottom_up = i & 4}),
            i / 8 < first_lossy ? 0 : 0.02, 0.5, 0.25, 0.125);
    }
    picture_check_cuts("3-0.exr");
    picture_check_cuts("4-2.exr");
}

static void grey_and_luminance_with_chroma(void)
{
    check_ramp(WRITE("y.exr", {{{"Y", 0.5f}}}), 0, 0.5, 0.5, 0.5);
    check_ramp(WRITE("depth.exr", {{{"Z", 8}}}), 0, 8, 8, 8);
    exr_write_chroma("chroma.exr", 0.5f, 0.25f, 0.125f);
    check_ramp("chroma.exr", 0.03, 0.5, 0.25, 0.125);
}

static void the_finished_picture_is_chosen_among_layers(void)
{
    check_ramp(WRITE("blender.exr", {{{"ViewLayer.AO.R", 9},
                                      {"ViewLayer.AO.G", 9},
                                      {"ViewLayer.AO.B", 9},
                                      {"ViewLayer.Combined.R", 0.5f},
                                      {"ViewLayer.Combined.G", 0.25f},
                                      {"ViewLayer.Combined.B", 0.125f},
                                      {"ViewLayer.Combined.A", 1, true},
                                      {"ViewLayer.Depth.Z", 9}}}),
               0, 0.5, 0.25, 0.125);
    check_ramp(WRITE("plain.exr", {{RGB, {"Beauty.R", 9}, {"Beauty.G", 9}, {"Beauty.B", 9}}}), 0,
               0.5, 0.25, 0.125);
    check_ramp(
        WRITE("nuke.exr",
              {{{"N.X", 9}, {"N.Y", 9}, {"lit.red", 0.5f}, {"lit.green", 0.25f}, {"lit.blue", 2}}}),
        0, 0.5, 0.25, 2);
}

static void the_finished_picture_is_chosen_among_parts(void)
{
    check_ramp(WRITE("parts.exr", {{{"Z", 9}}, "depth"}, {{{"R", 9}, {"G", 9}, {"B", 9}}, "albedo"},
                     {{RGB}, "rgba", .tiled = true}),
               0, 0.5, 0.25, 0.125);
    check_ramp(WRITE("eyes.exr", {{RGB}, "left"}, {{{"R", 9}, {"G", 9}, {"B", 9}}, "right"}), 0,
               0.5, 0.25, 0.125);
}

static void the_display_window_frames_the_data(void)
{
    /* The data lies inside the frame, then across its corner, then outside it. */
    static const int origins[][2] = {{4, 2}, {-3, -290}, {100, 0}};
    for (int k = 0; k < 3; k++) {
        const int *at = origins[k];
        const gobo_image *image = picture_import(
            WRITE("window.exr", {{RGB}, .origin = {at[0], at[1]}, .display_size = {16, 310}}));
        REQUIRE(image->width == 16 && image->height == 310);
        const float *pixel = image->pixels;
        int wrong = 0;
        for (int i = 0; i < 16 * 310; i++, pixel += 4) {
            int x = i % 16 - at[0], y = i / 16 - at[1];
            bool inside = x >= 0 && x < EXR_WIDTH && y >= 0 && y < EXR_HEIGHT;
            wrong += pixel[0] != (inside ? exr_ramp(x, y) / 2 : 0) || pixel[3] != (float)inside;
        }
        CU_ASSERT_EQUAL(wrong, 0);
    }
    gobo_image image;
    gobo_error error;
    CU_ASSERT(
        !gobo_image_import(WRITE("vast.exr", {{RGB}, .display_size = {99999, 9}}), &image, &error));
    CHECK_ERROR(&error, LIMIT, "99999x9");
}

static void alpha_is_premultiplied_in_the_file(void)
{
    CHECK_FLOATS(picture_floats(WRITE("alpha.exr", {{RGB, {"A", 0.25f, true}}})), 2, 1, 0.5, 0.25);

    float stored[8], pixels[] = {1, 0.5f, 8, 0.25f, /* a hidden colour: */ 1, 1, 1, 0};
    REQUIRE(gobo_image_save("out.exr", &(gobo_image){2, 1, GOBO_IMAGE_RGBA32F, 0, pixels}, NULL));
    exr_read_row("out.exr", stored);
    CHECK_FLOATS(stored, 0.25, 0.125, 2, 0.25, 0, 0, 0, 0);
}

static void light_that_covers_nothing_is_kept(void)
{
    float stored[4 * EXR_WIDTH];
    REQUIRE(gobo_image_save("out.exr", picture_import(WRITE("fire.exr", {{RGB, {"A", 0}}})), NULL));
    exr_read_row("out.exr", stored);
    CHECK_FLOATS(stored, 0.5, 0.25, 0.125, 0);
}

static void chromaticities_are_converted(void)
{
    /* The first column of the matrix from ACES's AP0, adapted by Bradford's method. */
    static const float aces[] = {0.7347f, 0.2653f, 0, 1, 0.0001f, -0.077f, 0.32168f, 0.33767f};
    CHECK_LIGHT(
        picture_floats(WRITE("aces.exr", {{{"R", 100}, {"G", 0}, {"B", 0}}, .primaries = aces})),
        0.05, 252.17, -27.65, -1.54);
    /* IEC 61966-2-1's matrix from XYZ. */
    static const float xyz[] = {1, 0, 0, 1, 0, 0, 1 / 3.0f, 1 / 3.0f};
    CHECK_LIGHT(picture_floats(WRITE("xyz.exr", {{RGB}, .primaries = xyz})), 1e-3,
                3.2406 / 2 - 1.5372 / 4 - 0.4986 / 8, -0.9689 / 2 + 1.8758 / 4 + 0.0415 / 8,
                0.0557 / 2 - 0.2040 / 4 + 1.0570 / 8);
}

TEST_MAIN(TEST(every_compression_tiling_and_order), TEST(grey_and_luminance_with_chroma),
          TEST(the_finished_picture_is_chosen_among_layers),
          TEST(the_finished_picture_is_chosen_among_parts),
          TEST(the_display_window_frames_the_data), TEST(alpha_is_premultiplied_in_the_file),
          TEST(light_that_covers_nothing_is_kept), TEST(chromaticities_are_converted))
