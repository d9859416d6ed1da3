#include "scene/geometry.h"

#include "scene/maths.h"

#include <stdlib.h>
#include <string.h>

enum {
    STREAM_COUNT = 11
};

/* An array with `layers` runs of one item for each vertex. */
typedef struct stream {
    void *items;
    size_t item_size;
    uint32_t layers;
} stream;

static void list_streams(const gobo_primitive_data *p, stream out[STREAM_COUNT])
{
    const stream streams[STREAM_COUNT] = {
        {p->positions, 3 * sizeof(float), 1},
        {p->normals, 3 * sizeof(float), 1},
        {p->tangents, 4 * sizeof(float), 1},
        {p->uvs[0], 2 * sizeof(float), 1},
        {p->uvs[1], 2 * sizeof(float), 1},
        {p->colors, 4 * sizeof(float), 1},
        {p->joints, p->influences * sizeof(uint16_t), 1},
        {p->weights, p->influences * sizeof(float), 1},
        {p->target_positions, 3 * sizeof(float), p->target_count},
        {p->target_normals, 3 * sizeof(float), p->target_count},
        {p->target_tangents, 3 * sizeof(float), p->target_count},
    };
    memcpy(out, streams, sizeof streams);
}

static void adopt_streams(gobo_primitive_data *p, void *const items[STREAM_COUNT])
{
    p->positions = *items++;
    p->normals = *items++;
    p->tangents = *items++;
    p->uvs[0] = *items++;
    p->uvs[1] = *items++;
    p->colors = *items++;
    p->joints = *items++;
    p->weights = *items++;
    p->target_positions = *items++;
    p->target_normals = *items++;
    p->target_tangents = *items;
}

void gobo_primitive_free(gobo_primitive_data *primitive)
{
    stream streams[STREAM_COUNT];
    list_streams(primitive, streams);
    for (int i = 0; i < STREAM_COUNT; i++)
        free(streams[i].items);
    free(primitive->indices);
    free(primitive->target_bounds);
    free(primitive->joint_bounds);
    *primitive = (gobo_primitive_data){0};
}

static void *gather_stream(const stream *from, size_t old_count, const uint32_t *sources,
                           size_t count)
{
    size_t size = from->item_size;
    char *items = calloc(count * from->layers + 1, size), *out = items;
    for (size_t layer = 0; items && layer < from->layers; layer++)
        for (size_t i = 0; i < count; i++, out += size)
            memcpy(out, (char *)from->items + (layer * old_count + sources[i]) * size, size);
    return items;
}

bool gobo_primitive_gather(gobo_primitive_data *primitive, const uint32_t *sources, uint32_t count)
{
    stream streams[STREAM_COUNT];
    void *gathered[STREAM_COUNT] = {0};
    bool done = true;
    list_streams(primitive, streams);
    for (int i = 0; i < STREAM_COUNT && done; i++) {
        if (streams[i].items) {
            gathered[i] = gather_stream(&streams[i], primitive->vertex_count, sources, count);
            done = gathered[i] != NULL;
        }
    }
    for (int i = 0; i < STREAM_COUNT; i++)
        free(done ? streams[i].items : gathered[i]);
    if (done) {
        adopt_streams(primitive, gathered);
        primitive->vertex_count = count;
    }
    return done;
}

static void drop(float **array)
{
    free(*array);
    *array = NULL;
}

static void replace_wild(float *values, size_t count, float stand_in)
{
    if (!values || gobo_floats_within(values, count, GOBO_COORDINATE_LIMIT))
        return;
    for (size_t i = 0; i < count; i++)
        if (!gobo_floats_within(&values[i], 1, GOBO_COORDINATE_LIMIT))
            values[i] = stand_in;
}

/* As long as twice the triangle's area. `offsets`, if not NULL, move the positions first. */
static void face_normal(const float *positions, const float *offsets, const uint32_t corners[3],
                        double normal[3])
{
    double edges[2][3];
    size_t first = corners[0] * (size_t)3;
    for (int edge = 0; edge < 2; edge++) {
        size_t other = corners[edge + 1] * (size_t)3;
        for (int i = 0; i < 3; i++) {
            edges[edge][i] = (double)positions[other + i] - positions[first + i];
            if (offsets)
                edges[edge][i] += (double)offsets[other + i] - offsets[first + i];
        }
    }
    gobo_cross(edges[0], edges[1], normal);
}

static void store_normal(double normal[3], float out[3])
{
    gobo_narrow(gobo_normalize(normal) ? normal : (double[]){0, 0, 1}, out);
}

static void flatten_targets(gobo_primitive_data *p)
{
    size_t floats = (size_t)p->vertex_count * 3;
    for (uint32_t target = 0; target < p->target_count; target++) {
        float *out = p->target_normals + target * floats;
        for (size_t i = 0; i < p->index_count; i += 3) {
            double moved[3];
            face_normal(p->positions, p->target_positions + target * floats, p->indices + i, moved);
            if (gobo_normalize(moved))
                for (size_t j = 0; j < 9; j++)
                    out[i * 3 + j] = (float)moved[j % 3] - p->normals[i * 3 + j];
        }
    }
}

