/* One build of a graph: its tasks, resources and passes, as plain data.
 *
 * A build is made on the build thread, from a copy of the document, while the previous one renders.
 * Once it runs, only the render thread changes it, in the members marked "frame". Everything here
 * lives in the build's arena. */
#ifndef GOBO_GRAPH_BUILD_H
#define GOBO_GRAPH_BUILD_H

#include "base/text.h"
#include "graph/compiler/plan.h"
#include "graph/document.h"
#include "graph/keys.h"
#include "graph/runtime.h"
#include "graph/subgraph.h"

#include <gobo/ext/past.h>

/* Bits, so that a call can name several. */
typedef enum gobo_phase {
    GOBO_PHASE_SETUP = 1 << 0,
    GOBO_PHASE_DECLARE = 1 << 1,
    GOBO_PHASE_RECORD = 1 << 2,
    GOBO_PHASE_ALLOCATED = 1 << 3,
    GOBO_PHASE_READY = 1 << 4,
    GOBO_PHASE_FRAME = 1 << 5,
    GOBO_PHASE_TEARDOWN = 1 << 6,
} gobo_phase;

struct gobo_daylight;
typedef struct gobo_build gobo_build;
typedef struct gobo_node gobo_node;

typedef enum gobo_origin {
    GOBO_ORIGIN_GRAPH,    /* transient, history or persistent, as `keep` says; or a CPU value */
    GOBO_ORIGIN_PREVIOUS, /* last frame's side of `twin` */
    GOBO_ORIGIN_OWN,      /* an object that a task or the host made */
    GOBO_ORIGIN_IMPORT,   /* supplied each frame: by its node's get_import, or by `supplier` */
} gobo_origin;

typedef struct gobo_res {
    uint32_t index;
    uint32_t kind; /* GOBO_TEXTURE and so on */
    gobo_origin origin;
    const char *name;    /* unique, such as "bloom.down 2" */
    const char *key;     /* the same across builds and renames, for kept resources */
    const char *meaning; /* never NULL */
    gobo_node *node;     /* who made it; the host's node for the document's and built-in ones */

    gobo_format format;
    uint32_t shape, layers, mips, samples, keep, sizing;
    float scale;
    uint32_t width, height; /* allocated */
    uint64_t bytes;
    float clear[4];
    bool rescales;

    /* A history resource and its previous side, or a texture and its multisampled side, which has
     * `samples` above 1 and no handle that tasks see. */
    struct gobo_res *twin;
    uint32_t single_from;     /* the first pass for which the multisampled side is stale */
    const char *scene_output; /* its name as one, or NULL */
    gobo_resource own;        /* the task's handle, for GOBO_ORIGIN_OWN */
    uint32_t import_id;
    struct gobo_supplier *supplier;
    uint32_t accesses; /* a bit for each GOBO_READ and so on that any pass declares */
    bool declared;     /* by any pass so far; `accesses` is filled in only once all have recorded */

    /* Of a list, camera, light or material. `refresh`, if set, runs before each frame's events. */
    void *value;
    const gobo_extension *extension; /* that made `value`; NULL: the host */
    void (*refresh)(struct gobo_res *resource);

    bool fused;    /* it passes from one fused pass to the next, and has no memory */
    bool is_input; /* the document declares it with no content, so it must be written or given */
    /* Of a history of a document's: tasks before this turn come before its first write. */
    uint32_t written_from;
    gobo_node *writer; /* scratch for walks over the passes: the task that wrote it last */

    struct gobo_res *stand_in; /* what later tasks get for a port that has this one, or NULL */
    struct gobo_kept *kept;
    struct gobo_object *object; /* frame: can change for history and imports */
    uint32_t content[2];        /* frame */
    uint32_t rest_layout;       /* frame: of an external texture, between frames */
    bool is_new;                /* frame */
    uint64_t written;           /* frame: of a camera, runtime->frame + 1 as it was last set */
} gobo_res;

