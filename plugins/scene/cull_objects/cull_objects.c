/* Keeps the objects of a list that a camera can see. The scene extension does the culling, on the
 * GPU where there are many, so this task only says what it wants and needs no `execute`. */
#include <gobo/ext/scene.h>

enum {
    OBJECTS,
    CAMERA,
    OUTPUT
};
static const gobo_port ports[] = {
    {.name = "objects", .doc = "The list to choose from", .kind = GOBO_OBJECTS},
    {.name = "camera", .doc = "Whose view they must touch", .kind = GOBO_CAMERA},
    {.name = "output",
     .doc = "Those that are left",
     .kind = GOBO_OBJECTS,
     .flags = GOBO_PORT_OUTPUT},
};

static const char *const kind_names[] = {"all",          "solid",   "opaque", "masked",
                                         "transmissive", "blended", NULL};
static const uint32_t kinds[] = {0,
                                 GOBO_KIND_SOLID,
                                 GOBO_KIND_OPAQUE,
                                 GOBO_KIND_MASKED,
                                 GOBO_KIND_TRANSMISSIVE,
                                 GOBO_KIND_BLENDED};

enum {
    KEEP
};
static const gobo_param params[] = {
    {.name = "keep",
     .doc = "The kind of object to keep; solid is opaque and masked",
     .type = GOBO_PARAM_ENUM,
     .choices = kind_names,
     .initial = "all",
     .flags = GOBO_PARAM_REBUILD},
};

static gobo_status record(gobo_task *task)
{
    gobo_resource camera = gobo_input(task, CAMERA);
    gobo_resolve(task, OUTPUT,
                 gobo_add_list(task, .name = "visible", .source = gobo_input(task, OBJECTS),
                               .filter.kinds = kinds[gobo_int(task, KEEP)], .cameras = &camera,
                               .camera_count = 1));
    return GOBO_OK;
}

GOBO_PLUGIN(.name = "cull_objects", .version = "1.0",
            .required_extensions = GOBO_NAMES(GOBO_EXT_SCENE),
            .types = GOBO_TYPES(
                GOBO_TASK_TYPE(.id = "cull_objects",
                               .doc = "Keeps the objects of a list that a camera can see",
                               .tables = GOBO_TABLES(GOBO_PORTS(ports), GOBO_PARAMS(params)),
                               .record = record)))
