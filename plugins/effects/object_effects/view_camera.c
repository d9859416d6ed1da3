/* The view without its jitter, or one eye of a stereo pair. */
#include "object_effects.h"

#include <gobo/camera.h>

enum {
    OUTPUT
};

static const gobo_port ports[] = {
    {.name = "output", .doc = "The camera", .kind = GOBO_CAMERA, .flags = GOBO_PORT_OUTPUT},
};

enum {
    SHIFT,
    CONVERGENCE
};

static const gobo_param params[] = {
    {.name = "shift", .doc = "How far to the right of the view it stands", .initial = "0"},
    {.name = "convergence",
     .doc = "The distance at which it sees what the view does; 0: infinity",
     .initial = "0",
     .max = 1e9},
};

enum {
    PASS_ENABLED,
    PASS_DISABLED
};

static gobo_status record(gobo_task *task)
{
    gobo_resource camera = task->graph->add_camera(task, "camera");
    gobo_resolve(task, OUTPUT, camera);
    for (uint32_t id = PASS_ENABLED; id <= PASS_DISABLED; id++) {
        gobo_pass pass = gobo_add_pass(task, .kind = GOBO_PASS_CPU, .id = id,
                                       .flags = id == PASS_DISABLED ? GOBO_PASS_WHEN_DISABLED : 0);
        gobo_use(task, pass, .access = GOBO_WRITE, .resource = camera);
    }
    return GOBO_OK;
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t id)
{
    gobo_camera_block camera = gobo_camera_steady(task->camera);
    float shift = id == PASS_ENABLED ? gobo_float(task, SHIFT) : 0;
    float convergence = gobo_float(task, CONVERGENCE);
    camera.view[12] -= shift;
    if (convergence > 0 && !camera.orthographic)
        gobo_camera_shift(&camera, shift * camera.projection[0] / (2 * convergence), 0);
    cmd->api->set_camera(cmd, gobo_output(task, OUTPUT), &camera);
}

const gobo_task_type view_camera_type = {
    .size = sizeof(gobo_task_type),
    .id = "view_camera",
    .doc = "A camera that follows the view without its jitter, and can be one eye of a stereo pair",
    .stage = GOBO_STAGE_BEFORE_OPAQUE,
    .tables = GOBO_TABLES(GOBO_PORTS(ports), GOBO_PARAMS(params)),
    .record = record,
    .execute = execute,
};
