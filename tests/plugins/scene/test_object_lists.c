/* Instances, culling, order and changes between frames. Each object is an unlit square in a cell of
 * a grid, so a cell's colour says whether its object was drawn. */
#include "stage.h"

enum {
    SIDE = 96,
    FEW = 8,   /* along a side: the CPU culls and draws these */
    MANY = 48, /* and the GPU these */
    COLORS = 3,
    EMPTY = -1,
};

#define CULL(name, inputs) "{'name': '" name "', 'type': 'cull_objects', 'inputs': {" inputs "}},"
#define DRAW_CULLED STAGE_DRAW(", 'objects': 'cull.output'")

typedef struct grid {
    stage on;
    int side;
    gobo_scene_id materials[COLORS], meshes[COLORS], nodes[MANY * MANY];
    int expected[MANY * MANY]; /* the channel that is lit, or EMPTY */
} grid;

static gobo_scene_transform cell_at(const grid *it, int cell)
{
    float width = (float)SIDE / (float)it->side;
    int column = cell % it->side, row = cell / it->side;
    return (gobo_scene_transform){{(column + 0.5) * width, (row + 0.5) * width, 0},
                                  .scale = {0.4f * width, 0.4f * width, 1}};
}

/* Red objects are opaque, green ones masked and blue ones blended. Some are mirrored. */
static void start_grid(grid *it, const char *graph, int side)
{
    uint64_t seed = 5;
    it->on = stage_start(graph, SIDE);
    it->side = side;
    for (uint32_t i = 0; i < COLORS; i++) {
        it->materials[i] = stage_material(it->on, .flags = GOBO_SCENE_UNLIT, .alpha_mode = i,
                                          .base_color = {i == 0, i == 1, i == 2, 1});
        it->meshes[i] = stage_square(it->on, it->materials[i]);
    }
    for (int cell = 0; cell < side * side; cell++) {
        gobo_scene_transform transform = cell_at(it, cell);
        transform.scale[0] *= test_random(&seed) % 4 ? 1 : -1;
        it->expected[cell] = (int)(test_random(&seed) % COLORS);
        it->nodes[cell] =
            stage_node(it->on, .mesh = it->meshes[it->expected[cell]], .transform = transform);
    }
}

static void check_grid(const grid *it)
{
    rig_render(1, 0);
    int wrong = 0;
    for (int cell = 0; cell < it->side * it->side; cell++) {
        gobo_scene_transform at = cell_at(it, cell);
        const float *pixel = stage_pixel(SIDE, at.translation[0], at.translation[1]);
        for (int i = 0; i < COLORS; i++)
            wrong += fabsf(pixel[i] - (float)(i == it->expected[cell])) > 0.01f;
    }
    CHECK_NEAR(wrong, 0, 0);
}

static void change_grid(int side)
{
    grid it;
    start_grid(&it, STAGE_GRAPH(CULL("cull", "") DRAW_CULLED), side);
    check_grid(&it);

    for (int cell = 0; cell + 4 < side * side; cell += 7) {
        RIG_OK(gobo_scene_set_hidden(it.on.scene, it.nodes[cell], true, RIG_ERROR));
        stage_move(it.on, it.nodes[cell + 1], cell_at(&it, cell));
        stage_move(it.on, it.nodes[cell + 2], (gobo_scene_transform){{-1000, 0, 0}});
        it.expected[cell] = it.expected[cell + 1];
        it.expected[cell + 1] = it.expected[cell + 2] = EMPTY;
    }
    check_grid(&it);
    check_grid(&it);

    RIG_OK(gobo_scene_remove_node(it.on.scene, it.nodes[3], RIG_ERROR));
    it.expected[3] = EMPTY;
    stage_node(it.on, .mesh = it.meshes[1], .transform = cell_at(&it, 2));
    it.expected[2] = 1;
    check_grid(&it);

    RIG_OK(gobo_scene_set_material(
        it.on.scene, it.materials[0],
        GOBO_DESC(gobo_scene_material, .flags = GOBO_SCENE_UNLIT, .base_color = {0, 0, 1, 1}),
        RIG_ERROR));
    for (int cell = 0; cell < side * side; cell++)
        it.expected[cell] = it.expected[cell] == 0 ? 2 : it.expected[cell];
    check_grid(&it);
}

