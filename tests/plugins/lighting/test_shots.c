/* The sun, the environment's turn, the ground and the layers. */
#include "props.h"

#include <math.h>

enum {
    SIZE = 32,
    MIDDLE = SIZE / 2
};

static set start_with_samples(uint32_t samples)
{
    char graph[1024];
    snprintf(
        graph, sizeof graph,
        "{'gobo': 1, 'scene_color': 'color', 'scene_depth': 'depth', 'output': 'ground.output',"
        " 'textures': {'color': {'format': 'rgba16f', 'samples': %u},"
        "              'depth': {'format': 'd32f', 'samples': %u}}, 'tasks': ["
        " {'type': 'sun'}, {'type': 'environment'},"
        " {'type': 'shadow_map', 'params': {'size': 256, 'cascades': 1}},"
        " {'name': 'scene', 'type': 'object_renderer', 'inputs': {'depth': 'depth'}},"
        " {'type': 'sky'}, {'type': 'ground', 'params': {'reflection': 0}}]}",
        samples, samples);
    set s = set_start_with(graph, SIZE);
    gobo_renderer_set_transparent(s.renderer, true);
    return s;
}

static set start(void)
{
    return start_with_samples(1);
}

/* A level square with its middle at (x, 1, 0), and the ground at a height of 0. */
static void add_roof(set s, double x, float half)
{
    gobo_scene_material red = unlit_material(1, 0, 0, 1);
    red.flags |= GOBO_SCENE_DOUBLE_SIDED;
    gobo_scene_transform level = {{x, 1, 0}, {-sqrtf(0.5f), 0, 0, sqrtf(0.5f)}, {half, half, half}};
    RIG_OK(gobo_scene_set_transform(s.scene, set_add_square(s, &red, (vector){0}, half), &level,
                                    RIG_ERROR));
    rig_set("ground.offset=-1");
}

static double uniform_sky(vector direction)
{
    (void)direction;
    return 1;
}

static void the_sun_is_set_outright(void)
{
    set s = start();
    gobo_scene_material grey = plain_material(0.5f, 0, 1);
    grey.specular = 0;
    set_add_square(s, &grey, (vector){0}, 1);
    rig_set("sun.direction=3,0,4");
    rig_set("sun.color=1,0.5,0.25");
    rig_set("sun.lux=4");
    rig_render(1, 0);
    CHECK_NEAR(rig_pixel(MIDDLE, MIDDLE)[0], 4 * 0.8 * 0.5 / PI, 0.005);
    CHECK_NEAR(rig_pixel(MIDDLE, MIDDLE)[2], 0.8 * 0.5 / PI, 0.002);

    /* The scene's own sun gives way too, and comes back. */
    set_add_light(s, (gobo_scene_light){.intensity = 1}, (vector){0, 0, 1}, (vector){0});
    rig_set("sun.turn=%g", 60 - asin(0.6) * 180 / PI);
    rig_render(1, 0);
    CHECK_NEAR(rig_pixel(MIDDLE, MIDDLE)[0], 4 * 0.5 * 0.5 / PI, 0.005);
    RIG_OK(gobo_graph_set_enabled(s.renderer, "sun", false, RIG_ERROR));
    rig_render(1, 0);
    CHECK_NEAR(rig_pixel(MIDDLE, MIDDLE)[2], 0.5 / PI, 0.002);
}

/* Behind a straight edge, the shadow is the share of the sun's disc that the edge hides. */
static void a_wide_sun_has_a_penumbra(void)
{
    set s = start();
    add_roof(s, -2, 2);
    rig_set("sun.direction=0,1,0");
    rig_set("sun.size=40");
    set_look_from(s, (vector){0, 1, 10}, 0);
    rig_render(1, 0);
    for (uint32_t x = MIDDLE - 8; x < MIDDLE + 8; x += 2) {
        double u = fmax(-1, fmin(((x + 0.5) / MIDDLE - 1) / tan(20 * PI / 180), 1)), found = 0;
        for (uint32_t y = MIDDLE - 2; y < MIDDLE + 2; y++)
            found += rig_pixel(x, y)[3] / 4;
        CHECK_NEAR(found, (acos(u) - u * sqrt(1 - u * u)) / PI, 0.08);
    }
}

