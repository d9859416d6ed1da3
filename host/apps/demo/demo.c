/* Puts the built-in scene together, with its camera and its moving sun. */
#include "apps/demo/demo.h"

#include <stdlib.h>

/* The sun starts low behind the left wall, and swings to and fro. In radians and seconds. */
#define SUN_AZIMUTH 0.76
#define SUN_ELEVATION 0.505
#define SUN_SWING 0.16
#define SUN_PERIOD 60.0

typedef struct moving_nodes {
    gobo_scene_id sun, rings;
    double time; /* that they are posed for */
} moving_nodes;

gobo_scene_id gobo_demo_place(demo_builder *builder, gobo_scene_id mesh, vec3s at, float turn)
{
    return DEMO_ADD(builder, gobo_scene_add_node,
                    DEMO_NEW(gobo_scene_node, .mesh = mesh,
                             .transform = {.translation = {at.x, at.y, at.z},
                                           .rotation = {0, sinf(turn / 2), 0, cosf(turn / 2)}}));
}

/* Setting a transform fails only if the program has removed the node, which then stays gone. */
static void animate(void *user, gobo_scene *scene, double time)
{
    moving_nodes *nodes = user;
    /* While nothing is touched, shadow maps are kept and the air's history settles. */
    if (time == nodes->time)
        return;
    nodes->time = time;
    double phase = 2 * GLM_PI * time / SUN_PERIOD;
    double azimuth = SUN_AZIMUTH + SUN_SWING * sin(phase),
           elevation = SUN_ELEVATION + 0.4 * SUN_SWING * sin(phase);
    const double origin[3] = {0}, ahead[3] = {sin(azimuth), -tan(elevation), cos(azimuth)};
    gobo_scene_transform sun = gobo_scene_look_at(origin, ahead);
    gobo_scene_set_transform(scene, nodes->sun, &sun, NULL);

    double half_turn = phase + 0.45;
    gobo_scene_transform rings = {.rotation = {0, (float)sin(half_turn), 0, (float)cos(half_turn)}};
    gobo_scene_set_transform(scene, nodes->rings, &rings, NULL);
}

static gobo_scene_id add_sun(demo_builder *builder)
{
    gobo_scene_id light = DEMO_ADD(
        builder, gobo_scene_add_light,
        DEMO_NEW(gobo_scene_light, .name = "sun", .color = {1, 0.9f, 0.78f}, .intensity = 70));
    return DEMO_ADD(builder, gobo_scene_add_node,
                    DEMO_NEW(gobo_scene_node, .name = "sun", .light = light));
}

static void add_camera(demo_builder *builder)
{
    const double eye[3] = {2.6, 1.5, 25.2}, target[3] = {-3.3, 3.9, 12};
    gobo_scene_id camera =
        DEMO_ADD(builder, gobo_scene_add_camera,
                 DEMO_NEW(gobo_scene_camera, .name = "nave", .fov = glm_rad(54)));
    DEMO_ADD(
        builder, gobo_scene_add_node,
        DEMO_NEW(gobo_scene_node, .camera = camera, .transform = gobo_scene_look_at(eye, target)));
}

gobo_scene *gobo_scene_demo(gobo_error *error)
{
    moving_nodes *nodes = malloc(sizeof *nodes);
    if (!nodes) {
        gobo_error_memory(error);
        return NULL;
    }
    demo_builder builder = {.scene = gobo_scene_create(error), .error = error};
    builder.failed = !builder.scene;
    gobo_demo_add_materials(&builder);
    gobo_demo_add_hall(&builder);
    nodes->rings = gobo_demo_add_furnishings(&builder);
    nodes->time = NAN;
    nodes->sun = add_sun(&builder);
    add_camera(&builder);
    if (builder.failed) {
        gobo_scene_release(builder.scene);
        free(nodes);
        return NULL;
    }
    gobo_scene_set_animate(builder.scene, animate, free, nodes);
    gobo_scene_set_time(builder.scene, 0);
    return builder.scene;
}
