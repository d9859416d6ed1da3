/* Hides the seams where chosen objects meet, as a rock meets the ground, by mirroring each one's
 * colour across the seam and fading it out. */
#include "object_effects.h"

#include "mesh_blending.comp.h"

enum {
    CHOSEN_SLOT = GOBO_EFFECT_NEXT + 2
};

static const gobo_port ports[] = {
    GOBO_EFFECT_PORTS,
    GOBO_DEPTH_PORT,
    {.name = "id",
     .doc = "The scene's object ids",
     .meaning = GOBO_MEANING_ID,
     .fallback = "scene_id",
     .formats = GOBO_FORMATS_UINT},
};

enum {
    WIDTH = QUERY + 1
};

static const gobo_param params[] = {
    QUERY_PARAM,
    {.name = "width",
     .doc = "How far from a seam it reaches, in the scene's units; 0: a fiftieth of the picture's "
            "height",
     .initial = "0",
     .max = 1e9},
};

static gobo_status record(gobo_task *task)
{
    chosen_record(task, task->build);
    gobo_effect_record(task, &mesh_blending_comp, GOBO_COUNT(ports));
    return GOBO_OK;
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t id)
{
    (void)id;
    chosen_bind(cmd, task->build, CHOSEN_SLOT);
    gobo_push(cmd, gobo_vector(task, WIDTH));
    gobo_effect_dispatch(task, cmd);
}

const gobo_task_type mesh_blending_type = {
    .size = sizeof(gobo_task_type),
    .id = "mesh_blending",
    .doc = "Fades chosen objects into one another where they touch",
    .stage = GOBO_STAGE_AFTER_OPAQUE,
    .priority = -125,
    .tables = GOBO_TABLES(GOBO_PORTS(ports), GOBO_PARAMS(params)),
    .build_size = sizeof(chosen_objects),
    .record = record,
    .execute = execute,
};
