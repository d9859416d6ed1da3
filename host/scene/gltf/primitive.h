/* What the files that read one primitive share. */
#ifndef GOBO_SCENE_GLTF_PRIMITIVE_H
#define GOBO_SCENE_GLTF_PRIMITIVE_H

#include "scene/gltf/draco.h"
#include "scene/gltf/reader.h"

typedef struct gltf_source {
    const gltf_at *at;
    gltf_at attributes;
    gltf_draco *draco; /* NULL: not compressed */
    gltf_at draco_ids;
    uint32_t stored_count; /* of vertices in the accessors */
    uint32_t *rows;        /* for each vertex of the result, its place in the accessors */
    gobo_primitive_data *out;
} gltf_source;

static inline gltf_accessor gltf_draco_accessor(gltf_draco_array array)
{
    return (gltf_accessor){.count = array.count,
                           .type = array.type,
                           .width = array.width,
                           .data = array.data,
                           .stride = (size_t)array.width * gltf_component_size(array.type)};
}

/* Fills the topology, the indices, the vertex count and `rows`. Only the vertices that are drawn
 * are kept, since many primitives can index one large accessor. */
bool gltf_read_topology(gltf_source *source);

#endif
