/* Fails each of the host's allocations and Vulkan calls in turn. In large graphs and in swaps,
 * calls from the same place count as one, unless GOBO_TEST_FAULTS is "all". */
#include "fixture.h"

#include "base/thread.h"

#include <math.h>

enum {
    VALIDATE = GOBO_RENDERER_VALIDATE,
    SWAP_PATIENCE_MS = 120000,
};

static fixture self;
static float reference[GOBO_COUNT(self.picture)];

#define OK(call) FIXTURE_OK(&self, call)

typedef struct scenario {
    void (*prepare)(void);
    bool (*act)(void);       /* while calls fail */
    void (*verify)(bool ok); /* given what `act` returned */
} scenario;

static uint32_t depth_unless_all(uint32_t depth)
{
    const char *asked = getenv("GOBO_TEST_FAULTS");
    return asked && strcmp(asked, "all") == 0 ? 0 : depth;
}

static bool holds(bool condition, const char *what)
{
    if (!condition) {
        printf("%s; the message is '%s', after a failure at\n", what, self.error.message);
        faults_print_stack();
    }
    return condition;
}

static void expect(bool condition, const char *what)
{
    if (!holds(condition, what))
        test_stop(what, __FILE__, __LINE__);
}

static bool names_the_cause(fault_plan plan)
{
    const char *message = self.error.message;
    return plan.device_lost ? strstr(message, "lost") != NULL
                            : strstr(message, "memory") || self.logged_memory;
}

static void sweep(const scenario *steps, fault_plan plan)
{
    faults_plan(plan);
    uint32_t failures = 0, absorbed = 0;
    for (const char *failed = ""; failed; failures += failed != NULL) {
        steps->prepare();
        self.error.message[0] = 0;
        self.logged_memory = false;
        faults_arm();
        bool ok = steps->act();
        failed = faults_disarm();
        expect(ok || failed, "it failed with no fault");
        CU_ASSERT(holds(ok || names_the_cause(plan), "the message does not name the cause"));
        absorbed += ok && failed;
        steps->verify(ok);
        expect(!self.validation_messages, "validation objects");
    }
    printf("%u faults, %u absorbed; ", failures, absorbed);
    REQUIRE(failures > absorbed);
}

static void sweep_once_and_lasting(const scenario *steps, uint32_t depth)
{
    sweep(steps, (fault_plan){.depth = depth_unless_all(depth)});
    sweep(steps, (fault_plan){.depth = depth_unless_all(1), .lasting = true});
}

static void start(uint32_t flags)
{
    self = (fixture){0};
    fixture_supply_marker(1);
    OK(fixture_open(&self, flags));
}

static void run_marker_graph(void)
{
    expect(gobo_graph_parse(self.renderer, MARKER_GRAPH, &self.error) && fixture_draw(&self) &&
               fixture_marker_shown(&self),
           "the first graph does not come back");
}

static void keep_reference(void)
{
    OK(fixture_draw(&self));
    memcpy(reference, self.picture, sizeof reference);
    const float *middle = reference + 4 * (FIXTURE_SIZE * FIXTURE_SIZE + FIXTURE_SIZE) / 2;
    REQUIRE(middle[1] > 0.05f && middle[1] != reference[1]);
}

static void expect_reference(void)
{
    expect(fixture_draw(&self), "the next frame fails");
    for (size_t i = 0; i < GOBO_COUNT(reference); i++)
        expect(fabsf(self.picture[i] - reference[i]) <= 1e-3f, "the picture is wrong");
}

/* ---- From nothing to the first picture ---- */

static void forget_renderer(void)
{
    self = (fixture){0};
}

static bool open_and_draw(void)
{
    return fixture_open(&self, GOBO_RENDERER_TIMINGS) &&
           gobo_graph_parse(self.renderer, MARKER_GRAPH, &self.error) && fixture_draw(&self);
}

static void close_renderer(bool ok)
{
    expect(!ok || fixture_marker_shown(&self) == 1, "the picture is wrong");
    fixture_close(&self);
}

static void making_a_renderer(void)
{
    fixture_supply_marker(1);
    sweep(&(scenario){forget_renderer, open_and_draw, close_renderer},
          (fault_plan){.depth = depth_unless_all(1)});
}

/* ---- Builds ---- */

static bool edit_and_build(void)
{
    gobo_renderer *renderer = self.renderer;
    gobo_error *error = &self.error;
    /* An edit that fails leaves those before it in the draft, where they are harmless. */
    return gobo_graph_add_task(renderer, "second", "marker", NULL, error) &&
           gobo_graph_connect(renderer, "second", "source", "marker.output", error) &&
           gobo_renderer_set_size(renderer, FIXTURE_SIZE + 1, FIXTURE_SIZE, error) &&
           gobo_graph_set_output(renderer, "second.output", error) &&
           gobo_renderer_build(renderer, error);
}

static void return_to_marker_graph(bool ok)
{
    (void)ok;
    OK(gobo_renderer_set_size(self.renderer, FIXTURE_SIZE, FIXTURE_SIZE, &self.error));
}

static void every_call_of_a_small_build(void)
{
    start(VALIDATE);
    scenario steps = {run_marker_graph, edit_and_build, return_to_marker_graph};
    sweep(&steps, (fault_plan){0});
    sweep(&steps, (fault_plan){.lasting = true});
    fixture_close(&self);
}