static double brighter_towards_z(vector direction)
{
    return 1 + 0.5 * direction.z;
}

static void the_environment_turns(void)
{
    set s = start();
    gobo_renderer_set_transparent(s.renderer, false);
    RIG_OK(gobo_graph_set_enabled(s.renderer, "sun", false, RIG_ERROR));
    set_environment(s, 64, brighter_towards_z);
    gobo_scene_material white = plain_material(1, 0, 1);
    white.specular = 0;
    set_add_square(s, &white, (vector){0}, 0.5f);
    set_look_from(s, (vector){6, 0, 8}, 0);
    for (int turn = 0; turn < 360; turn += 120) {
        rig_set("environment.turn=%d", turn);
        rig_render(1, 0);
        vector brightest = {sin(turn * PI / 180), 0, cos(turn * PI / 180)};
        CHECK_NEAR(rig_pixel(0, 0)[0], 1 + 0.5 * dot(brightest, (vector){-0.6, 0, -0.8}), 0.01);
        CHECK_NEAR(rig_pixel(MIDDLE, MIDDLE)[0], 1 + brightest.z / 3, 0.03);
    }
}

static void the_ground_catches_shade_and_reflections(void)
{
    set s = start();
    RIG_OK(gobo_graph_set_enabled(s.renderer, "sun", false, RIG_ERROR));
    set_environment(s, 16, uniform_sky);
    add_roof(s, 0, 1);
    set_look_from(s, (vector){0, 5, 10}, 0);
    rig_render(1, 0);
    /* The form factor from a point to a square above it, whose half side is its height. */
    CHECK_NEAR(rig_pixel(MIDDLE, MIDDLE)[3], 4 / PI * sqrt(0.5) * atan(sqrt(0.5)), 0.03);
    CHECK_NEAR(rig_pixel(MIDDLE, MIDDLE)[0], 0, 0);

    rig_set("ground.shadow=0");
    rig_set("ground.reflection=0.5");
    rig_set("ground.fade=0");
    rig_set("ground.roughness=0");
    rig_render(1, 0);
    const float *image = rig_pixel(MIDDLE, (uint32_t)(MIDDLE * (1 + 10 / sqrt(125))));
    CHECK_NEAR(image[3], 0.5, 0.01);
    CHECK_NEAR(image[0], 1, 0.01);
    CHECK_NEAR(rig_pixel(MIDDLE, MIDDLE)[3], 0, 0);
}

static void the_ground_needs_no_shadow_map(void)
{
    set s = start();
    RIG_OK(gobo_graph_remove_task(s.renderer, "shadow_map", RIG_ERROR));
    add_roof(s, -2, 2);
    rig_set("sun.direction=0,1,0");
    set_look_from(s, (vector){0, 1, 10}, 0);
    rig_render(1, 0);
    CHECK_NEAR(rig_pixel(MIDDLE - 4, MIDDLE)[3], 1, 0.01);
    CHECK_NEAR(rig_pixel(MIDDLE + 4, MIDDLE)[3], 0, 0.01);
}

/* The shadow's edge lies a quarter of the way into a pixel. */
static void shadows_on_the_ground_are_smooth(void)
{
    set s = start();
    add_roof(s, -2 + 0.25 / MIDDLE, 2);
    rig_set("shadow_map.size=2048");
    rig_set("sun.direction=0,1,0");
    set_look_from(s, (vector){0, 1, 10}, 0);
    rig_render(1, 0);
    CHECK_NEAR(rig_pixel(MIDDLE, MIDDLE)[3], 0.25, 0.05);
}

