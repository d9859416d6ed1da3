/* An effect that paints (version / 8, gain, 0), and goes wrong where the probe does not look. Its
 * trait is HOW_WHEN. The tests expect messages to name the lines that have a comment. */
#include "../plugin/plugins/recipe.h"

#include <gobo/effect.h>

#include <pthread.h>

#include "tint.comp.h"

enum {
    LATE_FRAME = 50
};

static volatile int depth;

/* NOLINTNEXTLINE(misc-no-recursion): that is the fault */
__attribute__((noinline)) static int descend(void)
{
    return depth < 0 ? 0 : descend() + depth; /* overflow */
}

static void *work(void *overflows)
{
    if (overflows)
        depth = descend();
    abort(); /* thread */
}

/* NOLINTBEGIN(clang-analyzer-core.*): these are the faults */
static void go_wrong(const char *when)
{
    static int *volatile nowhere;
    static void (*volatile nothing)(void);
    pthread_t thread;
    if (does("fault", when))
        *nowhere = 1; /* fault */
    if (does("jump", when))
        nothing(); /* jump */
    if (does("overflow", when))
        depth = descend();
    if (does("quit", when))
        exit(0); /* quit */
    while (does("wait", when))
        pause(); /* wait */
    if ((does("thread", when) || does("deep", when)) &&
        pthread_create(&thread, NULL, work, does("deep", when) ? &thread : NULL) == 0)
        pthread_join(thread, NULL);
}

/* NOLINTEND(clang-analyzer-core.*) */

static gobo_status record(gobo_task *task)
{
    go_wrong("record");
    gobo_effect_record(task, &tint_comp, 2);
    return GOBO_OK;
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t id)
{
    (void)id;
    if (task->frame->number >= LATE_FRAME)
        go_wrong("late");
    if (gobo_float(task, 0) == 0)
        go_wrong("zero");
    const float tint[4] = {(float)version / 8, gobo_float(task, 0), 0, 1};
    gobo_push(cmd, &tint);
    gobo_effect_dispatch(task, cmd);
}

static const gobo_port ports[] = {GOBO_EFFECT_PORTS};
static const gobo_param params[] = {
    {.name = "gain", .doc = "Goes to green", .initial = "1", .max = 1}};

GOBO_PLUGIN(.name = "fickle", .version = version_text,
            .types = GOBO_TYPES(GOBO_TASK_TYPE(.id = "fickle", .doc = "Paints its version",
                                               .stage = GOBO_STAGE_AFTER_TONEMAP,
                                               .tables = GOBO_TABLES(GOBO_PORTS(ports),
                                                                     GOBO_PARAMS(params)),
                                               .record = record, .execute = execute)))
