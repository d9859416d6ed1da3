/* Libraries' contexts, and the extensions that libraries offer one another.
 *
 * A context remembers the providers that its library has used. It serves a later build only while
 * that build's catalog takes each of those extensions from the same library. Swapping a provider
 * therefore gives its users new contexts and new instances, in the build that brings it in. */
#include "graph/internal.h"

#include <stdlib.h>
#include <string.h>

static const void *host_extension(gobo_runtime *runtime, const char *id)
{
    if (strcmp(id, GOBO_EXT_SUBGRAPH) == 0)
        return &gobo_subgraph_table;
    return runtime->extension ? runtime->extension(runtime, id) : NULL;
}

bool gobo_context_is_current(const gobo_context *context, const gobo_catalog *catalog)
{
    for (uint32_t i = 0; i < context->providers.count; i++) {
        gobo_dependency used = context->providers.items[i];
        if (gobo_catalog_offer(catalog, used.offer->extension.id) != used.offer ||
            !gobo_context_is_current(used.context, catalog))
            return false;
    }
    return true;
}

static bool depends_on(const gobo_context *context, const gobo_context *other)
{
    for (uint32_t i = 0; i < context->providers.count; i++)
        if (depends_on(context->providers.items[i].context, other))
            return true;
    return context == other;
}

/* Lends the node to a library's `open` or `close`, which see no state and no build block. */
static gobo_status call_library(gobo_node *node, gobo_context *context, bool closing)
{
    const gobo_plugin *plugin = &context->library->plugin;
    const gobo_task task = node->task;
    gobo_phase phase = node->phase;
    gobo_instance *instance = node->instance;
    gobo_context *caller = node->context;
    gobo_owned *owned = node->owned;
    gobo_arena *lasting = node->lasting;
    node->task.context = context->memory;
    node->task.state = node->task.build = node->instance = NULL;
    node->phase = closing ? GOBO_PHASE_TEARDOWN : GOBO_PHASE_SETUP;
    node->context = context;
    node->owned = &context->owned;
    node->lasting = &context->arena;
    gobo_call call = {context->library, task.name, .during = closing ? "close" : "open",
                      .is_setup = !closing};
    gobo_call_enter(&node->runtime->calls->build, &call);
    gobo_status status = !closing && plugin->open ? gobo_try(plugin->open, &node->task) : GOBO_OK;
    if (closing && plugin->close)
        gobo_try_void(plugin->close, &node->task);
    gobo_call_leave(&node->runtime->calls->build);
    node->task = task;
    node->phase = phase;
    node->instance = instance;
    node->context = caller;
    node->owned = owned;
    node->lasting = lasting;
    return status;
}

void gobo_context_release(gobo_node *node, gobo_context *context)
{
    if (--context->references > 0)
        return;
    if (context->opened)
        call_library(node, context, true);
    gobo_context **link = &node->runtime->contexts;
    while (*link != context)
        link = &(*link)->next;
    *link = context->next;
    gobo_owned_release(node->runtime, &context->owned);
    for (uint32_t i = context->providers.count; i-- > 0;)
        gobo_context_release(node, context->providers.items[i].context);
    free(context->providers.items);
    gobo_arena_free(&context->arena);
    free(context);
}

/* Opens the offer's library, if need be, for as long as `user` is open. Returns its context. */
static gobo_context *depend(gobo_node *node, gobo_context *user, const gobo_offer *offer)
{
    if (offer->library == user->library)
        return user;
    for (uint32_t i = 0; i < user->providers.count; i++)
        if (user->providers.items[i].offer == offer)
            return user->providers.items[i].context;
    gobo_context *provider = gobo_context_open(node, offer->library);
    if (!provider)
        return NULL;
    if (depends_on(provider, user) || !provider->opened)
        gobo_node_fail_as(node, CYCLE, "%s and %s need each other's extensions, through '%s'",
                          user->library->path, offer->library->path, offer->extension.id);
    else if (GOBO_NODE_PUSH(node, user->providers, (gobo_dependency){offer, provider}))
        return provider;
    gobo_context_release(node, provider);
    return NULL;
}

static bool meet_requirements(gobo_node *node, gobo_context *context)
{
    gobo_runtime *runtime = node->runtime;
    const gobo_library *library = context->library;
    for (const char *const *id = library->plugin.required_extensions; id && *id; id++) {
        if (*node->failed || host_extension(runtime, *id))
            continue;
        const gobo_offer *offer = gobo_catalog_offer(node->build->catalog, *id);
        if (offer) {
            depend(node, context, offer);
            continue;
        }
        gobo_error why;
        gobo_catalog_explain_missing(node->build->catalog, *id, &why);
        gobo_node_fail_as(node, MISSING, "%s needs the extension '%s', which %s", library->path,
                          *id, why.message);
    }
    for (const char *const *name = library->plugin.required_plugins; name && *name; name++) {
        gobo_error why;
        if (!gobo_catalog_meets(node->build->catalog, *name, &why))
            gobo_node_fail_as(node, MISSING, "%s needs the plugin '%s', which %s", library->path,
                              *name, why.message);
    }
    for (const char *const *name = library->plugin.required_features; name && *name; name++)
        if (!runtime->has_feature || !runtime->has_feature(runtime, *name))
            gobo_node_fail_as(node, UNSUPPORTED, "%s needs the feature '%s', which %s",
                              library->path, *name,
                              runtime->why_no_feature ? runtime->why_no_feature(runtime, *name)
                                                      : "this device lacks");
    return !*node->failed;
}

