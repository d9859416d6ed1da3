/* How tasks find each other: built-in handles, scene outputs, global bindings, stages and edits. */
#include "lab.h"

#include "lab_global.comp.h"

static gobo_status draw_scene(gobo_task *task)
{
    LAB_DRAW(task, .out = {task->graph->find(task, "scene_color")}, .value = 1,
             .depth = task->graph->find(task, "scene_depth"), .z = 0.5f);
    return GOBO_OK;
}

static gobo_status read_defaults(gobo_task *task)
{
    return LAB_FINISH(task, .a = {task->graph->find(task, "default_color")},
                      .b = {task->graph->find(task, "default_depth")});
}

static void scene_handles_are_the_default_ones_unless_chosen(void)
{
    LAB_DEFINE(.id = "draw_scene", .record = draw_scene);
    LAB_DEFINE(.id = "read_defaults", .record = read_defaults);
#define TASKS                                                                                      \
    "'tasks': [{'name': 'd', 'type': 'draw_scene'}, {'name': 'r', 'type': 'read_defaults'}]"
    rig_start("{'gobo': 1, " TASKS "}", LAB_SIZE, LAB_SIZE);
    CHECK_FRAME(1);
    RIG_OK(gobo_graph_set_output(lab.renderer, "r.output", RIG_ERROR));
    CHECK_FRAME(1.5);
    rig_start("{'gobo': 1, 'textures': {'hdr': {'format': 'rgba16f'}}, 'scene_color': 'hdr', "
              "'output': 'r.output', " TASKS "}",
              LAB_SIZE, LAB_SIZE);
    CHECK_FRAME(0.5);
    RIG_OK(gobo_graph_set_output(lab.renderer, "hdr", RIG_ERROR));
    CHECK_FRAME(1);
}

/* Its shader writes the scene output "heat" with steps = 1, and has nothing for it otherwise. */
static gobo_status scene_pass(gobo_task *task)
{
    gobo_resource color = gobo_add_texture(task, .name = "color"), extra = 0;
    gobo_scene_output wanted = {.size = sizeof wanted};
    if (task->graph->wanted_scene_output(task, 0, &wanted)) {
        extra = gobo_add_texture(task, .name = wanted.name, .format = wanted.format,
                                 .meaning = wanted.meaning, .clear = {wanted.clear[0]});
        task->graph->provide_scene_output(task, wanted.name, extra);
    }
    LAB_DRAW(task, .out = {color}, .second = gobo_int(task, LAB_STEPS) == 1 ? extra : 0, .value = 1,
             .left_half = true);
    gobo_resolve(task, LAB_OUTPUT, color);
    return GOBO_OK;
}

static gobo_status require_heat(gobo_task *task)
{
    const char *meaning = gobo_int(task, LAB_STEPS) == 1 ? "kelvin" : "celsius";
    task->graph->require_scene_output(task, GOBO_DESC(gobo_scene_output, .name = "heat",
                                                      .format = GOBO_FORMAT_R16F,
                                                      .meaning = meaning, .clear = {7}));
    return GOBO_OK;
}

static gobo_status read_heat_if_there(gobo_task *task)
{
    return LAB_FINISH(task, .a = {task->graph->find(task, "scene_heat")});
}

static void scene_outputs_are_made_on_demand(void)
{
    LAB_DEFINE(.id = "scene_pass", .record = scene_pass);
    LAB_DEFINE(.id = "needs_heat", .declare = require_heat, .record = read_heat_if_there);
    LAB_DEFINE(.id = "likes_heat", .record = read_heat_if_there);
    lab_start("{'name': 'scene', 'type': 'scene_pass'}, {'name': 'asker', 'type': 'likes_heat'}",
              "asker.output");
    CHECK_FRAME(0);
    RIG_OK(gobo_graph_add_task(lab.renderer, "first", "needs_heat", NULL, RIG_ERROR));
    RIG_OK(gobo_graph_add_task(lab.renderer, "second", "needs_heat", NULL, RIG_ERROR));
    CHECK_FRAME(2);
    CHECK_NEAR(lab_right(), 7, 0);
    rig_set("scene.steps=2");
    CHECK_FRAME(7);

    rig_set("second.steps=2");
    CHECK_REFUSAL(WRONG_KIND, "kelvin");
    CHECK_CONTAINS(rig_error()->message, "celsius");
    RIG_OK(gobo_graph_move_task(lab.renderer, "first", "scene", RIG_ERROR));
    CHECK_REFUSAL(MISSING, "heat");
    CHECK_CONTAINS(rig_error()->message, "first");
}

