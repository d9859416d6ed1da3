/* From a file to pixels: ordinary files that have broken other viewers, and everything that moves.
 */
#include "model.h"
#include "rig.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    SIZE = 48,
    VALUES = SIZE * SIZE * 4
};

#define LIGHTS "extensions/KHR_lights_punctual/lights"
#define LIT "'extensions': {'KHR_lights_punctual': {'light': 0}}"
#define MATTE                                                                                      \
    "{'pbrMetallicRoughness': {'metallicFactor': 0, 'baseColorFactor': [0.5, 0.5, 0.5, 1]},"       \
    " 'extensions': {'KHR_materials_specular': {'specularFactor': 0}}}"

/* The triangle, matte grey, under a sun along -Z that makes it 0.5. */
static void start_lit(model *m)
{
    model_start_triangle(m);
    model_set(m, "scenes", NULL);
    model_set(m, "materials/0", MATTE);
    model_set(m, PRIMITIVE "material", "0");
    model_set(m, LIGHTS, "[{'type': 'directional', 'intensity': 3.14159265}]");
    model_set(m, "nodes/1", "{" LIT "}");
}

/* The plane z = 0 is seen from -1 to 1 about (place, place). */
static gobo_renderer *stage(model *m, const char *graph, double place)
{
    gobo_renderer *renderer = rig_start(graph, SIZE, SIZE);
    gobo_view view = {.size = sizeof view,
                      .eye = {place, place, 4},
                      .target = {place, place, 0},
                      .fov = 2 * atanf(0.25f)};
    model_load(m);
    gobo_renderer_set_scene(renderer, m->scene);
    RIG_OK(gobo_renderer_set_view(renderer, &view, RIG_ERROR));
    RIG_OK(gobo_renderer_show(renderer, "transparent.output", RIG_ERROR));
    return renderer;
}

static const float *render(uint32_t frames, double time)
{
    const float *pixels = rig_render(frames, time);
    for (int i = 0; i < VALUES; i++)
        REQUIRE(isfinite(pixels[i]) && pixels[i] >= 0);
    return pixels;
}

static const float *draw(model *m)
{
    stage(m, "studio", 0);
    return render(1, 0);
}

static const float *at(double x, double y)
{
    return rig_pixel((uint32_t)((1 + x) * SIZE / 2), (uint32_t)((1 - y) * SIZE / 2));
}

static void escaped_name_small_indices_interleaving_and_deep_colors(void)
{
    const struct {
        float position[3];
        uint16_t color[4];
    } vertices[] = {{{0, 1, 0}, {65535, 32768, 6554, 65535}},
                    {{1, 0, 0}, {65535, 32768, 6554, 65535}},
                    {{0, 0, 0}, {65535, 32768, 6554, 65535}}};
    model m;
    model_start_triangle(&m);
    model_view(&m, vertices, sizeof vertices);
    model_set(&m, "bufferViews/1/byteStride", "20");
    model_set(&m, "accessors/0/bufferView", "1");
    model_set(&m, "accessors/1",
              "{'bufferView': 1, 'byteOffset': 12, 'componentType': 5123,"
              " 'normalized': true, 'type': 'VEC4', 'count': 3}");
    model_set(&m, ATTRIBUTE "COLOR_0", "1");
    MODEL_DATA(&m, PRIMITIVE "indices", uint8_t, GLTF_UNSIGNED_BYTE, "SCALAR", 2, 1, 0);
    model_texture(&m, 0, "half grey.png", "half%20grey.png", (unsigned char[]){188, 188, 188, 255},
                  1);
    model_set(&m, "materials/0",
              "{'extensions': {'KHR_materials_unlit': {}},"
              " 'pbrMetallicRoughness': {'baseColorTexture': {'index': 0}}}");
    model_set(&m, PRIMITIVE "material", "0");
    draw(&m);
    const double expected[] = {0.503, 0.2515, 0.0503};
    for (int i = 0; i < 3; i++)
        CHECK_NEAR(at(0.3, 0.3)[i], expected[i], 0.005);
    CHECK_NEAR(at(-0.3, 0.3)[0], 0, 0);
    model_end(&m);
}

