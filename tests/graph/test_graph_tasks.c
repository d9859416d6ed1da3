/* A task's life: its calls and their order, ports, parameters, events and disabled passes. */
#include "lab.h"

#include "base/thread.h"

static _Thread_local bool on_render_thread;
static char calls[256];
static int polls_left;

static gobo_status note(char call)
{
    size_t length = strlen(calls);
    if (length + 1 < sizeof calls)
        memcpy(calls + length, (char[]){call, 0}, 2);
    return GOBO_OK;
}

static void check_calls(const char *expected)
{
    CHECK_CONTAINS(calls, expected);
    CHECK_CONTAINS(expected, calls);
    calls[0] = 0;
}

static gobo_status note_create(gobo_task *task)
{
    *(gobo_resource *)task->state = gobo_output(task, LAB_OUTPUT);
    return note(gobo_output(task, LAB_OUTPUT) ? 'c' : '?');
}

static gobo_status note_init(gobo_task *task)
{
    (void)task;
    return note(on_render_thread ? '?' : 'i');
}

static gobo_status note_declare(gobo_task *task)
{
    (void)task;
    return note('d');
}

static gobo_status note_record(gobo_task *task)
{
    note(*(gobo_resource *)task->state == gobo_output(task, LAB_OUTPUT) ? 'r' : '?');
    return LAB_FINISH(task, .name = task->name, .a = {gobo_input(task, LAB_SOURCE)}, .value = 1);
}

static gobo_status note_allocated(gobo_task *task)
{
    return note(gobo_info(task, gobo_output(task, LAB_OUTPUT)).allocated_width ? 'a' : '?');
}

static gobo_status note_ready(gobo_task *task)
{
    (void)task;
    if (polls_left > 0) {
        polls_left--;
        return GOBO_PENDING;
    }
    return note('y');
}

static void note_destroy(gobo_task *task)
{
    (void)task;
    note('x');
}

/* Instances are destroyed in the background, once the GPU is done with them. */
static void start_again_and_await(const char *expected)
{
    lab_start("{'name': 'other', 'type': 'paint'}", "other.output");
    for (double start = gobo_clock_ms();
         strlen(calls) < strlen(expected) && gobo_clock_ms() - start < 20000;) {
        lab_frame();
        gobo_renderer_poll(lab.renderer);
    }
    check_calls(expected);
}

#define NOTING                                                                                     \
    .state_size = sizeof(gobo_resource), .create = note_create, .init = note_init,                 \
    .declare = note_declare, .record = note_record, .allocated = note_allocated,                   \
    .is_ready = note_ready, .destroy = note_destroy

static void calls_come_in_order(void)
{
    on_render_thread = true;
    LAB_DEFINE(.id = "noting", NOTING);
    lab_start("{'name': 'A', 'type': 'noting'}, {'name': 'B', 'type': 'noting', 'inputs': "
              "{'source': 'A.output'}}",
              "B.output");
    CHECK_FRAME(2);
    check_calls("ciciddrraayy");
    CHECK_RAN("AB");
    CHECK_FRAME(2);
    check_calls("");
    rig_set("A.steps=2");
    CHECK_FRAME(2);
    check_calls("ddrraayy");
    start_again_and_await("xx");
}

static gobo_status never_ready(gobo_task *task)
{
    (void)task;
    return GOBO_PENDING;
}

static gobo_status plain(gobo_task *task)
{
    return LAB_FINISH(task, .value = 1);
}

static void a_task_that_is_never_ready_is_named(void)
{
    LAB_DEFINE(.id = "slow", .record = plain, .is_ready = never_ready);
    lab_start("{'name': 'quick', 'type': 'paint'}, {'name': 'sluggard', 'type': 'slow'}",
              "sluggard.output");
    const char *message = rig_refusal();
    CHECK_CONTAINS(message, "sluggard");
    CHECK_ERROR(rig_error(), TIMEOUT, "10 s");
}

static gobo_resource get_table(gobo_task *task, uint32_t id)
{
    gobo_resource *table = task->state;
    if (!*table) {
        note('m');
        *table = gobo_create_texture(task, .name = "table", .width = 4, .height = 4,
                                     .clear = {(float)id});
    }
    note('g');
    return *table;
}

static void drop_table(gobo_task *task)
{
    task->gpu->release(task, *(gobo_resource *)task->state);
    *(gobo_resource *)task->state = 0;
}

