/* Drawing the scene: lists of its objects, and materials to draw them with.
 *
 * The bundled plugin scene_drawing offers this extension. It culls, sorts and makes pipelines and
 * draw calls from the host's data, which <gobo/ext/scene_data.h> describes. A material is a
 * fragment shader that includes <gobo/material.glsl>, a vertex shader that includes
 * <gobo/vertex.glsl>, or both, with raster state. */
#ifndef GOBO_EXT_SCENE_H
#define GOBO_EXT_SCENE_H

#include <gobo/ext/scene_data.h>

#ifdef __cplusplus
extern "C" {
#endif

#define GOBO_EXT_SCENE "gobo.scene/1"

/* Features that only filters see. */
enum {
    GOBO_FEATURE_MESH = 1 << 29,  /* a plugin's mesh */
    GOBO_FEATURE_MOVED = 1 << 30, /* to can_hold: a material may move its vertices */
};

/* Chooses objects. Zero chooses all. Never grows. */
typedef struct gobo_filter {
    uint32_t kinds;   /* 0: all */
    uint32_t with;    /* at least one of these features; 0: any or none */
    uint32_t without; /* none of these features */
    uint32_t reserved;
} gobo_filter;

/* Drawing a plugin's mesh takes this slot and the next. One that has UVs, colours, tangents or
 * previous positions takes the four before it too. */
#define GOBO_MESH_SLOT 22

/* The glTF material of a plugin's mesh. Its numbers are read at each draw; the rest only once. */
typedef struct gobo_mesh_material {
    uint32_t size;
    uint32_t alpha_mode; /* GOBO_ALPHA_*. Blended meshes are drawn before blended objects */
    uint32_t features;   /* GOBO_FEATURE_UNLIT or GOBO_FEATURE_EMISSIVE */
    gobo_bool double_sided;
    float base_color[4];
    float emissive[3]; /* in nits */
    float alpha_cutoff;
    float metallic, roughness;
    gobo_resource maps[GOBO_CORE_MAPS]; /* by GOBO_MAP_*; 0: none */
    gobo_sampler sampler;
    uint32_t reserved;
} gobo_mesh_material;

/* Triangles in world space, in buffers that earlier passes fill. */
typedef struct gobo_mesh_desc {
    uint32_t size;
    uint32_t count;          /* of indices or, without any, of vertices */
    gobo_resource positions; /* a vec4 per vertex; w is ignored */
    gobo_resource normals;   /* likewise; 0: zeros, which gobo_normal() takes for flat */
    gobo_resource indices;   /* 32 bits each; 0: the vertices in order */
    gobo_resource arguments; /* of one indirect draw, indexed or not, in place of `count` */
    gobo_resource uvs;       /* a vec2 per vertex */
    gobo_resource colors;    /* a vec4 per vertex: linear, with straight alpha; 0: white */
    gobo_resource tangents;  /* a vec4 per vertex, for a normal map */
    gobo_resource previous;  /* last frame's positions, for velocity; 0: it stands still */
    /* The pointer is kept: it must last as `build` does. NULL: opaque, rough and white. */
    const gobo_mesh_material *material;
} gobo_mesh_desc;

/* Flags of a list. */
enum {
    GOBO_LIST_CHOSEN = 1 << 0, /* it has no source: a CPU pass writes it with set_objects */
    /* Near planes cull nothing, as shadows that are drawn with depth clamping need. */
    GOBO_LIST_KEEP_NEAR = 1 << 1,
    /* Later tasks get this list wherever they name scene_objects, so its meshes are lit and cast
     * shadows with no wiring. While its task is disabled, its meshes are left out. */
    GOBO_LIST_AS_SCENE = 1 << 2,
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
    /* Keeps the objects that a query chooses, as in gobo_scene_data_api's `select`, and none of the
     * source's meshes. NULL: all. While the task is disabled, it keeps all objects. */
    const char *select;
    /* For culling of your own: a buffer that an earlier pass fills with 32 bits for each object, of
     * which 0 drops it. Blended objects are sorted on the CPU, and stay. */
    gobo_resource visible;
    /* With GOBO_LIST_AS_SCENE, two pointers that are kept, and read in each frame. Six floats, the
     * least and the greatest corner of the meshes, widen the scene's bounds, to which shadows are
     * fitted. A version that changes whenever the list does lets shadows be kept in between. */
    const float *bounds;
    const uint64_t *version;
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

/* Where a material's vertex shader finds its `push`. It shares the other slots with the fragment
 * shaders of any material, so keep its resources in slots 16 to 21. */
#define GOBO_VERTEX_VALUES_SLOT 22

typedef struct gobo_material_desc {
    uint32_t size;
    uint32_t flags;
    const char *name;
    /* Its `compute` and `topology` are ignored, and its `constants` start at
     * GOBO_MATERIAL_CONSTANT. With no `fragment` it draws depth, with alpha masks. Alpha to
     * coverage applies only to masked objects, and only with several samples. Its `vertex` moves
     * the scene's objects, not plugins' meshes; it reads `push` at GOBO_VERTEX_VALUES_SLOT. */
    const gobo_pipeline_desc *pipeline;
    /* Push constants that are read at each draw. The host keeps this pointer: it must last as
     * `build` does. NULL: whatever the pass that draws has pushed. */
    const void *push;
    uint32_t push_bytes;
    uint32_t reserved;
    /* A query, as a list's `select`. The vertex shader then moves those objects, in every drawing
     * that is added later with any material, so that depth, shadows and velocity agree. It gets no
     * constants or globals there, and stops while its task is disabled. NULL: it moves whatever is
     * drawn with this material, and only there. */
    const char *moves;
    /* How far the vertex shader can move a point, in the world, which culling allows for. The
     * pointer is kept, and read in each frame. NULL: 0. */
    const float *displacement;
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

    /* [frame] Never NULL; valid in this frame. Its bounds and objects_version take in moving
     * materials and GOBO_LIST_AS_SCENE. */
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
    gobo_scene_of(task)->material_use(task, material, GOBO_BOUND_USE(GOBO_READ, 0, at, __VA_ARGS__))

#ifdef __cplusplus
}
#endif
#endif