static void a_few_instances_follow_changes(void)
{
    change_grid(FEW);
}

static void many_instances_follow_changes(void)
{
    change_grid(MANY);
}

/* Adds a camera that sees 48 units around (x, y), and empties the cells that it misses. */
static void add_window(grid *it, const char *name, double x, double y)
{
    const float half = 24;
    gobo_scene_id camera =
        gobo_scene_add_camera(it->on.scene,
                              GOBO_DESC(gobo_scene_camera, .name = name, .half_height = half,
                                        .near_plane = 1, .far_plane = 20),
                              RIG_ERROR);
    stage_node(it->on, .camera = camera, .transform = {{x, y, 10}});
    for (int cell = 0; cell < it->side * it->side; cell++) {
        gobo_scene_transform at = cell_at(it, cell);
        if (fmax(fabs(at.translation[0] - x), fabs(at.translation[1] - y)) > half + at.scale[0])
            it->expected[cell] = EMPTY;
    }
}

static void cull_grid(int side)
{
    grid it;
    start_grid(&it,
               STAGE_GRAPH(CULL("first", "'camera': 'camera:low'") CULL(
                   "cull", "'objects': 'first.output', 'camera': 'camera:high'") DRAW_CULLED),
               side);
    grid whole = it;
    add_window(&it, "low", 37, 31);
    grid first = it;
    add_window(&it, "high", 61, 53);
    check_grid(&it);

    RIG_OK(gobo_graph_set_enabled(it.on.renderer, "cull", false, RIG_ERROR));
    check_grid(&first);
    RIG_OK(gobo_graph_set_enabled(it.on.renderer, "first", false, RIG_ERROR));
    check_grid(&whole);
    RIG_OK(gobo_graph_set_enabled(it.on.renderer, "first", true, RIG_ERROR));
    RIG_OK(gobo_graph_set_enabled(it.on.renderer, "cull", true, RIG_ERROR));

    rig_set("first.keep=solid");
    for (int cell = 0; cell < side * side; cell++)
        it.expected[cell] = it.expected[cell] == GOBO_SCENE_BLEND ? EMPTY : it.expected[cell];
    check_grid(&it);
}

static void cameras_cull_a_few(void)
{
    cull_grid(FEW);
}

static void cameras_cull_many(void)
{
    cull_grid(MANY);
}

static void blended_objects_go_from_back_to_front(void)
{
    stage on = stage_start(STAGE_GRAPH(STAGE_DRAW("")), SIDE);
    const double depths[COLORS] = {0, 5, -5};
    gobo_scene_id nodes[COLORS];
    for (int i = 0; i < COLORS; i++) {
        gobo_scene_id glass =
            stage_material(on, .flags = GOBO_SCENE_UNLIT, .alpha_mode = GOBO_SCENE_BLEND,
                           .base_color = {i == 0, i == 1, i == 2, 0.5f});
        nodes[i] =
            stage_node(on, .mesh = stage_square(on, glass), .transform = {{9, 9, depths[i]}});
    }
    rig_render(1, 0);
    const float *pixel = stage_pixel(SIDE, 9, 9);
    CHECK_NEAR(pixel[1] / pixel[0], 2, 0.01);
    CHECK_NEAR(pixel[0] / pixel[2], 2, 0.01);

    stage_move(on, nodes[2], (gobo_scene_transform){{9, 9, 9}});
    rig_render(1, 0);
    pixel = stage_pixel(SIDE, 9, 9);
    CHECK_NEAR(pixel[2] / pixel[0], 4, 0.02);
}

static void only_double_sided_objects_show_their_backs(void)
{
    stage on = stage_start(STAGE_GRAPH(STAGE_DRAW("")), SIDE);
    for (int i = 0; i < 2; i++) {
        gobo_scene_id material =
            stage_material(on, .flags = GOBO_SCENE_UNLIT | (i ? GOBO_SCENE_DOUBLE_SIDED : 0));
        stage_node(on, .mesh = stage_square(on, material),
                   .transform = {{9 + 9 * i, 9, 0}, .rotation = {0, 1, 0, 0}});
    }
    rig_render(1, 0);
    CHECK_NEAR(stage_pixel(SIDE, 9, 9)[0], 0, 0);
    CHECK_NEAR(stage_pixel(SIDE, 18, 9)[0], 1, 0.01);
}

