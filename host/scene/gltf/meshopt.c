/* EXT_meshopt_compression. The library asserts on what it does not expect, so all is checked. */
#include "scene/gltf/reader.h"

#include <meshoptimizer.h>

enum {
    MODE_ATTRIBUTES,
    MODE_TRIANGLES,
    MODE_INDICES
};
enum {
    FILTER_NONE,
    FILTER_OCTAHEDRAL,
    FILTER_QUATERNION,
    FILTER_EXPONENTIAL
};

static bool stride_suits(uint32_t stride, uint32_t mode, uint32_t filter)
{
    if (mode != MODE_ATTRIBUTES)
        return filter == FILTER_NONE && (stride == 2 || stride == 4);
    if (filter == FILTER_OCTAHEDRAL)
        return stride == 4 || stride == 8;
    return filter == FILTER_QUATERNION ? stride == 8 : stride && stride % 4 == 0 && stride <= 256;
}

bool gltf_decode_meshopt(const gltf_at *at, gobo_bytes packed, gltf_view *view)
{
    static const char *const modes[] = {"ATTRIBUTES", "TRIANGLES", "INDICES", NULL};
    static const char *const filters[] = {"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", NULL};
    uint32_t mode = gltf_choice(at, "mode", modes), filter = gltf_choice(at, "filter", filters);
    uint32_t stride = gltf_whole(at, "byteStride", 0), count = gltf_whole(at, "count", 0);
    if (!stride_suits(stride, mode, filter))
        return gltf_fail(at, "byteStride", "%u does not suit mode %s with filter %s", stride,
                         modes[mode], filters[filter]);
    if (!count || (mode == MODE_TRIANGLES && count % 3))
        return gltf_fail(at, "count", "%u does not suit mode %s", count, modes[mode]);
    void *out = gltf_allocate_scratch(at, count, stride);
    if (!out)
        return false;
    int (*const decoders[])(void *, size_t, size_t, const unsigned char *, size_t) = {
        meshopt_decodeVertexBuffer, meshopt_decodeIndexBuffer, meshopt_decodeIndexSequence};
    void (*const unfilters[])(void *, size_t, size_t) = {
        NULL, meshopt_decodeFilterOct, meshopt_decodeFilterQuat, meshopt_decodeFilterExp};
    if (decoders[mode](out, count, stride, packed.data, packed.size))
        return gltf_fail(at, NULL, "the compressed data is damaged");
    if (unfilters[filter])
        unfilters[filter](out, count, stride);
    view->bytes = (gobo_bytes){out, (size_t)count * stride};
    return true;
}
