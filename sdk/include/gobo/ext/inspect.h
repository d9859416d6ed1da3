/* Looking at the running graph and editing it, for tools such as the bundled inspector.
 * Draft: it can change in a later version, under a new id.
 *
 * Every call is [frame]. One that takes an index fills a struct whose `size` the caller has set,
 * and is false past the last. Pointers last until the phase returns. */
#ifndef GOBO_EXT_INSPECT_H
#define GOBO_EXT_INSPECT_H

#include <gobo/graph.h>
#include <gobo/key.h>

#ifdef __cplusplus
extern "C" {
#endif

#define GOBO_EXT_INSPECT "gobo.inspect/draft1"

/* A type that draws tools over a program's window offers any pointer under this id from its
 * `extension`. The viewer runs the one with the lowest priority as its overlay. */
#define GOBO_EXT_OVERLAY "gobo.overlay/draft1"

#define GOBO_INSPECT_NONE UINT32_MAX

typedef struct gobo_inspect_graph {
    uint32_t size;
    uint32_t swaps_accepted;
    const char *device;
    const char *output;  /* the source that is the graph's output, or NULL */
    const char *refusal; /* why the latest change to a file was refused, or NULL */
    uint64_t heap_bytes, peak_live_bytes, unaliased_bytes;
    double cpu_ms, gpu_ms, build_ms;
} gobo_inspect_graph;

typedef struct gobo_inspect_type {
    uint32_t size;
    gobo_bool is_overlay; /* it offers GOBO_EXT_OVERLAY */
    const char *id, *doc;
    const char *stage; /* or NULL */
    const char *plugin, *version, *file;
    gobo_tables tables;
} gobo_inspect_type;

/* The graph's own tasks, in the order in which they run. */
typedef struct gobo_inspect_task {
    uint32_t size;
    gobo_bool disabled;
    const char *name, *type, *doc;
    const char *stage;  /* where it was inserted; NULL if it is wired by hand */
    gobo_tables tables; /* with what the instance described */
} gobo_inspect_task;

/* What becomes of a pass in this frame. */
enum {
    GOBO_PASS_STATE_RUNS,
    GOBO_PASS_STATE_NOT_ENABLED, /* its condition is false, or its task is switched the other way */
    GOBO_PASS_STATE_NOT_NEEDED,  /* nothing needs its results */
};

/* In the order in which they run. */
typedef struct gobo_inspect_pass {
    uint32_t size;
    uint32_t kind, flags; /* as in gobo_pass_desc */
    uint32_t state;
    const char *name;
    uint32_t task; /* GOBO_INSPECT_NONE for the host's passes and an overlay's */
    uint32_t reserved;
    double gpu_ms, cpu_ms;  /* of a recent frame, if the renderer measures them */
    const char *fused_into; /* the name of the pass whose dispatch did its work, or NULL */
} gobo_inspect_pass;

typedef struct gobo_inspect_use {
    uint32_t size;
    uint32_t resource;
    uint32_t access; /* as in gobo_use_desc */
    gobo_bool writes;
} gobo_inspect_use;

typedef struct gobo_inspect_resource {
    uint32_t size;
    uint32_t kind;
    const char *name, *meaning;
    const char *format; /* as in graph files */
    uint32_t width, height, mips, layers;
    uint32_t first_pass, last_pass; /* GOBO_INSPECT_NONE if no pass could use it */
    uint32_t heap;                  /* GOBO_INSPECT_NONE unless it is a placed transient */
    uint32_t reserved;
    uint64_t offset, bytes; /* in that heap */
} gobo_inspect_resource;

typedef struct gobo_inspect_stage {
    uint32_t size;
    uint32_t position; /* how many tasks run before it */
    const char *name;
    const char *input; /* the source on its port "input", or NULL */
} gobo_inspect_stage;

/* Kinds of edit. */
enum {
    GOBO_EDIT_ENABLE = 1,
    GOBO_EDIT_DISABLE,
    GOBO_EDIT_SET,     /* the parameter `name` to `text`, as typed; NULL: its default */
    GOBO_EDIT_CONNECT, /* the port `name` to the source `text`; NULL: to nothing */
    GOBO_EDIT_INSERT,  /* a task of the type `name` at the stage `text`; NULL: its usual one */
    GOBO_EDIT_ADD,     /* a task of the type `name` before the task `text`; NULL: at the end */
    GOBO_EDIT_REMOVE,
    GOBO_EDIT_MOVE,   /* before the task `text`; NULL: to the end */
    GOBO_EDIT_STAGE,  /* moves it to the stage `text` */
    GOBO_EDIT_OUTPUT, /* makes the source `text` the graph's output */
    /* Has later builds copy `mip` and `layer` of the texture `name`, as it is after the pass
     * `text`, into an RGBA32F texture that an overlay finds as "tap". NULL names end that. */
    GOBO_EDIT_TAP,
    GOBO_EDIT_CONTROL, /* gives the control `control` the `value`, or the `text` */
    /* Gives the parameter `name` a key of `text` and `ease` at `value` seconds. A NULL text removes
     * the key, and a NULL task is the camera. */
    GOBO_EDIT_KEY,
    GOBO_EDIT_KEY_VIEW, /* keys the camera as it stands now, with `ease` at `value` seconds */
};

/* Flags of an edit. */
enum {
    GOBO_EDIT_WITH_NEXT = 1 << 0, /* is built, rejected and undone together with the next */
    GOBO_EDIT_CONTINUES = 1 << 1, /* is undone together with the previous, as within one drag */
};

typedef struct gobo_edit {
    uint32_t size;
    uint32_t kind;
    const char *task, *name, *text;
    double value;
    uint32_t flags;
    uint32_t control;
    uint32_t mip, layer;
    uint32_t ease;
    uint32_t reserved;
} gobo_edit;

/* Kinds of control: what the program around the renderer lets its user see and do. */
enum {
    GOBO_CONTROL_ACTION,
    GOBO_CONTROL_TOGGLE,   /* `value` is 0 or 1 */
    GOBO_CONTROL_SLIDER,   /* `text` is its unit */
    GOBO_CONTROL_CHOICE,   /* `value` is an index into `choices` */
    GOBO_CONTROL_TEXT,     /* an action that needs a text, for which `text` is a suggestion */
    GOBO_CONTROL_HINT,     /* only explains a gesture, its `shortcut` */
    GOBO_CONTROL_NOTICE,   /* `text` is news, and `value` its GOBO_LOG_*; setting dismisses it */
    GOBO_CONTROL_QUESTION, /* `text` asks it, and the answer is an index into `choices` */
};

/* The group that is always in view. Any other is a menu. */
#define GOBO_CONTROLS_TIMELINE "Timeline"

typedef struct gobo_control {
    uint32_t size;
    uint32_t kind;
    const char *group, *label;
    const char *shortcut; /* as shown to the user, or NULL; the program acts on it */
    const char *text;
    const char *const *choices;
    double value, min, max;
    gobo_bool unavailable;
    uint32_t reserved;
} gobo_control;

typedef struct gobo_inspect_api {
    uint32_t size;
    uint32_t reserved;
    void (*graph)(gobo_task *task, gobo_inspect_graph *graph);
    gobo_bool (*type)(gobo_task *task, uint32_t index, gobo_inspect_type *type);
    gobo_bool (*task)(gobo_task *task, uint32_t index, gobo_inspect_task *info);
    /* The source that the graph names for a port of the index-th task, or NULL. */
    const char *(*source)(gobo_task *task, uint32_t index, uint32_t port);
    /* A parameter of the index-th task, or NULL. `is_set` is false while it has its default. */
    const gobo_value *(*value)(gobo_task *task, uint32_t index, uint32_t param, gobo_bool *is_set);
    gobo_bool (*pass)(gobo_task *task, uint32_t index, gobo_inspect_pass *pass);
    gobo_bool (*use)(gobo_task *task, uint32_t pass, uint32_t index, gobo_inspect_use *use);
    gobo_bool (*resource)(gobo_task *task, uint32_t index, gobo_inspect_resource *resource);
    gobo_bool (*stage)(gobo_task *task, uint32_t index, gobo_inspect_stage *stage);
    /* The name of a texture that the graph declares, or NULL past the last. */
    const char *(*texture)(gobo_task *task, uint32_t index);
    gobo_bool (*control)(gobo_task *task, uint32_t index, gobo_control *control);
    /* Applied after this frame, if the program has an overlay. An edit that does not build is
     * rejected, and the program learns why. */
    void (*edit)(gobo_task *task, const gobo_edit *edit);
    /* The keys of the task by that name, or with NULL of the camera, by parameter and then time. */
    gobo_bool (*key)(gobo_task *task, const char *owner, uint32_t index, gobo_key *key);
} gobo_inspect_api;

#ifdef __cplusplus
}
#endif
#endif
