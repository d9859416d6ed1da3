/* Transparency, several samples, scene outputs, and the two ways to light opaque objects. */
#include "props.h"

#include <math.h>

enum {
    SIZE = 64,
    MIDDLE = SIZE / 2
};

static const vector origin = {0};

static void blending_is_sorted_from_either_side(void)
{
    gobo_scene_material panes[] = {unlit_material(0, 1, 0, 0.5f), unlit_material(1, 0, 0, 0.5f),
                                   unlit_material(0, 0, 1, 0.5f)};
    const double depths[] = {0, 1, -1};
    set s = set_start(SIZE, 1);
    for (uint32_t i = 0; i < GOBO_COUNT(panes); i++) {
        panes[i].flags |= GOBO_SCENE_DOUBLE_SIDED;
        set_add_square(s, &panes[i], (vector){0, 0, depths[i]}, 2);
    }
    check_color(rig_render(1, 0), 0.5, 0.25, 0.125);
    set_look_from(s, (vector){0, 0, -10}, 0);
    check_color(rig_render(1, 0), 0.125, 0.25, 0.5);
    gobo_renderer_set_transparent(s.renderer, true);
    CHECK_NEAR(rig_render(1, 0)[3], 0.875, 0.002);
}

/* Only the near side of the sphere faces the light, and it must lie on top from either side. */
static void far_side_of_a_blended_object_goes_under(void)
{
    gobo_scene_material veil = plain_material(1, 0, 1);
    veil.specular = 0;
    veil.base_color[3] = 0.5f;
    veil.alpha_mode = GOBO_SCENE_BLEND;
    veil.flags |= GOBO_SCENE_DOUBLE_SIDED;
    for (int side = -1; side <= 1; side += 2) {
        set s = set_start(SIZE, 1);
        set_add_sphere(s, &veil, origin, 1);
        /* Its range ends before the far side. */
        gobo_scene_light lamp = {.type = GOBO_SCENE_POINT, .intensity = (float)PI, .range = 2};
        set_add_light(s, lamp, (vector){0, 0, 2 * side}, origin);
        set_look_from(s, (vector){0, 0, 10 * side}, 0);
        rig_render(1, 0);
        CHECK_NEAR(rig_pixel(MIDDLE, MIDDLE)[0], 0.5 * (1 - 1 / 16.0), 0.01);
    }
}

/* Head on, glass of index 1.5 reflects 4%, and a volume absorbs by the Beer-Lambert law. */
static void transmission_and_volume(void)
{
    gobo_scene_material wall = unlit_material(1, 0.5f, 0.25f, 1),
                        glass = plain_material(0.8f, 0, 0);
    glass.transmission = 1;
    for (uint32_t samples = 1; samples <= 4; samples += 3) {
        gobo_scene_material thick = glass;
        thick.thickness = 0.5f;
        thick.attenuation_distance = 0.25f;
        thick.attenuation_color[0] = 0.5f;
        set s = set_start(SIZE, samples);
        set_add_square(s, &glass, (vector){-1, 0, 1}, 1);
        set_add_square(s, &thick, (vector){1, 0, 1}, 1);
        set_add_square(s, &wall, origin, 2);
        rig_render(1, 0);
        const double passed = 0.96 * 0.8;
        check_color(rig_pixel(8, MIDDLE), passed, passed * 0.5, passed * 0.25);
        check_color(rig_pixel(56, MIDDLE), passed * 0.25, passed * 0.5, passed * 0.25);
    }
}

/* Through a slab seen at 45 degrees, an edge moves as Snell's law says. */
static void volume_refracts(void)
{
    const double thickness = 1, incident = PI / 4, refracted = asin(sin(incident) / 1.5);
    gobo_scene_material wall = unlit_material(1, 1, 1, 1), glass = plain_material(1, 0, 0);
    glass.transmission = 1;
    glass.thickness = (float)thickness / 4;
    set s = set_start(SIZE, 1);
    set_add_square(s, &glass, (vector){0, 0, 1}, 4);
    set_add_square(s, &wall, (vector){-4, 0, 0}, 4);
    set_look_from(s, (vector){10, 0, 10}, 0);
    rig_render(1, 0);
    double lit = 0;
    for (uint32_t x = 0; x < SIZE; x++)
        lit += rig_pixel(x, MIDDLE)[0] / rig_pixel(0, MIDDLE)[0];
    CHECK_NEAR(lit, MIDDLE * (1 - thickness * sin(incident - refracted)), 0.6);
}

