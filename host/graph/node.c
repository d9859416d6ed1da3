/* Nodes, their failures, and the handles that they pass. */
#include "graph/internal.h"

#include <string.h>

const char *gobo_kind_name(uint32_t kind)
{
    static const char *const names[] = {"texture", "buffer",   "object list", "camera",
                                        "light",   "material", "value"};
    return kind <= GOBO_VALUE ? names[kind] : "resource";
}

void gobo_node_fail_code(gobo_node *node, uint32_t code, const char *format, ...)
{
    if (*node->failed)
        return;
    *node->failed = true;
    if (node->failed == &node->build->failed)
        node->build->culprit = node->top;
    va_list args;
    va_start(args, format);
    gobo_error_vwrite(node->error, code, format, args);
    va_end(args);
    if (node->top != node->build->host)
        gobo_error_prepend(node->error, "task '%s' (%s): ", node->task.name, node->type->vtable.id);
    else if (node->parent)
        gobo_error_prepend(node->error, "texture '%s': ", node->task.name);
}

const void *gobo_this_thread(void)
{
    static _Thread_local char mark;
    return &mark;
}

static const char *phase_name(gobo_phase phase)
{
    switch (phase) {
    case GOBO_PHASE_SETUP: return "open, create or init";
    case GOBO_PHASE_DECLARE: return "declare";
    case GOBO_PHASE_RECORD: return "record";
    case GOBO_PHASE_ALLOCATED: return "allocated";
    case GOBO_PHASE_READY: return "is_ready";
    case GOBO_PHASE_FRAME: return "a frame";
    default: return "destroy or close";
    }
}

bool gobo_node_may(gobo_node *node, uint32_t phases, const char *call)
{
    if (!(node->phase & phases))
        gobo_node_fail_as(node, WRONG_PHASE, "%s cannot be called during %s", call,
                          phase_name(node->phase));
#ifndef NDEBUG
    bool rendering = node->phase & (GOBO_PHASE_FRAME | GOBO_PHASE_TEARDOWN);
    if (gobo_this_thread() != (rendering ? node->runtime->render_thread : node->build->thread))
        gobo_node_fail_as(node, WRONG_PHASE,
                          "%s cannot be called from another thread than that of %s", call,
                          phase_name(node->phase));
#endif
    return !*node->failed;
}

void *gobo_node_alloc(gobo_node *node, size_t count, size_t size)
{
    void *memory = gobo_arena_alloc(&node->build->arena, count, size);
    if (!memory)
        gobo_node_fail_memory(node);
    return memory;
}

const char *gobo_node_copy_text(gobo_node *node, const char *text)
{
    size_t size = text ? strlen(text) + 1 : 0;
    char *copy = size ? gobo_node_alloc(node, size, 1) : NULL;
    return copy ? memcpy(copy, text, size) : "";
}

gobo_node *gobo_node_create(gobo_build *build, gobo_node *parent, const gobo_type *type,
                            const char *name, const char *key)
{
    gobo_node *node = GOBO_NEW(&build->arena, gobo_node, 1);
    if (!node || !name || !key || !gobo_names_put(&build->by_key, key, node) ||
        !GOBO_PUSH(build->nodes, node)) {
        if (build->host)
            gobo_node_fail_memory(build->host);
        return NULL;
    }
    gobo_runtime *runtime = build->runtime;
    *node = (gobo_node){
        .task = {sizeof(gobo_task), GOBO_ABI, &gobo_host_table, &gobo_graph_table, runtime->gpu,
                 name, .frame = &runtime->frame_block, .camera = &runtime->camera},
        .build = build,
        .runtime = runtime,
        .phase = GOBO_PHASE_SETUP,
        .error = &build->error,
        .failed = &build->failed,
        .type = type,
        .rows = type->rows,
        .owned = &build->owned,
        .key = key,
        .top = parent ? parent->top : node,
        .member = parent ? parent->member : node,
        .is_off = parent && parent->is_off,
        .parent = parent,
        .position = parent ? parent->position : 0,
    };
    if (parent) {
        gobo_node **link = &parent->first_child;
        while (*link)
            link = &(*link)->next_sibling;
        *link = node;
    }
    return node;
}

