#include "media/codec.h"

bool gobo_webp_available(void)
{
    return GOBO_HAS_WEBP;
}

#if GOBO_HAS_WEBP
#include <webp/decode.h>

bool gobo_webp_measure(gobo_bytes file, gobo_image *image, gobo_error *error)
{
    int width, height;
    if (!WebPGetInfo(file.data, file.size, &width, &height))
        return gobo_error_set(error, "a damaged header");
    *image = (gobo_image){.width = (uint32_t)width, .height = (uint32_t)height};
    return true;
}

bool gobo_webp_unpack(gobo_bytes file, const gobo_image *image, gobo_error *error)
{
    return WebPDecodeRGBAInto(file.data, file.size, image->pixels, gobo_image_size(image),
                              (int)image->width * 4) ||
           gobo_error_set(error, "damaged, cut short or animated");
}
#else
bool gobo_webp_unpack(gobo_bytes file, const gobo_image *image, gobo_error *error)
{
    (void)file, (void)image;
    return gobo_error_set(error, "Gobo was built without libwebp");
}

bool gobo_webp_measure(gobo_bytes file, gobo_image *image, gobo_error *error)
{
    return gobo_webp_unpack(file, image, error);
}
#endif
