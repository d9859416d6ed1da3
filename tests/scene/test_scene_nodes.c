/* A file's nodes, scenes, lights and cameras, and the views that follow from them. */
#include "model.h"

#include <math.h>
#include <stdio.h>

static void transforms_nest_and_mirror(void)
{
    model m;
    model_start_triangle(&m);
    model_set(&m, "nodes",
              "[{'children': [1], 'mesh': 0, 'matrix': [0,1,0,0, 1,0,0,0, 0,0,1,0, 5,0,0,1]},"
              " {'mesh': 0, 'translation': [1, 0, 0], 'scale': [-2, 1, 1]}]");
    const gobo_instance_data *instances = model_load(&m)->instances.items;
    CU_ASSERT_EQUAL(instances[0].flags, GOBO_INSTANCE_MIRRORED);
    CU_ASSERT_EQUAL(instances[1].flags, 0);
    CHECK_FLOATS(instances[1].world.row[0], 0, 1, 0, 5);
    CHECK_FLOATS(instances[1].world.row[1], -2, 0, 0, 1);
    model_end(&m);
}

static void several_scenes(void)
{
    model m;
    model_start_triangle(&m);
    model_set(&m, "nodes/1", "{'mesh': 0, 'translation': [3, 0, 0]}");
    model_set(&m, "scenes/1/nodes", "[1]");
    CHECK_FLOATS(model_load(&m)->bounds.max, 1, 1, 0);
    model_set(&m, "scene", "1");
    CHECK_FLOATS(model_load(&m)->bounds.min, 3, 0, 0);
    m.scene_choice = 1;
    CHECK_FLOATS(model_load(&m)->bounds.max, 1, 1, 0);
    m.scene_choice = 3;
    model_check_refused_as(&m, GOBO_ERROR_BAD_VALUE, "scenes", "no scene 2: the file has 2");
    model_end(&m);
}

static void gpu_instancing(void)
{
#define COPIES "nodes/0/extensions/EXT_mesh_gpu_instancing/attributes/"
    model m;
    model_start_triangle(&m);
    model_set(&m, "nodes/0/scale", "[10, 1, 1]");
    MODEL_FLOATS(&m, COPIES "TRANSLATION", "VEC3", 1, 0, 0, 2, 0, 0);
    MODEL_FLOATS(&m, COPIES "ROTATION", "VEC4", 0, 0, 0, 1, 0, 0, 1, 0);
    MODEL_FLOATS(&m, COPIES "SCALE", "VEC3", -1, 1, 1, 3, 3, 3);
    REQUIRE(model_load(&m)->instances.count == 2);
    CU_ASSERT_EQUAL(m.data->instances.items[0].flags, GOBO_INSTANCE_MIRRORED);
    CHECK_FLOATS(m.data->instances.items[1].world.row[0], -30, 0, 0, 20);
    model_end(&m);
}

static void one_light_on_three_nodes(void)
{
#define LIGHT(index) "'extensions': {'KHR_lights_punctual': {'light': " #index "}}"
    model m;
    model_start(&m, "'extensions': {'KHR_lights_punctual': {'lights': ["
                    "{'type': 'spot', 'intensity': 10000, 'color': [1, 0.5, 0], 'range': 9,"
                    " 'spot': {'innerConeAngle': 0.25}}, {'type': 'directional'}]}},"
                    "'nodes': [{" LIGHT(0) "}, {" LIGHT(
                        0) ", 'translation': [1, 2, 3]},"
                           " {" LIGHT(0) ", 'scale': [5, 5, 5], 'rotation': [0, 1, 0, 0]}, {" LIGHT(
                               1) "}]");
    REQUIRE(model_load(&m)->lights.count == 4);
    const gobo_light_data *lights = m.data->lights.items;
    for (int i = 0; i < 3; i++) {
        CU_ASSERT_EQUAL(lights[i].type, GOBO_SCENE_SPOT);
        CHECK_FLOATS(lights[i].color, 1, 0.5, 0);
        CHECK_FLOATS(((float[]){lights[i].intensity, lights[i].range, lights[i].inner_angle,
                                lights[i].outer_angle}),
                     10000, 9, 0.25, GOBO_PI / 4);
        CHECK_FLOATS(lights[i].direction, 0, 0, i == 2 ? 1 : -1);
    }
    CHECK_FLOATS(lights[1].position, 1, 2, 3);
    CU_ASSERT_EQUAL(m.data->sun, 3);
    gobo_scene_turn_sun(m.scene, (float)(GOBO_PI / 2), (float)(GOBO_PI / 6));
    model_set_time(&m, 0);
    CHECK_FLOATS(lights[3].direction, -sqrt(0.75), -0.5, 0);
    CHECK_FLOATS(m.data->sun_direction, -sqrt(0.75), -0.5, 0);
    model_end(&m);
}

/* Where a point, given absolutely, lands in normalised device coordinates, in floats as on a GPU.
 */
