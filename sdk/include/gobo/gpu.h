/* A task's own GPU objects, and the commands of a pass. plugin.h has the rules and the phases.
 *
 * Shaders are SPIR-V 1.5 or older, with the entry point "main". Their descriptors are in set 0:
 *   bindings 0 to 23   the task's slots
 *   bindings 32 to 39  blocks that the host fills: <gobo/blocks.glsl> and <gobo/bindings.glsl>
 *   bindings 40 to 55  global bindings, in the order of the pipeline's `globals`
 * A texture and a sampler can be one variable, or two with the same binding, as in HLSL. A sampler
 * can also have a slot to itself.
 * One pipeline uses at most 32 of them, and 128 bytes of push constants. Sets 1 to 3 and the vertex
 * attributes are the scene's, in <gobo/ext/scene_data.h>; other vertices come from a buffer. */
#ifndef GOBO_GPU_H
#define GOBO_GPU_H

#include <gobo/blocks.h>
#include <gobo/format.h>
#include <gobo/plugin.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    GOBO_SLOTS = 24,
    GOBO_GLOBALS = 16,
    GOBO_COLOR_TARGETS = 8,
    GOBO_PUSH_BYTES = 128,
};

typedef uint64_t gobo_pass;     /* valid in the build that made it */
typedef uint64_t gobo_pipeline; /* likewise */

/* ---- Textures and buffers ---- */

/* Shapes of a texture. */
enum {
    GOBO_SHAPE_2D, /* with layers, an array */
    GOBO_SHAPE_CUBE,
    GOBO_SHAPE_3D,
};

/* What a graph texture's size follows. */
enum {
    GOBO_SIZE_DEFAULT, /* `width` and `height` if set, else `like` if set, else the scene */
    GOBO_SIZE_SCENE,   /* max(1, round(output size x resolution x scale)) */
    GOBO_SIZE_OUTPUT,  /* max(1, round(output size x scale)) */
    GOBO_SIZE_FIXED,
};

/* How long a graph texture or buffer keeps its contents. The last two are written only by their
 * task, are never aliased, start as their clear value, and survive a new build or a swap while
 * their name and description stay the same. */
enum {
    GOBO_KEEP_TRANSIENT,  /* from its first declared use in a frame to its last */
    GOBO_KEEP_HISTORY,    /* into the next frame, which reads them through `previous` */
    GOBO_KEEP_PERSISTENT, /* until they are written again */
};

#define GOBO_ALL_MIPS UINT32_MAX

typedef struct gobo_texture_desc {
    uint32_t size;
    gobo_format format;
    const char *name;
    const char *meaning; /* NULL: that of `like` if the format is too */
    gobo_resource like;  /* graph textures: gives the defaults for size and format */
    uint32_t sizing;     /* graph textures: GOBO_SIZE_* */
    float scale;         /* graph textures: of what the size follows; 0: 1 */
    uint32_t width, height;
    uint32_t layers; /* or a 3D texture's depth; a cube has 6 or a multiple. 0: the least */
    uint32_t mips;   /* 0: 1 */
    /* Graph textures. Above 1, raster passes draw with that many samples, or the most that the
     * device has, and every other use but GOBO_USE_SAMPLES sees the resolved texture. Once
     * something else has written it, or a pass pairs it with a target that has one sample, it has
     * one sample too. */
    uint32_t samples;
    uint32_t shape;
    uint32_t keep; /* graph textures: GOBO_KEEP_* */
    /* A flat history of colours: when a new build changes only its size, it is scaled to fit. */
    uint32_t rescales;
    float clear[4];   /* the colour, or depth and stencil, where nothing was written */
    const void *data; /* own textures: each mip's layers, tightly packed; NULL: `clear` */
} gobo_texture_desc;

typedef struct gobo_buffer_desc {
    uint32_t size;
    uint32_t keep; /* graph buffers: GOBO_KEEP_* */
    const char *name;
    uint64_t bytes;
    const void *data; /* own buffers; NULL: zeros, which is also what a graph buffer clears to */
} gobo_buffer_desc;