typedef struct gobo_pass_use {
    gobo_res *resource;
    gobo_res *attached; /* of a target: `resource` or its multisampled side */
    uint8_t access, flags, slot, sampler;
    uint16_t mip, mips, layer, layers;
    const float *clear;
    uint32_t plan_use; /* its entry in the plan's input; a resolve's follows it */
    struct gobo_pass_use *next;
} gobo_pass_use;

typedef struct gobo_build_pass {
    uint32_t index; /* in the order of adding; `order` has the order of running */
    uint32_t kind, id, flags;
    const char *name;
    gobo_node *node; /* whose `execute` and `condition` serve it */
    gobo_pass_use *uses, *last_use;

    /* To run in place of the type's `execute` and `condition`; each may be NULL. */
    void (*execute)(gobo_cmd *cmd, void *user);
    gobo_bool (*condition)(gobo_task *task, void *user);
    void *user;

    bool is_copy;         /* the host executes it: from its first use to its second */
    bool dropped;         /* a disabled pass of a sub-task, which its parent did not want */
    bool vertex_textures; /* one of its vertex shaders uses a texture */
    bool sealed;          /* its targets are fixed */
    uint32_t samples;
    uint32_t color_count;
    gobo_pass_use *colors[GOBO_COLOR_TARGETS], *depth;
    struct gobo_build_pipeline *pipelines; /* the first added is first */
    struct gobo_build_pass *after;         /* runs right after that pass, not in its turn */
    const gobo_node *before;               /* or right before that task's passes */

    /* If it is fused: the places in `order` of the pass that dispatches for it, and of the one that
     * does while that pass's task is disabled. Otherwise zeros. */
    uint32_t runs_in[2];
    struct gobo_fused_pass *fused;

    double cpu_ms, gpu_ms, cpu_start_ms, gpu_start_ms; /* frame */
} gobo_build_pass;

/* What a document or a parent task sets on a node, by name. */
typedef struct gobo_assignment {
    const char *name;
    const char *text;
    const gobo_value *value;
    gobo_resource resource;
    struct gobo_assignment *next;
    const gobo_document *document; /* whose folder a path in `text` is relative to, or NULL */
    bool is_early;                 /* it is left out if it does not fit */
} gobo_assignment;

/* A task in a build. Plugins see its first member. */
struct gobo_node {
    gobo_task task;
    gobo_build *build;
    gobo_runtime *runtime;
    gobo_phase phase;
    gobo_error *error; /* where the first failure of this phase goes */
    bool *failed;

    const gobo_type *type;
    gobo_instance *instance; /* NULL until started */
    gobo_context *context;   /* of the library whose code it is given to */
    gobo_interface rows;     /* the instance's, with what it described */
    gobo_owned *owned;       /* takes what it makes in this phase */
    gobo_arena *lasting;     /* and what it allocates */
    const char *key;
    /* In the build's document, or in its parent's sub-graph. NULL for other sub-tasks, and for the
     * host's own. */
    const gobo_entry *entry;
    gobo_node *member; /* the nearest that has an entry, from itself upwards, or else `top` */
    uint32_t turn;     /* of a member: counts up as they record */
    gobo_names members, textures; /* of its sub-graph: nodes, and resources */
    gobo_node *top;               /* itself, unless it is a sub-task */
    gobo_node *parent, *first_child, *next_sibling;
    uint32_t position; /* of `top`, in the build's `tasks` */

    gobo_value *values;        /* frame */
    const gobo_value **params; /* into `values`, or forwarded */
    gobo_value *placed; /* frame: its positions, by parameter, in the world; NULL if it has none */
    gobo_tracks tracks;
    void (*adjust_daylight)(gobo_task *task, struct gobo_daylight *daylight);
    gobo_res **ports;
    gobo_assignment *wires, *settings;
    const gobo_entry *stage;     /* where it was inserted, or NULL */
    const gobo_port *chained;    /* the input that got the stage's colour, or NULL */
    const gobo_node *chain_from; /* the task that gave it; NULL: it is the colour on arrival */
    bool is_in_chain;            /* its output became the stage's colour */
    uint32_t thumbnail[4];       /* x, y, width and height in the overlay's atlas, or zeros */
    gobo_node *predecessor;      /* whose saved state it takes */