static void several_samples_cover_edges_and_masks(void)
{
    const uint8_t ramp[] = {255, 255, 255, 0, 255, 255, 255, 255};
    gobo_scene_material white = unlit_material(1, 1, 1, 1), masked = white;
    set s = set_start(SIZE, 4);
    masked.alpha_mode = GOBO_SCENE_MASK;
    masked.maps[GOBO_SCENE_MAP_BASE_COLOR].texture = set_add_texture(s, 2, 1, ramp);
    /* Both edges run through the middle of a column of pixels. */
    set_add_square(s, &white, (vector){1 + 1.0 / SIZE, 1, 0}, 1);
    set_add_square(s, &masked, (vector){1.0 / SIZE, -1, 0}, 1);
    rig_render(1, 0);
    for (uint32_t y = 8; y < SIZE; y += 48) {
        CHECK_NEAR(rig_pixel(MIDDLE - 1, y)[0], 0, 0);
        CHECK_NEAR(rig_pixel(MIDDLE, y)[0], 0.5, 0.01);
        CHECK_NEAR(rig_pixel(MIDDLE, y)[3], 1, 0);
        CHECK_NEAR(rig_pixel(MIDDLE + 1, y)[0], 1, 0);
    }
    rig_set("scene.method=deferred");
    CHECK_CONTAINS(rig_refusal(), "several samples");
}

/* Three tenths of a large picture are white, and the rest transparent black. */
static void distant_textures_keep_their_coverage_and_colour(void)
{
    enum {
        SIDE = 4 * SIZE + 3
    };
    static uint8_t speckles[SIDE * SIDE][4];
    uint64_t seed = 17;
    for (uint32_t i = 0; i < SIDE * SIDE; i++)
        memset(speckles[i], test_random(&seed) % 10 < 3 ? 255 : 0, 4);
    for (uint32_t mode = GOBO_SCENE_MASK; mode <= GOBO_SCENE_BLEND; mode++) {
        set s = set_start(SIZE, 1);
        gobo_scene_material white = unlit_material(1, 1, 1, 1);
        white.alpha_mode = mode;
        white.maps[GOBO_SCENE_MAP_BASE_COLOR].texture = set_add_texture(s, SIDE, SIDE, speckles[0]);
        set_add_square(s, &white, (vector){0, 0, 0}, 1);
        const float *pixels = rig_render(1, 0);
        double light = 0;
        for (uint32_t i = 0; i < SIZE * SIZE; i++)
            light += pixels[4 * i] / (SIZE * SIZE);
        CHECK_NEAR(light, 0.3, mode == GOBO_SCENE_MASK ? 0.1 : 0.01);
    }
}

/* A pixel spans four texels, and its centre lies on a white one of mip 1, while mip 2 is grey. */
static void maps_are_read_half_a_mip_finer(void)
{
    uint8_t stripes[4 * SIZE][4];
    for (uint32_t i = 0; i < GOBO_COUNT(stripes); i++)
        memset(stripes[i], i & 2 ? 0 : 255, 4);
    set s = set_start(SIZE, 1);
    gobo_scene_material striped = unlit_material(1, 1, 1, 1);
    striped.maps[GOBO_SCENE_MAP_BASE_COLOR].texture = set_add_texture(s, 4 * SIZE, 1, stripes[0]);
    set_add_square(s, &striped, (vector){0.5 / SIZE, 0, 0}, 1);
    rig_render(1, 0);
    CHECK_NEAR(rig_pixel(MIDDLE, MIDDLE)[0], 0.75, 0.05);
}

static void geometry_writes_what_is_asked(void)
{
    gobo_scene_material material = plain_material(0.25f, 1, 0.6f);
    set s = set_start_with("{'gobo': 1, 'textures': {'depth': {'format': 'd32f'}},"
                           "'scene_depth': 'depth', 'output': 'geometry.output_depth',"
                           "'tasks': [{'name': 'geometry', 'type': 'geometry_renderer'}]}",
                           SIZE);
    gobo_scene_id node = set_add_square(s, &material, origin, 0.5f);
    gobo_stats stats = {.size = sizeof stats};
    rig_render(1, 0);
    gobo_renderer_stats(s.renderer, &stats);
    uint64_t depth_alone = stats.unaliased_bytes;

    rig_set("geometry.albedo=true");
    RIG_OK(gobo_renderer_show(s.renderer, "geometry.output_albedo", RIG_ERROR));
    rig_render(1, 0);
    check_color(rig_pixel(MIDDLE, MIDDLE), 0.25, 0.25, 0.25);
    gobo_renderer_stats(s.renderer, &stats);
    CU_ASSERT(stats.unaliased_bytes > depth_alone);

    rig_set("geometry.material=true");
    RIG_OK(gobo_renderer_show(s.renderer, "geometry.output_material", RIG_ERROR));
    rig_render(1, 0);
    check_color(rig_pixel(MIDDLE, MIDDLE), 1, 0.6, 1);

    rig_set("geometry.velocity=true");
    RIG_OK(gobo_renderer_show(s.renderer, "geometry.output_velocity", RIG_ERROR));
    rig_render(1, 0);
    gobo_scene_transform moved = {.translation = {0.2, -0.1, 0}, .scale = {0.5f, 0.5f, 0.5f}};
    RIG_OK(gobo_scene_set_transform(s.scene, node, &moved, RIG_ERROR));
    rig_render(1, 0);
    check_color(rig_pixel(MIDDLE, MIDDLE), 0.1, 0.05, 0);
}

