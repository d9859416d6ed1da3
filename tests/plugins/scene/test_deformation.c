/* Skins and morph targets against glTF's formulas. One triangle is deformed, and the picture must
 * cover just the triangle that the formula gives. */
#include "../../scene/model.h"
#include "stage.h"

enum {
    SIDE = 64
};

#define GEOMETRY                                                                                   \
    STAGE_GRAPH("{'name': 'geometry', 'type': 'geometry_renderer',"                                \
                " 'params': {'velocity': true, 'normal': true}}," STAGE_DRAW(""))

typedef struct triangle {
    double at[3][2];
} triangle;

static const triangle rest = {{{8, 8}, {28, 8}, {8, 28}}};

static void start_model(model *m)
{
    model_start_triangle(m);
    MODEL_FLOATS(m, ATTRIBUTE "POSITION", "VEC3", 8, 8, 0, 28, 8, 0, 8, 28, 0);
    MODEL_FLOATS(m, ATTRIBUTE "NORMAL", "VEC3", 0.6f, 0, 0.8f, 0.6f, 0, 0.8f, 0.6f, 0, 0.8f);
    model_set(m, "nodes/0/name", "'body'");
}

/* The first target lifts the last corner. The second shifts all three, and turns the normals. */
static void add_morphs(model *m)
{
    MODEL_FLOATS(m, PRIMITIVE "targets/0/POSITION", "VEC3", 0, 0, 0, 0, 0, 0, 0, 20, 0);
    MODEL_FLOATS(m, PRIMITIVE "targets/1/POSITION", "VEC3", 16, 0, 0, 16, 0, 0, 16, 0, 0);
    MODEL_FLOATS(m, PRIMITIVE "targets/1/NORMAL", "VEC3", -0.6f, 0.6f, 0, -0.6f, 0.6f, 0, -0.6f,
                 0.6f, 0);
}

static triangle morphed(double first, double second)
{
    triangle t = rest;
    t.at[2][1] += 20 * first;
    for (int i = 0; i < 3; i++)
        t.at[i][0] += 16 * second;
    return t;
}

static const double tip_weights[3] = {0, 0.25, 1};

/* The joint "root" is bound at the origin and "tip" at (8, 8). The mesh's own node counts for
 * nothing. */
static void add_skin(model *m)
{
    MODEL_DATA(m, ATTRIBUTE "JOINTS_0", uint8_t, GLTF_UNSIGNED_BYTE, "VEC4", 0, 1, 0, 0, 0, 1, 0, 0,
               0, 1, 0, 0);
    MODEL_FLOATS(m, ATTRIBUTE "WEIGHTS_0", "VEC4", 1, 0, 0, 0, 0.75f, 0.25f, 0, 0, 0, 1, 0, 0);
    MODEL_FLOATS(m, "skins/0/inverseBindMatrices", "MAT4", 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0,
                 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -8, -8, 0, 1);
    model_set(m, "skins/0/joints", "[1, 2]");
    model_set(m, "nodes/0/skin", "0");
    model_set(m, "nodes/0/translation", "[500, 0, 0]");
    model_set(m, "nodes/1", "{'name': 'root', 'children': [2]}");
    model_set(m, "nodes/2", "{'name': 'tip', 'translation': [8, 8, 0]}");
    model_set(m, "scenes/0/nodes", "[0, 1]");
}

static triangle skinned(triangle t, double shift, double angle)
{
    for (int i = 0; i < 3; i++) {
        double x = t.at[i][0] - 8, y = t.at[i][1] - 8;
        t.at[i][0] += tip_weights[i] * (cos(angle) * x - sin(angle) * y - x) + shift;
        t.at[i][1] += tip_weights[i] * (sin(angle) * x + cos(angle) * y - y);
    }
    return t;
}

static gobo_scene_id node_named(stage on, const char *name)
{
    return gobo_scene_find(on.scene, GOBO_SCENE_NODE, name);
}

static void pose(stage on, double shift, float angle)
{
    stage_move(on, node_named(on, "root"), (gobo_scene_transform){{shift, 0, 0}});
    stage_move(on, node_named(on, "tip"),
               (gobo_scene_transform){{8, 8, 0}, {0, 0, sinf(angle / 2), cosf(angle / 2)}});
}