gobo_context *gobo_context_open(gobo_node *node, const gobo_library *library)
{
    gobo_runtime *runtime = node->runtime;
    for (gobo_context *context = runtime->contexts; context; context = context->next) {
        if (context->library == library && gobo_context_is_current(context, node->build->catalog)) {
            context->references++;
            return context;
        }
    }
    gobo_context *context = calloc(1, sizeof *context);
    if (!context ||
        !(context->memory = gobo_arena_alloc(&context->arena, library->plugin.context_size, 1))) {
        free(context);
        gobo_node_fail_memory(node);
        return NULL;
    }
    context->library = library;
    context->references = 1;
    context->next = runtime->contexts;
    runtime->contexts = context;
    context->opened =
        meet_requirements(node, context) && call_library(node, context, false) == GOBO_OK;
    if (context->opened && !*node->failed)
        return context;
    gobo_node_fail_as(node, PLUGIN_FAILED, "`open` of %s failed, and gave no reason",
                      library->path);
    gobo_context_release(node, context);
    return NULL;
}

/* Only the thread that makes builds opens libraries. */
static bool can_open(const gobo_node *node)
{
    return node->context && !(node->phase & (GOBO_PHASE_FRAME | GOBO_PHASE_TEARDOWN));
}

const void *gobo_api_extension(gobo_task *task, const char *id)
{
    gobo_node *node = gobo_node_of(task);
    const void *table = id ? host_extension(node->runtime, id) : NULL;
    const gobo_offer *offer = id && !table ? gobo_catalog_offer(node->build->catalog, id) : NULL;
    if (!offer)
        return table;
    /* After a failure the table still serves, since later calls accept a failed phase quietly. */
    if (can_open(node) && !*node->failed)
        depend(node, node->context, offer);
    return offer->extension.table;
}

const gobo_provider *gobo_api_provider(gobo_task *task, const gobo_extension *extension)
{
    gobo_node *node = gobo_node_of(task);
    gobo_build *build = node->build;
    for (const gobo_build_provider *known = build->providers; known; known = known->next)
        if (known->extension == extension)
            return &known->provider;
    if (!extension || !can_open(node) || *node->failed)
        return NULL;
    const gobo_offer *offer = gobo_catalog_offer(build->catalog, extension->id);
    if (!offer || offer->theirs != extension) {
        gobo_node_fail(node, "provider: this graph does not take '%s' from the calling library",
                       extension->id);
        return NULL;
    }
    gobo_context *context = depend(node, node->context, offer);
    gobo_build_provider *added = gobo_node_alloc(node, 1, sizeof *added);
    void *block = gobo_node_alloc(node, offer->extension.build_size, 1);
    if (!context || !added || !block)
        return NULL;
    *added = (gobo_build_provider){
        {sizeof(gobo_provider), 0, context->memory, block}, extension, build->providers};
    build->providers = added;
    return &added->provider;
}

gobo_resource gobo_api_add_value(gobo_task *task, const gobo_extension *extension, uint32_t kind,
                                 const char *name, uint64_t bytes)
{
    gobo_node *node = gobo_node_of(task);
    if (!extension || (kind != GOBO_OBJECTS && kind != GOBO_MATERIAL && kind != GOBO_VALUE))
        gobo_node_fail(node, "add_value: expected an extension, and GOBO_OBJECTS, GOBO_MATERIAL or "
                             "GOBO_VALUE");
    gobo_res *resource = gobo_node_may(node, GOBO_PHASE_RECORD, "add_value")
                             ? gobo_node_add_value(node, kind, name, (size_t)bytes)
                             : NULL;
    if (resource)
        resource->extension = extension;
    return gobo_res_handle(resource);
}

void *gobo_api_value(gobo_task *task, const gobo_extension *extension, uint32_t kind,
                     gobo_resource handle)
{
    gobo_node *node = gobo_node_of(task);
    const gobo_res *resource = extension && gobo_node_may(node, GOBO_PHASES_AFTER_DECLARE, "value")
                                   ? gobo_node_resource_of_kind(node, handle, kind, extension->id)
                                   : NULL;
    if (!resource || !resource->extension)
        return NULL;
    if (resource->extension == extension)
        return resource->value;
    gobo_node_fail_as(node, WRONG_KIND, "%s: '%s' was made by %s", extension->id, resource->name,
                      resource->extension->id);
    return NULL;
}
