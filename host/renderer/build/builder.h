/* The one way to a new build: it is made on a thread of its own, takes the running one's place
 * between frames, and is destroyed on the render thread. Call these outside frames. */
#ifndef GOBO_RENDERER_BUILD_BUILDER_H
#define GOBO_RENDERER_BUILD_BUILDER_H

#include "renderer/build/draft.h"
#include "vulkan/scene/world.h"

/* A change to try in the background, on top of the running graph. */
typedef struct gobo_proposal {
    const gobo_catalog *catalog; /* NULL: the modules' */
    gobo_document *document;     /* taken; NULL: the draft. On success it becomes the draft */
    gobo_document
        *base; /* taken, or NULL: the draft whose edits `document` has. It gets later ones too */
    /* Tasks that depend on one of these files get new instances. Each is spelled as in
     * gobo_instance's `files`. Borrowed until `done`. */
    const char *const *changed_files;
    uint32_t changed_file_count;
    bool lenient;  /* every setting counts as accepted: see gobo_setting */
    bool is_trial; /* of gobo_builder_try */
    /* Called from gobo_builder_poll, with the new build running, or with why it is not. */
    void (*done)(void *user, const gobo_error *refusal);
    void *user;
} gobo_proposal;

typedef struct gobo_builder {
    gobo_engine *engine;
    const gobo_modules *modules;
    gobo_draft *draft;

    gobo_build *live;       /* NULL until the first build */
    gobo_build *retired;    /* linked by next_retired */
    gobo_proposal proposal; /* none if it has no `done` */
    struct gobo_job *job;   /* the build that is on its way, or NULL */
    gobo_world_shape tried_shape;
    const gobo_fault *faults; /* of the attempts at that build so far */
    gobo_arena fault_arena;
} gobo_builder;

/* Waits until the draft is running, if it or the scene needs a build. Without `retry`, a scene that
 * the running graph has already failed to build for is not tried again. */
bool gobo_builder_update(gobo_builder *builder, bool retry, gobo_error *error);

/* Whether a document would build, but for memory and pipelines. It logs nothing and changes
 * nothing. No job may be on its way. */
bool gobo_builder_try(gobo_builder *builder, gobo_document *document, gobo_error *error);

/* Starts a build in the background. False, having done nothing, while another is on its way. If
 * gobo_builder_update builds meanwhile, this one starts again afterwards. */
bool gobo_builder_propose(gobo_builder *builder, const gobo_proposal *proposal);
/* Takes up the proposal once it is built. Returns GOBO_POLL_CHANGED, GOBO_POLL_BUSY or 0. */
uint32_t gobo_builder_poll(gobo_builder *builder);
/* Drops the proposal on its way, if any, without calling its `done`. */
void gobo_builder_withdraw(gobo_builder *builder);

/* Destroys the retired builds that no frame in flight uses, unless a build is on its way. */
void gobo_builder_sweep(gobo_builder *builder);
/* Destroys every build. The GPU must be idle. */
void gobo_builder_close(gobo_builder *builder);

#endif
