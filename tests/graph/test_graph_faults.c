/* Faults that frame graphs are known to have shipped with, and their relatives. */
#include "lab.h"

enum {
    GATE_A = 1,
    GATE_B,
    GATE_C
};

/* What the record function at hand varies. */
static struct variant {
    uint32_t kind, samples;
} variant;

static const struct variant VARIANTS[] = {
    {GOBO_PASS_RASTER, 1}, {GOBO_PASS_RASTER, 4}, {GOBO_PASS_COMPUTE, 1}};

static gobo_resource texture(gobo_task *task, const char *name)
{
    return gobo_add_texture(task, .name = name, .samples = variant.samples,
                            .clear = {0.25f, 0.25f, 0.25f, 1});
}

/* Fills memory that later textures reuse, so that leftovers would show. */
static void soil_the_heap(gobo_task *task)
{
    gobo_resource dirt = gobo_add_texture(task, .name = "dirt", .width = 256, .height = 256);
    LAB_COMPUTE(task, .out = {dirt}, .value = 99, .overwrite = true,
                .flags = GOBO_PASS_SIDE_EFFECT);
}

static void for_each_variant(gobo_status (*record)(gobo_task *task), void (*check)(void))
{
    for (uint32_t i = 0; i < GOBO_COUNT(VARIANTS); i++) {
        variant = VARIANTS[i];
        lab_start_one(record);
        check();
    }
    variant = VARIANTS[0];
}

static gobo_status three_writers(gobo_task *task)
{
    soil_the_heap(task);
    gobo_resource t = texture(task, "t");
    LAB_DRAW(task, .name = "A", .out = {t}, .value = 1, .overwrite = true, .gate = GATE_A);
    lab_add(task, &(lab_op){"B", variant.kind, .out = {t}, .value = 2, .overwrite = true,
                            .gate = GATE_B});
    LAB_DRAW(task, .name = "C", .out = {t}, .value = 4, .add = true, .gate = GATE_C);
    return LAB_FINISH(task, .name = "D", .a = {t});
}

static void check_three_writers(void)
{
    static const char *const ran[] = {"BCD", "BCD", "ACD", "CD", "BD", "BD", "AD", "D"};
    static const float values[] = {6, 6, 5, 4.25f, 2, 2, 1, 0.25f};
    for (int closed = 0; closed < 8; closed++) {
        for (int gate = 0; gate < 3; gate++)
            lab.closed[GATE_A + gate] = closed >> gate & 1;
        CHECK_FRAME(values[closed]);
        CHECK_RAN(ran[closed]);
    }
}

static void a_skipped_middle_writer_keeps_the_first(void)
{
    for_each_variant(three_writers, check_three_writers);
}

static gobo_status only_writer(gobo_task *task)
{
    soil_the_heap(task);
    gobo_resource t = texture(task, "t");
    lab_add(task, &(lab_op){"A", variant.kind, .out = {t}, .value = 1, .overwrite = true,
                            .gate = GATE_A});
    gobo_resolve(task, LAB_OUTPUT, t);
    return GOBO_OK;
}

static void check_only_writer(void)
{
    RIG_OK(gobo_graph_add_task(lab.renderer, "reader", "twice", NULL, RIG_ERROR));
    RIG_OK(gobo_graph_connect(lab.renderer, "reader", "source", "it.output", RIG_ERROR));
    RIG_OK(gobo_graph_set_output(lab.renderer, "reader.output", RIG_ERROR));
    CHECK_FRAME(2);
    lab.closed[GATE_A] = true;
    CHECK_FRAME(0.5);
    CHECK_NEAR(lab_right(), 0.5, 0);
    lab.closed[GATE_A] = false;
    CHECK_FRAME(2);
    RIG_OK(gobo_graph_set_enabled(lab.renderer, "it", false, RIG_ERROR));
    CHECK_FRAME(0.5);
}

static void with_no_writer_a_reader_sees_the_clear_value(void)
{
    for_each_variant(only_writer, check_only_writer);
}

static gobo_status unwritten_buffer_and_depth(gobo_task *task)
{
    soil_the_heap(task);
    gobo_resource t =
        gobo_add_texture(task, .name = "t", .format = GOBO_FORMAT_RGBA32F, .clear = {3});
    gobo_resource numbers = gobo_add_buffer(task, .name = "numbers", .bytes = 16);
    gobo_resource depth = gobo_add_texture(task, .name = "depth", .format = GOBO_FORMAT_D32F,
                                           .samples = variant.samples, .clear = {0.5f});
    LAB_COPY(task, .a = {t}, .out = {numbers}, .overwrite = true, .gate = GATE_A);
    LAB_DRAW(task, .depth = depth, .z = 0.75f, .gate = GATE_B);
    return LAB_FINISH(task, .a = {depth}, .numbers = numbers);
}

