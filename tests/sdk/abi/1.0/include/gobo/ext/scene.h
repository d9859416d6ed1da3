/* The scene: its lights, lists of its objects, and materials to draw them with.
 *
 * The host owns vertices, culling and draw calls. A material is a fragment shader, which includes
 * <gobo/material.glsl>, and raster state. An object is one glTF primitive on one node.
 *
 * Built-in handles, for a graph file, a port's fallback or the graph's `find`:
 *   scene_objects      every object that is not hidden
 *   sun, light:NAME    the brightest directional light, if there is one; a light by name
 *   directional:N      the directional light in row N of the light block, if there is one
 *   view, camera:NAME  the view's camera; one of the scene's by name or index
 *   scene_environment  an equirectangular RGBA16F texture with mips, whose top row is +Y and whose
 *                      centre is +X, with +Z at u = 0.75. Black unless it is GOBO_SKY_IMAGE */
#ifndef GOBO_EXT_SCENE_H
#define GOBO_EXT_SCENE_H

#include <gobo/sdk.h>

#ifdef __cplusplus
extern "C" {
#endif

#define GOBO_EXT_SCENE "gobo.scene/1"

/* Kinds of object, in the order in which they are drawn. Each object is of one. */
enum {
    GOBO_KIND_OPAQUE = 1 << 0,
    GOBO_KIND_MASKED = 1 << 1,
    GOBO_KIND_TRANSMISSIVE = 1 << 2, /* shows the opaque colour behind it, and writes depth */
    GOBO_KIND_BLENDED = 1 << 3,      /* transmissive or not; drawn from back to front */
    GOBO_KIND_SOLID = GOBO_KIND_OPAQUE | GOBO_KIND_MASKED, /* what casts shadows */
};

/* What an object needs beyond metallic-roughness shading. */
enum {
    GOBO_FEATURE_UNLIT = 1 << 0,
    GOBO_FEATURE_EMISSIVE = 1 << 1,
    GOBO_FEATURE_SPECULAR = 1 << 2, /* ior, specular or its colour is not the default */
    GOBO_FEATURE_CLEARCOAT = 1 << 3,
    GOBO_FEATURE_SHEEN = 1 << 4,
    GOBO_FEATURE_TRANSMISSION = 1 << 5,
    GOBO_FEATURE_VOLUME = 1 << 6,
    GOBO_FEATURE_NO_AREA = 1 << 7, /* lines or points */
};

/* Chooses objects. Zero chooses all. Never grows. */
typedef struct gobo_filter {
    uint32_t kinds;   /* 0: all */
    uint32_t with;    /* at least one of these features; 0: any or none */
    uint32_t without; /* none of these features */
    uint32_t reserved;
} gobo_filter;

/* Types of light. */
enum {
    GOBO_LIGHT_DIRECTIONAL,
    GOBO_LIGHT_POINT,
    GOBO_LIGHT_SPOT,
};

#define GOBO_NO_LIGHT UINT32_MAX

/* A row of the light block, as in <gobo/lights.glsl>. Never grows. */
typedef struct gobo_light {
    float position[3];
    float range;        /* 0: unlimited */
    float direction[3]; /* in which it shines */
    uint32_t type;
    float color[3]; /* times its lux or candela, without pre-exposure; zero while it is hidden */
    float reach;    /* its range or, if that is unlimited, where it falls to next to nothing */
    float cone_scale, cone_offset; /* glTF's; 0 and 1 unless it is a spot */
    float outer_angle;
    uint32_t reserved;
} gobo_light;

/* Kinds of environment. */
enum {
    GOBO_SKY_BUILT_IN, /* the graph's tasks make one up, with a mean luminance of about 1 */
    GOBO_SKY_NONE,
    GOBO_SKY_IMAGE,
};

/* What a build may rely on. When it changes, the host makes a new build. */
typedef struct gobo_scene_shape {
    uint32_t size;
    uint32_t kinds, features; /* all that occur */
    uint32_t sky;
    uint32_t object_capacity; /* at least the number of objects */
    uint32_t lights[3];       /* the number of each type; above 8, at least that */
} gobo_scene_shape;

/* Each version changes whenever what it stands for does, and is never zero. */
typedef struct gobo_scene_state {
    uint32_t size;
    uint32_t object_count;
    uint32_t light_count, directional_count; /* directional lights come first */
    const gobo_light *lights;
    uint64_t objects_version; /* places, shapes and materials */
    uint64_t lights_version, environment_version;
    float min[3], max[3];    /* around all that is drawn; zeros if nothing is */
    uint32_t sun;            /* in `lights`, or GOBO_NO_LIGHT */
    float sun_direction[3];  /* in which it shines, or would */
    float environment_scale; /* a texel of scene_environment times this is in nits */
    float reach;             /* above the view's near plane; nothing is further from its eye */
} gobo_scene_state;

typedef struct gobo_object_info {
    uint32_t size;
    uint32_t kind, features;
    gobo_bool hidden;
    float min[3], max[3];
    float world[12];           /* the first three rows of its transform */
    const char *material_name; /* never NULL; valid in this frame */
} gobo_object_info;

/* Drawing a plugin's mesh takes this slot and the next. */
#define GOBO_MESH_SLOT 22

/* Triangles in world space, in buffers that earlier passes fill. They count as opaque, and have a
 * rough white material. */
typedef struct gobo_mesh_desc {
    uint32_t size;
    uint32_t count;          /* of indices or, without any, of vertices */
    gobo_resource positions; /* a vec4 per vertex; w is ignored */
    gobo_resource normals;   /* likewise; 0: zeros, which gobo_normal() takes for flat */
    gobo_resource indices;   /* 32 bits each; 0: the vertices in order */
    gobo_resource arguments; /* of one indirect draw, indexed or not, in place of `count` */
} gobo_mesh_desc;

/* Flags of a list. */
enum {
    GOBO_LIST_CHOSEN = 1 << 0, /* it has no source: a CPU pass writes it with set_objects */
    /* Near planes cull nothing, as shadows that are drawn with depth clamping need. */
    GOBO_LIST_KEEP_NEAR = 1 << 1,
};

typedef struct gobo_list_desc {
    uint32_t size;
    uint32_t flags;
    const char *name;
    gobo_resource source; /* another list; 0: only the meshes */
    gobo_filter filter;
    /* With cameras, the host adds a pass that keeps what any of them sees. A draw through one of
     * them draws only what that one sees. While the task is disabled, they cull nothing. */
    const gobo_resource *cameras;
    const gobo_mesh_desc *const *meshes;
    uint32_t camera_count, mesh_count;
} gobo_list_desc;

/* Flags of a material. */
enum {
    /* Cull as the pipeline's flags say. Otherwise back faces are culled unless double-sided. */
    GOBO_MATERIAL_OWN_CULLING = 1 << 0,
    /* Blend and write depth as the pipeline says. Otherwise blended objects are drawn with
     * GOBO_BLEND_OVER, and write no depth. */
    GOBO_MATERIAL_OWN_BLENDING = 1 << 1,
};

/* The constant_id of a material's first own specialisation constant. */
#define GOBO_MATERIAL_CONSTANT 8

typedef struct gobo_material_desc {
    uint32_t size;
    uint32_t flags;
    const char *name;
    /* Its `compute`, `vertex` and `topology` are ignored, and its `constants` start at
     * GOBO_MATERIAL_CONSTANT. With no `fragment` it draws depth, with alpha masks. Alpha to
     * coverage applies only to masked objects, and only with several samples. */
    const gobo_pipeline_desc *pipeline;
    /* Push constants that are read at each draw. The host keeps this pointer: it must last as
     * `build` does. NULL: whatever the pass that draws has pushed. */
    const void *push;
    uint32_t push_bytes;
    uint32_t reserved;
} gobo_material_desc;

typedef uint64_t gobo_drawing; /* valid in the build that made it */

typedef struct gobo_drawing_desc {
    uint32_t size;
    uint32_t reserved;
    gobo_resource objects;
    gobo_resource material; /* 0: depth only, with alpha masks */
    gobo_filter filter;
} gobo_drawing_desc;

typedef struct gobo_scene_api {
    uint32_t size;
    uint32_t reserved;

    /* [record and later] Never NULL; it lasts as `build` does. */
    const gobo_scene_shape *(*shape)(gobo_task *task);

    /* [record] */
    gobo_resource (*add_list)(gobo_task *task, const gobo_list_desc *desc);
    /* [record] Whether a list can, in this build, hold anything that the filter chooses. */
    gobo_bool (*can_hold)(gobo_task *task, gobo_resource objects, const gobo_filter *filter);
    /* [record] */
    gobo_resource (*add_material)(gobo_task *task, const gobo_material_desc *desc);
    /* [record] Declares a resource of a material's own, in each pass that goes on to draw with it.
     * With GOBO_USE_BIND, it is bound to its slot for those draws. */
    void (*material_use)(gobo_task *task, gobo_resource material, const gobo_use_desc *desc);
    /* [record] Prepares a raster pass, whose targets are declared, to draw a list. It declares the
     * list and the material, and makes a pipeline for each variant that the objects need. */
    gobo_drawing (*add_drawing)(gobo_task *task, gobo_pass pass, const gobo_drawing_desc *desc);

    /* [frame] Never NULL; valid in this frame. */
    const gobo_scene_state *(*state)(gobo_task *task);
    /* [frame] The index in the light block of a light's handle, or GOBO_NO_LIGHT. */
    uint32_t (*light_index)(gobo_task *task, gobo_resource light);
    /* [frame] Fills `info`, whose size the caller has set. False past the last object. */
    gobo_bool (*object)(gobo_task *task, uint32_t index, gobo_object_info *info);

    /* [execute] In a pass that writes a GOBO_LIST_CHOSEN list. Until then in a frame, it's empty.
     */
    void (*set_objects)(gobo_cmd *cmd, gobo_resource objects, const uint32_t *indices,
                        uint32_t count);
    /* [execute] Draws through the bound camera, with the pass's viewport and bindings. Bind a
     * pipeline again before any draw of your own. */
    void (*draw)(gobo_cmd *cmd, gobo_drawing drawing);
} gobo_scene_api;

/* ---- Short calls. List GOBO_EXT_SCENE in the plugin's required_extensions. ---- */

/* It looks the table up by name, so keep the result in `build` for use in frames. */
static inline const gobo_scene_api *gobo_scene_of(gobo_task *task)
{
    return (const gobo_scene_api *)task->host->extension(task, GOBO_EXT_SCENE);
}

#define gobo_add_list(task, ...)                                                                   \
    gobo_scene_of(task)->add_list(task, GOBO_DESC(gobo_list_desc, __VA_ARGS__))
#define gobo_add_material(task, ...)                                                               \
    gobo_scene_of(task)->add_material(task, GOBO_DESC(gobo_material_desc, __VA_ARGS__))
#define gobo_add_drawing(task, pass, ...)                                                          \
    gobo_scene_of(task)->add_drawing(task, pass, GOBO_DESC(gobo_drawing_desc, __VA_ARGS__))
#define gobo_material_read(task, material, at, ...)                                                \
    gobo_scene_of(task)->material_use(task, material,                                              \
                                      GOBO_DESC(gobo_use_desc, .access = GOBO_READ,                \
                                                .flags = GOBO_USE_BIND, .slot = (at),              \
                                                .resource = __VA_ARGS__))

#ifdef __cplusplus
}
#endif
#endif
