/* Keys of parameters and of the camera. */
#include "rig.h"

#include <math.h>

enum {
    AMOUNT,
    COUNT,
    WORD,
    SIZE
};
static const gobo_param params[] = {{"amount", .initial = "7", .min = 0, .max = 100},
                                    {"count", .type = GOBO_PARAM_INT},
                                    {"word", .type = GOBO_PARAM_STRING},
                                    {"size", .flags = GOBO_PARAM_REBUILD}};
static struct {
    float amount, recorded_size, eye[3], focal;
    int32_t count, builds;
    char word;
    bool cut;
} seen;

static gobo_status record(gobo_task *task)
{
    *(float *)task->build = gobo_float(task, SIZE);
    seen.builds++;
    gobo_add_pass(task, .kind = GOBO_PASS_CPU, .flags = GOBO_PASS_SIDE_EFFECT);
    return GOBO_OK;
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t id)
{
    (void)cmd;
    (void)id;
    seen.amount = gobo_float(task, AMOUNT);
    seen.count = gobo_int(task, COUNT);
    seen.word = *gobo_text(task, WORD);
    seen.recorded_size = *(const float *)task->build;
    seen.cut = task->frame->flags & GOBO_FRAME_CUT;
    seen.focal = fabsf(task->camera->projection[5]);
    memcpy(seen.eye, &task->camera->inverse_view[12], sizeof seen.eye);
}

static const gobo_task_type witness = {.size = sizeof witness,
                                       .id = "witness",
                                       .tables = GOBO_TABLES(GOBO_PARAMS(params)),
                                       .build_size = sizeof(float),
                                       .record = record,
                                       .execute = execute};
static const gobo_plugin plugin = {
    .size = sizeof plugin, .name = "witness", .types = GOBO_TYPES(&witness)};

static gobo_renderer *start(const char *keys, const char *camera_keys)
{
    static bool registered;
    if (!registered)
        RIG_OK(gobo_renderer_register(rig_start("{'gobo': 1}", 1, 1), &plugin, RIG_ERROR));
    registered = true;
    char graph[1024];
    snprintf(graph, sizeof graph,
             "{'gobo': 1, 'camera_keys': {%s}, 'tasks': [{'type': 'witness', 'keys': {%s}}]}",
             camera_keys, keys);
    return rig_start(graph, 1, 1);
}

static float amount_at(double time)
{
    rig_render(1, time);
    return seen.amount;
}

static void values_follow_their_eases(void)
{
    start("'amount': [[3, 30, 'smooth'], [1, 10], [5, 0, 'step'], [6, 50]],"
          "'count': [[0, 0], [10, 10]]",
          "");
    CHECK_NEAR(amount_at(-4), 10, 0);
    int32_t builds = seen.builds;
    CHECK_NEAR(amount_at(1.5), 15, 1e-5);
    CHECK_NEAR(amount_at(3.5), 30 * (1 - 0.25 * 0.25 * (3 - 2 * 0.25)), 1e-5);
    CHECK_NEAR(amount_at(5.9), 0, 0);
    CU_ASSERT_EQUAL(seen.count, 6);
    CHECK_NEAR(amount_at(6), 50, 0);
    CHECK_NEAR(amount_at(99), 50, 0);
    CU_ASSERT_EQUAL(seen.builds, builds);
}

static void a_smooth_curve_flows_through_a_key(void)
{
    start("'amount': [[0, 0, 'smooth'], [1, 10, 'smooth'], [2, 40]]", "");
    /* The harmonic mean of the secants 10 and 30. */
    CHECK_NEAR((amount_at(1) - amount_at(0.999)) * 1000, 15, 0.1);
    CHECK_NEAR((amount_at(1.001) - amount_at(1)) * 1000, 15, 0.1);
}

static void parameters_that_need_a_build_get_one(void)
{
    start("'size': [[0, 2], [2, 4]], 'word': [[0, 'a'], [1, 'b']]", "");
    rig_render(1, 0.5);
    CHECK_NEAR(seen.recorded_size, 2.5, 0);
    CU_ASSERT_EQUAL(seen.word, 'a');
    rig_render(1, 2);
    CHECK_NEAR(seen.recorded_size, 4, 0);
    CU_ASSERT_EQUAL(seen.word, 'b');
    int32_t builds = seen.builds;
    rig_render(1, 3);
    CU_ASSERT_EQUAL(seen.builds, builds);
}

