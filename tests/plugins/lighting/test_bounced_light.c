/* bounced_light and path_tracer, and the rays under both, against scenes whose light is known in
 * closed form. Nearly all have the same kinds of material, and so share their pipelines. */
#include "props.h"
#include "scattering_reference.h"

#include <math.h>

enum {
    SIZE = 48,
    MIDDLE = SIZE / 2,
    WINDOW = 16, /* the frames that a probe's light is the mean of */
};

static const vector origin;

#define GRAPH(tasks)                                                                               \
    "{'gobo': 1, 'scene_color': 'color', 'scene_depth': 'depth', 'output': 'after_opaque',"        \
    " 'textures': {'color': {'meaning': 'color.scene'},"                                           \
    "              'depth': {'format': 'd32f', 'meaning': 'depth.screen'}},"                       \
    " 'tasks': [{'name': 'environment', 'type': 'environment'},"                                   \
    "           {'name': 'rays', 'type': 'ray_scene'}," tasks ","                                  \
    "           {'stage': 'after_opaque', 'input': 'scene.output'}]}"

static const char bounced[] =
    GRAPH("{'name': 'bounce', 'type': 'bounced_light'},"
          "{'name': 'shadows', 'type': 'shadow_map', 'params': {'size': 256, 'local_lights': 0}},"
          "{'name': 'scene', 'type': 'object_renderer', 'inputs': {'depth': 'depth'}}");
static const char traced[] =
    GRAPH("{'name': 'scene', 'type': 'path_tracer', 'inputs': {'source': 'color'},"
          " 'params': {'samples': 4, 'denoise': 0, 'bounces': 32}}");

static double uniform(vector direction)
{
    (void)direction;
    return 1;
}

static gobo_scene_material matt(float albedo, float glow)
{
    gobo_scene_material material = plain_material(albedo, 0, 1);
    material.flags |= GOBO_SCENE_DOUBLE_SIDED;
    material.specular = 0;
    for (int i = 0; i < 3; i++)
        material.emissive[i] = glow;
    return material;
}

/* It has a speck that glows, far below all else. */
static set start(const char *graph)
{
    set s = set_start_with(graph, SIZE);
    gobo_scene_material speck = matt(0, 1e-3f);
    set_add_square(s, &speck, (vector){0, -20, 0}, 1e-3f);
    return s;
}

/* Of the last picture's green: the mean, and how far the worst pixel is from `expected`. */
typedef struct spread {
    double mean, worst;
} spread;

static spread spread_around(double expected)
{
    spread found = {0};
    for (uint32_t i = 0; i < SIZE * SIZE; i++) {
        double value = rig_pixel(i % SIZE, i / SIZE)[1];
        found.mean += value / (SIZE * SIZE);
        found.worst = fmax(found.worst, fabs(value - expected));
    }
    return found;
}

/* A closed room of 6 m with walls of 20 cm, times `scale`, on a wide plain in full daylight. */
static void add_glowing_room(set s, double scale, float albedo, float glow)
{
    gobo_scene_material wall = matt(albedo, glow), plain = matt(0.5f, 0);
    for (int side = 0; side < 6; side++) {
        air_box box;
        for (int axis = 0; axis < 3; axis++) {
            box.low[axis] = (side == 2 * axis ? 3 : -3.2) * scale;
            box.high[axis] = (side == 2 * axis + 1 ? -3 : 3.2) * scale;
        }
        air_add_box(s.renderer, &box, &wall);
    }
    air_add_box(s.renderer, &(air_box){{-2000, -5, -2000}, {2000, -3.2 * scale, 2000}}, &plain);
    set_environment(s, 16, uniform);
    set_add_light(s, (gobo_scene_light){.intensity = 10}, (vector){1, 2, 0.5}, origin);
    set_look_from(s, (vector){2 * scale, 1 * scale, 2.5 * scale}, 1.2);
}

/* Walls that emit E and reflect a share A have the radiance E / (1 - A). The daylight outside is a
 * hundred times that. */
