/* Shadows of boxes against ray casting. A picture with shadows over one without gives, for each
 * pixel, the share of the light that arrives. */
#include "stage.h"

enum {
    SIDE = 128,
    MOST_BOXES = 16
};

#define SHADOWED                                                                                   \
    STAGE_GRAPH(                                                                                   \
        "{'name': 'shadows', 'type': 'shadow_map', 'params': {'size': 1024}}," STAGE_DRAW(""))

typedef struct vector {
    double at[3];
} vector;

typedef struct box {
    vector centre, half;
} box;

/* Light number i is of the colour of channel i, so that each can be judged alone. */
typedef struct yard {
    stage on;
    gobo_scene_id cube, nodes[MOST_BOXES];
    box boxes[MOST_BOXES];
    int box_count, light_count;
    vector eye, target;
    vector lights[3]; /* a sun is very far away */
} yard;

static const float fov = 1;

static vector plus(vector a, double times, vector b)
{
    return (vector){
        {a.at[0] + times * b.at[0], a.at[1] + times * b.at[1], a.at[2] + times * b.at[2]}};
}

static vector unit(vector a)
{
    return plus((vector){{0}}, 1 / hypot(hypot(a.at[0], a.at[1]), a.at[2]), a);
}

static vector cross(vector a, vector b)
{
    vector product;
    for (int i = 0; i < 3; i++)
        product.at[i] =
            a.at[(i + 1) % 3] * b.at[(i + 2) % 3] - a.at[(i + 2) % 3] * b.at[(i + 1) % 3];
    return product;
}

/* How many times `ray` it is to the nearest box, or infinity. `axis` is that of the face. */
static double cast(const yard *it, vector from, vector ray, int *axis)
{
    double nearest = INFINITY;
    for (const box *b = it->boxes; b < it->boxes + it->box_count; b++) {
        double enter = -INFINITY, leave = INFINITY;
        int face = 0;
        for (int i = 0; i < 3; i++) {
            double middle = (b->centre.at[i] - from.at[i]) / ray.at[i],
                   half = fabs(b->half.at[i] / ray.at[i]);
            face = middle - half > enter ? i : face;
            enter = fmax(enter, middle - half);
            leave = fmin(leave, middle + half);
        }
        if (enter <= leave && leave > 0 && enter < nearest) {
            nearest = enter;
            *axis = face;
        }
    }
    return nearest;
}

/* 1 if the light reaches what a pixel shows, 0 if not, and -1 if an edge is within `margin` times
 * the distance from the eye. */
static int light_at(const yard *it, int light, double x, double y, double margin)
{
    vector ahead = unit(plus(it->target, -1, it->eye)),
           right = unit(cross(ahead, (vector){{0, 1, 0}}));
    double slope = tan(fov / 2.0);
    vector ray = plus(plus(ahead, (2 * x / SIDE - 1) * slope, right), (1 - 2 * y / SIDE) * slope,
                      cross(right, ahead));
    int axis = 0, other, lit = 0;
    double distance = cast(it, it->eye, ray, &axis);
    if (isinf(distance))
        return -1;
    for (int i = 0; i < 49; i++) {
        int across = i % 7 - 3, along = i / 7 - 3;
        vector point = plus(it->eye, distance * (1 - 1e-6), ray);
        point.at[(axis + 1) % 3] += across * margin * distance / 3;
        point.at[(axis + 2) % 3] += along * margin * distance / 3;
        lit += cast(it, point, plus(it->lights[light], -1, point), &other) > 1;
    }
    return lit == 49 ? 1 : lit == 0 ? 0 : -1;
}

static void check_light(const yard *it, int light, const float *plain)
{
    const double margin = 0.03;
    int counts[2] = {0}, wrong = 0;
    for (uint32_t i = 0; i < SIDE * SIDE; i++) {
        uint32_t x = i % SIDE, y = i / SIDE;
        int expected = light_at(it, light, x + 0.5, y + 0.5, margin);
        if (expected < 0 || plain[4 * i + light] < 0.002f)
            continue;
        counts[expected]++;
        float share = rig_pixel(x, y)[light] / plain[4 * i + light];
        if (fabsf(share - (float)expected) > 0.03f && wrong++ < 10)
            printf("light %d at pixel %u, %u: %g, not %d\n", light, x, y, share, expected);
    }
    CU_ASSERT(counts[0] > 50 && counts[1] > 1000);
    if (!CHECK_NEAR(wrong, 0, 0))
        rig_save("wrong.png");
}

