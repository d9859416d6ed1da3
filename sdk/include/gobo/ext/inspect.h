/* Looking at the running graph and editing it, for tools such as the bundled inspector.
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

#define GOBO_EXT_INSPECT "gobo.inspect/1"

/* A type that draws tools over a program's window offers a gobo_overlay_api under this id from its
 * `extension`. The viewer runs the one with the lowest priority as its overlay. */
#define GOBO_EXT_OVERLAY "gobo.overlay/1"

typedef struct gobo_overlay_api {
    uint32_t size;
    uint32_t thumbnail_width; /* that it starts with, at a scale of 1; see GOBO_EDIT_THUMBNAILS */
} gobo_overlay_api;

/* What an overlay finds in `record`: an RGBA8 atlas of sRGB codes, with a picture of each task. */
#define GOBO_THUMBNAILS "gobo thumbnails"

#define GOBO_INSPECT_NONE UINT32_MAX

typedef struct gobo_inspect_graph {
    uint32_t size;
    uint32_t swaps_accepted;
    const char *device;
    const char *output;  /* the source that is the graph's output, or NULL */
    const char *refusal; /* why the latest change to a file was refused, or NULL */
    uint64_t heap_bytes, peak_live_bytes, unaliased_bytes;
    double cpu_ms, gpu_ms, build_ms;
    const char *file;      /* that the graph was read from, or NULL */
    gobo_bool claims_keys; /* one of its tasks has claimed the keyboard */
    uint32_t build;        /* differs for each build */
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
    uint32_t flags;
    uint32_t reserved;
    uint32_t thumbnail[4]; /* x, y, width and height in the atlas; zeros if it has none */
    float offset[2];       /* as GOBO_EDIT_OFFSET gave it */
} gobo_inspect_task;

/* Flags of a task. */
enum {
    GOBO_TASK_IN_CHAIN = 1 << 0, /* its "output" becomes its stage's colour */
    GOBO_TASK_CAN_WIPE = 1 << 1,
    GOBO_TASK_SUBGRAPH = 1 << 2,
    GOBO_TASK_MISSING = 1 << 3, /* no plugin has its type, so it passes its input on */
};

typedef struct gobo_inspect_port {
    uint32_t size;
    uint32_t resource;    /* that it has, or GOBO_INSPECT_NONE */
    const char *source;   /* that the graph names for an input, or NULL */
    gobo_bool is_chained; /* it is the input that gets the stage's colour */
    uint32_t reserved;
} gobo_inspect_port;

/* Answers of try_wire. */
enum {
    GOBO_WIRE_UNKNOWN,
    GOBO_WIRE_FITS,
    GOBO_WIRE_REFUSED,
};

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
    float offset[2];
} gobo_inspect_stage;

/* Kinds of edit. */
enum {
    GOBO_EDIT_ENABLE = 1,
    GOBO_EDIT_DISABLE,
    GOBO_EDIT_SET, /* the parameter `name` to `text`, as typed; NULL: its default */
    /* The port `name` to the source `text`; NULL: to nothing. Tasks that are wired by hand move, if
     * that lets the source run first. */
    GOBO_EDIT_CONNECT,
    GOBO_EDIT_INSERT, /* a task of the type `name` at the stage `text`; NULL: its usual one */
    GOBO_EDIT_ADD,    /* a task of the type `name` before the task `text`; NULL: at the end */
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
    GOBO_EDIT_KEY_VIEW,     /* keys the camera as it stands now, with `ease` at `value` seconds */
    GOBO_EDIT_RENAME,       /* to `name` */
    GOBO_EDIT_OFFSET,       /* keeps `offset` with a task or stage, for an editor's own use */
    GOBO_EDIT_ADD_TEXTURE,  /* a blank one, `name`, of the format `text`; NULL: the default */
    GOBO_EDIT_DROP_TEXTURE, /* removes the texture `name`, unless something names it */
    GOBO_EDIT_PASTE,        /* adds the tasks of the graph file whose text is `text` */
    /* Writes `tasks` as a sub-graph to the file `text`, and puts that in their place as `task`. */
    GOBO_EDIT_GROUP,
    GOBO_EDIT_UNGROUP, /* puts a sub-graph's tasks in its place */

    /* These are not undone, and neither are GOBO_EDIT_TAP and GOBO_EDIT_CONTROL. */
    GOBO_EDIT_NOTE, /* sets the note `name` in the graph's file to `text` */
    /* Makes thumbnails `value` pixels wide at a scale of 1; 0: none. They keep passes from being
     * fused. */
    GOBO_EDIT_THUMBNAILS,
    /* Left of `value`, from 0 to 1, the picture is as if the task had changed nothing. A NULL task
     * ends that. */
    GOBO_EDIT_WIPE,
};

/* Flags of an edit. */
enum {
    GOBO_EDIT_WITH_NEXT = 1 << 0, /* is built, rejected and undone together with the next */
    GOBO_EDIT_CONTINUES = 1 << 1, /* is undone together with the previous, as within one drag */
    GOBO_EDIT_FILE = 1 << 2,      /* `name` is the path of an effect file, in place of a type */
    GOBO_EDIT_REPLACES = 1 << 3,  /* the sub-graph's file may replace that of another sub-graph */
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
    const char *const *tasks; /* ends with NULL */
    float offset[2];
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
    GOBO_CONTROL_OPEN,     /* an action that needs the path of a file that exists */
    GOBO_CONTROL_SAVE,     /* one that needs a path to write, for which `text` is a suggestion */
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
    /* A port of the index-th task. */
    gobo_bool (*port)(gobo_task *task, uint32_t index, uint32_t port, gobo_inspect_port *info);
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
    /* Whether GOBO_EDIT_CONNECT would build, or with a NULL reader, GOBO_EDIT_OUTPUT. The host
     * tries wires between frames, in the order asked and as many as time allows, so ask in each
     * frame until it knows. `why`, if not NULL, gets the reason for a refusal. */
    uint32_t (*try_wire)(gobo_task *task, const char *reader, const char *port, const char *source,
                         const char **why);
    /* Those tasks as text for GOBO_EDIT_PASTE, until the next call. The list ends with NULL. */
    const char *(*copy)(gobo_task *task, const char *const *tasks);
    /* The id of the type that opens that file or folder, or NULL. */
    const char *(*file_type)(gobo_task *task, const char *path);
    const char *(*note)(gobo_task *task, const char *name); /* or NULL */
} gobo_inspect_api;

#ifdef __cplusplus
}
#endif
#endif
