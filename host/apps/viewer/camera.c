#include "viewer/camera.h"

#include <math.h>

#define RADIANS_PER_HEIGHT 3.0
#define STEEPEST_PITCH 1.56 /* just short of straight up, where "right" has no meaning */
#define ZOOM_PER_NOTCH 0.85
#define NEAREST 1e-6
#define FARTHEST 1e12

/* The line of sight, from the eye to the target. */
typedef struct sight {
    double yaw, pitch, distance;
} sight;

static sight sight_of(const gobo_view *view)
{
    double x = view->target[0] - view->eye[0], y = view->target[1] - view->eye[1];
    double z = view->target[2] - view->eye[2];
    return (sight){atan2(x, -z), atan2(y, hypot(x, z)), hypot(hypot(x, z), y)};
}

/* Sets `to` to `from` plus a step to the right of, above and along the line of sight. */
static void step_from(const double from[3], sight line, const double step[3], double to[3])
{
    double level = step[2] * cos(line.pitch) - step[1] * sin(line.pitch);
    to[0] = from[0] + step[0] * cos(line.yaw) + level * sin(line.yaw);
    to[1] = from[1] + step[1] * cos(line.pitch) + step[2] * sin(line.pitch);
    to[2] = from[2] + step[0] * sin(line.yaw) - level * cos(line.yaw);
}

static sight turned(gobo_view *view, double right, double down)
{
    sight line = sight_of(view);
    line.yaw += right * RADIANS_PER_HEIGHT;
    line.pitch =
        fmax(-STEEPEST_PITCH, fmin(line.pitch - down * RADIANS_PER_HEIGHT, STEEPEST_PITCH));
    view->up[0] = view->up[1] = view->up[2] = 0;
    return line;
}

static void place_eye(gobo_view *view, sight line)
{
    step_from(view->target, line, (double[]){0, 0, -line.distance}, view->eye);
}

void gobo_camera_orbit(gobo_view *view, double right, double down)
{
    place_eye(view, turned(view, right, down));
}

void gobo_camera_look(gobo_view *view, double right, double down)
{
    sight line = turned(view, right / 2, down / 2);
    step_from(view->eye, line, (double[]){0, 0, line.distance}, view->target);
}

void gobo_camera_fly(gobo_view *view, const double step[3])
{
    sight line = sight_of(view);
    step_from(view->eye, line, step, view->eye);
    step_from(view->target, line, step, view->target);
}

void gobo_camera_pan(gobo_view *view, double right, double down)
{
    double half =
        view->half_height > 0 ? view->half_height : sight_of(view).distance * tan(view->fov / 2.0);
    gobo_camera_fly(view, (double[]){-2 * half * right, 2 * half * down, 0});
}

void gobo_camera_zoom(gobo_view *view, double notches)
{
    double factor = pow(ZOOM_PER_NOTCH, notches);
    if (view->half_height > 0) {
        view->half_height = (float)fmax(NEAREST, fmin(view->half_height * factor, FARTHEST));
        return;
    }
    sight line = sight_of(view);
    line.distance = fmax(NEAREST, fmin(line.distance * factor, FARTHEST));
    place_eye(view, line);
}

void gobo_camera_frame(gobo_view *view, const double centre[3], double radius, double aspect)
{
    sight line = sight_of(view);
    double narrow = fmin(aspect, 1);
    if (view->half_height > 0) {
        view->half_height = (float)(radius / narrow);
        line.distance = 2 * radius;
    } else {
        line.distance = radius / sin(atan(narrow * tan(view->fov / 2.0)));
    }
    for (int i = 0; i < 3; i++)
        view->target[i] = centre[i];
    place_eye(view, line);
}