static void switch_shadows(const yard *it, bool enabled)
{
    RIG_OK(gobo_graph_set_enabled(it->on.renderer, "shadows", enabled, RIG_ERROR));
}

static void check_shadows(const yard *it)
{
    static float plain[SIDE * SIDE * 4];
    switch_shadows(it, false);
    memcpy(plain, rig_render(1, 0), sizeof plain);
    switch_shadows(it, true);
    rig_render(1, 0);
    for (int light = 0; light < it->light_count; light++)
        check_light(it, light, plain);
}

static gobo_scene_transform transform_of(box b)
{
    return (gobo_scene_transform){
        {b.centre.at[0], b.centre.at[1], b.centre.at[2]},
        .scale = {(float)b.half.at[0], (float)b.half.at[1], (float)b.half.at[2]}};
}

static void add_box(yard *it, box b)
{
    it->nodes[it->box_count] = stage_node(it->on, .mesh = it->cube, .transform = transform_of(b));
    it->boxes[it->box_count++] = b;
}

static gobo_scene_id add_light(yard *it, uint32_t type, vector from)
{
    bool sun = type == GOBO_SCENE_DIRECTIONAL;
    gobo_scene_light light = {.type = type, .intensity = sun ? 3 : 50, .outer_angle = 0.9f};
    light.color[it->light_count] = 1;
    it->lights[it->light_count++] = plus((vector){{0}}, sun ? 1e6 : 1, from);
    return stage_light(it->on, light, from.at, (double[3]){0});
}

static void look(yard *it, vector eye, vector target)
{
    gobo_view view = {sizeof view, .fov = fov};
    it->eye = eye;
    it->target = target;
    memcpy(view.eye, eye.at, sizeof view.eye);
    memcpy(view.target, target.at, sizeof view.target);
    RIG_OK(gobo_renderer_set_view(it->on.renderer, &view, RIG_ERROR));
}

/* A floor, a pillar that stands on it, and a slab in the air. */
static yard start_yard(double half_width)
{
    yard it = {stage_start(SHADOWED, SIDE)};
    it.cube = stage_cube(it.on, stage_material(it.on, .roughness = 1));
    add_box(&it, (box){{{0, -0.5, 0}}, {{half_width, 0.5, half_width}}});
    add_box(&it, (box){{{-1.5, 1, 0.3}}, {{0.5, 1, 0.6}}});
    add_box(&it, (box){{{1.5, 1.5, -0.4}}, {{0.8, 0.05, 0.9}}});
    look(&it, (vector){{0.7, 6, 7}}, (vector){{0}});
    return it;
}

static void the_sun(void)
{
    yard it = start_yard(6);
    add_light(&it, GOBO_SCENE_DIRECTIONAL, (vector){{2, 3, -2}});
    check_shadows(&it);
}

static void a_low_sun_and_one_overhead(void)
{
    yard it = start_yard(6);
    add_light(&it, GOBO_SCENE_DIRECTIONAL, (vector){{-5, 1.2, -3}});
    add_light(&it, GOBO_SCENE_DIRECTIONAL, (vector){{1e-4, 1, 1e-4}});
    check_shadows(&it);
}

/* One map of this size would have texels wider than the pillar. */
static void cascades_are_sharp_near_and_far(void)
{
    yard it = start_yard(400);
    add_box(&it, (box){{{9, 10, -30}}, {{4, 3, 4}}});
    add_box(&it, (box){{{-40, 50, -150}}, {{30, 10, 30}}});
    add_light(&it, GOBO_SCENE_DIRECTIONAL, (vector){{1, 4, -1}});
    look(&it, (vector){{0.7, 5, 9}}, (vector){{0, 1, 0}});
    check_shadows(&it);
}

/* The ground is 100,000 times as wide as what stands on it, and so thick that the eye's height
 * above its foot tells nothing. */
static void a_small_thing_on_a_huge_ground(void)
{
    yard it = start_yard(1e5);
    it.boxes[0].centre.at[1] = -500;
    it.boxes[0].half.at[1] = 500;
    stage_move(it.on, it.nodes[0], transform_of(it.boxes[0]));
    add_light(&it, GOBO_SCENE_DIRECTIONAL, (vector){{2, 3, -2}});
    check_shadows(&it);
}

static void small_things_far_apart_on_a_huge_ground(void)
{
    yard it = start_yard(5e4);
    add_box(&it, (box){{{3e4, 1, 3e4}}, {{1, 1, 1}}});
    add_light(&it, GOBO_SCENE_DIRECTIONAL, (vector){{2, 3, -2}});
    check_shadows(&it);
}