/* A black floor cuts a wall a quarter of the way up a pixel. */
static void the_ground_meets_objects_sample_by_sample(void)
{
    set s = start_with_samples(4);
    gobo_scene_material dim = unlit_material(0.01f, 0, 0, 1);
    set_add_square(s, &dim, (vector){0}, 1);
    rig_set("ground.color=0,0,0,1");
    rig_set("ground.offset=%g", 1 + 0.25 / MIDDLE * sqrt(125) / 10);
    set_look_from(s, (vector){0, 5, 10}, 0);
    rig_render(1, 0);
    CHECK_NEAR(rig_pixel(MIDDLE, MIDDLE - 1)[0], 0.0075, 0.0005);
}

static float layers[4][SIZE][SIZE][4];

static void keep_layers(void *user, int32_t number, const gobo_image *images, uint32_t count)
{
    (void)user, (void)number;
    for (uint32_t i = 0; i < count; i++)
        memcpy(layers[i], images[i].pixels, sizeof layers[i]);
}

static void layers_are_in_real_units_and_stand_still(void)
{
    set s = set_start_with("{'gobo': 1, 'output': 'taa.output', 'tasks': ["
                           " {'type': 'object_renderer', 'inputs': {'depth': 'scene_depth'}},"
                           " {'type': 'taa', 'inputs': {'source': 'object_renderer.output'}},"
                           " {'type': 'layers'}]}",
                           SIZE);
    gobo_scene_material white = unlit_material(1, 1, 1, 1), veil = unlit_material(1, 1, 1, 0.25f);
    gobo_scene_id node = set_add_square(s, &white, (vector){0}, 1);
    set_add_square(s, &veil, (vector){-0.75, 0.75, 5}, 0.2f);
    RIG_OK(gobo_renderer_set_layers(s.renderer,
                                    GOBO_NAMES("layers.output_depth", "layers.output_normal",
                                               "layers.output_velocity", "layers.output_ids_0"),
                                    RIG_ERROR));
    for (int frame = 0; frame < 3; frame++) {
        /* It moves three pixels a frame, and its right edge cuts a pixel at a quarter. */
        gobo_scene_transform place = {{(3 * frame + 0.25) / MIDDLE - 1, 0, 3}};
        RIG_OK(gobo_scene_set_transform(s.scene, node, &place, RIG_ERROR));
        RIG_OK(gobo_renderer_render(s.renderer,
                                    GOBO_DESC(gobo_frame_desc, frame, frame, .layers = keep_layers),
                                    RIG_ERROR));
        RIG_OK(gobo_renderer_finish(s.renderer, RIG_ERROR));
        CHECK_NEAR(layers[0][MIDDLE][8][0], 7, 1e-4);
        CHECK_NEAR(layers[0][MIDDLE][SIZE - 1][0], 1e10, 0);
        CHECK_NEAR(layers[1][MIDDLE][8][2], 1, 1e-6);
        CHECK_NEAR(layers[2][MIDDLE][8][0], frame ? 3 : 0, 1e-3);
        CHECK_NEAR(layers[3][MIDDLE][MIDDLE + 3 * frame][1], 0.25, 0);
        const float expected[4] = {1, 0.75f, 2, 0.25f};
        for (int i = 0; i < 4; i++)
            CHECK_NEAR(layers[3][4][4][i], expected[i], 0);
    }
    RIG_OK(gobo_renderer_set_layers(s.renderer, GOBO_NAMES("layers.objects"), RIG_ERROR));
    CHECK_CONTAINS(rig_refusal(), "expected a texture");
}

TEST_MAIN(TEST(the_sun_is_set_outright), TEST(a_wide_sun_has_a_penumbra),
          TEST(the_environment_turns), TEST(the_ground_catches_shade_and_reflections),
          TEST(the_ground_needs_no_shadow_map), TEST(shadows_on_the_ground_are_smooth),
          TEST(the_ground_meets_objects_sample_by_sample),
          TEST(layers_are_in_real_units_and_stand_still))
