/* What PNG, JPEG, WebP and Radiance files say about their orientation and colours. */
#include "pictures.h"

#include "base/file.h"

#include <stdio.h>
#include <string.h>

#include <jpeglib.h>
#include <lcms2.h>
#include <webp/encode.h>
#include <zlib.h>

typedef struct file {
    unsigned char bytes[1 << 14];
    size_t size;
} file;

static void add(file *out, const void *bytes, size_t size)
{
    REQUIRE(size <= sizeof out->bytes - out->size);
    memcpy(out->bytes + out->size, bytes, size);
    out->size += size;
}

static void add_big_endian(file *out, uint32_t word)
{
    add(out, (unsigned char[]){word >> 24, word >> 16, word >> 8, word}, 4);
}

/* ---- Making files ---- */

static void add_png_chunk(file *out, const char *type, const void *bytes, size_t size)
{
    add_big_endian(out, (uint32_t)size);
    add(out, type, 4);
    add(out, bytes, size);
    add_big_endian(out, (uint32_t)crc32(0, out->bytes + out->size - size - 4, (uInt)size + 4));
}

static void add_png_numbers(file *out, const char *type, const double *numbers, int count)
{
    file data = {0};
    for (int i = 0; i < count; i++)
        add_big_endian(&data, (uint32_t)lround(numbers[i] * 100000));
    add_png_chunk(out, type, data.bytes, data.size);
}

static void add_png_profile(file *out, gobo_bytes profile)
{
    unsigned char data[4096] = "p";
    uLongf size = sizeof data - 3;
    REQUIRE(compress(data + 3, &size, profile.data, profile.size) == Z_OK);
    add_png_chunk(out, "iCCP", data, size + 3);
}

/* Saves a picture as PNG with chunks added after the header, or before the end. */
static const char *save_png(const char *path, const gobo_image *image, const file *chunks,
                            bool late)
{
    const size_t header = 33, srgb_chunk = 13, end = 12;
    size_t size;
    REQUIRE(gobo_image_save(path, image, NULL));
    unsigned char *plain = gobo_file_read(path, 1 << 14, &size, NULL);
    REQUIRE(plain && !memcmp(plain + header, "\0\0\0\1sRGB", 8));
    file out = {0};
    add(&out, plain, header);
    add(&out, chunks->bytes, late ? 0 : chunks->size);
    add(&out, plain + header + srgb_chunk, size - header - srgb_chunk - end);
    add(&out, chunks->bytes, late ? chunks->size : 0);
    add(&out, plain + size - end, end);
    free(plain);
    return test_write(path, out.bytes, out.size);
}

/* `exif` starts with JPEG's "Exif". Either may be empty. */
static const char *save_jpeg(const char *path, const gobo_image *image, J_COLOR_SPACE space,
                             gobo_bytes exif, gobo_bytes profile)
{
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct encoder = {.err = jpeg_std_error(&errors)};
    FILE *out = fopen(path, "wb");
    REQUIRE(out);
    jpeg_create_compress(&encoder);
    jpeg_stdio_dest(&encoder, out);
    encoder.image_width = image->width;
    encoder.image_height = image->height;
    encoder.input_components = space == JCS_GRAYSCALE ? 1 : 4;
    encoder.in_color_space = space;
    jpeg_set_defaults(&encoder);
    jpeg_set_quality(&encoder, 100, TRUE);
    jpeg_start_compress(&encoder, TRUE);
    if (exif.size)
        jpeg_write_marker(&encoder, JPEG_APP0 + 1, exif.data, (unsigned)exif.size);
    if (profile.size)
        jpeg_write_icc_profile(&encoder, profile.data, (unsigned)profile.size);
    for (size_t y = 0; y < image->height; y++)
        jpeg_write_scanlines(&encoder, &(JSAMPROW){(JSAMPROW)image->pixels + y * image->width * 4},
                             1);
    jpeg_finish_compress(&encoder);
    jpeg_destroy_compress(&encoder);
    REQUIRE(!fclose(out));
    return path;
}

static void add_webp_chunk(file *out, const char *type, gobo_bytes data)
{
    add(out, type, 4);
    add(out, &(uint32_t){(uint32_t)data.size}, 4);
    add(out, data.data, data.size);
    add(out, "", data.size % 2);
}

