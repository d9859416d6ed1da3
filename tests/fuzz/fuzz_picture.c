/* Any bytes give a picture, or a refusal with its cause. */
#include "fuzz.h"

#include "media/raster.h"

/* A few bytes of these formats can stand for a picture that takes seconds to fill. */
static bool is_large(gobo_bytes file)
{
    bool (*const readers[])(gobo_bytes, gobo_raster *,
                            gobo_error *) = {gobo_tiff_read, gobo_exr_read, gobo_webp_read};
    for (int i = 0; i < 3; i++) {
        gobo_raster header = {0};
        if (readers[i](file, &header, NULL) && (uint64_t)header.width * header.height > 1 << 20)
            return true;
    }
    return false;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (is_large((gobo_bytes){data, size}))
        return 0;
    gobo_image image;
    gobo_error error = {0};
    if (gobo_image_import_bytes(data, size, &image, &error))
        FUZZ_CHECK(gobo_image_check(&image, NULL));
    else
        FUZZ_CHECK(!image.pixels && gobo_error_code(&error) > GOBO_ERROR_OTHER);
    gobo_image_free(&image);
    return 0;
}
