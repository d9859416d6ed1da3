/* What stands and hangs in the hall: an armillary sphere, orbs, banners and coloured lanterns. */
#include "apps/demo/shape.h"

#define UP demo_xyz(0, 1, 0)
#define SIDEWAYS demo_xyz(1, 0, 0)
#define FORWARD demo_xyz(0, 0, 1)
#define STANDING 0.44f /* the height of a lantern's light when it stands on the floor */

/* A flat band with sharp edges, and a round wire. */
static const vec2s band[] = {{{1, -1}},  {{1, 1}},   {{1, 1}},  {{-1, 1}}, {{-1, 1}},
                             {{-1, -1}}, {{-1, -1}}, {{1, -1}}, {{1, -1}}};
static const vec2s wire[] = {{{1, 0}}, {{0, 1}}, {{-1, 0}}, {{0, -1}}, {{1, 0}}};

typedef struct lamp {
    const char *name;
    vec3s at, color;
    float candela;
} lamp;

/* The glass glows, and lets out the light of the lamp inside. */
static void add_globe(demo_builder *builder, gobo_scene_id parent, const lamp *light, float radius)
{
    const float nits = 2, range = 5;
    vec3s color = light->color, glow = glms_vec3_scale(color, nits);
    demo_shape shape = gobo_demo_shape(builder);
    gobo_demo_ball(&shape, radius, 32);
    gobo_demo_paint(&shape,
                    DEMO_ADD(builder, gobo_scene_add_material,
                             DEMO_NEW(gobo_scene_material, .name = light->name, .transmission = 1,
                                      .roughness = 0.2f, .emissive = {glow.x, glow.y, glow.z})));
    gobo_scene_id source =
        DEMO_ADD(builder, gobo_scene_add_light,
                 DEMO_NEW(gobo_scene_light, .name = light->name, .type = GOBO_SCENE_POINT,
                          .color = {color.x, color.y, color.z}, .intensity = light->candela,
                          .range = range));
    gobo_scene_id mesh = gobo_demo_finish(&shape);
    DEMO_ADD(builder, gobo_scene_add_node,
             DEMO_NEW(gobo_scene_node, .parent = parent, .mesh = mesh, .light = source));
}

/* One metre high. */
static void add_pedestal(demo_shape *shape)
{
    static const vec2s outline[] = {
        {{0.50f, 0}},     {{0.50f, 0.1f}},  {{0.50f, 0.1f}}, {{0.43f, 0.11f}}, {{0.43f, 0.11f}},
        {{0.44f, 0.17f}}, {{0.37f, 0.21f}}, {{0.30f, 0.3f}}, {{0.27f, 0.5f}},  {{0.28f, 0.74f}},
        {{0.33f, 0.84f}}, {{0.41f, 0.9f}},  {{0.41f, 0.9f}}, {{0.43f, 0.92f}}, {{0.43f, 0.98f}},
        {{0.41f, 1}},     {{0.41f, 1}},     {{0, 1}}};
    gobo_demo_lathe(shape, DEMO_LINE(outline), 32);
    gobo_demo_paint(shape, shape->builder->materials[DEMO_LIMESTONE]);
}

static void add_hoop(demo_shape *shape, float radius, float width, float depth)
{
    gobo_demo_ring(shape, glms_vec2_zero(), radius, 56, DEMO_LINE(band), (vec2s){{width, depth}});
}

static gobo_scene_id make_rings(demo_builder *builder)
{
    const float radius = 1.0f, tropic = glm_rad(23.4f);
    static const vec2s pivot[] = {
        {{0, 0.9f}}, {{0.02f, 0.95f}}, {{0.02f, 1.3f}}, {{0.05f, 1.36f}}, {{0, 1.62f}}};
    demo_shape shape = gobo_demo_shape(builder);
    for (int i = 0; i < 2; i++) {
        gobo_demo_pose(&shape, glms_vec3_zero(), (float)i * GLM_PIf, FORWARD);
        gobo_demo_lathe(&shape, DEMO_LINE(pivot), 10);
        gobo_demo_pose(&shape, glms_vec3_zero(), (float)i * GLM_PI_2f, UP);
        add_hoop(&shape, radius, 0.03f, 0.018f);
    }
    for (int i = -1; i <= 1; i++) {
        float latitude = 1.6f * tropic * (float)i;
        gobo_demo_pose(&shape, demo_xyz(0, radius * sinf(latitude), 0), GLM_PI_2f, SIDEWAYS);
        add_hoop(&shape, radius * cosf(latitude), 0.014f, 0.025f);
    }
    gobo_demo_pose(&shape, glms_vec3_zero(), GLM_PI_2f - tropic, SIDEWAYS);
    add_hoop(&shape, radius + 0.045f, 0.01f, 0.1f);
    gobo_demo_paint(&shape, builder->materials[DEMO_BRASS]);
    return gobo_demo_finish(&shape);
}

