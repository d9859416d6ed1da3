/* Graphs that lack a plugin, and plugins that lack one. */
#include "rig.h"

#include <gobo/plugins.h>
#include <gobo/system.h>

#define LOST_TASK                                                                                  \
    "{ \"name\": \"lost\", \"type\": \"acme.lost\", \"stage\": \"\", \"inputs\": { \"mask\": "     \
    "\"scene_nothing\" }, \"params\": { \"amount\": 0.5, \"file\": \"%smask.txt\" }, \"keys\": { " \
    "\"amount\": [[0, 1]] }, \"plugin\": { \"name\": \"acme\", \"version\": \"1.2\", \"url\": "    \
    "\"https://example.com\" } }"

static gobo_status paint_red(gobo_task *task)
{
    gobo_task *clear = gobo_subtask(task, "clear", "clear");
    gobo_connect(task, clear, "target", gobo_input(task, 0));
    gobo_set(task, clear, "color", "1,0,0,1");
    gobo_resolve(task, 1, gobo_record_subtask(task, clear));
    return GOBO_OK;
}

static const gobo_port ports[] = {{.name = "target"},
                                  {.name = "output", .flags = GOBO_PORT_OUTPUT}};
static const gobo_task_type red = {
    .size = sizeof red, .id = "red", .tables = GOBO_TABLES(GOBO_PORTS(ports)), .record = paint_red};

/* Blue goes through a stage with a lost task, a task `red` that is wired by hand, and then into a
 * task whose optional input comes from a third. */
static void write_graph(void)
{
    gobo_error text;
    gobo_error_format(&text,
                      "{\"gobo\": 1, \"textures\": {\"color\": {\"clear\": [0, 0, 1, 1]}}, "
                      "\"output\": \"draw.output\","
                      "\"tasks\": [{\"stage\": \"late\", \"input\": \"color\"}, " LOST_TASK
                      ", {\"type\": \"clay\"},"
                      "{\"type\": \"red\", \"inputs\": {\"target\": \"late\"}},"
                      "{\"name\": \"draw\", \"type\": \"object_renderer\","
                      " \"inputs\": {\"target\": \"red.output\", \"material\": \"clay.output\"}}]}",
                      "");
    test_write_text("graph.json", text.message);
    test_write_text("mask.txt", "");
}

static void the_error_names_the_plugin(void)
{
    write_graph();
    rig_start("graph.json", 1, 1);
    rig_refusal();
    CHECK_ERROR(
        RIG_ERROR, UNKNOWN_NAME,
        "task 'lost': it needs the plugin 'acme', version 1.2 or later (https://example.com)");
}

static void check_color(gobo_renderer *renderer, uint8_t red_part, uint8_t blue_part)
{
    gobo_image picture;
    RIG_OK(gobo_renderer_capture(renderer, 0, 0, &picture, RIG_ERROR));
    CU_ASSERT(memcmp(picture.pixels, (uint8_t[]){red_part, 0, blue_part, 255}, 4) == 0);
    gobo_image_free(&picture);
}

static gobo_renderer *start_passing_through(void)
{
    gobo_error folder;
    gobo_error_format(&folder, "%s/lib/gobo/plugins", getenv("GOBO_BUILD"));
    gobo_renderer *renderer = gobo_renderer_create(
        GOBO_DESC(gobo_renderer_desc, .flags = GOBO_RENDERER_PASS_MISSING | GOBO_RENDERER_VALIDATE,
                  .plugin_folders = GOBO_NAMES(folder.message)),
        RIG_ERROR);
    RIG_OK(renderer && gobo_graph_load(renderer, "graph.json", RIG_ERROR) &&
           gobo_renderer_set_size(renderer, 1, 1, RIG_ERROR));
    return renderer;
}