typedef struct gobo_resource_info {
    uint32_t size;
    uint32_t kind;
    const char *name, *meaning; /* never NULL; they last as long as the build */
    uint64_t bytes;             /* of a buffer */
    gobo_format format;
    uint32_t family; /* the format's GOBO_FORMATS_* */
    uint32_t can;    /* the format's GOBO_CAN_* */
    uint32_t shape, layers, mips, samples, keep, sizing;
    float scale;
    /* A texture can be larger than its content, which starts at its top left. The content follows
     * `resolution` from frame to frame; outside [frame] it is given at its largest. A mip's content
     * is max(1, content >> mip). For `previous` of a history texture, it is last frame's. */
    uint32_t width, height;
    uint32_t allocated_width, allocated_height;
    float uv_scale[2]; /* content over allocated */
    /* [frame] A persistent resource holds nothing of use, or a history resource has no last frame:
     * it is newly made, the frame that wrote it failed, or that frame did not write it. */
    gobo_bool is_new;
    /* [record] A transient that clears to zeros, and that no pass has declared so far. A pass that
     * would write part of it can write zeros to the rest, which saves the clear. */
    gobo_bool is_blank;
    /* [record and later] The handle that every task in this build can use. An output's handle
     * serves only its own task. */
    gobo_resource handle;
} gobo_resource_info;

/* ---- Samplers ---- */

/* A sampler is a sum of these, and the host shares equal ones. 0 filters linearly, between mips
 * too, and clamps. A format that cannot be filtered is read with GOBO_SAMPLER_NEAREST. */
typedef uint32_t gobo_sampler;
enum {
    GOBO_SAMPLER_NEAREST = 1 << 0,
    GOBO_SAMPLER_NEAREST_MIP = 1 << 1,
    GOBO_SAMPLER_REPEAT = 1 << 2,
    GOBO_SAMPLER_MIRROR = 2 << 2,
    GOBO_SAMPLER_BORDER = 3 << 2, /* zero outside */
    GOBO_SAMPLER_ANISOTROPIC = 1 << 4,
    GOBO_SAMPLER_COMPARE = 1 << 5, /* for shadow samplers: 1 where reference >= texel */
};

/* ---- Pipelines ---- */

typedef struct gobo_shader {
    uint32_t size;
    uint32_t bytes;
    const uint32_t *code;
    /* Optional: the end of `code`, if it has passed SPIR-V validation, as gobo_add_shaders's has.
     * That spares the host from validating it again. */
    const uint32_t *validated_end;
} gobo_shader;

/* Blend factors. */
enum {
    GOBO_FACTOR_ZERO,
    GOBO_FACTOR_ONE,
    GOBO_FACTOR_SOURCE,
    GOBO_FACTOR_ONE_MINUS_SOURCE,
    GOBO_FACTOR_TARGET,
    GOBO_FACTOR_ONE_MINUS_TARGET,
    GOBO_FACTOR_SOURCE_ALPHA,
    GOBO_FACTOR_ONE_MINUS_SOURCE_ALPHA,
    GOBO_FACTOR_TARGET_ALPHA,
    GOBO_FACTOR_ONE_MINUS_TARGET_ALPHA,
};

/* Blend operations. */
enum {
    GOBO_OP_ADD = 1,
    GOBO_OP_SUBTRACT,
    GOBO_OP_REVERSE_SUBTRACT,
    GOBO_OP_MIN,
    GOBO_OP_MAX,
};

/* An equation: source x factor OP target x factor. 0 replaces the target. */
#define GOBO_BLEND(source, op, target) ((uint32_t)(op) << 16 | (uint32_t)(source) << 8 | (target))
#define GOBO_BLEND_ADD GOBO_BLEND(GOBO_FACTOR_ONE, GOBO_OP_ADD, GOBO_FACTOR_ONE)
#define GOBO_BLEND_OVER GOBO_BLEND(GOBO_FACTOR_ONE, GOBO_OP_ADD, GOBO_FACTOR_ONE_MINUS_SOURCE_ALPHA)

/* Depth and stencil tests. With reversed depth, greater is nearer. */
enum {
    GOBO_TEST_DEFAULT, /* depth: GREATER_OR_EQUAL. Stencil: none */
    GOBO_TEST_NEVER,
    GOBO_TEST_LESS,
    GOBO_TEST_EQUAL,
    GOBO_TEST_LESS_OR_EQUAL,
    GOBO_TEST_GREATER,
    GOBO_TEST_NOT_EQUAL,
    GOBO_TEST_GREATER_OR_EQUAL,
    GOBO_TEST_ALWAYS,
};

enum {
    GOBO_TRIANGLES,
    GOBO_TRIANGLE_STRIP,
    GOBO_LINES,
    GOBO_POINTS,
};

