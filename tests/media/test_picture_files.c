/* Picture files. The PNG and JPEG that Gobo writes are read back by stb, which shares no code with
 * it. */
#include "pictures.h"

#include "base/file.h"

#include <string.h>

#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_PNG
#define STBI_ONLY_JPEG
#ifdef __clang_analyzer__
#undef STB_IMAGE_IMPLEMENTATION
#endif
#include <stb/stb_image.h>

enum {
    WIDTH = 37,
    HEIGHT = 21,
    VALUES = WIDTH * HEIGHT * 4
};

static void check_file(const char *path, const unsigned char *expected, int tolerance)
{
    int width, height;
    gobo_image own;
    unsigned char *pixels = stbi_load(path, &width, &height, NULL, 4);
    REQUIRE(pixels && width == WIDTH && height == HEIGHT && gobo_image_load(path, &own, NULL));
    for (int i = 0; i < VALUES; i++) {
        CHECK_NEAR(pixels[i], expected[i], tolerance);
        CHECK_NEAR(((unsigned char *)own.pixels)[i], expected[i], tolerance);
    }
    stbi_image_free(pixels);
    gobo_image_free(&own);
}

static void png_keeps_every_byte(void)
{
    unsigned char pixels[VALUES];
    uint64_t seed = 1;
    for (int i = 0; i < VALUES; i++)
        pixels[i] = (unsigned char)test_random(&seed);
    REQUIRE(gobo_image_save("noise.PnG", &(gobo_image){WIDTH, HEIGHT, .pixels = pixels}, NULL));
    check_file("noise.PnG", pixels, 0);
}

static void png_of_16_bits_keeps_every_level(void)
{
    static float light[1 << 16];
    const gobo_image image = {128, 128, GOBO_IMAGE_RGBA32F, .pixels = light};
    for (int i = 0; i < 1 << 16; i++)
        light[i] = (float)(i % 4 == 3 ? i / 65535.0 : srgb_light(i / 65535.0));
    gobo_image_save_options options = {sizeof options, .depth = 16};
    REQUIRE(gobo_image_save_with("deep.png", &image, &options, NULL));
    int width, height, wrong = 0;
    uint16_t *words = stbi_load_16("deep.png", &width, &height, NULL, 4);
    REQUIRE(words && width == 128 && height == 128);
    const float *imported = picture_floats("deep.png");
    gobo_image bytes;
    REQUIRE(gobo_image_load("deep.png", &bytes, NULL) && bytes.format == GOBO_IMAGE_RGBA8);
    for (int i = 0; i < 1 << 16; i++)
        wrong += words[i] != i || fabsf(imported[i] - light[i]) > 1e-6f ||
                 ((unsigned char *)bytes.pixels)[i] != (i + 128) / 257;
    CU_ASSERT_EQUAL(wrong, 0);
    stbi_image_free(words);
    gobo_image_free(&bytes);

    gobo_error error;
    options.depth = 12;
    CU_ASSERT(!gobo_image_save_with("deep.png", &image, &options, &error));
    CHECK_ERROR(&error, BAD_VALUE, "8 or 16");
}

static void only_a_whole_file_is_verified(void)
{
    static const struct {
        const char *path;
        uint32_t asked, depth;
    } files[] = {{"a.png", 0, 8}, {"b.png", 16, 16}, {"c.jpg", 16, 8}, {"d.exr", 16, 32}};
    unsigned char pixels[VALUES];
    uint64_t seed = 3;
    for (int i = 0; i < VALUES; i++)
        pixels[i] = (unsigned char)test_random(&seed);
    for (int i = 0; i < 4; i++) {
        gobo_image_save_options options = {sizeof options, files[i].asked};
        gobo_image_info info = {sizeof info};
        REQUIRE(gobo_image_save_with(files[i].path, &(gobo_image){WIDTH, HEIGHT, .pixels = pixels},
                                     &options, NULL) &&
                gobo_image_verify(files[i].path, &info, NULL));
        CU_ASSERT(info.width == WIDTH && info.height == HEIGHT && info.depth == files[i].depth);
        picture_check_cuts(files[i].path);
    }
}

static void jpeg_lies_over_black(void)
{
    unsigned char pixels[VALUES], expected[VALUES];
    for (int i = 0; i < VALUES; i++) {
        int ramp = i / 4 % WIDTH * 2 + i % 4 * 25;
        pixels[i] = (unsigned char)(i % 4 == 3 ? 128 : ramp * 2);
        expected[i] = (unsigned char)(i % 4 == 3 ? 255 : ramp);
    }
    REQUIRE(gobo_image_save("ramp.JPEG", &(gobo_image){WIDTH, HEIGHT, .pixels = pixels}, NULL));
    check_file("ramp.JPEG", expected, 3);
}

/* The segment's length counts itself, its name, and two bytes of numbering. A profile starts with
 * its own size. */
static void jpeg_holds_its_profile_and_nothing_more(void)
{
    static const char name[] = "ICC_PROFILE";
    unsigned char pixel[4] = {0};
    REQUIRE(gobo_image_save("dot.jpg", &(gobo_image){1, 1, .pixels = pixel}, NULL));
    size_t size;
    unsigned char *bytes = gobo_file_read("dot.jpg", 1 << 20, &size, NULL);
    REQUIRE(bytes);
    const unsigned char *at = bytes + 2;
    while (at + sizeof name < bytes + size && memcmp(at, name, sizeof name) != 0)
        at++;
    REQUIRE(at + 2 * sizeof name < bytes + size);
    const unsigned char *profile = at + sizeof name + 2;
    CU_ASSERT_EQUAL(at[-2] << 8 | at[-1], 2 + sizeof name + 2 + (profile[2] << 8 | profile[3]));
    free(bytes);
}

