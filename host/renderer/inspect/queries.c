/* The inspection extension's view of the build that its caller belongs to. */
#include "renderer/inspect/inspect.h"

#include "renderer/build/previews.h"

#include <gobo/edit.h>

#include <stdlib.h>
#include <string.h>

static const gobo_build *build_of(gobo_task *task, const char *call)
{
    return gobo_inspect_caller(task, call) ? gobo_node_of(task)->build : NULL;
}

static void get_graph(gobo_task *task, gobo_inspect_graph *graph)
{
    const gobo_renderer *renderer = gobo_inspect_caller(task, "graph");
    gobo_inspect_graph ours = {.device = ""};
    if (renderer) {
        const gobo_build *build = gobo_node_of(task)->build;
        ours = (gobo_inspect_graph){
            .swaps_accepted = renderer->swaps.accepted,
            .device = renderer->engine.device->properties.deviceName,
            .output = build->document->output,
            .refusal =
                *renderer->swaps.last_refusal.message ? renderer->swaps.last_refusal.message : NULL,
            .heap_bytes = build->plan->heap_bytes,
            .peak_live_bytes = build->plan->peak_live_bytes,
            .unaliased_bytes = build->plan->unaliased_bytes,
            .cpu_ms = renderer->engine.cpu_ms,
            .gpu_ms = renderer->engine.gpu_ms,
            .build_ms = build->build_ms,
            .file = renderer->draft.document->path,
            .claims_keys =
                gobo_graph_reads_input(renderer) && renderer->inspect->graph.keyboard_claimed,
            .build = build->serial,
        };
    }
    gobo_struct_write(graph, &ours, sizeof ours);
}

static gobo_bool get_type(gobo_task *task, uint32_t index, gobo_inspect_type *info)
{
    const gobo_renderer *renderer = gobo_inspect_caller(task, "type");
    const gobo_catalog *catalog = renderer ? gobo_modules_catalog(renderer->modules) : NULL;
    if (!catalog || index >= catalog->count)
        return false;
    const gobo_type *type = catalog->types[index];
    gobo_inspect_type ours = {
        .is_overlay = type->vtable.extension && type->vtable.extension(GOBO_EXT_OVERLAY),
        .id = type->vtable.id,
        .doc = type->vtable.doc ? type->vtable.doc : "",
        .stage = type->vtable.stage,
        .plugin = type->library->plugin.name,
        .version = type->library->plugin.version,
        .file = type->library->path,
        .tables = gobo_interface_tables(&type->rows),
    };
    gobo_struct_write(info, &ours, sizeof ours);
    return true;
}

/* The document's tasks come first among a build's. */
static const gobo_node *task_at(gobo_task *task, uint32_t index, const char *call)
{
    const gobo_build *build = build_of(task, call);
    const gobo_node *node = build && index < build->tasks.count ? build->tasks.items[index] : NULL;
    return node && node->entry ? node : NULL;
}

/* What needs no build is set in the draft alone, whose entries are those of the build unless it has
 * been edited since. */
static const gobo_entry *draft_entry(const gobo_build *build, const gobo_entry *entry)
{
    const gobo_document *draft = gobo_renderer_of(build->runtime)->draft.document;
    size_t index = (size_t)(entry - build->document->entries.items);
    return index < draft->entries.count && draft->entries.items[index].id == entry->id
               ? &draft->entries.items[index]
               : entry;
}

static gobo_bool get_task(gobo_task *task, uint32_t index, gobo_inspect_task *info)
{
    const gobo_node *node = task_at(task, index, "task");
    if (!node)
        return false;
    gobo_inspect_task ours = {
        .disabled = node->disabled,
        .name = node->task.name,
        .type = node->type->vtable.id,
        .doc = node->type->vtable.doc ? node->type->vtable.doc : "",
        .stage = node->stage ? node->stage->name : NULL,
        .tables = gobo_interface_tables(&node->rows),
        .flags = (node->is_in_chain ? GOBO_TASK_IN_CHAIN : 0u) |
                 (gobo_previews_can_wipe(node) ? GOBO_TASK_CAN_WIPE : 0u) |
                 (gobo_subgraph_of(node) ? GOBO_TASK_SUBGRAPH : 0u) |
                 (node->type->stands_in ? GOBO_TASK_MISSING : 0u),
    };
    if (gobo_subgraph_of(node) && gobo_subgraph_of(node)->doc)
        ours.doc = gobo_subgraph_of(node)->doc;
    memcpy(ours.thumbnail, node->thumbnail, sizeof ours.thumbnail);
    memcpy(ours.offset, draft_entry(node->build, node->entry)->offset, sizeof ours.offset);
    gobo_struct_write(info, &ours, sizeof ours);
    return true;
}

