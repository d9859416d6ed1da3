/* What an editor asks of the host, through the inspection extension: an overlay sends the edits. */
#include "rig.h"

#include <gobo/overlay.h>
#include <gobo/system.h>

#include <math.h>
#include <stdlib.h>

enum {
    WIDTH = 8,
    HEIGHT = 4,
    FLOATS = WIDTH * HEIGHT * 4
};

/* Tasks at two stages and between them, with a branch and a texture that only two of them use. */
static const char graph[] =
    "{'gobo': 1, 'textures': {'picture': {}, 'spare': {'clear': [0.1, 0.2, 0]}}, 'tasks': ["
    "{'stage': 'early', 'input': 'picture'},"
    "{'name': 'a', 'type': 'color_grade', 'stage': 'early', 'params': {'saturation': 0.3}},"
    "{'name': 'b', 'type': 'blur', 'stage': 'early', 'keys': {'radius': [[0, 1]]}},"
    "{'name': 'c', 'type': 'blend', 'inputs': {'source': 'early', 'target': 'spare'},"
    " 'params': {'mode': 'add'}},"
    "{'name': 'd', 'type': 'blend', 'inputs': {'source': 'a.output', 'target': 'c.output'},"
    " 'params': {'opacity': 0.25}},"
    "{'stage': 'middle', 'input': 'd.output'}, {'stage': 'late', 'input': 'middle'},"
    "{'name': 'e', 'type': 'color_grade', 'stage': 'late', 'params': {'contrast': 1.3}},"
    "{'name': 'f', 'type': 'color_grade', 'stage': 'late', 'params': {'tint': [1, 0.5, 0.8]}}"
    "], 'output': 'late'}";
static const char *const tasks[] = {"a", "b", "c", "d", "e", "f"};

static gobo_renderer *renderer;
static void (*in_frame)(gobo_task *task, const gobo_inspect_api *api);
static const gobo_edit *to_send;
static struct {
    const char *reader, *port, *source;
    uint32_t answer;
} wire;
static char copied[2048];

static gobo_status record(gobo_task *task)
{
    gobo_resolve(task, 1, gobo_input(task, 0));
    gobo_add_pass(task, .kind = GOBO_PASS_CPU, .flags = GOBO_PASS_SIDE_EFFECT);
    return GOBO_OK;
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t id)
{
    (void)cmd, (void)id;
    if (in_frame)
        in_frame(task, task->host->extension(task, GOBO_EXT_INSPECT));
    in_frame = NULL;
}

static const gobo_port ports[] = {{"source"}, {"output", .flags = GOBO_PORT_OUTPUT}};
static const gobo_task_type driver = {.size = sizeof driver,
                                      .id = "driver",
                                      .tables = GOBO_TABLES(GOBO_PORTS(ports)),
                                      .record = record,
                                      .execute = execute};
static const gobo_plugin plugin = {sizeof plugin, .name = "driver", .types = GOBO_TYPES(&driver)};

static void start(float *picture)
{
    bool is_first = !renderer;
    renderer = rig_start(graph, WIDTH, HEIGHT);
    if (is_first)
        RIG_OK(gobo_renderer_register(renderer, &plugin, RIG_ERROR));
    RIG_OK(gobo_overlay_set(renderer, GOBO_DESC(gobo_overlay_desc, .type = "driver"), RIG_ERROR));
    float input[FLOATS];
    for (int i = 0; i < FLOATS; i++)
        input[i] = i % 4 == 3 ? 1 : (float)(i * 7 % 11) / 12;
    rig_input("picture", WIDTH, HEIGHT, input);
    memcpy(picture, rig_render(1, 0), FLOATS * sizeof *picture);
}

/* False if what the call asked for was rejected. */
static bool run(void (*call)(gobo_task *task, const gobo_inspect_api *api))
{
    in_frame = call;
    rig_render(1, 0);
    return !(gobo_overlay_update(renderer, RIG_ERROR) & GOBO_OVERLAY_REJECTED);
}

static void send_edit(gobo_task *task, const gobo_inspect_api *api)
{
    api->edit(task, to_send);
}

#define EDIT(...) (to_send = GOBO_DESC(gobo_edit, __VA_ARGS__), run(send_edit))

static float distance(const float *a, const float *b)
{
    float most = 0;
    for (int i = 0; i < FLOATS; i++)
        most = fmaxf(most, fabsf(a[i] - b[i]));
    return most;
}

static bool graph_holds(const char *part)
{
    char *text = gobo_graph_text(renderer, NULL);
    bool holds = strstr(text, part) != NULL;
    gobo_free(text);
    return holds;
}