static const char *save_webp(const char *path, const gobo_image *image, const char *type,
                             gobo_bytes tag)
{
    uint8_t *plain;
    int width = (int)image->width, height = (int)image->height;
    size_t size = WebPEncodeLosslessRGBA(image->pixels, width, height, 4 * width, &plain);
    bool is_profile = !strcmp(type, "ICCP");
    const unsigned char header[10] = {is_profile ? 0x20 : 0x08, [4] = width - 1, [7] = height - 1};
    file body = {0}, out = {0};
    add(&body, "WEBP", 4);
    add_webp_chunk(&body, "VP8X", (gobo_bytes){header, sizeof header});
    if (is_profile)
        add_webp_chunk(&body, type, tag);
    add(&body, plain + 12, size - 12);
    if (!is_profile)
        add_webp_chunk(&body, type, tag);
    add_webp_chunk(&out, "RIFF", (gobo_bytes){body.bytes, body.size});
    WebPFree(plain);
    return test_write(path, out.bytes, out.size);
}

/* ---- Tests ---- */

static const gobo_bytes nothing;
static const gobo_image orange = {1, 1, .pixels = (unsigned char[]){200, 80, 60, 255}};

static void every_orientation(void)
{
    /* From the table in the EXIF standard, for the stored rows "abc" and "def". */
    static const char *const seen[] = {"abcdef", "abcdef", "cbafed", "fedcba", "defabc",
                                       "adbecf", "daebfc", "fcebda", "cfbead", "abcdef"};
    unsigned char pixels[6 * 4],
        exif[] = "Exif\0\0MM\0*\0\0\0\10\0\1\1\22\0\3\0\0\0\1\0?\0\0\0\0\0";
    for (int i = 0; i < 6 * 4; i++)
        pixels[i] = (unsigned char)(i % 4 == 3 ? 255 : 40 * (i / 4));
    const gobo_image stored = {3, 2, .pixels = pixels};
    const gobo_bytes bare = {exif + 6, sizeof exif - 6};
    for (unsigned char way = 0; way <= 9; way++) {
        exif[25] = way;
        file chunk = {0};
        add_png_chunk(&chunk, "eXIf", bare.data, bare.size);
        const char *const paths[] = {save_jpeg("turned.jpg", &stored, JCS_EXT_RGBX,
                                               (gobo_bytes){exif, sizeof exif}, nothing),
                                     save_png("early.png", &stored, &chunk, false),
                                     save_png("late.png", &stored, &chunk, true),
                                     save_webp("turned.webp", &stored, "EXIF", bare)};
        for (int k = 0; k < 4; k++) {
            const gobo_image *image = picture_import(paths[k]);
            REQUIRE(image->format == GOBO_IMAGE_RGBA8 && image->width * image->height == 6);
            CU_ASSERT_EQUAL(image->width, way >= 5 && way <= 8 ? 2 : 3);
            for (size_t i = 0; i < 6; i++)
                CHECK_NEAR(((unsigned char *)image->pixels)[4 * i], 40 * (seen[way][i] - 'a'), 3);
        }
    }
}

static void a_profile_in_each_format(void)
{
    gobo_bytes profile = picture_profile(picture_display_p3, 0);
    file chunk = {0};
    add_png_profile(&chunk, profile);
    picture_check_p3(picture_floats(save_png("p3.png", &orange, &chunk, false)), 3e-4);
    picture_check_p3(picture_floats(save_webp("p3.webp", &orange, "ICCP", profile)), 3e-4);
    picture_check_p3(picture_floats(save_jpeg("p3.jpg", &orange, JCS_EXT_RGBX, nothing, profile)),
                     0.01);

    /* A colour outside sRGB's gamut keeps its light, and alpha is no colour. */
    const gobo_image red = {1, 1, .pixels = (unsigned char[]){255, 0, 0, 51}};
    const float *pixel = picture_floats(save_png("red.png", &red, &chunk, false));
    CHECK_LIGHT(pixel, 3e-4, 1.2249, -0.0421, -0.0196);
    CHECK_NEAR(pixel[3], 0.2, 1e-6);
}

