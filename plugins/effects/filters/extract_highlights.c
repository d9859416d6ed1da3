/* Keeps what is bright, as the start of a bloom, a flare or a streak of one's own. */
#include "filters.h"

#include "extract_highlights.comp.h"

static const gobo_port ports[] = {GOBO_EFFECT_PORTS};

enum {
    THRESHOLD,
    SOFTNESS
};

static const gobo_param params[] = {
    {.name = "threshold",
     .doc = "The luminance of which half is kept",
     .initial = "0.9",
     .max = 1e9},
    {.name = "softness",
     .doc = "How far to either side of it the change reaches, as a share of it",
     .initial = "0.25",
     .max = 1},
};

static gobo_status record(gobo_task *task)
{
    gobo_effect_record(task, &extract_highlights_comp, GOBO_COUNT(ports));
    return GOBO_OK;
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t id)
{
    (void)id;
    float exposure = gobo_exposure_of(task, gobo_input(task, GOBO_EFFECT_SOURCE));
    float push[] = {gobo_float(task, THRESHOLD) * exposure, gobo_float(task, SOFTNESS)};
    gobo_push(cmd, &push);
    gobo_effect_dispatch(task, cmd);
}

const gobo_task_type extract_highlights_type = {
    .size = sizeof(gobo_task_type),
    .id = "extract_highlights",
    .doc = "Keeps the pixels that are brighter than a threshold, and makes the rest black",
    .stage = GOBO_STAGE_BEFORE_TONEMAP,
    .tables = GOBO_TABLES(GOBO_PORTS(ports), GOBO_PARAMS(params)),
    .record = record,
    .execute = execute,
};
