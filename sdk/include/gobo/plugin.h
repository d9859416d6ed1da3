/* The core of Gobo's plugin ABI: what a library exports, and what a task is.
 *
 * A plugin is a shared library that exports gobo_plugin_entry. Most authors include <gobo/sdk.h>,
 * which wraps the tables here, in graph.h and in gpu.h in short calls.
 *
 * Rules for every header of the SDK:
 * - A struct starts with its size and has no implicit padding. It only grows at its end, and zero
 *   is every member's default. Rows of a table have no size, since the table carries a stride.
 * - The host copies every string, array and struct before the call that passed it returns.
 *   Whoever allocates frees. Text is UTF-8. Lists of names end with NULL.
 * - A call that fails notes why and returns zero. That fails the current phase, whatever the task
 *   returns, and later calls accept the zero quietly. So a task need not check each call.
 * - A C++ exception that leaves a task's function fails the current phase, with its what().
 * - [Brackets] give the phases in which a call is allowed. Call only from the thread that the
 *   phase runs on, with the gobo_task that it was given:
 *     [setup]    open, create, init         on the build thread
 *     [declare] [record] [allocated]        on the build thread, as is is_ready
 *     [frame]    event, condition, get_import, execute, unload: on the render thread
 *     [any]      all of these, and destroy and close, which run on the render thread
 *   A build runs while the previous one is still rendering with the same `state`. So declare,
 *   record and allocated write only to `build`, and read nothing of `state` that a frame writes. */
#ifndef GOBO_PLUGIN_H
#define GOBO_PLUGIN_H

#include <gobo/errors.h>

#include <stdint.h>

#define GOBO_MAKE_ABI(major, minor) ((uint32_t)(major) << 16 | (uint32_t)(minor))
#define GOBO_ABI GOBO_MAKE_ABI(1, 0)

#if defined(_WIN32)
#define GOBO_EXPORT __declspec(dllexport)
#else
#define GOBO_EXPORT __attribute__((visibility("default")))
#endif

#if defined(__MINGW32__) && !defined(__clang__)
#define GOBO_PRINTF(text, first) __attribute__((format(gnu_printf, text, first)))
#elif defined(__GNUC__)
#define GOBO_PRINTF(text, first) __attribute__((format(printf, text, first)))
#else
#define GOBO_PRINTF(text, first)
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef int32_t gobo_status;
enum {
    GOBO_OK,
    GOBO_FAILED,
    GOBO_PENDING /* from is_ready only */
};

typedef uint32_t gobo_bool;

/* A handle to a texture, buffer, object list, camera, light or material. Zero is none. Handles
 * carry a generation, so the use of a stale one is an error that the host reports. */
typedef uint64_t gobo_resource;

enum {
    GOBO_LOG_INFO,
    GOBO_LOG_WARNING,
    GOBO_LOG_ERROR
};

/* ---- Ports ---- */

/* kinds of resource */
enum {
    GOBO_TEXTURE,
    GOBO_BUFFER,
    GOBO_OBJECTS,
    GOBO_CAMERA,
    GOBO_LIGHT,
    GOBO_MATERIAL,
    GOBO_VALUE, /* a thing of a plugin's extension that is none of those, such as a ray scene */
};

/* flags of a port */
enum {
    GOBO_PORT_OUTPUT = 1 << 0,   /* named "output" or "output_*" */
    GOBO_PORT_OPTIONAL = 1 << 1, /* an input may be unwired; an output may be left unresolved */
};

typedef struct gobo_port {
    const char *name; /* lower case, digits and _ */
    const char *doc;  /* one line */
    /* What a texture holds, a GOBO_MEANING_* of format.h or a name of your own. An input accepts
     * that meaning, its refinements ("color" accepts "color.scene") and textures with none. An
     * output gives its texture the meaning, unless it has a refinement of it already. */
    const char *meaning;
    /* What an unwired input is connected to, such as "scene_depth" or "scene_normal". A camera
     * falls back to "view", a list to "scene_objects" and a light to "sun" unasked. */
    const char *fallback;
    uint32_t kind;
    uint32_t flags;
    uint32_t formats; /* the GOBO_FORMATS_* that a texture may have; 0: any */
    uint32_t reserved;
} gobo_port;

/* ---- Parameters ---- */

/* types of parameter, and the member of gobo_value that holds each. A single number is also in the
 * other of v[0] and i, converted. */
enum {
    GOBO_PARAM_FLOAT,  /* v[0] */
    GOBO_PARAM_INT,    /* i */
    GOBO_PARAM_BOOL,   /* i */
    GOBO_PARAM_VECTOR, /* v; one number stands for all components */
    GOBO_PARAM_COLOR,  /* v: linear RGB or RGBA; a missing alpha is 1 */
    GOBO_PARAM_ENUM,   /* i: an index into `choices` */
    GOBO_PARAM_STRING, /* text */
    GOBO_PARAM_FILE,   /* text: a path, or "". A change to it or to the file makes a new instance */
};

