/* A frame after only the past that an effect states is the frame of a longer run. */
#include "stage.h"

enum {
    WIDTH = 24,
    HEIGHT = 16,
    FPS = 8,
    EARLIER = 12 /* frames that only the longer run has */
};

static gobo_scene_id intruder;

static void start(const char *type, const char *setting)
{
    stage_scene(type, WIDTH, HEIGHT);
    rig_set("fx.%s", setting);
    if (strcmp(type, "outline") == 0) /* which keeps history only while something asks for jitter */
        RIG_OK(gobo_graph_add_task(stage_renderer(), "jitter", "taa", NULL, RIG_ERROR) &&
               gobo_graph_connect(stage_renderer(), "jitter", "source", "scene.output", RIG_ERROR));
    stage_card(0, 0, -9, 9, 9, 0.05f);
    stage_move(stage_card(0, 0, -4, 0.9f, 0.7f, 0.8f), 0, 0, 0.3);
    intruder = stage_card(0, 0, -1, 0.4f, 0.4f, 300);
    RIG_OK(gobo_renderer_set_picture(stage_renderer(), GOBO_PICTURE_SRGB8, RIG_ERROR) &&
           gobo_renderer_build(stage_renderer(), RIG_ERROR));
}

/* Renders from frame `first` to frame 0. Before frame `gone`, a bright card is near the camera. */
static gobo_image run(int32_t first, int32_t gone)
{
    for (int32_t frame = first; frame < 0; frame++) {
        stage_move(intruder, frame < gone ? 0 : 100, 0, 0);
        RIG_OK(gobo_renderer_render(stage_renderer(),
                                    GOBO_DESC(gobo_frame_desc, .number = frame,
                                              .time = (double)frame / FPS, .cut = frame == first),
                                    RIG_ERROR));
    }
    gobo_image image;
    RIG_OK(gobo_renderer_capture(stage_renderer(), 0, 0, &image, RIG_ERROR));
    return image;
}

/* In 8-bit steps. */
static int difference_after(int32_t frames)
{
    gobo_image whole = run(-frames - EARLIER, -frames), part = run(-frames, -frames);
    const unsigned char *a = whole.pixels, *b = part.pixels;
    int worst = 0;
    for (int i = 0; i < 4 * WIDTH * HEIGHT; i++)
        worst = abs(a[i] - b[i]) > worst ? abs(a[i] - b[i]) : worst;
    gobo_image_free(&whole);
    gobo_image_free(&part);
    return worst;
}

static int32_t stated_frames(void)
{
    gobo_past past = {sizeof past};
    gobo_graph_past(stage_renderer(), &past);
    CU_ASSERT_EQUAL(past.flags, 0);
    return (int32_t)past.frames + (int32_t)ceilf(past.seconds * FPS);
}

static void the_stated_past_is_enough_and_a_tenth_is_not(void)
{
    static const char *const cases[][2] = {{"taa", "frames=20"},
                                           {"taa", "frames=4"},
                                           {"tonemap", "auto_exposure=true"},
                                           {"depth_of_field", "blur=1"},
                                           {"outline", "color=1,1,1"}};
    for (uint32_t i = 0; i < GOBO_COUNT(cases); i++) {
        start(cases[i][0], cases[i][1]);
        if (strcmp(cases[i][0], "depth_of_field") == 0)
            rig_set("fx.max_blur=0.1");
        int32_t frames = stated_frames();
        if (!CHECK_NEAR(difference_after(frames), 0, 1) ||
            !CHECK_NEAR(difference_after(frames / 10) > 1, true, 0))
            printf("    in %s, with %d frames\n", cases[i][0], (int)frames);
    }
}

static void effects_without_history_state_the_least(void)
{
    start("tonemap", "auto_exposure=false");
    CU_ASSERT_EQUAL(stated_frames(), 0);
    start("depth_of_field", "focus_distance=2");
    CU_ASSERT_EQUAL(stated_frames(), 0);
    start("motion_blur", "shutter=1");
    CU_ASSERT_EQUAL(stated_frames(), 1);
}

TEST_MAIN(TEST(the_stated_past_is_enough_and_a_tenth_is_not),
          TEST(effects_without_history_state_the_least))