    gobo_res *light;     /* its input of scene colour, which it may have given another meaning */
    bool takes_display;  /* its first such input was display colour instead */
    uint32_t first_pass; /* how many passes the build had before it recorded */
    gobo_past past, inherited_past; /* scratch for gobo_build_past */

    bool declared, recorded, jitter;
    uint32_t subtask_flags, resource_count, value_count;
    bool is_off;   /* it, or a task above it, is disabled within a sub-graph */
    bool disabled; /* frame; of `top` */
    bool broken;   /* frame; of `top`: it has failed in this frame */
};

typedef struct gobo_subscription {
    gobo_node *node;
    uint32_t event, id;
} gobo_subscription;

/* A scene output or a global binding that a task requires, or that one has provided. */
typedef struct gobo_shared {
    gobo_scene_output output; /* of a global, only the name */
    gobo_node *node;
    gobo_res *resource;
    gobo_sampler sampler;
    uint32_t last_position; /* of the tasks that require it; `node` is the first */
    bool firm;              /* a requirement that fails the build if it is not met */
} gobo_shared;
typedef GOBO_ARRAY(gobo_shared) gobo_shared_list;

typedef struct gobo_build_provider {
    gobo_provider provider;
    const gobo_extension *extension;
    struct gobo_build_provider *next;
} gobo_build_provider;

/* A task that failed a build, and gets a stand-in in the next attempt: see graph/missing.h. */
typedef struct gobo_fault {
    uint32_t id; /* of its entry */
    uint32_t file_count;
    const char **files; /* that it had read or looked for */
    const char *why;
    const struct gobo_fault *next;
} gobo_fault;

/* What a build starts from, beside its document. */
typedef struct gobo_build_basis {
    const gobo_catalog *catalog;
    const gobo_build *previous; /* whose instances and kept resources it takes over; may be NULL */
    const char *const *changed_files; /* instances that depend on one of these are made anew */
    uint32_t changed_file_count;
    bool lenient; /* every setting counts as accepted: see gobo_setting */
    bool hurried; /* it fuses only what needs no new pipeline */
    double time;  /* at which parameters with keys are read */
    const gobo_fault *faults;
} gobo_build_basis;

struct gobo_build {
    gobo_arena arena;
    gobo_runtime *runtime;
    gobo_document *document;
    const gobo_catalog *catalog;
    const gobo_build *previous; /* while it is being made */
    uint32_t serial;
    uint32_t output_size[2];
    float max_resolution;
    const char *const *changed_files; /* while it is being made */
    uint32_t changed_file_count;
    const gobo_fault *faults; /* likewise */
    const gobo_node *culprit; /* the top-level task that failed it, or NULL */
    bool lacks_type;          /* that is a sub-graph, with a task of an unknown type */
    bool lenient, hurried;
    bool could_fuse_more; /* if it were not hurried */
    const void *thread;   /* stands for the thread that makes it */

    /* Passes from this index on draw the overlay, and can run without the others. 0: none. */
    uint32_t first_overlay_pass;
    bool failed;
    gobo_error error;

