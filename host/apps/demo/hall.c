/* The architecture: a nave and two aisles of one height, under rib vaults. */
#include "apps/demo/shape.h"

#define ARCH_STEPS 10 /* on each side of the point */
#define ARCH_POINTS (2 * ARCH_STEPS + 1)
#define EQUILATERAL 1.732f /* such an arch's rise over half of its span */
#define THICKNESS 0.5f
#define TOP (DEMO_SPRING + DEMO_RISE + 0.3f)
#define AISLE (DEMO_WALL - DEMO_NAVE)
#define LENGTH (DEMO_BAYS * DEMO_BAY)
#define SUNNY_BAYS 4 /* beams from nearer windows would veil the camera */
#define UP demo_xyz(0, 1, 0)

static const vec2s lozenge[] = {{{1, 0}},       {{0.35f, 1}},  {{-0.35f, 1}}, {{-1, 0}},
                                {{-0.35f, -1}}, {{0.35f, -1}}, {{1, 0}}};
/* A roll between two hollows, as it hangs under a vault. */
static const vec2s rib[] = {{{0.4f, 1}},      {{-0.4f, 1}},  {{-0.4f, 1}},      {{-0.5f, 0.45f}},
                            {{-0.85f, 0.5f}}, {{-1.15f, 0}}, {{-0.85f, -0.5f}}, {{-0.5f, -0.45f}},
                            {{-0.4f, -1}},    {{-0.4f, -1}}, {{0.4f, -1}}};

/* A point of a pointed arch that runs from (-1, 0) through (0, 1) to (1, 0). */
static vec2s arch_point(int index)
{
    int from_foot = index <= ARCH_STEPS ? index : 2 * ARCH_STEPS - index;
    float angle = GLM_PIf / 3 * (float)from_foot / ARCH_STEPS, x = 2 * cosf(angle) - 1;
    return (vec2s){{index <= ARCH_STEPS ? -x : x, sinf(angle) / sinf(GLM_PIf / 3)}};
}

typedef struct arch {
    float centre, half_span, foot, spring, rise;
} arch;

/* From left to right, with straight legs if the foot is below the spring. */
static demo_line trace_arch(arch of, vec2s points[ARCH_POINTS + 2])
{
    int count = 0;
    if (of.foot < of.spring)
        points[count++] = (vec2s){{of.centre - of.half_span, of.foot}};
    for (int i = 0; i < ARCH_POINTS; i++) {
        vec2s unit = arch_point(i);
        points[count++] =
            (vec2s){{of.centre + unit.x * of.half_span, of.spring + unit.y * of.rise}};
    }
    if (of.foot < of.spring)
        points[count++] = (vec2s){{of.centre + of.half_span, of.foot}};
    return (demo_line){points, count};
}

static void add_arch(demo_shape *shape, arch of, demo_line section, float width, float depth)
{
    vec2s points[ARCH_POINTS + 2];
    gobo_demo_sweep(shape, trace_arch(of, points), section, (vec2s){{width, depth}});
}

/* ---- Columns ---- */

static void add_fluted_shaft(demo_shape *shape, float bottom, float top)
{
    enum {
        FLUTES = 16,
        STEPS = 5,
        ROWS = 3
    };
    /* Each flute starts and ends on an edge of its own, which keeps the edges sharp. */
    for (int row = 0; row < ROWS; row++) {
        float along = (float)row / (ROWS - 1), radius = 0.46f - 0.07f * along * along;
        for (int i = 0; i < FLUTES * STEPS; i++) {
            int flute = i / STEPS;
            float across = (float)(i % STEPS) / (STEPS - 1);
            float angle = DEMO_TURN * ((float)flute + across) / FLUTES;
            float hollowed = radius * (1 - 0.085f * sinf(GLM_PIf * across));
            gobo_demo_point(shape, demo_xyz(hollowed * sinf(angle), glm_lerp(bottom, top, along),
                                            hollowed * cosf(angle)));
        }
    }
    gobo_demo_patch(shape, FLUTES * STEPS);
}

