/* The order of transparent surfaces, what they leave for later tasks, and edges against white and
 * against nothing. */
#include "props.h"

#include <math.h>

enum {
    SIZE = 32,
    MIDDLE = SIZE / 2
};

static const vector origin = {0};

static gobo_scene_material glass(float red, float green, float blue)
{
    gobo_scene_material material = plain_material(1, 0, 0);
    memcpy(material.base_color, (float[]){red, green, blue}, sizeof(float[3]));
    material.transmission = 1;
    return material;
}

static gobo_scene_material veil(bool red, bool green, bool blue)
{
    return unlit_material(red, green, blue, 0.5f);
}

static void add_turned(set s, gobo_scene_material material, float angle)
{
    gobo_scene_transform turned = {.rotation = {0, sinf(angle / 2), 0, cosf(angle / 2)},
                                   .scale = {2, 2, 2}};
    RIG_OK(gobo_scene_set_transform(s.scene, set_add_square(s, &material, origin, 2), &turned,
                                    RIG_ERROR));
}

/* Five squares cross in the middle, so their order on the right is the reverse of that on the left.
 */
static void crossing_surfaces_blend_in_order(void)
{
    for (uint32_t samples = 1; samples <= 4; samples += 3) {
        set s = set_start(SIZE, samples);
        for (int i = 0; i < 5; i++)
            add_turned(s, veil(i == 0, i == 1, i == 3), 0.3f * (float)(i - 2));
        rig_render(1, 0);
        for (uint32_t x = 0; x < MIDDLE - 2; x++) {
            check_color(rig_pixel(x, x), 1 / 32.0, 1 / 16.0, 1 / 4.0);
            check_color(rig_pixel(SIZE - 1 - x, x), 1 / 2.0, 1 / 4.0, 1 / 16.0);
        }
    }
}

static void surfaces_beyond_the_layers_are_sorted_whole(void)
{
    set s = set_start(SIZE, 1);
    for (int i = 0; i < 3; i++) {
        gobo_scene_material pane = veil(i == 0, i == 1, i == 2);
        set_add_square(s, &pane, (vector){0, 0, -i}, 2);
    }
    for (int layers = 0; layers < 2; layers++) {
        rig_set("transparent.layers=%d", layers);
        check_color(rig_render(1, 0), 0.5, 0.25, 0.125);
    }
}

/* Head on, glass of index 1.5 passes 96%. */
static void glass_shows_blended_surfaces_and_other_glass(void)
{
    const gobo_scene_material stack[] = {unlit_material(1, 1, 1, 1), glass(1, 0.5f, 1),
                                         unlit_material(0, 0, 1, 0.5f), glass(0.5f, 1, 1),
                                         unlit_material(0, 1, 0, 0.25f)};
    set s = set_start(SIZE, 1);
    for (uint32_t i = 0; i < GOBO_COUNT(stack); i++)
        set_add_square(s, &stack[i], (vector){0, 0, i}, 2);
    check_color(rig_render(1, 0), 0.75 * 0.48 * 0.48, 0.25 + 0.75 * 0.96 * 0.24,
                0.75 * 0.96 * 0.98);
}

/* The pane is in the second layer behind the strip, and in the first beside it. */
static void glass_does_not_show_through_itself(void)
{
    gobo_scene_material wall = unlit_material(1, 1, 1, 1), pane = glass(0.5f, 0.5f, 0.5f),
                        strip = unlit_material(0, 0, 0, 0.5f);
    pane.specular = 0;
    pane.thickness = 0.25f;
    set s = set_start(SIZE, 1);
    set_add_square(s, &wall, (vector){0, 0, -3}, 2);
    add_turned(s, pane, 0.8f);
    set_add_square(s, &strip, (vector){0, 0, 3}, 0.5f);
    rig_render(1, 0);
    for (uint32_t x = 0; x < SIZE; x++)
        CHECK_NEAR(rig_pixel(x, MIDDLE)[0], x >= SIZE / 4 && x < 3 * SIZE / 4 ? 0.25 : 0.5, 0.004);
}

static void glass_lets_a_transparent_background_through(void)
{
    const gobo_scene_material clear = glass(1, 1, 1), tinted = glass(1, 0.75f, 0.5f);
    set s = set_start(SIZE, 1);
    gobo_renderer_set_transparent(s.renderer, true);
    set_add_square(s, &clear, origin, 2);
    CHECK_NEAR(rig_render(1, 0)[3], 0.04, 0.002);
    set_add_square(s, &tinted, (vector){0, 0, 1}, 2);
    CHECK_NEAR(rig_render(1, 0)[3], 1 - 0.96 * 0.48, 0.002);
}

static void a_mostly_opaque_surface_leaves_its_depth_and_velocity(void)
{
    const gobo_scene_material dense = unlit_material(1, 1, 1, 0.6f),
                              faint = unlit_material(1, 1, 1, 0.4f);
    set s = set_start(SIZE, 1);
    RIG_OK(gobo_renderer_set_view(
        s.renderer,
        GOBO_DESC(gobo_view, .eye = {0, 0, 10}, .half_height = 1, .near_plane = 2, .far_plane = 12),
        RIG_ERROR));
    gobo_scene_id node = set_add_square(s, &dense, origin, 2);
    set_add_square(s, &faint, (vector){0, 0, 1}, 2);
    RIG_OK(gobo_renderer_show(s.renderer, "transparent.output_depth", RIG_ERROR));
    CHECK_NEAR(rig_render(1, 0)[0], 0.2, 1e-3);
    rig_set("transparent.depth_alpha=0.3");
    CHECK_NEAR(rig_render(1, 0)[0], 0.3, 1e-3);
    rig_set("transparent.depth_alpha=0.5");

    RIG_OK(gobo_graph_add_task(s.renderer, "motion", "mipmaps", NULL, RIG_ERROR) &&
           gobo_graph_connect(s.renderer, "motion", "target", "scene_velocity", RIG_ERROR) &&
           gobo_renderer_show(s.renderer, "motion.output", RIG_ERROR));
    rig_render(1, 0);
    gobo_scene_transform moved = {.translation = {0.2, -0.1, 0}, .scale = {2, 2, 2}};
    RIG_OK(gobo_scene_set_transform(s.scene, node, &moved, RIG_ERROR));
    check_color(rig_render(1, 0), 0.1, 0.05, 0);
}

