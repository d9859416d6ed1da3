/* From what a user asks to see to a camera's matrices, for a scene of any size or place. */
#include "scene/maths.h"

#include <string.h>

#define DEFAULT_FOV ((float)(GOBO_PI / 4))
#define FRAMING_MARGIN 1.15
/* The near plane, as a share of the distance to the subject. Reversed floating-point depth loses no
 * precision by its being small. */
#define NEAR_FRACTION 0.005
/* Orthographic depth is linear, so a far plane much beyond the scene leaves too few depths for the
 * scene itself. It is drawn in to about this many times the distance to the scene's far side. */
#define ORTHOGRAPHIC_REACHES 16

/* What is looked at, in absolute coordinates. */
typedef struct subject {
    double origin[3];
    double centre[3], half[3], radius; /* as it was framed; the radius is above zero */
    double now_centre[3], now_radius;
    const gobo_node *camera; /* that it is seen through, or NULL */
} subject;

gobo_box gobo_scene_rest_bounds(const gobo_scene *scene)
{
    return gobo_box_is_empty(&scene->framed) ? scene->data.bounds : scene->framed;
}

static bool find_subject(gobo_scene *scene, subject *out, gobo_error *error)
{
    *out = (subject){.half = {0.5, 0.5, 0.5}, .radius = 1, .now_radius = 1};
    if (!scene)
        return true;
    const gobo_scene_data *data = gobo_scene_update(scene, error);
    if (!data)
        return false;
    gobo_box framed = gobo_scene_rest_bounds(scene);
    double radius = gobo_box_sphere(&framed, out->centre);
    double now_radius = gobo_box_sphere(&data->bounds, out->now_centre);
    for (int i = 0; i < 3; i++) {
        out->origin[i] = data->origin[i];
        out->centre[i] += data->origin[i];
        out->now_centre[i] += data->origin[i];
        if (radius > 0)
            out->half[i] = ((double)framed.max[i] - framed.min[i]) / 2;
    }
    out->radius = radius > 0 ? radius : 1;
    out->now_radius = now_radius > 0 ? now_radius : 1;
    return true;
}

static double distance_between(const double a[3], const double b[3])
{
    const double step[3] = {a[0] - b[0], a[1] - b[1], a[2] - b[2]};
    return sqrt(gobo_dot(step, step));
}

void gobo_frame_looking(const double eye[3], const double target[3], const double up[3],
                        double axes[3][3])
{
    for (int i = 0; i < 3; i++)
        axes[2][i] = eye[i] - target[i];
    if (!gobo_normalize(axes[2]))
        gobo_widen((float[]){0, 0, 1}, axes[2]);
    const double ups[3][3] = {{up[0], up[1], up[2]}, {0, 1, 0}, {0, 0, axes[2][1] > 0 ? -1 : 1}};
    for (int i = 0; i < 3; i++) {
        gobo_cross(ups[i], axes[2], axes[0]);
        if (gobo_dot(axes[0], axes[0]) > 1e-18 * gobo_dot(ups[i], ups[i]) &&
            gobo_normalize(axes[0]))
            break;
    }
    gobo_cross(axes[2], axes[0], axes[1]);
}

/* Chooses a target to orbit: the point of the line of sight that is nearest to the scene's centre,
 * if that lies well ahead. */
static void look_through(const gobo_scene *scene, const gobo_node *node, const subject *seen,
                         gobo_view *view)
{
    const gobo_scene_camera *lens = &scene->cameras.items[node->camera];
    double ahead[3], to_centre[3];
    for (int i = 0; i < 3; i++) {
        view->eye[i] = node->world.row[i][3];
        view->up[i] = node->world.row[i][1];
        ahead[i] = -node->world.row[i][2];
        to_centre[i] = seen->centre[i] - view->eye[i];
    }
    if (!gobo_normalize(ahead))
        gobo_widen((float[]){0, 0, -1}, ahead);
    double distance = fmax(gobo_dot(to_centre, ahead), seen->radius / 4);
    for (int i = 0; i < 3; i++)
        view->target[i] = view->eye[i] + ahead[i] * distance;
    if (view->fov == 0 && view->half_height == 0) {
        view->fov = lens->fov;
        view->half_height = lens->half_height;
    }
    if (view->near_plane == 0 && (view->far_plane == 0 || lens->near_plane < view->far_plane))
        view->near_plane = lens->near_plane;
    if (view->far_plane == 0 && lens->far_plane > view->near_plane)
        view->far_plane = lens->far_plane;
}

