/* How much past a build's picture depends on. A task that reads another's result needs its own
 * past on top of that task's, so the answer is the longest chain through the passes. */
#include "graph/build.h"

#include <math.h>

enum {
    UNSTATED_FRAMES = 16
};

static void take_longer(gobo_past *past, const gobo_past *other)
{
    past->flags |= other->flags;
    past->frames = GOBO_MAX(past->frames, other->frames);
    past->seconds = fmaxf(past->seconds, other->seconds);
}

static gobo_past sum(gobo_past a, const gobo_past *b)
{
    a.flags |= b->flags;
    a.frames = (uint32_t)GOBO_MIN((uint64_t)a.frames + b->frames, INT32_MAX);
    a.seconds += b->seconds;
    return a;
}

static bool carries_state(const gobo_build_pass *pass)
{
    for (const gobo_pass_use *use = pass->uses; use; use = use->next) {
        bool updates = gobo_access_writes(use->access) && use->access != GOBO_COPY_TARGET &&
                       !(use->flags & (GOBO_USE_OVERWRITE | GOBO_USE_CLEAR)) &&
                       !(pass->flags & GOBO_PASS_CONDITIONAL);
        if (use->resource->origin == GOBO_ORIGIN_PREVIOUS ||
            (use->resource->keep == GOBO_KEEP_PERSISTENT && updates))
            return true;
    }
    return false;
}

static gobo_past past_of_task(gobo_node *node, bool keeps_state)
{
    gobo_past past = {sizeof past};
    gobo_past_api api;
    gobo_call call = gobo_node_call_of(node, GOBO_EXT_PAST);
    gobo_call_enter(&node->runtime->calls->frame, &call);
    gobo_struct_read(&api, sizeof api,
                     node->type->vtable.extension ? node->type->vtable.extension(GOBO_EXT_PAST)
                                                  : NULL);
    if (api.get && !node->top->disabled && !node->is_off)
        gobo_try_past(&api, &node->task, &past);
    else if (keeps_state)
        past = (gobo_past){sizeof past, GOBO_PAST_ALL, UNSTATED_FRAMES};
    gobo_call_leave(&node->runtime->calls->frame);
    past.seconds = fmaxf(past.seconds, 0);
    return past;
}

/* Gives each top-level task the sum of what it and its sub-tasks need. */
static void ask_tasks(gobo_build *build)
{
    for (uint32_t i = 0; i < build->nodes.count; i++)
        build->nodes.items[i]->past = build->nodes.items[i]->inherited_past = (gobo_past){0};
    for (uint32_t i = 0; i < build->order_count; i++)
        if (gobo_build_pass_may_run(build, i) && carries_state(build->order[i]))
            build->order[i]->node->past.flags = GOBO_PAST_ALL;
    for (uint32_t i = 0; i < build->nodes.count; i++) { /* a parent comes before its sub-tasks */
        gobo_node *node = build->nodes.items[i];
        gobo_past past = node->recorded ? past_of_task(node, node->past.flags) : (gobo_past){0};
        node->top->past = node == node->top ? past : sum(node->top->past, &past);
    }
}

gobo_past gobo_build_past(gobo_build *build)
{
    static const gobo_past one_frame = {.frames = 1};
    gobo_past longest = {sizeof longest};
    gobo_runtime_claim_thread(build->runtime);
    ask_tasks(build);
    for (uint32_t i = 0; i < build->resources.count; i++)
        build->resources.items[i]->writer = NULL;
    for (uint32_t i = 0; i < build->order_count; i++) {
        if (!gobo_build_pass_may_run(build, i))
            continue;
        gobo_node *task = build->order[i]->node->top;
        for (const gobo_pass_use *use = build->order[i]->uses; use; use = use->next) {
            gobo_res *resource = use->resource;
            if (resource->writer && resource->writer != task) {
                gobo_past before = sum(resource->writer->inherited_past, &resource->writer->past);
                take_longer(&task->inherited_past, &before);
            }
            if (resource->origin == GOBO_ORIGIN_PREVIOUS &&
                (resource->node == build->host || gobo_subgraph_of(resource->node)))
                longest.flags |= GOBO_PAST_ALL; /* the graph's own wiring may feed it back */
            if (gobo_access_writes(use->access))
                resource->writer = task;
            else if (gobo_text_equal(resource->meaning, GOBO_MEANING_VELOCITY))
                take_longer(&task->inherited_past, &one_frame);
        }
        gobo_past total = sum(task->inherited_past, &task->past);
        take_longer(&longest, &total);
    }
    return longest;
}
