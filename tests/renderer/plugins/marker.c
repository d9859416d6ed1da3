/* Paints its source's red, MARKER_VERSION / 8 in green, and an own texture's 0.25 in blue. It keeps
 * a history texture and reads a texel back, so that a build and a frame have those to lose. */
#include <gobo/effect.h>

#include "marker.comp.h"

enum {
    OWN_SLOT = GOBO_EFFECT_NEXT,
    HISTORY_SLOT,
    PREVIOUS_SLOT,
    VERSION_SLOT,
};

enum {
    PAINT,
    READ_BACK
};

static const gobo_port ports[] = {GOBO_EFFECT_PORTS};

static gobo_status init(gobo_task *task)
{
    static const float texel = 0.25f;
    gobo_resource *own = task->state;
    *own = gobo_create_texture(task, .name = "own", .format = GOBO_FORMAT_R32F, .width = 1,
                               .height = 1, .data = &texel);
    return GOBO_OK;
}

static gobo_status record(gobo_task *task)
{
    gobo_resource history = gobo_add_texture(task, .name = "history", .keep = GOBO_KEEP_HISTORY);
    gobo_pass paint = gobo_effect_record(task, &marker_comp, GOBO_COUNT(ports));
    gobo_read(task, paint, OWN_SLOT, *(gobo_resource *)task->state);
    gobo_overwrite(task, paint, HISTORY_SLOT, history);
    gobo_read(task, paint, PREVIOUS_SLOT, gobo_previous(task, history));
    gobo_pass read = gobo_add_pass(task, .name = "read back", .kind = GOBO_PASS_TRANSFER,
                                   .id = READ_BACK, .flags = GOBO_PASS_SIDE_EFFECT);
    gobo_use(task, read, .access = GOBO_COPY_SOURCE,
             .resource = gobo_output(task, GOBO_EFFECT_OUTPUT));
    return GOBO_OK;
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t pass)
{
    if (pass == READ_BACK) {
        cmd->api->read_back(
            cmd, GOBO_REGION(gobo_output(task, GOBO_EFFECT_OUTPUT), .width = 1, .height = 1), 0);
        return;
    }
#ifdef MARKER_CRASHES
    __builtin_trap();
#endif
    const float version[4] = {MARKER_VERSION / 8.0f};
    gobo_bind_data(cmd, VERSION_SLOT, version, sizeof version);
    gobo_effect_dispatch(task, cmd);
}

static void event(gobo_task *task, uint32_t id, const gobo_event *texel)
{
    (void)id;
    if (!texel->bytes)
        gobo_fail(task, "an empty readback");
}

GOBO_PLUGIN(.name = "marker",
            .types = GOBO_TYPES(GOBO_TASK_TYPE(.id = "marker", .doc = "Paints its version",
                                               .stage = GOBO_STAGE_AFTER_TONEMAP,
                                               .tables = GOBO_TABLES(GOBO_PORTS(ports)),
                                               .state_size = sizeof(gobo_resource), .init = init,
                                               .record = record, .execute = execute,
                                               .event = event)))
