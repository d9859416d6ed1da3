/* Scenes of squares and boxes, for the rig's renderer. Any failure ends the test. */
#ifndef GOBO_TESTS_SCENE_STAGE_H
#define GOBO_TESTS_SCENE_STAGE_H

#include "rig.h"

#include <math.h>

/* A graph file with the textures "color" and "depth", whose tasks end with one named "scene". */
#define STAGE_GRAPH(tasks)                                                                         \
    "{'gobo': 1, 'scene_color': 'color', 'scene_depth': 'depth', 'output': 'scene.output',"        \
    " 'textures': {'color': {'format': 'rgba16f', 'meaning': 'color.scene'},"                      \
    "              'depth': {'format': 'd32f', 'meaning': 'depth.screen'}},"                       \
    " 'tasks': [" tasks "]}"
/* The task "scene". `inputs` is empty or starts with a comma. */
#define STAGE_DRAW(inputs)                                                                         \
    "{'name': 'scene', 'type': 'object_renderer',"                                                 \
    " 'inputs': {'target': 'color', 'depth': 'depth'" inputs "}}"

/* A graph file whose output is the velocity of the scene, after those tasks. */
#define STAGE_VELOCITY(tasks)                                                                      \
    "{'gobo': 1, 'output': 'scene.output_velocity', 'tasks': [" tasks ","                          \
    " {'name': 'scene', 'type': 'geometry_renderer', 'params': {'velocity': true}}]}"

typedef struct stage {
    gobo_renderer *renderer;
    gobo_scene *scene; /* the renderer's */
} stage;

/* A square picture of an empty scene. The view looks along -Z, and has a pixel for each unit:
 * x and y run from 0 to `side`, with y upwards. */
stage stage_start(const char *graph, uint32_t side);
/* The pixel of that view which shows the point (x, y). */
const float *stage_pixel(uint32_t side, double x, double y);

#define stage_material(on, ...) stage_add_material(on, GOBO_DESC(gobo_scene_material, __VA_ARGS__))
#define stage_node(on, ...) stage_add_node(on, GOBO_DESC(gobo_scene_node, __VA_ARGS__))
gobo_scene_id stage_add_material(stage on, const gobo_scene_material *material);
gobo_scene_id stage_add_node(stage on, const gobo_scene_node *node);
/* Returns the light's node. */
gobo_scene_id stage_light(stage on, gobo_scene_light light, const double from[3],
                          const double to[3]);
void stage_move(stage on, gobo_scene_id node, gobo_scene_transform transform);

/* Meshes from -1 to 1. The square faces +Z, and has UVs. */
gobo_scene_id stage_square(stage on, gobo_scene_id material);
gobo_scene_id stage_cube(stage on, gobo_scene_id material);

bool stage_pass_ran(stage on, const char *task, const char *pass);

#endif
