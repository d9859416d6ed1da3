/* A primitive's indices: checked, unrolled into lists, and renumbered. */
#include "scene/gltf/primitive.h"

#include <stdlib.h>
#include <string.h>

enum {
    MODE_POINTS,
    MODE_LINES,
    MODE_LINE_LOOP,
    MODE_LINE_STRIP,
    MODE_TRIANGLES,
    MODE_TRIANGLE_STRIP,
    MODE_TRIANGLE_FAN
};

static uint32_t *read_stored(const gltf_source *source, uint32_t *count)
{
    const gltf_at *at = source->at;
    gltf_accessor unpacked;
    const gltf_accessor *accessor = &unpacked;
    if (source->draco)
        unpacked = gltf_draco_accessor(gltf_draco_indices(source->draco));
    else
        accessor = gltf_get_accessor(at, "indices", 1, 1);
    if (accessor && !gltf_is_index_type(accessor->type))
        gltf_report(at, "indices", "expected unsigned integers, found componentType %u",
                    accessor->type);
    *count = accessor ? accessor->count : source->stored_count;
    uint32_t *indices = gltf_allocate(at, *count, sizeof *indices);
    if (indices && accessor)
        gltf_read_indices(accessor, indices);
    for (uint32_t i = 0; indices && i < *count; i++) {
        if (!accessor)
            indices[i] = i;
        if (indices[i] >= source->stored_count) {
            gltf_report(at, "indices", "element %u is %u, out of range for %u vertices", i,
                        indices[i], source->stored_count);
            free(indices);
            return NULL;
        }
    }
    return indices;
}

static uint32_t unrolled_count(uint32_t mode, uint32_t count)
{
    switch (mode) {
    case MODE_POINTS: return count;
    case MODE_LINES: return count / 2 * 2;
    case MODE_LINE_LOOP: return count < 2 ? 0 : count * 2;
    case MODE_LINE_STRIP: return count < 2 ? 0 : (count - 1) * 2;
    case MODE_TRIANGLES: return count / 3 * 3;
    default: return count < 3 ? 0 : (count - 2) * 3;
    }
}

/* Which stored index goes to place `i` of the list, by section 3.7.2.1 of the specification. */
static uint32_t unrolled_source(uint32_t mode, uint32_t i, uint32_t count)
{
    uint32_t triangle = i / 3, corner = i % 3;
    if (mode == MODE_TRIANGLE_FAN)
        return corner == 2 ? 0 : triangle + corner + 1;
    if (mode == MODE_TRIANGLE_STRIP)
        return triangle + (corner && triangle % 2 ? 3 - corner : corner);
    return (i + 1) / 2 % count;
}

static bool unroll(const gltf_at *at, uint32_t mode, uint32_t count, gobo_primitive_data *out)
{
    out->index_count = unrolled_count(mode, count);
    if (mode == MODE_POINTS || mode == MODE_LINES || mode == MODE_TRIANGLES)
        return true;
    uint32_t *list = gltf_allocate(at, out->index_count, sizeof *list);
    if (!list)
        return false;
    for (uint32_t i = 0; i < out->index_count; i++)
        list[i] = out->indices[unrolled_source(mode, i, count)];
    free(out->indices);
    out->indices = list;
    return true;
}

/* The table of new numbers is shared and left zeroed, so the cost follows the indices alone. */
static bool renumber(gltf_source *source)
{
    gobo_primitive_data *out = source->out;
    gltf_reader *reader = source->at->reader;
    uint32_t count = source->stored_count, room = reader->numbers.capacity;
    if (count > room && !gltf_charge(source->at, count - room, sizeof(uint32_t)))
        return false;
    if (!GOBO_RESERVE(reader->numbers, count))
        return gltf_fail_memory(source->at);
    source->rows = gltf_allocate(source->at, GOBO_MIN(count, out->index_count), sizeof(uint32_t));
    if (!source->rows)
        return false;
    uint32_t *numbers = reader->numbers.items;
    for (uint32_t i = 0; i < out->index_count; i++) {
        uint32_t row = out->indices[i];
        if (!numbers[row]) {
            source->rows[out->vertex_count] = row;
            numbers[row] = ++out->vertex_count;
        }
        out->indices[i] = numbers[row] - 1;
    }
    for (uint32_t i = 0; i < out->vertex_count; i++)
        numbers[source->rows[i]] = 0;
    return true;
}

bool gltf_read_topology(gltf_source *source)
{
    gobo_primitive_data *out = source->out;
    uint32_t mode = gltf_whole(source->at, "mode", MODE_TRIANGLES), count = 0;
    if (mode > MODE_TRIANGLE_FAN)
        return gltf_fail(source->at, "mode", "expected 0 to %d, found %u", MODE_TRIANGLE_FAN, mode);
    if (source->draco)
        mode = MODE_TRIANGLES; /* the decoder gives a list, whatever went in */
    out->topology = mode == MODE_POINTS     ? GOBO_SCENE_POINTS
                    : mode < MODE_TRIANGLES ? GOBO_SCENE_LINES
                                            : GOBO_SCENE_TRIANGLES;
    out->indices = read_stored(source, &count);
    return out->indices && unroll(source->at, mode, count, out) && renumber(source);
}
