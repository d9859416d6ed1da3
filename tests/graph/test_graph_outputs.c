/* A fragment shader's outputs that no target takes are dropped, and leave valid SPIR-V. */
#include "lab.h"

#include "lab_spare.frag.h"

/* Before version 1.4, an entry point may list only inputs and outputs. */
static const uint32_t spirv_1_0[] = {
#include "lab_spare_1_0.inc"
};
static const gobo_shader old_spare_frag = {sizeof(gobo_shader), sizeof spirv_1_0, spirv_1_0};

static void execute(gobo_task *task, gobo_cmd *cmd)
{
    (void)task;
    cmd->api->draw(cmd, 3, 1, 0);
}

static gobo_status record(gobo_task *task)
{
    gobo_resource result = gobo_add_texture(task, .name = "result");
    gobo_pass pass = LAB_DRAW(task, .run = execute);
    task->graph->use(task, pass,
                     GOBO_DESC(gobo_use_desc, .access = GOBO_COLOR_TARGET, .resource = result));
    gobo_add_pipeline(task, pass, .outputs = GOBO_NAMES("normal", "color", "velocity"),
                      .fragment = gobo_int(task, LAB_STEPS) ? &old_spare_frag : &lab_spare_frag);
    gobo_resolve(task, LAB_OUTPUT, result);
    return GOBO_OK;
}

static void the_shader_still_reads_them(void)
{
    lab_start_one(record);
    for (int old = 0; old <= 1; old++) {
        rig_set("it.steps=%d", old);
        CHECK_FRAME(3 * 2 + 0.5);
    }
}

TEST_MAIN(TEST(the_shader_still_reads_them))