static void no_material_is_a_rough_white_metal(void)
{
    model m;
    start_lit(&m);
    model_set(&m, "materials/0",
              "{'pbrMetallicRoughness': {'metallicFactor': 1, 'roughnessFactor': 1}}");
    draw(&m);
    float spelled_out = at(0.3, 0.3)[1];
    model_set(&m, PRIMITIVE "material", NULL);
    draw(&m);
    CHECK_NEAR(at(0.3, 0.3)[1], spelled_out, 1e-3);
    CU_ASSERT(spelled_out > 0.24f); /* GGX's single scattering alone gives 1/4 */
    model_end(&m);
}

static void a_mirrored_node_shows_its_front(void)
{
    model m;
    start_lit(&m);
    model_set(&m, "nodes/2", "{'mesh': 0, 'scale': [-1, 1, 1]}");
    model_set(&m, "nodes/3", "{'mesh': 0, 'scale': [1, -1, -1]}");
    model_set(&m, "nodes/4", "{'mesh': 0, 'scale': [-1, -1, -1]}");
    draw(&m);
    CHECK_NEAR(at(0.3, 0.3)[0], 0.5, 0.01);
    CHECK_NEAR(at(-0.3, 0.3)[0], 0.5, 0.01);
    CHECK_NEAR(at(0.3, -0.3)[0] + at(-0.3, -0.3)[0], 0, 0);
    model_set(&m, "materials/0/doubleSided", "true");
    draw(&m);
    for (int i = 0; i < 4; i++)
        CHECK_NEAR(at(i % 2 ? 0.3 : -0.3, i / 2 ? 0.3 : -0.3)[0], 0.5, 0.01);
    model_end(&m);
}

static void a_normal_map_over_collapsed_uvs_and_nan_tangents(void)
{
    model m;
    start_lit(&m);
    /* It tilts the normal to a cosine of 0.8, whichever way the tangent points. */
    model_texture(&m, 0, "tilt.png", "tilt.png", (unsigned char[]){204, 128, 230, 255}, 1);
    model_set(&m, "materials/0/normalTexture/index", "0");
    MODEL_FLOATS(&m, ATTRIBUTE "NORMAL", "VEC3", 0, 0, 1, 0, 0, 1, 0, 0, 1);
    MODEL_FLOATS(&m, ATTRIBUTE "TEXCOORD_0", "VEC2", 0.5f, 0.5f, 0.5f, 0.5f, 0.5f, 0.5f);
    draw(&m);
    CHECK_NEAR(at(0.3, 0.3)[0], 0.4, 0.01);
    MODEL_FLOATS(&m, ATTRIBUTE "TANGENT", "VEC4", NAN, NAN, NAN, 1, 0, 0, 0, 0, 1, 0, 0, NAN);
    draw(&m);
    CHECK_NEAR(at(0.3, 0.3)[0], 0.4, 0.01);
    model_end(&m);
}

static void a_bright_lamp_on_three_nodes(void)
{
    model m;
    start_lit(&m);
    model_set(&m, LIGHTS, "[{'type': 'point', 'intensity': 10000}]");
    model_set(&m, "nodes",
              "[{'mesh': 0}, {" LIT ", 'translation': [0.3, 0.3, 2]},"
              " {" LIT ", 'translation': [0.3, 0.3, 4]},"
              " {" LIT ", 'translation': [3.3, 0.3, 4]}]");
    draw(&m);
    double lux = 10000 * (1 / 4.0 + 1 / 16.0 + 0.8 / 25), expected = lux * 0.5 / GOBO_PI;
    CHECK_NEAR(at(0.3, 0.3)[0], expected, expected * 0.02);

    /* So close that the surface is brighter than half floats hold. */
    model_set(&m, "nodes/1/translation", "[0.3, 0.3, 0.05]");
    draw(&m);
    model_set(&m, "nodes/1/translation", "[0.3, 0.3, 2]");
    gobo_renderer *renderer = stage(&m, "default", 0);
    RIG_OK(gobo_renderer_show(renderer, NULL, RIG_ERROR));
    render(1, 0);
    CU_ASSERT(at(0.3, 0.3)[0] > 0.05f && at(0.3, 0.3)[0] < 0.9f); /* exposed in its first frame */
    model_end(&m);
}

