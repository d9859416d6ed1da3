/* A camera that the program gives as matrices, or that keys move. */
#ifndef GOBO_RENDERER_FRAME_CAMERA_H
#define GOBO_RENDERER_FRAME_CAMERA_H

#include "graph/build.h"

#include <gobo/blocks.h>
#include <gobo/renderer.h>

/* Makes a full-sized copy, and checks it. */
bool gobo_camera_read(const gobo_camera_desc *theirs, gobo_camera_desc *camera, gobo_error *error);

/* The view, the projection with reversed depth, and the planes. `scene` may be NULL. */
gobo_camera_block gobo_camera_from_program(const gobo_camera_desc *camera, gobo_scene *scene);

/* The view at that time, as the camera's keys in `build`, which may be NULL, change it. */
bool gobo_camera_follow_keys(gobo_scene *scene, const gobo_view *view, const gobo_build *build,
                             double time, float aspect, gobo_view *keyed, gobo_error *error);

#endif
