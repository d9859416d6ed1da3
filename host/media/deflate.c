#include "media/codec.h"

#if GOBO_HAS_DEFLATE
#include <libdeflate.h>

/* Higher levels take several times as long over a rendered picture, to save a few per cent. */
#define LEVEL 1

size_t gobo_deflate(const unsigned char *bytes, size_t size, unsigned char *packed)
{
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(LEVEL);
    if (!compressor)
        return 0;
    size_t used =
        libdeflate_zlib_compress(compressor, bytes, size, packed, gobo_deflate_bound(size));
    libdeflate_free_compressor(compressor);
    return used;
}

uint32_t gobo_crc32(unsigned char *bytes, size_t size)
{
    return libdeflate_crc32(0, bytes, size);
}
#endif
