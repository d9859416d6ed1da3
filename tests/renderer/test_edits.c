/* Editing a running graph, undoing, and saving it. */
#include "rig.h"

#include "base/file.h"
#include "base/folder.h"

#include <gobo/overlay.h>

/* Each `step` appends its digit to `spelled`, which so gives the order of running. */
enum {
    TARGET,
    OUTPUT
};
static const gobo_port ports[] = {{.name = "target"},
                                  {.name = "output", .flags = GOBO_PORT_OUTPUT}};
static const gobo_param params[] = {{.name = "digit", .type = GOBO_PARAM_INT},
                                    {.name = "file", .type = GOBO_PARAM_FILE}};
static int32_t spelled;

static gobo_status record(gobo_task *task)
{
    gobo_resolve(task, OUTPUT, gobo_input(task, TARGET));
    gobo_add_pass(task, .kind = GOBO_PASS_CPU, .flags = GOBO_PASS_SIDE_EFFECT);
    return GOBO_OK;
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t id)
{
    (void)cmd;
    (void)id;
    spelled = spelled * 10 + gobo_int(task, 0);
}

static const gobo_task_type step = {.size = sizeof step,
                                    .id = "step",
                                    .stage = "late",
                                    .tables = GOBO_TABLES(GOBO_PORTS(ports), GOBO_PARAMS(params)),
                                    .record = record,
                                    .execute = execute};
static const gobo_plugin plugin = {
    .size = sizeof plugin, .name = "step", .types = GOBO_TYPES(&step)};

static gobo_renderer *start(void)
{
    static bool registered;
    if (!registered)
        RIG_OK(gobo_renderer_register(rig_start("{'gobo': 1}", 1, 1), &plugin, RIG_ERROR));
    registered = true;
    return rig_start(
        "{'gobo': 1, 'textures': {'color': {'clear': 0}}, 'output': 'last.output', 'tasks': ["
        " {'stage': 'early', 'input': 'color'},"
        " {'name': 'one', 'type': 'step', 'stage': 'early', 'params': {'digit': 1}},"
        " {'name': 'two', 'type': 'step', 'inputs': {'target': 'early'}, 'params': {'digit': 2}},"
        " {'stage': 'late', 'input': 'two.output'},"
        " {'name': 'three', 'type': 'step', 'stage': '', 'priority': 9, 'params': {'digit': 3}},"
        " {'name': 'last', 'type': 'step', 'inputs': {'target': 'late'}, 'params': {'digit': 4}}]}",
        1, 1);
}

static int32_t order(void)
{
    spelled = 0;
    rig_render(1, 0);
    return spelled;
}

static void tasks_are_added_and_moved(void)
{
    gobo_renderer *renderer = start();
    CU_ASSERT_EQUAL(order(), 1234);
    RIG_OK(gobo_graph_insert_task(renderer, "five", "step", NULL, RIG_ERROR));
    rig_set("five.digit=5");
    CU_ASSERT_EQUAL(order(), 12534);
    RIG_OK(gobo_graph_move_task(renderer, "five", "last", RIG_ERROR));
    CU_ASSERT_EQUAL(order(), 12354);
    RIG_OK(gobo_graph_move_task(renderer, "five", "one", RIG_ERROR));
    CU_ASSERT_EQUAL(order(), 51234);
    RIG_OK(gobo_graph_set_stage(renderer, "one", "late", RIG_ERROR));
    CU_ASSERT_EQUAL(order(), 52134);
    RIG_OK(gobo_graph_add_task(renderer, "six", "step", "three", RIG_ERROR));
    RIG_OK(gobo_graph_connect(renderer, "six", "target", "color", RIG_ERROR));
    rig_set("six.digit=6");
    CU_ASSERT_EQUAL(order(), 526134);
}

static void wires_follow_renaming_and_removal(void)
{
    gobo_renderer *renderer = start();
    RIG_OK(gobo_graph_rename_task(renderer, "two", "a.b", RIG_ERROR));
    RIG_OK(gobo_graph_rename_task(renderer, "last", "end", RIG_ERROR));
    CU_ASSERT_EQUAL(order(), 1234);
    RIG_OK(gobo_graph_remove_task(renderer, "a.b", RIG_ERROR));
    RIG_OK(gobo_graph_remove_task(renderer, "end", RIG_ERROR));
    CU_ASSERT_EQUAL(order(), 13);
}

