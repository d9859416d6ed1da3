/* Accessors in all their forms. Data may lie at any address, so it is read through memcpy. */
#include "scene/gltf/reader.h"

#include <string.h>

static const char *const shapes[] = {"SCALAR", "VEC2", "VEC3", "VEC4", "MAT4", NULL};
static const uint32_t widths[] = {1, 2, 3, 4, 16};

uint32_t gltf_component_size(uint32_t type)
{
    switch (type) {
    case GLTF_BYTE:
    case GLTF_UNSIGNED_BYTE: return 1;
    case GLTF_SHORT:
    case GLTF_UNSIGNED_SHORT: return 2;
    case GLTF_UNSIGNED_INT:
    case GLTF_FLOAT: return 4;
    default: return 0;
    }
}

bool gltf_is_index_type(uint32_t type)
{
    return type == GLTF_UNSIGNED_BYTE || type == GLTF_UNSIGNED_SHORT || type == GLTF_UNSIGNED_INT;
}

static uint32_t load_unsigned(const unsigned char *at, uint32_t size)
{
    uint32_t value = at[0];
    if (size > 1)
        value |= (uint32_t)at[1] << 8;
    if (size > 2)
        value |= (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
    return value;
}

/* The start of `count` elements in at.bufferView. With `stride`, the view's own is followed. */
static const unsigned char *locate(const gltf_at *at, uint32_t count, size_t size, size_t *stride)
{
    const gltf_view *view = gltf_get_view(at);
    uint32_t offset = gltf_whole(at, "byteOffset", 0);
    if (!view)
        return NULL;
    uint64_t step = stride && view->stride ? view->stride : size;
    uint64_t end = offset + step * (count - 1) + size;
    if (step < size)
        gltf_report(at, NULL, "an element has %zu bytes, but the view's byteStride is %u", size,
                    view->stride);
    else if (end > view->bytes.size)
        gltf_report(at, NULL,
                    "out of range: %u elements from byteOffset %u need %llu bytes, but "
                    "bufferViews[%u] has %zu",
                    count, offset, (unsigned long long)end, gltf_whole(at, "bufferView", 0),
                    view->bytes.size);
    if (stride)
        *stride = (size_t)step;
    return at->reader->failed ? NULL : view->bytes.data + offset;
}

static uint32_t sparse_index(const gltf_accessor *accessor, size_t position)
{
    uint32_t size = gltf_component_size(accessor->sparse_type);
    return load_unsigned(accessor->sparse_indices + position * size, size);
}

static size_t element_size(const gltf_accessor *accessor)
{
    return (size_t)gltf_component_size(accessor->type) * accessor->width;
}

static bool read_sparse(const gltf_at *at, gltf_accessor *accessor)
{
    gltf_at indices = gltf_object(at, "indices"), values = gltf_object(at, "values");
    uint32_t count = gltf_whole(at, "count", 0), type = gltf_whole(&indices, "componentType", 0);
    if (!count || count > accessor->count)
        return gltf_fail_as(at, "count", LIMIT, "expected 1 to %u, found %u", accessor->count,
                            count);
    if (!gltf_is_index_type(type))
        return gltf_fail(&indices, "componentType", "expected 5121, 5123 or 5125, found %u", type);
    accessor->sparse_count = count;
    accessor->sparse_type = type;
    accessor->sparse_indices = locate(&indices, count, gltf_component_size(type), NULL);
    accessor->sparse_values = locate(&values, count, element_size(accessor), NULL);
    if (!accessor->sparse_indices || !accessor->sparse_values)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t index = sparse_index(accessor, i);
        if (index >= accessor->count)
            return gltf_fail(&indices, NULL, "%u is out of range: the accessor has %u elements",
                             index, accessor->count);
        if (i && index <= sparse_index(accessor, i - 1))
            return gltf_fail(&indices, NULL, "they must increase, but %u follows %u", index,
                             sparse_index(accessor, i - 1));
    }
    return true;
}

