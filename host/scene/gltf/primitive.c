/* A primitive's vertices. */
#include "scene/gltf/primitive.h"

#include "scene/maths.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    NAME_ROOM = 32,
    MOST_INFLUENCES = 8
};

static bool unpack_attribute(const gltf_source *source, const char *name, uint32_t index,
                             gltf_accessor *out)
{
    uint32_t id = gltf_whole(&source->draco_ids, name, 0);
    gltf_at declared = gltf_item(&source->at->reader->root, "accessors", index);
    *out = gltf_draco_accessor(gltf_draco_attribute(source->draco, id));
    out->normalized = gltf_bool(&declared, "normalized", false);
    return (out->count && out->type) ||
           gltf_fail(&source->draco_ids, name, "the compressed data has no usable attribute %u",
                     id);
}

/* False if `holder`, the attributes or a target, has none of that name, or on failure. */
static bool find_attribute(const gltf_source *source, const gltf_at *holder, const char *name,
                           uint32_t least, uint32_t most, gltf_accessor *out)
{
    uint32_t index = gltf_index(holder, name, "accessors");
    if (index == GOBO_NO_INDEX)
        return false;
    if (source->draco && holder == &source->attributes && gltf_has(&source->draco_ids, name)) {
        if (!unpack_attribute(source, name, index, out) ||
            !gltf_check_width(holder, name, out, least, most))
            return false;
    } else {
        const gltf_accessor *accessor = gltf_get_accessor(holder, name, least, most);
        if (!accessor)
            return false;
        *out = *accessor;
    }
    return out->count >= source->stored_count ||
           gltf_fail(holder, name, "it has %u elements, but POSITION has %u", out->count,
                     source->stored_count);
}

static float *read_values(const gltf_source *source, const gltf_accessor *accessor, uint32_t width)
{
    uint32_t count = source->out->vertex_count;
    float *values = gltf_allocate(source->at, count, width * sizeof(float));
    if (values)
        gltf_read_floats(accessor, source->rows, count, values, width);
    return values;
}

static float *read_attribute(const gltf_source *source, const char *name, uint32_t width)
{
    gltf_accessor accessor;
    return find_attribute(source, &source->attributes, name, width, width, &accessor)
               ? read_values(source, &accessor, width)
               : NULL;
}

static float *read_numbered(const gltf_source *source, const char *name, uint32_t set,
                            uint32_t width)
{
    char numbered[NAME_ROOM];
    snprintf(numbered, sizeof numbered, "%s_%u", name, set);
    return read_attribute(source, numbered, width);
}

static float *read_colors(const gltf_source *source)
{
    gltf_accessor accessor;
    if (!find_attribute(source, &source->attributes, "COLOR_0", 3, 4, &accessor))
        return NULL;
    accessor.normalized = true; /* glTF has no other integer colours, and exporters forget it */
    float *colors = read_values(source, &accessor, 4);
    for (size_t i = 0; colors && accessor.width == 3 && i < source->out->vertex_count; i++)
        colors[i * 4 + 3] = 1;
    return colors;
}

/* Each influence takes the place of a vertex's weakest, if it is stronger. */
static void merge_influences(const gltf_source *source, const float *joints, const float *weights)
{
    gobo_primitive_data *out = source->out;
    for (size_t i = 0; i < (size_t)out->vertex_count * 4; i++) {
        size_t first = i / 4 * out->influences, weakest = first;
        for (size_t j = first + 1; j < first + out->influences; j++)
            if (out->weights[j] < out->weights[weakest])
                weakest = j;
        if (!(weights[i] > out->weights[weakest]))
            continue;
        if (!(joints[i] >= 0 && joints[i] <= UINT16_MAX)) {
            gltf_report(&source->attributes, NULL, "joint %g is out of range", joints[i]);
            return;
        }
        out->weights[weakest] = weights[i];
        out->joints[weakest] = (uint16_t)joints[i];
    }
}