/* Stripes slide by their width a frame, so each pixel is in turn dark and bright. */
static void a_faint_moving_surface_does_not_smear(void)
{
    uint8_t stripes[SIZE][4];
    for (int i = 0; i < SIZE; i++)
        memcpy(stripes[i], (uint8_t[]){i & 1 ? 255 : 0, 0, 0, 255}, 4);
    gobo_scene_material faint = unlit_material(1, 1, 1, 0.4f);
    set s = set_start(SIZE, 1);
    faint.maps[GOBO_SCENE_MAP_BASE_COLOR].texture = set_add_texture(s, SIZE, 1, stripes[0]);
    gobo_scene_id node = set_add_square(s, &faint, origin, 2);
    RIG_OK(gobo_graph_add_task(s.renderer, "taa", "taa", NULL, RIG_ERROR) &&
           gobo_graph_connect(s.renderer, "taa", "source", "transparent.output", RIG_ERROR) &&
           gobo_graph_set_output(s.renderer, "taa.output", RIG_ERROR));
    for (int frame = 8; frame >= 0; frame--) {
        gobo_scene_transform moved = {.translation = {frame * 4.0 / SIZE}, .scale = {2, 2, 2}};
        RIG_OK(gobo_scene_set_transform(s.scene, node, &moved, RIG_ERROR));
        rig_render(1, (8 - frame) / 30.0);
    }
    double contrast = 0;
    for (uint32_t x = 0; x < SIZE; x++)
        contrast += rig_pixel(x, MIDDLE)[0] * (x & 2 ? 2.0 : -2.0) / SIZE;
    /* Filtering leaves half of their 0.4, and the mean of several frames would leave nothing. */
    CHECK_NEAR(contrast, 0.2, 0.1);
}

/* An empty scene under Reinhard's curve, x / (1 + x), with `effects` before it. */
static set start_with_curve(uint32_t samples, const char *effects, const char *last)
{
    char graph[1024];
    snprintf(graph, sizeof graph,
             "{'gobo': 1, 'scene_color': 'color', 'output': 'tonemap.output',"
             " 'textures': {'color': {'format': 'rgba16f', 'samples': %u}}, 'tasks': ["
             "{'name': 'scene', 'type': 'object_renderer', 'params': {'method': 'forward'}}, %s"
             "{'name': 'tonemap', 'type': 'tonemap', 'inputs': {'source': '%s.output'},"
             "  'params': {'curve': 'reinhard', 'dither': false}}]}",
             samples, effects, last);
    return set_start_with(graph, SIZE);
}

static void add_lamp(set s, float nits, vector centre, float half)
{
    gobo_scene_material lamp = plain_material(0, 0, 1);
    lamp.emissive[0] = lamp.emissive[1] = lamp.emissive[2] = nits;
    set_add_square(s, &lamp, centre, half);
}

static void a_bright_edge_keeps_its_coverage(void)
{
    const gobo_scene_material black = unlit_material(0, 0, 0, 1);
    set s = start_with_curve(4, "", "scene");
    set_add_square(s, &black, (vector){0, 0, -1}, 2);
    add_lamp(s, 499, (vector){2 + 1.0 / SIZE, 0, 0}, 2);
    rig_render(1, 0);
    for (int i = 0; i < 3; i++)
        CHECK_NEAR(rig_pixel(MIDDLE - 1 + i, MIDDLE)[0], 0.499 * i, 0.002);
}

static double encoded(double linear)
{
    return linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055;
}

/* Laid over black in encoded values, the picture is the one that is rendered on black. */
static void a_glow_survives_on_a_transparent_background(void)
{
    set s = start_with_curve(
        1, "{'name': 'bloom', 'type': 'bloom', 'inputs': {'source': 'scene.output'}},", "bloom");
    add_lamp(s, 50, origin, 0.25f);
    rig_render(1, 0);
    double on_black[MIDDLE];
    for (uint32_t x = 0; x < MIDDLE; x++)
        on_black[x] = encoded(rig_pixel(x, MIDDLE)[0]);
    CU_ASSERT(on_black[MIDDLE - 6] > 0.2);
    gobo_renderer_set_transparent(s.renderer, true);
    rig_render(1, 0);
    for (uint32_t x = 0; x < MIDDLE; x++)
        CHECK_NEAR(encoded(rig_pixel(x, MIDDLE)[0]) * rig_pixel(x, MIDDLE)[3], on_black[x], 0.004);
}

TEST_MAIN(TEST(crossing_surfaces_blend_in_order), TEST(surfaces_beyond_the_layers_are_sorted_whole),
          TEST(glass_shows_blended_surfaces_and_other_glass),
          TEST(glass_does_not_show_through_itself),
          TEST(glass_lets_a_transparent_background_through),
          TEST(a_mostly_opaque_surface_leaves_its_depth_and_velocity),
          TEST(a_faint_moving_surface_does_not_smear), TEST(a_bright_edge_keeps_its_coverage),
          TEST(a_glow_survives_on_a_transparent_background))