/* flags of a parameter */
enum {
    GOBO_PARAM_REBUILD = 1 << 0, /* a change needs a new `record`; implied for text */
    /* Of a vector of three: a point in the scene's own coordinates, as in its file. In a frame, its
     * value is that point in the world that is rendered (blocks.h). */
    GOBO_PARAM_POSITION = 1 << 1,
};

typedef struct gobo_param {
    const char *name;
    const char *doc;
    const char *initial;        /* the default, as a user would type it: "0.5", "1,0,0", "add" */
    const char *const *choices; /* of an enum */
    double min, max;            /* inclusive, of each component; equal: no limit */
    uint32_t type;
    uint32_t flags;
    uint32_t components; /* of a vector (2 to 4) or a colour (3 or 4); 0: 3 */
    uint32_t reserved;
    /* Of an enum, optional: a second spelling of each choice, such as the number it stands for. */
    const char *const *aliases;
} gobo_param;

/* Never grows. */
typedef struct gobo_value {
    float v[4];
    int32_t i;
    uint32_t reserved;
    const char *text;
} gobo_value;

/* A task's ports and parameters. Calls name them by their index here. */
typedef struct gobo_tables {
    uint32_t size;
    uint32_t port_count, port_stride;
    uint32_t param_count, param_stride;
    uint32_t reserved;
    const gobo_port *ports;
    const gobo_param *params;
} gobo_tables;

/* ---- Tasks ---- */

typedef struct gobo_cmd gobo_cmd;     /* gpu.h */
typedef struct gobo_event gobo_event; /* graph.h */

/* The host's side of one task in one build. Read-only, and valid as long as `build` is. */
typedef struct gobo_task {
    uint32_t size;
    uint32_t host_abi;
    const struct gobo_host_api *host;
    const struct gobo_graph_api *graph;
    const struct gobo_gpu_api *gpu;
    const char *name; /* follows renames: read it when you need it, and do not keep it */
    void *context;    /* context_size bytes, shared by this library's tasks in one renderer */
    void *state;      /* state_size bytes, from create to destroy */
    void *build;      /* build_size bytes, from declare until this build stops rendering */
    const struct gobo_frame_block *frame;   /* [frame] blocks.h */
    const struct gobo_camera_block *camera; /* [frame] the view's */
} gobo_task;

/* An extension that a library offers to other plugins. Its functions run on their caller's thread
 * and in its phase, and do their work through the caller's gobo_task. */
typedef struct gobo_extension {
    uint32_t size;
    uint32_t build_size; /* of the block that `provider` gives in each build */
    const char *id;      /* such as "acme.wind/1". A change that breaks users needs a new id */
    const void *table;   /* starts with its size, so that it can grow */
} gobo_extension;

/* What an extension's functions have in place of a task's own blocks. */
typedef struct gobo_provider {
    uint32_t size;
    uint32_t reserved;
    void *context; /* the context of the library that offers it */
    void *build;   /* build_size bytes, shared by all of the extension's users in this build */
} gobo_provider;

typedef struct gobo_host_api {
    uint32_t size;
    uint32_t reserved;
    /* [any] The table of an extension of the host's or of a plugin's, or NULL. It lasts for ever.
     * Asking before [frame] opens that plugin; if it is then swapped, the caller's library is
     * opened again and gets new instances, in the same transaction. */
    const void *(*extension)(gobo_task *task, const char *id);
    /* [any] */
    void (*log)(gobo_task *task, uint32_t level, const char *message);
    /* [any] Fails the current phase. The host adds the task's name. Returns GOBO_FAILED. */
    gobo_status (*fail)(gobo_task *task, const char *message);
    /* [any] A parameter's value; never NULL. Read it when you need it: between frames the host
     * changes, in place, those that are not GOBO_PARAM_REBUILD. */
    const gobo_value *(*param)(gobo_task *task, uint32_t index);
    /* [setup, once] Adds ports and parameters to this instance, indexed after its type's. */
    void (*describe)(gobo_task *task, const gobo_tables *tables);
    /* [setup] A file's bytes, followed by a zero. The host owns them until `destroy`, and where it
     * watches for changes, it makes a new instance when the file changes. */
    const void *(*read_file)(gobo_task *task, const char *path, uint64_t *bytes);
    /* [setup: lasts until destroy] [declare, record, allocated: lasts as `build` does]
     * Zeroed memory that the host frees. */
    void *(*alloc)(gobo_task *task, uint64_t bytes);
    /* [frame] Asks for a new build soon. Until it is ready, this one goes on. */
    void (*request_build)(gobo_task *task);
    /* [any] For the functions of an extension that this library offers. NULL on failure, and in a
     * frame unless it was called while this build was made. */
    const gobo_provider *(*provider)(gobo_task *task, const gobo_extension *extension);
    /* [any] Like `fail`, with a GOBO_ERROR_* code in place of GOBO_ERROR_PLUGIN_FAILED. */
    gobo_status (*fail_with)(gobo_task *task, uint32_t code, const char *message);
} gobo_host_api;

