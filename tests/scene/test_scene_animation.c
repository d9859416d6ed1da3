/* Clips, skins and morph targets, against the formulas of the glTF specification. */
#include "model.h"

#include <math.h>

#define SAMPLER "animations/0/samplers/0/"
#define HALF_ROOT 0.70710678f

/* The triangle, with keys at 1 and 3 seconds. The test gives their values. */
static void start_animated(model *m, const char *path, const char *interpolation)
{
    model_start_triangle(m);
    model_set(m, "animations/0",
              "{'name': 'Walk', 'channels': [{'sampler': 0, 'target': {'node': 0}}]}");
    model_set(m, "animations/0/channels/0/target/path", path);
    model_set(m, SAMPLER "interpolation", interpolation);
    MODEL_FLOATS(m, SAMPLER "input", "SCALAR", 1, 3);
}

static const float *row_at(model *m, double time, int row)
{
    model_set_time(m, time);
    return m->data->instances.items->world.row[row];
}

static void linear_and_step(void)
{
    model m;
    start_animated(&m, "'translation'", "'LINEAR'");
    MODEL_FLOATS(&m, SAMPLER "output", "VEC3", 2, 0, 0, 6, 0, 0);
    model_load(&m);
    CHECK_NEAR(gobo_scene_clip_duration(m.scene, 0), 3, 0);
    const double expected[][2] = {{0, 2}, {1, 2}, {1.5, 3}, {3, 6}, {3.5, 2}, {5, 4}, {-1, 2}};
    for (size_t i = 0; i < sizeof expected / sizeof *expected; i++)
        CHECK_FLOATS(row_at(&m, expected[i][0], 0), 1, 0, 0, expected[i][1]);
    model_set(&m, SAMPLER "interpolation", "'STEP'");
    model_load(&m);
    CHECK_FLOATS(row_at(&m, 2.99, 0), 1, 0, 0, 2);
    CHECK_FLOATS(row_at(&m, 3, 0), 1, 0, 0, 6);
    model_end(&m);
}

static void only_a_loop_runs_before_time_0(void)
{
    model m;
    start_animated(&m, "'translation'", "'LINEAR'");
    MODEL_FLOATS(&m, SAMPLER "input", "SCALAR", 0, 1, 2);
    MODEL_FLOATS(&m, SAMPLER "output", "VEC3", 2, 0, 0, 6, 0, 0, 2, 0, 0);
    model_load(&m);
    CHECK_FLOATS(row_at(&m, -0.5, 0), 1, 0, 0, 4);
    MODEL_FLOATS(&m, SAMPLER "output", "VEC3", 2, 0, 0, 6, 0, 0, 8, 0, 0);
    model_load(&m);
    CHECK_FLOATS(row_at(&m, -0.5, 0), 1, 0, 0, 2);
    model_end(&m);
}

static uint64_t shot_at(model *m, double time, const char *camera)
{
    gobo_view_data view;
    model_set_time(m, time);
    REQUIRE(gobo_scene_view(m->scene, &(gobo_view){sizeof(gobo_view), .camera = camera}, 1, &view,
                            &m->error));
    return view.shot;
}

/* The first camera rides on the animated node. */
static void a_camera_that_jumps_starts_a_new_shot(void)
{
    model m;
    start_animated(&m, "'translation'", "'STEP'");
    model_set(&m, "scenes", NULL);
    model_set(&m, "cameras/0", "{'type': 'perspective', 'perspective': {'yfov': 1, 'znear': 1}}");
    model_set(&m, "nodes/0/children", "[1]");
    model_set(&m, "nodes/1", "{'camera': 0, 'name': 'rider'}");
    model_set(&m, "nodes/2", "{'camera': 0, 'name': 'still'}");
    MODEL_FLOATS(&m, SAMPLER "input", "SCALAR", 0, 1, 2, 3);
    MODEL_FLOATS(&m, SAMPLER "output", "VEC3", 2, 0, 0, 2, 0, 0, 6, 0, 0, 6, 0, 0);
    model_load(&m);
    CU_ASSERT(shot_at(&m, 0.5, "rider") == shot_at(&m, 1.9, "rider"));
    CU_ASSERT(shot_at(&m, 1.9, "rider") != shot_at(&m, 2.1, "rider"));
    CU_ASSERT(shot_at(&m, 1.9, "still") == shot_at(&m, 2.1, "still"));
    CU_ASSERT(shot_at(&m, 1.9, "still") != shot_at(&m, 1.9, "rider"));
    model_set(&m, SAMPLER "interpolation", "'LINEAR'");
    model_load(&m);
    CU_ASSERT(shot_at(&m, 0.5, "rider") == shot_at(&m, 2.9, "rider"));
    CU_ASSERT(shot_at(&m, 2.9, "rider") != shot_at(&m, 3.1, "rider"));
    MODEL_FLOATS(&m, SAMPLER "output", "VEC3", 2, 0, 0, 2, 0, 0, 6, 0, 0, 2, 0, 0);
    model_load(&m);
    CU_ASSERT(shot_at(&m, 2.9, "rider") == shot_at(&m, 3.1, "rider"));
    model_end(&m);
}

