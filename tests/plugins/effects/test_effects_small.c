/* The small filters, and the circle of confusion. */
#include "stage.h"

enum {
    SIZE = 40,
    MIDDLE = SIZE / 2
};

static picture input;

/* Puts a task that has no "source" after the stage's own, and shows it. */
static void show_added(const char *type)
{
    RIG_OK(gobo_graph_add_task(stage_renderer(), "added", type, NULL, RIG_ERROR));
    RIG_OK(gobo_graph_set_output(stage_renderer(), "added.output", RIG_ERROR));
}

static void a_matrix_mixes_channels(void)
{
    picture_fill(&input, 1, 1, 0);
    picture_set(&input, 0, 0, 0.1f, 0.2f, 0.4f);
    stage_picture("color_matrix", &input);
    rig_set("fx.red=1,2,3,0");
    rig_set("fx.blue=0,0,0,0.5");
    rig_set("fx.offset=0,0.25,0,0");
    const float *found = rig_render(1, 0), expected[] = {1.7f, 0.45f, 0.5f, 1};
    for (int i = 0; i < 4; i++)
        CHECK_NEAR(found[i], expected[i], 1e-6);
}

static void a_kernel_weighs_its_neighbours(void)
{
    picture_fill(&input, 5, 5, 0);
    picture_set(&input, 2, 2, 45, 45, 45);
    stage_picture("convolution", &input);
    rig_set("fx.kernel=[1, 2, 3; 4 5 6\n7,8,9e0]");
    rig_render(1, 0);
    for (uint32_t i = 0; i < 9; i++) /* the first weight is that of the top left neighbour */
        CHECK_NEAR(rig_pixel(3 - i % 3, 3 - i / 3)[0], i + 1, 1e-5);
    rig_set("fx.kernel=Edges");
    rig_render(1, 0);
    CHECK_NEAR(rig_pixel(2, 2)[0], 8 * 45, 1e-3);
    CHECK_NEAR(rig_pixel(2, 2)[3], 1, 0);

    const char *const bad[] = {"", "1 2 3 4", "1 2 x", "1e30", "1-2", "blur"};
    for (uint32_t i = 0; i < GOBO_COUNT(bad); i++) {
        gobo_error error;
        RIG_OK(gobo_graph_set_param(stage_renderer(), "fx", "kernel", bad[i], RIG_ERROR));
        CU_ASSERT_FALSE(gobo_renderer_build(stage_renderer(), &error));
        CHECK_ERROR(&error, BAD_VALUE, "kernel: expected");
    }
}

/* Random text is either a kernel, or is refused as a bad value. */
static void any_text_is_a_kernel_or_refused(void)
{
    static const char *const pieces[] = {"1", "-0.5 ", " 2 ", ",",    ";",
                                         "e", "9e99",  ".",   "\xff", "["};
    picture_fill(&input, 1, 1, 1);
    stage_picture("convolution", &input);
    rig_render(1, 0);
    uint64_t seed = 19;
    for (int round = 0; round < 200; round++) {
        char text[2048] = "";
        uint64_t kinds = round % 2 ? GOBO_COUNT(pieces) : 3;
        for (size_t left = test_random(&seed) % 400, used = 0; left; left--)
            used += (size_t)snprintf(text + used, sizeof text - used, "%s",
                                     pieces[kinds == 3 ? 2 : test_random(&seed) % kinds]);
        gobo_error error;
        RIG_OK(gobo_graph_set_param(stage_renderer(), "fx", "kernel", text, RIG_ERROR));
        if (gobo_renderer_build(stage_renderer(), &error))
            CHECK_NEAR(rig_render(1, 0)[0], 1, 1e-4);
        else
            CHECK_ERROR(&error, BAD_VALUE, "kernel: expected");
    }
}

static void highlights_are_what_passes_the_threshold(void)
{
    picture_fill(&input, 3, 1, 1);
    picture_set(&input, 1, 0, 2, 2, 2);
    picture_set(&input, 2, 0, 3, 3, 3);
    stage_picture("extract_highlights", &input);
    rig_set("fx.threshold=2");
    rig_render(1, 0);
    CHECK_NEAR(rig_pixel(0, 0)[0], 0, 0);
    CHECK_NEAR(rig_pixel(1, 0)[0], 1, 1e-4);
    CHECK_NEAR(rig_pixel(2, 0)[0], 3, 0);
}

