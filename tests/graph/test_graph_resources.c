/* What the graph promises about passes and the resources between them. */
#include "lab.h"

#include <gobo/ext/scene.h>

#include <vulkan/vulkan_core.h>

#include <gobo/ext/vulkan.h>

/* What a record function leaves for its passes, and they for the test. */
static gobo_resource subject;
static gobo_resource_info seen;
static float number;

static gobo_resource texture(gobo_task *task, const char *name)
{
    return gobo_add_texture(task, .name = name);
}

static gobo_status reasons_to_run(gobo_task *task)
{
    gobo_resource dead = texture(task, "dead"), deader = texture(task, "deader");
    gobo_resource watched = texture(task, "watched"), shown = texture(task, "shown");
    gobo_resource kept = gobo_add_texture(task, .name = "kept", .keep = GOBO_KEEP_HISTORY);
    LAB_COMPUTE(task, .name = "X", .out = {dead});
    LAB_COMPUTE(task, .name = "Y", .a = {dead}, .out = {deader});
    LAB_COMPUTE(task, .name = "W", .out = {watched});
    LAB_COMPUTE(task, .name = "S", .a = {watched}, .out = {texture(task, "spare")},
                .flags = GOBO_PASS_SIDE_EFFECT, .gate = 1);
    LAB_COMPUTE(task, .name = "H", .out = {kept});
    LAB_COMPUTE(task, .name = "I",
                .out = {gobo_create_texture(task, .name = "own", .width = 2, .height = 2)});
    LAB_COMPUTE(task, .name = "A", .out = {shown}, .value = 1);
    LAB_FINISH(task, .a = {shown});
    LAB_COMPUTE(task, .name = "Z", .out = {shown}, .value = 2);
    return GOBO_OK;
}

static void a_pass_runs_only_if_something_needs_it(void)
{
    lab_start_one(reasons_to_run);
    CHECK_FRAME(1);
    CHECK_RAN("WSHIA");
    CU_ASSERT(json_is_null(json_object_get(lab_reported("resources", "dead"), "first_pass")));
    uint64_t bytes = lab_stats().peak_live_bytes;
    lab.closed[1] = true;
    CHECK_FRAME(1);
    CHECK_RAN("HIA");
    CU_ASSERT(lab_stats().peak_live_bytes == bytes);
}

static gobo_status add_in_place(gobo_task *task)
{
    LAB_DRAW(task, .out = {gobo_input(task, LAB_TARGET)}, .value = 10, .add = true);
    gobo_resolve(task, LAB_OUTPUT, gobo_input(task, LAB_TARGET));
    return GOBO_OK;
}

static void a_handle_names_a_texture_not_a_version(void)
{
    LAB_DEFINE(.id = "add", .record = add_in_place);
    lab_start("{'name': 'p', 'type': 'paint', 'params': {'amount': 1}},"
              "{'name': 'a', 'type': 'add', 'inputs': {'target': 'p.output'}},"
              "{'name': 't', 'type': 'twice', 'inputs': {'source': 'p.output'}}",
              "t.output");
    CHECK_FRAME(22);
    RIG_OK(gobo_renderer_show(lab.renderer, "p.output", RIG_ERROR));
    CHECK_FRAME(1);
}

static gobo_status partial_writers(gobo_task *task)
{
    gobo_resource drawn = gobo_add_texture(task, .name = "drawn", .clear = {2});
    gobo_resource stored = gobo_add_texture(task, .name = "stored", .clear = {4});
    gobo_resource whole = texture(task, "whole");
    LAB_DRAW(task, .out = {drawn}, .value = 10, .left_half = true);
    LAB_COMPUTE(task, .out = {stored}, .value = 20, .left_half = true);
    LAB_COMPUTE(task, .name = "overwriter", .a = {drawn}, .b = {stored}, .out = {whole},
                .overwrite = true);
    return LAB_FINISH(task, .a = {whole});
}

static void the_first_writer_clears_unless_it_overwrites(void)
{
    lab_start_one(partial_writers);
    CHECK_FRAME(30);
    CHECK_NEAR(lab_right(), 6, 0);
    CU_ASSERT(json_array_size(json_object_get(lab_reported("passes", "overwriter"), "clears")) ==
              0);
}

static VkImage image_when_allocated;