/* The cloud is far in front of the near cascades, and the pit far behind them. */
static void cascades_reach_all_depths(void)
{
    yard it = start_yard(400);
    add_box(&it, (box){{{100, 800, -100}}, {{1, 1, 1}}});
    add_box(&it, (box){{{0, -900, 0}}, {{1, 1, 1}}});
    add_light(&it, GOBO_SCENE_DIRECTIONAL, (vector){{1, 8, -1.03}});
    rig_set("shadows.distance=100");
    check_shadows(&it);
}

static void a_spot(void)
{
    yard it = start_yard(6);
    add_light(&it, GOBO_SCENE_SPOT, (vector){{0.3, 5, -2}});
    check_shadows(&it);
}

static void a_point_light_in_all_six_directions(void)
{
    const vector lamp = {{0.1, 3, 0.2}};
    yard it = start_yard(6);
    for (int face = 0; face < 6; face++) {
        box wall = {lamp, {{5, 5, 5}}}, block = {lamp, {{0.25, 0.25, 0.25}}};
        wall.centre.at[face / 2] += face % 2 ? 5 : -5;
        wall.half.at[face / 2] = 0.1;
        block.centre.at[face / 2] += face % 2 ? 1 : -1;
        add_box(&it, wall);
        add_box(&it, block);
    }
    add_light(&it, GOBO_SCENE_POINT, lamp);
    look(&it, (vector){{4.5, 7.4, 4.4}}, (vector){{-4, 0, -4}});
    check_shadows(&it);
    look(&it, (vector){{-4.5, 0.6, -4.4}}, (vector){{4, 6, 4}});
    check_shadows(&it);
}

static void all_kinds_at_once_among_many_objects(void)
{
    yard it = start_yard(6);
    for (int i = 0; i < 600; i++) /* inside the floor */
        stage_node(it.on, .mesh = it.cube,
                   .transform = {{i / 100.0 - 3, -0.5, 0}, .scale = {0.1f, 0.1f, 0.1f}});
    add_light(&it, GOBO_SCENE_POINT, (vector){{0.2, 4, 0.1}});
    add_light(&it, GOBO_SCENE_DIRECTIONAL, (vector){{2, 3, -2}});
    add_light(&it, GOBO_SCENE_SPOT, (vector){{-1, 5, -3}});
    check_shadows(&it);
}

static void maps_are_kept_until_something_changes(void)
{
    yard it = start_yard(6);
    add_light(&it, GOBO_SCENE_DIRECTIONAL, (vector){{2, 3, -2}});
    gobo_scene_id spot = add_light(&it, GOBO_SCENE_SPOT, (vector){{0.3, 5, -2}});
    check_shadows(&it);
    check_shadows(&it);
    CU_ASSERT(!stage_pass_ran(it.on, "shadows", "cascade 0") &&
              !stage_pass_ran(it.on, "shadows", "lamps 0"));
    RIG_OK(gobo_graph_add_task(it.on.renderer, "bystander", "cull_objects", NULL, RIG_ERROR));
    rig_render(1, 0);
    CU_ASSERT(!stage_pass_ran(it.on, "shadows", "cascade 0") &&
              !stage_pass_ran(it.on, "shadows", "lamps 0"));

    it.lights[1] = (vector){{-2, 5, 2.5}};
    stage_move(it.on, spot, gobo_scene_look_at(it.lights[1].at, (double[3]){0}));
    check_shadows(&it);
    CU_ASSERT(!stage_pass_ran(it.on, "shadows", "cascade 0") &&
              stage_pass_ran(it.on, "shadows", "lamps 0"));

    it.boxes[2].centre = (vector){{0.5, 1.2, 2}};
    stage_move(it.on, it.nodes[2], transform_of(it.boxes[2]));
    check_shadows(&it);

    RIG_OK(gobo_scene_set_hidden(it.on.scene, it.nodes[--it.box_count], true, RIG_ERROR));
    check_shadows(&it);
}

/* The roof is behind the camera, and its texture's right half is cut out. So is all of a blended
 * square. */
