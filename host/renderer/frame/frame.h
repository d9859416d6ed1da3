/* Drawing frames of a finished build. Nothing here changes a document or asks for a build. */
#ifndef GOBO_RENDERER_FRAME_FRAME_H
#define GOBO_RENDERER_FRAME_FRAME_H

#include "vulkan/frame/engine.h"

/* What frames show, which can change without a build, and what one frame leaves to the next. */
typedef struct gobo_frames {
    gobo_engine *engine;
    struct gobo_window *window; /* or NULL */

    gobo_scene *scene;
    gobo_view view;
    char *camera_name; /* holds view.camera */
    float resolution;
    bool transparent, vsync;

    bool cut; /* the next frame is unrelated to the last */
    double last_time;
    uint64_t last_shot;   /* as in gobo_view_data */
    uint64_t drawn_build; /* the serial of the build that the latest frame ran; 0 if it failed */
} gobo_frames;

/* `desc`, its `target` and its `camera` are full-sized and checked. With the program's `commands`,
 * the frame is recorded into those, and not submitted. */
bool gobo_frames_draw(gobo_frames *frames, gobo_build *build, const gobo_frame_desc *desc,
                      VkCommandBuffer commands, gobo_error *error);
/* Draws only the overlay of the build that the latest frame ran. */
bool gobo_frames_draw_overlay(gobo_frames *frames, gobo_build *build, gobo_error *error);
/* Keeps the frames in flight from delivering to this `picture_user`. */
void gobo_frames_forget(gobo_frames *frames, const void *picture_user);

#endif
