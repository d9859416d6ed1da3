/* What the tests of picture files share. */
#ifndef GOBO_TESTS_MEDIA_PICTURES_H
#define GOBO_TESTS_MEDIA_PICTURES_H

#include "../scene/model.h"

#include <math.h>

/* Ends the test, with the message, if the file is refused. The image lasts until the next call. */
const gobo_image *picture_import(const char *path);
/* The same, converted to a format. */
const float *picture_floats(const char *path);
const unsigned char *picture_bytes(const char *path);
/* Checks that every shorter form of a file is refused as damaged, or at least not verified. */
void picture_check_cuts(const char *path);

/* The curve of IEC 61966-2-1. */
static inline double srgb_light(double value)
{
    return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

#define CHECK_LIGHT(pixel, tolerance, red, green, blue)                                            \
    (CHECK_NEAR((pixel)[0], red, tolerance), CHECK_NEAR((pixel)[1], green, tolerance),             \
     CHECK_NEAR((pixel)[2], blue, tolerance))

/* An ICC profile for RGB, with the x and y of red, green, blue and white, and a gamma or 0 for
 * sRGB's curve; or for grey, if `xy` is NULL. It lasts until the next call. */
gobo_bytes picture_profile(const double *xy, double gamma);
extern const double picture_display_p3[8];
/* Checks light that was the Display P3 colour 200, 80, 60. */
void picture_check_p3(const float *pixel, double tolerance);

#endif
