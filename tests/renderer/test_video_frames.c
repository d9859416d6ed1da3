/* Video frames in and out, and inputs that change in every frame. Expected values are those of
 * ITU-T H.273 and ITU-R BT.2100. */
#include "rig.h"

#include "renderer/renderer.h"

#include <gobo/video.h>

#include <math.h>

enum {
    MOST_SIDE = 24,
    LARGE = 264, /* such a picture goes through the copy queues */
};

#define BT709 .luma_red = 0.2126f, .luma_blue = 0.0722f
#define BT2020                                                                                     \
    .luma_red = 0.2627f, .luma_blue = 0.0593f,                                                     \
    .primaries = {0.708f, 0.292f, 0.170f, 0.797f, 0.131f, 0.046f, 0.3127f, 0.3290f}

typedef struct planes {
    uint16_t samples[4][MOST_SIDE][MOST_SIDE];
} planes;

static void set_planes(gobo_renderer *renderer, const gobo_video_format *format, const planes *from)
{
    uint8_t bytes[4][MOST_SIDE][MOST_SIDE];
    for (size_t i = 0; i < sizeof bytes; i++)
        ((uint8_t *)bytes)[i] = (uint8_t)((const uint16_t *)from)[i];
    gobo_video_frame frame = {sizeof frame, .format = format};
    for (int i = 0; i < 4; i++) {
        frame.planes[i] = format->depth > 8 ? (const void *)from->samples[i] : bytes[i];
        frame.strides[i] = format->depth > 8 ? 2 * MOST_SIDE : MOST_SIDE;
    }
    RIG_OK(gobo_renderer_set_video_input(renderer, "source", &frame, RIG_ERROR));
}

static uint32_t extent(const gobo_video_format *format, int plane, int axis)
{
    uint32_t shift = plane == 1 || plane == 2 ? format->chroma_shift[axis] : 0;
    return (((axis ? format->height : format->width) - 1) >> shift) + 1;
}

static void keep_planes(void *user, int32_t number, uint32_t index, const gobo_video_frame *frame)
{
    (void)number, (void)index;
    planes *to = user;
    for (int i = 0; i < 4; i++) {
        for (uint32_t y = 0; frame->planes[i] && y < extent(frame->format, i, 1); y++) {
            const void *row = (const char *)frame->planes[i] + y * frame->strides[i];
            for (uint32_t x = 0; x < extent(frame->format, i, 0); x++)
                to->samples[i][y][x] = frame->format->depth > 8 ? ((const uint16_t *)row)[x]
                                                                : ((const uint8_t *)row)[x];
        }
    }
}

static planes render_planes(gobo_renderer *renderer, const gobo_video_format *format)
{
    planes found = {0};
    RIG_OK(gobo_renderer_set_video_output(renderer, 1, format, RIG_ERROR));
    RIG_OK(gobo_renderer_render(
        renderer, GOBO_DESC(gobo_frame_desc, .video = keep_planes, .picture_user = &found),
        RIG_ERROR));
    RIG_OK(gobo_renderer_finish(renderer, RIG_ERROR));
    RIG_OK(gobo_renderer_set_video_output(renderer, 1, NULL, RIG_ERROR));
    return found;
}

