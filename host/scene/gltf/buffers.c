/* Buffers and their views. */
#include "scene/gltf/reader.h"

#include <stdlib.h>

enum {
    STRIDE_LIMIT = 252
};

/* All that the URI holds, which can be more than the buffer's length. */
static gobo_bytes fetch_buffer(const gltf_at *at)
{
    gltf_reader *reader = at->reader;
    const char *uri = gltf_string(at, "uri");
    if (!uri) {
        if (at->index != 0 || !reader->binary_chunk.data)
            gltf_report(at, "uri", "missing, and the file has no binary chunk for this buffer");
        return reader->binary_chunk;
    }
    uint32_t first = gltf_first_with_uri(at, reader->buffer_uris, uri, at->index);
    if (first != at->index)
        return reader->buffers[first];
    gobo_error error;
    size_t size = 0;
    void *bytes = gltf_fetch(at, uri, &size, &error);
    if (!bytes) {
        gltf_report_error(at, "uri", &error);
    } else if (!GOBO_PUSH(reader->blocks, bytes)) {
        gltf_report_memory(at);
        free(bytes);
        bytes = NULL;
    }
    return (gobo_bytes){bytes, size};
}

/* The bytes that at.buffer, at.byteOffset and at.byteLength name. */
static bool get_range(const gltf_at *at, gobo_bytes *range)
{
    gltf_reader *reader = at->reader;
    uint32_t index = gltf_required_index(at, "buffer", "buffers");
    uint32_t offset = gltf_whole(at, "byteOffset", 0), length = gltf_whole(at, "byteLength", 0);
    if (!gltf_require(at, "byteLength"))
        return false;
    gltf_at buffer = gltf_item(&reader->root, "buffers", index);
    uint32_t declared = gltf_whole(&buffer, "byteLength", 0);
    if (!gltf_require(&buffer, "byteLength"))
        return false;
    gobo_bytes *bytes = &reader->buffers[index];
    if (!bytes->data)
        *bytes = fetch_buffer(&buffer);
    if (bytes->size < declared)
        return gltf_fail(&buffer, "byteLength",
                         "the data is cut short: expected %u bytes, found %zu", declared,
                         bytes->size);
    if ((uint64_t)offset + length > declared)
        return gltf_fail(
            at, NULL, "byteOffset %u and byteLength %u are out of range: buffers[%u] has %u bytes",
            offset, length, index, declared);
    if (reader->failed)
        return false;
    *range = (gobo_bytes){bytes->data + offset, length};
    return true;
}

const gltf_view *gltf_get_view(const gltf_at *at)
{
    gltf_reader *reader = at->reader;
    uint32_t index = gltf_required_index(at, "bufferView", "bufferViews");
    if (reader->failed)
        return NULL;
    gltf_view *view = &reader->views[index];
    if (view->bytes.data)
        return view;
    gltf_at own = gltf_item(&reader->root, "bufferViews", index), holder;
    gltf_at meshopt = gltf_extension(&own, "EXT_meshopt_compression", &holder);
    gobo_bytes packed;
    view->stride = gltf_whole(&own, "byteStride", 0);
    if (view->stride > STRIDE_LIMIT)
        gltf_report(&own, "byteStride", "%u is above glTF's limit of %d", view->stride,
                    STRIDE_LIMIT);
    else if (!meshopt.json)
        get_range(&own, &view->bytes);
    else if (get_range(&meshopt, &packed))
        gltf_decode_meshopt(&meshopt, packed, view);
    return reader->failed ? NULL : view;
}