static VkImage image_of_subject(gobo_task *task)
{
    const gobo_vulkan_api *vulkan = task->host->extension(task, GOBO_EXT_VULKAN);
    gobo_vulkan_resource found = {.size = sizeof found};
    vulkan->resource(task, GOBO_REGION(subject), &found);
    return found.image;
}

static gobo_status look_up_image(gobo_task *task)
{
    image_when_allocated = image_of_subject(task);
    return GOBO_OK;
}

static void compare_image(gobo_task *task, gobo_cmd *cmd)
{
    (void)cmd;
    if (image_when_allocated && image_of_subject(task) == image_when_allocated)
        number++;
}

static gobo_status mixed_kinds(gobo_task *task)
{
    gobo_resource numbers = gobo_add_buffer(task, .name = "numbers", .bytes = 1 << 20);
    gobo_resource texel = gobo_add_texture(task, .name = "texel", .format = GOBO_FORMAT_RGBA32F,
                                           .width = 1, .height = 1, .clear = {3});
    gobo_resource small = texture(task, "small");
    subject = gobo_add_texture(task, .name = "large", .format = GOBO_FORMAT_RGBA8, .width = 512,
                               .height = 512);
    LAB_COPY(task, .a = {texel}, .out = {numbers}, .gate = 1);
    LAB_COMPUTE(task, .numbers = numbers, .out = {small});
    LAB_DRAW(task, .out = {subject}, .value = 1);
    gobo_pass pass = LAB_COMPUTE(task, .run = compare_image, .flags = GOBO_PASS_SIDE_EFFECT);
    gobo_use(task, pass, .resource = subject);
    return LAB_FINISH(task, .a = {small}, .b = {subject});
}

static void buffers_and_textures_share_fixed_places(void)
{
    lab_start_type((gobo_task_type){.record = mixed_kinds, .allocated = look_up_image});
    number = 0;
    CHECK_FRAME(4);
    CU_ASSERT(lab_share_memory("numbers", "large"));
    lab.closed[1] = true;
    CHECK_FRAME(1);
    CHECK_NEAR(number, 2, 0);
}

static gobo_status feedback(gobo_task *task)
{
    gobo_resource t = gobo_add_texture(task, .name = "echo", .mips = 2);
    LAB_DRAW(task, .name = "howl", .a = {t, .all_mips = true}, .out = {t, .mip = 1});
    return LAB_FINISH(task, .a = {t});
}

static void sampling_what_the_pass_writes_is_refused(void)
{
    lab_start_one(feedback);
    CHECK_REFUSAL(PLUGIN_MISUSE, "howl");
    CHECK_CONTAINS(rig_error()->message, "echo");
}

static void bind_subject(gobo_task *task, gobo_cmd *cmd)
{
    (void)task;
    cmd->api->bind(cmd, 0, GOBO_REGION(subject, .mip = 1), 0);
}

/* Declares nothing with steps = 1, and the wrong mip with steps = 2. */
static gobo_status trespass(gobo_task *task)
{
    subject = gobo_add_texture(task, .name = "private", .mips = 2);
    gobo_pass pass = LAB_COMPUTE(task, .name = "snoop", .run = bind_subject,
                                 .flags = GOBO_PASS_SIDE_EFFECT, .gate = 1);
    if (gobo_int(task, LAB_STEPS) == 2)
        gobo_use(task, pass, .resource = subject, .mips = 1);
    return LAB_FINISH(task, .a = {subject}, .value = 1);
}

static void an_undeclared_resource_fails_the_frame(void)
{
    lab_start_one(trespass);
    for (int steps = 1; steps <= 2; steps++) {
        rig_set("it.steps=%d", steps);
        lab.closed[1] = false;
        CHECK_CONTAINS(lab_frame_failure(), "snoop");
        CHECK_CONTAINS(rig_error()->message, "private");
        lab.closed[1] = true;
        CHECK_FRAME(1);
    }
}

static gobo_status hoard(gobo_task *task)
{
    if (gobo_int(task, LAB_STEPS) == 1)
        subject = texture(task, "old");
    return LAB_FINISH(task, .a = {subject}, .value = 1);
}

static void a_handle_of_an_earlier_build_is_refused(void)
{
    lab_start_one(hoard);
    CHECK_FRAME(1);
    rig_set("it.steps=2");
    CHECK_REFUSAL(PLUGIN_MISUSE, "build");
    CHECK_FRAME(1);
}