static void a_glowing_room_has_every_bounce_and_no_daylight(void)
{
    const double expected = 0.004 / (1 - 0.6);
    const double scales[] = {1, 0.02};
    for (uint32_t i = 0; i < GOBO_COUNT(scales); i++) {
        set s = start(bounced);
        RIG_OK(gobo_graph_remove_task(s.renderer, "shadows", RIG_ERROR));
        add_glowing_room(s, scales[i], 0.6f, 0.004f);
        /* Raster lighting, with no shadows, must leave the sun to the probes alone. */
        RIG_OK(
            gobo_graph_insert_task(s.renderer, "occlusion", "ambient_occlusion", NULL, RIG_ERROR) &&
            gobo_renderer_show(s.renderer, "occlusion.ambient", RIG_ERROR));
        rig_render(WINDOW + 1, 0);
        CHECK_NEAR(spread_around(0).mean, 0.6 * expected, 0.03 * expected);
        CHECK_NEAR(spread_around(0.6 * expected).worst, 0, 0.1 * expected);
    }
    add_glowing_room(start(traced), 1, 0.6f, 0.004f);
    rig_render(2, 0);
    CHECK_NEAR(spread_around(0).mean, expected, 0.02 * expected);
}

/* Air that absorbs nothing changes nothing in light that is the same everywhere. */
static void bounced_light_lights_the_air(void)
{
    const char *const methods[] = {"froxel", "volume"};
    for (uint32_t i = 0; i < GOBO_COUNT(methods); i++) {
        set s = start(bounced);
        gobo_scene_material wall = matt(0.5f, 1);
        set_add_sphere(s, &wall, origin, 3);
        set_look_from(s, (vector){0, 0, 2}, 1);
        RIG_OK(gobo_graph_insert_task(s.renderer, "air", "volumetric_lighting", NULL, RIG_ERROR));
        rig_set("air.method=%s", methods[i]);
        rig_set("air.scattering=0.3");
        rig_set("air.extinction=0.3");
        rig_set("air.max_distance=10");
        rig_render(4, 0);
        CHECK_NEAR(spread_around(2).mean, 2, 0.1);
    }
}

/* An integrating sphere of radius R around a lamp of I candela has the radiance
 * A I / (pi R^2 (1 - A)). Wherever the lamp is, the bounced part of that is A times it. */
static void a_lamp_is_followed_and_then_nothing_flickers(void)
{
    const double albedo = 0.5, radius = 2, once = albedo / (PI * radius * radius);
    set s = start(bounced);
    gobo_scene_material wall = matt((float)albedo, 0);
    set_add_sphere(s, &wall, origin, (float)radius);
    gobo_scene_id lamp =
        set_add_light(s, (gobo_scene_light){.type = GOBO_SCENE_POINT, .intensity = 1},
                      (vector){0, 5, 0}, (vector){1, 5, 0});
    set_look_from(s, (vector){0, 0, 1}, 1);
    rig_render(WINDOW, 0);
    RIG_OK(gobo_scene_set_transform(s.scene, lamp, &(gobo_scene_transform){0}, RIG_ERROR));
    rig_render(30, 0);
    double expected = once / (1 - albedo);
    CHECK_NEAR(spread_around(0).mean, expected, 0.07 * expected);

    rig_render(3 * WINDOW, 0);
    CHECK_NEAR(spread_around(expected).worst, 0, 0.03 * expected);
    float before = rig_pixel(MIDDLE, MIDDLE)[1];
    for (int frame = 0; frame < 3; frame++) {
        rig_render(1, 0);
        CHECK_NEAR(rig_pixel(MIDDLE, MIDDLE)[1], before, before / 500);
    }

    RIG_OK(gobo_graph_set_enabled(s.renderer, "bounce", false, RIG_ERROR));
    rig_render(1, 0);
    CHECK_NEAR(spread_around(0).mean, once, 0.01 * once);
}

/* The share of a point's sky that a parallel square hides, `height` above it (Howell's B-3). */
static double hidden_by(double half, double height)
{
    double x = half / hypot(half, height);
    return 4 / PI * x * atan(x);
}

