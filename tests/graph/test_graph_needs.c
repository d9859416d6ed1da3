/* What a graph needs and gives beside its picture: inputs, earlier frames, the scene's light, and
 * the threads that its tasks run on. */
#include "lab.h"

#include "base/thread.h"
#include "graph/runtime.h"

#include <gobo/ext/past.h>

static gobo_status pass_on(gobo_task *task)
{
    return LAB_FINISH(task, .a = {gobo_input(task, LAB_SOURCE)});
}

/* It needs `steps` frames and `amount` seconds. */
static void get_past(gobo_task *task, gobo_past *past)
{
    past->frames = (uint32_t)gobo_int(task, LAB_STEPS);
    past->seconds = gobo_float(task, LAB_AMOUNT);
}

static const void *extension(const char *id)
{
    static const gobo_past_api api = {sizeof api, .get = get_past};
    return strcmp(id, GOBO_EXT_PAST) == 0 ? &api : NULL;
}

static gobo_status count_frames(gobo_task *task)
{
    gobo_resource sum = gobo_add_texture(task, .name = "sum", .keep = GOBO_KEEP_HISTORY);
    LAB_COMPUTE(task, .a = {gobo_previous(task, sum)}, .out = {sum}, .value = 1, .overwrite = true);
    return LAB_FINISH(task, .a = {sum});
}

static gobo_past past_of_graph(void)
{
    gobo_past past = {sizeof past};
    RIG_OK(gobo_renderer_build(lab.renderer, RIG_ERROR));
    gobo_graph_past(lab.renderer, &past);
    return past;
}

static void the_past_adds_up_along_a_chain(void)
{
    LAB_DEFINE(.id = "slow", .record = pass_on, .extension = extension);
    lab_start("{'type': 'paint'},"
              "{'name': 'a', 'type': 'slow', 'inputs': {'source': 'paint.output'},"
              " 'params': {'steps': 3, 'amount': 0.5}},"
              "{'name': 'unread', 'type': 'slow', 'inputs': {'source': 'a.output'},"
              " 'params': {'steps': 99}},"
              "{'name': 'b', 'type': 'slow', 'inputs': {'source': 'a.output'},"
              " 'params': {'steps': 4, 'amount': 2}}",
              "b.output");
    gobo_past past = past_of_graph();
    CU_ASSERT(past.frames == 3 + 4 && past.seconds == 2.5f && !past.flags);
    RIG_OK(gobo_graph_set_enabled(lab.renderer, "a", false, RIG_ERROR));
    rig_set("b.amount=1");
    past = past_of_graph();
    CU_ASSERT(past.frames == 4 && past.seconds == 1);

    lab_start_one(count_frames);
    past = past_of_graph();
    CU_ASSERT(past.frames == 16 && past.flags == GOBO_PAST_ALL);
}

static void start_reading(const char *texture)
{
    char graph[512];
    snprintf(graph, sizeof graph,
             "{'gobo': 1, 'output': 'twice.output', 'textures': {'t': %s}, 'tasks': [{'type': "
             "'twice', 'inputs': {'source': 't'}, 'params': {'amount': 1}}]}",
             texture);
    lab_start("{'type': 'paint'}", "paint.output");
    rig_start(graph, LAB_SIZE, LAB_SIZE);
}

static void an_input_that_nobody_gave_is_refused(void)
{
    start_reading("{}");
    rig_refusal();
    CHECK_ERROR(rig_error(), MISSING, "task 'twice' (twice): it reads the texture 't'");
    start_reading("{}");
    rig_input("t", 1, 1, (float[]){3, 3, 3, 1});
    CHECK_FRAME(2 * 3 + 1);
    start_reading("{'clear': 0}");
    CHECK_FRAME(1);
    rig_start("image", LAB_SIZE, LAB_SIZE);
    CHECK_REFUSAL(MISSING, "the graph's output is the texture 'source'");
}

static void a_reader_before_the_writer_sees_the_last_frame(void)
{
    start_reading("{'keep': 'history'}");
    RIG_OK(gobo_graph_add_task(lab.renderer, "keep", "copy", NULL, RIG_ERROR) &&
           gobo_graph_connect(lab.renderer, "keep", "source", "twice.output", RIG_ERROR) &&
           gobo_graph_connect(lab.renderer, "keep", "target", "t", RIG_ERROR));
    for (int frame = 1; frame <= 4; frame++)
        CHECK_FRAME((1 << frame) - 1);
    CU_ASSERT(past_of_graph().flags == GOBO_PAST_ALL);
}

