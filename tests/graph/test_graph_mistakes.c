/* A plugin author's usual mistakes in `execute`: each fails the frame and names its cause. */
#include "lab.h"

#include "chain_link.comp.h"

enum {
    RIGHT = 1,
    SHORT_PUSH,
    NO_PUSH,
    NO_DISPATCH,
    WRONG_SLOT
};

static void execute(gobo_task *task, gobo_cmd *cmd)
{
    const float constants[] = {2, gobo_float(task, LAB_STEPS)}; /* an int, read as a float */
    int32_t mistake = gobo_int(task, LAB_STEPS);
    if (mistake != NO_PUSH)
        cmd->api->push(cmd, constants, mistake == SHORT_PUSH ? 4 : sizeof constants);
    if (mistake != NO_DISPATCH)
        gobo_dispatch_over(cmd, gobo_output(task, LAB_OUTPUT));
}

static gobo_status record(gobo_task *task)
{
    gobo_resource source = gobo_add_texture(task, .name = "source", .clear = {3});
    gobo_resource result = gobo_add_texture(task, .name = "result");
    gobo_pass pass = LAB_COMPUTE(task, .run = execute);
    gobo_read(task, pass, gobo_int(task, LAB_STEPS) == WRONG_SLOT ? 2 : 0, source);
    gobo_overwrite(task, pass, 1, result);
    gobo_add_pipeline(task, pass, .compute = &chain_link_comp);
    gobo_resolve(task, LAB_OUTPUT, result);
    return GOBO_OK;
}

static void each_is_named_and_the_graph_goes_on(void)
{
    static const char *const messages[] = {
        [SHORT_PUSH] = "reads 8 bytes of push constants, but 4 were pushed",
        [NO_PUSH] = "reads 8 bytes of push constants, but 0 were pushed",
        [NO_DISPATCH] = "overwrites 'it.result', but `execute` dispatched nothing",
        [WRONG_SLOT] = ("slot 0: the shader uses it, but nothing is bound there. The pass binds 1 "
                        "'it.result', 2 'it.source'"),
    };
    lab_start_one(record);
    for (int mistake = SHORT_PUSH; mistake <= WRONG_SLOT; mistake++) {
        rig_set("it.steps=%d", mistake);
        CHECK_CONTAINS(lab_frame_failure(), messages[mistake]);
        rig_set("it.steps=%d", RIGHT);
        CHECK_FRAME(3 * 2 + 1);
    }
}

static gobo_status read_samples(gobo_task *task)
{
    gobo_resource source =
        gobo_add_texture(task, .name = "source", .samples = (uint32_t)gobo_int(task, LAB_STEPS));
    gobo_resource result = gobo_add_texture(task, .name = "result");
    gobo_pass pass = LAB_COMPUTE(task, .run = execute);
    gobo_use(task, pass, .resource = source, .flags = GOBO_USE_BIND | GOBO_USE_SAMPLES);
    gobo_overwrite(task, pass, 1, result);
    gobo_add_pipeline(task, pass, .compute = &chain_link_comp);
    gobo_resolve(task, LAB_OUTPUT, result);
    return GOBO_OK;
}

static void samples_need_a_texture_and_a_shader_that_have_them(void)
{
    lab_start_one(read_samples);
    rig_set("it.steps=1");
    rig_refusal();
    CHECK_ERROR(rig_error(), PLUGIN_MISUSE, "a texture with several samples");
    lab_start_one(read_samples);
    rig_set("it.steps=5");
    CHECK_CONTAINS(lab_frame_failure(), "a sampler2DMS and GOBO_USE_SAMPLES go together");
}

TEST_MAIN(TEST(each_is_named_and_the_graph_goes_on),
          TEST(samples_need_a_texture_and_a_shader_that_have_them))