static gobo_status read_table(gobo_task *task)
{
    lab.records++;
    gobo_texture_desc desc = {sizeof desc, .name = "table", .width = 4, .height = 4};
    return LAB_FINISH(task, .a = {task->graph->import_texture(task, &desc, 7)});
}

static void a_getter_runs_each_frame_and_undoes_an_unload(void)
{
    lab_start_type((gobo_task_type){.state_size = sizeof(gobo_resource),
                                    .record = read_table,
                                    .get_import = get_table,
                                    .unload = drop_table});
    CHECK_FRAME(7);
    CHECK_FRAME(7);
    gobo_renderer_unload(lab.renderer);
    CHECK_FRAME(7);
    check_calls("mggmg");
    CU_ASSERT(lab.records == 1);
}

static gobo_status listen(gobo_task *task)
{
    task->graph->subscribe(task, GOBO_EVENT_FRAME, 'f');
    task->graph->subscribe(task, GOBO_EVENT_RESIZE, 's');
    task->graph->subscribe(task, GOBO_EVENT_CAMERA, 'c');
    return GOBO_OK;
}

static void note_event(gobo_task *task, uint32_t id, const gobo_event *event)
{
    (void)task, (void)event;
    note((char)id);
}

static void subscriptions_belong_to_their_task(void)
{
    LAB_DEFINE(.id = "listener", .record = listen, .event = note_event);
    lab_start("{'name': 'p', 'type': 'paint'}, {'name': 'ear', 'type': 'listener'}", "p.output");
    lab_frame();
    calls[0] = 0;
    lab_frame();
    check_calls("f");
    RIG_OK(gobo_renderer_set_resolution(lab.renderer, 0.5f, 1, RIG_ERROR));
    lab_frame();
    check_calls("fs");
    RIG_OK(gobo_renderer_set_view(lab.renderer, GOBO_DESC(gobo_view, .eye = {1, 2, 3}), RIG_ERROR));
    lab_frame();
    check_calls("fc");
    rig_set("ear.steps=2");
    lab_frame();
    check_calls("f");
    RIG_OK(gobo_graph_remove_task(lab.renderer, "ear", RIG_ERROR));
    lab_frame();
    check_calls("");
}

static const gobo_port FUSSY_PORTS[] = {
    {.name = "depth",
     .doc = "Distances",
     .meaning = GOBO_MEANING_VIEW_DEPTH,
     .formats = GOBO_FORMATS_FLOAT},
    {.name = "camera", .doc = "Any camera", .kind = GOBO_CAMERA, .flags = GOBO_PORT_OPTIONAL},
    {.name = "output", .doc = "The result", .flags = GOBO_PORT_OUTPUT},
};
static const gobo_tables *const FUSSY = GOBO_TABLES(GOBO_PORTS(FUSSY_PORTS));

static gobo_status fussy(gobo_task *task)
{
    return LAB_FINISH(task, .value = gobo_input(task, 1) == task->graph->find(task, "view"));
}

static gobo_status idle(gobo_task *task)
{
    (void)task;
    return GOBO_OK;
}

static const char *wiring_fault(const char *port, const char *source, uint32_t code)
{
    RIG_OK(gobo_graph_connect(lab.renderer, "picky", port, source, RIG_ERROR));
    const char *message = rig_refusal();
    CU_ASSERT_EQUAL(gobo_error_code(rig_error()), code);
    CHECK_CONTAINS(message, "picky");
    CHECK_CONTAINS(message, port);
    return message;
}

