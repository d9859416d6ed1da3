/* The effects that work from depth and normals, against geometry worked out by hand. */
#include "stage.h"

enum {
    SIZE = 128
};

static picture plain;

static const gobo_scene_material matte = {.base_color = {0.8f, 0.8f, 0.8f, 1}, .roughness = 1};

/* The floor lies one unit below the camera. */
static void add_floor(gobo_scene_material material)
{
    stage_quad(XYZ(0, -1, -20), XYZ(40, 0, 0), XYZ(0, 0, -20), material);
}

static double floor_distance(uint32_t row)
{
    return SIZE / (row + 0.5 - SIZE / 2.0);
}

static void show_occlusion(void)
{
    RIG_OK(gobo_renderer_show(stage_renderer(), "fx.output_occlusion", RIG_ERROR));
    rig_render(1, 0);
}

static void a_plane_is_open(void)
{
    stage_scene("ambient_occlusion", SIZE, SIZE);
    add_floor(matte);
    stage_look(POINT(0, 0, 0), POINT(0.3, -0.25, -1));
    show_occlusion();
    picture_fill(&plain, SIZE, SIZE, 1);
    CHECK_NEAR(picture_worst_difference(&plain), 0, 0.001);
}

/* The form factor from a point of the floor to an endless wall is half of one minus the cosine of
 * the angle at which its top is seen. A search of ten steps, over half the screen, misses a little
 * of it. */
static void a_corner_is_near_its_analytic_value(void)
{
    const float wall = 1.2f;
    stage_scene("ambient_occlusion", SIZE, SIZE);
    add_floor(matte);
    stage_card(0, wall / 2 - 1, -3, 40, wall / 2, 0);
    stage_look(POINT(0, 2, 0), POINT(0, -1, -3)); /* the crease crosses the middle */
    rig_set("fx.radius=8");
    rig_set("fx.quality=high");
    show_occlusion();
    for (uint32_t row = SIZE / 2 + 2; row < SIZE / 2 + 24; row += 3) {
        double gap = 3 - 3 / tan(PI / 4 + atan((row + 0.5) / SIZE - 0.5));
        CHECK_NEAR(rig_pixel(SIZE / 2, row)[0], 0.5 + 0.5 * gap / hypot(gap, wall), 0.06);
    }
}

/* The crease of a_corner_is_near_its_analytic_value, along parallel rays. */
static void a_distant_far_plane_changes_no_occlusion(void)
{
    stage_scene("ambient_occlusion", SIZE, SIZE);
    add_floor(matte);
    stage_card(0, -0.4f, -3, 40, 0.6f, 0);
    for (int distant = 0; distant < 2; distant++) {
        RIG_OK(gobo_renderer_set_view(stage_renderer(),
                                      GOBO_DESC(gobo_view, .eye = {0, 2, 0}, .target = {0, -1, -3},
                                                .half_height = 1, .far_plane = distant ? 1e6f : 10),
                                      RIG_ERROR));
        show_occlusion();
        if (!distant)
            picture_grab(&plain, SIZE, SIZE);
    }
    CU_ASSERT(rig_pixel(SIZE / 2, SIZE / 2 + 1)[0] < 0.8);
    CHECK_NEAR(picture_mean_difference(&plain), 0, 0.001);
}

static void occlusion_spares_direct_light(void)
{
    stage_scene("ambient_occlusion", SIZE, SIZE);
    add_floor(matte);
    stage_card(0, 0, -3, 40, 40, 0.5f);
    rig_render(1, 0);
    CHECK_NEAR(rig_pixel(SIZE / 2, 104)[0], 0.5, 0.001);
    rig_set("fx.direct=1");
    rig_render(1, 0);
    CU_ASSERT(rig_pixel(SIZE / 2, 104)[0] < 0.45);
}

static void a_mirror_floor_reflects_to_the_right_pixel(void)
{
    static const float cards[][3] = {{0.5f, -0.5f, -5}, {-1.5f, 0.5f, -8}, {0, -0.75f, -3.5f}};
    for (uint32_t i = 0; i < GOBO_COUNT(cards); i++) {
        const float *c = cards[i];
        float half = -c[2] * 4 / SIZE;
        stage_scene("reflections", SIZE, SIZE);
        add_floor((gobo_scene_material){.metallic = 1});
        stage_card(c[0], c[1], c[2], half, half, 1);
        rig_set("fx.thickness=0.001"); /* cards have none */
        RIG_OK(gobo_renderer_show(stage_renderer(), "scene.output", RIG_ERROR));
        rig_render(1, 0);
        moments card = stage_moments(SIZE, SIZE, 0);
        RIG_OK(gobo_renderer_show(stage_renderer(), NULL, RIG_ERROR));
        rig_render(1, 0);
        moments both = stage_moments(SIZE, SIZE, 0);

        double mirrored = both.sum - card.sum, image[] = {c[0], 2 + c[1]};
        CHECK_NEAR(mirrored, card.sum, 0.15 * card.sum);
        for (int axis = 0; axis < 2; axis++)
            CHECK_NEAR((both.sum * both.mean[axis] - card.sum * card.mean[axis]) / mirrored,
                       SIZE * (0.5 - image[axis] / c[2]), 0.6);
    }
}