static gobo_status shine(gobo_task *task)
{
    gobo_resource light = gobo_add_texture(task, .meaning = GOBO_MEANING_SCENE_COLOR);
    LAB_COMPUTE(task, .out = {light}, .value = 8, .overwrite = true);
    gobo_resolve(task, LAB_OUTPUT, light);
    return GOBO_OK;
}

static gobo_status map_in_place(gobo_task *task)
{
    gobo_resource color = gobo_input(task, LAB_TARGET);
    LAB_COMPUTE(task, .out = {color}, .value = 0.25f, .overwrite = true);
    task->graph->set_meaning(task, color, GOBO_MEANING_DISPLAY_COLOR);
    gobo_resolve(task, LAB_OUTPUT, color);
    return GOBO_OK;
}

static void keep_red(void *reds, int32_t number, const gobo_image *picture)
{
    (void)number;
    float *next = reds;
    next[*next != 0] = *(const float *)picture->pixels;
}

static void light_is_taken_before_the_tone_curve(void)
{
    LAB_DEFINE(.id = "shine", .record = shine);
    LAB_DEFINE(.id = "map", .record = map_in_place);
    lab_start("{'type': 'shine'}, {'type': 'map', 'inputs': {'target': 'shine.output'}},"
              "{'type': 'twice', 'inputs': {'source': 'map.output'}, 'params': {'amount': 0}}",
              "twice.output");
    RIG_OK(gobo_renderer_set_light(lab.renderer, true, RIG_ERROR));
    for (int shown = 0; shown < 2; shown++) {
        float reds[2] = {0};
        gobo_frame_desc frame = {sizeof frame, .picture = keep_red, .picture_user = reds,
                                 .light = keep_red};
        RIG_OK(gobo_renderer_show(lab.renderer, shown ? "twice.output" : NULL, RIG_ERROR) &&
               gobo_renderer_render(lab.renderer, &frame, RIG_ERROR) &&
               gobo_renderer_finish(lab.renderer, RIG_ERROR));
        CHECK_NEAR(reds[0], 0.5, 1e-3);
        CHECK_NEAR(reds[1], shown ? 0.5 : 8, 1e-3);
    }
    CHECK_CONTAINS(rig_log(), "lacks 'twice'");
    RIG_OK(gobo_renderer_set_light(lab.renderer, false, RIG_ERROR));
}

static struct {
    const void *thread;
    int count;
} destroyed;

static void note_thread(gobo_task *task)
{
    (void)task;
    destroyed.thread = gobo_this_thread();
    destroyed.count++;
}

static gobo_status refuse(gobo_task *task)
{
    return gobo_fail_with(task, GOBO_ERROR_UNSUPPORTED, "not today");
}

static void tasks_are_destroyed_on_the_render_thread(void)
{
    lab_start_type((gobo_task_type){.record = refuse, .destroy = note_thread});
    rig_refusal();
    CHECK_ERROR(rig_error(), UNSUPPORTED, "not today");
    CU_ASSERT(destroyed.count == 1 && destroyed.thread == gobo_this_thread());
    lab_start_type((gobo_task_type){.record = count_frames, .destroy = note_thread});
    CHECK_FRAME(1);
    lab_start_one(count_frames);
    CHECK_FRAME(1);
    CU_ASSERT(destroyed.count == 2 && destroyed.thread == gobo_this_thread());
}

static void add_a_texture(void *task)
{
    gobo_add_texture((gobo_task *)task, .name = "stray");
}

static gobo_status record_from_a_worker(gobo_task *task)
{
    gobo_thread_join(gobo_thread_start(add_a_texture, task));
    return count_frames(task);
}

static void debug_builds_refuse_calls_from_other_threads(void)
{
    lab_start_one(record_from_a_worker);
#ifdef NDEBUG
    CHECK_FRAME(1);
#else
    rig_refusal();
    CHECK_ERROR(rig_error(), WRONG_PHASE, "another thread");
#endif
}

TEST_MAIN(TEST(the_past_adds_up_along_a_chain), TEST(an_input_that_nobody_gave_is_refused),
          TEST(a_reader_before_the_writer_sees_the_last_frame),
          TEST(light_is_taken_before_the_tone_curve),
          TEST(tasks_are_destroyed_on_the_render_thread),
          TEST(debug_builds_refuse_calls_from_other_threads))
