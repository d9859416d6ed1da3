/* Scenes of black boxes in air, and a brute-force solution of the scattering integral for them. */
#ifndef GOBO_TESTS_AIR_REFERENCE_H
#define GOBO_TESTS_AIR_REFERENCE_H

#include "rig.h"

enum {
    AIR_MOST_BOXES = 8,
    AIR_MOST_LIGHTS = 40
};

typedef struct air_box {
    double low[3], high[3];
} air_box;

typedef struct air_light {
    uint32_t type; /* GOBO_SCENE_* */
    float intensity, range;
    double position[3], direction[3];
} air_light;

/* The lists end at a flat box and at a dark light. Lights are white. */
typedef struct air_case {
    uint32_t width, height;
    air_box boxes[AIR_MOST_BOXES];
    air_light lights[AIR_MOST_LIGHTS];
    gobo_view view;
    double scattering, extinction[3], anisotropy, max_distance;
    double ambient, height_falloff;
} air_case;

/* An eye over a floor, in thin air with no light. */
air_case air_plain(void);
/* The same under four beams and a sun. */
air_case air_under_beams(void);
/* An eye at the origin that looks along -Z at nothing yet, with the sun 120 degrees from there. */
air_case air_facing_a_wall(void);

/* Starts the rig with a graph whose task "air" uses `method`. */
gobo_renderer *air_start(const air_case *setup, const char *method);
void air_add_box(gobo_renderer *renderer, const air_box *box, const gobo_scene_material *material);
void air_place_light(gobo_renderer *renderer, const air_case *setup, uint32_t index);

/* The unit direction of the ray through a pixel. */
void air_ray(const air_case *setup, uint32_t x, uint32_t y, double origin[3], double direction[3]);
/* The light that is scattered towards a pixel. */
void air_solve(const air_case *setup, uint32_t x, uint32_t y, double rgb[3]);
/* Of the rig's last picture: sum |found - exact| / sum exact. */
double air_error(const air_case *setup);

#endif
