/* Ink lines along silhouettes and creases. One pass finds the edges between texels, and a second
 * draws everything within half a line's width of them. */
#include <gobo/chain.h>
#include <gobo/ext/past.h>

#include <math.h>

#include "draw.comp.h"
#include "edges.comp.h"

enum {
    DEPTH = GOBO_EFFECT_NEXT,
    NORMAL
};
enum {
    SLOT_EDGES = GOBO_EFFECT_NEXT,
    SLOT_OLD_INK,
    SLOT_INK
};

static const gobo_port ports[] = {GOBO_EFFECT_PORTS, GOBO_DEPTH_PORT, GOBO_NORMAL_PORT};

enum {
    COLOR,
    WIDTH,
    DEPTH_STEP,
    ANGLE
};

static const gobo_param params[] = {
    {.name = "color",
     .type = GOBO_PARAM_COLOR,
     .components = 4,
     .initial = "0,0,0,1",
     .min = 0,
     .max = 1,
     .doc = "Of the lines; alpha is their opacity"},
    {.name = "width", .initial = "1.5", .min = 0, .max = 16, .doc = "In pixels"},
    {.name = "depth_step",
     .initial = "0.02",
     .min = 0.0001,
     .max = 10,
     .doc = "The least step in depth that is a silhouette, as a share of the distance"},
    {.name = "angle",
     .initial = "50",
     .min = 1,
     .max = 180,
     .doc = "The least angle that is a crease, in degrees; 180 draws silhouettes only"},
};

typedef struct build {
    gobo_chain chain;
    gobo_resource ink;
} build;

/* Matches shaders/effects/outline/settings.glsl. */
typedef struct settings {
    float color[4];
    float width, depth_step, crease_cosine;
    uint32_t steady;
} settings;

static gobo_status record(gobo_task *task)
{
    build *b = task->build;
    gobo_resource source = gobo_input(task, GOBO_EFFECT_SOURCE), depth = gobo_input(task, DEPTH);
    gobo_resource edges =
        gobo_add_texture(task, .name = "edges", .like = depth, .format = GOBO_FORMAT_RG8);
    b->ink = gobo_add_texture(task, .name = "ink", .like = source, .format = GOBO_FORMAT_R16F,
                              .keep = GOBO_KEEP_HISTORY);

    gobo_pass pass = gobo_chain_add(task, &b->chain, "edges", &edges_comp, depth, edges);
    gobo_read(task, pass, NORMAL, gobo_input(task, NORMAL));

    pass = gobo_chain_add(task, &b->chain, "draw", &draw_comp, source, gobo_effect_output(task));
    gobo_read(task, pass, SLOT_EDGES, edges);
    gobo_read(task, pass, SLOT_OLD_INK, gobo_previous(task, b->ink));
    gobo_overwrite(task, pass, SLOT_INK, b->ink);
    return GOBO_OK;
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t id)
{
    const build *b = task->build;
    const float radians_per_degree = 0.017453293f;
    const float *jitter = task->camera->jitter;
    bool jittered = jitter[0] != jitter[2] || jitter[1] != jitter[3];
    settings s = {
        .width = gobo_float(task, WIDTH) * gobo_texels_per_pixel(task, gobo_input(task, DEPTH)),
        .depth_step = gobo_float(task, DEPTH_STEP),
        .crease_cosine = cosf(gobo_float(task, ANGLE) * radians_per_degree),
        .steady =
            jittered && !gobo_info(task, b->ink).is_new && !(task->frame->flags & GOBO_FRAME_CUT),
    };
    memcpy(s.color, gobo_vector(task, COLOR), sizeof s.color);
    gobo_push(cmd, &s);
    gobo_chain_dispatch(cmd, &b->chain, id);
}

/* Each frame keeps 0.85 of the old ink (draw.comp), so after this many, what is left is less than
 * one 8-bit step, even near black. */
static void get_past(gobo_task *task, gobo_past *past)
{
    (void)task;
    past->frames = 50;
}

static const void *extension(const char *id)
{
    static const gobo_past_api past = {sizeof past, .get = get_past};
    return strcmp(id, GOBO_EXT_PAST) == 0 ? &past : NULL;
}

static const gobo_task_type outline = {
    .size = sizeof(gobo_task_type),
    .id = "outline",
    .doc = "Draws lines along silhouettes and creases",
    .stage = GOBO_STAGE_AFTER_TONEMAP,
    .priority = -300,
    .tables = GOBO_TABLES(GOBO_PORTS(ports), GOBO_PARAMS(params)),
    .build_size = sizeof(build),
    .record = record,
    .execute = execute,
    .extension = extension,
};

GOBO_PLUGIN(.name = "outline", .version = "1.0", .types = GOBO_TYPES(&outline))
