/* Runs 1.0/plugins, as built from the kept 1.0 SDK and from a newer one, on this host. */
#include "rig.h"

#include "base/thread.h"

#include <gobo/plugins.h>

#include <math.h>

/* The eye is 4 away from a wall at z = 0, and sees it from -4 to 4, so a pixel is 0.5 wide. */
enum {
    SIZE = 16,
    LIT_X = 9,    /* x = 0.75 */
    SHADED_X = 2, /* x = -2.75 */
    ROW = 6,      /* y = 0.75 */
};

#define PI 3.14159265358979323846

static gobo_renderer *renderer;
static gobo_scene *scene;
static gobo_scene_id wall;

static gobo_scene_id add_square(gobo_scene_id material, float half, double x, double z)
{
    const float corners[] = {-half, -half, 0, half, -half, 0, half, half, 0, -half, half, 0};
    const float uvs[] = {0, 1, 1, 1, 1, 0, 0, 0};
    gobo_scene_id mesh =
        gobo_scene_add_mesh(scene,
                            GOBO_DESC(gobo_scene_primitive, .positions = corners, .uvs = {uvs},
                                      .vertex_count = 4, .indices = (uint32_t[]){0, 1, 2, 0, 2, 3},
                                      .index_count = 6, .material = material),
                            RIG_ERROR);
    gobo_scene_id node = gobo_scene_add_node(
        scene, GOBO_DESC(gobo_scene_node, .mesh = mesh, .transform.translation = {x, 0, z}),
        RIG_ERROR);
    RIG_OK(mesh && node);
    return node;
}

static void add_light(const gobo_scene_light *light, gobo_scene_transform place)
{
    gobo_scene_id id = gobo_scene_add_light(scene, light, RIG_ERROR);
    RIG_OK(id &&
           gobo_scene_add_node(scene, GOBO_DESC(gobo_scene_node, .light = id, .transform = place),
                               RIG_ERROR));
}

/* A Lambertian wall, a sun at 60 degrees to it, and out of view a square that shades x = -2.75. */
static void make_scene(void)
{
    scene = gobo_scene_create(RIG_ERROR);
    uint8_t texel[4] = {255, 188, 255, 255}; /* 0.5 in green */
    gobo_scene_id image =
        gobo_scene_add_image(scene, &(gobo_image){1, 1, .pixels = texel}, RIG_ERROR);
    gobo_scene_material paint = {sizeof paint,
                                 GOBO_SCENE_EXACT | GOBO_SCENE_DOUBLE_SIDED,
                                 .base_color = {1, 1, 0.25f, 1},
                                 .roughness = 0.75f,
                                 .ior = 1.25f,
                                 .alpha_cutoff = 0.375f};
    paint.maps[GOBO_SCENE_MAP_BASE_COLOR] = (gobo_scene_map){
        gobo_scene_add_texture(scene, GOBO_DESC(gobo_scene_texture, .image = image), RIG_ERROR),
        .scale = {1, 1}};
    gobo_scene_id material = gobo_scene_add_material(scene, &paint, RIG_ERROR);
    wall = add_square(material, 5, 0, 0);
    add_square(material, 1.5f, -2.75 - 3 * sqrt(3), 3);
    add_light(GOBO_DESC(gobo_scene_light, .intensity = 4),
              gobo_scene_look_at((double[]){-sqrt(3), 0, 1}, (double[3]){0}));
    add_light(GOBO_DESC(gobo_scene_light, .type = GOBO_SCENE_POINT, .intensity = 3, .range = 2),
              (gobo_scene_transform){.translation = {0, 0, -7}});
    gobo_renderer_set_scene(renderer, scene);
    gobo_scene_release(scene);
}

static void start(const char *sdk)
{
    char text[1024];
    snprintf(
        text, sizeof text,
        "{'gobo': 1, 'scene_color': 'color', 'scene_depth': 'depth', 'output': 'effect.output',"
        " 'textures': {'color': {'format': 'rgba32f'}, 'depth': {'format': 'd32f'}}, 'tasks': ["
        " {'name': 'environment', 'type': 'environment'},"
        " {'name': 'shadows', 'type': 'shadow_map', 'params': {'size': 256}},"
        " {'name': 'material', 'type': '%s.material'},"
        " {'name': 'scene', 'type': 'object_renderer',"
        "  'inputs': {'target': 'color', 'depth': 'depth', 'material': 'material.output'}},"
        " {'name': 'effect', 'type': '%s.effect', 'inputs': {'source': 'scene.output'}}]}",
        sdk, sdk);
    char path[1024];
    snprintf(path, sizeof path, WITNESSES "/witness_%s.so", sdk);
    RIG_OK(gobo_renderer_add_plugin(rig_start("image", SIZE, SIZE), path, RIG_ERROR));
    renderer = rig_start(text, SIZE, SIZE);
    make_scene();
    float sky[2 * 4] = {0.5f, 0.5f, 0.5f, 1, 0.5f, 0.5f, 0.5f, 1};
    RIG_OK(gobo_renderer_set_environment(renderer, GOBO_ENVIRONMENT_IMAGE,
                                         &(gobo_image){2, 1, GOBO_IMAGE_RGBA32F, .pixels = sky},
                                         RIG_ERROR));
    RIG_OK(gobo_renderer_set_view(renderer,
                                  GOBO_DESC(gobo_view, .eye = {0, 0, 4}, .fov = (float)(PI / 2),
                                            .near_plane = 1, .far_plane = 10),
                                  RIG_ERROR));
}

