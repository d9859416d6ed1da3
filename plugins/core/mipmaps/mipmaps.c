/* Fills a texture's smaller mips from its first, with one pass for each. */
#include <gobo/effect.h>

#include "reduce.comp.h"

enum {
    TARGET,
    OUTPUT
};
enum {
    FILTER,
    LAYER
};
enum {
    FILTER_AVERAGE,
    FILTER_MIN,
    FILTER_MAX
};

static const gobo_port ports[] = {
    [TARGET] = {.name = "target",
                .doc = "The texture whose first mip is to be reduced",
                .formats = GOBO_FORMATS_COLOR | GOBO_FORMATS_DEPTH},
    [OUTPUT] = {.name = "output",
                .doc = "The target or, if that is depth or has one mip, a copy with every mip",
                .flags = GOBO_PORT_OUTPUT},
};

static const gobo_param params[] = {
    [FILTER] = {.name = "filter",
                .doc = "What a texel keeps of those that it covers",
                .type = GOBO_PARAM_ENUM,
                .choices = GOBO_NAMES("average", "min", "max"),
                .initial = "average",
                .flags = GOBO_PARAM_REBUILD},
    [LAYER] = {.name = "layer",
               .doc = "The only layer of an array to reduce; -1: all",
               .type = GOBO_PARAM_INT,
               .initial = "-1",
               .min = -1,
               .max = 2047,
               .flags = GOBO_PARAM_REBUILD},
};

/* A pass's id is the mip that it writes. */
typedef struct build {
    gobo_resource target, chain;
    uint32_t layer, layers; /* as in a use */
    bool by_compute;
} build;

static void add_mip(gobo_task *task, gobo_resource from, uint32_t from_mip, uint32_t mip,
                    uint32_t flags)
{
    const build *self = task->build;
    char name[16];
    snprintf(name, sizeof name, "mip %u", (unsigned)mip);
    gobo_pass pass =
        gobo_add_pass(task, .name = name, .id = mip, .flags = flags,
                      .kind = self->by_compute ? GOBO_PASS_COMPUTE : GOBO_PASS_TRANSFER);
    if (self->by_compute) {
        uint32_t filter = (uint32_t)gobo_int(task, FILTER);
        gobo_read(task, pass, GOBO_EFFECT_SOURCE, from, .mip = from_mip, .mips = 1,
                  .layer = self->layer, .layers = self->layers, .sampler = GOBO_SAMPLER_NEAREST);
        gobo_overwrite(task, pass, GOBO_EFFECT_OUTPUT, self->chain, .mip = mip,
                       .layer = self->layer, .layers = self->layers);
        gobo_add_pipeline(task, pass, .compute = &reduce_comp, .constants = &filter,
                          .constant_count = 1);
    } else {
        gobo_use(task, pass, .access = GOBO_COPY_SOURCE, .resource = from, .mip = from_mip,
                 .mips = 1, .layer = self->layer, .layers = self->layers);
        gobo_use(task, pass, .access = GOBO_COPY_TARGET, .resource = self->chain, .mip = mip,
                 .mips = 1, .layer = self->layer, .layers = self->layers,
                 .flags = GOBO_USE_OVERWRITE);
    }
}

static gobo_status record(gobo_task *task)
{
    build *self = task->build;
    self->target = self->chain = gobo_input(task, TARGET);
    gobo_resource_info info = gobo_info(task, self->target);
    bool is_depth = info.family == GOBO_FORMATS_DEPTH;
    self->layers = gobo_int(task, LAYER) >= 0;
    self->layer = self->layers ? (uint32_t)gobo_int(task, LAYER) : 0;
    bool is_flat = info.shape == GOBO_SHAPE_2D && (info.layers == 1 || self->layers);
    if (is_depth && !is_flat)
        return gobo_fail(task, "input \"target\": expected depth with one layer, found %u",
                         (unsigned)info.layers);
    if (is_depth || info.mips == 1) {
        self->chain = gobo_add_texture(task, .name = "output", .like = self->target,
                                       .format = is_depth ? GOBO_FORMAT_R32F : info.format,
                                       .meaning = info.meaning, .shape = info.shape,
                                       .layers = info.layers, .mips = GOBO_ALL_MIPS);
        info = gobo_info(task, self->chain);
    }
    self->by_compute = is_flat && (info.can & GOBO_CAN_STORE);
    if (!self->by_compute && gobo_int(task, FILTER) != FILTER_AVERAGE)
        return gobo_fail(task, "the filters min and max need a target with one layer, in a format "
                               "that shaders can store, such as rgba16f or r32f");

    if (self->chain != self->target) {
        add_mip(task, self->target, 0, 0, 0);
        add_mip(task, self->target, 0, 0, GOBO_PASS_WHEN_DISABLED);
    }
    for (uint32_t mip = 1; mip < info.mips; mip++)
        add_mip(task, self->chain, mip - 1, mip, 0);
    gobo_resolve(task, OUTPUT, self->chain);
    return GOBO_OK;
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t mip)
{
    const build *self = task->build;
    gobo_region from = {mip ? self->chain : self->target, .mip = mip ? mip - 1 : 0,
                        .layer = self->layer, .layers = self->layers};
    if (self->by_compute)
        cmd->api->dispatch_over(cmd, self->chain, mip);
    else
        cmd->api->copy(
            cmd, &from,
            GOBO_REGION(self->chain, .mip = mip, .layer = self->layer, .layers = self->layers));
}

GOBO_PLUGIN(.name = "mipmaps", .version = "1.0",
            .types = GOBO_TYPES(GOBO_TASK_TYPE(
                    .id = "mipmaps", .doc = "Fills a texture's smaller mips from its first",
                    .stage = GOBO_STAGE_BEFORE_TONEMAP,
                    .tables = GOBO_TABLES(GOBO_PORTS(ports), GOBO_PARAMS(params)),
                    .build_size = sizeof(build), .record = record, .execute = execute)))