static gobo_scene_id add_armillary(demo_builder *builder, vec3s at)
{
    static const vec2s stem[] = {{{0.3f, 0}},     {{0.28f, 0.04f}}, {{0.12f, 0.1f}},
                                 {{0.06f, 0.2f}}, {{0.11f, 0.28f}}, {{0.05f, 0.36f}},
                                 {{0.07f, 0.45f}}};
    static const vec2s dais[] = {{{1.5f, 0}},     {{1.5f, 0.15f}}, {{1.5f, 0.15f}}, {{1.1f, 0.15f}},
                                 {{1.1f, 0.15f}}, {{1.1f, 0.3f}},  {{1.1f, 0.3f}},  {{0, 0.3f}}};
    const float centre = 2.9f, tilt = 0.5f, scale = 1.12f;
    demo_shape shape = gobo_demo_shape(builder);
    gobo_demo_lathe(&shape, DEMO_LINE(dais), 48);
    shape.transform =
        glms_scale(glms_translate_make(demo_xyz(0, 0.3f, 0)), demo_xyz(1.3f, 1, 1.3f));
    add_pedestal(&shape);
    gobo_demo_pose(&shape, demo_xyz(0, 1.3f, 0), 0, UP);
    gobo_demo_lathe(&shape, DEMO_LINE(stem), 20);
    gobo_demo_pose(&shape, demo_xyz(0, centre, 0), 0, UP);
    add_hoop(&shape, 1.17f, 0.055f, 0.025f);
    gobo_demo_paint(&shape, builder->materials[DEMO_BRASS]);
    gobo_scene_id mesh = gobo_demo_finish(&shape);
    gobo_scene_id stand = DEMO_ADD(
        builder, gobo_scene_add_node,
        DEMO_NEW(gobo_scene_node, .mesh = mesh,
                 .transform = {.translation = {at.x, at.y, at.z}, .scale = {scale, scale, scale}}));

    gobo_scene_id axis =
        DEMO_ADD(builder, gobo_scene_add_node,
                 DEMO_NEW(gobo_scene_node, .parent = stand,
                          .transform = {.translation = {0, centre, 0},
                                        .rotation = {0, 0, -sinf(tilt / 2), cosf(tilt / 2)}}));
    add_globe(builder, axis, &(lamp){"little sun", .color = {{1, 0.55f, 0.18f}}, .candela = 12},
              0.26f);
    gobo_scene_id rings = make_rings(builder);
    return DEMO_ADD(builder, gobo_scene_add_node,
                    DEMO_NEW(gobo_scene_node, .name = "rings", .parent = axis, .mesh = rings));
}

static void add_orb(demo_builder *builder, vec3s at, float radius, int material)
{
    demo_shape shape = gobo_demo_shape(builder);
    add_pedestal(&shape);
    gobo_demo_pose(&shape, demo_xyz(0, 0.99f + radius, 0), 0, UP);
    gobo_demo_ball(&shape, radius, 48);
    gobo_demo_paint(&shape, builder->materials[material]);
    gobo_demo_place(builder, gobo_demo_finish(&shape), at, 0);
}

