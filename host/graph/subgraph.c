/* The extension that makes a task of a sub-graph: loading one, its names, and recording it. */
#include "graph/internal.h"

#include <gobo/ext/subgraph.h>
#include <gobo/sdk.h>

static bool check_nesting(gobo_node *node, const char *path)
{
    gobo_arena *arena = &node->build->arena;
    const char *key = gobo_path_key(arena, path);
    gobo_error chain;
    gobo_error_format(&chain, "%s", path);
    uint32_t depth = 1;
    for (const gobo_node *above = node->parent; above && key; above = above->parent) {
        if (!gobo_subgraph_of(above))
            continue;
        const char *outer = gobo_subgraph_of(above)->body->path;
        const char *outer_key = gobo_path_key(arena, outer);
        gobo_error_prepend(&chain, "%s -> ", outer);
        if (outer_key && strcmp(key, outer_key) == 0)
            gobo_node_fail_as(node, CYCLE, "its sub-graphs form a cycle: %s", chain.message);
        depth++;
    }
    if (!key)
        gobo_node_fail_memory(node);
    if (depth > GOBO_DEEPEST_SUBGRAPH)
        gobo_node_fail_as(node, LIMIT, "%s: sub-graphs nest deeper than the limit of %d", path,
                          GOBO_DEEPEST_SUBGRAPH);
    return !*node->failed;
}

static void load(gobo_task *task, const char *text, uint64_t bytes, const char *path)
{
    gobo_node *node = gobo_node_of(task);
    if (gobo_node_may(node, GOBO_PHASE_SETUP, "load") &&
        (!node->instance || node->instance->subgraph || !text || !path))
        gobo_node_fail(node, "load: expected one call, from create or init, with text and a path");
    if (*node->failed || !check_nesting(node, path))
        return;
    gobo_error error;
    if (!(node->instance->subgraph = gobo_subgraph_parse(text, (size_t)bytes, path, &error)))
        gobo_node_fail_with(node, &error);
}

/* ---- Names. A sub-graph sees its own, and the built-in handles. ---- */

static gobo_res *input_of(const gobo_node *node, const char *name)
{
    uint32_t port = gobo_port_index(&node->rows, name, false, NULL);
    return port == UINT32_MAX ? NULL : node->ports[port];
}

static void explain_unknown(const gobo_node *node, const char *source, gobo_error *error)
{
    const gobo_subgraph *subgraph = gobo_subgraph_of(node);
    char task[GOBO_LONGEST_NAME + 1];
    bool has_port = gobo_source_split(source, task) != NULL;
    gobo_suggestion nearest = {.wanted = has_port ? task : source};
    for (uint32_t i = 0; has_port && i < subgraph->body->entries.count; i++)
        gobo_suggestion_offer(&nearest, subgraph->body->entries.items[i].name);
    for (uint32_t i = 0; !has_port && i < subgraph->inputs.count; i++)
        gobo_suggestion_offer(&nearest, subgraph->inputs.items[i].name);
    for (uint32_t i = 0; !has_port && i < subgraph->body->textures.count; i++)
        gobo_suggestion_offer(&nearest, subgraph->body->textures.items[i].desc.name);
    if (gobo_subgraph_task(node, source))
        gobo_error_as(error, WRONG_KIND, "'%s' is a task; name its port, as in '%s.output'", source,
                      source);
    else
        gobo_error_as(error, UNKNOWN_NAME, "%s has no %s '%s'%s", subgraph->body->path,
                      has_port ? "task" : "input or texture", nearest.wanted,
                      gobo_suggestion_hint(&nearest));
}

bool gobo_subgraph_source(gobo_node *node, const char *source, gobo_res **found, gobo_error *error)
{
    char name[GOBO_LONGEST_NAME + 1];
    const char *port = gobo_source_split(source, name);
    const gobo_node *task = port ? gobo_subgraph_task(node, name) : NULL;
    if (task)
        return (*found = gobo_node_port_named(task, port, error)) != NULL;
    if (gobo_exposed_find(&gobo_subgraph_of(node)->inputs, source)) {
        *found = input_of(node, source);
        return true;
    }
    if ((*found = gobo_names_find(&node->textures, source)))
        return true;
    if (gobo_source_is_built_in(source))
        return (*found = gobo_build_source(node->build, source, error)) != NULL;
    explain_unknown(node, source, error);
    return false;
}

/* ---- Recording ---- */

