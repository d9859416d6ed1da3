/* Modelling for the built-in scene. Every surface is a patch: a grid of points whose normals and
 * UVs, in metres, follow from the points. A repeated row or column makes a crease. */
#ifndef GOBO_APPS_DEMO_SHAPE_H
#define GOBO_APPS_DEMO_SHAPE_H

#include "apps/demo/demo.h"

typedef struct demo_shape {
    demo_builder *builder;
    mat4s transform; /* of the points that are added from now on; it must not mirror */
    gobo_scene_id mesh;
    GOBO_ARRAY(vec3s) positions, normals;
    GOBO_ARRAY(vec2s) uvs;
    GOBO_ARRAY(uint32_t) indices;
} demo_shape;

/* A section's or an outline's points. */
typedef struct demo_line {
    const vec2s *points;
    int count;
} demo_line;

#define DEMO_LINE(array) ((demo_line){array, DEMO_COUNT(array)})

demo_shape gobo_demo_shape(demo_builder *builder);
/* Sets the transform: a turn about an axis, and then a move. */
void gobo_demo_pose(demo_shape *shape, vec3s at, float angle, vec3s axis);
/* Gives a material to everything that was added since the last call. */
void gobo_demo_paint(demo_shape *shape, gobo_scene_id material);
/* Frees the shape, and returns its mesh. */
gobo_scene_id gobo_demo_finish(demo_shape *shape);

void gobo_demo_point(demo_shape *shape, vec3s point);
/* Joins the points added since the last patch. From the front, a row runs to the right and the
 * next one lies above it. */
void gobo_demo_patch(demo_shape *shape, int columns);
/* Likewise for a flat patch, whose UVs follow its place so that neighbours' textures meet. */
void gobo_demo_panel(demo_shape *shape, int columns);

void gobo_demo_box(demo_shape *shape, vec3s low, vec3s high);
/* Turns an outline of radii and heights about Y. */
void gobo_demo_lathe(demo_shape *shape, demo_line outline, int segments);
void gobo_demo_ball(demo_shape *shape, float radius, int segments);
/* Draws a section along a path in the XY plane. The section runs counter-clockwise, with its x to
 * the path's left and its y along Z, and is scaled by `size`. */
void gobo_demo_sweep(demo_shape *shape, demo_line path, demo_line section, vec2s size);
void gobo_demo_ring(demo_shape *shape, vec2s centre, float radius, int segments, demo_line section,
                    vec2s size);

#endif