/* A floor of white squares under a black roof, half of which a mask cuts away in narrow stripes. */
static void check_roof(const char *graph, const char *method, uint32_t frames, double tolerance)
{
    uint8_t stripes[256][4] = {0};
    for (int i = 0; i < 256; i++)
        stripes[i][3] = i % 4 < 2 ? 255 : 0;
    set s = start(graph);
    rig_set("rays.method=%s", method);
    set_environment(s, 16, uniform);
    gobo_scene_material floor = matt(1, 0), roof = matt(0, 0);
    roof.alpha_mode = GOBO_SCENE_MASK;
    roof.maps[GOBO_SCENE_MAP_BASE_COLOR] =
        (gobo_scene_map){.texture = set_add_texture(s, 256, 1, stripes[0]), .scale = {1, 1}};
    set_add_square(s, &floor, origin, 50);
    gobo_scene_id moving = set_add_square(s, &roof, (vector){0, 0, 2}, 3);
    set_look_from(s, (vector){0, 0, 0.25}, 1);
    if (strcmp(method, "hardware") == 0 && !gobo_renderer_build(s.renderer, RIG_ERROR)) {
        CHECK_CONTAINS(RIG_ERROR->message, "ray queries");
        printf("skipped: %s\n", RIG_ERROR->message);
        return;
    }
    rig_render(frames, 0);
    CHECK_NEAR(spread_around(0).mean, 1 - hidden_by(3, 2) / 2, tolerance);

    gobo_scene_transform higher = {.translation = {0, 0, 6}, .scale = {3, 3, 3}};
    RIG_OK(gobo_scene_set_transform(s.scene, moving, &higher, RIG_ERROR));
    rig_render(frames, 0);
    CHECK_NEAR(spread_around(0).mean, 1 - hidden_by(3, 6) / 2, tolerance);
}

static void rays_follow_masks_and_movement(void)
{
    check_roof(bounced, "compute", WINDOW + 1, 0.03);
    check_roof(traced, "compute", 1, 0.02);
}

static void ray_queries_do_the_same(void)
{
    check_roof(bounced, "hardware", WINDOW + 1, 0.03);
}

/* Squares on whole pixels, in a seeded heap: each pixel shows the nearest one over it. */
static void rays_find_the_nearest_of_many_triangles(void)
{
    enum {
        SQUARES = 1500
    };
    static double nearest[SIZE][SIZE];
    set s = start(traced);
    uint64_t seed = 17;
    for (uint32_t i = 0; i < SQUARES; i++) {
        uint32_t side = 1 + (uint32_t)(test_random(&seed) % 3);
        uint32_t x = (uint32_t)(test_random(&seed) % (SIZE - side + 1));
        uint32_t y = (uint32_t)(test_random(&seed) % (SIZE - side + 1));
        double z = (double)(i * 7919 % SQUARES + 1) / SQUARES;
        gobo_scene_material glowing = matt(0, (float)z);
        set_add_square(s, &glowing,
                       (vector){(2.0 * x + side) / SIZE - 1, 1 - (2.0 * y + side) / SIZE, z},
                       (float)side / SIZE);
        for (uint32_t j = 0; j < side * side; j++)
            nearest[y + j / side][x + j % side] = fmax(nearest[y + j / side][x + j % side], z);
    }
    rig_render(1, 0);
    uint32_t wrong = 0;
    for (uint32_t i = 0; i < SIZE * SIZE; i++)
        wrong += fabs(rig_pixel(i % SIZE, i / SIZE)[0] - nearest[i / SIZE][i % SIZE]) > 2e-3;
    CHECK_NEAR(wrong, 0, 5); /* a path can fall on an edge */
}

