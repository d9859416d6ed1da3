#include "vulkan/frame/engine.h"

#include <cglm/mat4.h>

#include <string.h>

static vec4 *matrix(float *values)
{
    return (vec4 *)values;
}

void gobo_camera_complete(gobo_camera_block *block, const float jitter[2],
                          const gobo_camera_block *last)
{
    vec4 *view = matrix(block->view), *projection = matrix(block->projection);
    glm_mat4_mul(projection, view, matrix(block->steady_view_projection));
    for (int column = 0; column < 4; column++)
        for (int axis = 0; axis < 2; axis++)
            projection[column][axis] += 2 * jitter[axis] * projection[column][3];

    glm_mat4_mul(projection, view, matrix(block->view_projection));
    glm_mat4_inv(view, matrix(block->inverse_view));
    glm_mat4_inv(projection, matrix(block->inverse_projection));
    glm_mat4_mul(matrix(block->inverse_view), matrix(block->inverse_projection),
                 matrix(block->inverse_view_projection));

    block->size = sizeof *block;
    memcpy(block->position, block->inverse_view + 12, sizeof block->position);
    for (int axis = 0; axis < 2; axis++) {
        block->jitter[axis] = jitter[axis];
        block->jitter[2 + axis] = last ? last->jitter[axis] : jitter[axis];
    }
    memcpy(block->previous_view_projection, (last ? last : block)->steady_view_projection,
           sizeof block->previous_view_projection);
}
