/* The host's and the graph's tables of the SDK, and their smaller entries. */
#include "graph/internal.h"

#include "graph/task_files.h"

static void say(gobo_task *task, uint32_t level, const char *message)
{
    gobo_logger_say(&gobo_node_of(task)->runtime->logger, GOBO_MIN(level, GOBO_LOG_ERROR), "%s: %s",
                    task->name, message ? message : "");
}

static gobo_status fail_with(gobo_task *task, uint32_t code, const char *message)
{
    gobo_node_fail_code(gobo_node_of(task), code && code <= UINT8_MAX ? code : GOBO_ERROR_OTHER,
                        "%s", message ? message : "it failed");
    return GOBO_FAILED;
}

static gobo_status fail(gobo_task *task, const char *message)
{
    return fail_with(task, GOBO_ERROR_PLUGIN_FAILED, message);
}

static const gobo_value *param(gobo_task *task, uint32_t index)
{
    static const gobo_value none = {.text = ""};
    gobo_node *node = gobo_node_of(task);
    if (index < node->value_count)
        return gobo_node_value(node, index);
    gobo_node_fail(node, "it asked for parameter %u, but has %u", index, node->value_count);
    return &none;
}

/* The instance that is being set up, which `open` does not have. */
static gobo_instance *new_instance(gobo_node *node, const char *call)
{
    if (gobo_node_may(node, GOBO_PHASE_SETUP, call) && !node->instance)
        gobo_node_fail_as(node, WRONG_PHASE, "%s cannot be called during open", call);
    return *node->failed ? NULL : node->instance;
}

static void describe(gobo_task *task, const gobo_tables *tables)
{
    gobo_node *node = gobo_node_of(task);
    gobo_instance *instance = new_instance(node, "describe");
    gobo_error error;
    if (!instance)
        return;
    if (instance->described
            ? !gobo_error_as(&error, PLUGIN_MISUSE, "it was called before")
            : !gobo_interface_extend(&instance->rows, tables, &instance->arena, &error)) {
        gobo_node_fail_code(node, gobo_error_code(&error), "describe: %s", error.message);
        return;
    }
    instance->described = true;
    node->rows = instance->rows;
    gobo_node_read_params(node, true);
}

static void *allocate(gobo_task *task, uint64_t bytes)
{
    gobo_node *node = gobo_node_of(task);
    if (!gobo_node_may(
            node, GOBO_PHASE_SETUP | GOBO_PHASE_DECLARE | GOBO_PHASE_RECORD | GOBO_PHASE_ALLOCATED,
            "alloc"))
        return NULL;
    gobo_call_progress(&node->runtime->calls->build);
    void *memory = gobo_arena_alloc(node->lasting, (size_t)bytes, 1);
    if (!memory)
        gobo_node_fail_memory(node);
    return memory;
}

static void request_build(gobo_task *task)
{
    gobo_node *node = gobo_node_of(task);
    if (gobo_node_may(node, GOBO_PHASE_FRAME, "request_build"))
        node->runtime->build_requested = true;
}

static void subscribe(gobo_task *task, uint32_t event, uint32_t id)
{
    gobo_node *node = gobo_node_of(task);
    if (!gobo_node_may(node, GOBO_PHASE_DECLARE | GOBO_PHASE_RECORD, "subscribe"))
        return;
    if (event < GOBO_EVENT_FRAME || event > GOBO_EVENT_READBACK)
        gobo_node_fail(node, "subscribe: %u is no GOBO_EVENT_*", event);
    else if (!node->type->vtable.event)
        gobo_node_fail(node, "it subscribes, but its type has no `event`");
    else
        (void)GOBO_NODE_PUSH(node, node->build->subscriptions,
                             (gobo_subscription){node, event, id});
}

static void require_jitter(gobo_task *task)
{
    gobo_node *node = gobo_node_of(task);
    if (gobo_node_may(node, GOBO_PHASE_DECLARE, "require_jitter"))
        node->top->jitter |= !node->is_off;
}

static gobo_bool is_enabled(gobo_task *task)
{
    return !gobo_node_of(task)->top->disabled && !gobo_node_of(task)->is_off;
}

const gobo_host_api gobo_host_table = {
    .size = sizeof(gobo_host_api),
    .extension = gobo_api_extension,
    .log = say,
    .fail = fail,
    .fail_with = fail_with,
    .param = param,
    .describe = describe,
    .read_file = gobo_api_read_file,
    .alloc = allocate,
    .request_build = request_build,
    .provider = gobo_api_provider,
};

const gobo_graph_api gobo_graph_table = {
    .size = sizeof(gobo_graph_api),
    .input = gobo_api_input,
    .output = gobo_api_output,
    .resolve = gobo_api_resolve,
    .find = gobo_api_find,
    .add_texture = gobo_api_add_texture,
    .add_buffer = gobo_api_add_buffer,
    .add_camera = gobo_api_add_camera,
    .import_texture = gobo_api_import_texture,
    .import_buffer = gobo_api_import_buffer,
    .previous = gobo_api_previous,
    .set_meaning = gobo_api_set_meaning,
    .add_pass = gobo_api_add_pass,
    .use = gobo_api_use,
    .add_copy = gobo_api_add_copy,
    .subscribe = subscribe,
    .require_jitter = require_jitter,
    .require_scene_output = gobo_api_require_scene_output,
    .wanted_scene_output = gobo_api_wanted_scene_output,
    .provide_scene_output = gobo_api_provide_scene_output,
    .provided_scene_output = gobo_api_provided_scene_output,
    .require_global = gobo_api_require_global,
    .provide_global = gobo_api_provide_global,
    .find_global = gobo_api_find_global,
    .subtask = gobo_api_subtask,
    .connect = gobo_api_connect,
    .set_text = gobo_api_set_text,
    .forward = gobo_api_forward,
    .record_subtask = gobo_api_record_subtask,
    .subtask_output = gobo_api_subtask_output,
    .add_value = gobo_api_add_value,
    .value = gobo_api_value,
    .is_enabled = is_enabled,
};
