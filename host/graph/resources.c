/* Adding resources to a build. */
#include "graph/internal.h"

static gobo_res *add(gobo_node *node, const gobo_res *like, const char *name)
{
    gobo_build *build = node->build;
    gobo_res *resource = gobo_node_alloc(node, 1, sizeof *resource);
    if (!resource)
        return NULL;
    name = name ? name : gobo_kind_name(like->kind);
    const char *task = node == build->host ? "" : node->task.name;
    const char *unique = gobo_arena_print(&build->arena, "%s%s%s", task, *task ? "." : "", name);
    node->resource_count++;
    if (unique && gobo_names_find(&build->resource_names, unique)) {
        name = gobo_arena_print(&build->arena, "%s #%u", name, node->resource_count);
        unique =
            name ? gobo_arena_print(&build->arena, "%s #%u", unique, node->resource_count) : NULL;
    }
    const char *key =
        unique && like->keep ? gobo_arena_print(&build->arena, "%s.%s", node->key, name) : "";
    if (!unique || !key || !gobo_names_put(&build->resource_names, unique, resource) ||
        !GOBO_PUSH(build->resources, resource)) {
        gobo_node_fail_memory(node);
        return NULL;
    }
    *resource = *like;
    resource->index = build->resources.count - 1;
    resource->name = unique;
    resource->key = key;
    resource->meaning = like->meaning ? like->meaning : "";
    resource->node = node;
    resource->layers = GOBO_MAX(like->layers, 1);
    resource->mips = GOBO_MAX(like->mips, 1);
    resource->samples = GOBO_MAX(like->samples, 1);
    resource->single_from = UINT32_MAX;
    return resource;
}

/* Adds a graph texture or buffer, with its previous or its multisampled side. */
static gobo_resource add_with_twin(gobo_node *node, gobo_res described, const char *name)
{
    bool history = described.keep == GOBO_KEEP_HISTORY;
    uint32_t samples = described.samples;
    if (samples > 1 && described.keep) {
        gobo_node_fail_as(node, BAD_VALUE,
                          "texture '%s': only a transient texture can be multisampled",
                          name ? name : "texture");
        return 0;
    }
    described.samples = 1;
    gobo_res *resource = add(node, &described, name);
    if (!resource || (!history && samples <= 1))
        return gobo_res_handle(resource);
    described.origin = history ? GOBO_ORIGIN_PREVIOUS : GOBO_ORIGIN_GRAPH;
    described.samples = samples;
    described.twin = resource;
    const char *twin_name = gobo_arena_print(&node->build->arena, "%s (%s)",
                                             name ? name : gobo_kind_name(described.kind),
                                             history ? "previous" : "multisampled");
    resource->twin = add(node, &described, twin_name);
    return resource->twin ? gobo_res_handle(resource) : 0;
}

static bool read_texture(gobo_node *node, const gobo_texture_desc *theirs, const char *call,
                         gobo_texture_desc *desc, gobo_res *texture)
{
    gobo_struct_read(desc, sizeof *desc, theirs);
    if (gobo_node_may(node, GOBO_PHASE_RECORD, call) && desc->data)
        gobo_node_fail(
            node, "%s: only a task's own texture can start with data; use create_texture", call);
    if (*node->failed || !gobo_texture_describe(node, desc, texture))
        return false;
    if (desc->meaning)
        texture->meaning = gobo_node_copy_text(node, desc->meaning);
    return true;
}

static bool read_buffer(gobo_node *node, const gobo_buffer_desc *theirs, const char *call,
                        gobo_buffer_desc *desc, gobo_res *buffer)
{
    gobo_struct_read(desc, sizeof *desc, theirs);
    if (!gobo_node_may(node, GOBO_PHASE_RECORD, call))
        return false;
    if (desc->data || desc->keep > GOBO_KEEP_PERSISTENT)
        gobo_node_fail(node, "%s: expected no data, and a GOBO_KEEP_*", call);
    if (desc->bytes == 0 || desc->bytes > node->runtime->most_buffer_bytes)
        gobo_node_fail_as(
            node, LIMIT, "buffer '%s': expected from 1 to %llu bytes, but it has %llu",
            desc->name ? desc->name : "buffer",
            (unsigned long long)node->runtime->most_buffer_bytes, (unsigned long long)desc->bytes);
    *buffer = (gobo_res){.kind = GOBO_BUFFER, .keep = desc->keep, .bytes = desc->bytes};
    return !*node->failed;
}

gobo_resource gobo_api_add_texture(gobo_task *task, const gobo_texture_desc *theirs)
{
    gobo_texture_desc desc;
    gobo_res texture = {.kind = GOBO_TEXTURE};
    gobo_node *node = gobo_node_of(task);
    return read_texture(node, theirs, "add_texture", &desc, &texture)
               ? add_with_twin(node, texture, desc.name)
               : 0;
}

