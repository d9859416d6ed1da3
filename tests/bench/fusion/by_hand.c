/* The picture that the effects work on, and the one pass that does the work of all eight. Neither
 * can be fused. */
#include <gobo/effect.h>

#include "amounts.h"
#include "by_hand.comp.h"
#include "pattern.comp.h"

static const gobo_port ports[] = {GOBO_EFFECT_PORTS};
static const gobo_port pattern_ports[] = {
    {.name = "output", .doc = "The picture", .flags = GOBO_PORT_OUTPUT}};

static gobo_pass add_pass(gobo_task *task, uint32_t port, gobo_format format, const char *meaning)
{
    gobo_resource output = gobo_add_texture(task, .name = "output", .format = format,
                                            .meaning = meaning, .sizing = GOBO_SIZE_OUTPUT);
    gobo_resolve(task, port, output);
    gobo_pass pass = gobo_add_pass(task, .id = port);
    gobo_overwrite(task, pass, GOBO_EFFECT_OUTPUT, output);
    return pass;
}

static gobo_status record_pattern(gobo_task *task)
{
    gobo_pass pass = add_pass(task, 0, GOBO_FORMAT_RGBA16F, GOBO_MEANING_DISPLAY_COLOR);
    gobo_add_pipeline(task, pass, .compute = &pattern_comp);
    return GOBO_OK;
}

static gobo_status record(gobo_task *task)
{
    gobo_resource source = gobo_input(task, GOBO_EFFECT_SOURCE);
    gobo_resource_info info = gobo_info(task, source);
    gobo_pass pass = add_pass(task, GOBO_EFFECT_OUTPUT, GOBO_FORMAT_RGBA8, NULL);
    gobo_read(task, pass, GOBO_EFFECT_SOURCE, source);
    gobo_add_pipeline(task, pass, .compute = &by_hand_comp, .constant_count = 2,
                      .constants = (const uint32_t[]){info.width, info.height});
    return GOBO_OK;
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t port)
{
    gobo_push(cmd, &amounts);
    gobo_dispatch_over(cmd, gobo_output(task, port));
}

GOBO_PLUGIN(.name = "by_hand", .version = "1",
            .types = GOBO_TYPES(GOBO_TASK_TYPE(.id = "pattern", .doc = "Noisy ramps",
                                               .tables = GOBO_TABLES(GOBO_PORTS(pattern_ports)),
                                               .record = record_pattern, .execute = execute),
                                GOBO_TASK_TYPE(.id = "by_hand", .doc = "Eight effects at once",
                                               .tables = GOBO_TABLES(GOBO_PORTS(ports)),
                                               .record = record, .execute = execute)))
