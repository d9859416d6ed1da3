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

static bool is_flat_color(const gobo_resource_info *info)
{
    return (info->family & GOBO_FORMATS_COLOR) && info->shape == GOBO_SHAPE_2D && info->layers == 1;
}

static gobo_status record(gobo_task *task)
{
    gobo_resource source = gobo_input(task, SOURCE), target = gobo_input(task, TARGET);
    gobo_resource_info from = gobo_info(task, source), to = gobo_info(task, target);

    /* The device's own copy takes any format, but skips texels when it shrinks by more than two. */
    if (is_flat_color(&from) && is_flat_color(&to) && (to.can & GOBO_CAN_STORE)) {
        gobo_pass pass = gobo_add_pass(task, .flags = GOBO_PASS_PER_PIXEL);
        gobo_read(task, pass, GOBO_EFFECT_SOURCE, source, .mips = 1,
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
                    .tables = GOBO_TABLES(GOBO_PORTS(ports)), .record = record,
                    .execute = execute)))
