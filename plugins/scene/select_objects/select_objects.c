/* Keeps the objects of a list that a query chooses by name or by `extras`. */
#include <gobo/ext/scene.h>

enum {
    OBJECTS,
    OUTPUT
};
static const gobo_port ports[] = {
    {.name = "objects", .doc = "The list to choose from", .kind = GOBO_OBJECTS},
    {.name = "output",
     .doc = "Those that are chosen",
     .kind = GOBO_OBJECTS,
     .flags = GOBO_PORT_OUTPUT},
};

enum {
    QUERY,
    AS_SCENE
};
static const gobo_param params[] = {
    {.name = "query",
     .doc = "Terms between commas, such as Tree*, material=Leaf, extras.wind or !Ground",
     .type = GOBO_PARAM_STRING,
     .initial = "*"},
    {.name = "as_scene",
     .doc = "Later tasks see only these objects, with no wiring",
     .type = GOBO_PARAM_BOOL,
     .initial = "false",
     .flags = GOBO_PARAM_REBUILD},
};

static gobo_status record(gobo_task *task)
{
    static const uint64_t unchanging = 0;
    gobo_resolve(task, OUTPUT,
                 gobo_add_list(task, .name = "chosen", .source = gobo_input(task, OBJECTS),
                               .select = gobo_text(task, QUERY), .version = &unchanging,
                               .flags = gobo_int(task, AS_SCENE) ? GOBO_LIST_AS_SCENE : 0));
    return GOBO_OK;
}

GOBO_PLUGIN(.name = "select_objects", .version = "1.0",
            .required_extensions = GOBO_NAMES(GOBO_EXT_SCENE),
            .types = GOBO_TYPES(GOBO_TASK_TYPE(
                    .id = "select_objects", .stage = GOBO_STAGE_BEFORE_SCENE,
                    .doc = "Keeps the objects of a list that have certain names or extras",
                    .tables = GOBO_TABLES(GOBO_PORTS(ports), GOBO_PARAMS(params)),
                    .record = record)))