    gobo_node *host;               /* owns the document's textures and the built-in handles */
    GOBO_ARRAY(gobo_node *) tasks; /* top-level, in order */
    GOBO_ARRAY(gobo_node *) nodes; /* all */
    bool has_positions, has_keys, has_daylight;
    double time; /* as in its basis */
    gobo_tracks camera_tracks;
    uint32_t turns;
    GOBO_ARRAY(gobo_res *) resources;
    GOBO_ARRAY(gobo_res *) owns; /* those of them that are tasks' own */
    GOBO_ARRAY(gobo_build_pass *) passes;
    GOBO_ARRAY(struct gobo_build_pipeline *) pipelines;
    struct gobo_fusion *fusions; /* a list */
    GOBO_ARRAY(gobo_subscription) subscriptions;
    gobo_shared_list required_outputs, scene_outputs, required_globals, globals;
    gobo_names by_key, by_name; /* nodes: all, and top-level */
    gobo_names sources;         /* resources: textures, stages so far, built-in handles */
    gobo_names resource_names;
    gobo_build_provider *providers;
    gobo_owned owned;
    gobo_res *output;

    uint32_t order_count;
    gobo_build_pass **order; /* the plan's passes; its resources are `resources` */
    gobo_plan_resource *plan_resources;
    gobo_plan *plan;
    double build_ms;

    void *setup;             /* what the renderer built it from: a gobo_setup */
    const void *world_shape; /* a gobo_world_shape */
    gobo_res *shown;         /* what the renderer outputs in place of `output`, or NULL */
    float wipe_edge;         /* frame */
    gobo_build *next_retired;
    struct gobo_realized *realized; /* host/vulkan/frame's */
};

/* ---- Making one, in this order. Each step does nothing once the build has failed. ---- */

/* Takes `document`, also on failure. The caller then sets `output_size` and `max_resolution`. */
gobo_build *gobo_build_create(gobo_runtime *runtime, gobo_document *document,
                              const gobo_build_basis *basis);
/* Gives a resource, unless it is NULL, a name that wires can use. */
void gobo_build_name_source(gobo_build *build, const char *name, gobo_res *resource);
/* Adds a top-level task that is not in the document, to be recorded by the caller. */
gobo_node *gobo_build_add_task(gobo_build *build, const gobo_type *type, const char *name);
/* Orders the document's tasks, and finds or makes an instance of each. */
void gobo_build_start(gobo_build *build);
void gobo_build_declare(gobo_build *build);
/* Records the document's tasks, calling `after` with each, and finds `output`. */
void gobo_build_record(gobo_build *build, void (*after)(gobo_node *task));
/* Records a task of gobo_build_add_task, with `source` wired to its port of that name. */
void gobo_build_record_task(gobo_node *node, gobo_res *source);
/* "TASK.PORT", or the name of a texture, a stage or a built-in handle, as recorded so far. */
gobo_res *gobo_build_source(gobo_build *build, const char *source, gobo_error *error);
/* Checks what was recorded, and makes `plan`, which is not yet placed. */
void gobo_build_compile(gobo_build *build);
/* Makes `plan` again, after passes have been fused. */
void gobo_build_plan(gobo_build *build);
/* Once resources have memory: `allocated`, then `is_ready` until all are or `cancel` is set. */
void gobo_build_await(gobo_build *build, const atomic_bool *cancel);
/* Render thread, before its first frame: hands saved state over from replaced instances.
 * From then on, its tasks' failures go to `failed` and `error`. */
void gobo_build_begin_running(gobo_build *build, bool *failed, gobo_error *error);
/* Render thread, between frames and while no other build is being made. Accepts NULL. */
void gobo_build_destroy(gobo_build *build);

/* ---- A running build, on the render thread ---- */

/* The task that stands for an entry of any copy of the document, or NULL. Accepts a NULL build. */
gobo_node *gobo_build_task_of(const gobo_build *build, const gobo_entry *entry);
/* Whether a change to one of the node's values needs a build, for it or for a sub-task. */
bool gobo_node_needs_build(const gobo_node *node, const gobo_value *value);
/* Gives a task the state and the values that its entry has now, where they need no build. Marks the
 * entry's settings as accepted, and warns of those that no longer fit. */
void gobo_node_accept(gobo_node *node, gobo_entry *entry);
/* Whether a task's parameter holds a path. `build`, which may be NULL, knows described ones too. */
bool gobo_param_is_path(const gobo_build *build, const gobo_catalog *catalog,
                        const gobo_entry *entry, const char *name);
