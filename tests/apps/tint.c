/* An effect that mixes in red, or in its second version green, and can log the frames it sees,
 * state a past, exit, hang or crash. */
#include <gobo/effect.h>
#include <gobo/ext/past.h>

#include <stdlib.h>
#include <unistd.h>

#include "tint.comp.h"

enum {
    AMOUNT,
    LOG,
    NOTES,
    PAST,
    ENDLESS,
    FAULT,
};

enum {
    FAULT_EXIT = 1,
    FAULT_HANG,
    FAULT_CRASH,
    FAULTY_FRAME = 5,
};

static const gobo_port ports[] = {GOBO_EFFECT_PORTS};

static const gobo_param params[] = {
    [AMOUNT] = {.name = "amount", .doc = "How much colour to mix in", .initial = "0", .max = 1},
    [LOG] = {.name = "log", .doc = "Whether to log each frame", .type = GOBO_PARAM_BOOL},
    [NOTES] = {.name = "notes", .doc = "A file that nothing reads", .type = GOBO_PARAM_FILE},
    [PAST] = {.name = "past",
              .doc = "The frames and seconds that it claims to need",
              .type = GOBO_PARAM_VECTOR,
              .components = 2,
              .max = 9},
    [ENDLESS] = {.name = "endless",
                 .doc = "Whether it claims never to forget",
                 .type = GOBO_PARAM_BOOL},
    [FAULT] = {.name = "fault",
               .doc = "What it does in frame 5",
               .type = GOBO_PARAM_ENUM,
               .choices = (const char *const[]){"none", "exit", "hang", "crash", NULL}},
};

static gobo_status record(gobo_task *task)
{
    gobo_effect_record(task, &tint_comp, GOBO_COUNT(ports));
    return GOBO_OK;
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t id)
{
    (void)id;
    if (gobo_int(task, LOG))
        gobo_log(task, GOBO_LOG_INFO, "[%d %g%s]", task->frame->number, task->frame->time,
                 task->frame->flags & GOBO_FRAME_CUT ? " cut" : "");
    int fault = task->frame->number == FAULTY_FRAME ? gobo_int(task, FAULT) : 0;
    if (fault == FAULT_EXIT)
        exit(0);
    if (fault == FAULT_CRASH)
        abort();
    if (fault == FAULT_HANG)
        for (;;)
            pause();
    const float tint[4] = {VERSION == 1, VERSION == 2, 0, gobo_float(task, AMOUNT)};
    gobo_push(cmd, &tint);
    gobo_effect_dispatch(task, cmd);
}

static void get_past(gobo_task *task, gobo_past *past)
{
    past->frames = (uint32_t)gobo_vector(task, PAST)[0];
    past->seconds = gobo_vector(task, PAST)[1];
    past->flags = gobo_int(task, ENDLESS) ? GOBO_PAST_ALL : 0;
}

static const void *extension(const char *id)
{
    static const gobo_past_api past = {.size = sizeof past, .get = get_past};
    return strcmp(id, GOBO_EXT_PAST) == 0 ? &past : NULL;
}

static const gobo_task_type tint = {
    .size = sizeof tint,
    .id = "tint",
    .doc = "Mixes in a colour",
    .stage = GOBO_STAGE_AFTER_TONEMAP,
    .tables = GOBO_TABLES(GOBO_PORTS(ports), GOBO_PARAMS(params)),
    .record = record,
    .execute = execute,
    .extension = extension,
};

GOBO_PLUGIN(.name = "tint", .version = VERSION == 1 ? "1" : "2", .types = GOBO_TYPES(&tint))