static void textures_ignore_tags(void)
{
    file chunk = {0};
    add_png_profile(&chunk, picture_profile(picture_display_p3, 1));
    add_png_chunk(&chunk, "eXIf", "MM\0*\0\0\0\10\0\1\1\22\0\3\0\0\0\1\0\3\0\0\0\0\0", 26);
    unsigned char pixels[] = {200, 80, 60, 255, 1, 2, 3, 4}, decoded[8];
    model m;
    model_start_triangle(&m);
    model_texture(&m, 0, "a.png", "a.png", pixels, 2);
    model_set(&m, PRIMITIVE "material", "0");
    model_set(&m, "materials/0", "{'emissiveTexture': {'index': 0}}");
    save_png("a.png", &(gobo_image){2, 1, .pixels = pixels}, &chunk, false);
    REQUIRE(model_load(&m)->images.count == 1);
    gobo_scene_decode_images(m.scene, &(gobo_image_job){0, decoded}, 1);
    CU_ASSERT(!memcmp(decoded, pixels, 8));
    model_end(&m);

    gobo_image image;
    REQUIRE(gobo_image_load("a.png", &image, NULL));
    CU_ASSERT(image.format == GOBO_IMAGE_RGBA8 && !memcmp(image.pixels, pixels, 8));
    gobo_image_free(&image);
}

static void png_gamma_and_primaries(void)
{
    file chunks = {0};
    add_png_numbers(&chunks, "gAMA", (double[]){1}, 1);
    CHECK_LIGHT(picture_floats(save_png("linear.png", &orange, &chunks, false)), 1e-4, 200 / 255.0,
                80 / 255.0, 60 / 255.0);

    const double p3[] = {0.3127, 0.3290, 0.68, 0.32, 0.265, 0.69, 0.15, 0.06};
    chunks.size = 0;
    add_png_numbers(&chunks, "cHRM", p3, 8);
    picture_check_p3(picture_floats(save_png("primaries.png", &orange, &chunks, false)), 3e-4);
}

static void forms_of_srgb_change_nothing(void)
{
    const double srgb[] = {0.64, 0.33, 0.3, 0.6, 0.15, 0.06, 0.3127, 0.3290};
    file chunks[2] = {0};
    add_png_profile(&chunks[0], picture_profile(srgb, 0));
    add_png_numbers(&chunks[1], "gAMA", (double[]){0.45455}, 1);
    add_png_numbers(&chunks[1], "cHRM",
                    (double[]){0.3127, 0.3290, 0.64, 0.33, 0.3, 0.6, 0.15, 0.06}, 8);
    for (int i = 0; i < 2; i++) {
        const gobo_image *image = picture_import(save_png("srgb.png", &orange, &chunks[i], false));
        CU_ASSERT(image->format == GOBO_IMAGE_RGBA8 && !memcmp(image->pixels, orange.pixels, 4));
    }
}

static void grey_inks_and_profiles_that_do_not_fit(void)
{
    gobo_bytes grey = picture_profile(NULL, 1.8);
    double light = pow(200 / 255.0, 1.8);
    CHECK_LIGHT(picture_floats(save_jpeg("grey.jpg", &orange, JCS_GRAYSCALE, nothing, grey)), 1e-3,
                light, light, light);
    CHECK_LIGHT(picture_bytes(save_jpeg("misfit.jpg", &orange, JCS_EXT_RGBX, nothing, grey)), 1,
                200, 80, 60);
    const gobo_image inks = {1, 1, .pixels = (unsigned char[]){200, 80, 60, 51}};
    const unsigned char *mixed =
        picture_bytes(save_jpeg("inks.jpg", &inks, JCS_CMYK, nothing, nothing));
    CU_ASSERT(!memcmp(mixed, (unsigned char[]){40, 16, 12, 255}, 4));

    gobo_image image;
    gobo_error error;
    grey.size = 100;
    save_jpeg("damaged.jpg", &orange, JCS_EXT_RGBX, nothing, grey);
    CU_ASSERT(!gobo_image_import("damaged.jpg", &image, &error) && !image.pixels);
    CHECK_ERROR(&error, MALFORMED, "damaged.jpg: its colour profile is damaged");
}

