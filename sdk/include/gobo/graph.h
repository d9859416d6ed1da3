/* How a task takes part in the frame graph. plugin.h has the rules and the phases.
 *
 * Results are those of running the passes in the order added. The host derives every barrier,
 * layout, clear and resolve from what passes declare, and skips passes that nothing needs. */
#ifndef GOBO_GRAPH_H
#define GOBO_GRAPH_H

#include <gobo/gpu.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A task inserted at a stage gets the stage's colour on its port "source", or else "target", and
 * its "output" becomes the stage's colour. The bundled tasks' priorities run from -400 to 400. */
#define GOBO_STAGE_BEFORE_SCENE "before_scene" /* before shadows, to change what is drawn */
#define GOBO_STAGE_BEFORE_OPAQUE "before_opaque"
#define GOBO_STAGE_AFTER_OPAQUE "after_opaque"
#define GOBO_STAGE_AFTER_TRANSPARENT "after_transparent"
#define GOBO_STAGE_BEFORE_TONEMAP "before_tonemap"
#define GOBO_STAGE_AFTER_TONEMAP "after_tonemap"

/* ---- Passes ---- */

enum {
    GOBO_PASS_COMPUTE,
    GOBO_PASS_RASTER,
    GOBO_PASS_TRANSFER,
    GOBO_PASS_CPU, /* no GPU commands: it writes cameras and object lists */
};

/* Flags of a pass. */
enum {
    GOBO_PASS_CONDITIONAL = 1 << 0, /* the type's `condition` decides, each frame */
    GOBO_PASS_SIDE_EFFECT = 1 << 1, /* runs even if nothing reads what it writes */
    /* Runs while the task is disabled, in place of its other passes. If a task has such passes,
     * they must write every output that the others write, except one that is also an input. */
    GOBO_PASS_WHEN_DISABLED = 1 << 2,
    /* A compute pass that the host may fuse with its neighbours into one dispatch. It has one
     * pipeline and writes one texture. Its `execute` pushes, binds buffers or further textures, and
     * dispatches once over that texture, with no Vulkan calls of its own. The host reads the
     * SPIR-V to see whether each invocation keeps to its own pixel, and if not, runs it alone. */
    GOBO_PASS_PER_PIXEL = 1 << 3,
    /* Likewise, but its one dispatch has any shape, and an invocation may write any texels. It can
     * be fused with the per-pixel passes that follow it, if it has GOBO_USE_OVERWRITE. */
    GOBO_PASS_ONE_DISPATCH = 1 << 4,
};

typedef struct gobo_pass_desc {
    uint32_t size;
    uint32_t kind;
    const char *name; /* NULL: the task's */
    uint32_t id;      /* for `execute` and `condition` */
    uint32_t flags;
    /* If set, these serve the pass in place of the type's functions, as a pass that an extension
     * adds for its caller needs. The host keeps `user`: it must last as `build` does. */
    void (*execute)(gobo_cmd *cmd, void *user);
    gobo_bool (*condition)(gobo_task *task, void *user);
    void *user;
} gobo_pass_desc;

/* How a pass uses a resource. */
enum {
    /* Sample a texture; read a buffer as uniforms or storage; use a list, camera, light or
     * material. */
    GOBO_READ,
    GOBO_READ_STORAGE, /* imageLoad */
    GOBO_WRITE, /* as a storage image or buffer, which it may read too; or a list or camera */
    GOBO_COLOR_TARGET, /* in the order declared. One mip; one layer unless shaders set gl_Layer */
    GOBO_DEPTH_TARGET,
    GOBO_DEPTH_TEST, /* a read-only depth target, which the pass may also sample */
    GOBO_COPY_SOURCE,
    GOBO_COPY_TARGET,
    GOBO_INDICES,
    GOBO_ARGUMENTS, /* of an indirect draw or dispatch */
};

/* Flags of a use. */
enum {
    GOBO_USE_BIND = 1 << 0,      /* the pass starts with it bound to `slot` */
    GOBO_USE_OVERWRITE = 1 << 1, /* a write of all the content that needs none of the old */
    GOBO_USE_CLEAR = 1 << 2,     /* a target that the pass starts by clearing to `clear` */
    /* A GOBO_READ, through a sampler2DMS, of the samples of a texture that still has several. The
     * pass is not fused. */
    GOBO_USE_SAMPLES = 1 << 3,
};

