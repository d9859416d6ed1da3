/* The cheapest plugin that shows in a picture: it has no shader, and sets the pixel of its lane to
 * (version, mark, 0, 1). */
#include "lane.h"

#include <gobo/sdk.h>

#include <stdlib.h>

enum {
    LATE_FRAME = 10 /* past the probe's */
};

static const volatile lane_recipe recipe = {LANE_MARK};

static const gobo_port ports[] = {
    {.name = "target", .doc = "A row of pixels"},
    {.name = "output", .doc = "The same", .flags = GOBO_PORT_OUTPUT},
};
static const gobo_param params[] = {{.name = "mark", .doc = "Goes to green", .max = 1e7f}};

static gobo_status record(gobo_task *task)
{
    gobo_pass pass = gobo_add_pass(task, .kind = GOBO_PASS_TRANSFER, .name = "paint");
    gobo_use(task, pass, .access = GOBO_COPY_TARGET, .resource = gobo_input(task, 0));
    gobo_resolve(task, 1, gobo_input(task, 0));
    return GOBO_OK;
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t pass)
{
    (void)pass;
    uint32_t *frames = task->state;
    if (recipe.fault == LANE_FAILS)
        gobo_fail(task, "this build is bad");
    if (recipe.fault == LANE_CRASHES ||
        (recipe.fault == LANE_CRASHES_LATER && ++*frames == LATE_FRAME))
        abort();
    const float color[4] = {(float)recipe.version, gobo_float(task, 0), 0, 1};
    gobo_region from = {0};
    void *bytes = cmd->api->upload(cmd, sizeof color, &from);
    if (!bytes)
        return;
    memcpy(bytes, color, sizeof color);
    cmd->api->copy(cmd, &from,
                   GOBO_REGION(gobo_input(task, 0), .x = recipe.lane, .width = 1, .height = 1));
}

static char name[] = "lane_0";
static const gobo_task_type type = {.size = sizeof type,
                                    .id = name,
                                    .doc = "Paints its version",
                                    .tables = GOBO_TABLES(GOBO_PORTS(ports), GOBO_PARAMS(params)),
                                    .state_size = sizeof(uint32_t),
                                    .record = record,
                                    .execute = execute};
static gobo_plugin plugin = {.size = sizeof plugin, .name = name, .types = GOBO_TYPES(&type)};

const gobo_plugin *gobo_plugin_entry(uint32_t host_abi)
{
    name[sizeof name - 2] = (char)('0' + recipe.lane);
    plugin.required_abi = recipe.fault == LANE_NEWER_ABI ? host_abi + 1 : 0;
    return &plugin;
}
