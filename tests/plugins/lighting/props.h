/* Small scenes for the shading tests. Any failure ends the test. */
#ifndef GOBO_TESTS_SHADING_PROPS_H
#define GOBO_TESTS_SHADING_PROPS_H

#include "formulas.h"
#include "rig.h"

typedef struct set {
    gobo_renderer *renderer;
    gobo_scene *scene;
} set;

/* An empty scene, lit and drawn with no shadows, effects or tone curve, by the tasks "environment",
 * "scene", "sky" and "transparent". The view is orthographic, from +Z, over -1 to 1. */
set set_start(uint32_t size, uint32_t samples);
/* The same scene and view with another graph. */
set set_start_with(const char *graph, uint32_t size);

/* At the origin. A `fov` of 0 is orthographic, over -1 to 1. */
void set_look_from(set s, vector eye, double fov);

/* Zero means zero, so this gives glTF's defaults for what the caller does not name. */
gobo_scene_material plain_material(float grey, float metallic, float roughness);
gobo_scene_material unlit_material(float red, float green, float blue, float alpha);

/* Each returns its node. The square faces +Z, with UVs from its top left. */
gobo_scene_id set_add_square(set s, const gobo_scene_material *material, vector centre, float half);
gobo_scene_id set_add_sphere(set s, const gobo_scene_material *material, vector centre,
                             float radius);
gobo_scene_id set_add_light(set s, gobo_scene_light light, vector position, vector target);
gobo_scene_id set_add_texture(set s, uint32_t width, uint32_t height, const uint8_t *rgba);

/* A grey environment image with that radiance in each direction. */
void set_environment(set s, uint32_t width, double (*radiance)(vector direction));

/* How many passes that ran in the latest frame have `part` in their name or their task's. */
uint32_t set_count_passes(set s, const char *part);

static inline void check_color(const float *pixel, double red, double green, double blue)
{
    CHECK_NEAR(pixel[0], red, 0.004);
    CHECK_NEAR(pixel[1], green, 0.004);
    CHECK_NEAR(pixel[2], blue, 0.004);
}

#endif