/* Flags of a raster pipeline. */
enum {
    GOBO_RASTER_CULL_BACK = 1 << 0,
    GOBO_RASTER_CULL_FRONT = 1 << 1,
    GOBO_RASTER_CLOCKWISE = 1 << 2,      /* front faces are */
    GOBO_RASTER_NO_DEPTH_WRITE = 1 << 3, /* implied by read-only depth */
    GOBO_RASTER_DEPTH_CLAMP = 1 << 4,    /* the near and far planes clip nothing */
    GOBO_RASTER_ALPHA_TO_COVERAGE = 1 << 5,
    GOBO_RASTER_STENCIL_WRITE = 1 << 6, /* stencil_value, where both tests pass */
};

/* Target formats and the number of samples come from the pass. */
typedef struct gobo_pipeline_desc {
    uint32_t size;
    uint32_t constant_count;
    const uint32_t *constants; /* specialisation constants, by constant_id from 0 */
    const gobo_shader *compute;
    const gobo_shader *vertex;   /* NULL: one triangle that covers the target, giving its UV at
                                    location 0; draw it with 3 vertices */
    const gobo_shader *fragment; /* NULL: depth only */
    /* The global binding for each of bindings 40 and up. Those that the shaders use become reads
     * of the pass. Where the graph has no such global, zeros stand in. */
    const char *const *globals;
    /* The scene output that each fragment location writes; "color" is the first target that is no
     * scene output. NULL: location i writes target i. A target that no location writes is left
     * as it is, and scene outputs are never blended. */
    const char *const *outputs;
    uint32_t topology;
    uint32_t flags;
    uint32_t blend, blend_alpha; /* blend_alpha 0: as `blend` */
    uint32_t depth_test;
    uint32_t stencil_test, stencil_value;
    float depth_bias, depth_slope_bias; /* as Vulkan's; negative is away from the camera */
    uint32_t reserved;
} gobo_pipeline_desc;

typedef struct gobo_gpu_api {
    uint32_t size;
    uint32_t reserved;
    /* [any but destroy and close] A texture or buffer of the task's own, with a fixed size. It is
     * declared to passes like the graph's, directly or through an import. Made in declare, record
     * or allocated, it is released with the build; otherwise with the task, or in `open`, with the
     * library's context. */
    gobo_resource (*create_texture)(gobo_task *task, const gobo_texture_desc *desc);
    gobo_resource (*create_buffer)(gobo_task *task, const gobo_buffer_desc *desc);
    /* [any] Releases one early. Its memory goes once no build or frame uses it. */
    void (*release)(gobo_task *task, gobo_resource own);
    /* [record] A pipeline for a pass whose targets are declared. The pass starts with its first
     * pipeline bound. The host shares equal pipelines, and compiles them off the render thread.
     * Equal ones of one pass have one handle. */
    gobo_pipeline (*add_pipeline)(gobo_task *task, gobo_pass pass, const gobo_pipeline_desc *desc);
    /* [any] Fills `info`, whose size the caller has set. Graph resources from [record] on. */
    void (*info)(gobo_task *task, gobo_resource resource, gobo_resource_info *info);
    /* [any] The GOBO_CAN_* of a format. */
    uint32_t (*format_can)(gobo_task *task, gobo_format format);
    /* [any] Whether a device feature, by Vulkan's name, is enabled. */
    gobo_bool (*has_feature)(gobo_task *task, const char *name);
    /* [any] Whether the device is software on the CPU, where other methods can be the faster. */
    gobo_bool (*is_software)(gobo_task *task);
    /* [record] The number of samples of a raster pass, whose targets are fixed from then on. */
    uint32_t (*samples)(gobo_task *task, gobo_pass pass);
} gobo_gpu_api;

/* ---- Commands ---- */

/* A part of a resource that the pass has declared. Never grows. */
typedef struct gobo_region {
    gobo_resource resource;
    uint64_t offset;     /* buffers */
    uint64_t bytes;      /* buffers; 0: the rest. Texels in a buffer are tightly packed */
    uint32_t mip, layer; /* textures. To bind, they pick among the pass's uses of the texture */
    uint32_t x, y, width, height; /* textures, to copy or read back; width 0: the content */
    uint32_t layers;              /* likewise; 0: the rest. A 3D texture is copied in full depth */
    uint32_t reserved;
} gobo_region;

/* Every call is [execute], and takes the gobo_cmd that `execute` was given. Naming a resource that
 * the pass did not declare, or not for that access, fails the frame. A raster pass starts with its
 * targets bound and the viewport on their content. Bindings and push constants last to the end of
 * the pass. Commands within a pass do not wait for each other: dependent work needs a new pass. */
