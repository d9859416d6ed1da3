#include "renderer/frame/camera.h"

#include "base/memory.h"
#include "scene/scene.h"

#include <cglm/mat4.h>

#include <math.h>
#include <string.h>

/* Entries of a projection: clip z = z * DEPTH_SCALE + DEPTH_OFFSET, and w = z * W_SCALE + ... */
enum {
    DEPTH_SCALE = 10,
    W_SCALE = 11,
    DEPTH_OFFSET = 14
};

static bool has_inverse(float *matrix)
{
    float determinant = glm_mat4_det((vec4 *)matrix);
    return isfinite(determinant) && determinant != 0;
}

bool gobo_camera_read(const gobo_camera_desc *theirs, gobo_camera_desc *camera, gobo_error *error)
{
    gobo_struct_read(camera, sizeof *camera, theirs);
    if (!has_inverse(camera->view) || !has_inverse(camera->projection))
        return gobo_error_as(error, BAD_VALUE, "the frame's camera: its %s matrix has no inverse",
                             has_inverse(camera->view) ? "projection" : "view");
    if (camera->projection[W_SCALE] > 0)
        return gobo_error_as(error, BAD_VALUE,
                             "the frame's camera: expected it to look along -Z; negate the view's "
                             "third row and the projection's third column");
    return isfinite(camera->jitter[0] + camera->jitter[1]) ||
           gobo_error_as(error, BAD_VALUE, "the frame's camera: its jitter is not finite");
}

gobo_camera_block gobo_camera_from_program(const gobo_camera_desc *camera, gobo_scene *scene)
{
    gobo_camera_block block = {sizeof block, camera->projection[W_SCALE] == 0};
    float *view = block.view, *projection = block.projection;
    memcpy(view, camera->view, sizeof block.view);
    memcpy(projection, camera->projection, sizeof block.projection);

    const gobo_scene_data *data = scene ? gobo_scene_update(scene, NULL) : NULL;
    const double *origin = data ? data->origin : NULL;
    for (int row = 0; origin && row < 3; row++)
        view[12 + row] = (float)(view[12 + row] + view[row] * origin[0] +
                                 view[4 + row] * origin[1] + view[8 + row] * origin[2]);

    /* Depth that grows with distance becomes one less that, so z becomes w - z. */
    if (projection[block.orthographic ? DEPTH_SCALE : DEPTH_OFFSET] < 0)
        for (int at = 2; at < 16; at += 4)
            projection[at] = projection[at + 1] - projection[at];

    float scale = projection[DEPTH_SCALE], offset = projection[DEPTH_OFFSET];
    block.near_plane = block.orthographic ? (offset - 1) / scale : offset / (1 + scale);
    block.far_plane = block.orthographic || scale > 0 ? offset / scale : 0;
    return block;
}

bool gobo_camera_follow_keys(gobo_scene *scene, const gobo_view *view, const gobo_build *build,
                             double time, float aspect, gobo_view *keyed, gobo_error *error)
{
    *keyed = *view;
    if (!build || !build->camera_tracks.count || view->flags & GOBO_VIEW_HOLD)
        return true;
    keyed->orbit = 0;
    if (!gobo_view_resolve(scene, keyed, aspect, keyed, error))
        return false;
    keyed->orbit = view->orbit;
    for (uint32_t i = 0; i < build->camera_tracks.count; i++) {
        const gobo_track *track = &build->camera_tracks.items[i];
        uint32_t param = track->keys->param;
        double numbers[4];
        gobo_track_numbers(track, time, numbers);
        if (param == GOBO_CAMERA_ORBIT) {
            keyed->orbit += numbers[0] * GLM_PI / 180;
        } else if (param == GOBO_CAMERA_FOV) {
            keyed->fov = (float)(numbers[0] * GLM_PI / 180);
            keyed->half_height = 0;
        } else {
            memcpy(param == GOBO_CAMERA_EYE ? keyed->eye : keyed->target, numbers,
                   sizeof keyed->eye);
            memcpy(keyed->up, view->up, sizeof keyed->up); /* not the tilt of a scene's camera */
        }
    }
    return true;
}