static const float *project(model *m, const gobo_view *view, float aspect, double x, double y,
                            double z, float out[4])
{
    gobo_view_data seen;
    REQUIRE(gobo_scene_view(m->scene, view, aspect, &seen, &m->error));
    const double *origin = m->data->origin;
    const float point[4] = {(float)(x - origin[0]), (float)(y - origin[1]), (float)(z - origin[2]),
                            1};
    float viewed[4] = {0}, clip[4] = {0};
    for (int i = 0; i < 16; i++)
        viewed[i % 4] += seen.view[i] * point[i / 4];
    for (int i = 0; i < 16; i++)
        clip[i % 4] += seen.projection[i] * viewed[i / 4];
    for (int i = 0; i < 4; i++)
        out[i] = clip[i] / clip[3];
    return out;
}

static void cameras_of_both_kinds(void)
{
    model m;
    model_start_triangle(&m);
    model_set(&m, "cameras",
              "[{'type': 'perspective', 'perspective': {'yfov': 1.5707963, 'znear': 1, 'zfar': 9}},"
              " {'type': 'orthographic', 'name': 'Plan', 'orthographic':"
              "  {'xmag': 4, 'ymag': 2, 'znear': 1, 'zfar': 5}},"
              " {'type': 'perspective', 'perspective': {'yfov': 1, 'znear': 1}}]");
    model_set(&m, "nodes/0/children", "[1, 2]");
    model_set(&m, "nodes/1", "{'camera': 1, 'name': 'Above'}");
    model_set(&m, "nodes/2", "{'camera': 0, 'translation': [0, 0, 4], 'scale': [3, 3, 3]}");
    model_load(&m);
    float out[4];
    CHECK_FLOATS(project(&m, NULL, 2, 2, 1, 3, out), 1, -1, 1);
    CHECK_FLOATS(project(&m, NULL, 2, 0, 0, -5, out), 0, 0, 0);
    const char *const names[] = {"1", "Plan", "above"};
    gobo_view view = {.size = sizeof view};
    for (int i = 0; i < 3; i++) {
        view.camera = names[i];
        CHECK_FLOATS(project(&m, &view, 2, 4, 1, -2, out), 1, -0.5, 0.75);
    }
    view.camera = "2";
    CU_ASSERT(!gobo_view_resolve(m.scene, &view, 1, &view, &m.error));
    CHECK_CONTAINS(m.error.message, "on no node");
    view.camera = "Side";
    CU_ASSERT(!gobo_view_resolve(m.scene, &view, 1, &view, &m.error));
    CHECK_CONTAINS(m.error.message, "no camera 'Side'; the scene has these: 0, 1 'Plan', 2");
    model_end(&m);
}

static void the_default_view_suits_any_size_and_place(void)
{
    const double cases[][2] = {{1, 0}, {1e-6, 0}, {1e9, 0}, {1, 6378137.123}, {1e-3, -1e9}};
    for (size_t i = 0; i < 2 * sizeof cases / sizeof *cases; i++) {
        double size = cases[i / 2][0], at = cases[i / 2][1];
        float aspect = i % 2 ? 0.5f : 2, out[4];
        char node[256];
        snprintf(node, sizeof node,
                 "{'mesh': 0, 'scale': [%g, %g, %g], 'translation': [%.17g, %.17g, %.17g]}", size,
                 size, size, at, at, at);
        model m;
        model_start_triangle(&m);
        model_set(&m, "nodes/0", node);
        const gobo_box *bounds = &model_load(&m)->bounds;
        CHECK_NEAR((bounds->max[0] - bounds->min[0]) / size, 1, 1e-4);
        project(&m, NULL, aspect, at + size / 2, at + size / 2, at, out);
        CHECK_NEAR(hypotf(out[0], out[1]), 0, 1e-3);
        project(&m, NULL, aspect, at + size, at + size, at, out);
        CHECK_NEAR(fmaxf(out[0], -out[1]), 0.85, 0.1);
        CU_ASSERT(out[2] > 0 && out[2] < 0.1f);
        model_end(&m);
    }
}

static void an_eye_and_a_target(void)
{
    model m;
    model_start_triangle(&m);
    model_load(&m);
    float out[4];
    gobo_view view = {.size = sizeof view, .eye = {0, 5, 0}, .fov = (float)(GOBO_PI / 2)};
    CHECK_FLOATS(project(&m, &view, 1, 5, 0, -5, out), 1, -1); /* straight down, with -Z on top */
    view.flags = GOBO_VIEW_EYE;
    gobo_view resolved = {.size = sizeof resolved};
    REQUIRE(gobo_view_resolve(m.scene, &view, 1, &resolved, NULL));
    CHECK_NEAR(resolved.target[0], 0.5, 0);
    gobo_view_data seen;
    CU_ASSERT(gobo_scene_view(NULL, NULL, 1, &seen, NULL) && isinf(seen.far_plane));
    view = (gobo_view){.size = sizeof view, .flags = GOBO_VIEW_EYE | GOBO_VIEW_TARGET};
    CU_ASSERT(!gobo_scene_view(m.scene, &view, 1, &seen, &m.error));
    CHECK_CONTAINS(m.error.message, "same point");
    model_end(&m);
}

TEST_MAIN(TEST(transforms_nest_and_mirror), TEST(several_scenes), TEST(gpu_instancing),
          TEST(one_light_on_three_nodes), TEST(cameras_of_both_kinds),
          TEST(the_default_view_suits_any_size_and_place), TEST(an_eye_and_a_target))