static void wrong_connections_are_refused(void)
{
    LAB_DEFINE(.id = "fussy", .record = fussy, .tables = FUSSY);
    rig_start("{'gobo': 1, 'output': 'picky.output', 'textures': {"
              "'good': {'format': 'r32f', 'meaning': 'depth.view'}, 'bytes': {'format': 'r8'},"
              "'screen': {'format': 'r32f', 'meaning': 'depth.screen'}}, 'tasks': ["
              "{'name': 'picky', 'type': 'fussy', 'inputs': {'depth': 'good'}}, {'name': 'later', "
              "'type': 'paint'}]}",
              LAB_SIZE, LAB_SIZE);
    CHECK_FRAME(1);
    CHECK_CONTAINS(wiring_fault("depth", "bytes", GOBO_ERROR_WRONG_KIND), "r8");
    CHECK_CONTAINS(wiring_fault("depth", "screen", GOBO_ERROR_WRONG_KIND), "depth.screen");
    CHECK_CONTAINS(rig_error()->message, "depth.view");
    CHECK_CONTAINS(wiring_fault("depth", "view", GOBO_ERROR_WRONG_KIND), "camera");
    CHECK_CONTAINS(wiring_fault("camera", "good", GOBO_ERROR_WRONG_KIND), "texture");
    CHECK_CONTAINS(wiring_fault("depth", "god", GOBO_ERROR_UNKNOWN_NAME), "good");
    CHECK_CONTAINS(wiring_fault("depth", "later.output", GOBO_ERROR_CYCLE), "later");
    wiring_fault("depth", NULL, GOBO_ERROR_MISSING);
    CHECK_FRAME(1);

    LAB_DEFINE(.id = "forgetful", .record = idle, .tables = FUSSY);
    RIG_OK(gobo_graph_add_task(lab.renderer, "dangler", "forgetful", NULL, RIG_ERROR));
    RIG_OK(gobo_graph_connect(lab.renderer, "dangler", "depth", "good", RIG_ERROR));
    CHECK_REFUSAL(PLUGIN_MISUSE, "dangler");
    CHECK_CONTAINS(rig_error()->message, "output");
}

static void only_some_parameters_need_a_build(void)
{
    lab_start("{'name': 'p', 'type': 'paint', 'params': {'amount': 2}}", "p.output");
    CHECK_FRAME(2);
    rig_set("p.amount=3");
    CHECK_FRAME(3);
    CU_ASSERT(!gobo_graph_set_param(lab.renderer, "p", "amount", "101", RIG_ERROR));
    CHECK_CONTAINS(rig_error()->message, "100");
    CHECK_FRAME(3);
    CU_ASSERT(lab.records == 1);
    rig_set("p.steps=5");
    CHECK_FRAME(3);
    CU_ASSERT(lab.records == 2);
}

static gobo_status describe_more(gobo_task *task)
{
    static const gobo_port ports[] = {{.name = "extra", .doc = "Added"}};
    static const gobo_param params[] = {{.name = "bonus", .doc = "Added", .initial = "4"}};
    task->host->describe(task, GOBO_TABLES(GOBO_PORTS(ports), GOBO_PARAMS(params)));
    return GOBO_OK;
}

static gobo_status use_more(gobo_task *task)
{
    return LAB_FINISH(task, .a = {gobo_input(task, LAB_OUTPUT + 1)},
                      .live_value = gobo_vector(task, LAB_STEPS + 1));
}

static void an_instance_describes_more_ports_and_parameters(void)
{
    LAB_DEFINE(.id = "growing", .init = describe_more, .record = use_more);
    lab_start("{'name': 'p', 'type': 'paint', 'params': {'amount': 1}},"
              "{'name': 'g', 'type': 'growing', 'inputs': {'extra': 'p.output'}}",
              "g.output");
    CHECK_FRAME(5);
    rig_set("g.bonus=8");
    CHECK_FRAME(9);
}

static gobo_status custom_when_disabled(gobo_task *task)
{
    lab.records++;
    LAB_FINISH(task, .name = "E", .a = {gobo_input(task, LAB_SOURCE)}, .value = 1);
    LAB_DRAW(task, .name = "D", .out = {gobo_output(task, LAB_OUTPUT)}, .value = 7,
             .flags = GOBO_PASS_WHEN_DISABLED);
    return GOBO_OK;
}

static void disabled_passes_take_over_with_no_record(void)
{
    LAB_DEFINE(.id = "custom", .record = custom_when_disabled);
    lab_start("{'name': 'c', 'type': 'custom'},"
              "{'name': 't', 'type': 'twice', 'inputs': {'source': 'c.output'}, 'disabled': true}",
              "t.output");
    CHECK_FRAME(1);
    CHECK_RAN("E");
    RIG_OK(gobo_graph_set_enabled(lab.renderer, "c", false, RIG_ERROR));
    CHECK_FRAME(7);
    CHECK_RAN("D");
    RIG_OK(gobo_graph_set_enabled(lab.renderer, "t", true, RIG_ERROR));
    CHECK_FRAME(14);
    CU_ASSERT(lab.records == 2);
}

static const gobo_port TWO_OUTPUTS[] = {
    {.name = "output", .doc = "One", .flags = GOBO_PORT_OUTPUT},
    {.name = "output_second", .doc = "Another", .flags = GOBO_PORT_OUTPUT},
};
static const gobo_tables *const LOPSIDED = GOBO_TABLES(GOBO_PORTS(TWO_OUTPUTS));