typedef struct gobo_use_desc {
    uint32_t size;
    uint32_t access;
    gobo_resource resource;
    uint32_t flags;
    uint32_t slot;
    gobo_sampler sampler;
    uint32_t mip, mips;     /* mips 0: the rest, or one for a target or a storage image */
    uint32_t layer, layers; /* layers 0: the rest */
    uint32_t reserved;
    /* With GOBO_USE_CLEAR: four floats that are read each frame, such as a parameter's `v`. The
     * one pointer that the host keeps: it must last as `build` does. NULL: the texture's own. */
    const float *clear;
} gobo_use_desc;

/* ---- Events ---- */

enum {
    GOBO_EVENT_FRAME = 1,
    GOBO_EVENT_RESIZE,   /* the output's or the scene's size differs from the last frame's */
    GOBO_EVENT_CAMERA,   /* the view's camera does */
    GOBO_EVENT_READBACK, /* needs no subscription */
};

struct gobo_event {
    uint32_t size;
    uint32_t type;
    const void *data; /* of a readback; valid until `event` returns */
    uint64_t bytes;
};

/* ---- Scene outputs ---- */

/* An extra target that the scene pass fills. A port or a graph file reaches the one named N as
 * "scene_N". Naming one of these so is enough to require it:
 *   normal (RGBA16F), velocity (RG16F), id (R32UI), albedo (RGBA8_SRGB), material (RGBA8) */
typedef struct gobo_scene_output {
    uint32_t size;
    gobo_format format;
    const char *name;
    const char *meaning; /* two tasks that ask for one name must agree on it */
    float clear[4];      /* where a material does not write it */
} gobo_scene_output;

/* Flags of record_subtask. */
enum {
    GOBO_SUBTASK_WITH_DISABLED = 1 << 0, /* keep its disabled passes, as the parent's */
    GOBO_SUBTASK_WHEN_DISABLED = 1 << 1, /* its passes run while the parent is disabled */
};