static void cubic_spline(void)
{
    model m;
    start_animated(&m, "'scale'", "'CUBICSPLINE'");
    MODEL_FLOATS(&m, SAMPLER "output", "VEC3", 99, 0, 0, 2, 1, 1, 3, 0, 0, -5, 0, 0, 7, 1, 1, 99, 0,
                 0);
    model_load(&m);
    for (int step = 0; step <= 8; step++) {
        double t = step / 8.0, t2 = t * t, t3 = t2 * t, span = 2;
        CHECK_FLOATS(row_at(&m, 1 + span * t, 0),
                     (2 * t3 - 3 * t2 + 1) * 2 + span * (t3 - 2 * t2 + t) * 3 +
                         (-2 * t3 + 3 * t2) * 7 + span * (t3 - t2) * -5);
    }
    model_end(&m);
}

static void rotation_takes_the_short_way_at_even_speed(void)
{
    model m;
    start_animated(&m, "'rotation'", "'LINEAR'");
    MODEL_DATA(&m, SAMPLER "output", int16_t, GLTF_SHORT, "VEC4", 0, 0, 0, 32767, 0, 0, -23170,
               -23170);
    model_set(&m, "accessors/2/normalized", "true");
    model_load(&m);
    CHECK_FLOATS(row_at(&m, 1.5, 0), cos(GOBO_PI / 8), -sin(GOBO_PI / 8), 0, 0);
    model_end(&m);
}

static void choosing_a_clip(void)
{
    model m;
    start_animated(&m, "'translation'", "'STEP'");
    MODEL_FLOATS(&m, SAMPLER "output", "VEC3", 2, 2, 2, 2, 2, 2);
    model_set(&m, "nodes/0/translation", "[9, 0, 0]");
    model_set(&m, "animations/1",
              "{'samplers': [{'input': 1, 'output': 2}],"
              " 'channels': [{'sampler': 0, 'target': {'node': 0, 'path': 'scale'}}]}");
    model_load(&m);
    CU_ASSERT_EQUAL(gobo_scene_clip_count(m.scene), 2);
    CU_ASSERT_STRING_EQUAL(gobo_scene_clip_name(m.scene, 0), "Walk");
    const struct {
        const char *clip;
        double scale, x;
    } cases[] = {{"1", 2, 9}, {"walk", 1, 2}, {"none", 1, 9}, {"all", 2, 2}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        CU_ASSERT(gobo_scene_play(m.scene, cases[i].clip, NULL));
        CHECK_FLOATS(row_at(&m, 2, 0), cases[i].scale, 0, 0, cases[i].x);
    }
    CU_ASSERT(!gobo_scene_play(m.scene, "Run", &m.error));
    CHECK_CONTAINS(m.error.message, "no clip 'Run'; the scene has these: 0 'Walk', 1");
    gobo_scene *old = gobo_scene_retain(m.scene);
    model_load(&m);
    gobo_scene_inherit(m.scene, old);
    gobo_scene_release(old);
    CHECK_FLOATS(row_at(&m, 2, 0), 2, 0, 0, 2);
    uint64_t version = m.data->version;
    model_set_time(&m, 2.5);
    CU_ASSERT_EQUAL(m.data->version, version); /* nothing moved */
    model_end(&m);
}

static void morph_weights_and_their_bounds(void)
{
    model m;
    start_animated(&m, "'weights'", "'LINEAR'");
    MODEL_FLOATS(&m, SAMPLER "output", "SCALAR", 0, 0, 1, -1);
    MODEL_FLOATS(&m, PRIMITIVE "targets/0/POSITION", "VEC3", 0, 0, 0, 4, 0, 0, 0, 0, 0);
    MODEL_FLOATS(&m, PRIMITIVE "targets/1/POSITION", "VEC3", 0, 0, 6, 0, 0, 0, 0, 0, 0);
    model_set(&m, "meshes/0/weights", "[0.25, 0.75]");
    CHECK_FLOATS(model_load(&m)->primitives.items->target_positions + 9, 0, 0, 6);
    model_set_time(&m, 2);
    CU_ASSERT(m.data->changed.weights && m.data->changed.instances.count == 1);
    CHECK_FLOATS(m.data->weights.items, 0.5, -0.5);
    CHECK_FLOATS(m.data->bounds.min, 0, 0, -3);
    CHECK_FLOATS(m.data->bounds.max, 3, 1, 0);
    gobo_scene_play(m.scene, "none", NULL);
    model_set_time(&m, 2);
    CHECK_FLOATS(m.data->weights.items, 0.25, 0.75);
    model_end(&m);
}

