/* Meshes made in code. */
#include "scene/geometry.h"
#include "scene/maths.h"

#include <stdlib.h>
#include <string.h>

static bool read_primitive(const gobo_scene *scene, const gobo_scene_primitive *theirs,
                           gobo_scene_primitive *own, uint32_t *material, gobo_error *error)
{
    if (!gobo_scene_read_struct(own, sizeof *own, theirs, "gobo_scene_primitive", error) ||
        !gobo_scene_resolve(scene, own->material, GOBO_SCENE_MATERIAL, true, material, error))
        return false;
    if (!own->material)
        *material = 0;
    if (!own->indices)
        own->index_count = own->vertex_count;
    if (own->topology > GOBO_SCENE_POINTS)
        return gobo_error_as(error, BAD_VALUE, "%u is not a topology", own->topology);
    if (GOBO_MAX(own->vertex_count, own->index_count) > GOBO_SCENE_VERTEX_LIMIT)
        return gobo_error_as(error, LIMIT,
                             "a primitive is limited to %d vertices and as many indices",
                             GOBO_SCENE_VERTEX_LIMIT);
    uint32_t corners = 3 - own->topology;
    if (own->index_count % corners)
        return gobo_error_as(error, BAD_VALUE,
                             "the primitive has %u %s, which is no multiple of %u",
                             own->index_count, own->indices ? "indices" : "vertices", corners);
    if (own->vertex_count && !own->positions)
        return gobo_error_as(error, MISSING, "the primitive has no positions");
    if (!gobo_floats_within(own->positions, (size_t)own->vertex_count * 3, GOBO_COORDINATE_LIMIT))
        return gobo_error_as(error, BAD_VALUE,
                             "a position of the primitive is not finite, or is past 1e18");
    for (uint32_t i = 0; own->indices && i < own->index_count; i++)
        if (own->indices[i] >= own->vertex_count)
            return gobo_error_as(error, BAD_VALUE, "indices[%u] is %u, but there are %u vertices",
                                 i, own->indices[i], own->vertex_count);
    if (!own->index_count)
        *own = (gobo_scene_primitive){.topology = own->topology};
    return true;
}

static const gobo_scene_map *normal_map_of(const gobo_scene *scene, uint32_t material)
{
    return gobo_scene_normal_map(&scene->data.materials.items[material].values);
}

static bool copy_floats(float **own, const float *theirs, size_t count)
{
    if (theirs && !*own)
        *own = malloc(count * sizeof(float));
    if (theirs && *own)
        memcpy(*own, theirs, count * sizeof(float));
    return !theirs || *own;
}

/* Fills `own`, using the arrays that it has. */
static bool fill(gobo_primitive_data *own, const gobo_scene_primitive *from,
                 const gobo_scene_map *normal_map)
{
    size_t count = from->vertex_count;
    own->topology = from->topology;
    own->vertex_count = from->vertex_count;
    own->index_count = from->index_count;
    if (!own->indices)
        own->indices = calloc(from->index_count + 1, sizeof(uint32_t));
    for (uint32_t i = 0; own->indices && i < from->index_count; i++)
        own->indices[i] = from->indices ? from->indices[i] : i;
    return own->indices && copy_floats(&own->positions, from->positions, count * 3) &&
           copy_floats(&own->normals, from->normals, count * 3) &&
           copy_floats(&own->tangents, normal_map ? from->tangents : NULL, count * 4) &&
           copy_floats(&own->uvs[0], from->uvs[0], count * 2) &&
           copy_floats(&own->uvs[1], from->uvs[1], count * 2) &&
           copy_floats(&own->colors, from->colors, count * 4) &&
           gobo_primitive_finish(own, normal_map);
}

static bool build(const gobo_scene *scene, const gobo_scene_primitive *from,
                  gobo_primitive_data *own, gobo_error *error)
{
    own->version = scene->data.version + 1;
    if (fill(own, from, normal_map_of(scene, own->material)))
        return true;
    gobo_primitive_free(own);
    return gobo_error_memory(error);
}

static bool append(gobo_scene *scene, uint32_t mesh, const gobo_scene_primitive *theirs,
                   gobo_error *error)
{
    gobo_scene_primitive from;
    gobo_primitive_data added = {.mesh = mesh};
    gobo_index_list *list = &scene->meshes.items[mesh].primitives;
    gobo_scene_data *data = &scene->data;
    if (!read_primitive(scene, theirs, &from, &added.material, error))
        return false;
    if (!GOBO_RESERVE(*list, list->count + 1) ||
        !GOBO_RESERVE(data->primitives, data->primitives.count + 1))
        return gobo_error_memory(error);
    if (!build(scene, &from, &added, error))
        return false;
    list->items[list->count++] = data->primitives.count;
    data->primitives.items[data->primitives.count++] = added;
    scene->restructured = true;
    return true;
}