static void exr_keeps_every_float(void)
{
    float pixels[VALUES];
    uint64_t seed = 2;
    /* The first block of rows packs well, and the second not at all. */
    for (int i = 0; i < VALUES; i++) {
        uint32_t bits = (uint32_t)test_random(&seed) & ~(1u << 23);
        pixels[i] = (float)(i % 7 - 1) * 212992.125f;
        if (i >= WIDTH * 16 * 4)
            memcpy(&pixels[i], &bits, sizeof bits);
        if (i % 4 == 3)
            pixels[i] = 1;
    }
    gobo_image image = {WIDTH, HEIGHT, GOBO_IMAGE_RGBA32F, .pixels = pixels};
    gobo_error error;
    REQUIRE(gobo_image_save("wide.exr", &image, NULL));
    REQUIRE(gobo_image_load("wide.exr", &image, &error));
    for (int i = 0; image.pixels && i < VALUES; i++)
        CU_ASSERT(((float *)image.pixels)[i] == pixels[i]);
    gobo_image_free(&image);
}

static void conversion_follows_the_srgb_curve(void)
{
    float floats[] = {0.5f, 0.001f, 7, 0.25f, NAN, -1, 0.2140f, 1};
    gobo_image bytes, back;
    REQUIRE(gobo_image_convert(&(gobo_image){2, 1, GOBO_IMAGE_RGBA32F, .pixels = floats},
                               GOBO_IMAGE_RGBA8, &bytes, NULL));
    CU_ASSERT(!memcmp(bytes.pixels, (unsigned char[]){188, 3, 255, 64, 0, 0, 127, 255}, 8));
    REQUIRE(gobo_image_convert(&bytes, GOBO_IMAGE_RGBA32F, &back, NULL));
    CHECK_FLOATS(back.pixels, pow((188 / 255.0 + 0.055) / 1.055, 2.4), 3 / 255.0 / 12.92, 1,
                 64 / 255.0);
    gobo_image_free(&bytes);
    gobo_image_free(&back);
}

static void hdr_brighter_than_half_floats(void)
{
    /* Two rows from the bottom up: one of runs and literals, and one flat. */
    static const char file[] = "#?RADIANCE\r\nFORMAT=32-bit_rle_rgbe\r\n\r\n+Y 2 +X 8\r\n"
                               "\2\2\0\10"
                               "\210\200"
                               "\1\100\207\0"
                               "\210\0"
                               "\210\223"
                               "\200\100\40\201"
                               "aaaabbbbccccddddeeeeffffgggg";
    gobo_image image;
    gobo_error error;
    REQUIRE(gobo_image_decode(file, sizeof file - 1, &image, NULL));
    REQUIRE(image.width == 8 && image.height == 2 && image.format == GOBO_IMAGE_RGBA32F);
    CHECK_FLOATS(image.pixels, 1, 0.5, 0.25, 1);
    CHECK_FLOATS((float *)image.pixels + 32, 262144, 131072, 0, 1, 262144, 0, 0, 1);
    gobo_image_free(&image);
    for (size_t size = 2; size < sizeof file - 1; size++) {
        CU_ASSERT(!gobo_image_decode(file, size, &image, &error) && !image.pixels);
        CHECK_ERROR(&error, MALFORMED, "cut short");
    }
}

static void failures_name_the_cause_and_keep_the_file(void)
{
    gobo_error error;
    gobo_image image = {0};
    uint32_t format = 0;
    CU_ASSERT(gobo_image_can_save("a.b/c.EXR", &format, NULL) && format == GOBO_IMAGE_RGBA32F);
    CU_ASSERT(!gobo_image_can_save("a.png/c", NULL, &error));
    CHECK_ERROR(&error, UNSUPPORTED, ".png, .jpg or .exr");
    CU_ASSERT(!gobo_image_save(test_write_text("old.png", "kept"), &image, &error));
    size_t size;
    char *text = gobo_file_read("old.png", 100, &size, NULL);
    CHECK_CONTAINS(text, "kept");
    free(text);
    CU_ASSERT(!gobo_image_load("old.png", &image, &error));
    CHECK_ERROR(&error, UNSUPPORTED, "old.png: not a PNG");
    CU_ASSERT(
        !gobo_image_load(test_write_text("huge.hdr", "#?\n\n-Y 99999 +X 9\n"), &image, &error));
    CHECK_ERROR(&error, LIMIT, "16384");
    CU_ASSERT(
        !gobo_image_load(test_write_text("hollow.hdr", "#?\n\n-Y 9999 +X 9999\n"), &image, &error));
    CHECK_ERROR(&error, MALFORMED, "too short");
}

TEST_MAIN(TEST(png_keeps_every_byte), TEST(png_of_16_bits_keeps_every_level),
          TEST(only_a_whole_file_is_verified), TEST(jpeg_lies_over_black),
          TEST(jpeg_holds_its_profile_and_nothing_more), TEST(exr_keeps_every_float),
          TEST(conversion_follows_the_srgb_curve), TEST(hdr_brighter_than_half_floats),
          TEST(failures_name_the_cause_and_keep_the_file))