static void check_unwritten_buffer_and_depth(void)
{
    CHECK_FRAME(3.75);
    lab.closed[GATE_A] = true;
    CHECK_FRAME(0.75);
    lab.closed[GATE_B] = true;
    CHECK_FRAME(0.5);
}

static void so_does_the_reader_of_a_buffer_or_of_depth(void)
{
    for_each_variant(unwritten_buffer_and_depth, check_unwritten_buffer_and_depth);
}

static gobo_status late_branch(gobo_task *task)
{
    gobo_resource side = texture(task, "side"), t = texture(task, "t");
    LAB_DRAW(task, .name = "A", .out = {t}, .value = 1);
    LAB_COMPUTE(task, .name = "B", .out = {side}, .value = 8);
    LAB_DRAW(task, .name = "C", .a = {side}, .out = {t}, .add = true, .gate = GATE_C);
    return LAB_FINISH(task, .a = {t});
}

static void a_pass_can_first_have_work_in_a_later_frame(void)
{
    lab_start_one(late_branch);
    lab.closed[GATE_C] = true;
    CHECK_FRAME(1);
    CHECK_RAN("A");
    lab.closed[GATE_C] = false;
    CHECK_FRAME(9);
    CHECK_RAN("ABC");
}

static gobo_status depth_read_twice(gobo_task *task)
{
    gobo_resource t = texture(task, "t");
    gobo_resource depth = gobo_add_texture(task, .name = "depth", .format = GOBO_FORMAT_D32F,
                                           .samples = variant.samples);
    LAB_DRAW(task, .name = "A", .depth = depth, .z = 0.5f, .left_half = true);
    LAB_DRAW(task, .name = "B", .out = {t}, .value = 2, .depth = depth, .depth_read_only = true,
             .z = 0.25f, .a = {variant.kind == GOBO_PASS_COMPUTE ? depth : 0});
    soil_the_heap(task);
    return LAB_FINISH(task, .a = {t}, .b = {depth});
}

static void check_depth_read_twice(void)
{
    CHECK_FRAME(0.25 + 0.5);
    CHECK_NEAR(lab_right(), 2, 0);
    /* A software driver keeps what it may discard, so the plan has to be asked. */
    size_t i;
    json_t *use;
    json_array_foreach(json_object_get(lab_reported("passes", "B"), "uses"), i,
                       use) if (strcmp(json_string_value(json_object_get(use, "use")), "test") == 0)
        CHECK_CONTAINS(json_string_value(json_object_get(use, "store")), "none");
}

/* In the last variant, B also samples the depth that it tests against. */
static void read_only_depth_outlives_its_test(void)
{
    for_each_variant(depth_read_twice, check_depth_read_twice);
}

static gobo_resource canvas;

static gobo_status make_canvas(gobo_task *task)
{
    canvas = gobo_create_texture(task, .name = "canvas", .width = LAB_SIZE, .height = LAB_SIZE,
                                 .clear = {16, 16, 16, 1});
    return GOBO_OK;
}

static gobo_resource get_canvas(gobo_task *task, uint32_t id)
{
    (void)task, (void)id;
    return canvas;
}

static gobo_status two_into_an_import(gobo_task *task)
{
    gobo_resource target = task->graph->import_texture(
        task, GOBO_DESC(gobo_texture_desc, .name = "target", .width = LAB_SIZE, .height = LAB_SIZE),
        0);
    LAB_DRAW(task, .out = {target}, .value = 1, .add = true);
    LAB_DRAW(task, .out = {target}, .value = 2, .add = true, .left_half = true);
    return LAB_FINISH(task, .a = {target});
}

static void an_import_keeps_its_pixels_between_passes_and_frames(void)
{
    lab_start_type((gobo_task_type){
        .init = make_canvas, .record = two_into_an_import, .get_import = get_canvas});
    for (int frame = 1; frame <= 3; frame++) {
        CHECK_FRAME(16 + 3 * frame);
        CHECK_NEAR(lab_right(), 16 + frame, 0);
    }
}

static gobo_status mip_between_reads(gobo_task *task)
{
    gobo_resource t = gobo_add_texture(task, .name = "t", .mips = 3, .clear = {0.25f});
    gobo_resource first = texture(task, "first"), second = texture(task, "second");
    LAB_COMPUTE(task, .out = {t}, .value = 1, .overwrite = true);
    LAB_DRAW(task, .name = "A", .a = {t, .all_mips = true}, .out = {first});
    lab_add(task, &(lab_op){"B", variant.kind, .a = {t}, .out = {t, .mip = 1}, .value = 2,
                            .gate = GATE_B});
    LAB_DRAW(task, .name = "C", .a = {t, .all_mips = true}, .b = {first}, .out = {second});
    return LAB_FINISH(task, .a = {t, .mip = 1}, .b = {second});
}

