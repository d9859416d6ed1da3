/* geometry_renderer's method "compute" must give what the driver's rasteriser gives. */
#include "stage.h"

enum {
    SIDE = 160,
    TEXELS = 32
};

static const char graph[] = STAGE_GRAPH(
    "{'name': 'scene', 'type': 'geometry_renderer', 'params': {'normal': true, 'albedo': true,"
    " 'material': true, 'velocity': true, 'id': true}},"
    "{'name': 'lighting', 'type': 'deferred_lighting'}");

static gobo_scene_id add_waves(stage on)
{
    unsigned char texels[TEXELS][TEXELS][4];
    for (int y = 0; y < TEXELS; y++)
        for (int x = 0; x < TEXELS; x++)
            for (int i = 0; i < 4; i++)
                texels[y][x][i] =
                    (unsigned char)((i == 2 ? 200 : 128) + 50 * sin(6.2832 * (x + i * y) / TEXELS));
    gobo_scene_id image =
        gobo_scene_add_image(on.scene, &(gobo_image){TEXELS, TEXELS, .pixels = texels}, RIG_ERROR);
    return gobo_scene_add_texture(on.scene, GOBO_DESC(gobo_scene_texture, .image = image),
                                  RIG_ERROR);
}

/* A floor that reaches behind the eye; mirrored, masked, turned-away, smooth and unlit objects.
 * Returns one to move. */
static gobo_scene_id furnish(stage on)
{
    gobo_scene_map waves = {add_waves(on)},
                   tiled = {waves.texture, .scale = {6, 4}, .rotation = 0.4f};
    gobo_scene_id floor = stage_material(on, .metallic = 1, .roughness = 1, .emissive = {1, 2, 3},
                                         .maps = {tiled, tiled, tiled, waves, waves});
    gobo_scene_id leaf =
        stage_material(on, .flags = GOBO_SCENE_DOUBLE_SIDED, .alpha_mode = GOBO_SCENE_MASK,
                       .maps = {waves, [GOBO_SCENE_MAP_NORMAL] = waves});
    gobo_scene_id bulge = gobo_scene_add_mesh(
        on.scene,
        GOBO_DESC(gobo_scene_primitive, .vertex_count = 3,
                  .material = stage_material(on, .roughness = 0.3f),
                  .positions = (float[]){-1, 0, 0, 1, 0, 0, 0, 2, 0},
                  .normals = (float[]){-0.6f, 0, 0.8f, 0.6f, 0, 0.8f, 0, 0.6f, 0.8f},
                  .colors = (float[]){1, 0, 0, 1, 0, 1, 0, 1, 0, 0, 1, 1}),
        RIG_ERROR);
    stage_node(on, .mesh = stage_square(on, floor),
               .transform = {{0}, {-0.7071f, 0, 0, 0.7071f}, {9, 9, 1}});
    stage_node(on, .mesh = stage_square(on, leaf), .transform = {{-2, 1, 0}, {0, 0.98f, 0, 0.2f}});
    stage_node(on, .mesh = stage_square(on, leaf), .transform = {{2, 1, 0}, .scale = {-1, 1, 1}});
    stage_node(on, .mesh = stage_cube(on, stage_material(on, .flags = GOBO_SCENE_UNLIT)),
               .transform = {{0, 1, -5}});
    RIG_OK(gobo_renderer_set_view(on.renderer, GOBO_DESC(gobo_view, .eye = {1, 5, 5}, .fov = 1.1f),
                                  RIG_ERROR));
    return stage_node(on, .mesh = bulge);
}

static const float *render_with(stage on, gobo_scene_id mover, const char *method)
{
    rig_set("scene.method=%s", method);
    stage_move(on, mover, (gobo_scene_transform){{-1, 0, 2}});
    rig_render(1, 0);
    stage_move(on, mover, (gobo_scene_transform){{0, 0, 2}, {0, 0.2f, 0, 0.98f}, {1, 0.7f, 2}});
    return rig_render(1, 0);
}

static void both_methods_agree(void)
{
    static const char *const ports[] = {"scene.output_normal", "scene.output_albedo",
                                        "scene.output_material", "scene.output_emissive",
                                        "scene.output_velocity"};
    static float expected[SIDE * SIDE * 4];
    stage on = stage_start(graph, SIDE);
    gobo_scene_id mover = furnish(on);
    RIG_OK(gobo_graph_set_output(on.renderer, "lighting.output", RIG_ERROR));
    rig_set("scene.method=compute");
    if (!gobo_renderer_build(on.renderer, RIG_ERROR) &&
        strstr(RIG_ERROR->message, "descriptor indexing")) {
        printf("skipped: %s\n", RIG_ERROR->message);
        exit(77);
    }
    for (uint32_t port = 0; port < GOBO_COUNT(ports); port++) {
        RIG_OK(gobo_renderer_show(on.renderer, ports[port], RIG_ERROR));
        memcpy(expected, render_with(on, mover, "raster"), sizeof expected);
        const float *found = render_with(on, mover, "compute");
        int differing = 0, filled = 0;
        for (uint32_t i = 0; i < GOBO_COUNT(expected); i++) {
            differing += i % 4 < 3 && !(fabsf(found[i] - expected[i]) < 0.02f);
            filled += i % 4 < 3 && fabsf(expected[i]) > 0.05f;
        }
        CU_ASSERT(filled > 100);
        /* The rasteriser takes derivatives for 2 x 2 texels at once, which shifts a few mips. */
        if (!CHECK_NEAR(differing, 0, filled / 200.0))
            printf("in %s\n", ports[port]);
    }
}

TEST_MAIN(TEST(both_methods_agree))