/* The picture that the sub-graph works on, or NULL. */
static gobo_res *chained_input(const gobo_node *node)
{
    gobo_res *input = input_of(node, "source");
    input = input ? input : input_of(node, "target");
    return input && input->kind == GOBO_TEXTURE ? input : NULL;
}

static void add_texture(gobo_node *node, const gobo_graph_texture *texture)
{
    gobo_texture_desc desc = texture->desc;
    desc.format = desc.format ? desc.format : GOBO_FORMAT_RGBA16F;
    desc.like = desc.sizing ? 0 : gobo_res_handle(chained_input(node));
    gobo_res *added = NULL;
    if (texture->file && node->runtime->add_picture) {
        added = node->runtime->add_picture(node, gobo_subgraph_of(node)->body, texture);
    } else {
        gobo_resource handle = gobo_api_add_texture(&node->task, &desc);
        added = handle ? node->build->resources.items[(uint32_t)handle] : NULL;
    }
    if (added && !gobo_names_put(&node->textures, desc.name, added))
        gobo_node_fail_memory(node);
}

static void resolve(gobo_node *node, const gobo_exposed *output)
{
    uint32_t port = gobo_port_index(&node->rows, output->name, true, NULL);
    gobo_res *found = NULL;
    gobo_error error;
    if (!gobo_subgraph_source(node, output->links[0], &found, &error) &&
        !(node->rows.ports[port].flags & GOBO_PORT_OPTIONAL &&
          gobo_error_code(&error) == GOBO_ERROR_MISSING))
        gobo_node_fail_code(node, gobo_error_code(&error), "output '%s': %s", output->name,
                            error.message);
    if (found)
        gobo_api_resolve(&node->task, port, gobo_res_handle(found));
}

static bool is_flat_color(const gobo_res *texture)
{
    return texture && texture->kind == GOBO_TEXTURE && texture->layers == 1 &&
           gobo_formats[texture->format].family & GOBO_FORMATS_COLOR;
}

static bool is_written(const gobo_build *build, uint32_t first_pass, const gobo_res *texture)
{
    for (uint32_t i = first_pass; i < build->passes.count; i++)
        for (const gobo_pass_use *use = build->passes.items[i]->uses; use; use = use->next)
            if (use->resource == texture && gobo_access_writes(use->access) &&
                !build->passes.items[i]->dropped)
                return true;
    return false;
}

/* While the sub-graph is disabled, so is each of its tasks. One that makes a new picture also hands
 * on its source, whatever its tasks would leave. */
static void pass_through(gobo_node *node)
{
    gobo_build *build = node->build;
    uint32_t port = gobo_port_index(&node->rows, "output", true, NULL);
    gobo_res *source = chained_input(node), *output = port == UINT32_MAX ? NULL : node->ports[port];
    if (!is_flat_color(source) || !is_flat_color(output) || source == output ||
        output->node->top != node->top || !is_written(build, node->first_pass, output))
        return;
    /* The tasks' own copies would keep their passes from being fused. */
    for (uint32_t i = node->first_pass;
         i < build->passes.count && gobo_subgraph_of(node)->outputs.count == 1; i++) {
        gobo_build_pass *pass = build->passes.items[i];
        pass->dropped |= pass->is_copy && pass->flags & GOBO_PASS_WHEN_DISABLED;
    }
    gobo_pass_through(&node->task, gobo_res_handle(source), gobo_res_handle(output));
}

static void record(gobo_task *task)
{
    gobo_node *node = gobo_node_of(task);
    const gobo_subgraph *subgraph = gobo_subgraph_of(node);
    if (gobo_node_may(node, GOBO_PHASE_RECORD, "record") && !subgraph)
        gobo_node_fail(node, "record: it has loaded no sub-graph");
    if (*node->failed || !subgraph)
        return;
    for (uint32_t i = 0; i < subgraph->body->textures.count; i++)
        add_texture(node, &subgraph->body->textures.items[i]);
    for (gobo_node *inner = node->first_child; inner; inner = inner->next_sibling)
        if (inner->entry && !inner->recorded)
            gobo_node_record(inner, NULL);
    node->turn = ++node->build->turns;
    for (uint32_t i = 0; i < subgraph->outputs.count && !*node->failed; i++)
        resolve(node, &subgraph->outputs.items[i]);
    if (!*node->failed)
        pass_through(node);
}

const gobo_subgraph_api gobo_subgraph_table = {sizeof(gobo_subgraph_api), 0, load, record};