static gobo_scene_id make_column(demo_builder *builder)
{
    static const vec2s base[] = {{{0.60f, 0.42f}}, {{0.66f, 0.47f}}, {{0.66f, 0.54f}},
                                 {{0.58f, 0.60f}}, {{0.58f, 0.60f}}, {{0.52f, 0.64f}},
                                 {{0.53f, 0.71f}}, {{0.53f, 0.71f}}, {{0.57f, 0.75f}},
                                 {{0.55f, 0.81f}}, {{0.40f, 0.86f}}};
    static const vec2s capital[] = {{{0.34f, -1.02f}}, {{0.44f, -0.99f}}, {{0.45f, -0.93f}},
                                    {{0.39f, -0.89f}}, {{0.39f, -0.89f}}, {{0.41f, -0.66f}},
                                    {{0.48f, -0.47f}}, {{0.60f, -0.34f}}, {{0.60f, -0.34f}},
                                    {{0.62f, -0.28f}}, {{0.56f, -0.22f}}};
    demo_shape shape = gobo_demo_shape(builder);
    gobo_demo_box(&shape, demo_xyz(-0.76f, 0, -0.76f), demo_xyz(0.76f, 0.14f, 0.76f));
    gobo_demo_box(&shape, demo_xyz(-0.68f, 0.14f, -0.68f), demo_xyz(0.68f, 0.42f, 0.68f));
    gobo_demo_lathe(&shape, DEMO_LINE(base), 28);
    add_fluted_shaft(&shape, 0.8f, DEMO_SPRING - 0.95f);
    gobo_demo_pose(&shape, demo_xyz(0, DEMO_SPRING, 0), 0, UP);
    gobo_demo_lathe(&shape, DEMO_LINE(capital), 20);
    gobo_demo_box(&shape, demo_xyz(-0.6f, -0.23f, -0.6f), demo_xyz(0.6f, -0.1f, 0.6f));
    gobo_demo_box(&shape, demo_xyz(-0.66f, -0.1f, -0.66f), demo_xyz(0.66f, 0, 0.66f));
    gobo_demo_paint(&shape, builder->materials[DEMO_LIMESTONE]);
    return gobo_demo_finish(&shape);
}

/* ---- Vaults ---- */

/* A quarter of a vault: the part of a tunnel along Z that lies between the two diagonals. */
static void add_web(demo_shape *shape, float half_span, float half_length)
{
    for (int side = 0; side < 2; side++) {
        for (int step = 0; step <= ARCH_STEPS; step++) {
            vec2s unit = arch_point(side ? 2 * ARCH_STEPS - step : step);
            vec3s edge =
                demo_xyz(unit.x * half_span, DEMO_SPRING + unit.y * DEMO_RISE, half_length);
            vec3s groin = demo_xyz(edge.x, edge.y, fabsf(unit.x) * half_length);
            gobo_demo_point(shape, side ? groin : edge);
            gobo_demo_point(shape, side ? edge : groin);
        }
        uint32_t first = shape->uvs.count;
        gobo_demo_patch(shape, 2);
        /* Courses run level, and joints straight up from the edge. */
        for (uint32_t i = first; i + 1 < shape->uvs.count; i += 2) {
            vec2s *pair = &shape->uvs.items[i];
            pair[!side].y = pair[side].y;
            pair[!side].x = pair[1].x;
            pair[side].x = 0;
        }
    }
}

static gobo_scene_id make_vault(demo_builder *builder, float half_width)
{
    const float half_bay = DEMO_BAY / 2;
    arch across = {0, half_width, DEMO_SPRING, DEMO_SPRING, DEMO_RISE}, along = across,
         diagonal = across;
    along.half_span = half_bay;
    diagonal.half_span = hypotf(half_width, half_bay);

    demo_shape shape = gobo_demo_shape(builder);
    for (int quarter = 0; quarter < 4; quarter++) {
        gobo_demo_pose(&shape, glms_vec3_zero(), (float)quarter * GLM_PI_2f, UP);
        add_web(&shape, quarter % 2 ? half_bay : half_width, quarter % 2 ? half_width : half_bay);
    }
    gobo_demo_paint(&shape, builder->materials[DEMO_ASHLAR]);

    /* Each vault has its half of the arches that it shares with its neighbours. */
    for (int side = 0; side < 2; side++) {
        float sign = side ? 1.0f : -1.0f;
        gobo_demo_pose(&shape, demo_xyz(0, 0, sign * (half_bay - 0.11f)), 0, UP);
        add_arch(&shape, across, DEMO_LINE(rib), 0.26f, 0.13f);
        gobo_demo_pose(&shape, demo_xyz(sign * (half_width - 0.14f), 0, 0), GLM_PI_2f, UP);
        add_arch(&shape, along, DEMO_LINE(rib), 0.32f, 0.17f);
        gobo_demo_pose(&shape, glms_vec3_zero(), sign * atan2f(half_bay, half_width), UP);
        add_arch(&shape, diagonal, DEMO_LINE(rib), 0.2f, 0.12f);
    }
    gobo_demo_pose(&shape, demo_xyz(0, DEMO_SPRING + DEMO_RISE - 0.12f, 0), 0, UP);
    gobo_demo_ball(&shape, 0.3f, 10);
    gobo_demo_paint(&shape, builder->materials[DEMO_LIMESTONE]);
    return gobo_demo_finish(&shape);
}

/* ---- Walls, which stand in the XY plane and face +Z ---- */