bool gobo_node_call(gobo_node *node, gobo_phase phase, gobo_status (*function)(gobo_task *task),
                    const char *name)
{
    node->phase = phase;
    gobo_call call = gobo_node_call_of(node, name);
    gobo_call_enter(&node->runtime->calls->build, &call);
    if (function && !*node->failed && gobo_try(function, &node->task) != GOBO_OK)
        gobo_node_fail_as(node, PLUGIN_FAILED, "`%s` failed, and gave no reason", name);
    gobo_call_leave(&node->runtime->calls->build);
    return !*node->failed;
}

/* A sub-graph's settings were accepted with the build that first read its file. */
bool gobo_node_tolerates(const gobo_node *node, const gobo_setting *setting)
{
    return setting->accepted || (node->parent ? node->parent->instance->serial < node->build->serial
                                              : node->build->lenient);
}

gobo_resource gobo_res_handle(const gobo_res *resource)
{
    return resource ? gobo_handle(GOBO_TAG_RESOURCE, resource->node->build->serial, resource->index)
                    : 0;
}

/* A task can only have been given the output handles of its own family. */
static gobo_node *owner_of_output(gobo_node *node, gobo_resource handle)
{
    if (node->instance && gobo_handle_is(handle, GOBO_TAG_OUTPUT, node->instance->serial))
        return node;
    for (gobo_node *child = node->first_child; child; child = child->next_sibling) {
        gobo_node *owner = owner_of_output(child, handle);
        if (owner)
            return owner;
    }
    return NULL;
}

static gobo_res *find_own(gobo_node *node, gobo_resource handle)
{
    const gobo_build *build = node->build;
    for (uint32_t i = 0; i < build->owns.count; i++)
        if (build->owns.items[i]->own == handle)
            return build->owns.items[i];
    return node->phase == GOBO_PHASE_RECORD ? gobo_node_add_own(node, handle) : NULL;
}

gobo_res *gobo_node_resource(gobo_node *node, gobo_resource handle, const char *call)
{
    const gobo_build *build = node->build;
    uint32_t index = (uint32_t)handle;
    if (gobo_handle_is(handle, GOBO_TAG_RESOURCE, build->serial) &&
        index < build->resources.count) {
        gobo_res *resource = build->resources.items[index];
        return node->top->entry && node->member->turn < resource->written_from ? resource->twin
                                                                               : resource;
    }

    gobo_node *owner =
        gobo_handle_tag(handle) == GOBO_TAG_OUTPUT ? owner_of_output(node->top, handle) : NULL;
    if (owner && owner->ports && index < owner->rows.port_count) {
        if (!owner->ports[index])
            gobo_node_fail(node, "%s: '%s.%s' is still dangling; resolve an output before using it",
                           call, owner->task.name, owner->rows.ports[index].name);
        return owner->ports[index];
    }
    gobo_res *own = gobo_handle_tag(handle) == GOBO_TAG_OWN ? find_own(node, handle) : NULL;
    if (own)
        return own;
    if (!handle)
        gobo_node_fail(node, "%s: expected a resource, but the handle is 0", call);
    else if (gobo_handle_tag(handle) == GOBO_TAG_OWN && node->phase != GOBO_PHASE_RECORD)
        gobo_node_fail(node, "%s: no pass has declared that resource of the task's own", call);
    else
        gobo_node_fail(node, "%s: the handle is stale, as from an earlier build, or no resource's",
                       call);
    return NULL;
}

gobo_res *gobo_node_resource_of_kind(gobo_node *node, gobo_resource handle, uint32_t kind,
                                     const char *call)
{
    gobo_res *resource = gobo_node_resource(node, handle, call);
    if (!resource || resource->kind == kind)
        return resource;
    gobo_node_fail_as(node, WRONG_KIND, "%s: expected a %s, but '%s' is a %s", call,
                      gobo_kind_name(kind), resource->name, gobo_kind_name(resource->kind));
    return NULL;
}

gobo_build_pass *gobo_node_pass(gobo_node *node, gobo_pass handle, const char *call)
{
    const gobo_build *build = node->build;
    uint32_t index = (uint32_t)handle;
    if (gobo_handle_is(handle, GOBO_TAG_PASS, build->serial) && index < build->passes.count &&
        build->passes.items[index]->node->top == node->top)
        return build->passes.items[index];
    gobo_node_fail(node, "%s: the handle is not that of one of the task's passes in this build",
                   call);
    return NULL;
}