/* Noise is the worst case for the chroma filters, and most of it lies outside the gamut. */
static void frames_come_back_as_they_went_in(void)
{
    enum {
        LEFT = GOBO_VIDEO_COSITED_X,
        CORNER = LEFT | GOBO_VIDEO_COSITED_Y,
        TURNED = GOBO_VIDEO_TRANSPOSE | GOBO_VIDEO_MIRROR_Y,
        FULL = GOBO_VIDEO_FULL_RANGE,
    };
    static const gobo_video_format formats[] = {
        {0, LEFT, 22, 10, 8, GOBO_TRANSFER_SRGB, {1, 1}, BT709},
        {0, TURNED | GOBO_VIDEO_ALPHA, 21, 11, 8, GOBO_TRANSFER_GAMMA22, {1, 1}, BT709},
        {0, CORNER, 9, 7, 10, GOBO_TRANSFER_HLG, {1, 1}, BT2020},
        {0, LEFT, 17, 3, 10, GOBO_TRANSFER_PQ, {1, 0}, BT2020},
        {0, FULL, 5, 4, 16, GOBO_TRANSFER_SRGB},
    };
    uint64_t seed = 1;
    for (uint32_t i = 0; i < GOBO_COUNT(formats); i++) {
        gobo_video_format format = formats[i];
        format.size = sizeof format;
        format.flags |= GOBO_VIDEO_UNCLAMPED;
        planes given;
        uint32_t step = 1u << (format.depth - 8);
        uint32_t range = (format.transfer == GOBO_TRANSFER_PQ ? 64 : 192) * step;
        for (size_t j = 0; j < sizeof given / sizeof(uint16_t); j++)
            ((uint16_t *)&given)[j] =
                (uint16_t)(128 * step - range / 2 + test_random(&seed) % range);
        bool turned = format.flags & GOBO_VIDEO_TRANSPOSE;
        gobo_renderer *renderer = rig_start("image", turned ? format.height : format.width,
                                            turned ? format.width : format.height);
        set_planes(renderer, &format, &given);
        planes found = render_planes(renderer, &format);
        int worst = 0;
        for (int plane = 0; plane < (format.flags & GOBO_VIDEO_ALPHA ? 4 : 3); plane++)
            for (uint32_t y = 0; y < extent(&format, plane, 1); y++)
                for (uint32_t x = 0; x < extent(&format, plane, 0); x++)
                    worst = GOBO_MAX(worst,
                                     abs(found.samples[plane][y][x] - given.samples[plane][y][x]));
        CHECK_NEAR(worst, 0, format.depth > 8);
    }
}

static const float *light_of(gobo_video_format format, uint16_t luma, uint16_t blue, uint16_t red)
{
    format.size = sizeof format;
    format.width = format.height = 1;
    set_planes(rig_start("image", 1, 1), &format, &(planes){{{{luma}}, {{blue}}, {{red}}}});
    return rig_render(1, 0);
}

static void samples_arrive_as_linear_light(void)
{
    const float *light = light_of((gobo_video_format){.depth = 8, BT709}, 63, 102, 240);
    CHECK_NEAR(light[0], 1, 0.01); /* the red of the colour bars */
    CHECK_NEAR(light[1], 0, 0.001);
    CHECK_NEAR(light[2], 0, 0.001);

    gobo_video_format pq = {.depth = 10, .transfer = GOBO_TRANSFER_PQ, BT2020};
    CHECK_NEAR(light_of(pq, 573, 512, 512)[1], 1, 0.005);
    CHECK_NEAR(light_of(pq, 940, 512, 512)[1], 10000 / 203.0, 0.05);
    gobo_video_format hlg = {.depth = 10, .transfer = GOBO_TRANSFER_HLG, BT2020};
    CHECK_NEAR(light_of(hlg, 721, 512, 512)[1], 1, 0.005);
    CHECK_NEAR(light_of(hlg, 502, 512, 512)[1], 1000 * pow(1 / 12.0, 1.2) / 203, 0.001);

    /* BT.2020's red in BT.709's primaries, from ITU-R BT.2407. */
    gobo_video_format wide = {
        .flags = GOBO_VIDEO_FULL_RANGE, .depth = 8, .transfer = GOBO_TRANSFER_LINEAR, BT2020};
    wide.luma_red = wide.luma_blue = 0;
    light = light_of(wide, 255, 0, 0);
    CHECK_NEAR(light[0], 1.6605, 0.001);
    CHECK_NEAR(light[1], -0.1246, 0.001);
    CHECK_NEAR(light[2], -0.0182, 0.001);
}

static void light_beyond_white_is_clamped_before_the_matrix(void)
{
    gobo_renderer *renderer = rig_start("image", 2, 2);
    rig_input("source", 1, 1, (float[]){1.3f, 0, 0, 1});
    planes found = render_planes(
        renderer, GOBO_DESC(gobo_video_format, .depth = 8, .chroma_shift = {1, 1}, BT709));
    CU_ASSERT_EQUAL(found.samples[0][1][1], 63);
    CU_ASSERT_EQUAL(found.samples[1][0][0], 102);
    CU_ASSERT_EQUAL(found.samples[2][0][0], 240);
}

