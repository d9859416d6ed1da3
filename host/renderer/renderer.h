/* The inside of a gobo_renderer, for the host's parts that serve the embedding API. */
#ifndef GOBO_RENDERER_RENDERER_H
#define GOBO_RENDERER_RENDERER_H

#include "vulkan/frame/engine.h"
#include "vulkan/scene/world.h"

enum {
    GOBO_MOST_IMPORTS = 32,
    GOBO_NAME_BYTES = 256
};

/* A picture or an image of the program's, as a graph texture. */
typedef struct gobo_import {
    char name[GOBO_NAME_BYTES];
    gobo_object *picture;
    gobo_vulkan_target first;
    void (*get)(void *user, gobo_vulkan_target *image);
    void *user;
} gobo_import;

/* Copies one mip and layer of the resource of that name, as it is after the pass of that name, into
 * an RGBA32F texture that later tasks find as "tap". Names that the build lacks give no tap. */
typedef struct gobo_tap {
    char pass[GOBO_NAME_BYTES], resource[GOBO_NAME_BYTES];
    uint32_t mip, layer;
} gobo_tap;

/* What a build depends on, beside the document, the catalog and the world's shape. */
typedef struct gobo_setup {
    uint32_t size[2];
    float max_resolution;
    uint32_t encoding;
    bool light;    /* frames can deliver the scene's light */
    bool presents; /* to the program's image */
    char show[GOBO_NAME_BYTES];
    gobo_tap tap;
    /* A task type that runs last, named after itself and outside the document. Its "source" is the
     * graph's output, and its "output" goes to the window but not into pictures. */
    char overlay[GOBO_NAME_BYTES];
    gobo_import imports[GOBO_MOST_IMPORTS];
    uint32_t import_count;
} gobo_setup;

/* A change to try in the background, on top of the running graph. */
typedef struct gobo_proposal {
    const gobo_catalog *catalog; /* NULL: the modules' */
    gobo_document *document;     /* taken; NULL: the draft. On success it becomes the draft */
    /* Tasks that have read this file, or name it in a parameter, get new instances. Each is spelled
     * as in gobo_instance's `files`. Borrowed until `done`. */
    const char *const *changed_files;
    uint32_t changed_file_count;
    bool lenient; /* parameters that no longer fit are dropped with a warning */
    /* Called from gobo_renderer_poll, with the new build running, or with why it is not. */
    void (*done)(void *user, const gobo_error *refusal);
    void *user;
} gobo_proposal;

/* The pictures that a frame in flight owes the program. */
typedef struct gobo_delivery {
    gobo_frame_desc desc;
    gobo_image light; /* no pixels: none */
} gobo_delivery;

/* How renderer/reload follows a renderer. All NULL without GOBO_RENDERER_WATCH. */
typedef struct gobo_renderer_watcher {
    void *user;
    /* From gobo_renderer_poll, after any `done`. Returns GOBO_POLL_* bits. */
    uint32_t (*poll)(void *user);
    /* A frame has finished on the GPU, and its picture is about to be delivered. */
    void (*frame_done)(void *user, const gobo_build *build);
    void (*note_file)(void *user, const char *path); /* any thread: a task is about to read it */
    void (*close)(void *user);                       /* once no build is on its way */
} gobo_renderer_watcher;

struct gobo_renderer {
    gobo_engine engine;
    gobo_logger logger;
    uint32_t flags;
    gobo_modules *modules;
    struct gobo_window *window;
    gobo_renderer_watcher watcher;
    struct gobo_inspect *inspect; /* host/renderer/inspect's */

    /* The draft. While it differs from what runs, `dirty` is set and, unless nothing runs yet,
     * `accepted` and `accepted_setup` have the way back. */
    gobo_document *document, *accepted;
    gobo_setup setup, accepted_setup;
    bool dirty;
    uint64_t edits; /* counts the changes that need a build */
    uint32_t last_id;
    GOBO_ARRAY(uint64_t) known_graphs; /* hashes of the graph files that have run or were saved */

    gobo_scene *scene;
    gobo_view view;
    char *camera_name;
    float resolution;
    bool transparent, vsync, cut;
    double last_time;
    uint64_t drawn_build; /* the serial of the build that the latest frame ran; 0 if it failed */
    gobo_delivery deliveries[GOBO_FRAMES_IN_FLIGHT];
    gobo_world_shape shape, tried_shape;

    gobo_build *live;       /* NULL until the first build */
    gobo_build *retired;    /* linked by next_retired */
    gobo_proposal proposal; /* none if it has no `done` */
    struct gobo_job *job;
    gobo_thread *sweeper; /* destroys retired builds */
    uint32_t validation_seen;

    /* Kept by host/renderer/reload, and reported as they are. */
    uint32_t swaps_accepted, swaps_refused;
    double last_swap_ms;
    gobo_error last_refusal; /* empty: none */
};

/* `desc` is full-sized. Takes `modules`, also on failure. */
gobo_renderer *gobo_renderer_open(const gobo_renderer_desc *desc, gobo_modules *modules,
                                  gobo_error *error);

/* Call before changing `document` or `setup`. The change waits for gobo_renderer_build. */
bool gobo_renderer_begin_edit(gobo_renderer *renderer, gobo_error *error);
/* Replaces the draft, and takes `document` even on failure. Tasks with the name and type of one in
 * the old draft keep its instance and history. Entries that edits add need no id. */
bool gobo_renderer_set_document(gobo_renderer *renderer, gobo_document *document,
                                gobo_error *error);
/* Notes that a graph file with this text has run or was saved, so that saving may replace it. */
void gobo_renderer_know_graph(gobo_renderer *renderer, const char *text);
/* The running build's node for an entry of the draft, or NULL. */
gobo_node *gobo_renderer_node(const gobo_renderer *renderer, const gobo_entry *entry);
/* These two check, change the draft's entry, and apply the change at once or leave it to a build.
 */
bool gobo_renderer_set_param(gobo_renderer *renderer, gobo_entry *entry, const char *name,
                             const char *text, gobo_error *error);
void gobo_renderer_set_disabled(gobo_renderer *renderer, gobo_entry *entry, bool disabled);

/* Starts a build in the background. False, having done nothing, while another is on its way. If the
 * user's own build comes between, this one starts again after it. */
bool gobo_renderer_propose(gobo_renderer *renderer, const gobo_proposal *proposal);
/* Drops the proposal on its way, if any, without calling its `done`. */
void gobo_renderer_withdraw(gobo_renderer *renderer);

/* ---- Implemented in host/renderer/inspect ---- */

const void *gobo_inspect_extension(const char *id); /* any thread; NULL if it is not one of them */
void gobo_inspect_destroy(struct gobo_inspect *inspect); /* accepts NULL */

#endif
