/* Making one build, on the build thread. */
#ifndef GOBO_RENDERER_BUILD_ASSEMBLE_H
#define GOBO_RENDERER_BUILD_ASSEMBLE_H

#include "renderer/build/setup.h"
#include "vulkan/scene/world.h"

/* All that one build is made from. The build thread reads nothing else of the renderer. */
typedef struct gobo_recipe {
    gobo_engine *engine;
    gobo_document *document; /* the build takes it */
    gobo_setup setup;
    gobo_world_shape shape;
    gobo_build_basis basis;
    bool is_trial; /* it stops once the passes are checked */
    atomic_bool cancel;
} gobo_recipe;

/* NULL if memory ran out. A build that has failed is returned too, since only the render thread
 * may destroy its tasks. */
gobo_build *gobo_assemble(gobo_recipe *recipe);

#endif