static void read_influences(const gltf_source *source)
{
    gobo_primitive_data *out = source->out;
    if (!gltf_has(&source->attributes, "JOINTS_0") || !gltf_has(&source->attributes, "WEIGHTS_0"))
        return;
    out->influences = gltf_has(&source->attributes, "JOINTS_1") ? MOST_INFLUENCES : 4;
    out->joints = gltf_allocate(source->at, out->vertex_count, out->influences * sizeof(uint16_t));
    out->weights = gltf_allocate(source->at, out->vertex_count, out->influences * sizeof(float));
    for (uint32_t set = 0, more = out->joints && out->weights; more; set++) {
        float *joints = read_numbered(source, "JOINTS", set, 4);
        float *weights = read_numbered(source, "WEIGHTS", set, 4);
        more = joints && weights;
        if (more)
            merge_influences(source, joints, weights);
        free(joints);
        free(weights);
    }
}

/* One attribute's offsets in all the targets, or NULL if none has it. */
static float *read_offsets(const gltf_source *source, const char *name)
{
    const gobo_primitive_data *out = source->out;
    float *offsets = NULL;
    for (uint32_t i = 0; i < out->target_count; i++) {
        gltf_at target = gltf_item(source->at, "targets", i);
        gltf_accessor accessor;
        if (!find_attribute(source, &target, name, 3, 3, &accessor))
            continue;
        if (!offsets)
            offsets = gltf_allocate(source->at, (uint64_t)out->target_count * out->vertex_count,
                                    3 * sizeof(float));
        if (offsets)
            gltf_read_floats(&accessor, source->rows, out->vertex_count,
                             offsets + (size_t)i * out->vertex_count * 3, 3);
    }
    return offsets;
}

static void read_vertices(const gltf_source *source, const gltf_accessor *positions,
                          const gltf_material *material)
{
    gobo_primitive_data *out = source->out;
    const gobo_scene_data *data = &source->at->reader->scene->data;
    out->positions = read_values(source, positions, 3);
    if (out->positions &&
        !gobo_floats_within(out->positions, (size_t)out->vertex_count * 3, GOBO_COORDINATE_LIMIT))
        gltf_report(&source->attributes, "POSITION", "a value is not finite, or is past 1e18");
    out->normals = read_attribute(source, "NORMAL", 3);
    if (out->normals && gobo_scene_normal_map(&data->materials.items[out->material].values))
        out->tangents = read_attribute(source, "TANGENT", 4);
    for (int i = 0; i < 2; i++)
        out->uvs[i] = read_numbered(source, "TEXCOORD", material->uv_sets[i], 2);
    out->colors = read_colors(source);
    read_influences(source);
    out->target_positions = read_offsets(source, "POSITION");
    out->target_normals = out->normals ? read_offsets(source, "NORMAL") : NULL;
    out->target_tangents = out->tangents ? read_offsets(source, "TANGENT") : NULL;
    /* Flat normals will give each corner a vertex of its own, with an offset and a normal in each
     * target. */
    if (!out->normals)
        gltf_charge(source->at, out->index_count, (out->target_count + 1ull) * 6 * sizeof(float));
}

static void open_draco(gltf_source *source, const gltf_at *draco)
{
    const gltf_view *view = gltf_get_view(draco);
    gobo_error error;
    source->draco_ids = gltf_object(draco, "attributes");
    source->draco = view ? gltf_draco_decode(view->bytes.data, view->bytes.size, &error) : NULL;
    if (view && !source->draco)
        gltf_report(draco, "bufferView", "%s", error.message);
}

bool gltf_read_primitive(const gltf_at *at, gobo_primitive_data *primitive)
{
    gltf_source source = {.at = at, .attributes = gltf_object(at, "attributes"), .out = primitive};
    gltf_at holder, draco = gltf_extension(at, "KHR_draco_mesh_compression", &holder);
    gltf_material material = gltf_material_of_primitive(at);
    primitive->material = gobo_scene_index(material.id);
    primitive->target_count = gltf_count(at, "targets");
    if (gltf_require(at, "attributes") && !gltf_has(&source.attributes, "POSITION"))
        gltf_warn(&source.attributes, NULL, "no POSITION, so the primitive is left out");
    if (draco.json)
        open_draco(&source, &draco);
    gltf_accessor positions;
    if (find_attribute(&source, &source.attributes, "POSITION", 3, 3, &positions)) {
        source.stored_count = positions.count;
        if (gltf_read_topology(&source) && primitive->index_count)
            read_vertices(&source, &positions, &material);
    }
    free(source.rows);
    gltf_draco_free(source.draco);
    return !at->reader->failed;
}