static void an_environment_brighter_than_half_floats(void)
{
    enum {
        WIDTH = 64,
        HEIGHT = 32,
        SUN = (HEIGHT / 2 * WIDTH) * 4
    };
    static float sky[WIDTH * HEIGHT * 4];
    /* A ring about the horizon, so that the test need not know which way the picture faces. */
    for (int i = 0; i < WIDTH * 4; i++)
        sky[SUN + i] = 200000;
    model m;
    start_lit(&m);
    model_set(&m, "nodes/1", "{}");
    gobo_image image = {WIDTH, HEIGHT, GOBO_IMAGE_RGBA32F, .pixels = sky};
    gobo_renderer *renderer = stage(&m, "studio", 0);
    RIG_OK(gobo_renderer_set_environment(renderer, GOBO_ENVIRONMENT_IMAGE, &image, RIG_ERROR));
    render(1, 0);
    double lux = 200000 * 2 * GOBO_PI / HEIGHT, expected = lux * 0.5 / GOBO_PI;
    CHECK_NEAR(at(0.3, 0.3)[0], expected, expected * 0.1);
    model_end(&m);
}

static void lines_and_points(void)
{
    model m;
    start_lit(&m);
    model_set(&m, "nodes/0/translation", "[-0.49, -0.49, 0]");
    const struct {
        const char *mode;
        double least, most; /* pixels covered; a side is 24 long */
    } cases[] = {{"0", 2, 13}, {"1", 20, 30}, {"2", 64, 95}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        model_set(&m, PRIMITIVE "mode", cases[i].mode);
        const float *pixels = draw(&m);
        double covered = 0;
        for (int j = 0; j < VALUES; j += 4)
            covered += pixels[j] / 0.5;
        CHECK_NEAR(covered, (cases[i].least + cases[i].most) / 2,
                   (cases[i].most - cases[i].least) / 2);
    }
    model_end(&m);
}

static void far_from_the_origin(void)
{
    model m;
    start_lit(&m);
    float near_by[VALUES];
    memcpy(near_by, draw(&m), sizeof near_by);
    model_set(&m, "nodes/0/translation", "[63781370.3, 63781370.3, 0]");
    stage(&m, "studio", 63781370.3);
    const float *far_off = render(1, 0);
    for (int i = 0; i < VALUES; i++)
        CHECK_NEAR(far_off[i], near_by[i], 0.13); /* one sample of four, on an edge */
    CHECK_NEAR(at(0.3, 0.3)[0], 0.5, 0.01);
    model_end(&m);
}

/* The triangle floats 0.5 above a wall, and a sun from above puts its shadow 1 lower. It starts out
 * of sight on the left, and a clip is to bring it to x = -0.2 at 1 second. */
static void start_casting(model *m, const char *path)
{
    start_lit(m);
    MODEL_FLOATS(m, ATTRIBUTE "POSITION", "VEC3", -9, 0.2f, 0.5f, -8.2f, 0.2f, 0.5f, -9, 0.9f,
                 0.5f);
    MODEL_FLOATS(m, "meshes/1/primitives/0/attributes/POSITION", "VEC3", -3, -3, 0, 9, -3, 0, -3, 9,
                 0);
    model_set(m, "meshes/1/primitives/0/material", "1");
    model_set(m, "materials/1", MATTE);
    model_set(m, "materials/0/emissiveFactor", "[0, 0, 1]");
    model_set(m, "nodes/1/rotation", "[-0.525731, 0, 0, 0.850651]");
    model_set(m, "nodes/2", "{'mesh': 1}");
    model_set(m, "animations/0/channels/0", "{'sampler': 0, 'target': {'node': 0}}");
    model_set(m, "animations/0/channels/0/target/path", path);
    MODEL_FLOATS(m, "animations/0/samplers/0/input", "SCALAR", 0, 2);
}

static void check_arrival(model *m)
{
    const double lit = 0.5 / sqrt(5);
    stage(m, "default", 0);
    render(1, 0);
    CHECK_NEAR(at(0, 0.45)[2], lit, 0.01);
    CHECK_NEAR(at(0, -0.6)[2], lit, 0.01);
    render(1, 1);
    CHECK_NEAR(at(0, 0.45)[2], 1 + lit, 0.01);
    CHECK_NEAR(at(0, -0.6)[2], 0, 0.01);
    CHECK_NEAR(at(-0.6, -0.6)[2], lit, 0.01);
    model_end(m);
}

static void an_animated_node_and_its_shadow(void)
{
    model m;
    start_casting(&m, "'translation'");
    MODEL_FLOATS(&m, "animations/0/samplers/0/output", "VEC3", 0, 0, 0, 17.6f, 0, 0);
    check_arrival(&m);
}