static void check_mip_between_reads(void)
{
    CHECK_FRAME(3 + 2);
    lab.closed[GATE_B] = true;
    CHECK_FRAME(0.25 + 2);
}

static void one_mip_is_written_between_reads_of_all(void)
{
    for_each_variant(mip_between_reads, check_mip_between_reads);
}

static gobo_status late_layer(gobo_task *task)
{
    gobo_resource t = gobo_add_texture(task, .name = "layers", .layers = 3),
                  between = texture(task, "between");
    LAB_DRAW(task, .out = {t, .layer = 0}, .value = 1);
    LAB_DRAW(task, .name = "X", .out = {t, .layer = 1}, .value = 50);
    LAB_COMPUTE(task, .a = {t, .layer = 0}, .out = {between}, .value = 2);
    soil_the_heap(task);
    LAB_DRAW(task, .name = "L", .out = {t, .layer = 2}, .value = 64,
             .flags = GOBO_PASS_SIDE_EFFECT);
    return LAB_FINISH(task, .a = {between});
}

static void a_write_to_one_layer_extends_the_whole_life(void)
{
    lab_start_one(late_layer);
    CHECK_FRAME(3);
    CHECK_RAN("L");
    CU_ASSERT(!lab_share_memory("layers", "dirt") && !lab_share_memory("layers", "between"));
}

static gobo_status long_chain(gobo_task *task)
{
    gobo_resource early = texture(task, "early"), last = gobo_input(task, LAB_SOURCE);
    LAB_COMPUTE(task, .out = {early}, .value = 500);
    for (int i = 0; i < 150; i++) {
        gobo_resource next = texture(task, "link");
        LAB_COMPUTE(task, .a = {last}, .out = {next}, .value = 1, .overwrite = true);
        last = next;
    }
    return LAB_FINISH(task, .a = {last}, .b = {early});
}

static void a_task_can_have_over_a_hundred_passes(void)
{
    LAB_DEFINE(.id = "chain", .record = long_chain);
    lab_start("{'name': 'one', 'type': 'chain'},"
              "{'name': 'two', 'type': 'chain', 'inputs': {'source': 'one.output'}}",
              "two.output");
    CHECK_FRAME(2 * 650);
    CU_ASSERT(lab_stats().transient_bytes * 40 < lab_stats().unaliased_bytes);
}

static gobo_status two_formats(gobo_task *task)
{
    gobo_resource narrow = gobo_add_texture(task, .name = "narrow", .format = GOBO_FORMAT_R8,
                                            .samples = variant.samples);
    gobo_resource wide = gobo_add_texture(task, .name = "wide", .format = GOBO_FORMAT_RGBA16F,
                                          .samples = variant.samples);
    gobo_resource t = texture(task, "t");
    LAB_DRAW(task, .out = {narrow}, .second = wide, .value = 0.2f);
    LAB_DRAW(task, .out = {wide}, .value = 1, .add = true);
    LAB_COMPUTE(task, .a = {narrow}, .out = {t}, .gate = GATE_A);
    soil_the_heap(task);
    return LAB_FINISH(task, .a = {wide}, .b = {t});
}

static void check_two_formats(void)
{
    CHECK_NEAR(lab_frame(), 1.4 + 0.2, 3e-3);
    lab.closed[GATE_A] = true;
    CHECK_NEAR(lab_frame(), 1.4 + 0.25, 3e-3);
}

static void targets_of_two_formats_are_used_apart(void)
{
    for_each_variant(two_formats, check_two_formats);
}

static gobo_resource history;
static gobo_resource_info now, before;

static void note_history(gobo_task *task, gobo_cmd *cmd)
{
    (void)cmd;
    now = gobo_info(task, history);
    before = gobo_info(task, gobo_previous(task, history));
}

/* Adds u to last frame's value, and shows the history texture itself. */
static gobo_status accumulate(gobo_task *task)
{
    lab.records++;
    history = gobo_add_texture(task, .name = "sum", .keep = GOBO_KEEP_HISTORY,
                               .format = GOBO_FORMAT_RGBA32F);
    LAB_COMPUTE(task, .a = {gobo_previous(task, history)}, .out = {history}, .value = 1, .ramp = 1,
                .overwrite = true);
    lab_add(task,
            &(lab_op){.kind = GOBO_PASS_CPU, .flags = GOBO_PASS_SIDE_EFFECT, .run = note_history});
    gobo_resolve(task, LAB_OUTPUT, history);
    return GOBO_OK;
}

static gobo_status in_place(gobo_task *task)
{
    LAB_DRAW(task, .out = {gobo_input(task, LAB_TARGET)}, .add = true);
    gobo_resolve(task, LAB_OUTPUT, gobo_input(task, LAB_TARGET));
    return GOBO_OK;
}