/* Blocks of state_size and build_size bytes start as zeros, aligned to 16. Only `record`, and
 * `execute` for a task that adds passes, are required. */
typedef struct gobo_task_type {
    uint32_t size;
    int32_t priority; /* within a stage, lower comes first; graph.h has the bundled tasks' */
    const char *id;   /* lower case, digits, _ and .; prefix your own, as in "acme.glow" */
    const char *doc;
    const char *stage; /* where it is usually inserted, a GOBO_STAGE_* */
    const gobo_tables *tables;
    uint32_t state_size, build_size;

    /* Once, and quick. Output handles exist from here on, dangling. */
    gobo_status (*create)(gobo_task *task);
    /* Once, off the render thread: read files and make the task's own resources. */
    gobo_status (*init)(gobo_task *task);
    /* Every build, before any `record`: state what the task needs of earlier ones. */
    gobo_status (*declare)(gobo_task *task);
    /* Every build, in order: resolve each output and add passes. */
    gobo_status (*record)(gobo_task *task);
    /* Every build, once textures have memory. */
    gobo_status (*allocated)(gobo_task *task);
    /* Polled while it returns GOBO_PENDING, for 10 s at most. It concerns the task's own
     * resources, never its inputs. */
    gobo_status (*is_ready)(gobo_task *task);
    /* Every frame, for each pass that runs, with the id that the pass was given. */
    void (*execute)(gobo_task *task, gobo_cmd *cmd, uint32_t id);
    /* Every frame, for each pass with GOBO_PASS_CONDITIONAL: whether it has work. */
    gobo_bool (*condition)(gobo_task *task, uint32_t id);
    /* Before a frame's conditions, for each subscription that applies, with its id. */
    void (*event)(gobo_task *task, uint32_t id, const gobo_event *event);
    /* Every frame, for each import: the task's own texture or buffer that stands behind it. */
    gobo_resource (*get_import)(gobo_task *task, uint32_t id);
    /* Between frames: release GPU memory that get_import can make again. */
    void (*unload)(gobo_task *task);
    /* Once `create` has succeeded and the GPU is done with the task. It runs on the render thread,
     * between frames and while no build is being made, so no other task is using `context`. The
     * host then releases whatever the task made through it. */
    void (*destroy)(gobo_task *task);
    /* This type's table for an extension, such as GOBO_EXT_STATE, or NULL. */
    const void *(*extension)(const char *id);
} gobo_task_type;

typedef struct gobo_plugin {
    uint32_t size;
    uint32_t required_abi; /* the oldest host that will do; 0: any. Not the SDK's version */
    const char *name;
    const char *version;
    const gobo_task_type *const *types;     /* ends with NULL */
    const char *const *required_extensions; /* of the host, or of other plugins */
    /* Features or extensions of the device, by Vulkan's names: "rayQuery", "VK_EXT_mesh_shader". */
    const char *const *required_features;
    uint32_t context_size;
    uint32_t reserved;
    /* Before a renderer's first task of this library is created, and after its last is destroyed.
     * `library` has a context but no state; what `open` makes lasts until `close`. */
    gobo_status (*open)(gobo_task *library);
    void (*close)(gobo_task *library);
    /* What it offers to other plugins; ends with NULL. With any, it needs no task type. Of two
     * libraries with one id, the one whose types would take precedence provides it. */
    const gobo_extension *const *extensions;
    /* Features that the plugin can do without. They are enabled where the device has them, and
     * has_feature tells whether one is. */
    const char *const *optional_features;
    /* For people, and each optional: who wrote it, its licence, best as an SPDX expression such as
     * "MIT", and the address where it can be had. */
    const char *author, *license, *url;
    /* Other plugins whose task types it uses, each as "NAME" or "NAME >= VERSION". */
    const char *const *required_plugins;
} gobo_plugin;

/* The one export. Returns a description that stays constant, or NULL if the host will not do. */
GOBO_EXPORT const gobo_plugin *gobo_plugin_entry(uint32_t host_abi);
typedef const gobo_plugin *(*gobo_plugin_entry_fn)(uint32_t host_abi);

#ifdef __cplusplus
}
#endif
#endif