static gobo_status provide_glow(gobo_task *task)
{
    gobo_resource glow = gobo_add_texture(task, .name = "glow");
    LAB_DRAW(task, .name = "P", .out = {glow}, .value = 3);
    task->graph->provide_global(task, "glow", glow, 0);
    return GOBO_OK;
}

static void cover_output(gobo_task *task, gobo_cmd *cmd)
{
    gobo_dispatch_over(cmd, gobo_output(task, LAB_OUTPUT));
}

static gobo_status require_glow(gobo_task *task)
{
    if (gobo_int(task, LAB_STEPS) == 2)
        task->graph->require_global(task, "glow");
    return GOBO_OK;
}

static gobo_status read_glow(gobo_task *task)
{
    gobo_resource result = gobo_add_texture(task, .name = "result");
    gobo_pass pass = LAB_COMPUTE(task, .name = "R", .run = cover_output, .gate = 1);
    gobo_overwrite(task, pass, 3, result);
    gobo_add_pipeline(task, pass, .compute = &lab_global_comp, .globals = GOBO_NAMES("glow"));
    gobo_resolve(task, LAB_OUTPUT, result);
    return GOBO_OK;
}

static void a_global_binding_is_a_read_of_the_pass(void)
{
    LAB_DEFINE(.id = "provide_glow", .record = provide_glow);
    LAB_DEFINE(.id = "read_glow", .declare = require_glow, .record = read_glow);
    lab_start("{'name': 'lamp', 'type': 'provide_glow'}, {'name': 'moth', 'type': 'read_glow'}",
              "moth.output");
    CHECK_FRAME(3);
    CHECK_RAN("PR");
    lab.closed[1] = true;
    lab_frame();
    CHECK_RAN("");
    lab.closed[1] = false;
    RIG_OK(gobo_graph_remove_task(lab.renderer, "lamp", RIG_ERROR));
    CHECK_FRAME(100);
    rig_set("moth.steps=2");
    CHECK_REFUSAL(MISSING, "glow");
    CHECK_CONTAINS(rig_error()->message, "moth");
}

/* Appends `amount` to the source as a decimal digit. */
static gobo_status append_digit(gobo_task *task)
{
    return LAB_FINISH(task, .a = {gobo_input(task, LAB_SOURCE)}, .gain = 10,
                      .live_value = gobo_vector(task, LAB_AMOUNT));
}

static void insert_digit(const char *name, const char *type, const char *stage, int digit)
{
    RIG_OK(gobo_graph_insert_task(lab.renderer, name, type, stage, RIG_ERROR));
    rig_set("%s.amount=%d", name, digit);
}

static void stages_order_by_priority_then_by_insertion(void)
{
    LAB_DEFINE(.id = "digit", .record = append_digit, .stage = GOBO_STAGE_AFTER_OPAQUE);
    LAB_DEFINE(.id = "early_digit", .record = append_digit, .stage = GOBO_STAGE_AFTER_OPAQUE,
               .priority = -5);
    lab_start("{'name': 'p', 'type': 'paint', 'params': {'amount': 1}},"
              "{'stage': 'after_opaque', 'input': 'p.output'},"
              "{'name': 'mid', 'type': 'digit', 'inputs': {'source': 'after_opaque'}, 'params': "
              "{'amount': 5}},"
              "{'stage': 'after_tonemap', 'input': 'mid.output'}",
              "after_tonemap");
    CHECK_FRAME(15);
    insert_digit("last", "digit", GOBO_STAGE_AFTER_TONEMAP, 6);
    insert_digit("z", "digit", NULL, 3);
    insert_digit("a", "digit", NULL, 4);
    insert_digit("urgent", "early_digit", NULL, 2);
    CHECK_FRAME(123456);
    RIG_OK(gobo_graph_remove_task(lab.renderer, "z", RIG_ERROR));
    CHECK_FRAME(12456);
    if (gobo_graph_insert_task(lab.renderer, "lost", "digit", GOBO_STAGE_BEFORE_OPAQUE, RIG_ERROR))
        rig_refusal();
    CHECK_ERROR(rig_error(), UNKNOWN_NAME, "before_opaque");
}

