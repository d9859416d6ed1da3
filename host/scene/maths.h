/* Boxes and affine transforms, which cglm has neither as rows nor in doubles. */
#ifndef GOBO_SCENE_MATHS_H
#define GOBO_SCENE_MATHS_H

#include "scene/private.h"

#include <float.h>
#include <math.h>

#define GOBO_EMPTY_BOX ((gobo_box){{FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}})
#define GOBO_IDENTITY ((gobo_affine){{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}})

/* Floats can still hold the square of a distance between such coordinates. */
#define GOBO_COORDINATE_LIMIT 1e18f

static inline bool gobo_box_is_empty(const gobo_box *box)
{
    return box->min[0] > box->max[0];
}

static inline void gobo_box_add_point(gobo_box *box, const float point[3])
{
    for (int i = 0; i < 3; i++) {
        box->min[i] = GOBO_MIN(box->min[i], point[i]);
        box->max[i] = GOBO_MAX(box->max[i], point[i]);
    }
}

static inline void gobo_box_add_box(gobo_box *box, const gobo_box *other)
{
    for (int i = 0; i < 3; i++) {
        box->min[i] = GOBO_MIN(box->min[i], other->min[i]);
        box->max[i] = GOBO_MAX(box->max[i], other->max[i]);
    }
}

/* Gives the centre and returns half the diagonal; all zero for an empty box. */
static inline double gobo_box_sphere(const gobo_box *box, double centre[3])
{
    double squared = 0;
    for (int i = 0; i < 3; i++) {
        double low = box->min[i], high = box->max[i];
        centre[i] = (low + high) / 2;
        squared += low < high ? (high - low) * (high - low) : 0;
    }
    return sqrt(squared) / 2;
}

/* Arvo, "Transforming Axis-Aligned Bounding Boxes", Graphics Gems. NaN spreads to the result. */
static inline gobo_box gobo_box_transform(const gobo_box *box, const gobo_affine *by)
{
    gobo_box out;
    for (int i = 0; i < 3; i++) {
        out.min[i] = out.max[i] = by->row[i][3];
        for (int j = 0; j < 3; j++) {
            float a = by->row[i][j] * box->min[j], b = by->row[i][j] * box->max[j];
            out.min[i] += GOBO_MIN(a, b);
            out.max[i] += GOBO_MAX(a, b);
        }
    }
    return out;
}

static inline gobo_pose gobo_pose_multiply(const gobo_pose *a, const gobo_pose *b)
{
    gobo_pose out;
    for (int i = 0; i < 3; i++) {
        for (int j = 0; j < 4; j++)
            out.row[i][j] = a->row[i][0] * b->row[0][j] + a->row[i][1] * b->row[1][j] +
                            a->row[i][2] * b->row[2][j];
        out.row[i][3] += a->row[i][3];
    }
    return out;
}

static inline gobo_pose gobo_pose_append(const gobo_pose *a, const gobo_affine *b)
{
    gobo_pose wide;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 4; j++)
            wide.row[i][j] = b->row[i][j];
    return gobo_pose_multiply(a, &wide);
}

static inline gobo_affine gobo_pose_narrow(const gobo_pose *pose, const double origin[3])
{
    gobo_affine out;
    for (int i = 0; i < 3; i++) {
        for (int j = 0; j < 3; j++)
            out.row[i][j] = (float)pose->row[i][j];
        out.row[i][3] = (float)(pose->row[i][3] - origin[i]);
    }
    return out;
}

static inline bool gobo_affine_mirrors(const gobo_affine *affine)
{
    const float *x = affine->row[0], *y = affine->row[1], *z = affine->row[2];
    return x[0] * ((double)y[1] * z[2] - (double)y[2] * z[1]) +
               x[1] * ((double)y[2] * z[0] - (double)y[0] * z[2]) +
               x[2] * ((double)y[0] * z[1] - (double)y[1] * z[0]) <
           0;
}

/* False also for NaN. */
static inline bool gobo_floats_within(const float *values, size_t count, float limit)
{
    int within = 1;
    for (size_t i = 0; i < count; i++)
        within &= fabsf(values[i]) <= limit;
    return within;
}

static inline bool gobo_floats_are_zero(const float *values, size_t count)
{
    while (count && values[count - 1] == 0)
        count--;
    return !count;
}

static inline bool gobo_doubles_are_finite(const double *values, size_t count)
{
    while (count && isfinite(values[count - 1]))
        count--;
    return !count;
}

static inline double gobo_dot(const double a[3], const double b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static inline void gobo_cross(const double a[3], const double b[3], double out[3])
{
    out[0] = a[1] * b[2] - a[2] * b[1];
    out[1] = a[2] * b[0] - a[0] * b[2];
    out[2] = a[0] * b[1] - a[1] * b[0];
}

/* False, with `v` unchanged, if it has no direction. */
static inline bool gobo_normalize(double v[3])
{
    double squared = gobo_dot(v, v);
    if (!(squared > DBL_MIN && squared < DBL_MAX))
        return false;
    double scale = 1 / sqrt(squared);
    for (int i = 0; i < 3; i++)
        v[i] *= scale;
    return true;
}

static inline void gobo_widen(const float v[3], double out[3])
{
    for (int i = 0; i < 3; i++)
        out[i] = v[i];
}

static inline void gobo_narrow(const double v[3], float out[3])
{
    for (int i = 0; i < 3; i++)
        out[i] = (float)v[i];
}

/* A right-handed frame whose axes[2] points from `target` to `eye`, and whose axes[1] is nearest to
 * `up`. Looking along `up`, the top of the picture is where it would be after tilting from -Z. */
void gobo_frame_looking(const double eye[3], const double target[3], const double up[3],
                        double axes[3][3]);

#endif