static void masks_cut_holes_in_shadows(void)
{
    yard it = start_yard(6);
    gobo_image halves = {2, 1, .pixels = (unsigned char[]){255, 255, 255, 255, 255, 255, 255, 0}};
    gobo_scene_id texture = gobo_scene_add_texture(
        it.on.scene,
        GOBO_DESC(gobo_scene_texture,
                  .image = gobo_scene_add_image(it.on.scene, &halves, RIG_ERROR),
                  .wrap_u = GOBO_SCENE_CLAMP),
        RIG_ERROR);
    gobo_scene_id leaf = stage_material(it.on, .alpha_mode = GOBO_SCENE_MASK, .maps = {{texture}});
    gobo_scene_id glass =
        stage_material(it.on, .flags = GOBO_SCENE_EXACT, .alpha_mode = GOBO_SCENE_BLEND);
    stage_node(it.on, .mesh = stage_square(it.on, leaf),
               .transform = {{0, 12, 12}, .scale = {3, 1, 1}});
    stage_node(it.on, .mesh = stage_square(it.on, glass),
               .transform = {{0, 12, 14}, .scale = {3, 1, 1}});
    it.boxes[it.box_count++] = (box){{{-1.5, 12, 12}}, {{1.5, 1, 1e-6}}};
    add_light(&it, GOBO_SCENE_DIRECTIONAL, (vector){{0.01, 1.2, 1}});
    check_shadows(&it);
}

/* The roof is behind the camera, and its right half faces away from the sun. */
static void backs_stop_sunlight_if_two_sided(void)
{
    yard it = start_yard(6);
    gobo_scene_id square = stage_square(it.on, stage_material(it.on, .roughness = 1));
    stage_node(it.on, .mesh = square, .transform = {{-1.5, 12, 12}, .scale = {1.5f, 1, 1}});
    stage_node(it.on, .mesh = square, .transform = {{1.5, 12, 12}, {0, 1, 0, 0}, {1.5f, 1, 1}});
    it.boxes[it.box_count++] = (box){{{-1.5, 12, 12}}, {{1.5, 1, 1e-6}}};
    it.boxes[it.box_count++] = (box){{{1.5, 12, 12}}, {{1.5, 1, 1e-6}}};
    add_light(&it, GOBO_SCENE_DIRECTIONAL, (vector){{0.01, 1.2, 1}});
    check_shadows(&it);
    rig_set("shadows.two_sided=false");
    it.box_count--;
    check_shadows(&it);
}

/* The view moves by whole pixels, which are not whole texels. */
static void edges_stay_put_as_the_view_moves(void)
{
    enum {
        STEP = 7
    };
    static float first[SIDE * SIDE * 4];
    stage on = stage_start(SHADOWED, SIDE);
    gobo_scene_id material = stage_material(on, .roughness = 1);
    stage_node(on, .mesh = stage_square(on, material), .transform.scale = {2000, 2000, 1});
    stage_node(on, .mesh = stage_cube(on, material),
               .transform = {{60, 60, 20}, {0, 0, 0.2f, 0.98f}, {15, 15, 5}});
    stage_light(on, (gobo_scene_light){.intensity = 3}, (double[]){1, 1, 1}, (double[3]){0});
    rig_set("shadows.distance=150");
    memcpy(first, rig_render(1, 0), sizeof first);
    RIG_OK(gobo_renderer_set_view(on.renderer,
                                  GOBO_DESC(gobo_view, .eye = {64 + STEP, 64, 100},
                                            .target = {64 + STEP, 64, 0}, .half_height = 64,
                                            .near_plane = 1, .far_plane = 200),
                                  RIG_ERROR));
    rig_render(1, 0);
    float most = 0;
    int dark = 0;
    for (uint32_t y = 0; y < SIDE; y++) {
        for (uint32_t x = STEP; x < SIDE; x++) {
            most = fmaxf(most, fabsf(rig_pixel(x - STEP, y)[0] - first[4 * (y * SIDE + x)]));
            dark += rig_pixel(x, y)[0] == 0;
        }
    }
    CU_ASSERT(dark > 200);
    CHECK_NEAR(most, 0, 0.01);
}

TEST_MAIN(TEST(the_sun), TEST(a_low_sun_and_one_overhead), TEST(cascades_are_sharp_near_and_far),
          TEST(cascades_reach_all_depths), TEST(a_small_thing_on_a_huge_ground),
          TEST(small_things_far_apart_on_a_huge_ground), TEST(a_spot),
          TEST(a_point_light_in_all_six_directions), TEST(all_kinds_at_once_among_many_objects),
          TEST(maps_are_kept_until_something_changes), TEST(masks_cut_holes_in_shadows),
          TEST(backs_stop_sunlight_if_two_sided), TEST(edges_stay_put_as_the_view_moves))
