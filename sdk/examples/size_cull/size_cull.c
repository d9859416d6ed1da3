/* Culling of your own: a compute shader drops what is out of view or too small to matter. The task
 * has the ports of cull_objects, and size_cull.json is the default graph with it in that place. */
#include <gobo/ext/scene.h>

#include "size_cull.comp.h"

enum {
    OBJECTS,
    CAMERA,
    OUTPUT
};
enum {
    PIXELS
};
enum {
    VISIBLE_SLOT = 0,
    GROUP_SIZE = 64 /* the shader's local_size_x */
};

/* Unwired, a list is the scene's objects and a camera is the view. */
static const gobo_port ports[] = {
    [OBJECTS] = {.name = "objects", .doc = "The list to choose from", .kind = GOBO_OBJECTS},
    [CAMERA] = {.name = "camera", .doc = "Whose view they must touch", .kind = GOBO_CAMERA},
    [OUTPUT] = {.name = "output",
                .doc = "Those that are left, and all blended ones",
                .kind = GOBO_OBJECTS,
                .flags = GOBO_PORT_OUTPUT},
};

static const gobo_param params[] = {
    [PIXELS] = {.name = "pixels",
                .doc = "Drops an object whose box is both narrower and lower than this",
                .initial = "2",
                .max = 10000},
};

typedef struct build {
    const gobo_scene_api *scene;
    uint32_t groups;
} build;

static gobo_status record(gobo_task *task)
{
    build *made = task->build;
    made->scene = gobo_scene_of(task);

    /* A word for each object. If the scene outgrows the capacity, the host records again. */
    uint32_t capacity = made->scene->shape(task)->object_capacity;
    made->groups = (capacity + GROUP_SIZE - 1) / GROUP_SIZE;
    gobo_resource visible =
        gobo_add_buffer(task, .name = "visible", .bytes = capacity * sizeof(uint32_t));

    /* The objects' boxes need no declaration: including <gobo/scene.glsl> is enough. */
    gobo_pass pass = gobo_add_pass(task, .kind = GOBO_PASS_COMPUTE);
    gobo_use(task, pass, .access = GOBO_READ, .resource = gobo_input(task, CAMERA));
    gobo_overwrite(task, pass, VISIBLE_SLOT, visible);
    gobo_add_pipeline(task, pass, .compute = &size_cull_comp);

    gobo_resource kept = gobo_add_list(task, .name = "kept", .source = gobo_input(task, OBJECTS),
                                       .visible = visible);
    gobo_resolve(task, OUTPUT, kept);
    return GOBO_OK;
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t pass)
{
    (void)pass;
    const build *made = task->build;

    /* An object can reach beyond its box, if a material moves its vertices as wind does. */
    struct {
        float pixels, margin;
    } settings = {gobo_float(task, PIXELS), made->scene->state(task)->displacement};
    gobo_push(cmd, &settings);
    cmd->api->bind_camera(cmd, gobo_input(task, CAMERA)); /* the shader's gobo_camera */
    cmd->api->dispatch(cmd, made->groups, 1, 1);
}

GOBO_PLUGIN(.name = "size_cull", .version = "1.0",
            .required_extensions = GOBO_NAMES(GOBO_EXT_SCENE),
            .types = GOBO_TYPES(GOBO_TASK_TYPE(
                    .id = "size_cull", .doc = "Keeps the objects that are in view and large enough",
                    .tables = GOBO_TABLES(GOBO_PORTS(ports), GOBO_PARAMS(params)),
                    .build_size = sizeof(build), .record = record, .execute = execute)))