typedef struct gobo_cmd_api {
    uint32_t size;
    uint32_t reserved;
    void (*bind_pipeline)(gobo_cmd *cmd, gobo_pipeline pipeline);
    /* With no region, the slot holds only the sampler. Until then, such a slot has sampler 0. */
    void (*bind)(gobo_cmd *cmd, uint32_t slot, const gobo_region *region, gobo_sampler sampler);
    /* What the camera block holds; at first, the view's. */
    void (*bind_camera)(gobo_cmd *cmd, gobo_resource camera);
    void (*push)(gobo_cmd *cmd, const void *data, uint32_t bytes);
    /* Memory to fill before `execute` returns. `region` then names it for the rest of this pass,
     * with no declaration: to bind, as indices or arguments, or to copy from. NULL on failure. */
    void *(*upload)(gobo_cmd *cmd, uint64_t bytes, gobo_region *region);

    /* Compute passes. */
    void (*dispatch)(gobo_cmd *cmd, uint32_t x, uint32_t y, uint32_t z);
    /* Enough work groups for one invocation per texel of the content of that mip and its layers. */
    void (*dispatch_over)(gobo_cmd *cmd, gobo_resource texture, uint32_t mip);
    void (*dispatch_indirect)(gobo_cmd *cmd, const gobo_region *arguments);

    /* Raster passes. set_viewport also sets the scissor. Arguments are laid out as Vulkan's. */
    void (*set_viewport)(gobo_cmd *cmd, int32_t x, int32_t y, uint32_t width, uint32_t height);
    void (*set_scissor)(gobo_cmd *cmd, int32_t x, int32_t y, uint32_t width, uint32_t height);
    void (*bind_indices)(gobo_cmd *cmd, const gobo_region *indices, uint32_t index_bytes);
    void (*draw)(gobo_cmd *cmd, uint32_t vertices, uint32_t instances, uint32_t first_vertex);
    void (*draw_indexed)(gobo_cmd *cmd, uint32_t indices, uint32_t instances, uint32_t first_index,
                         int32_t vertex_offset);
    void (*draw_indirect)(gobo_cmd *cmd, const gobo_region *arguments, uint32_t draws,
                          gobo_bool indexed);

    /* Transfer passes. Between textures, a copy scales and converts, except depth and integers,
     * whose formats must be equal. */
    void (*copy)(gobo_cmd *cmd, const gobo_region *source, const gobo_region *target);
    /* Delivers the data, once the GPU has made it, as a GOBO_EVENT_READBACK with this id. */
    void (*read_back)(gobo_cmd *cmd, const gobo_region *source, uint32_t id);
    /* Sets the declared part of a copy's target, or in a raster pass of a target, to a colour, or
     * to depth and stencil. A buffer's words are set to (uint32_t)value[0]. */
    void (*clear)(gobo_cmd *cmd, gobo_resource resource, const float value[4]);

    /* A pass that writes a camera. `block` needs only view, projection, orthographic and the two
     * planes; the host derives the rest. */
    void (*set_camera)(gobo_cmd *cmd, gobo_resource camera, const gobo_camera_block *block);
    /* A declared camera's block, or the view's; never NULL. Valid until `execute` returns. */
    const gobo_camera_block *(*get_camera)(gobo_cmd *cmd, gobo_resource camera);

    /* Raster passes. Replaces the bound pipeline's GOBO_RASTER_CULL_* and GOBO_RASTER_CLOCKWISE,
     * until a pipeline is bound again. */
    void (*set_culling)(gobo_cmd *cmd, uint32_t flags);
    /* For an extension that gives commands in its caller's pass: calls `function`, and then puts
     * the slots and push constants back. No pipeline and no indices are bound afterwards. */
    void (*scoped)(gobo_cmd *cmd, void (*function)(gobo_cmd *cmd, void *user), void *user);
    /* Fails the pass, naming `call`, unless it declared the resource for that access. */
    gobo_bool (*check_use)(gobo_cmd *cmd, gobo_resource resource, uint32_t access,
                           const char *call);
} gobo_cmd_api;

/* Valid until `execute` returns. */
struct gobo_cmd {
    uint32_t size;
    uint32_t reserved;
    const gobo_cmd_api *api;
    gobo_task *task; /* whose pass it is */
    gobo_pass pass;
    gobo_resource camera; /* the latest that bind_camera was given, or 0 */
};

#ifdef __cplusplus
}
#endif
#endif