static gobo_bool get_port(gobo_task *task, uint32_t index, uint32_t port, gobo_inspect_port *info)
{
    const gobo_node *node = task_at(task, index, "port");
    if (!node || port >= node->rows.port_count)
        return false;
    gobo_inspect_port ours = {
        .resource = node->ports[port] ? node->ports[port]->index : GOBO_INSPECT_NONE,
        .source = gobo_settings_find(&node->entry->inputs, node->rows.ports[port].name),
        .is_chained = node->chained == &node->rows.ports[port],
    };
    gobo_struct_write(info, &ours, sizeof ours);
    return true;
}

static bool is_set_in(const gobo_settings *settings, const gobo_interface *rows, uint32_t param)
{
    const gobo_setting *setting = gobo_settings_named(settings, rows->params[param].name);
    return setting && !setting->unused && gobo_param_index(rows, setting->name, NULL) == param;
}

static const gobo_value *get_value(gobo_task *task, uint32_t index, uint32_t param,
                                   gobo_bool *is_set)
{
    const gobo_node *node = task_at(task, index, "value");
    if (!node || param >= node->rows.param_count)
        return NULL;
    *is_set = is_set_in(&draft_entry(node->build, node->entry)->params, &node->rows, param);
    return node->params[param];
}

static gobo_bool get_pass(gobo_task *task, uint32_t index, gobo_inspect_pass *info)
{
    const gobo_build *build = build_of(task, "pass");
    if (!build || index >= build->plan->input.pass_count)
        return false;
    const gobo_build_pass *pass = build->order[index];
    const gobo_node *top = pass->node->top;
    uint8_t state = build->plan->states[index];
    gobo_inspect_pass ours = {
        .kind = pass->kind,
        .flags = pass->flags,
        .state = state == GOBO_PLAN_RUNS          ? GOBO_PASS_STATE_RUNS
                 : state == GOBO_PLAN_NOT_ENABLED ? GOBO_PASS_STATE_NOT_ENABLED
                                                  : GOBO_PASS_STATE_NOT_NEEDED,
        .name = pass->name,
        .task = top->entry ? top->position : GOBO_INSPECT_NONE,
        .gpu_ms = pass->gpu_ms,
        .cpu_ms = pass->cpu_ms,
        .fused_into = gobo_build_fused_into(build, index),
    };
    gobo_struct_write(info, &ours, sizeof ours);
    return true;
}

static gobo_bool get_use(gobo_task *task, uint32_t pass, uint32_t index, gobo_inspect_use *info)
{
    const gobo_build *build = build_of(task, "use");
    const gobo_pass_use *use =
        build && pass < build->plan->input.pass_count ? build->order[pass]->uses : NULL;
    for (; use && index; index--)
        use = use->next;
    if (!use)
        return false;
    gobo_inspect_use ours = {.resource = use->resource->index,
                             .access = use->access,
                             .writes = gobo_access_writes(use->access)};
    gobo_struct_write(info, &ours, sizeof ours);
    return true;
}

static gobo_bool get_resource(gobo_task *task, uint32_t index, gobo_inspect_resource *info)
{
    const gobo_build *build = build_of(task, "resource");
    if (!build || index >= build->resources.count)
        return false;
    const gobo_res *resource = build->resources.items[index];
    const gobo_plan_span *span = &build->plan->spans[index];
    gobo_inspect_resource ours = {
        .kind = resource->kind,
        .name = resource->name,
        .meaning = resource->meaning,
        .format = resource->kind == GOBO_TEXTURE ? gobo_formats[resource->format].name : "",
        .width = resource->content[0],
        .height = resource->content[1],
        .mips = resource->mips,
        .layers = resource->layers,
        .first_pass = span->first_pass,
        .last_pass = span->last_pass,
        .heap = span->heap,
        .offset = span->offset,
        .bytes = build->plan_resources[index].bytes,
    };
    gobo_struct_write(info, &ours, sizeof ours);
    return true;
}

