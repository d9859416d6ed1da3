/* Where the cameras of shadow maps stand, and what they cover. */
#ifndef SHADOW_MAP_FIT_H
#define SHADOW_MAP_FIT_H

#include <gobo/ext/scene.h>

/* Texels at the edge of a view that only filters read. */
#define FIT_MARGIN 3

typedef struct shadow_lens {
    float view[16], projection[16];
    float near_plane, far_plane;
    float texel; /* its width in the world; with perspective, at a distance of 1 */
    uint32_t orthographic;
} shadow_lens;

/* What stands on a ground that is far larger than itself. */
typedef struct fit_figure {
    uint64_t version; /* of the objects that it was looked for among */
    bool found;
    float min[3], max[3];
} fit_figure;

typedef struct fit_subject {
    const gobo_scene_state *scene;
    const gobo_camera_block *camera;
    const gobo_light *light;
    uint32_t texels;          /* along a side of each view */
    float distance;           /* from the camera, up to which shadows matter; 0: any */
    const fit_figure *figure; /* for cascades */
} fit_subject;

/* Looks again if the objects have changed. */
void fit_find_figure(const gobo_scene_state *scene, fit_figure *figure);
/* Returns how many it made: fewer than `most` where more would be no sharper. */
uint32_t fit_cascades(const fit_subject *subject, uint32_t most, shadow_lens *lenses);
/* One view of a directional light, for every direction around the camera. */
shadow_lens fit_surroundings(const fit_subject *subject);
/* Returns 1 for a spot, or 6 for the faces of a point light. */
uint32_t fit_lamp(const fit_subject *subject, shadow_lens *lenses);
/* How much a lamp's shadows can show in the picture; 0: not at all. */
float fit_importance(const gobo_light *light, const gobo_camera_block *camera);

gobo_camera_block lens_camera(const shadow_lens *lens);
void lens_matrix(const shadow_lens *lens, float matrix[16]);
bool lens_equal(const shadow_lens *a, const shadow_lens *b);

#endif
