#include "pictures.h"

#include "base/file.h"

#include <lcms2.h>

const double picture_display_p3[8] = {0.68, 0.32, 0.265, 0.69, 0.15, 0.06, 0.3127, 0.3290};

const gobo_image *picture_import(const char *path)
{
    static gobo_image image;
    gobo_error error;
    gobo_image_free(&image);
    if (!gobo_image_import(path, &image, &error))
        test_stop(error.message, __FILE__, __LINE__);
    return &image;
}

static const void *import_as(const char *path, uint32_t format)
{
    static gobo_image image;
    gobo_image_free(&image);
    REQUIRE(gobo_image_convert(picture_import(path), format, &image, NULL));
    return image.pixels;
}

const float *picture_floats(const char *path)
{
    return import_as(path, GOBO_IMAGE_RGBA32F);
}

const unsigned char *picture_bytes(const char *path)
{
    return import_as(path, GOBO_IMAGE_RGBA8);
}

void picture_check_cuts(const char *path)
{
    size_t size;
    void *bytes = gobo_file_read(path, GOBO_IMAGE_FILE_LIMIT, &size, NULL);
    REQUIRE(bytes && gobo_image_verify(path, NULL, NULL));
    for (size_t lost = 1; lost + 12 < size; lost += 1 + lost / 8) {
        gobo_error error = {0};
        CU_ASSERT(!gobo_image_verify(test_write("cut", bytes, size - lost), NULL, &error));
        CHECK_ERROR(&error, MALFORMED, "cut: ");
    }
    free(bytes);
}

gobo_bytes picture_profile(const double *xy, double gamma)
{
    static unsigned char bytes[4096];
    const double srgb[] = {2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045};
    cmsToneCurve *curve =
        gamma > 0 ? cmsBuildGamma(NULL, gamma) : cmsBuildParametricToneCurve(NULL, 4, srgb);
    cmsHPROFILE profile =
        xy ? cmsCreateRGBProfile(
                 &(cmsCIExyY){xy[6], xy[7], 1},
                 &(cmsCIExyYTRIPLE){{xy[0], xy[1], 1}, {xy[2], xy[3], 1}, {xy[4], xy[5], 1}},
                 (cmsToneCurve *[]){curve, curve, curve})
           : cmsCreateGrayProfile(cmsD50_xyY(), curve);
    cmsUInt32Number size = sizeof bytes;
    REQUIRE(profile && cmsSaveProfileToMem(profile, bytes, &size));
    cmsCloseProfile(profile);
    cmsFreeToneCurve(curve);
    return (gobo_bytes){bytes, size};
}

/* The matrix follows from the two sets of primaries, which share their white. */
void picture_check_p3(const float *pixel, double tolerance)
{
    double r = srgb_light(200 / 255.0), g = srgb_light(80 / 255.0), b = srgb_light(60 / 255.0);
    CHECK_LIGHT(pixel, tolerance, 1.2249 * r - 0.2249 * g, -0.0421 * r + 1.0421 * g,
                -0.0196 * r - 0.0786 * g + 1.0983 * b);
}