static void add_masonry(demo_shape *shape, float half_width, arch window)
{
    const float z = THICKNESS / 2;
    gobo_demo_box(shape, demo_xyz(-half_width, 0, -z), demo_xyz(-window.half_span, TOP, z));
    gobo_demo_box(shape, demo_xyz(window.half_span, 0, -z), demo_xyz(half_width, TOP, z));
    gobo_demo_box(shape, demo_xyz(-window.half_span, 0, -z),
                  demo_xyz(window.half_span, window.foot, z));
    for (int side = -1; side <= 1; side += 2) {
        for (int i = 0; i < 2 * ARCH_POINTS; i++) {
            vec2s unit = arch_point(i % ARCH_POINTS);
            float y = i < ARCH_POINTS ? window.spring + unit.y * window.rise : TOP;
            gobo_demo_point(shape,
                            demo_xyz((float)side * unit.x * window.half_span, y, (float)side * z));
        }
        gobo_demo_panel(shape, ARCH_POINTS);
    }
}

static void add_rose(demo_shape *shape, vec2s centre, float radius, int petals)
{
    float sine = sinf(GLM_PIf / (float)petals), petal = radius * sine / (1 + sine);
    gobo_demo_ring(shape, centre, radius, 4 * petals + 8, DEMO_LINE(lozenge),
                   (vec2s){{0.09f, 0.13f}});
    for (int i = 0; i < petals; i++) {
        float angle = DEMO_TURN * (float)i / (float)petals;
        vec2s out = {{sinf(angle), cosf(angle)}};
        vec2s at = glms_vec2_add(centre, glms_vec2_scale(out, radius - petal));
        gobo_demo_ring(shape, at, petal, 12, DEMO_LINE(lozenge), (vec2s){{0.04f, 0.08f}});
        if (petals > 6) {
            vec2s spoke[] = {glms_vec2_add(centre, glms_vec2_scale(out, petal)),
                             glms_vec2_add(centre, glms_vec2_scale(out, radius - 2 * petal))};
            gobo_demo_sweep(shape, DEMO_LINE(spoke), DEMO_LINE(lozenge), (vec2s){{0.035f, 0.08f}});
        }
    }
    if (petals > 6)
        gobo_demo_ring(shape, centre, petal, 16, DEMO_LINE(lozenge), (vec2s){{0.05f, 0.1f}});
}

/* A disc whose UVs span its texture. */
static void add_pane(demo_shape *shape, vec2s centre, float radius)
{
    const vec2s outline[] = {{{radius, 0}}, {{0, 0}}};
    gobo_demo_pose(shape, demo_xyz(centre.x, centre.y, 0), GLM_PI_2f, demo_xyz(1, 0, 0));
    gobo_demo_lathe(shape, DEMO_LINE(outline), 32);
    for (uint32_t i = 0; i < shape->uvs.count; i++) {
        vec3s p = shape->positions.items[i];
        shape->uvs.items[i] = (vec2s){
            {0.5f + (p.x - centre.x) / (2 * radius), 0.5f - (p.y - centre.y) / (2 * radius)}};
    }
}

/* Fills the wall's opening. UVs count lancets across, and as many units up from the sill. */
static void add_glazing(demo_shape *shape, arch window, int lights)
{
    float width = 2 * window.half_span / (float)lights;
    for (int i = 0; i < 2 * ARCH_POINTS; i++) {
        vec2s unit = arch_point(i % ARCH_POINTS);
        float y = i < ARCH_POINTS ? window.foot : window.spring + unit.y * window.rise;
        gobo_demo_point(shape, demo_xyz(unit.x * window.half_span, y, -0.03f));
    }
    gobo_demo_patch(shape, ARCH_POINTS);
    for (uint32_t i = 0; i < shape->uvs.count; i++) {
        vec3s p = shape->positions.items[i];
        shape->uvs.items[i] =
            (vec2s){{(p.x + window.half_span) / width, (window.foot - p.y) / width}};
    }
}

