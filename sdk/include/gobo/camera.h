/* Making cameras for a command table's set_camera. Nothing here is ABI.
 *
 * Each function changes only what set_camera reads: view, projection, orthographic and the planes.
 * A plane is (a, b, c, d) in the world, and its front is where ax + by + cz + d is positive. */
#ifndef GOBO_CAMERA_H
#define GOBO_CAMERA_H

#include <gobo/blocks.h>

#include <math.h>
#include <string.h>

static inline float gobo_dot3(const float a[3], const float b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* The unit vector along the cross product of a and b. False, and zeros, if they are parallel. */
static inline int gobo_unit_cross(const float a[3], const float b[3], float out[3])
{
    for (int i = 0; i < 3; i++)
        out[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
    float length = sqrtf(gobo_dot3(out, out));
    int has_direction = length > 1e-6f * sqrtf(gobo_dot3(a, a) * gobo_dot3(b, b));
    for (int i = 0; i < 3; i++)
        out[i] = has_direction ? out[i] / length : 0;
    return has_direction;
}

/* Puts the camera at `eye`, looking at `target`, which must differ from it. Where it looks along
 * `up`, or `up` is NULL and it looks along Y, the top of the picture is towards -Z or +X. */
static inline void gobo_camera_look_at(gobo_camera_block *camera, const float eye[3],
                                       const float target[3], const float up[3])
{
    static const float y[3] = {0, 1, 0}, minus_z[3] = {0, 0, -1}, x[3] = {1, 0, 0};
    const float back[3] = {eye[0] - target[0], eye[1] - target[1], eye[2] - target[2]};
    float axes[3][3];
    if (!gobo_unit_cross(up ? up : y, back, axes[0]) && !gobo_unit_cross(minus_z, back, axes[0]))
        gobo_unit_cross(x, back, axes[0]);
    gobo_unit_cross(back, axes[0], axes[1]);
    gobo_unit_cross(axes[0], axes[1], axes[2]);
    memset(camera->view, 0, sizeof camera->view);
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++)
            camera->view[4 * column + row] = axes[row][column];
        camera->view[12 + row] = -gobo_dot3(axes[row], eye);
    }
    camera->view[15] = 1;
}

/* A lens with a vertical field of view in radians, and no far plane. */
static inline void gobo_camera_perspective(gobo_camera_block *camera, float fov, float aspect,
                                           float near_plane)
{
    float focal = 1 / tanf(fov / 2), *projection = camera->projection;
    memset(projection, 0, sizeof camera->projection);
    projection[0] = focal / aspect;
    projection[5] = -focal;
    projection[11] = -1;
    projection[14] = near_plane;
    camera->orthographic = 0;
    camera->near_plane = near_plane;
    camera->far_plane = 0;
}

/* Shifts the camera's picture by that much in UV. */
static inline void gobo_camera_shift(gobo_camera_block *camera, float u, float v)
{
    for (float *column = camera->projection; column < camera->projection + 16; column += 4) {
        column[0] += 2 * u * column[3];
        column[1] += 2 * v * column[3];
    }
}

/* A camera without its jitter, for what is drawn after anti-aliasing. */
static inline gobo_camera_block gobo_camera_steady(const gobo_camera_block *view)
{
    gobo_camera_block camera = *view;
    gobo_camera_shift(&camera, -view->jitter[0], -view->jitter[1]);
    return camera;
}

/* Moves the camera to its image in a mirror, whose plane has a unit normal. Its picture has left
 * and right swapped, so that front faces stay front faces: a point of the mirror at (u, v) in the
 * first camera's picture is at (1 - u, v) in this one's. */
static inline void gobo_camera_reflect(gobo_camera_block *camera, const float plane[4])
{
    float *view = camera->view;
    for (int row = 0; row < 3; row++) {
        const float axis[3] = {view[row], view[4 + row], view[8 + row]};
        float along = 2 * gobo_dot3(axis, plane), sign = row ? 1.0f : -1.0f;
        for (int column = 0; column < 4; column++)
            view[4 * column + row] = sign * (view[4 * column + row] - along * plane[column]);
    }
    camera->projection[8] = -camera->projection[8];
    camera->projection[12] = -camera->projection[12];
}

/* Makes a plane the camera's near plane, so that nothing behind it is drawn, and culling drops
 * what lies wholly behind it (Lengyel, "Oblique View Frustum Depth Projection and Clipping", 2005).
 * The camera must be behind the plane; if it is not, or sees nothing of its front, this changes
 * nothing and returns 0. Depth then no longer tells distance alone: use gobo_view_position. */
static inline int gobo_camera_clip(gobo_camera_block *camera, const float plane[4])
{
    const float *view = camera->view;
    float *projection = camera->projection, seen[4]; /* the plane, in the camera's space */
    for (int row = 0; row < 3; row++)
        seen[row] = view[row] * plane[0] + view[4 + row] * plane[1] + view[8 + row] * plane[2];
    seen[3] = plane[3] - gobo_dot3(seen, &view[12]);

    /* How far in front of the plane the furthest corner of the view is, for each unit of its w. */
    const float *shift = &projection[camera->orthographic ? 12 : 8];
    float sign = camera->orthographic ? -1.0f : 1.0f;
    float furthest = camera->orthographic ? seen[3] - seen[2] * camera->far_plane : -seen[2];
    for (int axis = 0; axis < 2; axis++) {
        float slope = seen[axis] / projection[5 * axis];
        furthest += fabsf(slope) + sign * shift[axis] * slope;
    }
    if (!(furthest > 0) || (!camera->orthographic && seen[3] >= 0))
        return 0;
    for (int column = 0; column < 4; column++)
        projection[4 * column + 2] = projection[4 * column + 3] - seen[column] / furthest;
    return 1;
}

#endif