static void bad_formats_are_refused(void)
{
    gobo_renderer *renderer = rig_start("image", 2, 2);
    gobo_error error;
    gobo_video_format format = {sizeof format, 0, 2, 2, 7};
    REQUIRE(!gobo_renderer_set_video_output(renderer, 0, &format, &error));
    CHECK_ERROR(&error, BAD_VALUE, "depth");
    format.depth = 8;
    REQUIRE(!gobo_renderer_set_video_output(renderer, GOBO_MOST_VIDEO_OUTPUTS, &format, &error));
    CHECK_ERROR(&error, LIMIT, "video outputs");
    REQUIRE(!gobo_renderer_set_video_input(renderer, "source",
                                           GOBO_DESC(gobo_video_frame, .format = &format), &error));
    CHECK_ERROR(&error, MISSING, "plane 0");
    format.chroma_shift[0] = 2;
    REQUIRE(!gobo_renderer_set_video_output(renderer, 0, &format, &error));
    CHECK_ERROR(&error, UNSUPPORTED, "subsampled");
}

static void check_shade(void *user, int32_t number, const gobo_image *picture)
{
    const uint8_t *bytes = picture->pixels;
    CU_ASSERT_EQUAL(bytes[0], 10 * number);
    CU_ASSERT_EQUAL(bytes[LARGE * LARGE * 4 - 2], 10 * number);
    ++*(int *)user;
}

static void stream_pictures(gobo_renderer *renderer)
{
    static uint8_t pixels[LARGE * LARGE * 4];
    gobo_image image = {LARGE, LARGE, GOBO_IMAGE_RGBA8, .pixels = pixels};
    RIG_OK(gobo_renderer_set_picture(renderer, GOBO_PICTURE_SRGB8, RIG_ERROR));
    int delivered = 0;
    const gobo_build *build = NULL;
    for (int32_t number = 0; number < 8; number++) {
        for (int shade = 10 * number + 1; shade >= 10 * number;
             shade--) { /* the later one counts */
            memset(pixels, shade, sizeof pixels);
            RIG_OK(gobo_renderer_set_input(renderer, "source", &image, RIG_ERROR));
        }
        RIG_OK(gobo_renderer_render(renderer,
                                    GOBO_DESC(gobo_frame_desc, .number = number,
                                              .picture = check_shade, .picture_user = &delivered),
                                    RIG_ERROR));
        build = number ? build : renderer->builder.live;
        CU_ASSERT_PTR_EQUAL(renderer->builder.live, build);
    }
    RIG_OK(gobo_renderer_finish(renderer, RIG_ERROR));
    CU_ASSERT_EQUAL(delivered, 8);
}

static void an_input_changes_in_each_frame_with_no_build(void)
{
    stream_pictures(rig_start("image", LARGE, LARGE));
}

/* A device with one queue takes the same path if that queue stands in for the others. */
static void copy_queues_give_the_same_pictures(void)
{
    gobo_renderer *renderer = rig_start("image", LARGE, LARGE);
    gobo_device *device = renderer->engine.device;
    device->upload_queue = device->readback_queue = device->queue;
    device->copy_family = device->queue_family;
    stream_pictures(renderer);
    CU_ASSERT(renderer->engine.copies.batches[0].down.pool != VK_NULL_HANDLE);
    CU_ASSERT(renderer->engine.copies.batches[0].up.pool != VK_NULL_HANDLE);
}

TEST_MAIN(TEST(frames_come_back_as_they_went_in), TEST(samples_arrive_as_linear_light),
          TEST(light_beyond_white_is_clamped_before_the_matrix), TEST(bad_formats_are_refused),
          TEST(an_input_changes_in_each_frame_with_no_build),
          TEST(copy_queues_give_the_same_pictures))