static void every_run_of_tasks_groups_and_opens_with_the_same_picture(void)
{
    float before[FLOATS];
    for (uint32_t first = 0; first < GOBO_COUNT(tasks); first++) {
        for (uint32_t count = 1; first + count <= GOBO_COUNT(tasks); count++) {
            const char *chosen[GOBO_COUNT(tasks) + 1] = {0};
            memcpy(chosen, tasks + first, count * sizeof *chosen);
            start(before);
            RIG_OK(EDIT(GOBO_EDIT_GROUP, "group", NULL, "group.json", .tasks = chosen,
                        .flags = GOBO_EDIT_REPLACES));
            CU_ASSERT_PTR_NULL(gobo_graph_task_type(renderer, chosen[0]));
            CHECK_NEAR(distance(rig_render(1, 0), before), 0, 2e-3);
            RIG_OK(EDIT(GOBO_EDIT_UNGROUP, "group"));
            CU_ASSERT_PTR_NOT_NULL(gobo_graph_task_type(renderer, chosen[count - 1]));
            CHECK_NEAR(distance(rig_render(1, 0), before), 0, 2e-3);
        }
    }
}

static void a_group_has_its_tasks_parameters_and_spares_files(void)
{
    float before[FLOATS], expected[FLOATS];
    start(before);
    rig_set("f.contrast=0.5");
    memcpy(expected, rig_render(1, 0), sizeof expected);
    start(before);
    RIG_OK(EDIT(GOBO_EDIT_GROUP, "look", NULL, "look.json", .tasks = GOBO_NAMES("e", "f")));
    RIG_OK(EDIT(GOBO_EDIT_SET, "look", "f_contrast", "0.5"));
    CHECK_NEAR(distance(rig_render(1, 0), expected), 0, 2e-3);
    RIG_OK(EDIT(GOBO_EDIT_UNGROUP, "look"));
    CHECK_NEAR(distance(rig_render(1, 0), expected), 0, 2e-3);

    CU_ASSERT_FALSE(EDIT(GOBO_EDIT_GROUP, "x", NULL, "look.json", .tasks = GOBO_NAMES("a")));
    CHECK_ERROR(RIG_ERROR, WOULD_OVERWRITE, "look.json exists");
    RIG_OK(gobo_graph_save(renderer, "whole.json", RIG_ERROR));
    CU_ASSERT_FALSE(EDIT(GOBO_EDIT_GROUP, "x", NULL, "whole.json", .tasks = GOBO_NAMES("a"),
                         .flags = GOBO_EDIT_REPLACES));
    CHECK_ERROR(RIG_ERROR, WOULD_OVERWRITE, "is no sub-graph");
    CU_ASSERT_FALSE(EDIT(GOBO_EDIT_GROUP, "x", NULL, "gap.json", .tasks = GOBO_NAMES("a", "c")));
    CHECK_ERROR(RIG_ERROR, BAD_VALUE, "task 'b' runs between");
    /* This one is written, and then does not build: 'd' both reads it and feeds it. */
    CU_ASSERT_FALSE(EDIT(GOBO_EDIT_GROUP, "x", NULL, "gap.json", .tasks = GOBO_NAMES("c", "e")));
    CU_ASSERT_EQUAL(gobo_stamp_of("gap.json").kind, GOBO_STAMP_MISSING);
    CHECK_NEAR(distance(rig_render(1, 0), expected), 0, 2e-3);
}

static void ask_about_wire(gobo_task *task, const gobo_inspect_api *api)
{
    wire.answer = api->try_wire(task, wire.reader, wire.port, wire.source, NULL);
}

static void a_wire_is_said_to_fit_exactly_if_it_builds(void)
{
    static const char *const inputs[][2] = {
        {"a", "source"}, {"c", "source"}, {"d", "target"}, {"middle", "input"}};
    static const char *const sources[] = {"a.output", "d.output", "f.output",
                                          "picture",  "scene_id", "scene_depth"};
    float before[FLOATS];
    uint32_t fitting = 0;
    start(before);
    for (uint32_t i = 0; i < GOBO_COUNT(inputs) * GOBO_COUNT(sources); i++) {
        wire.reader = inputs[i / GOBO_COUNT(sources)][0];
        wire.port = inputs[i / GOBO_COUNT(sources)][1];
        wire.source = sources[i % GOBO_COUNT(sources)];
        run(ask_about_wire);
        CU_ASSERT_EQUAL(wire.answer, GOBO_WIRE_UNKNOWN);
        run(ask_about_wire);
        bool builds = EDIT(GOBO_EDIT_CONNECT, wire.reader, wire.port, wire.source);
        CU_ASSERT_EQUAL(wire.answer, builds ? GOBO_WIRE_FITS : GOBO_WIRE_REFUSED);
        fitting += builds;
        if (builds)
            RIG_OK(gobo_graph_undo(renderer, false, RIG_ERROR));
    }
    CU_ASSERT(fitting > 4 && fitting < 20);
}