static void the_tracer_shades_as_the_specification_says(void)
{
    const vector eye = {0, -2, 10}, sun = {0.3, 0.5, 1};
    set s = start(traced);
    gobo_scene_material metal = plain_material(0.8f, 1, 0.5f);
    set_add_square(s, &metal, origin, 4);
    set_add_light(s, (gobo_scene_light){.intensity = 1}, sun, origin);
    set_look_from(s, eye, 0);
    rig_render(1, 0);
    double expected = radiance_per_lux(&(finish){0.8, 1, 0.5, 0.04, 1}, unit(eye), unit(sun));
    CHECK_NEAR(spread_around(0).mean, expected, 0.02 * expected);
}

/* Whatever is white vanishes in uniform light. */
static void the_tracer_loses_no_light(void)
{
    gobo_scene_material white[] = {plain_material(1, 0, 0.4f), plain_material(1, 1, 0.6f),
                                   plain_material(1, 0, 0), plain_material(1, 0, 0)};
    white[2].transmission = white[3].transmission = white[3].thickness = 1;
    set s = start(traced);
    set_environment(s, 16, uniform);
    for (uint32_t i = 0; i < GOBO_COUNT(white); i++)
        set_add_sphere(s, &white[i], (vector){i & 1 ? 0.5 : -0.5, i & 2 ? 0.5 : -0.5, 0}, 0.48f);
    gobo_scene_material wall = matt(1, 0);
    set_add_square(s, &wall, (vector){0, 0, -1}, 1.5f);
    rig_render(4, 0);
    for (uint32_t i = 0; i < GOBO_COUNT(white); i++) {
        double mean = 0;
        for (uint32_t j = 0; j < MIDDLE * MIDDLE; j++)
            mean += rig_pixel(i % 2 * MIDDLE + j % MIDDLE, i / 2 * MIDDLE + j / MIDDLE)[0];
        CHECK_NEAR(mean / (MIDDLE * MIDDLE), 1, 0.04);
    }
}

/* Over a transparent background, the channel that passes least sets alpha. What red passes beyond
 * that is the environment's light. */
static void traced_glass_keeps_its_colour_over_nothing(void)
{
    gobo_scene_material red = matt(0.25f, 0);
    red.base_color[0] = red.transmission = 1;
    red.roughness = 0;
    set s = start(traced);
    gobo_renderer_set_transparent(s.renderer, true);
    set_environment(s, 16, uniform);
    set_add_square(s, &red, origin, 4);
    const float *pixel = rig_render(1, 0);
    CHECK_NEAR(pixel[3], 0.75, 0.01);
    CHECK_NEAR(pixel[0], 1, 0.01);
    CHECK_NEAR(pixel[1], 0, 0.01);
}

/* Where nothing absorbs light, a ball that only passes it on shows the uniform sky. */
static void a_translucent_ball_is_even(void)
{
    gobo_scene_material wax = matt(1, 0);
    wax.diffuse_transmission = 1;
    for (int i = 0; i < 3; i++)
        wax.diffuse_transmission_color[i] = 1;
    set s = start(bounced);
    set_environment(s, 16, uniform);
    set_add_sphere(s, &wax, origin, 0.6f);
    gobo_scene_material white = matt(1, 0);
    set_add_square(s, &white, origin, 1); /* some of its probes stand inside the ball */
    rig_render(WINDOW, 0);
    const uint32_t side = SIZE / 3; /* of a square within the ball */
    double worst = 0;
    for (uint32_t i = 0; i < side * side; i++)
        worst = fmax(worst, fabs(rig_pixel(side + i % side, side + i / side)[1] - 1.0));
    CHECK_NEAR(worst, 0, 0.1);
}

TEST_MAIN(TEST(traced_glass_keeps_its_colour_over_nothing), TEST(a_translucent_ball_is_even),
          TEST(a_glowing_room_has_every_bounce_and_no_daylight), TEST(bounced_light_lights_the_air),
          TEST(a_lamp_is_followed_and_then_nothing_flickers), TEST(rays_follow_masks_and_movement),
          TEST(ray_queries_do_the_same), TEST(rays_find_the_nearest_of_many_triangles),
          TEST(the_tracer_shades_as_the_specification_says), TEST(the_tracer_loses_no_light))