/* Gives parameters with keys their values at that time. False if one needs a build for that. */
bool gobo_build_follow_keys(gobo_build *build, double time);
extern const gobo_interface gobo_camera_rows; /* of gobo_camera_params */
/* Makes a document's paths relative to another folder; NULL is the working one. False if memory ran
 * out. */
bool gobo_document_rebase(gobo_document *document, const gobo_build *live,
                          const gobo_catalog *catalog, const char *folder);
/* Before each frame: measures the tasks' position parameters from the world's origin. */
void gobo_build_place_positions(gobo_build *build, const double origin[3]);

/* Whether the pass at that place in `order` runs if its condition holds, as tasks are switched. */
static inline bool gobo_build_pass_may_run(const gobo_build *build, uint32_t place)
{
    const gobo_build_pass *pass = build->order[place];
    return build->plan->states[place] != GOBO_PLAN_NEVER_NEEDED &&
           pass->node->top->disabled == ((pass->flags & GOBO_PASS_WHEN_DISABLED) != 0);
}

/* The name of the pass whose dispatch did the work of the one at that place in the latest frame.
 * NULL if that is the pass itself, or if it did not run. */
const char *gobo_build_fused_into(const gobo_build *build, uint32_t place);
/* Whether two textures have the same size, and the same content size in every frame. */
bool gobo_build_same_size(const gobo_build *build, const gobo_res *a, const gobo_res *b);
/* Whether a texture's content fills it in every frame. */
bool gobo_build_is_whole(const gobo_build *build, const gobo_res *texture);

/* How much past the build's picture depends on. */
gobo_past gobo_build_past(gobo_build *build);

/* ---- For the code behind the SDK's tables ---- */

static inline gobo_node *gobo_node_of(gobo_task *task)
{
    return (gobo_node *)task;
}

/* The sub-graph that a task stands for, or NULL. */
static inline const gobo_subgraph *gobo_subgraph_of(const gobo_node *node)
{
    return node->instance ? node->instance->subgraph : NULL;
}

/* The document that holds the entry of a task that has one. */
static inline const gobo_document *gobo_node_document(const gobo_node *node)
{
    return node->parent ? gobo_subgraph_of(node->parent)->body : node->build->document;
}

/* Describes a call to the node's code, for gobo_call_enter. */
static inline gobo_call gobo_node_call_of(const gobo_node *node, const char *during)
{
    return (gobo_call){node->type->library, node->task.name, .during = during,
                       .is_setup = node->phase == GOBO_PHASE_SETUP};
}

/* A node with no instance yet. `key` finds the same node in the next build. NULL fails the build.
 */
gobo_node *gobo_node_create(gobo_build *build, gobo_node *parent, const gobo_type *type,
                            const char *name, const char *key);
/* Takes over the previous build's instance, or makes one. False fails the node. */
bool gobo_node_start(gobo_node *node);
/* [record] The graph resource for a texture or buffer of the task's own. */
gobo_res *gobo_node_add_own(gobo_node *node, gobo_resource own);

/* Fails the node's current phase with a GOBO_ERROR_* code, naming the task, unless it has failed
 * already. The plain form is for a task that broke a rule of the SDK. */
void gobo_node_fail_code(gobo_node *node, uint32_t code, const char *format, ...) GOBO_PRINTF(3, 4);
#define gobo_node_fail_as(node, code, ...) gobo_node_fail_code(node, GOBO_ERROR_##code, __VA_ARGS__)
#define gobo_node_fail(node, ...) gobo_node_fail_as(node, PLUGIN_MISUSE, __VA_ARGS__)
#define gobo_node_fail_memory(node) gobo_node_fail_as(node, MEMORY, "out of memory")
#define gobo_node_fail_with(node, error)                                                           \
    gobo_node_fail_code(node, gobo_error_code(error), "%s", (error)->message)
