/* The scene as shaders read it, against the numbers that it was built from. */
#include "stage.h"

#include "scene/scene.h"

#include <gobo/ext/scene.h>

#include "read_maps.frag.h"
#include "read_scene.comp.h"

enum {
    SIDE = 16
};

static gobo_status record_reader(gobo_task *task)
{
    gobo_resource result = gobo_add_texture(task, .format = GOBO_FORMAT_RGBA32F);
    gobo_pass pass = gobo_add_pass(task, .kind = GOBO_PASS_COMPUTE);
    gobo_write(task, pass, 0, result);
    gobo_add_pipeline(task, pass, .compute = &read_scene_comp);
    gobo_resolve(task, 0, result);
    return GOBO_OK;
}

static void execute_reader(gobo_task *task, gobo_cmd *cmd, uint32_t id)
{
    (void)task, (void)id;
    cmd->api->dispatch(cmd, 1, 1, 1);
}

static gobo_status record_maps(gobo_task *task)
{
    gobo_resolve(task, 0,
                 gobo_add_material(
                     task, .pipeline = GOBO_DESC(gobo_pipeline_desc, .fragment = &read_maps_frag)));
    return GOBO_OK;
}

static const gobo_port texture_port[] = {{"output", .flags = GOBO_PORT_OUTPUT}};
static const gobo_port material_port[] = {
    {"output", .kind = GOBO_MATERIAL, .flags = GOBO_PORT_OUTPUT}};
static const gobo_plugin plugin = {
    sizeof plugin,
    .types =
        GOBO_TYPES(GOBO_TASK_TYPE(.id = "reader", .tables = GOBO_TABLES(GOBO_PORTS(texture_port)),
                                  .record = record_reader, .execute = execute_reader),
                   GOBO_TASK_TYPE(.id = "maps", .tables = GOBO_TABLES(GOBO_PORTS(material_port)),
                                  .record = record_maps))};

static stage start(const char *graph)
{
    static bool registered;
    if (!registered)
        RIG_OK(gobo_renderer_register(stage_start(STAGE_GRAPH(STAGE_DRAW("")), SIDE).renderer,
                                      &plugin, RIG_ERROR));
    registered = true;
    return stage_start(graph, SIDE);
}

static void check_texel(uint32_t x, double first, double second, double third)
{
    CHECK_NEAR(rig_pixel(x, 0)[0], first, 1e-3);
    CHECK_NEAR(rig_pixel(x, 0)[1], second, 1e-3);
    CHECK_NEAR(rig_pixel(x, 0)[2], third, 1e-3);
}

/* The square's third corner is (1, 1, 0), with the UV (1, 0). */
static void accessors_give_this_frame_and_the_last(void)
{
    stage on = start(STAGE_GRAPH("{'name': 'scene', 'type': 'reader'}"));
    gobo_scene_id material = stage_material(on, .roughness = 0.25f);
    gobo_scene_id node = stage_node(on, .mesh = stage_square(on, material),
                                    .transform = {{5, 6, 7}, .scale = {2, 3, 1}});
    gobo_scene_id lamp =
        stage_light(on, (gobo_scene_light){.type = GOBO_SCENE_POINT, .intensity = 1},
                    (double[]){3, 0, 1}, (double[3]){0});
    rig_render(1, 0);
    check_texel(0, 1, 6, 3);
    check_texel(1, 7, 9, 7);
    check_texel(2, 7, 9, 7);
    check_texel(3, 1, 0, 1);
    check_texel(4, 0.25, 0.25, 0);
    check_texel(5, 3, 3, 0);

    for (int step = 1; step <= 2; step++) {
        stage_move(on, node, (gobo_scene_transform){{5 + step, 6, 7}, .scale = {2, 3, 1}});
        stage_move(on, lamp, (gobo_scene_transform){{3 + step, 0, 1}});
        RIG_OK(gobo_scene_set_material(
            on.scene, material,
            GOBO_DESC(gobo_scene_material, .roughness = 0.25f * (float)(1 + step)), RIG_ERROR));
        rig_render(1, 0);
        check_texel(1, 7 + step, 9, 7);
        check_texel(2, 6 + step, 9, 7);
        check_texel(4, 0.25 * (1 + step), 0.25 * step, 0);
        check_texel(5, 3 + step, 2 + step, 0);
    }
    rig_render(1, 0);
    check_texel(2, 9, 9, 7);
    check_texel(4, 0.75, 0.75, 0);
    check_texel(5, 5, 5, 0);
}

/* Row y is a material with the maps of sets[y]. The last has too many to be packed. */
static void each_map_is_read_from_its_own_texture(void)
{
    static const uint32_t sets[] = {0x2001, 0x1204, 0x3f10, 0x07e0, 0x56021, 0x7ff82};
    stage on = start(
        STAGE_GRAPH("{'name': 'maps', 'type': 'maps'}," STAGE_DRAW(", 'material': 'maps.output'")));
    gobo_scene_id textures[GOBO_MAP_COUNT];
    for (uint32_t map = 0; map < GOBO_MAP_COUNT; map++) {
        gobo_image image = {1, 1, GOBO_IMAGE_RGBA8, .pixels = (uint8_t[]){0, 0, 0, 10 * (map + 1)}};
        textures[map] = gobo_scene_add_texture(
            on.scene,
            GOBO_DESC(gobo_scene_texture, .mag_filter = GOBO_SCENE_NEAREST,
                      .min_filter = GOBO_SCENE_NEAREST, .mip_filter = GOBO_SCENE_NO_MIPS,
                      .image = gobo_scene_add_image(on.scene, &image, RIG_ERROR)),
            RIG_ERROR);
    }
    for (uint32_t y = 0; y < GOBO_COUNT(sets); y++) {
        gobo_scene_material material = {sizeof material};
        for (uint32_t map = 0; map < GOBO_MAP_COUNT; map++)
            gobo_scene_map_of(&material, map)->texture = sets[y] >> map & 1 ? textures[map] : 0;
        stage_node(on, .mesh = stage_square(on, stage_add_material(on, &material)),
                   .transform = {{8, y + 0.5, 0}, .scale = {8, 0.5f, 1}});
    }
    rig_render(1, 0);
    for (uint32_t y = 0; y < GOBO_COUNT(sets); y++)
        for (uint32_t map = 0; map < GOBO_MAP_COUNT; map++)
            CHECK_NEAR(stage_pixel(SIDE, map % SIDE, y)[map / SIDE],
                       sets[y] >> map & 1 ? 10 * (map + 1) / 255.0 : 1, 1e-3);
}

TEST_MAIN(TEST(accessors_give_this_frame_and_the_last), TEST(each_map_is_read_from_its_own_texture))
