/* What the files of host/renderer share. */
#ifndef GOBO_RENDERER_INTERNAL_H
#define GOBO_RENDERER_INTERNAL_H

#include "renderer/renderer.h"

/* All that one build is made from. The build thread reads nothing else of the renderer. */
typedef struct gobo_recipe {
    gobo_engine *engine;
    gobo_document *document; /* the build takes it */
    gobo_setup setup;
    gobo_world_shape shape;
    const gobo_catalog *catalog;
    const gobo_build *previous;
    bool lenient;
    atomic_bool cancel;
} gobo_recipe;

/* assemble.c: build thread. NULL on failure. */
gobo_build *gobo_assemble(gobo_recipe *recipe, gobo_error *error);

/* output.c: the passes that take a texture to memory and the program's image, and to the window. */
void gobo_output_add(gobo_build *build, const gobo_setup *setup);
void gobo_output_add_window(gobo_build *build, gobo_res *source);

/* draft.c */
void gobo_setup_copy(gobo_setup *copy, const gobo_setup *setup); /* over a valid or zeroed one */
void gobo_setup_clear(gobo_setup *setup);
/* Gives `document` the ids of the draft's tasks that have the same name and type. */
bool gobo_draft_inherit(const gobo_renderer *renderer, gobo_document *document, gobo_error *error);
void gobo_draft_number(gobo_renderer *renderer, gobo_document *document);
void gobo_draft_revert(gobo_renderer *renderer);
/* The draft is now running as `build`, which takes up the changes that needed none. */
void gobo_draft_accept(gobo_renderer *renderer, gobo_build *build);

/* settings.c */
bool gobo_target_read(const gobo_vulkan_target *theirs, gobo_vulkan_target *target,
                      gobo_error *error);

/* jobs.c */
/* With `retry`, also for a scene that the running graph has already failed to build for. */
bool gobo_jobs_build(gobo_renderer *renderer, bool retry, gobo_error *error);
uint32_t gobo_jobs_poll(gobo_renderer *renderer);
/* Destroys the retired builds that no frame uses: with `now` on this thread, else on another. */
void gobo_jobs_sweep(gobo_renderer *renderer, bool now);
void gobo_jobs_close(gobo_renderer *renderer); /* the GPU is done */

/* renderer.c: false if a task failed, or validation spoke, since the last call. */
bool gobo_renderer_check(gobo_renderer *renderer, gobo_error *error);

#endif