static void tasks_are_edited_between_frames(void)
{
    lab_start(
        "{'name': 'p', 'type': 'paint', 'params': {'amount': 1}},"
        "{'name': 'a', 'type': 'twice', 'inputs': {'source': 'p.output'}, 'params': {'amount': 1}}",
        "a.output");
    CHECK_FRAME(3);
    RIG_OK(gobo_graph_add_task(lab.renderer, "b", "twice", NULL, RIG_ERROR));
    RIG_OK(gobo_graph_connect(lab.renderer, "b", "source", "a.output", RIG_ERROR));
    RIG_OK(gobo_graph_set_output(lab.renderer, "b.output", RIG_ERROR));
    CHECK_FRAME(6);
    RIG_OK(gobo_graph_move_task(lab.renderer, "b", "a", RIG_ERROR));
    RIG_OK(gobo_graph_connect(lab.renderer, "b", "source", "p.output", RIG_ERROR));
    RIG_OK(gobo_graph_connect(lab.renderer, "a", "source", "b.output", RIG_ERROR));
    RIG_OK(gobo_graph_set_output(lab.renderer, "a.output", RIG_ERROR));
    CHECK_FRAME(5);
    RIG_OK(gobo_graph_rename_task(lab.renderer, "b", "middle", RIG_ERROR));
    CHECK_FRAME(5);
    RIG_OK(gobo_graph_remove_task(lab.renderer, "middle", RIG_ERROR));
    CHECK_FRAME(3);
}

static gobo_status fail_if_asked(gobo_task *task)
{
    return gobo_int(task, LAB_STEPS) == 2 ? gobo_fail(task, "out of cheese") : GOBO_OK;
}

static gobo_status fail_at_once(gobo_task *task)
{
    return gobo_fail(task, "out of cheese");
}

static void a_failed_build_leaves_the_graph_running(void)
{
    static const char *const types[] = {"f.create", "f.init",      "f.declare",
                                        "f.record", "f.allocated", "f.ready"};
    LAB_DEFINE(.id = types[0], .record = draw_scene, .create = fail_at_once);
    LAB_DEFINE(.id = types[1], .record = draw_scene, .init = fail_at_once);
    LAB_DEFINE(.id = types[2], .record = draw_scene, .declare = fail_if_asked);
    LAB_DEFINE(.id = types[3], .record = fail_if_asked);
    LAB_DEFINE(.id = types[4], .record = draw_scene, .allocated = fail_if_asked);
    LAB_DEFINE(.id = types[5], .record = draw_scene, .is_ready = fail_if_asked);
    lab_start("{'name': 'p', 'type': 'paint', 'params': {'amount': 4}}", "p.output");
    CHECK_FRAME(4);
    for (uint32_t i = 0; i < GOBO_COUNT(types); i++) {
        RIG_OK(gobo_graph_add_task(lab.renderer, "mouse", types[i], NULL, RIG_ERROR));
        rig_set("mouse.steps=2");
        RIG_OK(gobo_renderer_set_size(lab.renderer, 40, 40, RIG_ERROR));
        CHECK_REFUSAL(PLUGIN_FAILED, "mouse");
        CHECK_CONTAINS(rig_error()->message, "out of cheese");
        CU_ASSERT_PTR_NULL(gobo_graph_task_type(lab.renderer, "mouse"));
        CHECK_FRAME(4);
    }
}

TEST_MAIN(TEST(scene_handles_are_the_default_ones_unless_chosen),
          TEST(scene_outputs_are_made_on_demand), TEST(a_global_binding_is_a_read_of_the_pass),
          TEST(stages_order_by_priority_then_by_insertion), TEST(tasks_are_edited_between_frames),
          TEST(a_failed_build_leaves_the_graph_running))
