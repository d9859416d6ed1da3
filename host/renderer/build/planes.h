/* The host's passes between textures and the planes of video frames. */
#ifndef GOBO_RENDERER_BUILD_PLANES_H
#define GOBO_RENDERER_BUILD_PLANES_H

#include "renderer/build/setup.h"

/* Where a frame's planes lie in one buffer, in bytes. Each row has room for a multiple of eight
 * samples. A plane that the format lacks has no rows. */
typedef struct gobo_plane_layout {
    uint32_t offsets[4], strides[4];
    uint32_t row_bytes[4], rows[4];
    uint64_t bytes;
} gobo_plane_layout;

gobo_plane_layout gobo_plane_layout_of(const gobo_video_format *format);

/* Returns the texture that an import of planes stands for. NULL fails the build. */
gobo_res *gobo_planes_add_input(gobo_build *build, const gobo_import *import);
void gobo_planes_add_outputs(gobo_build *build, const gobo_setup *setup);

#endif