static void weigh(stage on, const char *name, float first, float second)
{
    RIG_OK(gobo_scene_set_weights(on.scene, node_named(on, name), (float[]){first, second}, 2,
                                  RIG_ERROR));
}

static stage show_model(model *m, const char *graph, const char *port)
{
    stage on = stage_start(graph, SIDE);
    on.scene = gobo_scene_load(model_save(m, "model.glb"), NULL, RIG_ERROR);
    model_end(m);
    RIG_OK(on.scene);
    gobo_renderer_set_scene(on.renderer, on.scene);
    gobo_scene_release(on.scene);
    RIG_OK(gobo_renderer_show(on.renderer, port, RIG_ERROR));
    return on;
}

/* How far a point is inside a triangle's nearest edge. */
static double depth_in(triangle t, double x, double y)
{
    double least = INFINITY;
    for (int i = 0; i < 3; i++) {
        const double *a = t.at[i], *b = t.at[(i + 1) % 3];
        double dx = b[0] - a[0], dy = b[1] - a[1];
        least = fmin(least, (dx * (y - a[1]) - dy * (x - a[0])) / hypot(dx, dy));
    }
    return least;
}

/* Blue is high within the triangles and low around them, or with `dark` the reverse. */
static void check_cover(const triangle *triangles, int count, bool dark, double margin)
{
    int wrong = 0, inside = 0;
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            double depth = -INFINITY;
            for (int i = 0; i < count; i++)
                depth = fmax(depth, depth_in(triangles[i], x + 0.5, y + 0.5));
            inside += depth > margin;
            wrong += fabs(depth) > margin &&
                     (stage_pixel(SIDE, x, y)[2] > 0.1f) != ((depth > 0) != dark);
        }
    }
    CU_ASSERT(inside > 50);
    CHECK_NEAR(wrong, 0, 0);
}

static void check_triangle(triangle expected, double time)
{
    rig_render(1, time);
    check_cover(&expected, 1, false, 0.05);
}

static const float *centre_of(triangle t)
{
    return stage_pixel(SIDE, (t.at[0][0] + t.at[1][0] + t.at[2][0]) / 3,
                       (t.at[0][1] + t.at[1][1] + t.at[2][1]) / 3);
}

static void morphs_add_up(void)
{
    model m;
    start_model(&m);
    add_morphs(&m);
    model_set(&m, "meshes/0/weights", "[0.5, 0]");
    stage on = show_model(&m, GEOMETRY, "geometry.output_normal");
    check_triangle(morphed(0.5, 0), 0);
    weigh(on, "body", -0.25f, 0.5f);
    check_triangle(morphed(-0.25, 0.5), 0);
    const float *normal = centre_of(morphed(-0.25, 0.5));
    CHECK_NEAR(normal[0] / normal[2], 0.3 / 0.8, 0.005);
    CHECK_NEAR(normal[1] / normal[2], 0.3 / 0.8, 0.005);
}

static void nodes_that_share_a_mesh_have_their_own_weights(void)
{
    model m;
    start_model(&m);
    add_morphs(&m);
    model_set(&m, "nodes/1", "{'mesh': 0, 'weights': [1, 2]}");
    model_set(&m, "scenes/0/nodes", "[0, 1]");
    show_model(&m, GEOMETRY, "geometry.output_normal");
    rig_render(1, 0);
    check_cover((triangle[]){rest, morphed(1, 2)}, 2, false, 0.05);
}

static void joints_are_blended_after_morphs(void)
{
    model m;
    start_model(&m);
    add_morphs(&m);
    add_skin(&m);
    stage on = show_model(&m, GEOMETRY, "geometry.output_normal");
    check_triangle(rest, 0);
    pose(on, 20, 0.6f);
    check_triangle(skinned(rest, 20, 0.6), 0);
    weigh(on, "body", 1, 0.25f);
    check_triangle(skinned(morphed(1, 0.25), 20, 0.6), 0);
}