/* One window: `lights` lancets in two tiers, under a rose. */
static gobo_scene_id make_wall(demo_builder *builder, float half_width, float half_span, int lights,
                               int glass)
{
    const float sill = 2.9f, crown = DEMO_SPRING + DEMO_RISE - 0.9f;
    arch window = {0, half_span, sill, crown - EQUILATERAL * half_span, EQUILATERAL * half_span};
    demo_shape shape = gobo_demo_shape(builder);
    add_masonry(&shape, half_width, window);
    gobo_demo_paint(&shape, builder->materials[DEMO_ASHLAR]);

    add_arch(&shape, window, DEMO_LINE(lozenge), 0.16f, THICKNESS / 2 + 0.09f);
    gobo_demo_box(&shape, demo_xyz(-half_width, sill - 0.16f, 0),
                  demo_xyz(half_width, sill + 0.02f, 0.38f));
    gobo_demo_box(&shape, demo_xyz(-half_width, 0, 0), demo_xyz(half_width, 0.45f, 0.6f));
    float radius = 0.68f * half_span, half_light = half_span / (float)lights;
    vec2s rose = {{0, window.spring + 0.8f * half_span}};
    float rise = EQUILATERAL * half_light,
          head = rose.y - radius - (lights % 2 ? rise : 0.8f * rise);
    for (int i = 0; i < lights; i++) {
        float x = (float)(2 * i + 1) * half_light - half_span;
        add_arch(&shape, (arch){x, half_light, sill, head, rise}, DEMO_LINE(lozenge), 0.09f, 0.12f);
    }
    add_rose(&shape, rose, radius, lights > 3 ? 12 : 5);
    gobo_demo_paint(&shape, builder->materials[DEMO_LIMESTONE]);

    add_glazing(&shape, window, lights);
    gobo_demo_paint(&shape, builder->materials[glass]);
    if (lights > 3) {
        add_pane(&shape, rose, radius);
        gobo_demo_paint(&shape, builder->materials[DEMO_ROSE_GLASS]);
    }
    return gobo_demo_finish(&shape);
}

static gobo_scene_id make_floor_and_roof(demo_builder *builder)
{
    const float edge = DEMO_WALL + THICKNESS;
    demo_shape shape = gobo_demo_shape(builder);
    gobo_demo_box(&shape, demo_xyz(-edge, -0.3f, -THICKNESS),
                  demo_xyz(edge, 0, LENGTH + THICKNESS));
    gobo_demo_paint(&shape, builder->materials[DEMO_PAVING]);
    gobo_demo_box(&shape, demo_xyz(-edge, TOP - 0.1f, -THICKNESS),
                  demo_xyz(edge, TOP + 0.3f, LENGTH + THICKNESS));
    for (int step = 0; step < 3; step++) {
        float back = 0.45f * (float)step, y = 0.17f * (float)step;
        gobo_demo_box(&shape, demo_xyz(back - 3.2f, y, 0),
                      demo_xyz(3.2f - back, y + 0.17f, 3.6f - back));
    }
    gobo_demo_paint(&shape, builder->materials[DEMO_LIMESTONE]);
    return gobo_demo_finish(&shape);
}

void gobo_demo_add_hall(demo_builder *builder)
{
    gobo_scene_id column = make_column(builder);
    gobo_scene_id nave = make_vault(builder, DEMO_NAVE), aisle = make_vault(builder, AISLE / 2);
    gobo_scene_id sunny_wall = make_wall(builder, DEMO_BAY / 2, 1.15f, 2, DEMO_SUNNY_GLASS);
    gobo_scene_id shady_wall = make_wall(builder, DEMO_BAY / 2, 1.15f, 2, DEMO_LANCET_GLASS);
    gobo_scene_id aisle_end = make_wall(builder, AISLE / 2, 0.8f, 2, DEMO_LANCET_GLASS);
    gobo_scene_id nave_end = make_wall(builder, DEMO_NAVE, 2.7f, 5, DEMO_LANCET_GLASS);
    gobo_demo_place(builder, make_floor_and_roof(builder), glms_vec3_zero(), 0);

    for (int bay = 0; bay < DEMO_BAYS; bay++)
        gobo_demo_place(builder, nave, demo_xyz(0, 0, ((float)bay + 0.5f) * DEMO_BAY), 0);
    for (int side = 0; side < 2; side++) {
        float sign = side ? 1.0f : -1.0f, aisle_x = sign * (DEMO_NAVE + AISLE / 2);
        for (int bay = 0; bay <= DEMO_BAYS; bay++) {
            float z = (float)bay * DEMO_BAY, middle = z + DEMO_BAY / 2;
            gobo_demo_place(builder, column, demo_xyz(sign * DEMO_NAVE, 0, z),
                            (float)bay * GLM_PI_2f);
            gobo_demo_place(builder, column, demo_xyz(sign * DEMO_WALL, 0, z), 0);
            if (bay < DEMO_BAYS) {
                gobo_demo_place(builder, aisle, demo_xyz(aisle_x, 0, middle), 0);
                gobo_demo_place(builder, side || bay >= SUNNY_BAYS ? shady_wall : sunny_wall,
                                demo_xyz(sign * (DEMO_WALL + THICKNESS / 2), 0, middle),
                                -sign * GLM_PI_2f);
            }
        }
        float end = side ? LENGTH + THICKNESS / 2 : -THICKNESS / 2, turn = side ? GLM_PIf : 0;
        gobo_demo_place(builder, nave_end, demo_xyz(0, 0, end), turn);
        gobo_demo_place(builder, aisle_end, demo_xyz(aisle_x, 0, end), turn);
        gobo_demo_place(builder, aisle_end, demo_xyz(-aisle_x, 0, end), turn);
    }
}
