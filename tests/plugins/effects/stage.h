/* Small pictures and scenes to try an effect on. The effect's task is always named "fx". */
#ifndef GOBO_TESTS_EFFECTS_STAGE_H
#define GOBO_TESTS_EFFECTS_STAGE_H

#include "rig.h"

#include <math.h>

#define PI 3.14159265358979323846

enum {
    STAGE_MOST_PIXELS = 256 * 256
};

typedef struct picture {
    uint32_t width, height;
    float pixels[STAGE_MOST_PIXELS][4];
} picture;

/* Opaque, and grey all over. */
void picture_fill(picture *p, uint32_t width, uint32_t height, float grey);
void picture_set(picture *p, uint32_t x, uint32_t y, float red, float green, float blue);
/* Copies the latest frame, which must have that size. */
void picture_grab(picture *p, uint32_t width, uint32_t height);
/* The largest and the mean difference from the latest frame, over colour and alpha. */
double picture_worst_difference(const picture *p);
double picture_mean_difference(const picture *p);

/* The latest frame's red above `background`, as a distribution over pixel centres. */
typedef struct moments {
    double sum, mean[2], variance[2];
} moments;

moments stage_moments(uint32_t width, uint32_t height, double background);

/* The effect alone, on the graph texture "picture". */
void stage_picture(const char *type, const picture *p);
void stage_replace_picture(const picture *p);

/* The effect on an empty scene over black, seen from the origin along -Z. A unit at a distance of
 * one spans the picture's height. */
gobo_renderer *stage_scene(const char *type, uint32_t width, uint32_t height);
void stage_look(const double eye[3], const double target[3]);
/* Adds the parallelogram centre +- u +- v, which faces u x v, and returns its node. */
gobo_scene_id stage_quad(const float centre[3], const float u[3], const float v[3],
                         gobo_scene_material material);
/* One that faces the camera and glows grey. */
gobo_scene_id stage_card(float x, float y, float z, float half_width, float half_height,
                         float grey);
void stage_move(gobo_scene_id node, double x, double y, double turn_about_z);
gobo_scene *stage_current_scene(void);
gobo_renderer *stage_renderer(void);

#define XYZ(x, y, z) ((const float[]){x, y, z})
#define POINT(x, y, z) ((const double[]){x, y, z})

double to_srgb(double linear);
double from_srgb(double encoded);

#endif
