/* The program's pictures and images, as textures of a build. */
#ifndef GOBO_RENDERER_BUILD_IMPORTS_H
#define GOBO_RENDERER_BUILD_IMPORTS_H

#include "renderer/build/setup.h"

/* Checks the format, encoding and flags of an image's import, and settles its meaning. */
bool gobo_import_check(gobo_import *import, gobo_error *error);

/* Makes each of the setup's imports a source by its name. */
void gobo_imports_add(gobo_build *build);
/* Adds the passes that write `picture` to each import with GOBO_IMPORT_OUTPUT. */
void gobo_imports_write(gobo_build *build, gobo_res *picture);
bool gobo_imports_have_output(const gobo_setup *setup);
/* Once every pass has been added: tasks that only sample an sRGB image read it directly, since the
 * sampler decodes it. */
void gobo_imports_skip_decoding(gobo_build *build);

#endif
