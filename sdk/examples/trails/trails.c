/* A task with history: whatever moves leaves a trail. The host keeps the texture through a swap,
 * and the task saves the one number of its own. */
#include <gobo/effect.h>
#include <gobo/ext/past.h>
#include <gobo/ext/state.h>

#include "trails.comp.h"

#include <math.h>

enum {
    PREVIOUS_SLOT = GOBO_EFFECT_NEXT,
    NEXT_SLOT
};
enum {
    PERSISTENCE
};
enum {
    STATE_VERSION = 1
};

static const gobo_port ports[] = {GOBO_EFFECT_PORTS};

static const gobo_param params[] = {
    [PERSISTENCE] = {.name = "persistence",
                     .doc = "How much of the past each frame keeps",
                     .initial = "0.8",
                     .max = 1},
};

typedef struct state {
    uint32_t frames; /* in the history so far */
} state;

typedef struct build {
    gobo_resource previous;
} build;

static gobo_status record(gobo_task *task)
{
    build *made = task->build;
    gobo_resource history =
        gobo_add_texture(task, .name = "history", .like = gobo_input(task, GOBO_EFFECT_SOURCE),
                         .format = GOBO_FORMAT_RGBA16F, .keep = GOBO_KEEP_HISTORY);
    made->previous = gobo_previous(task, history);

    /* The output is a texture apart, so that later tasks may draw on it. */
    gobo_pass pass = gobo_effect_record(task, &trails_comp, GOBO_COUNT(ports));
    gobo_read(task, pass, PREVIOUS_SLOT, made->previous);
    gobo_overwrite(task, pass, NEXT_SLOT, history);
    return GOBO_OK;
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t pass)
{
    (void)pass;
    state *self = task->state;
    const build *made = task->build;
    if (gobo_info(task, made->previous).is_new || task->frame->flags & GOBO_FRAME_CUT)
        self->frames = 0;

    /* The first frames are averaged evenly, or the very first would linger. */
    float even = (float)self->frames / ((float)self->frames + 1);
    float keep = even < gobo_float(task, PERSISTENCE) ? even : gobo_float(task, PERSISTENCE);
    self->frames++;
    gobo_push(cmd, &keep);
    gobo_effect_dispatch(task, cmd);
}

static uint64_t save(gobo_task *task, void *data, uint64_t capacity)
{
    if (capacity >= sizeof(state))
        memcpy(data, task->state, sizeof(state));
    return sizeof(state);
}

static gobo_status load(gobo_task *task, uint32_t version, const void *data, uint64_t bytes)
{
    if (version != STATE_VERSION || bytes != sizeof(state))
        return gobo_fail(task, "state of version %u is unknown", version);
    memcpy(task->state, data, sizeof(state));
    return GOBO_OK;
}

/* So that a range of frames can be rendered alone: a trail fades below 1/255 in this many. */
static void get_past(gobo_task *task, gobo_past *past)
{
    float persistence = gobo_float(task, PERSISTENCE);
    if (persistence > 0.999f)
        past->flags = GOBO_PAST_ALL;
    else if (persistence > 0)
        past->frames = (uint32_t)ceilf(logf(1.0f / 255) / logf(persistence));
}

static const void *extension(const char *id)
{
    static const gobo_past_api past = {.size = sizeof past, .get = get_past};
    if (strcmp(id, GOBO_EXT_PAST) == 0)
        return &past;
    static const gobo_state_api saved = {sizeof saved, STATE_VERSION, save, load};
    return strcmp(id, GOBO_EXT_STATE) == 0 ? &saved : NULL;
}

GOBO_PLUGIN(.name = "trails", .version = "1.0",
            .types = GOBO_TYPES(
                GOBO_TASK_TYPE(.id = "trails", .doc = "Leaves trails behind what moves",
                               .stage = GOBO_STAGE_AFTER_TONEMAP,
                               .tables = GOBO_TABLES(GOBO_PORTS(ports), GOBO_PARAMS(params)),
                               .state_size = sizeof(state), .build_size = sizeof(build),
                               .record = record, .execute = execute, .extension = extension)))