static uint32_t tasks_before(const gobo_build *build, const gobo_entry *stage)
{
    uint32_t count = 0;
    for (; count < build->tasks.count; count++) {
        const gobo_node *node = build->tasks.items[count];
        const gobo_entry *place = node->stage ? node->stage : node->entry;
        if (!place || place >= stage)
            break;
    }
    return count;
}

static gobo_bool get_stage(gobo_task *task, uint32_t index, gobo_inspect_stage *info)
{
    const gobo_build *build = build_of(task, "stage");
    for (uint32_t i = 0; build && i < build->document->entries.count; i++) {
        const gobo_entry *entry = &build->document->entries.items[i];
        if (entry->type || index--)
            continue;
        gobo_inspect_stage ours = {.position = tasks_before(build, entry),
                                   .name = entry->name,
                                   .input = gobo_settings_find(&entry->inputs, "input")};
        memcpy(ours.offset, draft_entry(build, entry)->offset, sizeof ours.offset);
        gobo_struct_write(info, &ours, sizeof ours);
        return true;
    }
    return false;
}

static const char *get_texture(gobo_task *task, uint32_t index)
{
    const gobo_build *build = build_of(task, "texture");
    return build && index < build->document->textures.count
               ? build->document->textures.items[index].desc.name
               : NULL;
}

static gobo_bool get_control(gobo_task *task, uint32_t index, gobo_control *control)
{
    const gobo_renderer *renderer = gobo_inspect_caller(task, "control");
    const gobo_overlay_desc *desc = renderer && renderer->inspect ? &renderer->inspect->desc : NULL;
    gobo_control ours = {.size = sizeof ours};
    if (!desc || !desc->control || !desc->control(desc->user, index, &ours))
        return false;
    gobo_struct_write(control, &ours, sizeof ours);
    return true;
}

static gobo_bool get_key(gobo_task *task, const char *owner, uint32_t index, gobo_key *key)
{
    const gobo_renderer *renderer = gobo_inspect_caller(task, "key");
    return renderer && gobo_graph_key(renderer, owner, index, key);
}

static const char *copy_tasks(gobo_task *task, const char *const *tasks)
{
    const gobo_renderer *renderer = gobo_inspect_caller(task, "copy");
    if (!renderer || !renderer->inspect)
        return "";
    gobo_editor editor = gobo_renderer_editor(renderer, NULL);
    free(renderer->inspect->copied);
    renderer->inspect->copied = gobo_edit_copy(&editor, tasks);
    return renderer->inspect->copied ? renderer->inspect->copied : "";
}

static const char *get_file_type(gobo_task *task, const char *path)
{
    const gobo_renderer *renderer = gobo_inspect_caller(task, "file_type");
    return renderer && path ? gobo_graph_file_type(renderer, path, NULL) : NULL;
}

static const char *get_note(gobo_task *task, const char *name)
{
    const gobo_renderer *renderer = gobo_inspect_caller(task, "note");
    return renderer && name ? gobo_settings_find(&renderer->draft.document->view, name) : NULL;
}

const gobo_inspect_api gobo_inspect_table = {
    .size = sizeof(gobo_inspect_api),
    .graph = get_graph,
    .type = get_type,
    .task = get_task,
    .port = get_port,
    .value = get_value,
    .pass = get_pass,
    .use = get_use,
    .resource = get_resource,
    .stage = get_stage,
    .texture = get_texture,
    .control = get_control,
    .edit = gobo_inspect_queue_edit,
    .key = get_key,
    .try_wire = gobo_inspect_try_wire,
    .copy = copy_tasks,
    .file_type = get_file_type,
    .note = get_note,
};