static void working_in_place_on_history_is_refused(void)
{
    LAB_DEFINE(.id = "accumulate", .record = accumulate);
    LAB_DEFINE(.id = "in_place", .record = in_place);
    lab_start("{'name': 'owner', 'type': 'accumulate'},"
              "{'name': 'effect', 'type': 'in_place', 'inputs': {'target': 'owner.output'}}",
              "effect.output");
    const char *message = rig_refusal();
    CHECK_ERROR(rig_error(), PLUGIN_MISUSE, "effect");
    CHECK_CONTAINS(message, "owner");
    CHECK_CONTAINS(message, "history");
    CHECK_CONTAINS(message, "copies it");
}

static void history_is_read_across_a_change_of_resolution(void)
{
    lab_start_one(accumulate);
    RIG_OK(gobo_renderer_set_resolution(lab.renderer, 1, 1, RIG_ERROR));
    lab_frame();
    CU_ASSERT(before.is_new);
    RIG_OK(gobo_renderer_set_resolution(lab.renderer, 0.5f, 1, RIG_ERROR));
    lab_frame();
    CU_ASSERT(now.width == 8 && before.width == 16 && now.uv_scale[0] == 0.5f &&
              before.uv_scale[0] == 1);
    CHECK_NEAR(lab_right(), 2 * 2, 0.13); /* u is within a texel of 1, in each frame */
    RIG_OK(gobo_renderer_set_resolution(lab.renderer, 1, 1, RIG_ERROR));
    lab_frame();
    CU_ASSERT(now.width == 16 && before.width == 8 && !before.is_new && lab.records == 1);
    CHECK_NEAR(lab_right(), 3 * 2, 0.16);
}

static void history_is_new_after_a_resize(void)
{
    lab_start_one(accumulate);
    lab_frame();
    CHECK_FRAME(2 * (1 + 0.5 / 16));
    RIG_OK(gobo_renderer_set_size(lab.renderer, 32, 20, RIG_ERROR));
    CHECK_FRAME(1 + 0.5 / 32);
    CU_ASSERT(before.is_new && now.width == 32 && now.height == 20);
    CHECK_FRAME(2 * (1 + 0.5 / 32));
    CU_ASSERT(!before.is_new);
}

/* All have four bytes per pixel, but drivers pad depth, targets and odd sizes differently. */
static gobo_status equal_texel_sizes(gobo_task *task)
{
    static const gobo_format formats[] = {GOBO_FORMAT_RGBA8, GOBO_FORMAT_R32F, GOBO_FORMAT_RG16F,
                                          GOBO_FORMAT_RGB10A2, GOBO_FORMAT_R11G11B10F};
    gobo_resource depth = gobo_add_texture(task, .name = "depth", .format = GOBO_FORMAT_D32F,
                                           .width = 67, .height = 33);
    gobo_resource last = depth;
    LAB_DRAW(task, .depth = depth, .z = 0.125f);
    for (uint32_t i = 0; i < GOBO_COUNT(formats); i++) {
        bool turned = i & 2;
        gobo_resource next =
            gobo_add_texture(task, .name = "link", .format = formats[i], .width = turned ? 33 : 67,
                             .height = turned ? 67 : 33);
        LAB_DRAW(task, .a = {last}, .out = {next}, .value = 0.125f, .overwrite = true);
        last = next;
    }
    return LAB_FINISH(task, .a = {last});
}

static void formats_share_memory_by_the_drivers_sizes(void)
{
    lab_start_one(equal_texel_sizes);
    CHECK_NEAR(lab_frame(), 0.75, 0.02);
    CHECK_NEAR(lab_right(), 0.75, 0.02);
    CU_ASSERT(lab_number(lab_reported("resources", "depth"), "bytes") > 67 * 33 * 4);
    CU_ASSERT(lab_stats().transient_bytes * 2 < lab_stats().unaliased_bytes);
}

TEST_MAIN(TEST(a_skipped_middle_writer_keeps_the_first),
          TEST(with_no_writer_a_reader_sees_the_clear_value),
          TEST(so_does_the_reader_of_a_buffer_or_of_depth),
          TEST(a_pass_can_first_have_work_in_a_later_frame),
          TEST(read_only_depth_outlives_its_test),
          TEST(an_import_keeps_its_pixels_between_passes_and_frames),
          TEST(one_mip_is_written_between_reads_of_all),
          TEST(a_write_to_one_layer_extends_the_whole_life),
          TEST(a_task_can_have_over_a_hundred_passes), TEST(targets_of_two_formats_are_used_apart),
          TEST(working_in_place_on_history_is_refused),
          TEST(history_is_read_across_a_change_of_resolution), TEST(history_is_new_after_a_resize),
          TEST(formats_share_memory_by_the_drivers_sizes))