/* Steps back along +Z until the near face of the bounds fits the picture. */
static void frame_from_front(const subject *seen, float aspect, gobo_view *view)
{
    double reach[3];
    for (int i = 0; i < 3; i++)
        reach[i] = seen->half[i] + fabs(seen->centre[i] - view->target[i]);
    double half_height = fmax(fmax(reach[1], reach[0] / aspect), seen->radius / 16);
    double slope = tan((view->fov > 0 ? view->fov : DEFAULT_FOV) / 2.0) / FRAMING_MARGIN;
    double distance = reach[2] + half_height / slope;
    if (view->flags & GOBO_VIEW_ALL_ROUND) { /* the cylinder that the bounds sweep fits instead */
        double radius = hypot(reach[0], reach[2]);
        distance = fmax(radius + fmax(reach[1], seen->radius / 16) / slope,
                        radius / sin(atan(slope * aspect)));
    }
    memcpy(view->eye, view->target, sizeof view->eye);
    view->eye[2] += distance;
}

static void orbit(gobo_view *view)
{
    double c = cos(view->orbit), s = sin(view->orbit);
    double x = view->eye[0] - view->target[0], z = view->eye[2] - view->target[2];
    view->eye[0] = view->target[0] + c * x + s * z;
    view->eye[2] = view->target[2] + c * z - s * x;
    x = view->up[0];
    view->up[0] = c * x + s * view->up[2];
    view->up[2] = c * view->up[2] - s * x;
    view->orbit = 0;
}

static bool place(const gobo_scene *scene, subject *seen, float aspect, gobo_view *view,
                  gobo_error *error)
{
    uint32_t given = view->flags & (GOBO_VIEW_EYE | GOBO_VIEW_TARGET);
    if (!given && distance_between(view->eye, view->target) != 0)
        given = GOBO_VIEW_EYE | GOBO_VIEW_TARGET;
    if (given && view->camera)
        return gobo_error_as(error, BAD_VALUE, "choose either camera '%s' or an eye and a target",
                             view->camera);
    const gobo_node *node = NULL;
    if (!given && !gobo_scene_find_camera(scene, view->camera, &node, error))
        return false;
    if (scene && node) {
        seen->camera = node;
        look_through(scene, node, seen, view);
        return true;
    }
    if (!(given & GOBO_VIEW_TARGET)) {
        memcpy(view->target, seen->centre, sizeof view->target);
        if (given && distance_between(view->eye, view->target) == 0)
            view->target[2] -= seen->radius;
    }
    if (!(given & GOBO_VIEW_EYE))
        frame_from_front(seen, aspect, view);
    return true;
}

static bool resolve(gobo_scene *scene, const gobo_view *theirs, float aspect, subject *seen,
                    gobo_view *view, gobo_error *error)
{
    gobo_struct_read(view, sizeof *view, theirs);
    if (view->far_plane > GOBO_COORDINATE_LIMIT)
        view->far_plane = 0;
    gobo_scene_camera lens = {.fov = view->fov,
                              .half_height = view->half_height,
                              .near_plane = view->near_plane,
                              .far_plane = view->far_plane};
    if (!(aspect > 0 && aspect <= FLT_MAX))
        return gobo_error_as(error, BAD_VALUE, "a picture's aspect must be above zero, not %g",
                             aspect);
    if (!gobo_scene_check_lens(&lens, error) || !find_subject(scene, seen, error) ||
        !place(scene, seen, aspect, view, error))
        return false;
    if (view->orbit != 0)
        orbit(view);
    if (!(distance_between(view->eye, seen->origin) <= 1e3 * GOBO_COORDINATE_LIMIT) ||
        !gobo_doubles_are_finite(view->target, 3) || !gobo_doubles_are_finite(view->up, 3))
        return gobo_error_as(error, BAD_VALUE, "the camera's place is not finite, or is past 1e21");
    if (distance_between(view->eye, view->target) == 0)
        return gobo_error_as(error, BAD_VALUE, "the eye and the target are the same point");
    if (!gobo_normalize(view->up))
        gobo_widen((float[]){0, 1, 0}, view->up);
    view->fov = view->half_height > 0 ? 0 : view->fov > 0 ? view->fov : DEFAULT_FOV;
    view->size = sizeof *view;
    view->flags = GOBO_VIEW_EYE | GOBO_VIEW_TARGET;
    view->camera = NULL;
    return true;
}

