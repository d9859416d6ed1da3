/* What outlives a build: task instances, library contexts, and the services that a renderer lends
 * to its graphs. Nothing here needs a GPU, so a test can lend its own. */
#ifndef GOBO_GRAPH_RUNTIME_H
#define GOBO_GRAPH_RUNTIME_H

#include "graph/format.h"
#include "plugin/calls.h"

#include <gobo/graph.h>

#include <stdatomic.h>

struct gobo_document;
struct gobo_graph_texture;
struct gobo_node;
struct gobo_object;
struct gobo_res;

/* Handles of own textures and buffers, to release together. */
typedef GOBO_ARRAY(gobo_resource) gobo_owned;

typedef struct gobo_dependency {
    const gobo_offer *offer;
    struct gobo_context *context; /* of the library that offers it, with a reference */
} gobo_dependency;

/* Instances and contexts are made and destroyed by one thread at a time. */
typedef struct gobo_context {
    const gobo_library *library;
    void *memory;
    gobo_arena arena;
    gobo_owned owned;
    GOBO_ARRAY(gobo_dependency) providers;
    uint32_t references;
    bool opened; /* its library's `open` has succeeded */
    struct gobo_context *next;
} gobo_context;

typedef struct gobo_instance {
    const gobo_type *type;
    gobo_context *context;
    gobo_interface rows;
    void *state;
    gobo_arena arena;
    gobo_owned owned;
    GOBO_ARRAY(const char *) files; /* that it depends on */
    GOBO_ARRAY(void *) contents;
    struct gobo_subgraph *subgraph; /* that it has loaded, or NULL */
    uint64_t identity;              /* a hash of its file parameters */
    uint32_t serial, references;
    bool created, described;
    bool halted; /* it is off, whatever its entry says, since the last process failed in it */
} gobo_instance;

typedef struct gobo_runtime {
    gobo_logger logger;
    const gobo_gpu_api *gpu;
    uint32_t format_can[GOBO_FORMAT_COUNT];
    uint32_t sample_counts; /* a bit for each, as in Vulkan */
    uint32_t most_size, most_3d_size, most_layers;
    uint64_t most_buffer_bytes;
    bool is_resuming; /* its first graph is one that another process has kept */
    bool no_alias, no_cull, no_fuse;
    bool fixed_resolution; /* `resolution` is always a build's maximum */
    bool passes_missing;   /* see missing.h */
    bool expects_swaps;    /* so fused passes have their own pipelines ready too */

    /* Each may be NULL. */
    const void *(*extension)(struct gobo_runtime *runtime, const char *id);
    bool (*has_feature)(struct gobo_runtime *runtime, const char *name);
    /* Why has_feature is false, as words that follow "which". */
    const char *(*why_no_feature)(struct gobo_runtime *runtime, const char *name);
    /* A built-in handle that the graph itself does not know, or NULL. Asked once per name. */
    struct gobo_res *(*find)(struct gobo_node *host, const char *name);
    /* Fills in the description and object of `resource` from `object` or, if that is NULL, from an
     * own handle; false, failing its node, if that is stale. */
    bool (*adopt)(struct gobo_res *resource, struct gobo_object *object, gobo_resource own);
    /* Adds a document's texture that names a file, for `owner`. NULL fails the build. */
    struct gobo_res *(*add_picture)(struct gobo_node *owner, const struct gobo_document *document,
                                    const struct gobo_graph_texture *texture);
    void (*release)(struct gobo_runtime *runtime, gobo_resource own);
    void (*note_file)(struct gobo_runtime *runtime, const char *path); /* before a task reads it */

    gobo_frame_block frame_block;
    gobo_camera_block camera;
    uint64_t frame;    /* counts submitted frames; this one is not yet */
    gobo_calls *calls; /* which plugin each thread is in */
    bool build_requested;
    bool building;             /* render thread: a build is being made on another thread */
    const void *render_thread; /* see gobo_runtime_claim_thread */

    gobo_context *contexts;
    uint32_t serial;
} gobo_runtime;

/* An address that no other living thread has. */
const void *gobo_this_thread(void);

/* Makes the caller the render thread, which a program may change between calls. Debug builds check
 * tasks' calls against it. */
static inline void gobo_runtime_claim_thread(gobo_runtime *runtime)
{
    runtime->render_thread = gobo_this_thread();
}

/* Handles are a tag, a generation of 28 bits and an index. */
typedef enum gobo_tag {
    GOBO_TAG_RESOURCE = 1, /* generation: the build's serial */
    GOBO_TAG_OUTPUT,       /* the instance's serial; the index is the port */
    GOBO_TAG_OWN,
    GOBO_TAG_PASS,
    GOBO_TAG_PIPELINE,
    GOBO_TAG_UPLOAD, /* the frame; the index is a chunk */
} gobo_tag;

static inline uint64_t gobo_handle(gobo_tag tag, uint64_t generation, uint32_t index)
{
    return (uint64_t)tag << 60 | (generation & 0xfffffffu) << 32 | index;
}

static inline gobo_tag gobo_handle_tag(uint64_t handle)
{
    return (gobo_tag)(handle >> 60);
}

static inline bool gobo_handle_is(uint64_t handle, gobo_tag tag, uint64_t generation)
{
    return handle == gobo_handle(tag, generation, (uint32_t)handle);
}

#endif