static void look_at_subject(gobo_task *task, gobo_cmd *cmd)
{
    (void)cmd;
    seen = gobo_info(task, subject);
}

static void watch(gobo_task *task, gobo_resource resource)
{
    subject = resource;
    lab_add(
        task,
        &(lab_op){.kind = GOBO_PASS_CPU, .flags = GOBO_PASS_SIDE_EFFECT, .run = look_at_subject});
}

/* Counts frames. From steps = 10 on, its description is another. */
static gobo_status count_frames(gobo_task *task)
{
    gobo_resource count = gobo_add_texture(
        task, .name = "count", .keep = GOBO_KEEP_HISTORY,
        .format = gobo_int(task, LAB_STEPS) < 10 ? GOBO_FORMAT_RGBA16F : GOBO_FORMAT_RGBA32F);
    watch(task, gobo_previous(task, count));
    LAB_COMPUTE(task, .a = {subject}, .out = {count}, .value = 1, .overwrite = true, .gate = 1);
    return LAB_FINISH(task, .a = {count});
}

static void history_survives_while_its_description_does(void)
{
    lab_start_one(count_frames);
    CHECK_FRAME(1);
    CU_ASSERT(seen.is_new && !json_object_get(lab_reported("resources", "count"), "heap"));
    CHECK_FRAME(2);
    rig_set("it.steps=2");
    CHECK_FRAME(3);
    RIG_OK(gobo_graph_rename_task(lab.renderer, "it", "counter", RIG_ERROR));
    CHECK_FRAME(4);
    CU_ASSERT(!seen.is_new);
    lab.closed[1] = true;
    lab_frame();
    lab.closed[1] = false;
    lab_frame();
    CU_ASSERT(seen.is_new);
    rig_set("counter.steps=10");
    CHECK_FRAME(1);
    CU_ASSERT(seen.is_new);
}

static gobo_status cache(gobo_task *task)
{
    watch(task,
          gobo_add_texture(task, .name = "cache", .keep = GOBO_KEEP_PERSISTENT, .clear = {5}));
    LAB_DRAW(task, .out = {subject}, .value = 1, .add = true, .gate = 1);
    return LAB_FINISH(task, .a = {subject});
}

static void a_persistent_texture_waits_for_its_writer(void)
{
    lab_start_one(cache);
    lab.closed[1] = true;
    CHECK_FRAME(5);
    CU_ASSERT(seen.is_new);
    lab.closed[1] = false;
    CHECK_FRAME(6);
    lab.closed[1] = true;
    rig_set("it.steps=2");
    CHECK_FRAME(6);
    CU_ASSERT(!seen.is_new);
}

static gobo_texture_desc sized;

static gobo_status sized_ramp(gobo_task *task)
{
    lab.records++;
    watch(task, task->graph->add_texture(task, &sized));
    LAB_DRAW(task, .out = {subject}, .ramp = 1);
    return LAB_FINISH(task, .a = {subject});
}

static void sizes_follow_the_formula(void)
{
    static const struct {
        uint32_t sizing, fixed;
        float scale;
        uint32_t width, height; /* at 101 x 50, and a resolution of 0.75 */
    } cases[] = {
        {GOBO_SIZE_DEFAULT, 0, 0, 76, 38},   {GOBO_SIZE_SCENE, 0, 0.5f, 38, 19},
        {GOBO_SIZE_OUTPUT, 0, 0.5f, 51, 25}, {GOBO_SIZE_SCENE, 0, 0.001f, 1, 1},
        {GOBO_SIZE_DEFAULT, 7, 0, 7, 7},
    };
    lab_start_one(sized_ramp);
    RIG_OK(gobo_renderer_set_size(lab.renderer, 101, 50, RIG_ERROR));
    RIG_OK(gobo_renderer_set_resolution(lab.renderer, 0.75f, 1, RIG_ERROR));
    for (uint32_t i = 0; i < GOBO_COUNT(cases); i++) {
        sized = (gobo_texture_desc){sizeof sized,
                                    .name = "t",
                                    .sizing = cases[i].sizing,
                                    .scale = cases[i].scale,
                                    .width = cases[i].fixed,
                                    .height = cases[i].fixed};
        rig_set("it.steps=%u", i + 2);
        lab_frame();
        CHECK_NEAR(seen.width, cases[i].width, 0);
        CHECK_NEAR(seen.height, cases[i].height, 0);
        CHECK_NEAR(seen.uv_scale[0], (double)seen.width / seen.allocated_width, 1e-6);
    }
}