static void a_glossy_reflection_takes_no_colour_from_the_background(void)
{
    stage_scene("reflections", SIZE, SIZE);
    add_floor((gobo_scene_material){.metallic = 1, .roughness = 0.3f});
    stage_card(0, 0.5f, -5, 0.5f, 0.5f, 1);
    picture_fill(&plain, SIZE, SIZE, 0);
    for (uint32_t y = 0; y < SIZE / 2; y++)
        for (uint32_t x = 0; x < SIZE; x++)
            picture_set(&plain, x, y, 1, y < 36 || x < 49 || x > 78 ? 9 : 0, 0);
    stage_replace_picture(&plain);
    RIG_OK(gobo_graph_connect(stage_renderer(), "fx", "source", "picture", RIG_ERROR));
    rig_render(1, 0);
    CU_ASSERT(rig_pixel(SIZE / 2, 120)[0] > 0.3);
    for (uint32_t y = 90; y < SIZE; y++)
        for (uint32_t x = 0; x < SIZE; x++)
            CHECK_NEAR(rig_pixel(x, y)[1], 0, 0.001);
}

/* A card of 2 x 2 pixels becomes a disc, whose variance along an axis is a quarter of its radius
 * squared. */
static void check_circle(uint32_t height, float distance)
{
    const double focus = 2, f_stop = 0.1, focal_length = 0.024; /* equal to the sensor's height */
    stage_scene("depth_of_field", 64, height);
    float half = distance / (float)height;
    stage_card(0, 0, -distance, half, half, 100);
    if (distance > focus)
        stage_card(0, 0, -1.001f * distance, distance, distance, 0);
    rig_set("fx.focus_distance=%g", focus);
    rig_set("fx.f_stop=%g", f_stop * height / SIZE);
    rig_set("fx.max_blur=0.1");
    rig_render(1, 0);

    double aperture = focal_length / (f_stop * height / SIZE);
    double radius = 0.5 * aperture * fabs(distance - focus) / distance * height / focus;
    moments m = stage_moments(64, height, 0);
    CHECK_NEAR(m.sum, 400, 40);
    for (int axis = 0; axis < 2; axis++)
        CHECK_NEAR(2 * sqrt(fmax(m.variance[axis] - 0.25, 0)), radius, 0.3 + 0.06 * radius);
}

static void circles_of_confusion_follow_the_thin_lens(void)
{
    static const float distances[] = {1, 1.4f, 2, 4, 20};
    for (uint32_t i = 0; i < GOBO_COUNT(distances); i++)
        check_circle(SIZE, distances[i]);
    check_circle(602, 1); /* gathered at half size */
    check_circle(602, 20);
}

static void automatic_focus_keeps_the_subject_crisp(void)
{
    stage_scene("depth_of_field", SIZE, SIZE);
    stage_card(0, 0, -200, 50, 50, 1);
    stage_card(0, 0, -5000, 5000, 5000, 0.25f);
    rig_set("fx.blur=0.05");
    rig_render(1, 0);
    picture_grab(&plain, SIZE, SIZE);
    RIG_OK(gobo_graph_set_enabled(stage_renderer(), "fx", false, RIG_ERROR));
    rig_render(1, 0);
    CHECK_NEAR(picture_worst_difference(&plain), 0, 0.01);
}

static void outlines_follow_silhouettes_and_creases(void)
{
    stage_scene("outline", SIZE, SIZE);
    add_floor(matte);
    stage_card(0, 0, -8, 40, 40, 0);
    stage_card(0, 0.5f, -4, 0.5f, 0.5f, 0); /* columns 48 to 79, rows 32 to 63 */
    rig_set("fx.color=1,0,0");
    rig_set("fx.width=2");
    rig_render(1, 0);
    for (uint32_t x = 0; x < SIZE; x++)
        CHECK_NEAR(rig_pixel(x, 48)[0], x == 47 || x == 48 || x == 79 || x == 80, 0.01);
    for (uint32_t y = 0; y < SIZE; y++) {
        bool at_crease = floor_distance(y + 1) < 8 && floor_distance(y - 1) > 8;
        CHECK_NEAR(rig_pixel(10, y)[0], y > SIZE / 2 && at_crease, 0.01);
    }
}

TEST_MAIN(TEST(a_plane_is_open), TEST(a_corner_is_near_its_analytic_value),
          TEST(a_distant_far_plane_changes_no_occlusion), TEST(occlusion_spares_direct_light),
          TEST(a_mirror_floor_reflects_to_the_right_pixel),
          TEST(a_glossy_reflection_takes_no_colour_from_the_background),
          TEST(circles_of_confusion_follow_the_thin_lens),
          TEST(automatic_focus_keeps_the_subject_crisp),
          TEST(outlines_follow_silhouettes_and_creases))
