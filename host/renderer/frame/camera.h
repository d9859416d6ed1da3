/* A camera that the program gives as matrices. */
#ifndef GOBO_RENDERER_FRAME_CAMERA_H
#define GOBO_RENDERER_FRAME_CAMERA_H

#include <gobo/blocks.h>
#include <gobo/renderer.h>

/* Makes a full-sized copy, and checks it. */
bool gobo_camera_read(const gobo_camera_desc *theirs, gobo_camera_desc *camera, gobo_error *error);

/* The view, the projection with reversed depth, and the planes. `scene` may be NULL. */
gobo_camera_block gobo_camera_from_program(const gobo_camera_desc *camera, gobo_scene *scene);

#endif
