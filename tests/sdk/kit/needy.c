/* A plugin that says whose it is, and needs a helper library and the plugin `clear`. */
#include <gobo/sdk.h>

const char *helper_color(void);

static const gobo_port ports[] = {
    {.name = "target", .doc = "What to paint"},
    {.name = "output", .doc = "The target", .flags = GOBO_PORT_OUTPUT}};

static gobo_status record(gobo_task *task)
{
    gobo_task *clear = gobo_subtask(task, "clear", "clear");
    gobo_connect(task, clear, "target", gobo_input(task, 0));
    gobo_set(task, clear, "color", helper_color());
    gobo_resolve(task, 1, gobo_record_subtask(task, clear));
    return GOBO_OK;
}

GOBO_PLUGIN(.name = "acme.needy", .version = VERSION, .author = "Ann Other", .license = "MIT",
            .url = "https://example.com/needy", .required_plugins = GOBO_NAMES("clear >= 0.1"),
            .types = GOBO_TYPES(GOBO_TASK_TYPE(.id = "green", .doc = "Paints it green",
                                               .stage = GOBO_STAGE_AFTER_TONEMAP,
                                               .tables = GOBO_TABLES(GOBO_PORTS(ports)),
                                               .record = record)))