static void a_clip_turns_a_skin_and_its_normals(void)
{
    model m;
    start_model(&m);
    add_skin(&m);
    model_set(&m, "animations/0/channels/0",
              "{'sampler': 0, 'target': {'node': 1, 'path': 'rotation'}}");
    MODEL_FLOATS(&m, "animations/0/samplers/0/input", "SCALAR", 0, 2);
    MODEL_FLOATS(&m, "animations/0/samplers/0/output", "VEC4", 0, 0, 0, 1, 0, 0, sinf(0.25f),
                 cosf(0.25f));
    show_model(&m, GEOMETRY, "geometry.output_normal");
    const double angle = 0.25;
    triangle turned;
    for (int i = 0; i < 3; i++) {
        turned.at[i][0] = cos(angle) * rest.at[i][0] - sin(angle) * rest.at[i][1];
        turned.at[i][1] = sin(angle) * rest.at[i][0] + cos(angle) * rest.at[i][1];
    }
    check_triangle(turned, 1);
    CHECK_NEAR(centre_of(turned)[0], 0.6 * cos(angle), 0.005);
    CHECK_NEAR(centre_of(turned)[1], 0.6 * sin(angle), 0.005);
}

static void deforming_has_a_velocity(void)
{
    model m;
    start_model(&m);
    add_morphs(&m);
    add_skin(&m);
    stage on = show_model(&m, GEOMETRY, "geometry.output_velocity");
    rig_render(1, 0);
    CHECK_NEAR(centre_of(rest)[0], 0, 1e-5);
    pose(on, 5, 0);
    weigh(on, "body", 0, 0.5f);
    rig_render(1, 0);
    triangle moved = skinned(morphed(0, 0.5), 5, 0);
    CHECK_NEAR(centre_of(moved)[0], (5 + 8.0) / SIDE, 1e-3);
    rig_render(1, 0);
    CHECK_NEAR(centre_of(moved)[0], 0, 1e-5);
}

static void a_clip_that_starts_again_has_no_velocity(void)
{
    model m;
    start_model(&m);
    model_set(&m, "animations/0",
              "{'channels': [{'sampler': 0, 'target': {'node': 0, 'path': 'translation'}}]}");
    MODEL_FLOATS(&m, "animations/0/samplers/0/input", "SCALAR", 0, 2);
    MODEL_FLOATS(&m, "animations/0/samplers/0/output", "VEC3", 0, 0, 0, 2, 0, 0);
    show_model(&m, GEOMETRY, "geometry.output_velocity");
    rig_render(1, 1);
    rig_render(1, 2);
    CHECK_NEAR(centre_of(rest)[0], 1.0 / SIDE, 1e-4);
    rig_render(1, 2.25);
    CHECK_NEAR(centre_of(rest)[0], 0, 1e-5);
    rig_render(1, 3.25);
    CHECK_NEAR(centre_of(rest)[0], 1.0 / SIDE, 1e-4);
}

/* The triangle is to the left of the view, and the sun throws its shadow back into it. */
static void shadows_follow_the_pose(void)
{
    model m;
    start_model(&m);
    add_morphs(&m);
    add_skin(&m);
    stage on = show_model(
        &m,
        STAGE_GRAPH(
            "{'name': 'shadows', 'type': 'shadow_map', 'params': {'size': 1024}}," STAGE_DRAW("")),
        NULL);
    stage_node(on, .mesh = stage_square(on, stage_material(on, .roughness = 1)),
               .transform = {{32, 32, -80}, .scale = {40, 40, 1}});
    stage_light(on, (gobo_scene_light){.intensity = 3}, (double[]){-1, 0, 1}, (double[3]){0});
    for (int step = 0; step < 2; step++) {
        pose(on, 15 - 80, 0.5f * (float)step);
        weigh(on, "body", (float)step, 0);
        triangle shadow = skinned(morphed(step, 0), 15, 0.5 * step);
        rig_render(1, 0);
        check_cover(&shadow, 1, true, 1);
    }
}

TEST_MAIN(TEST(morphs_add_up), TEST(nodes_that_share_a_mesh_have_their_own_weights),
          TEST(joints_are_blended_after_morphs), TEST(a_clip_turns_a_skin_and_its_normals),
          TEST(deforming_has_a_velocity), TEST(a_clip_that_starts_again_has_no_velocity),
          TEST(shadows_follow_the_pose))
