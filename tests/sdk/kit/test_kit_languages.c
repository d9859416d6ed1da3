/* Plugins in C++, and shaders in HLSL. */
#include "rig.h"

#include <gobo/ext/scene_data.h>
#include <gobo/plugins.h>
#include <gobo/system.h>

#include <math.h>

#define ONE_TASK(task)                                                                             \
    "{'gobo': 1, 'textures': {'color': {'format': 'rgba32f', 'clear': 0}}, 'output': 'color',"     \
    " 'tasks': [" task "]}"

static gobo_renderer *start(const char *plugin, const char *graph, uint32_t width)
{
    gobo_renderer *renderer = rig_start(graph, width, 1);
    gobo_error path;
    gobo_error_format(&path, "%s/tests/sdk/kit/%s/%s.so", getenv("GOBO_BUILD"), plugin, plugin);
    RIG_OK(gobo_renderer_add_plugin(renderer, path.message, RIG_ERROR));
    return renderer;
}

static void an_exception_is_the_tasks_error(void)
{
    gobo_renderer *renderer = start("thrower", ONE_TASK("{'type': 'thrower'}"), 1);
    static const char *const places[] = {"create",    "init",  "job",  "record", "is_ready",
                                         "condition", "event", "pass", "execute"};
    for (uint32_t i = 0; i < GOBO_COUNT(places); i++) {
        rig_start(ONE_TASK("{'type': 'thrower'}"), 1, 1);
        rig_set("thrower.in=%s", places[i]);
        CU_ASSERT_FALSE(
            gobo_renderer_render(renderer, GOBO_DESC(gobo_frame_desc, .cut = 1), RIG_ERROR));
        gobo_error expected;
        gobo_error_format(&expected, "it threw an exception: %s", places[i]);
        CHECK_ERROR(RIG_ERROR, PLUGIN_FAILED, i == 2 ? "no std::exception" : expected.message);
        CHECK_CONTAINS(RIG_ERROR->message, "task 'thrower'");
        rig_set("thrower.in=nowhere");
        rig_render(1, 0);
    }
}

/* Black, the middle of sRGB and white become the palette's three colours. */
static void the_importer_maps_shades(void)
{
    gobo_renderer *renderer = start("my_importer", "image", 3);
    const float middle = powf((0.5f + 0.055f) / 1.055f, 2.4f);
    rig_input("source", 3, 1, (float[]){0, 0, 0, 1, middle, middle, middle, 1, 1, 1, 1, 1});
    const char *file =
        test_write_text("rgb.palette", "\xEF\xBB\xBF#ff0000\r\n\r\n #00FF00\n#0000ff");
    RIG_OK(gobo_graph_insert_file(renderer, file, NULL, RIG_ERROR));
    rig_render(1, 0);
    for (uint32_t x = 0; x < 3; x++)
        for (uint32_t channel = 0; channel < 3; channel++)
            CHECK_NEAR(rig_pixel(x, 0)[channel], x == channel, 0.01);
    rig_set("rgb.file=%s", test_write_text("bad.palette", "#ff0000\nred\n"));
    CHECK_CONTAINS(rig_refusal(), "bad.palette:2: expected a colour");
}

static void check_pixel(uint32_t x, double red, double green, double blue)
{
    CHECK_NEAR(rig_pixel(x, 0)[0], red, 1e-3);
    CHECK_NEAR(rig_pixel(x, 0)[1], green, 1e-3);
    CHECK_NEAR(rig_pixel(x, 0)[2], blue, 1e-3);
}

static void hlsl_reads_the_hosts_blocks(void)
{
    gobo_renderer *renderer =
        start("hlsl", ONE_TASK("{'type': 'blocks', 'inputs': {'target': 'color'}}"), 5);
    gobo_scene *scene = gobo_scene_create(RIG_ERROR);
    REQUIRE(scene);
    for (uint32_t type = GOBO_LIGHT_DIRECTIONAL; type <= GOBO_LIGHT_POINT; type++) {
        gobo_scene_id light = gobo_scene_add_light(
            scene,
            GOBO_DESC(gobo_scene_light, .type = type, .color = {1, 0.5f, 0.25f}, .intensity = 50),
            RIG_ERROR);
        RIG_OK(gobo_scene_add_node(
            scene, GOBO_DESC(gobo_scene_node, .light = light, .transform.translation = {0, 3, 4}),
            RIG_ERROR));
    }
    gobo_renderer_set_scene(renderer, scene);
    gobo_scene_release(scene);
    RIG_OK(gobo_renderer_set_view(renderer,
                                  GOBO_DESC(gobo_view, .eye = {5, 1, 0}, .target = {0, 1, 0},
                                            .fov = 2 * atanf(1), .near_plane = 0.5f),
                                  RIG_ERROR));
    rig_render(3, 1.5);
    check_pixel(0, 1.5, 2, 5);
    check_pixel(1, 1, 2, -1);
    /* The point is 4 ahead, 1 to the right and 1 up, in a view of 90 degrees that is 5 times as
     * wide as it is high. */
    check_pixel(2, 4, 0.5 + 0.5 / 4 / 5, 0.5 - 0.5 / 4);
    check_pixel(3, 50.0 / 25, 25.0 / 25, 12.5 / 25);
    check_pixel(4, 0, 0.6, 0.8);
}

static void samplers_can_be_separate(void)
{
    start("hlsl", ONE_TASK("{'type': 'samplers', 'inputs': {'target': 'color'}}"), 5);
    rig_render(1, 0);
    /* Nearest, twice; then linear; then clamped; then repeated. */
    const double expected[] = {0.2, 1, 0.6, 1, 0.2};
    for (uint32_t x = 0; x < GOBO_COUNT(expected); x++)
        CHECK_NEAR(rig_pixel(x, 0)[0], expected[x], 0.005);
}

TEST_MAIN(TEST(an_exception_is_the_tasks_error), TEST(the_importer_maps_shades),
          TEST(hlsl_reads_the_hosts_blocks), TEST(samplers_can_be_separate))
