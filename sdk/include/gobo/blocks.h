/* The frame and camera blocks, as C sees them. Shaders get the same from <gobo/blocks.glsl>.
 * Both only grow at their ends; being GPU data too, they keep their size in a member of their own.
 *
 * The world is right-handed with +Y up, and a camera looks along its -Z. Clip space is Vulkan's:
 * Y points down, so UV (0, 0) and texel (0, 0) are the top left. Depth is reversed: 1 at the near
 * plane, 0 at the far one. Front faces are counter-clockwise. Matrices are column-major.
 *
 * Every position that the host gives is in the world, which is the scene less the frame's origin.
 * For a position that a user types, use GOBO_PARAM_POSITION or gobo_to_world. */
#ifndef GOBO_BLOCKS_H
#define GOBO_BLOCKS_H

#include <stdint.h>

typedef struct gobo_frame_block {
    uint32_t size;
    int32_t number;     /* absolute: seed jitter and noise with it. Negative in a warm-up */
    float time;         /* seconds */
    float delta;        /* since the previous frame; 0 while time is held, and after a seek */
    uint32_t output[2]; /* the picture's size in pixels */
    uint32_t scene[2];  /* the scene's size in texels */
    float resolution;   /* texels per output pixel */
    /* Scene colour is light times this power of two, so that daylight fits half floats. It is 1
     * for scenes whose lights are of moderate intensity. */
    float pre_exposure;
    float previous_pre_exposure; /* what history holds */
    uint32_t flags;              /* GOBO_FRAME_* */
    /* Where the world's (0, 0, 0) lies in the scene's own coordinates: origin + origin_rest, in
     * xyz. It is zero unless the scene is so far off that floats would be too coarse there. */
    float origin[4], origin_rest[4];
} gobo_frame_block;

enum {
    GOBO_FRAME_CUT = 1 << 0,         /* the previous frame is unrelated: do not ease from it */
    GOBO_FRAME_TRANSPARENT = 1 << 1, /* the background is to stay at alpha 0 */
};

typedef struct gobo_camera_block {
    uint32_t size;
    uint32_t orthographic;
    float near_plane, far_plane; /* a far plane of 0 is at infinity */
    float position[4];
    float jitter[4]; /* how far the picture is shifted, in UV: xy now, zw last frame */
    float view[16], inverse_view[16];
    float projection[16], inverse_projection[16];           /* with jitter */
    float view_projection[16], inverse_view_projection[16]; /* with jitter */
    float steady_view_projection[16];                       /* without */
    float previous_view_projection[16];                     /* without */
} gobo_camera_block;

#endif