static bool read_accessor(const gltf_at *at, gltf_accessor *accessor)
{
    if (!gltf_require(at, "componentType") || !gltf_require(at, "count") ||
        !gltf_require(at, "type"))
        return false;
    accessor->type = gltf_whole(at, "componentType", 0);
    accessor->count = gltf_whole(at, "count", 0);
    accessor->width = widths[gltf_choice(at, "type", shapes)];
    accessor->normalized = gltf_bool(at, "normalized", false);
    if (!gltf_component_size(accessor->type))
        return gltf_fail(at, "componentType", "%u is not one of glTF's", accessor->type);
    if (!accessor->count || accessor->count > GOBO_SCENE_VERTEX_LIMIT)
        return gltf_fail_as(at, "count", LIMIT, "expected 1 to the limit of %d, found %u",
                            GOBO_SCENE_VERTEX_LIMIT, accessor->count);
    if (gltf_has(at, "bufferView"))
        accessor->data = locate(at, accessor->count, element_size(accessor), &accessor->stride);
    gltf_at sparse = gltf_object(at, "sparse");
    return (!sparse.json || read_sparse(&sparse, accessor)) && !at->reader->failed;
}

bool gltf_check_width(const gltf_at *at, const char *key, const gltf_accessor *accessor,
                      uint32_t least, uint32_t most)
{
    return (accessor->width >= least && accessor->width <= most) ||
           gltf_fail(at, key, "expected an accessor of type %s, found one of %u components",
                     shapes[GOBO_MIN(most, 5) - 1], accessor->width);
}

gltf_accessor *gltf_get_accessor(const gltf_at *at, const char *key, uint32_t least, uint32_t most)
{
    uint32_t index = gltf_index(at, key, "accessors");
    if (index == GOBO_NO_INDEX)
        return NULL;
    gltf_accessor *accessor = &at->reader->accessors[index];
    gltf_at own = gltf_item(&at->reader->root, "accessors", index);
    bool usable = (accessor->count || read_accessor(&own, accessor)) &&
                  gltf_check_width(at, key, accessor, least, most);
    return usable ? accessor : NULL;
}

/* NULL for an element of zeros. */
static const unsigned char *find_element(const gltf_accessor *accessor, uint32_t row)
{
    for (size_t low = 0, high = accessor->sparse_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        uint32_t index = sparse_index(accessor, middle);
        if (index == row)
            return accessor->sparse_values + middle * element_size(accessor);
        if (index < row)
            low = middle + 1;
        else
            high = middle;
    }
    return accessor->data ? accessor->data + row * accessor->stride : NULL;
}

static void convert_integers(const gltf_accessor *accessor, const unsigned char *element,
                             float *out)
{
    uint32_t size = gltf_component_size(accessor->type);
    bool is_signed = !gltf_is_index_type(accessor->type);
    int64_t range = (int64_t)1 << size * 8, largest = (is_signed ? range / 2 : range) - 1;
    for (size_t i = 0; i < accessor->width; i++) {
        int64_t value = load_unsigned(element + i * size, size);
        if (value > largest)
            value -= range;
        out[i] =
            accessor->normalized ? (float)GOBO_MAX(value, -largest) / (float)largest : (float)value;
    }
}

void gltf_read_floats(const gltf_accessor *accessor, const uint32_t *rows, uint32_t count,
                      float *out, size_t stride)
{
    for (uint32_t i = 0; i < count; i++, out += stride) {
        const unsigned char *element = find_element(accessor, rows ? rows[i] : i);
        if (!element)
            memset(out, 0, accessor->width * sizeof *out);
        else if (accessor->type == GLTF_FLOAT)
            memcpy(out, element, accessor->width * sizeof *out);
        else
            convert_integers(accessor, element, out);
    }
}

void gltf_read_indices(const gltf_accessor *accessor, uint32_t *out)
{
    uint32_t size = gltf_component_size(accessor->type);
    for (uint32_t i = 0; i < accessor->count; i++) {
        const unsigned char *element = find_element(accessor, i);
        out[i] = element ? load_unsigned(element, size) : 0;
    }
}
