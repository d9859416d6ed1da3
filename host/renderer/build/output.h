/* The passes that end a frame: to pictures in memory, to the program's image and to the window. */
#ifndef GOBO_RENDERER_BUILD_OUTPUT_H
#define GOBO_RENDERER_BUILD_OUTPUT_H

#include "renderer/build/setup.h"

void gobo_output_add(gobo_build *build, const gobo_setup *setup);
/* Whether the output is display colour, and the task that makes it so is enabled. */
bool gobo_output_maps_tones(const gobo_build *build);
void gobo_output_add_window(gobo_build *build, gobo_res *source);
/* Adds the passes that deliver `source` as it is now, as the layer with that index. */
void gobo_output_add_layer(gobo_build *build, gobo_res *source, uint32_t index);

#endif