static void add_still_life(set s)
{
    gobo_scene_material wall = plain_material(0.6f, 0, 0.8f);
    set_add_square(s, &wall, (vector){0, 0, -0.4}, 1.2f);
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++) {
            gobo_scene_material m =
                plain_material(0.7f, (float)row / 2, 0.15f + 0.4f * (float)column);
            m.base_color[row] = 0.1f;
            m.emissive[1] = row == 1 && column == 1 ? 0.3f : 0;
            m.clearcoat = row == 0 && column == 2 ? 1.0f : 0;
            set_add_sphere(s, &m, (vector){0.6 * (column - 1), 0.6 * (row - 1), 0}, 0.25f);
        }
    }
    set_add_light(s, (gobo_scene_light){.intensity = 2}, (vector){1, 1, 1.5}, origin);
    set_add_light(s, (gobo_scene_light){.type = GOBO_SCENE_POINT, .intensity = 1},
                  (vector){-0.5, 0.3, 1}, origin);
    set_look_from(s, (vector){0.5, 0.3, 3}, 0.8);
    RIG_OK(gobo_renderer_set_environment(s.renderer, GOBO_ENVIRONMENT_BUILT_IN, NULL, RIG_ERROR));
}

static double encoded(float linear)
{
    double v = fmin(linear, 1);
    return 255 * (v <= 0.0031308 ? 12.92 * v : 1.055 * pow(v, 1 / 2.4) - 0.055);
}

/* With shadows and ambient occlusion, which reads what each method wrote beside the colour. */
static void forward_and_deferred_agree(void)
{
    static float forward[SIZE * SIZE * 4];
    set s = set_start_with("default", SIZE);
    add_still_life(s);
    rig_set("shadows.size=256");
    RIG_OK(gobo_graph_remove_task(s.renderer, "taa", RIG_ERROR));
    RIG_OK(gobo_renderer_show(s.renderer, "transparent.output", RIG_ERROR));
    rig_set("scene.method=forward");
    gobo_image picture;
    RIG_OK(gobo_renderer_capture(s.renderer, 0, 0, &picture, RIG_ERROR));
    memcpy(forward, picture.pixels, sizeof forward);
    gobo_image_free(&picture);
    CU_ASSERT_EQUAL(set_count_passes(s, "lighting"), 0);

    rig_set("scene.method=auto");
    RIG_OK(gobo_renderer_capture(s.renderer, 0, 0, &picture, RIG_ERROR));
    CU_ASSERT_EQUAL(set_count_passes(s, "lighting"), 1);
    const float *deferred = picture.pixels;
    double difference = 0, level = 0;
    for (uint32_t i = 0; i < GOBO_COUNT(forward); i++) {
        difference += i % 4 < 3 ? fabs(encoded(forward[i]) - encoded(deferred[i])) : 0;
        level += i % 4 < 3 ? encoded(forward[i]) : 0;
    }
    gobo_image_free(&picture);
    CHECK_NEAR(difference / (SIZE * SIZE * 3), 0, 1);
    CU_ASSERT(level / (SIZE * SIZE * 3) > 64);
}

static void geometry_and_lighting_as_two_tasks(void)
{
    const finish surface = {.base = 0.5, .roughness = 0.6, .f0 = 0.04, .f90 = 1};
    const vector light = unit((vector){1, 0, 1});
    gobo_scene_material material = plain_material(0.5f, 0, 0.6f);
    material.emissive[0] = 1;
    set s =
        set_start_with("{'gobo': 1, 'scene_color': 'color', 'scene_depth': 'depth',"
                       "'textures': {'color': {'format': 'rgba16f'}, 'depth': {'format': 'd32f'}},"
                       "'tasks': [{'name': 'geometry', 'type': 'geometry_renderer'},"
                       "  {'name': 'lighting', 'type': 'deferred_lighting'}],"
                       "'output': 'lighting.output'}",
                       SIZE);
    set_add_square(s, &material, origin, 0.5f);
    set_add_light(s, (gobo_scene_light){.intensity = 2}, light, origin);
    rig_render(1, 0);
    double lit = 2 * radiance_per_lux(&surface, (vector){0, 0, 1}, light);
    check_color(rig_pixel(MIDDLE, MIDDLE), 1 + lit, lit, lit);
    CHECK_NEAR(rig_pixel(0, 0)[3], 0, 0);
}

static void image_graph_leaves_a_picture_alone(void)
{
    const float pixel[] = {0.25f, 0.5f, 2, 1};
    rig_start("image", 1, 1);
    rig_input("source", 1, 1, pixel);
    check_color(rig_render(1, 0), 0.25, 0.5, 2);
}

TEST_MAIN(TEST(blending_is_sorted_from_either_side), TEST(far_side_of_a_blended_object_goes_under),
          TEST(transmission_and_volume), TEST(volume_refracts),
          TEST(several_samples_cover_edges_and_masks),
          TEST(distant_textures_keep_their_coverage_and_colour),
          TEST(maps_are_read_half_a_mip_finer), TEST(geometry_writes_what_is_asked),
          TEST(forward_and_deferred_agree), TEST(geometry_and_lighting_as_two_tasks),
          TEST(image_graph_leaves_a_picture_alone))
