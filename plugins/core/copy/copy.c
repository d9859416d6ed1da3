/* Copies one texture over another, scaling and converting it. */
#include <gobo/effect.h>

#include "copy.comp.h"

enum {
    SOURCE,
    TARGET,
    OUTPUT
};

static const gobo_port ports[] = {
    [SOURCE] = {.name = "source", .doc = "The texture to copy"},
    [TARGET] = {.name = "target", .doc = "The texture to replace, of any size"},
    [OUTPUT] = {.name = "output",
                .doc = "The target, which now means what the source does",
                .flags = GOBO_PORT_OUTPUT},
};

enum {
    LAYER
};

static const gobo_param params[] = {
    [LAYER] = {.name = "layer",
               .doc = "Of an array, or the face of a cube, if the target is one flat picture",
               .type = GOBO_PARAM_INT,
               .initial = "0",
               .max = 65535,
               .flags = GOBO_PARAM_REBUILD},
};

static bool is_flat_color(const gobo_resource_info *info)
{
    return (info->family & GOBO_FORMATS_COLOR) && info->shape != GOBO_SHAPE_3D;
}

static gobo_status record(gobo_task *task)
{
    gobo_resource source = gobo_input(task, SOURCE), target = gobo_input(task, TARGET);
    gobo_resource_info from = gobo_info(task, source), to = gobo_info(task, target);
    uint32_t layer = (uint32_t)gobo_int(task, LAYER);
    bool by_compute =
        is_flat_color(&from) && is_flat_color(&to) && to.layers == 1 && (to.can & GOBO_CAN_STORE);
    if (layer && (!by_compute || layer >= from.layers))
        return gobo_fail_with(task, GOBO_ERROR_BAD_VALUE,
                              "layer %u needs a colour source that has it, and one flat target "
                              "that a shader can write",
                              (unsigned)layer);

    /* The device's own copy takes any format, but skips texels when it shrinks by more than two. */
    if (by_compute) {
        gobo_pass pass = gobo_add_pass(task, .flags = GOBO_PASS_PER_PIXEL);
        gobo_read(task, pass, GOBO_EFFECT_SOURCE, source, .mips = 1, .layer = layer, .layers = 1,
                  .sampler = GOBO_SAMPLER_NEAREST);
        gobo_overwrite(task, pass, GOBO_EFFECT_OUTPUT, target);
        gobo_add_pipeline(task, pass, .compute = &copy_comp);
    } else {
        task->graph->add_copy(task, GOBO_DESC(gobo_pass_desc, .kind = GOBO_PASS_TRANSFER), source,
                              target);
    }
    task->graph->set_meaning(task, target, from.meaning);
    gobo_resolve(task, OUTPUT, target);
    return GOBO_OK;
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t id)
{
    (void)id;
    gobo_dispatch_over(cmd, gobo_input(task, TARGET));
}

GOBO_PLUGIN(.name = "copy", .version = "1.0",
            .types = GOBO_TYPES(GOBO_TASK_TYPE(
                    .id = "copy", .doc = "Copies a texture over another, scaling and converting it",
                    .tables = GOBO_TABLES(GOBO_PORTS(ports), GOBO_PARAMS(params)), .record = record,
                    .execute = execute)))