gobo_scene_id gobo_scene_add_mesh(gobo_scene *scene, const gobo_scene_primitive *primitive,
                                  gobo_error *error)
{
    uint32_t mesh = scene->meshes.count;
    if (!GOBO_PUSH(scene->meshes, (gobo_mesh){.first_carrier = GOBO_NO_INDEX}))
        return gobo_error_memory(error);
    if (append(scene, mesh, primitive, error))
        return gobo_scene_make_id(scene, GOBO_SCENE_MESH, mesh);
    free(scene->meshes.items[--scene->meshes.count].primitives.items);
    return 0;
}

bool gobo_scene_add_primitive(gobo_scene *scene, gobo_scene_id mesh,
                              const gobo_scene_primitive *primitive, gobo_error *error)
{
    uint32_t index;
    return gobo_scene_resolve(scene, mesh, GOBO_SCENE_MESH, false, &index, error) &&
           append(scene, index, primitive, error);
}

/* Whether two primitives have the same counts and arrays, apart from material and tangents. */
static bool same_layout(const gobo_primitive_data *own, const gobo_scene_primitive *from)
{
    return own->topology == from->topology && own->vertex_count == from->vertex_count &&
           own->index_count == from->index_count && !own->normals == !from->normals &&
           !own->uvs[0] == !from->uvs[0] && !own->uvs[1] == !from->uvs[1] &&
           !own->colors == !from->colors && !own->influences && !own->target_count;
}

static bool replace(gobo_scene *scene, gobo_primitive_data *own, const gobo_scene_primitive *from,
                    uint32_t material, gobo_error *error)
{
    /* With nothing to generate, filling in place can neither allocate nor fail. */
    if (own->material == material && same_layout(own, from) && !own->tangents)
        return fill(own, from, NULL);
    gobo_primitive_data next = {.material = material, .mesh = own->mesh};
    if (!build(scene, from, &next, error))
        return false;
    gobo_scene_primitive layout = {.topology = next.topology,
                                   .vertex_count = next.vertex_count,
                                   .index_count = next.index_count,
                                   .normals = next.normals,
                                   .uvs = {next.uvs[0], next.uvs[1]},
                                   .colors = next.colors};
    scene->restructured |=
        own->material != material || !same_layout(own, &layout) || !own->tangents != !next.tangents;
    gobo_primitive_free(own);
    *own = next;
    return true;
}

bool gobo_scene_set_primitive(gobo_scene *scene, gobo_scene_id mesh, uint32_t index,
                              const gobo_scene_primitive *primitive, gobo_error *error)
{
    uint32_t mesh_index, material;
    gobo_scene_primitive from;
    if (!gobo_scene_resolve(scene, mesh, GOBO_SCENE_MESH, false, &mesh_index, error) ||
        !read_primitive(scene, primitive, &from, &material, error))
        return false;
    const gobo_mesh *owner = &scene->meshes.items[mesh_index];
    if (index >= owner->primitives.count)
        return gobo_error_as(error, UNKNOWN_NAME, "there is no primitive %u: the mesh has %u",
                             index, owner->primitives.count);
    uint32_t slot = owner->primitives.items[index];
    gobo_primitive_data *own = &scene->data.primitives.items[slot];
    if (!gobo_scene_touch(scene, &scene->dirty_primitives, slot, &own->version, error) ||
        !replace(scene, own, &from, material, error))
        return false;
    gobo_scene_mark_carriers(scene, GOBO_CARRIES_MESH, owner->first_carrier);
    return true;
}

bool gobo_scene_add_tangents(gobo_scene *scene, uint32_t material, uint32_t uv_set,
                             gobo_error *error)
{
    for (uint32_t i = 0; i < scene->data.primitives.count; i++) {
        gobo_primitive_data *primitive = &scene->data.primitives.items[i];
        if (primitive->material != material || primitive->tangents || !primitive->normals)
            continue;
        primitive->version = scene->data.version + 1;
        if (!gobo_primitive_make_tangents(primitive, uv_set))
            return gobo_error_memory(error);
    }
    return true;
}
