/* WebP, by libwebp. */
#include "media/raster.h"

#include <webp/decode.h>
#include <webp/demux.h>

static bool read_tags(gobo_bytes file, gobo_raster_tags *tags)
{
    WebPDemuxer *chunks = WebPDemux(&(WebPData){file.data, file.size});
    WebPChunkIterator found;
    bool done = true;
    if (chunks && WebPDemuxGetChunk(chunks, "ICCP", 1, &found))
        done = gobo_tags_keep_profile(tags, found.chunk.bytes, found.chunk.size);
    if (done && chunks && WebPDemuxGetChunk(chunks, "EXIF", 1, &found))
        done = gobo_tags_read_exif(tags, found.chunk.bytes, found.chunk.size);
    WebPDemuxDelete(chunks);
    return done;
}

bool gobo_webp_read(gobo_bytes file, gobo_raster *raster, gobo_error *error)
{
    if (!raster->pixels) {
        WebPBitstreamFeatures header;
        if (WebPGetFeatures(file.data, file.size, &header) != VP8_STATUS_OK)
            return gobo_error_as(error, MALFORMED, "a damaged header");
        *raster = (gobo_raster){(uint32_t)header.width, (uint32_t)header.height, 8};
        return !header.has_animation || gobo_error_as(error, UNSUPPORTED, "it is animated");
    }
    size_t stride = gobo_raster_row_size(raster);
    if (!WebPDecodeRGBAInto(file.data, file.size, raster->pixels, stride * raster->height,
                            (int)stride))
        return gobo_error_as(error, MALFORMED, "damaged or cut short");
    return read_tags(file, &raster->tags) || gobo_error_memory(error);
}
