/* Object lists: making them, and what they can hold. */
#include "vulkan/scene/list.h"

#include <string.h>

enum {
    MOST_CAMERAS = 1024,
    MOST_MESHES = 1 << 16
};

bool gobo_list_admits(const gobo_list *list, gobo_variant variant)
{
    for (; gobo_filter_keeps(list->filter, variant); list = list->source)
        if (!list->source)
            return list->whole_scene || list->chosen;
    return false;
}

const gobo_list *gobo_list_with_meshes(const gobo_list *list)
{
    for (; list && gobo_filter_keeps(list->filter, gobo_mesh_variant); list = list->source)
        if (list->mesh_count)
            return list;
    return NULL;
}

const gobo_list *gobo_list_root(const gobo_list *list)
{
    while (list->source)
        list = list->source;
    return list;
}

void gobo_list_declare(gobo_task *task, gobo_pass pass, const gobo_list *list)
{
    for (; list; list = list->source)
        gobo_use(task, pass, .access = GOBO_READ, .resource = gobo_res_handle(list->resource));
}

/* Fails the task unless the buffer, if there is one, has that many bytes. */
static void check_buffer(gobo_node *node, gobo_resource handle, uint64_t bytes, const char *what)
{
    const gobo_res *buffer =
        handle ? gobo_node_resource_of_kind(node, handle, GOBO_BUFFER, "add_list") : NULL;
    if (buffer && buffer->bytes < bytes)
        gobo_node_fail(node, "add_list: a mesh needs %llu bytes of %s, and '%s' has %llu",
                       (unsigned long long)bytes, what, buffer->name,
                       (unsigned long long)buffer->bytes);
}

static void take_meshes(gobo_node *node, gobo_list *list, const gobo_list_desc *desc)
{
    list->meshes = gobo_node_alloc(node, desc->mesh_count, sizeof *list->meshes);
    for (; list->meshes && list->mesh_count < desc->mesh_count; list->mesh_count++) {
        gobo_mesh_desc *mesh = &list->meshes[list->mesh_count];
        gobo_struct_read(mesh, sizeof *mesh, desc->meshes[list->mesh_count]);
        uint64_t count = mesh->arguments ? 1 : mesh->count;
        uint64_t vertex_bytes = (mesh->indices ? 1 : count) * 4 * sizeof(float);
        if (!mesh->positions)
            gobo_node_fail(node, "add_list: a mesh has no positions");
        check_buffer(node, mesh->positions, vertex_bytes, "positions");
        check_buffer(node, mesh->normals, vertex_bytes, "normals");
        check_buffer(node, mesh->indices, count * sizeof(uint32_t), "indices");
        check_buffer(node, mesh->arguments,
                     mesh->indices ? sizeof(VkDrawIndexedIndirectCommand)
                                   : sizeof(VkDrawIndirectCommand),
                     "arguments");
    }
}

static void take_cameras(gobo_node *node, gobo_list *list, const gobo_list_desc *desc)
{
    list->cameras = gobo_node_alloc(node, desc->camera_count, sizeof *list->cameras);
    list->frusta = gobo_node_alloc(node, desc->camera_count, sizeof *list->frusta);
    for (; list->cameras && list->camera_count < desc->camera_count; list->camera_count++)
        list->cameras[list->camera_count] = gobo_res_handle(gobo_node_resource_of_kind(
            node, desc->cameras[list->camera_count], GOBO_CAMERA, "add_list"));
}

static uint32_t capacity_of(const gobo_node *node)
{
    return ((const gobo_world_shape *)node->build->world_shape)->offered.object_capacity;
}

gobo_resource gobo_list_add(gobo_task *task, const gobo_list_desc *theirs)
{
    gobo_node *node = gobo_node_of(task);
    gobo_list_desc desc;
    gobo_struct_read(&desc, sizeof desc, theirs);
    if (!gobo_node_may(node, GOBO_PHASE_RECORD, "add_list"))
        return 0;
    if (desc.flags & GOBO_LIST_CHOSEN && (desc.source || desc.camera_count))
        gobo_node_fail(node, "add_list: a GOBO_LIST_CHOSEN list has no source and no cameras");
    if (desc.camera_count > (desc.cameras ? MOST_CAMERAS : 0) ||
        desc.mesh_count > (desc.meshes ? MOST_MESHES : 0)) {
        gobo_node_fail(node, "add_list: expected arrays of at most %d cameras and %d meshes",
                       MOST_CAMERAS, MOST_MESHES);
        return 0;
    }
    const gobo_res *source =
        desc.source ? gobo_node_resource_of_kind(node, desc.source, GOBO_OBJECTS, "add_list")
                    : NULL;
    const char *name = desc.name ? desc.name : "objects";
    gobo_res *resource =
        *node->failed ? NULL : gobo_node_add_value(node, GOBO_OBJECTS, name, sizeof(gobo_list));
    if (!resource)
        return 0;
    gobo_list *list = resource->value;
    *list = (gobo_list){resource, source ? source->value : NULL, desc.flags, .filter = desc.filter};
    if (desc.flags & GOBO_LIST_CHOSEN)
        list->chosen = gobo_node_alloc(node, capacity_of(node) / 64, sizeof *list->chosen);
    take_meshes(node, list, &desc);
    take_cameras(node, list, &desc);
    if (list->camera_count && !*node->failed)
        gobo_cull_record(task, list, name);
    return *node->failed ? 0 : gobo_res_handle(resource);
}

gobo_bool gobo_list_can_hold(gobo_task *task, gobo_resource objects, const gobo_filter *wanted)
{
    gobo_node *node = gobo_node_of(task);
    const gobo_res *resource =
        gobo_node_may(node, GOBO_PHASE_RECORD, "can_hold")
            ? gobo_node_resource_of_kind(node, objects, GOBO_OBJECTS, "can_hold")
            : NULL;
    if (!resource)
        return false;
    const gobo_world_shape *shape = node->build->world_shape;
    gobo_filter filter = wanted ? *wanted : (gobo_filter){0};
    for (uint32_t i = 0; i < shape->variant_count; i++)
        if (gobo_filter_keeps(filter, shape->variants[i]) &&
            gobo_list_admits(resource->value, shape->variants[i]))
            return true;
    return gobo_filter_keeps(filter, gobo_mesh_variant) && gobo_list_with_meshes(resource->value);
}

void gobo_list_set_objects(gobo_cmd *cmd, gobo_resource objects, const uint32_t *indices,
                           uint32_t count)
{
    gobo_exec *exec = gobo_exec_of(cmd);
    const gobo_pass_use *use =
        gobo_exec_use(exec, GOBO_REGION(objects), 1u << GOBO_WRITE, "set_objects");
    if (!use)
        return;
    gobo_list *list = use->resource->value;
    if (use->resource->kind != GOBO_OBJECTS || !list->chosen) {
        gobo_exec_fail(exec, "set_objects: '%s' is no GOBO_LIST_CHOSEN list", use->resource->name);
        return;
    }
    uint32_t capacity = capacity_of(exec->node),
             object_count = exec->engine->world->state.object_count;
    memset(list->chosen, 0, capacity / 64 * sizeof *list->chosen);
    for (uint32_t i = 0; indices && i < count; i++) {
        if (indices[i] >= object_count) {
            gobo_exec_fail(exec, "set_objects: there is no object %u, since the scene has %u",
                           indices[i], object_count);
            return;
        }
        if (indices[i] < capacity)
            list->chosen[indices[i] / 64] |= (uint64_t)1 << indices[i] % 64;
    }
    list->written = exec->engine->runtime.frame + 1;
}