/* It hangs from a pole that runs from the origin along +X. */
static gobo_scene_id make_banner(demo_builder *builder)
{
    enum {
        COLUMNS = 25,
        ROWS = 7
    };
    static const vec2s pole[] = {{{0.025f, 0}}, {{0.025f, 1.7f}}, {{0.06f, 1.76f}}, {{0, 1.92f}}};
    demo_shape shape = gobo_demo_shape(builder);
    for (int row = 0; row < ROWS; row++) {
        for (int column = 0; column < COLUMNS; column++) {
            float u = (float)column / (COLUMNS - 1), down = 1 - (float)row / (ROWS - 1);
            float length = 3.1f - 0.5f * fabsf(2 * u - 1);
            float fold = (0.01f + 0.05f * down) * sinf(17 * u + 2.5f * down + 2 * sinf(6 * u));
            gobo_demo_point(&shape, demo_xyz(0.6f + 1.05f * u, -length * down, fold));
        }
    }
    gobo_demo_patch(&shape, COLUMNS);
    gobo_demo_paint(&shape, builder->materials[DEMO_VELVET]);
    gobo_demo_pose(&shape, glms_vec3_zero(), -GLM_PI_2f, FORWARD);
    gobo_demo_lathe(&shape, DEMO_LINE(pole), 8);
    gobo_demo_paint(&shape, builder->materials[DEMO_BRASS]);
    return gobo_demo_finish(&shape);
}

static void add_lantern(demo_builder *builder, const lamp *light)
{
    static const vec2s cap[] = {{{0, 0.24f}},     {{0.15f, 0.24f}}, {{0.15f, 0.24f}},
                                {{0.11f, 0.31f}}, {{0.04f, 0.37f}}, {{0.05f, 0.43f}},
                                {{0, 0.5f}}};
    static const vec2s drop[] = {
        {{0, -0.44f}}, {{0.035f, -0.37f}}, {{0.015f, -0.32f}}, {{0.06f, -0.27f}}, {{0, -0.27f}}};
    static const vec2s foot[] = {{{0.17f, -STANDING}}, {{0.15f, -0.4f}},  {{0.04f, -0.36f}},
                                 {{0.03f, -0.31f}},    {{0.07f, -0.27f}}, {{0, -0.27f}}};
    const vec2s chain[] = {{{0.011f, 0.45f}}, {{0.011f, DEMO_SPRING + DEMO_RISE - light->at.y}}};

    demo_shape shape = gobo_demo_shape(builder);
    gobo_demo_lathe(&shape, DEMO_LINE(cap), 16);
    if (light->at.y > STANDING) {
        gobo_demo_lathe(&shape, DEMO_LINE(drop), 10);
        gobo_demo_lathe(&shape, DEMO_LINE(chain), 5);
    } else {
        gobo_demo_lathe(&shape, DEMO_LINE(foot), 16);
    }
    for (int i = 0; i < 3; i++) {
        gobo_demo_pose(&shape, glms_vec3_zero(), GLM_PIf * (float)i / 3, UP);
        gobo_demo_ring(&shape, glms_vec2_zero(), 0.28f, 20, DEMO_LINE(wire),
                       (vec2s){{0.012f, 0.016f}});
    }
    gobo_demo_paint(&shape, builder->materials[DEMO_BRASS]);
    add_globe(builder, gobo_demo_place(builder, gobo_demo_finish(&shape), light->at, 0.3f), light,
              0.21f);
}

gobo_scene_id gobo_demo_add_furnishings(demo_builder *builder)
{
    static const lamp lanterns[] = {
        {"amber", {{1.5f, STANDING, 18.5f}}, {{1, 0.42f, 0.1f}}, 9},
        {"teal", {{2.95f, 4.2f, 19.4f}}, {{0.04f, 0.5f, 1}}, 13},
        {"rose", {{3.1f, 4.3f, 11.25f}}, {{1, 0.08f, 0.25f}}, 14},
        {"violet", {{-1.3f, 7.6f, 11.25f}}, {{0.25f, 0.2f, 1}}, 16},
    };
    for (int i = 0; i < DEMO_COUNT(lanterns); i++)
        add_lantern(builder, &lanterns[i]);

    gobo_scene_id banner = make_banner(builder);
    for (int bay = 1; bay < DEMO_BAYS - 2; bay++) {
        float z = (float)bay * DEMO_BAY, y = DEMO_SPRING - 0.17f;
        gobo_demo_place(builder, banner, demo_xyz(-DEMO_NAVE, y, z), 0);
    }
    add_orb(builder, demo_xyz(-2.3f, 0, 20.2f), 0.36f, DEMO_SILVER);
    add_orb(builder, demo_xyz(2.9f, 0, 19.3f), 0.36f, DEMO_LACQUER);
    return add_armillary(builder, demo_xyz(0, 0, 15.75f));
}