static void expect(const char *task, int fact, uint32_t x, double r, double g, double b)
{
    rig_set("%s.fact=%d", task, fact);
    gobo_image picture;
    RIG_OK(gobo_renderer_capture(renderer, 7, 1.5, &picture, RIG_ERROR));
    const float *pixel = (const float *)picture.pixels + 4 * (ROW * SIZE + x);
    char what[64];
    snprintf(what, sizeof what, "the %s's fact %d", task, fact);
    const double expected[] = {r, g, b};
    for (int i = 0; i < 3; i++)
        test_near(pixel[i], expected[i], 0.01, what, __FILE__, __LINE__);
    gobo_image_free(&picture);
}

static void check_witness(const char *sdk)
{
    start(sdk);
    double lambert = 4 * cos(PI / 3) / PI;
    expect("material", 0, LIT_X, lambert, 0.5 * lambert, 0.25 * lambert);
    expect("material", 0, SHADED_X, 0, 0, 0);
    expect("material", 1, LIT_X, 0.75, 0.75, 0);
    expect("material", 2, LIT_X, 0, 0, 1);
    expect("material", 3, LIT_X, 0.575, 0.425, 1);
    expect("material", 4, LIT_X, 1, 0.5, 0.25);
    expect("material", 5, LIT_X, 0.75, 1.25, 0.375);
    expect("material", 6, LIT_X, 2, 1, 1);
    expect("material", 7, LIT_X, -7, 2, 3);
    expect("material", 8, LIT_X, 0.5, 0.5, 0.5);

    expect("effect", 1, LIT_X, 7, 4, 4);
    expect("effect", 2, LIT_X, 7, 1.5, SIZE);
    expect("effect", 3, LIT_X, 4, 1, 10);
    expect("effect", 4, LIT_X, 0.75, 0.75, 0);
    expect("effect", 6, LIT_X, SIZE, SIZE, SIZE);
    /* Reversed depth is near (far - d) / (d (far - near)). Velocity is in UV, whose V points down.
     */
    gobo_scene_transform moved = {.translation = {0.4, 0.8, 0}};
    RIG_OK(gobo_scene_set_transform(scene, wall, &moved, RIG_ERROR));
    expect("effect", 5, LIT_X, 6.0 / 36, 0.05, -0.1);
}

static void expect_pixel(uint32_t x, double r, double g, double b)
{
    const float *pixel = rig_pixel(x, 0);
    CHECK_NEAR(pixel[0], r, 0);
    CHECK_NEAR(pixel[1], g, 0);
    CHECK_NEAR(pixel[2], b, 0);
}

static void check_commands(const char *sdk)
{
    char text[256];
    snprintf(text, sizeof text,
             "{'gobo': 1, 'output': 'a.output', 'tasks': [{'name': 'a', 'type': '%s.commands'}]}",
             sdk);
    renderer = rig_start(text, SIZE, SIZE);
    rig_render(1, 0);
    expect_pixel(3, 0.75, 0.5, 1); /* inside the work group and the stencil */
    expect_pixel(4, 0.75, 0, 1);
    expect_pixel(8, 0, 0, 0);

    uint32_t news;
    while ((news = gobo_renderer_poll(renderer)) == GOBO_POLL_BUSY)
        gobo_sleep_ms(1);
    CU_ASSERT_EQUAL(news, GOBO_POLL_CHANGED);
    rig_render(1, 0);
    expect_pixel(3, 0.75, 0.5, 2);
}

static void built_from_the_kept_sdk(void)
{
    check_witness("kept");
    check_commands("kept");
}

static void built_from_a_newer_sdk(void)
{
    check_witness("newer");
    check_commands("newer");
}

TEST_MAIN(TEST(built_from_the_kept_sdk), TEST(built_from_a_newer_sdk))
