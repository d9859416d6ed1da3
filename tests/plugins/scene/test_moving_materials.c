/* A material's vertex shader, which slides objects along x at a steady speed. Every picture must be
 * that of a scene whose nodes were moved as far. */
#include "stage.h"

#include <gobo/ext/scene.h>

#include "paint.frag.h"
#include "slide.vert.h"

enum {
    SIDE = 32,
    VALUES = SIDE * SIDE * 4,
    MANY = 600, /* above which the GPU culls */
};
enum {
    QUERY,
    SPEED,
    DISPLACEMENT
};

static const gobo_port ports[] = {{"output", .kind = GOBO_MATERIAL, .flags = GOBO_PORT_OUTPUT}};
static const gobo_param params[] = {
    {"query", .type = GOBO_PARAM_STRING, .initial = "plant"},
    {"speed", .initial = "16"},
    {"displacement", .initial = "16"},
};

static gobo_status record(gobo_task *task)
{
    const char *query = gobo_text(task, QUERY);
    gobo_resolve(task, 0,
                 gobo_add_material(task,
                                   .pipeline = GOBO_DESC(gobo_pipeline_desc, .vertex = &slide_vert,
                                                         .fragment = &paint_frag),
                                   .push = gobo_vector(task, SPEED), .push_bytes = sizeof(float),
                                   .moves = *query ? query : NULL,
                                   .displacement = gobo_vector(task, DISPLACEMENT)));
    return GOBO_OK;
}

static const gobo_plugin plugin = {
    sizeof plugin, .required_extensions = GOBO_NAMES(GOBO_EXT_SCENE),
    .types =
        GOBO_TYPES(GOBO_TASK_TYPE(.id = "slide", .record = record,
                                  .tables = GOBO_TABLES(GOBO_PORTS(ports), GOBO_PARAMS(params))))};

#define GRAPH(inputs)                                                                              \
    STAGE_GRAPH("{'name': 'slide', 'type': 'slide'},"                                              \
                "{'name': 'shadows', 'type': 'shadow_map', 'params': {'size': 256}},"              \
                "{'name': 'cull', 'type': 'cull_objects'}," STAGE_DRAW(                            \
                    ", 'objects': 'cull.output'" inputs))

static gobo_scene_id plant;

/* The plant starts outside the view, above a floor on which the sun throws its shadow 6 lower. */
static stage start(const char *graph, uint32_t extra_objects)
{
    static bool registered;
    if (!registered)
        RIG_OK(gobo_renderer_register(stage_start(STAGE_GRAPH(STAGE_DRAW("")), SIDE).renderer,
                                      &plugin, RIG_ERROR));
    registered = true;
    stage on = stage_start(graph, SIDE);
    gobo_scene_id square = stage_square(on, stage_material(on, .roughness = 1));
    stage_node(on, .mesh = square, .transform = {{16, 16, 0}, .scale = {16, 16, 1}});
    plant = stage_node(on, .name = "plant", .transform = {{-6, 20, 6}});
    stage_node(on, .parent = plant, .transform.scale = {2, 2, 1},
               .mesh = stage_square(on, stage_material(on, .base_color = {0, 1, 0, 1})));
    for (uint32_t i = 0; i < extra_objects; i++)
        stage_node(on, .mesh = square, .transform = {{16, 16, -1}});
    stage_light(on, (gobo_scene_light){.intensity = 3}, (double[]){0, 1, 1}, (double[3]){0});
    return on;
}

static void equals_a_moved_node(uint32_t extra_objects)
{
    static float slid[VALUES];
    stage on = start(GRAPH(""), extra_objects);
    rig_render(1, 0.5);
    memcpy(slid, rig_render(1, 1), sizeof slid);
    CU_ASSERT(stage_pixel(SIDE, 10, 20)[1] > 10 * stage_pixel(SIDE, 10, 20)[0]);
    CU_ASSERT(stage_pixel(SIDE, 10, 14)[0] < 0.05 && stage_pixel(SIDE, 2, 14)[0] > 0.5);

    RIG_OK(gobo_graph_set_enabled(on.renderer, "slide", false, RIG_ERROR));
    rig_render(1, 1);
    CU_ASSERT(stage_pixel(SIDE, 10, 20)[0] > 0.5 && stage_pixel(SIDE, 10, 14)[0] > 0.5);

    stage_move(on, plant, (gobo_scene_transform){{10, 20, 6}});
    const float *moved = rig_render(1, 1);
    /* The cascades fit other bounds, so only the shadow's rim may differ. */
    uint32_t different = 0;
    for (uint32_t i = 0; i < VALUES; i += 4)
        different += fabsf(moved[i] - slid[i]) > 0.02f || fabsf(moved[i + 1] - slid[i + 1]) > 0.02f;
    CU_ASSERT(different <= 6 * 6 - 2 * 2);
}

static void colour_shadows_and_culling_follow_few_objects(void)
{
    equals_a_moved_node(0);
}

static void colour_shadows_and_culling_follow_many_objects(void)
{
    equals_a_moved_node(MANY);
}

static void culling_allows_for_the_stated_displacement_alone(void)
{
    start(GRAPH(""), 0);
    rig_set("slide.displacement=1");
    rig_render(1, 1);
    CU_ASSERT(stage_pixel(SIDE, 10, 20)[0] > 0.5);
}

static void velocity_follows(void)
{
    start(STAGE_VELOCITY("{'name': 'slide', 'type': 'slide'}"), 0);
    rig_render(1, 0.75);
    rig_render(1, 1);
    CHECK_NEAR(stage_pixel(SIDE, 10, 20)[0], 16 * 0.25 / SIDE, 1e-3);
    CHECK_NEAR(stage_pixel(SIDE, 10, 20)[1], 0, 1e-3);
    CHECK_NEAR(stage_pixel(SIDE, 20, 20)[0], 0, 1e-3);
}

/* paint.frag gives the base colour's green, and x in blue. */
static void with_no_query_it_moves_what_it_draws(void)
{
    start(GRAPH(", 'material': 'slide.output'"), 0);
    rig_set("slide.query=");
    rig_render(1, 1);
    CHECK_NEAR(stage_pixel(SIDE, 10, 20)[1], 1, 1e-3);
    CHECK_NEAR(stage_pixel(SIDE, 10, 20)[2], 10.5, 1e-2);
    CHECK_NEAR(stage_pixel(SIDE, 14, 8)[1], 0, 0); /* the floor has left */
    CHECK_NEAR(stage_pixel(SIDE, 18, 8)[1], 1, 1e-3);
}

static void a_query_is_checked(void)
{
    start(GRAPH(""), 0);
    rig_set("slide.query=tree");
    rig_render(1, 1);
    CHECK_CONTAINS(rig_log(), "slide: the query 'tree' chooses none");
    rig_set("slide.query=nod=plant");
    rig_refusal();
    CHECK_ERROR(RIG_ERROR, MALFORMED, "found 'nod'");
}

TEST_MAIN(TEST(colour_shadows_and_culling_follow_few_objects),
          TEST(colour_shadows_and_culling_follow_many_objects),
          TEST(culling_allows_for_the_stated_displacement_alone), TEST(velocity_follows),
          TEST(with_no_query_it_moves_what_it_draws), TEST(a_query_is_checked))