static void the_range_takes_in_every_texel(void)
{
    picture_fill(&input, 67, 35, 0);
    picture_set(&input, 66, 34, -3.25f, 5, 0);
    picture_set(&input, 0, 33, 1e6f, 2, 0);
    picture_set(&input, 9, 9, NAN, 3, 0);
    stage_picture("blur", &input);
    show_added("min_max");
    RIG_OK(gobo_graph_connect(stage_renderer(), "added", "input", "picture", RIG_ERROR));
    const float *range = rig_render(1, 0);
    CHECK_NEAR(range[0], -3.25, 1e-5);
    CHECK_NEAR(range[1], 1e6, 1);
    rig_set("added.channel=green");
    rig_set("added.skip_zero=true");
    range = rig_render(1, 0);
    CHECK_NEAR(range[0], 2, 1e-5);
    CHECK_NEAR(range[1], 5, 1e-5);
}

static void circles_are_those_of_a_thin_lens(void)
{
    stage_scene("blur", SIZE, SIZE);
    stage_card(-1, 0, -2, 1, 1, 1);
    stage_card(4, 0, -8, 4, 4, 1);
    show_added("circle_of_confusion");
    rig_set("added.focus_distance=4");
    rig_set("added.blur=0.02");
    rig_render(1, 0);
    CHECK_NEAR(rig_pixel(5, MIDDLE)[0], 0.02 * SIZE * (1 - 4.0 / 2), 1e-3);
    CHECK_NEAR(rig_pixel(35, MIDDLE)[0], 0.02 * SIZE * (1 - 4.0 / 8), 1e-3);
}

static void ridges_are_lighter_and_valleys_darker(void)
{
    for (int toward = -1; toward <= 1; toward += 2) {
        stage_scene("curvature", SIZE, SIZE);
        gobo_scene_material grey = {.base_color = {0, 0, 0, 1}, .emissive = {0.5f, 0.5f, 0.5f}};
        for (int side = -1; side <= 1; side += 2)
            stage_quad(XYZ((float)side, 0, -6 - (float)toward), XYZ(1, 0, (float)(-side * toward)),
                       XYZ(0, 1, 0), grey);
        rig_render(1, 0);
        CU_ASSERT((rig_pixel(MIDDLE, MIDDLE)[0] - 0.5) * toward > 0.15);
        CHECK_NEAR(rig_pixel(MIDDLE + 4, MIDDLE)[0], 0.5, 0.002);
        CHECK_NEAR(rig_pixel(MIDDLE + 4, MIDDLE - 5)[0], 0.5, 0.002);
    }
}

static void each_eye_gets_its_colours(void)
{
    stage_scene("anaglyph", SIZE, SIZE);
    stage_card(0, 0, -4, 0.5f, 0.5f, 1);
    rig_set("fx.separation=0.1");
    rig_set("fx.convergence=8");
    rig_render(1, 0);
    /* It stands out of the screen, so the left eye sees it to the right, by half the separation. */
    CHECK_NEAR(stage_moments(SIZE, SIZE, 0).mean[0], MIDDLE + 0.05 * SIZE, 0.2);

    picture_fill(&input, 1, 1, 0.25f);
    stage_picture("anaglyph", &input);
    rig_input("other", 1, 1, (const float[]){0, 1, 0, 1});
    RIG_OK(gobo_graph_connect(stage_renderer(), "fx", "left", "other", RIG_ERROR));
    const float *found = rig_render(1, 0);
    CHECK_NEAR(found[0], 0.7152, 1e-4);
    CHECK_NEAR(found[1], 0.25, 1e-4);
}

static void a_cubes_face_is_copied(void)
{
    const char *graph = "{'gobo': 1, 'output': 'copy.output', 'textures': {'flat': {},"
                        "  'cube': {'shape': 'cube', 'size': [2, 2], 'clear': 0.5}},"
                        " 'tasks': [{'type': 'copy', 'params': {'layer': 5},"
                        "            'inputs': {'source': 'cube', 'target': 'flat'}}]}";
    rig_start(graph, 2, 2);
    CHECK_NEAR(rig_render(1, 0)[0], 0.5, 0);
    rig_set("copy.layer=6");
    CHECK_CONTAINS(rig_refusal(), "layer");
}

TEST_MAIN(TEST(a_matrix_mixes_channels), TEST(a_kernel_weighs_its_neighbours),
          TEST(any_text_is_a_kernel_or_refused), TEST(highlights_are_what_passes_the_threshold),
          TEST(the_range_takes_in_every_texel), TEST(circles_are_those_of_a_thin_lens),
          TEST(ridges_are_lighter_and_valleys_darker), TEST(each_eye_gets_its_colours),
          TEST(a_cubes_face_is_copied))
