/* The scene's data, which the host keeps: objects, vertices, materials, textures and lights.
 *
 * Shaders of any stage read it through <gobo/scene.glsl>, with nothing to declare or bind. The
 * layout that those accessors read belongs to this extension's id, so a compiled shader keeps
 * working. To cull, sort and draw in the usual way, use <gobo/ext/scene.h>, which a plugin builds
 * on this. An object is one glTF primitive on one node.
 *
 * Built-in handles, for a graph file, a port's fallback or the graph's `find`:
 *   scene_objects      every object that is not hidden
 *   sun, light:NAME    the brightest directional light, if there is one; a light by name
 *   directional:N      the directional light in row N of the light block, if there is one
 *   view, camera:NAME  the view's camera; one of the scene's by name or index
 *   scene_environment  an equirectangular RGBA16F texture with mips, whose top row is +Y and whose
 *                      centre is +X, with +Z at u = 0.75. Black unless it is GOBO_SKY_IMAGE */
#ifndef GOBO_EXT_SCENE_DATA_H
#define GOBO_EXT_SCENE_DATA_H

#include <gobo/sdk.h>

#ifdef __cplusplus
extern "C" {
#endif

#define GOBO_EXT_SCENE_DATA "gobo.scene_data/1"

/* Kinds of object, in the order in which they are drawn. Each object is of one. */
enum {
    GOBO_KIND_OPAQUE = 1 << 0,
    GOBO_KIND_MASKED = 1 << 1,
    GOBO_KIND_TRANSMISSIVE = 1 << 2, /* shows the opaque colour behind it, and writes depth */
    GOBO_KIND_BLENDED = 1 << 3,      /* transmissive or not; drawn from back to front */
    GOBO_KIND_SOLID = GOBO_KIND_OPAQUE | GOBO_KIND_MASKED,
    GOBO_KIND_TRANSPARENT = GOBO_KIND_TRANSMISSIVE | GOBO_KIND_BLENDED,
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
    GOBO_FEATURE_DISPERSION = 1 << 8,
    GOBO_FEATURE_IRIDESCENCE = 1 << 9,
    GOBO_FEATURE_ANISOTROPY = 1 << 10,
    GOBO_FEATURE_DIFFUSE_TRANSMISSION = 1 << 11,
    /* Those of an opaque material that base colour, metalness and roughness cannot stand for. */
    GOBO_FEATURE_LAYERS = GOBO_FEATURE_SPECULAR | GOBO_FEATURE_CLEARCOAT | GOBO_FEATURE_SHEEN |
                          GOBO_FEATURE_IRIDESCENCE | GOBO_FEATURE_ANISOTROPY |
                          GOBO_FEATURE_DIFFUSE_TRANSMISSION,
};

enum {
    GOBO_ALPHA_OPAQUE,
    GOBO_ALPHA_MASK,
    GOBO_ALPHA_BLEND,
};

/* What a pipeline must know of the objects that it draws. Never grows. */
typedef struct gobo_variant {
    uint32_t kind, features;
    uint32_t maps;       /* a bit for each GOBO_MAP_* that the material may have */
    uint32_t alpha_mode; /* GOBO_ALPHA_* */
    uint32_t topology;   /* GOBO_TRIANGLES, GOBO_LINES or GOBO_POINTS */
    uint32_t reserved;
} gobo_variant;

#define GOBO_MOST_VARIANTS 256

/* Flags of an object. */
enum {
    GOBO_OBJECT_HIDDEN = 1 << 0,
    GOBO_OBJECT_MIRRORED = 1 << 1, /* its front faces are clockwise */
    GOBO_OBJECT_DOUBLE_SIDED = 1 << 2,
};

/* All that it takes to cull and draw an object. Never grows. */
typedef struct gobo_object_row {
    float min[3];
    uint32_t flags;
    float max[3];
    uint32_t variant; /* in the state's variants */
    uint32_t material;
    /* Objects with the same first_vertex have the same triangles, and can be drawn as instances. */
    uint32_t index_count, first_index, first_vertex;
} gobo_object_row;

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
    float spread; /* of a directional light: the tangent of its angular radius */
} gobo_light;

/* Kinds of environment. */
enum {
    GOBO_SKY_BUILT_IN, /* the graph's tasks make one up, with a mean luminance of about 1 */
    GOBO_SKY_NONE,
    GOBO_SKY_IMAGE,
};

/* Flags of a scene's shape: what the device and the scene's size allow. */
enum {
    GOBO_SHAPE_HAS_GEOMETRY = 1 << 0, /* shaders can use <gobo/scene_geometry.glsl> */
    GOBO_SHAPE_HAS_TEXTURES = 1 << 1, /* and <gobo/scene_textures.glsl> */
    /* (An object's index + 1) << triangle_bits | a triangle's index fits 32 bits. */
    GOBO_SHAPE_PACKS_TRIANGLES = 1 << 2,
};