static void tasks_are_passed_through_and_saved_whole(void)
{
    write_graph();
    gobo_error saved;
    gobo_renderer *renderer = start_passing_through();
    check_color(renderer, 0, 255);
    REQUIRE(gobo_graph_missing(renderer, 2) && !gobo_graph_missing(renderer, 3));
    CHECK_CONTAINS(gobo_graph_missing(renderer, 0),
                   "'lost' is passed through: it needs the plugin 'acme'");

    size_t size;
    RIG_OK(gobo_folder_make("looks", RIG_ERROR) &&
           gobo_graph_save(renderer, "looks/g.json", RIG_ERROR));
    char *text = gobo_file_read("looks/g.json", 1 << 20, &size, RIG_ERROR);
    REQUIRE(text);
    gobo_error_format(&saved, LOST_TASK, "../");
    CHECK_CONTAINS(text, saved.message);
    free(text);

    RIG_OK(gobo_renderer_register(renderer, GOBO_DESC(gobo_plugin, .types = GOBO_TYPES(&red)),
                                  RIG_ERROR));
    check_color(renderer, 255, 0);
    CU_ASSERT(gobo_graph_missing(renderer, 1) && !gobo_graph_missing(renderer, 2));
    gobo_renderer_destroy(renderer);
}

static void so_is_a_sub_graph_that_lacks_a_plugin(void)
{
    test_write_text("inner.json",
                    "{\"gobo\": 1, \"inputs\": {\"target\": {}}, \"output\": \"red.output\","
                    " \"tasks\": [{\"type\": \"red\", \"inputs\": {\"target\": \"target\"},"
                    " \"plugin\": {\"name\": \"paints\"}}]}");
    test_write_text(
        "graph.json",
        "{\"gobo\": 1, \"textures\": {\"color\": {\"clear\": [0, 0, 1, 1]}},"
        " \"output\": \"subgraph.output\", \"tasks\": [{\"type\": \"subgraph\","
        " \"inputs\": {\"target\": \"color\"}, \"params\": {\"file\": \"inner.json\"}}]}");
    gobo_renderer *renderer = start_passing_through();
    check_color(renderer, 0, 255);
    REQUIRE(gobo_graph_missing(renderer, 0));
    CHECK_CONTAINS(gobo_graph_missing(renderer, 0), "task 'red': it needs the plugin 'paints'");
    RIG_OK(gobo_renderer_register(renderer, GOBO_DESC(gobo_plugin, .types = GOBO_TYPES(&red)),
                                  RIG_ERROR));
    check_color(renderer, 255, 0);
    gobo_renderer_destroy(renderer);
}

static void use_red(const char *version, const char *requirement)
{
    gobo_renderer *renderer =
        rig_start("{'gobo': 1, 'tasks': [{'type': 'red', 'inputs': {'target': 'default_color'},"
                  " 'plugin': {'name': 'paints', 'version': '1.10'}}]}",
                  1, 1);
    RIG_OK(gobo_renderer_register(renderer,
                                  GOBO_DESC(gobo_plugin, .name = "paints", .version = version,
                                            .types = GOBO_TYPES(&red),
                                            .required_plugins = GOBO_NAMES(requirement)),
                                  RIG_ERROR));
}

static void versions_and_requirements_are_compared(void)
{
    use_red("1.10", "clear>=0.1");
    rig_render(1, 0);
    CU_ASSERT_PTR_NULL(strstr(rig_log(), "was made with"));
    use_red("1.9", "clear");
    rig_render(1, 0);
    CHECK_CONTAINS(rig_log(), "was made with the plugin 'paints', version 1.10 or later");
    use_red("2", "clear >= 99");
    rig_refusal();
    CHECK_ERROR(RIG_ERROR, MISSING, "clear.so has only as version");
    use_red("2", "clea");
    rig_refusal();
    CHECK_ERROR(RIG_ERROR, MISSING, "needs the plugin 'clea', which is not installed");
}

TEST_MAIN(TEST(the_error_names_the_plugin), TEST(tasks_are_passed_through_and_saved_whole),
          TEST(so_is_a_sub_graph_that_lacks_a_plugin), TEST(versions_and_requirements_are_compared))
