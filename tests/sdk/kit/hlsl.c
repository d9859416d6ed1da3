/* Two tasks that fill their target with what an HLSL shader finds. */
#include <gobo/sdk.h>

#include "blocks.comp.hlsl.h"
#include "cover.vert.hlsl.h"
#include "samplers.frag.hlsl.h"

static const gobo_port ports[] = {{.name = "target"}};

static gobo_status record_blocks(gobo_task *task)
{
    gobo_pass pass = gobo_add_pass(task, .kind = GOBO_PASS_COMPUTE);
    gobo_overwrite(task, pass, 1, gobo_input(task, 0));
    gobo_add_pipeline(task, pass, .compute = &blocks_comp_hlsl);
    return GOBO_OK;
}

static void execute_blocks(gobo_task *task, gobo_cmd *cmd, uint32_t id)
{
    (void)id;
    gobo_dispatch_over(cmd, gobo_input(task, 0));
}

static gobo_status record_samplers(gobo_task *task)
{
    gobo_resource ramp = gobo_create_texture(task, .name = "ramp", .format = GOBO_FORMAT_R8,
                                             .width = 2, .height = 1, .data = (uint8_t[]){51, 255});
    gobo_pass pass = gobo_add_pass(task, .kind = GOBO_PASS_RASTER);
    gobo_color_target(task, pass, gobo_input(task, 0));
    gobo_read(task, pass, 0, ramp, .sampler = GOBO_SAMPLER_NEAREST);
    gobo_read(task, pass, 2, ramp);
    gobo_add_pipeline(task, pass, .vertex = &cover_vert_hlsl, .fragment = &samplers_frag_hlsl);
    return GOBO_OK;
}

static void execute_samplers(gobo_task *task, gobo_cmd *cmd, uint32_t id)
{
    (void)task, (void)id;
    cmd->api->bind(cmd, 4, NULL, GOBO_SAMPLER_REPEAT);
    cmd->api->draw(cmd, 3, 1, 0);
}

GOBO_PLUGIN(.name = "hlsl",
            .types = GOBO_TYPES(
                GOBO_TASK_TYPE(.id = "blocks", .tables = GOBO_TABLES(GOBO_PORTS(ports)),
                               .record = record_blocks, .execute = execute_blocks),
                GOBO_TASK_TYPE(.id = "samplers", .tables = GOBO_TABLES(GOBO_PORTS(ports)),
                               .record = record_samplers, .execute = execute_samplers)))