gobo_resource gobo_api_add_buffer(gobo_task *task, const gobo_buffer_desc *theirs)
{
    gobo_buffer_desc desc;
    gobo_res buffer;
    gobo_node *node = gobo_node_of(task);
    return read_buffer(node, theirs, "add_buffer", &desc, &buffer)
               ? add_with_twin(node, buffer, desc.name)
               : 0;
}

static gobo_resource add_import(gobo_node *node, gobo_res described, const char *name, uint32_t id)
{
    if (!node->type->vtable.get_import && node != node->build->host) {
        gobo_node_fail(node, "it imports a resource, but its type has no `get_import`");
        return 0;
    }
    described.origin = GOBO_ORIGIN_IMPORT;
    described.import_id = id;
    described.keep = GOBO_KEEP_TRANSIENT;
    described.samples = 1;
    return gobo_res_handle(add(node, &described, name));
}

gobo_resource gobo_api_import_texture(gobo_task *task, const gobo_texture_desc *theirs, uint32_t id)
{
    gobo_texture_desc desc;
    gobo_res texture = {.kind = GOBO_TEXTURE};
    gobo_node *node = gobo_node_of(task);
    return read_texture(node, theirs, "import_texture", &desc, &texture)
               ? add_import(node, texture, desc.name, id)
               : 0;
}

gobo_resource gobo_api_import_buffer(gobo_task *task, const gobo_buffer_desc *theirs, uint32_t id)
{
    gobo_buffer_desc desc;
    gobo_res buffer;
    gobo_node *node = gobo_node_of(task);
    return read_buffer(node, theirs, "import_buffer", &desc, &buffer)
               ? add_import(node, buffer, desc.name, id)
               : 0;
}

gobo_res *gobo_node_add_value(gobo_node *node, uint32_t kind, const char *name, size_t bytes)
{
    void *value = gobo_node_alloc(node, bytes, 1);
    return value ? add(node, &(gobo_res){.kind = kind, .value = value}, name) : NULL;
}

gobo_resource gobo_api_add_camera(gobo_task *task, const char *name)
{
    gobo_node *node = gobo_node_of(task);
    return gobo_node_may(node, GOBO_PHASE_RECORD, "add_camera")
               ? gobo_res_handle(
                     gobo_node_add_value(node, GOBO_CAMERA, name, sizeof(gobo_camera_block)))
               : 0;
}

gobo_res *gobo_node_add_object(gobo_node *node, struct gobo_object *object, const char *name)
{
    gobo_res *resource = add(node, &(gobo_res){.origin = GOBO_ORIGIN_OWN}, name);
    return resource && node->runtime->adopt(resource, object, 0) ? resource : NULL;
}

gobo_res *gobo_node_add_own(gobo_node *node, gobo_resource own)
{
    gobo_res described = {.origin = GOBO_ORIGIN_OWN, .own = own, .node = node};
    gobo_build *build = node->build;
    /* Room first: from `adopt` on, the build holds a reference that it must not lose. */
    gobo_res *resource = node->runtime->adopt ? add(node, &described, "own") : NULL;
    if (!resource || !node->runtime->adopt(resource, NULL, own))
        return NULL;
    return GOBO_NODE_PUSH(node, build->owns, resource) ? resource : NULL;
}

gobo_resource gobo_api_previous(gobo_task *task, gobo_resource history)
{
    gobo_node *node = gobo_node_of(task);
    gobo_res *resource = gobo_node_may(node, GOBO_PHASES_AFTER_DECLARE, "previous")
                             ? gobo_node_resource(node, history, "previous")
                             : NULL;
    if (!resource)
        return 0;
    if (resource->origin == GOBO_ORIGIN_PREVIOUS && resource->twin->written_from)
        return gobo_res_handle(resource); /* the task comes before the first write */
    if (resource->keep == GOBO_KEEP_HISTORY && resource->origin == GOBO_ORIGIN_GRAPH)
        return gobo_res_handle(resource->twin);
    gobo_node_fail(node, "previous: '%s' was not made with GOBO_KEEP_HISTORY", resource->name);
    return 0;
}

void gobo_api_set_meaning(gobo_task *task, gobo_resource texture, const char *meaning)
{
    gobo_node *node = gobo_node_of(task);
    gobo_res *resource =
        gobo_node_may(node, GOBO_PHASE_RECORD, "set_meaning")
            ? gobo_node_resource_of_kind(node, texture, GOBO_TEXTURE, "set_meaning")
            : NULL;
    if (resource)
        resource->meaning = gobo_node_copy_text(node, meaning);
}