static void the_camera_follows_its_keys(void)
{
    gobo_renderer *renderer =
        start("", "'eye': [[0, [0, 1, 4]], [2, [0, 1, 8], 'step'], [3, [0, 1, 2]]],"
                  "'target': [[0, [0, 1, 0]]], 'fov': [[0, 60], [2, 120]],"
                  "'orbit': [[0, 0], [1, 90]]");
    rig_render(2, 1);
    CHECK_NEAR(seen.eye[0], 6, 1e-5);
    CHECK_NEAR(seen.eye[2], 0, 1e-5);
    CHECK_NEAR(seen.focal, 1, 1e-5);
    rig_render(1, 2.9);
    CU_ASSERT_FALSE(seen.cut);
    rig_render(1, 3);
    CU_ASSERT(seen.cut);

    gobo_view view = {sizeof view, GOBO_VIEW_HOLD, .eye = {5, 5, 5}};
    RIG_OK(gobo_renderer_set_view(renderer, &view, RIG_ERROR));
    rig_render(1, 3);
    CHECK_NEAR(seen.eye[1], 5, 1e-5);
    RIG_OK(gobo_graph_key_view(renderer, 4, GOBO_EASE_LINEAR, RIG_ERROR));
    rig_render(1, 3.5);
    CHECK_NEAR(seen.eye[1], 3, 1e-5);
    CHECK_NEAR(gobo_graph_last_key(renderer), 4, 0);
}

static void keys_are_edited_and_saved(void)
{
    gobo_renderer *renderer = start("'amount': [[2, 20]]", "'fov': [[1, 30, 'step']]");
    gobo_key key = {sizeof key, GOBO_EASE_SMOOTH, "amount", 0, "10"};
    RIG_OK(gobo_graph_set_key(renderer, "witness", &key, RIG_ERROR));
    char *text = gobo_graph_text(renderer, RIG_ERROR);
    REQUIRE(text);
    CHECK_CONTAINS(text, "\"keys\": { \"amount\": [[0, 10, \"smooth\"], [2, 20]] }");
    CHECK_CONTAINS(text, "\"camera_keys\": { \"fov\": [[1, 30, \"step\"]] }");
    RIG_OK(gobo_graph_parse(renderer, text, RIG_ERROR));
    gobo_free(text);
    CHECK_NEAR(amount_at(1), 15, 1e-5);
    REQUIRE(gobo_graph_key(renderer, "witness", 1, &key));
    CHECK_NEAR(key.time, 2, 0);
    CU_ASSERT_FALSE(gobo_graph_key(renderer, "witness", 2, &key));

    for (int time = 0; time <= 2; time += 2)
        RIG_OK(gobo_graph_set_key(renderer, "witness",
                                  GOBO_DESC(gobo_key, .param = "amount", .time = time), RIG_ERROR));
    CHECK_NEAR(amount_at(1), 7, 0);
}

static void bad_keys_are_refused(void)
{
    gobo_renderer *renderer = start("'amount': [[1, 101]]", "");
    CHECK_CONTAINS(rig_refusal(), "the key amount@1: amount: expected 0 to 100");
    start("", "'eey': [[0, 1]]");
    CHECK_CONTAINS(rig_refusal(), "did you mean 'eye'?");
    gobo_error error;
    CU_ASSERT_FALSE(gobo_graph_set_key(renderer, NULL,
                                       GOBO_DESC(gobo_key, 0, "fov", NAN, .value = "9"), &error));
    CHECK_ERROR(&error, BAD_VALUE, "a key's time");
    CU_ASSERT_FALSE(gobo_graph_parse(
        renderer, "{\"gobo\": 1, \"camera_keys\": {\"fov\": [[1, 9], [1.0, 8]]}}", &error));
    CHECK_ERROR(&error, DUPLICATE, "fov@1");
    CU_ASSERT_FALSE(
        gobo_graph_parse(renderer, "{\"gobo\": 1, \"camera_keys\": {\"fov\": [1, 9]}}", &error));
    CHECK_ERROR(&error, MALFORMED, "camera_keys: fov: expected keys such as");
}

TEST_MAIN(TEST(values_follow_their_eases), TEST(a_smooth_curve_flows_through_a_key),
          TEST(parameters_that_need_a_build_get_one), TEST(the_camera_follows_its_keys),
          TEST(keys_are_edited_and_saved), TEST(bad_keys_are_refused))