static void a_refused_edit_changes_nothing(void)
{
    gobo_renderer *renderer = start();
    char *before = gobo_graph_text(renderer, RIG_ERROR);
    CU_ASSERT(!gobo_graph_rename_task(renderer, "one", "LATE", RIG_ERROR));
    CHECK_ERROR(rig_error(), DUPLICATE, "");
    CU_ASSERT(!gobo_graph_add_task(renderer, "", "step", NULL, RIG_ERROR));
    CHECK_ERROR(rig_error(), BAD_VALUE, "");
    CU_ASSERT(!gobo_graph_move_task(renderer, "one", "early", RIG_ERROR));
    CHECK_ERROR(rig_error(), BAD_VALUE, "");
    CU_ASSERT(!gobo_graph_set_stage(renderer, "two", "late", RIG_ERROR));
    CHECK_ERROR(rig_error(), WRONG_KIND, "");
    CU_ASSERT(!gobo_graph_remove_task(renderer, "early", RIG_ERROR));
    CHECK_ERROR(rig_error(), UNKNOWN_NAME, "");
    CU_ASSERT(!gobo_graph_set_param(renderer, "one", "digit", "x", RIG_ERROR));
    CHECK_ERROR(rig_error(), BAD_VALUE, "");
    CU_ASSERT(!gobo_graph_add_texture(
        renderer, GOBO_DESC(gobo_texture_desc, .name = "t", .scale = -1), RIG_ERROR));
    char *after = gobo_graph_text(renderer, RIG_ERROR);
    REQUIRE(before && after);
    CU_ASSERT_STRING_EQUAL(after, before);
    gobo_free(before);
    gobo_free(after);
}

static bool set_seven_and_remove(void *task, gobo_renderer *renderer, gobo_error *error)
{
    return gobo_graph_set_param(renderer, "one", "digit", "7", error) &&
           gobo_graph_remove_task(renderer, task, error);
}

static bool wire_backwards(void *user, gobo_renderer *renderer, gobo_error *error)
{
    (void)user;
    return gobo_graph_connect(renderer, "two", "target", "last.output", error);
}

static void steps_are_undone_whole(void)
{
    gobo_renderer *renderer = start();
    CU_ASSERT_EQUAL(order(), 1234);
    CU_ASSERT(!gobo_graph_try(renderer, set_seven_and_remove, (char[]){"absent"}, RIG_ERROR));
    CU_ASSERT(!gobo_graph_try(renderer, wire_backwards, NULL, RIG_ERROR));
    CHECK_ERROR(rig_error(), CYCLE, "last");
    CU_ASSERT(order() == 1234 && !gobo_graph_can_undo(renderer, false));

    RIG_OK(gobo_graph_try(renderer, set_seven_and_remove, (char[]){"three"}, RIG_ERROR));
    CU_ASSERT_EQUAL(order(), 724);
    RIG_OK(gobo_graph_undo(renderer, false, RIG_ERROR));
    CU_ASSERT_EQUAL(order(), 1234);
    RIG_OK(gobo_graph_undo(renderer, true, RIG_ERROR));
    CU_ASSERT(order() == 724 && !gobo_graph_can_undo(renderer, true));
}

static void check_saved(gobo_renderer *renderer, const char *path, const char *part)
{
    size_t size;
    RIG_OK(gobo_graph_save(renderer, path, RIG_ERROR));
    char *text = gobo_file_read(path, 1 << 20, &size, RIG_ERROR);
    REQUIRE(text);
    CHECK_CONTAINS(text, part);
    free(text);
}

static void saved_paths_lead_to_the_same_file(void)
{
    gobo_renderer *renderer = start();
    RIG_OK(gobo_folder_make("looks", RIG_ERROR) && gobo_folder_make("looks2", RIG_ERROR));
    rig_set("one.file=%s", test_write_text("looks/a.txt", ""));
    check_saved(renderer, "looks/g.json", "\"file\": \"a.txt\"");
    RIG_OK(gobo_graph_load(renderer, "looks/g.json", RIG_ERROR));
    rig_set("two.file=%s", test_write_text("b.txt", ""));
    CU_ASSERT_EQUAL(order(), 1234);
    check_saved(renderer, "looks2/g.json", "\"file\": \"../looks/a.txt\"");
    check_saved(renderer, "g.json", "\"file\": \"b.txt\"");
}

TEST_MAIN(TEST(tasks_are_added_and_moved), TEST(wires_follow_renaming_and_removal),
          TEST(a_refused_edit_changes_nothing), TEST(steps_are_undone_whole),
          TEST(saved_paths_lead_to_the_same_file))