static bool build_volumetric(void)
{
    return fixture_load_large_graph(&self) && gobo_renderer_build(self.renderer, &self.error);
}

static void one_graph_or_the_other(bool ok)
{
    if (ok)
        expect_reference();
    else if (gobo_graph_task_type(self.renderer, "marker")) /* else the edit failed half way */
        expect(fixture_draw(&self) && fixture_marker_shown(&self), "the old graph does not go on");
}

static void a_large_build(void)
{
    start(VALIDATE);
    OK(fixture_make_scene(&self) && fixture_use_plain_sky(&self) && build_volumetric());
    keep_reference();
    fixture_close(&self);

    start(VALIDATE); /* with no pipeline compiled */
    OK(fixture_make_scene(&self) && fixture_use_plain_sky(&self));
    sweep_once_and_lasting(&(scenario){run_marker_graph, build_volumetric, one_graph_or_the_other},
                           2);
    fixture_close(&self);
}

/* ---- Frames ---- */

static void unsettle_scene(void)
{
    OK(fixture_change_scene(&self, 1) && fixture_draw(&self));
    gobo_renderer_unload(self.renderer);
}

static bool change_and_draw(void)
{
    return fixture_change_scene(&self, 2) && fixture_draw(&self);
}

static void the_next_frame_is_right(bool ok)
{
    (void)ok;
    OK(fixture_change_scene(&self, 2));
    expect_reference();
}

static void drop_scene(void)
{
    gobo_renderer_set_scene(self.renderer, NULL);
    expect(fixture_draw(&self), "a frame with no scene fails");
}

static bool make_scene_and_draw(void)
{
    return fixture_make_scene(&self) && change_and_draw();
}

static void the_scene_arrives_in_the_end(bool ok)
{
    if (!gobo_renderer_scene(self.renderer) ||
        !gobo_scene_find(gobo_renderer_scene(self.renderer), GOBO_SCENE_NODE, "shape"))
        OK(fixture_make_scene(&self));
    OK(gobo_renderer_build(self.renderer, &self.error));
    the_next_frame_is_right(ok);
}

static void frames(void)
{
    start(VALIDATE | GOBO_RENDERER_TIMINGS);
    OK(fixture_make_scene(&self) && fixture_change_scene(&self, 2) && build_volumetric());
    keep_reference();
    scenario changing = {unsettle_scene, change_and_draw, the_next_frame_is_right};
    sweep(&changing, (fault_plan){0});
    sweep(&changing, (fault_plan){.lasting = true});
    OK(fixture_use_plain_sky(&self));
    keep_reference();
    sweep_once_and_lasting(
        &(scenario){drop_scene, make_scene_and_draw, the_scene_arrives_in_the_end}, 1);
    fixture_close(&self);
}

/* ---- Swaps ---- */

static int running_version;

/* Polls until a change is taken or refused. */
static bool await_swap(void)
{
    uint32_t news = 0;
    for (int waited = 0; !(news & (GOBO_POLL_CHANGED | GOBO_POLL_REFUSED)); waited++) {
        expect(waited < SWAP_PATIENCE_MS, "the swap is neither taken nor refused");
        gobo_sleep_ms(1);
        news = gobo_renderer_poll(self.renderer);
    }
    gobo_stats stats = {sizeof stats};
    gobo_renderer_stats(self.renderer, &stats);
    if (stats.last_refusal)
        snprintf(self.error.message, sizeof self.error.message, "%s", stats.last_refusal);
    return news & GOBO_POLL_CHANGED;
}

static void supply_other_version(void)
{
    fixture_supply_marker(3 - running_version);
}

static void one_version_or_the_other(bool ok)
{
    running_version = ok ? 3 - running_version : running_version;
    expect(fixture_draw(&self) && fixture_marker_shown(&self) == running_version,
           "the wrong version draws");
}

static void swaps(void)
{
    start(VALIDATE | GOBO_RENDERER_WATCH);
    run_marker_graph();
    running_version = 1;
    sweep(&(scenario){supply_other_version, await_swap, one_version_or_the_other},
          (fault_plan){.depth = depth_unless_all(2)});
    fixture_close(&self);
}

/* ---- A lost device ---- */

static void start_drawing(void)
{
    start(VALIDATE | GOBO_RENDERER_TIMINGS);
    run_marker_graph();
}

static bool draw_and_rebuild(void)
{
    bool ok = true;
    for (int32_t i = 0; ok && i < 4; i++)
        ok = gobo_renderer_render(self.renderer, GOBO_DESC(gobo_frame_desc, .number = i),
                                  &self.error);
    return ok && edit_and_build() && fixture_draw(&self);
}

static void it_stays_lost_and_closes(bool ok)
{
    expect(ok == !faults_device_is_lost(), "the loss goes unnoticed");
    expect(ok || (!fixture_draw(&self) && strstr(self.error.message, "lost")),
           "a later frame does not report the loss");
    fixture_close(&self);
}

static void a_lost_device(void)
{
    sweep(&(scenario){start_drawing, draw_and_rebuild, it_stays_lost_and_closes},
          (fault_plan){.device_lost = true});
}

TEST_MAIN(TEST(making_a_renderer), TEST(every_call_of_a_small_build), TEST(a_large_build),
          TEST(frames), TEST(swaps), TEST(a_lost_device))
