/* The inside of a gobo_renderer. Its folders depend on one another in this order:
 *
 *   reload/ -> inspect/ -> the embedding API, in this folder -> build/ and frame/
 *
 * The last two know nothing of each other, or of this struct. */
#ifndef GOBO_RENDERER_RENDERER_H
#define GOBO_RENDERER_RENDERER_H

#include "graph/edit.h"
#include "renderer/build/builder.h"
#include "renderer/frame/frame.h"

/* How reload/ follows a renderer. All NULL without GOBO_RENDERER_WATCH. */
typedef struct gobo_renderer_watcher {
    void *user;
    /* From gobo_renderer_poll, after any `done`. Returns GOBO_POLL_* bits. */
    uint32_t (*poll)(void *user);
    /* A frame has finished on the GPU, and its picture is about to be delivered. */
    void (*frame_done)(void *user, const gobo_build *build);
    void (*note_file)(void *user, const char *path); /* any thread: a task is about to read it */
    void (*close)(void *user);                       /* once no build is on its way */
} gobo_renderer_watcher;

struct gobo_inspect;

/* What inspect/ adds to a renderer. */
typedef struct gobo_renderer_tools {
    const void *(*extension)(const char *id); /* any thread; NULL for an id that is not theirs */
    void (*destroy)(struct gobo_inspect *inspect); /* accepts NULL */
} gobo_renderer_tools;

/* How changes that were made in the background have gone. */
typedef struct gobo_swaps {
    uint32_t accepted, refused, recoveries;
    double last_ms;
    gobo_error last_refusal; /* empty: none */
} gobo_swaps;

struct gobo_renderer {
    gobo_engine engine; /* first, so that a runtime leads here */
    gobo_logger logger;
    uint32_t flags;
    gobo_modules *modules;
    uint32_t validation_seen;

    gobo_draft draft;
    gobo_builder builder;
    gobo_frames frames;

    gobo_renderer_watcher watcher;
    gobo_swaps swaps;
    const gobo_renderer_tools *tools;
    struct gobo_inspect *inspect; /* made on first use */
};

static inline gobo_renderer *gobo_renderer_of(gobo_runtime *runtime)
{
    return (gobo_renderer *)runtime;
}

/* `desc` is full-sized. Takes `modules`, also on failure. */
gobo_renderer *gobo_renderer_open(const gobo_renderer_desc *desc, gobo_modules *modules,
                                  const gobo_renderer_tools *tools, gobo_error *error);

/* For edits of the draft, after gobo_draft_change. */
gobo_editor gobo_renderer_editor(const gobo_renderer *renderer, gobo_error *error);

bool gobo_renderer_check_size(const gobo_renderer *renderer, uint32_t width, uint32_t height,
                              gobo_error *error);
/* NULL removes it. The setup takes a reference to the picture. */
bool gobo_renderer_put_import(gobo_renderer *renderer, const char *name, const gobo_import *import,
                              gobo_error *error);
/* NULL if there is none by that name, or the draft differs from the running graph. */
const gobo_import *gobo_renderer_running_import(const gobo_renderer *renderer, const char *name);

/* Reads and checks the program's description of an image. */
bool gobo_target_read(const gobo_vulkan_target *theirs, gobo_vulkan_target *target,
                      gobo_error *error);

#endif