static void velocity_lasts_one_frame(void)
{
    stage on = stage_start(STAGE_GRAPH("{'name': 'geometry', 'type': 'geometry_renderer', "
                                       "'params': {'velocity': true}}," STAGE_DRAW("")),
                           SIDE);
    gobo_scene_id mesh = stage_square(on, 0);
    gobo_scene_id mover = stage_node(on, .mesh = mesh, .transform = {{10, 10, 0}});
    stage_node(on, .mesh = mesh, .transform = {{50, 50, 0}});
    RIG_OK(gobo_renderer_show(on.renderer, "geometry.output_velocity", RIG_ERROR));
    rig_render(1, 0);
    stage_move(on, mover, (gobo_scene_transform){{22, 4, 0}});
    rig_render(1, 0);
    CHECK_NEAR(stage_pixel(SIDE, 22, 4)[0], 12.0 / SIDE, 1e-3);
    CHECK_NEAR(stage_pixel(SIDE, 22, 4)[1], 6.0 / SIDE, 1e-3); /* V points down */
    CHECK_NEAR(stage_pixel(SIDE, 50, 50)[0], 0, 1e-5);
    rig_render(1, 0);
    CHECK_NEAR(stage_pixel(SIDE, 22, 4)[0], 0, 1e-5);
}

/* Sixteen texels to a pixel, half of them white: mips must average light, not sRGB bytes. */
static void textures_have_mips_and_can_change(void)
{
    enum {
        TEXELS = 64
    };
    stage on = stage_start(STAGE_GRAPH(STAGE_DRAW("")), SIDE);
    uint32_t texels[TEXELS * TEXELS];
    for (uint32_t i = 0; i < GOBO_COUNT(texels); i++)
        texels[i] = i % 4 < 2 ? UINT32_MAX : 0;
    gobo_image stripes = {TEXELS, TEXELS, .pixels = texels};
    gobo_scene_id image = gobo_scene_add_image(on.scene, &stripes, RIG_ERROR);
    gobo_scene_id texture =
        gobo_scene_add_texture(on.scene, GOBO_DESC(gobo_scene_texture, .image = image), RIG_ERROR);
    gobo_scene_id material = stage_material(on, .flags = GOBO_SCENE_UNLIT, .maps = {{texture}});
    stage_node(on, .mesh = stage_square(on, material),
               .transform = {{20.2, 20, 0}, .scale = {2, 2, 1}});
    rig_render(1, 0);
    CHECK_NEAR(stage_pixel(SIDE, 20, 20)[0], 0.5, 0.01);

    memset(texels, 0xff, sizeof texels);
    RIG_OK(gobo_scene_set_image(on.scene, image, &stripes, RIG_ERROR));
    rig_render(1, 0);
    CHECK_NEAR(stage_pixel(SIDE, 20, 20)[0], 1, 0.01);
}

static void a_primitive_can_change_in_each_frame(void)
{
    stage on = stage_start(STAGE_GRAPH(CULL("cull", "") DRAW_CULLED), SIDE);
    gobo_scene_id material = stage_material(on, .flags = GOBO_SCENE_UNLIT),
                  mesh = stage_square(on, material);
    stage_node(on, .mesh = mesh);
    for (int step = 1; step < 4; step++) {
        float x = 20 * (float)step;
        RIG_OK(gobo_scene_set_primitive(
            on.scene, mesh, 0,
            GOBO_DESC(gobo_scene_primitive, .vertex_count = 3, .material = material,
                      .positions = (float[]){x, 9, 0, x + 9, 9, 0, x, 19, 0}),
            RIG_ERROR));
        rig_render(1, 0);
        CHECK_NEAR(stage_pixel(SIDE, x + 2, 11)[0], 1, 0.01);
        CHECK_NEAR(stage_pixel(SIDE, x - 18, 11)[0], 0, 0);
    }
}

TEST_MAIN(TEST(a_few_instances_follow_changes), TEST(many_instances_follow_changes),
          TEST(cameras_cull_a_few), TEST(cameras_cull_many),
          TEST(blended_objects_go_from_back_to_front),
          TEST(only_double_sided_objects_show_their_backs), TEST(velocity_lasts_one_frame),
          TEST(textures_have_mips_and_can_change), TEST(a_primitive_can_change_in_each_frame))