/* A printer on which black alone darkens the paper, evenly in lightness. */
static cmsInt32Number print_black(const cmsUInt16Number inks[], cmsUInt16Number lab[], void *user)
{
    (void)user;
    cmsFloat2LabEncoded(lab, &(cmsCIELab){100 - inks[3] / 655.35, 0, 0});
    return true;
}

static void inks_with_a_profile(void)
{
    cmsHPROFILE printer = cmsCreateProfilePlaceholder(NULL);
    cmsSetProfileVersion(printer, 2.1);
    cmsSetDeviceClass(printer, cmsSigInputClass);
    cmsSetColorSpace(printer, cmsSigCmykData);
    cmsSetPCS(printer, cmsSigLabData);
    cmsPipeline *steps = cmsPipelineAlloc(NULL, 4, 3);
    cmsStage *table = cmsStageAllocCLut16bit(NULL, 2, 4, 3, NULL);
    unsigned char bytes[4096];
    cmsUInt32Number size = sizeof bytes;
    REQUIRE(cmsStageSampleCLut16bit(table, print_black, NULL, 0) &&
            cmsPipelineInsertStage(steps, cmsAT_END, cmsStageAllocToneCurves(NULL, 4, NULL)) &&
            cmsPipelineInsertStage(steps, cmsAT_END, table) &&
            cmsPipelineInsertStage(steps, cmsAT_END, cmsStageAllocToneCurves(NULL, 3, NULL)) &&
            cmsWriteTag(printer, cmsSigAToB0Tag, steps) &&
            cmsSaveProfileToMem(printer, bytes, &size));
    cmsPipelineFree(steps);
    cmsCloseProfile(printer);

    const gobo_image inks = {1, 1, .pixels = (unsigned char[]){200, 80, 60, 153}};
    const float *pixel =
        picture_floats(save_jpeg("print.jpg", &inks, JCS_CMYK, nothing, (gobo_bytes){bytes, size}));
    double light = pow((60 + 16) / 116.0, 3); /* of a lightness of 60 */
    CHECK_LIGHT(pixel, 0.015, light, light, light);
    CHECK_NEAR(pixel[3], 1, 0);
}

static void a_camera_set_to_adobe_rgb(void)
{
    /* The first directory leads to EXIF's, with an uncalibrated colour space, and that to "R03". */
    static const unsigned char exif[] = "Exif\0\0MM\0*\0\0\0\10"
                                        "\0\1\207\151\0\4\0\0\0\1\0\0\0\32\0\0\0\0"
                                        "\0\2\240\1\0\3\0\0\0\1\377\377\0\0"
                                        "\240\5\0\4\0\0\0\1\0\0\0\70\0\0\0\0"
                                        "\0\1\0\1\0\2\0\0\0\4R03\0\0\0\0";
    save_jpeg("adobe.jpg", &orange, JCS_EXT_RGBX, (gobo_bytes){exif, sizeof exif}, nothing);
    double r = pow(200 / 255.0, 2.2), g = pow(80 / 255.0, 2.2), b = pow(60 / 255.0, 2.2);
    CHECK_LIGHT(picture_floats("adobe.jpg"), 0.01, 1.3984 * r - 0.3984 * g, g,
                -0.0429 * g + 1.0429 * b);
}

static void radiance_exposures_multiply(void)
{
    test_write_text("exposed.hdr",
                    "#?RADIANCE\nEXPOSURE=2\nEXPOSURE= 4.0e+00\r\nCOLORCORR=1 1 0.5\n"
                    "PRIMARIES=0 0 0 0 0 0 0 0\n\n-Y 1 +X 1\n\200\100\40\201");
    CHECK_FLOATS(picture_floats("exposed.hdr"), 1 / 8.0, 0.5 / 8, 0.25 / 4, 1);
}

TEST_MAIN(TEST(every_orientation), TEST(a_profile_in_each_format), TEST(textures_ignore_tags),
          TEST(png_gamma_and_primaries), TEST(forms_of_srgb_change_nothing),
          TEST(grey_inks_and_profiles_that_do_not_fit), TEST(inks_with_a_profile),
          TEST(a_camera_set_to_adobe_rgb), TEST(radiance_exposures_multiply))
