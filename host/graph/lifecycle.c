/* Taking tasks through declare, record, allocated and is_ready, and into their first frame. */
#include "graph/internal.h"

#include "base/thread.h"

#include <gobo/ext/state.h>

#include <stdlib.h>
#include <string.h>

enum {
    READY_SECONDS = 10,
    MOST_STATE_BYTES = 1 << 30
};

void gobo_node_declare(gobo_node *node)
{
    if (node->declared || !gobo_node_start(node) || node->type->stands_in)
        return;
    node->declared = true;
    gobo_node_require_port_outputs(node);
    gobo_node_call(node, GOBO_PHASE_DECLARE, node->type->vtable.declare, "declare");
    for (gobo_node *child = node->first_child; child; child = child->next_sibling)
        gobo_node_declare(child);
}

/* Notes the node's first input of scene or display colour, before it can change the meaning. */
static void note_color(gobo_node *node)
{
    for (uint32_t i = 0; i < node->rows.port_count && !node->light && !node->takes_display; i++) {
        const char *meaning = node->ports[i] ? node->ports[i]->meaning : "";
        node->light = strcmp(meaning, GOBO_MEANING_SCENE_COLOR) == 0 ? node->ports[i] : NULL;
        node->takes_display = strcmp(meaning, GOBO_MEANING_DISPLAY_COLOR) == 0;
    }
}

void gobo_node_record(gobo_node *node, gobo_res *source)
{
    gobo_build *build = node->build;
    uint32_t first_pass = node->first_pass = build->passes.count;
    node->phase = GOBO_PHASE_RECORD;
    node->turn = ++build->turns;
    if (build->failed || !gobo_node_wire(node, source))
        return;
    note_color(node);
    gobo_node_check_requirements(node);
    if (!gobo_node_call(node, GOBO_PHASE_RECORD, node->type->vtable.record, "record"))
        return;
    node->recorded = true;
    for (uint32_t i = first_pass; i < build->passes.count; i++) {
        gobo_build_pass *pass = build->passes.items[i];
        if (!pass->node->type->vtable.execute && !pass->execute && !pass->is_copy &&
            pass->kind != GOBO_PASS_RASTER)
            gobo_node_fail(pass->node, "it adds pass '%s', but its type has no `execute`",
                           pass->name);
        gobo_pass_seal(pass->node, pass);
    }
    gobo_node_check_outputs(node, first_pass);
}

/* The first that is not ready, or NULL. Those before `*next` have said yes. */
static gobo_node *find_pending(gobo_build *build, uint32_t *next)
{
    for (; *next < build->nodes.count && !build->failed; ++*next) {
        gobo_node *node = build->nodes.items[*next];
        node->phase = GOBO_PHASE_READY;
        gobo_call call = gobo_node_call_of(node, "is_ready");
        gobo_call_enter(&build->runtime->calls->build, &call);
        gobo_status status = node->recorded && node->type->vtable.is_ready
                                 ? gobo_try(node->type->vtable.is_ready, &node->task)
                                 : GOBO_OK;
        gobo_call_leave(&build->runtime->calls->build);
        if (status == GOBO_PENDING)
            return node;
        if (status != GOBO_OK)
            gobo_node_fail_as(node, PLUGIN_FAILED, "`is_ready` failed, and gave no reason");
    }
    return NULL;
}

void gobo_build_await(gobo_build *build, const atomic_bool *cancel)
{
    for (uint32_t i = 0; i < build->nodes.count; i++) {
        gobo_node *node = build->nodes.items[i];
        if (node->recorded)
            gobo_node_call(node, GOBO_PHASE_ALLOCATED, node->type->vtable.allocated, "allocated");
    }
    double deadline = gobo_clock_ms() + READY_SECONDS * 1000;
    uint32_t next = 0;
    for (gobo_node *node; (node = find_pending(build, &next)); gobo_sleep_ms(1)) {
        if (cancel && *cancel)
            gobo_node_fail_as(build->host, OTHER, "the build was cancelled");
        else if (gobo_clock_ms() > deadline)
            gobo_node_fail_as(node, TIMEOUT, "it was not ready after %d s", READY_SECONDS);
    }
}

static const gobo_state_api *state_of(const gobo_node *node, gobo_state_api *api)
{
    const void *table =
        node->type->vtable.extension ? node->type->vtable.extension(GOBO_EXT_STATE) : NULL;
    gobo_struct_read(api, sizeof *api, table);
    return table ? api : NULL;
}

static void carry_state(gobo_node *node)
{
    gobo_state_api old, new;
    gobo_task *before = &node->predecessor->task;
    gobo_caller *caller = &node->runtime->calls->frame;
    gobo_call saving = gobo_node_call_of(node->predecessor, "save");
    gobo_call_enter(caller, &saving);
    bool saves = state_of(node->predecessor, &old) && old.save;
    uint64_t bytes = saves ? gobo_try_save(&old, before, NULL, 0) : 0;
    void *data = saves && bytes <= MOST_STATE_BYTES ? malloc((size_t)bytes + 1) : NULL;
    bool carried = data && gobo_try_save(&old, before, data, bytes) == bytes;
    gobo_call_leave(caller);
    if (!saves)
        return;

    gobo_call loading = gobo_node_call_of(node, "load");
    gobo_call_enter(caller, &loading);
    carried = carried && state_of(node, &new) &&
              new.load &&gobo_try_load(&new, &node->task, old.version, data, bytes) == GOBO_OK &&
              !*node->failed;
    gobo_call_leave(caller);
    free(data);
    if (!carried)
        gobo_logger_say(
            &node->runtime->logger, GOBO_LOG_WARNING,
            "task '%s' (%s) could not take over its saved state of version %u, which is reset%s%s",
            node->task.name, node->type->vtable.id, old.version, *node->failed ? ": " : "",
            *node->failed ? node->error->message : "");
    *node->failed = false;
}

void gobo_build_begin_running(gobo_build *build, bool *failed, gobo_error *error)
{
    for (uint32_t i = 0; i < build->nodes.count; i++) {
        gobo_node *node = build->nodes.items[i];
        node->phase = GOBO_PHASE_FRAME;
        node->failed = failed;
        node->error = error;
        if (node->instance)
            node->owned = &node->instance->owned;
        *failed = false;
        if (node->predecessor)
            carry_state(node);
        node->predecessor = NULL;
    }
    build->previous = NULL;
    build->changed_file_count = 0;
}