static gobo_status lopsided(gobo_task *task)
{
    gobo_resource one = gobo_add_texture(task, .name = "one"),
                  two = gobo_add_texture(task, .name = "two");
    gobo_resolve(task, 0, one);
    gobo_resolve(task, 1, two);
    LAB_DRAW(task, .out = {one}, .second = two);
    LAB_DRAW(task, .out = {one}, .flags = GOBO_PASS_WHEN_DISABLED);
    return GOBO_OK;
}

static void disabled_passes_must_leave_every_output(void)
{
    lab_start_type((gobo_task_type){.record = lopsided, .tables = LOPSIDED});
    CHECK_REFUSAL(PLUGIN_MISUSE, "output_second");
    CHECK_CONTAINS(rig_error()->message, "disabled");
}

static gobo_status add_a_pass(gobo_task *task)
{
    gobo_add_pass(task, .name = "untimely");
    return GOBO_OK;
}

static void passes_are_made_only_in_record(void)
{
    lab_start_type((gobo_task_type){.declare = add_a_pass, .record = plain});
    CHECK_REFUSAL(WRONG_PHASE, "add_pass");
    lab_start_type((gobo_task_type){.allocated = add_a_pass, .record = plain});
    CHECK_REFUSAL(WRONG_PHASE, "add_pass");
}

static const gobo_task *inner;

static gobo_status composite(gobo_task *task)
{
    gobo_task *first = gobo_subtask(task, "first", "noting"),
              *second = gobo_subtask(task, "second", "twice");
    gobo_connect(task, second, "source", gobo_record_subtask(task, first));
    gobo_forward(task, LAB_AMOUNT, second, "amount");
    gobo_resolve(task, LAB_OUTPUT, gobo_record_subtask(task, second));
    inner = second;
    return GOBO_OK;
}

static void a_composite_leads_its_private_tasks(void)
{
    lab_start_one(composite);
    polls_left = 3;
    CHECK_FRAME(2);
    check_calls("cidray");
    CU_ASSERT(polls_left == 0);
    CU_ASSERT_STRING_EQUAL(inner->name, "it - second");
    CU_ASSERT_PTR_NULL(gobo_graph_task_type(lab.renderer, "it - second"));
    CU_ASSERT_STRING_EQUAL(
        json_string_value(json_object_get(lab_reported("passes", "first"), "task")), "it");
    rig_set("it.amount=10");
    CHECK_FRAME(12);
    check_calls("");

    RIG_OK(gobo_graph_rename_task(lab.renderer, "it", "outer", RIG_ERROR));
    CHECK_FRAME(12);
    CU_ASSERT_STRING_EQUAL(inner->name, "outer - second");
    CU_ASSERT(!strchr(calls, 'c') && !strchr(calls, 'x'));
    calls[0] = 0;

    RIG_OK(gobo_graph_set_enabled(lab.renderer, "outer", false, RIG_ERROR));
    CHECK_FRAME(0);
    CHECK_RAN("");
    start_again_and_await("x");
}

static gobo_status hold_egg(gobo_task *task)
{
    gobo_record_subtask(task, gobo_subtask(task, "inside", "egg"));
    return GOBO_OK;
}

static gobo_status hold_hen(gobo_task *task)
{
    gobo_record_subtask(task, gobo_subtask(task, "inside", "hen"));
    return GOBO_OK;
}

static void a_cycle_of_composites_is_an_error(void)
{
    LAB_DEFINE(.id = "hen", .record = hold_egg);
    LAB_DEFINE(.id = "egg", .record = hold_hen);
    lab_start("{'name': 'coop', 'type': 'hen'}", "coop.output");
    CHECK_REFUSAL(CYCLE, "coop");
    CHECK_CONTAINS(rig_error()->message, "hen");
}

TEST_MAIN(TEST(calls_come_in_order), TEST(a_task_that_is_never_ready_is_named),
          TEST(a_getter_runs_each_frame_and_undoes_an_unload),
          TEST(subscriptions_belong_to_their_task), TEST(wrong_connections_are_refused),
          TEST(only_some_parameters_need_a_build),
          TEST(an_instance_describes_more_ports_and_parameters),
          TEST(disabled_passes_take_over_with_no_record),
          TEST(disabled_passes_must_leave_every_output), TEST(passes_are_made_only_in_record),
          TEST(a_composite_leads_its_private_tasks), TEST(a_cycle_of_composites_is_an_error))