/* What a build may rely on. When it changes, the host makes a new build. */
typedef struct gobo_scene_shape {
    uint32_t size;
    uint32_t kinds, features; /* all that occur */
    uint32_t sky;
    uint32_t object_capacity;   /* at least the number of objects */
    uint32_t lights[3];         /* the number of each type; above 8, at least that */
    uint32_t geometry_capacity; /* at least the number of objects that differ in first_vertex */
    uint32_t variant_count;
    uint32_t flags;
    uint32_t triangle_capacity; /* at least the sum over all objects, or else UINT32_MAX */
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
    uint64_t frame;          /* differs from frame to frame, and is never zero */
    /* Changes whenever objects are numbered or named anew, or their rows change in more than
     * bounds and GOBO_OBJECT_HIDDEN. */
    uint64_t order_version;
    const gobo_object_row *objects;
    /* These equal the build's unless the scene has changed and the new build has failed. */
    const gobo_scene_shape *shape;
    const gobo_variant *variants;
    uint32_t triangle_bits; /* enough to number any object's triangles */
    /* The furthest that a material moves a vertex out of its object's bounds, which culling must
     * allow for. The host knows of no materials, so only <gobo/ext/scene.h>'s `state` gives it. */
    float displacement;
    float rest_min[3], rest_max[3]; /* like min and max, as they were before any animation */
    uint64_t materials_version;     /* their values and their maps */
    uint32_t texture_count;         /* the maps of all materials, as first_texture counts them */
    uint32_t reserved;
} gobo_scene_state;

/* Flags of daylight. */
enum {
    GOBO_DAYLIGHT_NEEDS_SUN = 1 << 0, /* a scene with no directional light is lent one */
};

/* Changes to the sun and the environment. Angles are radians, and a turn takes +Z towards +X. */
typedef struct gobo_daylight {
    uint32_t size;
    uint32_t flags;
    float environment_turn; /* it takes along a sun that is lent, unless that has `to_sun` */
    float to_sun[3];        /* of any length; zero: as the scene has it */
    float sun_turn;
    float sun_color[3], sun_lux; /* each is as the scene has it if zero */
    float sun_gain;              /* starts as 1 */
    float sun_size;              /* its angular diameter */
    uint32_t reserved;
} gobo_daylight;

typedef struct gobo_object_info {
    uint32_t size;
    uint32_t kind, features;
    gobo_bool hidden;
    float min[3], max[3];
    float world[12];                   /* the first three rows of its transform */
    const char *material_name;         /* never NULL; valid in this frame */
    const char *node_name, *mesh_name; /* likewise */
} gobo_object_info;

/* A material's textures. <gobo/material_values.glsl> says which channels each uses. */
enum {
    GOBO_MAP_BASE_COLOR,
    GOBO_MAP_METALLIC_ROUGHNESS,
    GOBO_MAP_NORMAL,
    GOBO_MAP_OCCLUSION,
    GOBO_MAP_EMISSIVE,
    GOBO_MAP_SPECULAR,
    GOBO_MAP_SPECULAR_COLOR,
    GOBO_MAP_CLEARCOAT,
    GOBO_MAP_CLEARCOAT_ROUGHNESS,
    GOBO_MAP_CLEARCOAT_NORMAL,
    GOBO_MAP_SHEEN_COLOR,
    GOBO_MAP_SHEEN_ROUGHNESS,
    GOBO_MAP_TRANSMISSION,
    GOBO_MAP_THICKNESS,
    GOBO_MAP_IRIDESCENCE,
    GOBO_MAP_IRIDESCENCE_THICKNESS,
    GOBO_MAP_ANISOTROPY,
    GOBO_MAP_DIFFUSE_TRANSMISSION,
    GOBO_MAP_DIFFUSE_TRANSMISSION_COLOR,
    GOBO_MAP_COUNT,
    /* Vulkan guarantees only 16 samplers, so most materials are also bound in fewer slots: the
     * first five maps in their own, and then those others that the material has. A pipeline asks
     * for that by setting the constant GOBO_MAP_SLOTS_CONSTANT to GOBO_PACKED_MAP_SLOTS. */
    GOBO_CORE_MAPS = GOBO_MAP_EMISSIVE + 1,
    GOBO_PACKED_MAP_SLOTS = 11,
    GOBO_MAP_SLOTS_CONSTANT = 5,
};

/* Whether a material with these maps, a bit for each, fits GOBO_PACKED_MAP_SLOTS. */
static inline bool gobo_maps_can_pack(uint32_t maps)
{
    uint32_t slots = GOBO_CORE_MAPS;
    for (maps >>= GOBO_CORE_MAPS; maps; maps >>= 1)
        slots += maps & 1;
    return slots <= GOBO_PACKED_MAP_SLOTS;
}