bool gobo_view_resolve(gobo_scene *scene, const gobo_view *view, float aspect, gobo_view *resolved,
                       gobo_error *error)
{
    subject seen;
    gobo_view own;
    if (!resolve(scene, view, aspect, &seen, &own, error))
        return false;
    if (!resolved->size)
        resolved->size = sizeof own;
    gobo_struct_write(resolved, &own, sizeof own);
    return true;
}

static void choose_planes(const gobo_view *view, const subject *seen, gobo_view_data *out)
{
    double near_plane = view->near_plane, far_plane = view->far_plane;
    if (near_plane == 0) {
        double nearest = fmin(distance_between(view->eye, view->target), seen->radius);
        near_plane = NEAR_FRACTION * (far_plane > 0 ? fmin(nearest, far_plane) : nearest);
        near_plane = fmax(near_plane, 1e-3 / GOBO_COORDINATE_LIMIT);
    }
    double reach = distance_between(view->eye, seen->now_centre) + seen->now_radius;
    reach = fmax(reach * 1.001, near_plane * 2);
    if (far_plane == 0)
        far_plane = view->half_height > 0 ? reach : INFINITY;
    else if (view->half_height > 0 && far_plane > 2 * ORTHOGRAPHIC_REACHES * reach)
        far_plane = exp2(ceil(log2(ORTHOGRAPHIC_REACHES * reach)));
    out->near_plane = (float)near_plane;
    out->far_plane = (float)far_plane;
    out->reach = (float)reach;
}

static void project(float aspect, gobo_view_data *out)
{
    float *matrix = out->projection;
    double near_plane = out->near_plane, far_plane = out->far_plane;
    double depth = far_plane - near_plane;
    double scale = 1 / (out->half_height > 0 ? out->half_height : tan(out->fov / 2.0));
    matrix[0] = (float)(scale / aspect);
    matrix[5] = (float)-scale;
    if (out->half_height > 0) {
        matrix[10] = (float)(1 / depth);
        matrix[14] = (float)(far_plane / depth);
        matrix[15] = 1;
    } else {
        matrix[10] = (float)(near_plane / depth);
        matrix[11] = -1;
        matrix[14] = (float)(near_plane + near_plane * near_plane / depth);
    }
}

bool gobo_scene_view(gobo_scene *scene, const gobo_view *view, float aspect, gobo_view_data *out,
                     gobo_error *error)
{
    subject seen;
    gobo_view own;
    if (!resolve(scene, view, aspect, &seen, &own, error))
        return false;
    *out = (gobo_view_data){.fov = own.fov, .half_height = own.half_height, .view[15] = 1};
    double axes[3][3], eye[3];
    gobo_frame_looking(own.eye, own.target, own.up, axes);
    for (int i = 0; i < 3; i++)
        eye[i] = own.eye[i] - seen.origin[i];
    gobo_narrow(eye, out->eye);
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++)
            out->view[column * 4 + row] = (float)axes[row][column];
        out->view[12 + row] = (float)-gobo_dot(axes[row], eye);
    }
    if (seen.camera)
        out->shot = gobo_scene_shot(scene, (uint32_t)(seen.camera - scene->nodes.items));
    choose_planes(&own, &seen, out);
    project(aspect, out);
    return true;
}
