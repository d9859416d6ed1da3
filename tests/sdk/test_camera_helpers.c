/* <gobo/camera.h>, against the geometry of mirrors and planes. */
#include "suite.h"

#include <gobo/camera.h>

static void project(const gobo_camera_block *camera, const float point[3], float clip[4])
{
    float seen[4];
    for (int row = 0; row < 4; row++)
        seen[row] = camera->view[row] * point[0] + camera->view[4 + row] * point[1] +
                    camera->view[8 + row] * point[2] + camera->view[12 + row];
    for (int row = 0; row < 4; row++) {
        clip[row] = 0;
        for (int column = 0; column < 4; column++)
            clip[row] += camera->projection[4 * column + row] * seen[column];
    }
}

static gobo_camera_block make_camera(bool orthographic)
{
    gobo_camera_block camera = {0};
    gobo_camera_look_at(&camera, (float[]){3, 4, 9}, (float[]){1, 0, 0}, NULL);
    gobo_camera_perspective(&camera, 1, 2, 0.1f);
    if (orthographic) {
        const float box[16] = {0.1f, [5] = -0.2f, [10] = 0.01f, [14] = 1, 1};
        memcpy(camera.projection, box, sizeof box);
        camera.orthographic = 1;
        camera.far_plane = 100;
    }
    camera.projection[orthographic ? 12 : 8] = 0.1f; /* off centre, as jitter makes it */
    return camera;
}

static void look_at_centres_the_target_and_keeps_up(void)
{
    const float eyes[][3] = {{3, 4, 9}, {0, 5, 0}, {0, -5, 0}};
    for (int i = 0; i < 3; i++) {
        gobo_camera_block camera;
        float clip[4];
        gobo_camera_look_at(&camera, eyes[i], (float[3]){0}, NULL);
        gobo_camera_perspective(&camera, 1, 2, 0.5f);
        project(&camera, (float[3]){0}, clip);
        CHECK_NEAR(hypotf(clip[0], clip[1]), 0, 1e-5);
        CHECK_NEAR(clip[2] / clip[3], 0.5 / sqrtf(gobo_dot3(eyes[i], eyes[i])), 1e-6);
        project(&camera, i ? (float[]){0, 0, -1} : (float[]){0, 1, 0}, clip);
        CHECK_NEAR(clip[0], 0, 1e-5);
        CU_ASSERT(clip[1] < 0);
    }
}

static void a_mirror_shows_each_point_at_its_image_and_clips_what_is_behind(void)
{
    const float plane[4] = {0, 0.6f, 0.8f, 1};
    uint64_t seed = 1;
    for (int round = 0; round < 2000; round++) {
        gobo_camera_block camera = make_camera(round % 2), mirrored = camera;
        gobo_camera_reflect(&mirrored, plane);
        CU_ASSERT(gobo_camera_clip(&mirrored, plane));
        float point[3], image[3], found[4], expected[4];
        for (int i = 0; i < 3; i++)
            point[i] = (float)(test_random(&seed) % 2001) / 100 - 10;
        float in_front = gobo_dot3(plane, point) + plane[3];
        for (int i = 0; i < 3; i++)
            image[i] = point[i] - 2 * in_front * plane[i];
        project(&mirrored, point, found);
        project(&camera, image, expected);
        CHECK_NEAR(found[0], -expected[0], 1e-4);
        CHECK_NEAR(found[1], expected[1], 1e-4);
        CHECK_NEAR(found[3], expected[3], 1e-4);
        if (fabsf(found[0]) < found[3] && fabsf(found[1]) < found[3] && fabsf(in_front) > 1e-3f)
            CU_ASSERT_EQUAL(found[2] >= 0 && found[2] <= found[3], in_front > 0);
    }
}

static void a_plane_behind_the_camera_clips_nothing(void)
{
    gobo_camera_block camera = make_camera(false), before = camera;
    CU_ASSERT_FALSE(gobo_camera_clip(&camera, (float[]){0, 0, -1, 20}));
    for (int i = 0; i < 16; i++)
        CHECK_NEAR(camera.projection[i], before.projection[i], 0);
}

TEST_MAIN(TEST(look_at_centres_the_target_and_keeps_up),
          TEST(a_mirror_shows_each_point_at_its_image_and_clips_what_is_behind),
          TEST(a_plane_behind_the_camera_clips_nothing))