/* Never grows. */
typedef struct gobo_map_transform {
    float u[4], v[4]; /* each is dotted with the two sets of UVs */
    float offset[4];
} gobo_map_transform;

/* A material as shaders read it, in <gobo/material_values.glsl>. Never grows. */
typedef struct gobo_material_values {
    float base_color[4];
    float emissive[3], alpha_cutoff;
    float metallic, roughness, normal_scale, occlusion_strength;
    float specular_color[3], specular;
    float clearcoat, clearcoat_roughness, clearcoat_normal_scale, ior;
    float sheen_color[3], sheen_roughness;
    float attenuation_color[3], attenuation_distance;
    float transmission, thickness, dispersion, gloss_in_alpha;
    gobo_map_transform maps[GOBO_MAP_COUNT];
    float iridescence, iridescence_ior, iridescence_thickness[2];
    float diffuse_transmission_color[3], diffuse_transmission;
    float anisotropy_direction[2], anisotropy, anisotropy_is_mapped;
} gobo_material_values;

/* The arguments of one indexed draw, as Vulkan lays them out. Never grows. */
typedef struct gobo_draw {
    uint32_t index_count, instance_count, first_index, first_vertex, first_instance;
} gobo_draw;

typedef struct gobo_scene_data_api {
    uint32_t size;
    uint32_t reserved;

    /* [declare and later] Never NULL; it lasts as `build` does. */
    const gobo_scene_shape *(*shape)(gobo_task *task);
    /* [declare and later] The shape's variant_count variants; they last as `build` does. */
    const gobo_variant *(*variants)(gobo_task *task);
    /* [frame] Never NULL; valid in this frame. */
    const gobo_scene_state *(*state)(gobo_task *task);
    /* [frame] The index in the light block of a light's handle, or GOBO_NO_LIGHT. */
    uint32_t (*light_index)(gobo_task *task, gobo_resource light);
    /* [frame] Fills `info`, whose size the caller has set. False past the last object. */
    gobo_bool (*object)(gobo_task *task, uint32_t index, gobo_object_info *info);
    /* [frame] Sets a bit for each of the first `capacity` objects that a query chooses, clears the
     * others, and returns how many it set. It takes time in proportion to the scene, so keep the
     * result while order_version stays. [any] With no `bits`, it only checks the query.
     *
     * A query is terms between commas. It chooses what any term matches, less what any term that
     * starts with ! matches. In a pattern, * is any text, ? is any one character, \ makes the next
     * character plain, and letter case does not matter.
     *   PATTERN, node=PATTERN  the name of the object's node, or of a node above it
     *   mesh=PATTERN, material=PATTERN
     *   extras.KEY=PATTERN     that member of the `extras` of any of those; KEY can be A.B
     *   extras.KEY             the member is there, and is not false, null or 0 */
    uint32_t (*select)(gobo_task *task, const char *query, uint64_t *bits, uint32_t capacity);

    /* Raster passes. A vertex shader that includes <gobo/vertex_inputs.glsl> gets its vertices from
     * the host, however they are stored. */

    /* [execute] Binds the scene's vertices and indices. `objects` holds an object's index for each
     * instance that is drawn: an upload, or a buffer that the pass declared as GOBO_INDICES. Then
     * call `draw`, or the command table's draw_indirect with gobo_draws. */
    void (*bind_objects)(gobo_cmd *cmd, const gobo_region *objects);
    /* [execute] */
    void (*draw)(gobo_cmd *cmd, const gobo_draw *draw);
    /* [execute] Chooses the material that <gobo/material.glsl> reads, by gobo_object_row's. */
    void (*bind_material)(gobo_cmd *cmd, uint32_t material);
    /* [execute] Likewise, from values and GOBO_MAP_COUNT textures that the pass declared as
     * GOBO_READ, with those uses' samplers. A texture of 0 is white. */
    void (*bind_own_material)(gobo_cmd *cmd, const gobo_material_values *values,
                              const gobo_resource *maps);

    /* [record] While the task is enabled, `adjust` is called before each frame, on the render
     * thread, with what earlier tasks have asked for. It may read only parameters and `build`. */
    void (*adjust_daylight)(gobo_task *task,
                            void (*adjust)(gobo_task *task, gobo_daylight *daylight));
} gobo_scene_data_api;

/* It looks the table up by name, so keep the result in `build` for use in frames. */
static inline const gobo_scene_data_api *gobo_scene_data_of(gobo_task *task)
{
    return (const gobo_scene_data_api *)task->host->extension(task, GOBO_EXT_SCENE_DATA);
}

#ifdef __cplusplus
}
#endif
#endif