static bool make_flat_normals(gobo_primitive_data *p)
{
    if (!gobo_primitive_gather(p, p->indices, p->index_count))
        return false;
    size_t floats = (size_t)p->vertex_count * 3;
    p->normals = calloc(floats, sizeof(float));
    if (!p->normals)
        return false;
    for (uint32_t i = 0; i < p->index_count; i++)
        p->indices[i] = i;
    for (size_t i = 0; i < p->index_count; i += 3) {
        double normal[3];
        face_normal(p->positions, NULL, p->indices + i, normal);
        for (size_t corner = i; corner < i + 3; corner++)
            store_normal(normal, p->normals + corner * 3);
    }
    if (!p->target_positions)
        return true;
    p->target_normals = calloc(floats * p->target_count, sizeof(float));
    if (p->target_normals)
        flatten_targets(p);
    return p->target_normals != NULL;
}

/* A normal with no direction takes that of a triangle that uses it. */
static void mend_normals(gobo_primitive_data *p)
{
    bool any_broken = false;
    for (size_t i = 0; i < p->vertex_count; i++) {
        double normal[3];
        gobo_widen(p->normals + i * 3, normal);
        bool broken = !gobo_normalize(normal);
        gobo_narrow(broken ? (double[]){0, 0, 0} : normal, p->normals + i * 3);
        any_broken |= broken;
    }
    if (!any_broken)
        return;
    for (size_t i = 0; p->topology == GOBO_SCENE_TRIANGLES && i < p->index_count; i++) {
        float *own = p->normals + p->indices[i] * (size_t)3;
        double normal[3];
        face_normal(p->positions, NULL, p->indices + i / 3 * 3, normal);
        if (gobo_floats_are_zero(own, 3) && gobo_normalize(normal))
            gobo_narrow(normal, own);
    }
    for (size_t i = 0; i < p->vertex_count; i++)
        if (gobo_floats_are_zero(p->normals + i * 3, 3))
            p->normals[i * 3 + 2] = 1;
}

/* A joint with no weight becomes joint 0, so that its index cannot be out of range. */
static void mend_weights(gobo_primitive_data *p)
{
    p->joint_count = 1;
    for (size_t vertex = 0; vertex < p->vertex_count; vertex++) {
        float *weights = p->weights + vertex * p->influences, sum = 0;
        uint16_t *joints = p->joints + vertex * p->influences;
        for (uint32_t i = 0; i < p->influences; i++) {
            if (!(weights[i] > 0 && weights[i] < GOBO_COORDINATE_LIMIT)) {
                weights[i] = 0;
                joints[i] = 0;
            }
            sum += weights[i];
            p->joint_count = GOBO_MAX(p->joint_count, joints[i] + 1u);
        }
        for (uint32_t i = 0; i < p->influences; i++)
            weights[i] = sum > 0 ? weights[i] / sum : (float)(i == 0);
    }
}

static gobo_box box_of(const float *points, size_t count)
{
    gobo_box box = GOBO_EMPTY_BOX;
    for (size_t i = 0; i < count; i++)
        gobo_box_add_point(&box, points + i * 3);
    return box;
}

static bool measure_targets(gobo_primitive_data *p)
{
    p->target_bounds = calloc(p->target_count, sizeof(gobo_box));
    for (size_t i = 0; p->target_bounds && i < p->target_count; i++)
        p->target_bounds[i] =
            box_of(p->target_positions + i * p->vertex_count * 3, p->vertex_count);
    return p->target_bounds != NULL;
}

static bool measure_joints(gobo_primitive_data *p)
{
    p->joint_bounds = calloc(p->joint_count, sizeof(gobo_box));
    if (!p->joint_bounds)
        return false;
    for (uint32_t i = 0; i < p->joint_count; i++)
        p->joint_bounds[i] = GOBO_EMPTY_BOX;
    for (size_t i = 0; i < (size_t)p->vertex_count * p->influences; i++)
        if (p->weights[i] > 0)
            gobo_box_add_point(&p->joint_bounds[p->joints[i]],
                               p->positions + i / p->influences * 3);
    return true;
}

bool gobo_primitive_finish(gobo_primitive_data *p, const gobo_scene_map *normal_map)
{
    p->bounds = box_of(p->positions, p->vertex_count);
    if (!p->vertex_count || !p->index_count)
        return true;
    size_t vertices = p->vertex_count, offsets = vertices * p->target_count * 3;
    replace_wild(p->uvs[0], vertices * 2, 0);
    replace_wild(p->uvs[1], vertices * 2, 0);
    replace_wild(p->colors, vertices * 4, 1);
    replace_wild(p->target_positions, offsets, 0);
    replace_wild(p->target_normals, offsets, 0);
    replace_wild(p->target_tangents, offsets, 0);
    if (p->influences)
        mend_weights(p);
    if ((p->influences && !measure_joints(p)) || (p->target_positions && !measure_targets(p)))
        return false;

    if (!p->normals || !normal_map)
        drop(&p->tangents);
    if (!p->tangents)
        drop(&p->target_tangents);
    if (p->normals) {
        mend_normals(p);
    } else {
        drop(&p->target_normals);
        if (p->topology == GOBO_SCENE_TRIANGLES && !make_flat_normals(p))
            return false;
    }
    return !normal_map || !p->normals || gobo_primitive_make_tangents(p, normal_map->uv_set);
}
