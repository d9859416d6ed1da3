/* The shadows of blended and transmissive surfaces. */
#include "props.h"

#include <math.h>

enum {
    SIZE = 32,
    MIDDLE = SIZE / 2
};

static const vector origin = {0};

static set start(void)
{
    return set_start_with(
        "{'gobo': 1, 'scene_color': 'color', 'scene_depth': 'depth', 'output': 'scene.output',"
        " 'textures': {'color': {'format': 'rgba16f'}, 'depth': {'format': 'd32f'}}, 'tasks': ["
        "{'name': 'shadows', 'type': 'shadow_map', 'params': {'size': 256}},"
        "{'name': 'scene', 'type': 'object_renderer', 'inputs': {'depth': 'depth'},"
        "  'params': {'method': 'forward'}}]}",
        SIZE);
}

/* It reflects nothing, so it passes exactly its colour. */
static gobo_scene_material glass(float red, float green, float blue)
{
    gobo_scene_material material = plain_material(1, 0, 0);
    memcpy(material.base_color, (float[]){red, green, blue}, sizeof(float[3]));
    material.specular = 0;
    material.transmission = 1;
    return material;
}

/* The light comes at 45 degrees, so the view does not see what shades its middle. */
static gobo_scene_id add_pane(set s, gobo_scene_material material, double along)
{
    return set_add_square(s, &material, (vector){along, 0, along}, 0.6f);
}

/* The share of the light that each pixel gets, beside a picture with no shadows. */
static const float *share_of_light(set s)
{
    static float share[SIZE * SIZE * 4];
    memcpy(share, rig_render(1, 0), sizeof share);
    RIG_OK(gobo_graph_set_enabled(s.renderer, "shadows", false, RIG_ERROR));
    const float *whole = rig_render(1, 0);
    RIG_OK(gobo_graph_set_enabled(s.renderer, "shadows", true, RIG_ERROR));
    for (uint32_t i = 0; i < GOBO_COUNT(share); i++)
        share[i] /= whole[i];
    return share;
}

static void check_middle(set s, double red, double green, double blue)
{
    const float *share = share_of_light(s) + 4 * (MIDDLE * SIZE + MIDDLE);
    CHECK_NEAR(share[0], red, 0.004);
    CHECK_NEAR(share[1], green, 0.004);
    CHECK_NEAR(share[2], blue, 0.004);
}

static void panes_multiply_the_light_of_every_kind_of_lamp(void)
{
    const gobo_scene_material wall = plain_material(0.5f, 0, 1);
    for (uint32_t type = GOBO_SCENE_DIRECTIONAL; type <= GOBO_SCENE_SPOT; type++) {
        set s = start();
        set_add_square(s, &wall, origin, 1);
        set_add_light(s, (gobo_scene_light){.type = type, .intensity = 50, .outer_angle = 0.5f},
                      (vector){6, 0, 6}, origin);
        add_pane(s, glass(1, 0.5f, 0.25f), 2);
        gobo_scene_id veil = add_pane(s, unlit_material(0, 1, 0, 0.25f), 3);
        add_pane(s, glass(0.5f, 1, 1), 4);
        add_pane(s, glass(0, 0, 0), -2);
        check_middle(s, 0.375, 0.375, 0.1875);
        CU_ASSERT_EQUAL((rig_render(1, 0), set_count_passes(s, "tint")), 0);
        RIG_OK(gobo_scene_set_hidden(s.scene, veil, true, RIG_ERROR));
        check_middle(s, 0.5, 0.5, 0.25);
    }
    rig_set("shadows.transparent=false");
    rig_render(1, 0);
    CHECK_NEAR(rig_pixel(MIDDLE, MIDDLE)[2], rig_pixel(MIDDLE, MIDDLE)[0], 0);
}

static void a_blended_surface_takes_shadows_but_not_its_own(void)
{
    gobo_scene_material veil = plain_material(0.5f, 0, 1);
    veil.alpha_mode = GOBO_SCENE_BLEND;
    set s = start();
    set_add_square(s, &veil, origin, 1);
    set_add_light(s, (gobo_scene_light){.intensity = 3}, (vector){1, 0, 1}, origin);
    check_middle(s, 1, 1, 1);
    add_pane(s, glass(1, 0.5f, 0.25f), 2);
    check_middle(s, 1, 0.5, 0.25);
}

/* Head on, glass of index 1.5 reflects 4%, and a volume absorbs by the Beer-Lambert law. */
static void a_ball_of_glass_reflects_and_absorbs(void)
{
    gobo_scene_material wall = plain_material(0.5f, 0, 1), ball = glass(1, 1, 0.5f);
    ball.specular = 1;
    ball.thickness = 2;
    ball.attenuation_distance = 1;
    ball.attenuation_color[0] = 0.5f;
    set s = start();
    set_add_square(s, &wall, origin, 1);
    set_add_sphere(s, &ball, (vector){3, 0, 3}, 1);
    set_add_light(s, (gobo_scene_light){.intensity = 3}, (vector){1, 0, 1}, origin);
    check_middle(s, 0.96 * 0.25, 0.96, 0.96 * 0.5);
}

static void a_window_has_no_white_rim(void)
{
    const gobo_scene_material wall = plain_material(0.5f, 0, 1);
    set s = start();
    set_add_square(s, &wall, origin, 1);
    add_pane(s, glass(1, 0, 0), 4);
    for (int side = -1; side <= 1; side += 2) {
        set_add_square(s, &wall, (vector){4 + 1.4 * side, 0, 4}, 0.8f);
        set_add_square(s, &wall, (vector){4, 1.8 * side, 4}, 1.2f);
    }
    set_add_light(s, (gobo_scene_light){.intensity = 3}, (vector){1, 0, 1}, origin);
    const float *share = share_of_light(s);
    double red = 0, green = 0;
    for (uint32_t i = 0; i < SIZE * SIZE; i++) {
        red += share[4 * i] / (SIZE * SIZE);
        green = fmax(green, share[4 * i + 1]);
    }
    CHECK_NEAR(red, 0.36, 0.02);
    CHECK_NEAR(green, 0, 0.1);
}

TEST_MAIN(TEST(panes_multiply_the_light_of_every_kind_of_lamp),
          TEST(a_blended_surface_takes_shadows_but_not_its_own),
          TEST(a_ball_of_glass_reflects_and_absorbs), TEST(a_window_has_no_white_rim))
