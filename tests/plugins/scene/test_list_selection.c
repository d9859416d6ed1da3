/* Lists that a query or a compute pass chooses, alone and chained. The objects are unlit squares on
 * a grid, one to a pixel, so the picture shows just which were drawn. */
#include "stage.h"

#include <gobo/ext/scene.h>

#include "left_half.comp.h"

enum {
    SIDE = 32
};

static const gobo_port ports[] = {{"objects", .kind = GOBO_OBJECTS},
                                  {"output", .kind = GOBO_OBJECTS, .flags = GOBO_PORT_OUTPUT}};

static gobo_status record(gobo_task *task)
{
    uint32_t capacity = *(uint32_t *)task->build =
        gobo_scene_of(task)->shape(task)->object_capacity;
    gobo_resource visible = gobo_add_buffer(task, .bytes = capacity * sizeof(uint32_t));
    gobo_pass pass = gobo_add_pass(task, .kind = GOBO_PASS_COMPUTE);
    gobo_overwrite(task, pass, 0, visible);
    gobo_add_pipeline(task, pass, .compute = &left_half_comp);
    gobo_resolve(task, 1, gobo_add_list(task, .source = gobo_input(task, 0), .visible = visible));
    return GOBO_OK;
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t id)
{
    (void)id;
    cmd->api->dispatch(cmd, *(uint32_t *)task->build / 64, 1, 1);
}

static const gobo_plugin plugin = {
    sizeof plugin, .required_extensions = GOBO_NAMES(GOBO_EXT_SCENE),
    .types = GOBO_TYPES(GOBO_TASK_TYPE(.id = "left_half", .tables = GOBO_TABLES(GOBO_PORTS(ports)),
                                       .build_size = sizeof(uint32_t), .record = record,
                                       .execute = execute))};

static void check_drawn(uint32_t rows, bool even_rows, bool left_half, bool even_columns)
{
    rig_render(1, 0);
    uint32_t wrong = 0;
    for (uint32_t y = 0; y < SIDE; y++)
        for (uint32_t x = 0; x < SIDE; x++)
            wrong += (stage_pixel(SIDE, x, y)[0] > 0.5) !=
                     (y < rows && !(even_rows && y % 2) && !(left_half && x >= 16) &&
                      !(even_columns && x % 2));
    CHECK_NEAR(wrong, 0, 0);
}

static void check_chain(uint32_t rows)
{
    static bool registered;
    if (!registered)
        RIG_OK(gobo_renderer_register(stage_start(STAGE_GRAPH(STAGE_DRAW("")), SIDE).renderer,
                                      &plugin, RIG_ERROR));
    registered = true;
    stage on = stage_start(
        STAGE_GRAPH("{'name': 'rows', 'type': 'select_objects',"
                    " 'params': {'query': 'even*', 'as_scene': true}},"
                    "{'name': 'left', 'type': 'left_half'},"
                    "{'name': 'columns', 'type': 'select_objects',"
                    " 'inputs': {'objects': 'left.output'}, 'params': {'query': '!material=odd'}},"
                    "{'name': 'cull', 'type': 'cull_objects', 'inputs': {'objects': "
                    "'columns.output'}}," STAGE_DRAW(", 'objects': 'cull.output'")),
        SIDE);
    const gobo_scene_id squares[] = {
        stage_square(on, stage_material(on, .name = "even", .flags = GOBO_SCENE_UNLIT)),
        stage_square(on, stage_material(on, .name = "odd", .flags = GOBO_SCENE_UNLIT))};
    for (uint32_t y = 0; y < rows; y++) {
        gobo_scene_id row = stage_node(on, .name = y % 2 ? "Odd row" : "Even row");
        for (uint32_t x = 0; x < SIDE; x++)
            stage_node(on, .parent = row, .mesh = squares[x % 2],
                       .transform = {{x + 0.5, y + 0.5, 0}, .scale = {0.4f, 0.4f, 1}});
    }
    static const char *const tasks[] = {"rows", "left", "columns", "cull"};
    for (uint32_t enabled = 0; enabled < 16; enabled++) {
        for (uint32_t i = 0; i < GOBO_COUNT(tasks); i++)
            RIG_OK(gobo_graph_set_enabled(on.renderer, tasks[i], enabled >> i & 1, RIG_ERROR));
        check_drawn(rows, enabled & 1, enabled & 2, enabled & 4);
    }
}

static void every_chain_of_few_objects(void)
{
    check_chain(8);
}

static void every_chain_of_many_objects(void)
{
    check_chain(SIDE);
}

TEST_MAIN(TEST(every_chain_of_few_objects), TEST(every_chain_of_many_objects))
