/* Reads of a document's textures that no earlier pass has written. */
#include "graph/internal.h"

static void find_first_writers(gobo_build *build)
{
    for (uint32_t i = 0; i < build->passes.count; i++) {
        const gobo_build_pass *pass = build->passes.items[i];
        for (const gobo_pass_use *use = pass->uses; use && !pass->dropped; use = use->next)
            if (gobo_access_writes(use->access) && !use->resource->writer)
                use->resource->writer = pass->node->member;
    }
}

/* A history has two sides that take turns, so until it is written, this frame's side holds the
 * frame before last. A task that comes before the writer gets the other side. */
void gobo_build_redirect_early_reads(gobo_build *build)
{
    find_first_writers(build);
    for (uint32_t i = 0; i < build->passes.count; i++) {
        const gobo_node *task = build->passes.items[i]->node->member;
        for (gobo_pass_use *use = build->passes.items[i]->uses; use; use = use->next) {
            gobo_res *read = use->resource;
            bool is_named = read->node == build->host || gobo_subgraph_of(read->node);
            if (!is_named || read->keep != GOBO_KEEP_HISTORY || !read->writer || !task->entry ||
                task->turn >= read->writer->turn)
                continue;
            read->written_from = read->writer->turn;
            use->resource = use->attached = read->twin;
        }
    }
}

static void check_input(gobo_node *reader, const char *verb, const gobo_res *texture)
{
    if (texture && texture->is_input && !texture->writer)
        gobo_node_fail_as(reader, MISSING,
                          "%s the texture '%s', but no input was given for it and no task writes "
                          "it. Give it a picture, as with --input %s=FILE, or a \"file\" or "
                          "\"clear\" in the graph",
                          verb, texture->name, texture->name);
}

/* What a task passes through while it is disabled does not count, so a generator needs no input. */
void gobo_build_check_inputs(gobo_build *build)
{
    for (uint32_t i = 0; i < build->order_count; i++) {
        const gobo_build_pass *pass = build->order[i];
        if (!pass->node->top->entry || pass->node->top->disabled ||
            !gobo_build_pass_may_run(build, i))
            continue;
        for (const gobo_pass_use *use = pass->uses; use; use = use->next)
            check_input(pass->node, "it reads", use->resource);
    }
    check_input(build->host, "the graph's output is", build->output);
}
