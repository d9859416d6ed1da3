/* The embedding API's questions about the draft and the running graph. */
#include "renderer/renderer.h"

#include "base/folder.h"
#include "graph/opener.h"
#include "graph/report/report.h"

#include <gobo/report.h>

void gobo_renderer_stats(const gobo_renderer *renderer, gobo_stats *theirs)
{
    const gobo_engine *engine = &renderer->engine;
    const gobo_build *build = renderer->builder.live;
    gobo_stats stats = {
        .device = engine->device->properties.deviceName,
        .last_refusal =
            *renderer->swaps.last_refusal.message ? renderer->swaps.last_refusal.message : NULL,
        .cpu_ms = engine->cpu_ms,
        .gpu_ms = engine->gpu_ms,
        .last_swap_ms = renderer->swaps.last_ms,
        .swaps_accepted = renderer->swaps.accepted,
        .swaps_refused = renderer->swaps.refused,
        .recoveries = renderer->swaps.recoveries,
        .gpu_objects = engine->device->live_objects,
        .validation_messages = engine->device->validation_messages,
    };
    if (build) {
        stats.pass_count = build->order_count;
        stats.transient_bytes = build->plan->heap_bytes;
        stats.peak_live_bytes = build->plan->peak_live_bytes;
        stats.unaliased_bytes = build->plan->unaliased_bytes;
        stats.build_ms = build->build_ms;
    }
    gobo_struct_write(theirs, &stats, sizeof stats);
}

bool gobo_renderer_pass_stats(const gobo_renderer *renderer, uint32_t index,
                              gobo_pass_stats *theirs)
{
    const gobo_build *build = renderer->builder.live;
    if (!build || index >= build->order_count)
        return false;
    const gobo_build_pass *pass = build->order[index];
    gobo_pass_stats stats = {sizeof stats,
                             build->plan->states[index] != GOBO_PLAN_RUNS,
                             pass->name,
                             pass->node->top->task.name,
                             pass->gpu_ms,
                             pass->cpu_ms,
                             pass->gpu_start_ms,
                             pass->cpu_start_ms,
                             gobo_build_fused_into(build, index)};
    gobo_struct_write(theirs, &stats, sizeof stats);
    return true;
}

char *gobo_renderer_report(const gobo_renderer *renderer, uint32_t format, gobo_error *error)
{
    static gobo_report_writer *const writers[] = {
        [GOBO_REPORT_TEXT] = gobo_report_text,
        [GOBO_REPORT_JSON] = gobo_report_json,
        [GOBO_REPORT_DOT] = gobo_report_dot,
    };
    const gobo_build *build = renderer->builder.live;
    if (format > GOBO_REPORT_DOT)
        gobo_error_as(error, BAD_VALUE, "a report's format is text, JSON or DOT");
    else if (!build || !build->plan->derived)
        gobo_error_as(error, WRONG_PHASE,
                      "cannot describe the graph: it has not rendered a frame yet");
    else
        return gobo_report_write(build, writers[format], error);
    return NULL;
}

const char *gobo_graph_task_type(const gobo_renderer *renderer, const char *task)
{
    const gobo_entry *entry = gobo_document_find(renderer->draft.document, task);
    return entry ? entry->type : NULL;
}

bool gobo_graph_task_tables(const gobo_renderer *renderer, const char *task, gobo_tables *theirs)
{
    const gobo_build *build = renderer->builder.live;
    const gobo_node *node = build ? gobo_names_find(&build->by_name, task) : NULL;
    if (!node)
        return false;
    gobo_tables tables = gobo_interface_tables(&node->rows);
    gobo_struct_write(theirs, &tables, sizeof tables);
    return true;
}

bool gobo_graph_uses_texture(const gobo_renderer *renderer, const char *name)
{
    const gobo_build *build = renderer->builder.live;
    const gobo_res *texture = build ? gobo_names_find(&build->sources, name) : NULL;
    return texture && build->plan->spans[texture->index].first_pass != GOBO_PLAN_NONE;
}

void gobo_graph_past(const gobo_renderer *renderer, gobo_past *theirs)
{
    gobo_build *build = renderer->builder.live;
    gobo_past past = build ? gobo_build_past(build) : (gobo_past){0};
    gobo_struct_write(theirs, &past, sizeof past);
}

bool gobo_graph_has_history(const gobo_renderer *renderer)
{
    gobo_past past = {sizeof past};
    gobo_graph_past(renderer, &past);
    return past.flags || past.frames || past.seconds > 0;
}

void gobo_graph_list_files(const gobo_renderer *renderer,
                           void (*each)(void *user, const char *path), void *user)
{
    const gobo_build *build = renderer->builder.live;
    if (build && build->document->path)
        each(user, build->document->path);
    for (uint32_t i = 0; build && i < build->nodes.count; i++) {
        const gobo_instance *instance = build->nodes.items[i]->instance;
        if (instance && gobo_stamp_of(instance->type->library->path).kind == GOBO_STAMP_FILE)
            each(user, instance->type->library->path);
        for (uint32_t j = 0; instance && j < instance->files.count; j++)
            each(user, instance->files.items[j]);
        const gobo_tracks *tracks = &build->nodes.items[i]->tracks;
        for (uint32_t j = 0; j < tracks->count; j++) {
            const gobo_track *track = &tracks->items[j];
            for (uint32_t k = 0; track->param->type == GOBO_PARAM_FILE && k < track->count; k++)
                each(user, track->keys[k].value.text);
        }
    }
}

const char *gobo_graph_missing(const gobo_renderer *renderer, uint32_t index)
{
    const gobo_build *build = renderer->builder.live;
    for (uint32_t i = 0; build && i < build->tasks.count; i++)
        if (build->tasks.items[i]->type->stands_in && !index--)
            return build->tasks.items[i]->type->vtable.doc;
    return NULL;
}

const char *gobo_graph_file_type(const gobo_renderer *renderer, const char *path, gobo_error *error)
{
    gobo_opening opening;
    return gobo_opener_find(gobo_modules_catalog(renderer->modules),
                            &renderer->engine.runtime.calls->frame, path, &opening, error)
               ? opening.type->vtable.id
               : NULL;
}
