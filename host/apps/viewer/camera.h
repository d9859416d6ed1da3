/* Moving a view that has an eye and a target, with +Y up. Drags are in heights of the picture. */
#ifndef GOBO_APPS_VIEWER_CAMERA_H
#define GOBO_APPS_VIEWER_CAMERA_H

#include <gobo/scene.h>

void gobo_camera_orbit(gobo_view *view, double right, double down);
/* Turns about the eye. */
void gobo_camera_look(gobo_view *view, double right, double down);
/* What is as far as the target follows the cursor. */
void gobo_camera_pan(gobo_view *view, double right, double down);
void gobo_camera_zoom(gobo_view *view, double notches);
/* Moves right, up and forward, in the scene's units. */
void gobo_camera_fly(gobo_view *view, const double step[3]);
/* Keeps the direction, and fits the sphere into the picture. */
void gobo_camera_frame(gobo_view *view, const double centre[3], double radius, double aspect);

#endif