/* False if the phase has failed already, or is not one of `phases`, which fails it. */
bool gobo_node_may(gobo_node *node, uint32_t phases, const char *call);
/* Zeroed, from the build's arena; NULL fails the node. Not in a frame. */
void *gobo_node_alloc(gobo_node *node, size_t count, size_t size);
const char *gobo_node_copy_text(gobo_node *node, const char *text);

/* The resource behind any handle. NULL fails the node: the handle is zero, stale or dangling. */
gobo_res *gobo_node_resource(gobo_node *node, gobo_resource handle, const char *call);
/* Likewise, and of that kind. */
gobo_res *gobo_node_resource_of_kind(gobo_node *node, gobo_resource handle, uint32_t kind,
                                     const char *call);
gobo_build_pass *gobo_node_pass(gobo_node *node, gobo_pass handle, const char *call);
gobo_resource gobo_res_handle(const gobo_res *resource); /* 0 for NULL */

/* [record] A list, camera, light or material, with `bytes` of zeroed `value`. Passes can declare
 * GOBO_READ and GOBO_WRITE on it, which order and keep them. */
gobo_res *gobo_node_add_value(gobo_node *node, uint32_t kind, const char *name, size_t bytes);
/* [record] A graph resource for an object of the host's. The build takes a reference. A texture
 * must be in gobo_object_read_layout between frames. */
gobo_res *gobo_node_add_object(gobo_node *node, struct gobo_object *object, const char *name);

/* [record] Like the SDK's `use`. NULL fails the node. */
gobo_pass_use *gobo_pass_add_use(gobo_node *node, gobo_build_pass *pass, const gobo_use_desc *desc);
/* [record] Checks a raster pass's targets and fixes its number of samples. False fails the node. */
bool gobo_pass_seal(gobo_node *node, gobo_build_pass *pass);
/* Checks a texture's description and fills in the members from `format` to `clear`. */
bool gobo_texture_describe(gobo_node *node, const gobo_texture_desc *desc, gobo_res *texture);
/* The size of a texture's content at a resolution. */
void gobo_texture_content(const gobo_res *texture, const uint32_t output[2], float resolution,
                          uint32_t content[2]);
/* The index of the port or parameter by that name, or UINT32_MAX with the nearest suggested. */
uint32_t gobo_port_index(const gobo_interface *rows, const char *name, bool output,
                         gobo_error *error);
uint32_t gobo_param_index(const gobo_interface *rows, const char *name, gobo_error *error);

/* Its input "source", or else "target", if it has a texture "output" too. Otherwise NULL. */
const gobo_port *gobo_node_chain_port(const gobo_node *node);
bool gobo_source_is_built_in(const char *source);

/* The latest by that name, or NULL. */
gobo_shared *gobo_shared_find(const gobo_shared_list *list, const char *name);

const char *gobo_kind_name(uint32_t kind);
/* Whether `meaning` is `general` or a refinement of it. */
bool gobo_meaning_refines(const char *meaning, const char *general);

static inline gobo_tables gobo_interface_tables(const gobo_interface *rows)
{
    return (gobo_tables){.size = sizeof(gobo_tables),
                         .port_count = rows->port_count,
                         .port_stride = sizeof(gobo_port),
                         .param_count = rows->param_count,
                         .param_stride = sizeof(gobo_param),
                         .ports = rows->ports,
                         .params = rows->params};
}

static inline bool gobo_access_writes(uint32_t access)
{
    return access == GOBO_WRITE || access == GOBO_COLOR_TARGET || access == GOBO_DEPTH_TARGET ||
           access == GOBO_COPY_TARGET;
}

static inline bool gobo_res_has_memory(const gobo_res *resource)
{
    return resource->kind == GOBO_TEXTURE || resource->kind == GOBO_BUFFER;
}

static inline bool gobo_res_is_transient(const gobo_res *resource)
{
    return resource->origin == GOBO_ORIGIN_GRAPH && resource->keep == GOBO_KEEP_TRANSIENT;
}

#endif
