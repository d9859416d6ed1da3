/* A fragment shader's outputs that no target takes are dropped, and leave valid SPIR-V. */
#include "lab.h"

#include "vulkan/device/spirv.h"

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

static uint32_t outputs_below(uint32_t kept)
{
    static const uint8_t locations[GOBO_COLOR_TARGETS] = {2, 0, 3};
    gobo_arena arena = {0};
    gobo_shader shader = lab_spare_frag;
    gobo_reflection found = {0};
    bool read = gobo_spirv_move_outputs(&shader, locations, kept, &arena) &&
                gobo_spirv_reflect(&shader, VK_SHADER_STAGE_FRAGMENT_BIT, NULL, 0, &found, NULL);
    gobo_arena_free(&arena);
    REQUIRE(read);
    return found.outputs;
}

static void only_those_with_a_target_remain(void)
{
    CU_ASSERT_EQUAL(outputs_below(0), 0);
    CU_ASSERT_EQUAL(outputs_below(1), 1 << 0);
    CU_ASSERT_EQUAL(outputs_below(3), 1 << 0 | 1 << 2);
    CU_ASSERT_EQUAL(outputs_below(4), 1 << 0 | 1 << 2 | 1 << 3);
}

TEST_MAIN(TEST(the_shader_still_reads_them), TEST(only_those_with_a_target_remain))