static void resolution_rebuilds_only_above_its_maximum(void)
{
    sized = (gobo_texture_desc){sizeof sized, .name = "t"};
    lab_start_one(sized_ramp);
    for (uint32_t texels = 16; texels >= 2; texels /= 2) {
        RIG_OK(gobo_renderer_set_resolution(lab.renderer, (float)texels / LAB_SIZE, 1, RIG_ERROR));
        CHECK_FRAME(0.5 / texels);
        CHECK_NEAR(lab_right(), 1 - 0.5 / texels, 1e-3);
        CU_ASSERT(seen.width == texels && seen.allocated_width == 16 && lab.records == 1);
    }
    RIG_OK(gobo_renderer_set_resolution(lab.renderer, 2, 0, RIG_ERROR));
    lab_frame();
    CU_ASSERT(seen.width == 32 && lab.records == 2);
}

static gobo_status half_covered(gobo_task *task)
{
    /* The edge lies in the middle of the middle texel, between its samples. */
    gobo_resource t = gobo_add_texture(task, .name = "t", .samples = 4, .width = 3, .height = 1);
    gobo_resource middle = gobo_add_texture(task, .name = "middle", .width = 1, .height = 1);
    LAB_DRAW(task, .out = {t}, .value = 8, .left_half = true);
    LAB_COMPUTE(task, .a = {t}, .out = {middle});
    LAB_DRAW(task, .out = {t}, .value = 1, .add = true);
    return LAB_FINISH(task, .a = {middle}, .b = {t});
}

static void samples_are_resolved_for_each_reader(void)
{
    lab_start_one(half_covered);
    CHECK_FRAME(4 + 9);
    CHECK_NEAR(lab_right(), 4 + 1, 0);
}

static void set_camera(gobo_task *task, gobo_cmd *cmd)
{
    gobo_camera_block block = *task->camera;
    block.near_plane = 0.375f;
    cmd->api->set_camera(cmd, subject, &block);
}

static void get_camera(gobo_task *task, gobo_cmd *cmd)
{
    (void)task;
    number = cmd->api->get_camera(cmd, subject)->near_plane;
}

static void choose_nothing(gobo_task *task, gobo_cmd *cmd)
{
    (void)task, (void)cmd;
}

static gobo_status cpu_passes(gobo_task *task)
{
    subject = task->graph->add_camera(task, "camera");
    gobo_resource list = gobo_add_list(task, .name = "list", .flags = GOBO_LIST_CHOSEN);
    gobo_pass camera = lab_add(task, &(lab_op){"C", GOBO_PASS_CPU, .run = set_camera});
    gobo_use(task, camera, .resource = subject, .access = GOBO_WRITE);
    gobo_pass chooser = lab_add(task, &(lab_op){"L", GOBO_PASS_CPU, .run = choose_nothing});
    gobo_use(task, chooser, .resource = list, .access = GOBO_WRITE);
    gobo_pass reader = LAB_COMPUTE(task, .name = "R", .run = get_camera,
                                   .flags = GOBO_PASS_SIDE_EFFECT, .gate = 1);
    gobo_use(task, reader, .resource = subject);
    gobo_use(task, reader, .resource = list);
    return LAB_FINISH(task, .value = 0);
}

static void cameras_and_lists_keep_their_cpu_passes(void)
{
    lab_start_one(cpu_passes);
    lab_frame();
    CHECK_RAN("CLR");
    CHECK_NEAR(number, 0.375, 0);
    lab.closed[1] = true;
    lab_frame();
    CHECK_RAN("");
}

TEST_MAIN(TEST(a_pass_runs_only_if_something_needs_it),
          TEST(a_handle_names_a_texture_not_a_version),
          TEST(the_first_writer_clears_unless_it_overwrites),
          TEST(buffers_and_textures_share_fixed_places),
          TEST(sampling_what_the_pass_writes_is_refused),
          TEST(an_undeclared_resource_fails_the_frame),
          TEST(a_handle_of_an_earlier_build_is_refused),
          TEST(history_survives_while_its_description_does),
          TEST(a_persistent_texture_waits_for_its_writer), TEST(sizes_follow_the_formula),
          TEST(resolution_rebuilds_only_above_its_maximum),
          TEST(samples_are_resolved_for_each_reader), TEST(cameras_and_lists_keep_their_cpu_passes))