/* Each added task changes nothing, so the picture tells whether the others still get their own. */
static void a_wire_moves_tasks_into_order(void)
{
    float before[FLOATS];
    start(before);
    RIG_OK(gobo_graph_add_task(renderer, "branch", "color_grade", NULL, RIG_ERROR) &&
           gobo_graph_connect(renderer, "branch", "source", "a.output", RIG_ERROR));
    RIG_OK(EDIT(GOBO_EDIT_CONNECT, "d", "source", "branch.output"));
    CHECK_NEAR(distance(rig_render(1, 0), before), 0, 2e-3);
    RIG_OK(EDIT(GOBO_EDIT_CONNECT, "b", "source", "branch.output"));
    CHECK_NEAR(distance(rig_render(1, 0), before), 0, 2e-3);

    RIG_OK(gobo_graph_add_task(renderer, "last", "color_grade", "early", RIG_ERROR) &&
           gobo_graph_connect(renderer, "last", "source", "picture", RIG_ERROR));
    RIG_OK(EDIT(GOBO_EDIT_CONNECT, "last", "source", "late"));
    RIG_OK(EDIT(GOBO_EDIT_OUTPUT, .text = "last.output"));
    CHECK_NEAR(distance(rig_render(1, 0), before), 0, 2e-3);
    CU_ASSERT_FALSE(EDIT(GOBO_EDIT_CONNECT, "c", "source", "last.output"));
    CHECK_ERROR(RIG_ERROR, CYCLE, "must come earlier");
}

static void copy_blends(gobo_task *task, const gobo_inspect_api *api)
{
    snprintf(copied, sizeof copied, "%s", api->copy(task, GOBO_NAMES("c", "d")));
}

static void pasted_tasks_are_wired_to_each_other_and_get_their_own_textures(void)
{
    float before[FLOATS];
    start(before);
    run(copy_blends);
    RIG_OK(EDIT(GOBO_EDIT_PASTE, .text = copied));
    CU_ASSERT(graph_holds("\"target\": \"spare_2\"") && graph_holds("\"target\": \"c_2.output\""));
    RIG_OK(EDIT(GOBO_EDIT_CONNECT, "middle", "input", "d_2.output"));
    CHECK_NEAR(distance(rig_render(1, 0), before), 0, 2e-3);
    CU_ASSERT_FALSE(EDIT(GOBO_EDIT_PASTE, .text = "a password"));
    CHECK_ERROR(RIG_ERROR, MALFORMED, "this is not a graph file");
}

static void a_wipe_shows_the_picture_without_the_task_on_its_left(void)
{
    static const char *const wiped[] = {"d", "e"}; /* the first works in place */
    float with[FLOATS], mixed[FLOATS];
    for (uint32_t i = 0; i < GOBO_COUNT(wiped); i++) {
        start(with);
        RIG_OK(gobo_graph_set_enabled(renderer, wiped[i], false, RIG_ERROR));
        memcpy(mixed, rig_render(1, 0), sizeof mixed);
        RIG_OK(gobo_graph_set_enabled(renderer, wiped[i], true, RIG_ERROR));
        for (int j = 0; j < FLOATS; j++)
            mixed[j] = j / 4 % WIDTH < WIDTH / 4 ? mixed[j] : with[j];
        CU_ASSERT(distance(mixed, with) > 0.01);
        RIG_OK(EDIT(GOBO_EDIT_THUMBNAILS, .value = 32));
        RIG_OK(EDIT(GOBO_EDIT_WIPE, wiped[i], .value = 1));
        RIG_OK(EDIT(GOBO_EDIT_WIPE, wiped[i], .value = 0.25));
        CHECK_NEAR(distance(rig_render(1, 0), mixed), 0, 2e-3);
        RIG_OK(EDIT(GOBO_EDIT_WIPE));
        CHECK_NEAR(distance(rig_render(1, 0), with), 0, 2e-3);
    }
}

static void notes_are_saved_and_outlast_undo(void)
{
    float before[FLOATS];
    start(before);
    RIG_OK(EDIT(GOBO_EDIT_OFFSET, "late", .offset = {3, -4}));
    RIG_OK(gobo_file_write("sky.hdr", "", 0, RIG_ERROR) &&
           gobo_graph_set_note(renderer, "sky_file", "sky.hdr", RIG_ERROR));
    RIG_OK(gobo_graph_undo(renderer, false, RIG_ERROR));
    CU_ASSERT_FALSE(graph_holds("offset"));
    RIG_OK(gobo_graph_undo(renderer, true, RIG_ERROR) && gobo_folder_make("sub", RIG_ERROR) &&
           gobo_graph_save(renderer, "sub/kept.json", RIG_ERROR) &&
           gobo_graph_load(renderer, "sub/kept.json", RIG_ERROR));
    CU_ASSERT(graph_holds("\"offset\": [3, -4]"));
    char *note = gobo_graph_note(renderer, "sky_file");
    CU_ASSERT_STRING_EQUAL(note ? note : "", "sky.hdr");
    gobo_free(note);
}

TEST_MAIN(TEST(every_run_of_tasks_groups_and_opens_with_the_same_picture),
          TEST(a_group_has_its_tasks_parameters_and_spares_files),
          TEST(a_wire_is_said_to_fit_exactly_if_it_builds), TEST(a_wire_moves_tasks_into_order),
          TEST(pasted_tasks_are_wired_to_each_other_and_get_their_own_textures),
          TEST(a_wipe_shows_the_picture_without_the_task_on_its_left),
          TEST(notes_are_saved_and_outlast_undo))