typedef struct gobo_graph_api {
    uint32_t size;
    uint32_t reserved;

    /* [record and later] What an input is wired to, checked against the port; 0 if nothing. */
    gobo_resource (*input)(gobo_task *task, uint32_t port);
    /* [any] An output's handle. It is the same in every build, and dangles until it is resolved. */
    gobo_resource (*output)(gobo_task *task, uint32_t port);
    /* [record] Makes an output stand for an input's resource, or a new one. */
    void (*resolve)(gobo_task *task, uint32_t port, gobo_resource resource);
    /* [record] A built-in handle, such as "scene_color", "view" or "sun"; a scene output as
     * "scene_N"; or 0 if this graph has none by that name so far. */
    gobo_resource (*find)(gobo_task *task, const char *name);

    /* [record] Resources of this build. */
    gobo_resource (*add_texture)(gobo_task *task, const gobo_texture_desc *desc);
    gobo_resource (*add_buffer)(gobo_task *task, const gobo_buffer_desc *desc);
    gobo_resource (*add_camera)(gobo_task *task, const char *name);
    /* [record] A resource that the type's get_import supplies each frame, given `id`. What it
     * supplies must match the description. It is never cleared, aliased or freed by the graph. */
    gobo_resource (*import_texture)(gobo_task *task, const gobo_texture_desc *desc, uint32_t id);
    gobo_resource (*import_buffer)(gobo_task *task, const gobo_buffer_desc *desc, uint32_t id);
    /* [record and later] Last frame's contents of a history resource, for reading. */
    gobo_resource (*previous)(gobo_task *task, gobo_resource history);
    /* [record] States what a texture holds from here on. */
    void (*set_meaning)(gobo_task *task, gobo_resource texture, const char *meaning);

    /* [record] A pass of the top-level task that is being recorded. */
    gobo_pass (*add_pass)(gobo_task *task, const gobo_pass_desc *desc);
    /* [record] Declares a read or a write. Reading a part that the same pass writes is an error. */
    void (*use)(gobo_task *task, gobo_pass pass, const gobo_use_desc *desc);
    /* [record] A transfer pass that the host executes: a `copy` of all of one resource, or of a
     * texture's first mip, over another. `desc` gives its name, flags and condition. */
    void (*add_copy)(gobo_task *task, const gobo_pass_desc *desc, gobo_resource source,
                     gobo_resource target);
    /* [declare, record] Calls the type's `event` with `id`, while this build renders. */
    void (*subscribe)(gobo_task *task, uint32_t event, uint32_t id);

    /* [declare] Shifts the view's camera within a texel each frame, while the task is enabled. */
    void (*require_jitter)(gobo_task *task);
    /* [declare] The build fails unless an earlier task provides it. */
    void (*require_scene_output)(gobo_task *task, const gobo_scene_output *output);
    /* [record] For a scene pass: the index-th scene output that a later task requires and
     * none has provided. False past the last. The caller sets output->size. */
    gobo_bool (*wanted_scene_output)(gobo_task *task, uint32_t index, gobo_scene_output *output);
    /* [record] */
    void (*provide_scene_output)(gobo_task *task, const char *name, gobo_resource texture);
    /* [record] For a later scene pass: the index-th that has been provided so far, or 0. */
    gobo_resource (*provided_scene_output)(gobo_task *task, uint32_t index);

    /* [declare] The build fails unless an earlier task provides this global binding. */
    void (*require_global)(gobo_task *task, const char *name);
    /* [record] A texture or buffer for every later pipeline that lists `name` in its `globals`.
     * One that nothing reads costs nothing. */
    void (*provide_global)(gobo_task *task, const char *name, gobo_resource resource,
                           gobo_sampler sampler);
    /* [record] What has been provided under that name so far, or 0. */
    gobo_resource (*find_global)(gobo_task *task, const char *name);

    /* [declare, record] The private sub-task with that name, of a type from any library. The host
     * creates it the first time, keeps it while builds ask for it, and replaces it when its
     * library is swapped. One that is asked for in `declare` declares right after its parent, and
     * any other just before it records. The result lasts as `build` does; pass it only as `sub`. */
    gobo_task *(*subtask)(gobo_task *task, const char *name, const char *type);
    /* [declare, record] Wires an input of a sub-task that has not recorded. */
    void (*connect)(gobo_task *task, gobo_task *sub, const char *port, gobo_resource resource);
    /* [declare, record] Sets a parameter as a user would type it. */
    void (*set_text)(gobo_task *task, gobo_task *sub, const char *param, const char *text);
    /* [declare, record] Makes a sub-task's parameter follow `value`, which the host reads in place
     * from then on: one of the parent's parameters, or a value in its `build` block. */
    void (*forward)(gobo_task *task, gobo_task *sub, const char *param, const gobo_value *value);
    /* [record] Runs the sub-task's `record`, once, with GOBO_SUBTASK_* flags. */
    void (*record_subtask)(gobo_task *task, gobo_task *sub, uint32_t flags);
    /* [declare, record] The handle of a sub-task's output. */
    gobo_resource (*subtask_output)(gobo_task *task, gobo_task *sub, const char *port);

    /* [record] For the functions of an extension that this library offers: a GOBO_OBJECTS,
     * GOBO_MATERIAL or GOBO_VALUE with `bytes` of zeros behind it. It can be wired like any
     * resource, and passes that declare GOBO_READ or GOBO_WRITE of it are ordered and kept. */
    gobo_resource (*add_value)(gobo_task *task, const gobo_extension *extension, uint32_t kind,
                               const char *name, uint64_t bytes);
    /* [record and later] Those bytes, or NULL for a built-in handle. It fails if the resource is of
     * another kind or another extension. */
    void *(*value)(gobo_task *task, const gobo_extension *extension, uint32_t kind,
                   gobo_resource resource);
    /* [frame] Whether the task, or the top-level task that it belongs to, is switched on. */
    gobo_bool (*is_enabled)(gobo_task *task);
} gobo_graph_api;

#ifdef __cplusplus
}
#endif
#endif
