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