static void a_morph_and_its_shadow(void)
{
    model m;
    start_casting(&m, "'weights'");
    MODEL_FLOATS(&m, PRIMITIVE "targets/0/POSITION", "VEC3", 0, 5, 0, 0, 0, 0, 0, 0, 0);
    MODEL_FLOATS(&m, PRIMITIVE "targets/1/POSITION", "VEC3", 8.8f, 0, 0, 8.8f, 0, 0, 8.8f, 0, 0);
    MODEL_FLOATS(&m, "animations/0/samplers/0/output", "SCALAR", 0, 0, 0, 2);
    check_arrival(&m);
}

static void a_skin_and_its_shadow(void)
{
    model m;
    start_casting(&m, "'translation'");
    model_set(&m, "nodes/0", "{'mesh': 0, 'skin': 0, 'translation': [0, 7, 0]}");
    model_set(&m, "nodes/3", "{}");
    model_set(&m, "skins/0/joints", "[2, 3]");
    model_set(&m, "animations/0/channels/0/target/node", "3");
    MODEL_DATA(&m, ATTRIBUTE "JOINTS_0", uint8_t, GLTF_UNSIGNED_BYTE, "VEC4", 0, 1, 0, 0, 1, 0, 0,
               0, 0, 1, 0, 0);
    MODEL_FLOATS(&m, ATTRIBUTE "WEIGHTS_0", "VEC4", 0.75f, 0.25f, 0, 0, 0.25f, 0.75f, 0, 0, 0.75f,
                 0.25f, 0, 0);
    MODEL_FLOATS(&m, "animations/0/samplers/0/output", "VEC3", 0, 0, 0, 70.4f, 0, 0);
    check_arrival(&m);
}

static void changes_in_code_show_in_the_next_frame(void)
{
    model m;
    start_lit(&m);
    model_set(&m, "nodes/0/name", "'it'");
    model_set(&m, "meshes/0/name", "'it'");
    model_set(&m, "materials/0/name", "'it'");
    draw(&m);
    gobo_scene *scene = m.scene;
    gobo_scene_id node = gobo_scene_find(scene, GOBO_SCENE_NODE, "it");
    gobo_scene_id mesh = gobo_scene_find(scene, GOBO_SCENE_MESH, "it");
    gobo_scene_id paint = gobo_scene_find(scene, GOBO_SCENE_MATERIAL, "it");
    gobo_scene_material material = {.size = sizeof material};
    REQUIRE(gobo_scene_get_material(scene, paint, &material, NULL));
    material.base_color[0] = 0.25f;
    REQUIRE(gobo_scene_set_material(scene, paint, &material, NULL));
    render(1, 0);
    CHECK_NEAR(at(0.3, 0.3)[0], 0.25, 0.01);

    gobo_scene_primitive turned = {.size = sizeof turned,
                                   .vertex_count = 3,
                                   .material = paint,
                                   .positions = (float[]){0, 0, 0, -1, 0, 0, 0, -1, 0}};
    REQUIRE(gobo_scene_set_primitive(scene, mesh, 0, &turned, NULL));
    render(1, 0);
    CHECK_NEAR(at(-0.3, -0.3)[0] - at(0.3, 0.3)[0], 0.25, 0.01);

    gobo_scene_node copy = {.size = sizeof copy, .mesh = mesh, .transform.translation = {1, 1, 0}};
    gobo_scene_id added = gobo_scene_add_node(scene, &copy, NULL);
    REQUIRE(gobo_scene_set_hidden(scene, node, true, NULL));
    render(1, 0);
    CHECK_NEAR(at(0.7, 0.7)[0] - at(-0.3, -0.3)[0], 0.25, 0.01);

    REQUIRE(gobo_scene_remove_node(scene, added, NULL) &&
            gobo_scene_set_hidden(scene, node, false, NULL));
    render(1, 0);
    CHECK_NEAR(at(-0.3, -0.3)[0] - at(0.7, 0.7)[0], 0.25, 0.01);
    model_end(&m);
}

TEST_MAIN(TEST(escaped_name_small_indices_interleaving_and_deep_colors),
          TEST(no_material_is_a_rough_white_metal), TEST(a_mirrored_node_shows_its_front),
          TEST(a_normal_map_over_collapsed_uvs_and_nan_tangents),
          TEST(a_bright_lamp_on_three_nodes), TEST(an_environment_brighter_than_half_floats),
          TEST(lines_and_points), TEST(far_from_the_origin), TEST(an_animated_node_and_its_shadow),
          TEST(a_morph_and_its_shadow), TEST(a_skin_and_its_shadow),
          TEST(changes_in_code_show_in_the_next_frame))