static void start_skinned(model *m)
{
    start_animated(m, "'rotation'", "'LINEAR'");
    MODEL_FLOATS(m, SAMPLER "output", "VEC4", 0, 0, 0, 1, 0, 0, HALF_ROOT, HALF_ROOT);
    model_set(m, "animations/0/channels/0/target/node", "2");
    model_set(m, "nodes",
              "[{'mesh': 0, 'skin': 0, 'translation': [50, 0, 0]}, {'children': [2]},"
              " {'translation': [0, 0.5, 0]}]");
    model_set(m, "skins/0/joints", "[1, 2]");
    MODEL_FLOATS(m, "skins/0/inverseBindMatrices", "MAT4", 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0,
                 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -0.5f, 0, 1);
    MODEL_DATA(m, ATTRIBUTE "JOINTS_0", uint8_t, GLTF_UNSIGNED_BYTE, "VEC4", 0, 200, 0, 0, 0, 0, 0,
               0, 1, 0, 0, 0);
    MODEL_FLOATS(m, ATTRIBUTE "WEIGHTS_0", "VEC4", 1, 0, 0, 0, 0, 0, 0, 0, 3, 0, 0, 0);
}

static void a_skin_follows_its_joints_alone(void)
{
    model m;
    start_skinned(&m);
    CHECK_FLOATS(model_load(&m)->primitives.items->weights, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0);
    CHECK_FLOATS(row_at(&m, 3, 0), 1, 0, 0, 0);
    CU_ASSERT(m.data->changed.joints && m.data->instances.items->joint_count == 2);
    CHECK_FLOATS(m.data->joints.items[1].row[0], 0, -1, 0, 0.5);
    CHECK_FLOATS(m.data->joints.items[1].row[1], 1, 0, 0, 0.5);
    CHECK_FLOATS(m.data->bounds.min, -0.5, 0, 0);
    CHECK_FLOATS(m.data->bounds.max, 1, 0.5, 0);
    model_end(&m);
}

static void a_second_set_of_joints(void)
{
    model m;
    start_skinned(&m);
    MODEL_FLOATS(&m, ATTRIBUTE "WEIGHTS_0", "VEC4", 1, 0, 0, 0, 1, 1, 1, 1, 1, 0, 0, 0);
    MODEL_DATA(&m, ATTRIBUTE "JOINTS_1", uint16_t, GLTF_UNSIGNED_SHORT, "VEC4", 0, 0, 0, 0, 1, 0, 0,
               0, 0, 0, 0, 0);
    MODEL_FLOATS(&m, ATTRIBUTE "WEIGHTS_1", "VEC4", 0, 0, 0, 0, 4, 0, 0, 0, 0, 0, 0, 0);
    const gobo_primitive_data *p = model_load(&m)->primitives.items;
    REQUIRE(p->influences == 8);
    CHECK_FLOATS(p->weights + 8, 0.125, 0.125, 0.125, 0.125, 0.5, 0, 0, 0);
    CU_ASSERT_EQUAL(p->joints[12], 1);
    model_end(&m);
}

static void broken_skins_and_clips(void)
{
    model m;
    start_skinned(&m);
    model_set(&m, "skins/0/joints", "[1]");
    model_check_refused(&m, "nodes[0].skin", "uses joint 1");
    MODEL_FLOATS(&m, SAMPLER "output", "VEC4", 0, 0, 0, 1);
    model_check_refused(&m, "animations[0].samplers[0].output", "expected 2 elements");
    MODEL_FLOATS(&m, SAMPLER "input", "SCALAR", 3, 1);
    model_check_refused(&m, "animations[0].samplers[0].input", "must increase");
    model_set(&m, "skins/0/joints", "[0, 1, 2]");
    model_check_refused(&m, "skins[0].inverseBindMatrices", "2 matrices for 3 joints");
    model_end(&m);
}

TEST_MAIN(TEST(linear_and_step), TEST(only_a_loop_runs_before_time_0),
          TEST(a_camera_that_jumps_starts_a_new_shot), TEST(cubic_spline),
          TEST(rotation_takes_the_short_way_at_even_speed), TEST(choosing_a_clip),
          TEST(morph_weights_and_their_bounds), TEST(a_skin_follows_its_joints_alone),
          TEST(a_second_set_of_joints), TEST(broken_skins_and_clips))
