/* Giving nodes their instances. */
#include "graph/internal.h"
#include "graph/task_files.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

void gobo_owned_release(gobo_runtime *runtime, gobo_owned *owned)
{
    for (uint32_t i = 0; i < owned->count; i++)
        runtime->release(runtime, owned->items[i]);
    free(owned->items);
}

static void attach(gobo_node *node, gobo_instance *instance)
{
    instance->references++;
    node->instance = instance;
    node->rows = instance->rows;
    node->context = instance->context;
    node->task.context = instance->context->memory;
    node->task.state = instance->state;
}

static bool note_file_params(gobo_node *node)
{
    for (uint32_t i = 0; i < node->type->rows.param_count; i++)
        if (node->type->rows.params[i].type == GOBO_PARAM_FILE && *node->params[i]->text)
            gobo_node_depend_on(node, node->params[i]->text, "create");
    return !*node->failed;
}

static void create_instance(gobo_node *node, uint64_t identity)
{
    const gobo_task_type *vtable = &node->type->vtable;
    gobo_instance *instance = calloc(1, sizeof *instance);
    if (!instance || !(instance->state = gobo_arena_alloc(&instance->arena, vtable->state_size, 1)))
        gobo_node_fail_memory(node);
    else
        instance->context = gobo_context_open(node, node->type->library);
    if (!instance || !instance->context) {
        if (instance)
            gobo_arena_free(&instance->arena);
        free(instance);
        return;
    }
    instance->type = node->type;
    instance->rows = node->type->rows;
    instance->identity = identity;
    instance->serial = ++node->runtime->serial;
    attach(node, instance);
    node->owned = &instance->owned;
    node->lasting = &instance->arena;
    if (!note_file_params(node))
        return;
    instance->created = !vtable->create || gobo_try(vtable->create, &node->task) == GOBO_OK;
    if (!instance->created)
        gobo_node_fail_as(node, PLUGIN_FAILED, "`create` failed, and gave no reason");
    gobo_node_call(node, GOBO_PHASE_SETUP, vtable->init, "init");
}

static bool has_changed_file(const gobo_build *build, const gobo_instance *instance)
{
    for (uint32_t i = 0; i < build->changed_file_count; i++)
        for (uint32_t j = 0; j < instance->files.count; j++)
            if (strcmp(build->changed_files[i], instance->files.items[j]) == 0)
                return true;
    return false;
}

bool gobo_node_start(gobo_node *node)
{
    if (node->instance || *node->failed || !gobo_node_read_params(node, false))
        return !*node->failed;
    const gobo_build *previous = node->build->previous;
    gobo_node *before = previous ? gobo_names_find(&previous->by_key, node->key) : NULL;
    gobo_instance *old = before ? before->instance : NULL;
    uint64_t identity = gobo_node_identity(node);
    if (old && old->type == node->type && old->identity == identity &&
        !has_changed_file(node->build, old) &&
        gobo_context_is_current(old->context, node->build->catalog)) {
        attach(node, old);
    } else {
        gobo_call call = gobo_node_call_of(node, "create");
        gobo_call_enter(&node->runtime->calls->build, &call);
        create_instance(node, identity);
        gobo_call_leave(&node->runtime->calls->build);
        if (old && strcmp(old->type->vtable.id, node->type->vtable.id) == 0)
            node->predecessor = before;
    }
    node->owned = &node->build->owned;
    node->lasting = &node->build->arena;
    if (!*node->failed && gobo_subgraph_of(node))
        gobo_subgraph_start(node);
    if (*node->failed || !gobo_node_read_params(node, true))
        return false;
    node->task.build = gobo_node_alloc(node, node->type->vtable.build_size, 1);
    node->ports = gobo_node_alloc(node, node->rows.port_count, sizeof(gobo_res *));
    return !*node->failed;
}

void gobo_node_end(gobo_node *node)
{
    gobo_instance *instance = node->instance;
    gobo_names_free(&node->members);
    gobo_names_free(&node->textures);
    if (!instance || --instance->references > 0)
        return;
    /* No sibling can be using the library's context: there is no frame, and no build. */
    assert(node->runtime->render_thread == gobo_this_thread() && !node->runtime->building &&
           !node->runtime->calls->frame.call);
    node->phase = GOBO_PHASE_TEARDOWN;
    node->error = &node->build->error;
    node->failed = &node->build->failed;
    node->owned = &instance->owned;
    gobo_call call = gobo_node_call_of(node, "destroy");
    gobo_call_enter(&node->runtime->calls->build, &call);
    if (instance->created && node->type->vtable.destroy)
        gobo_try_void(node->type->vtable.destroy, &node->task);
    gobo_owned_release(node->runtime, &instance->owned);
    node->instance = NULL;
    gobo_context_release(node, instance->context);
    gobo_call_leave(&node->runtime->calls->build);
    for (uint32_t i = 0; i < instance->contents.count; i++)
        free(instance->contents.items[i]);
    free(instance->contents.items);
    free(instance->files.items);
    gobo_subgraph_destroy(instance->subgraph);
    gobo_arena_free(&instance->arena);
    free(instance);
}
