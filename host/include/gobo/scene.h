/* Scenes: read from glTF or built in code, and changed between frames.
 *
 * The conventions are glTF's: right-handed with +Y up, metres, radians, linear colours,
 * counter-clockwise front faces, and lights and cameras that look along their node's -Z.
 * Every array and string is copied before the call returns. A call that fails changes nothing.
 * One thread at a time may use a scene, which includes rendering it; retain and release are free of
 * that rule. */
#ifndef GOBO_SCENE_H
#define GOBO_SCENE_H

#include <gobo/common.h>
#include <gobo/image.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gobo_scene gobo_scene;

/* Names one thing in a scene. Zero is none, and what an `add` returns when it fails. An id of the
 * wrong kind, or of a removed node, is an error. */
typedef uint64_t gobo_scene_id;

enum { /* kinds of id */
    GOBO_SCENE_IMAGE = 1,
    GOBO_SCENE_TEXTURE,
    GOBO_SCENE_MATERIAL,
    GOBO_SCENE_MESH,
    GOBO_SCENE_LIGHT,
    GOBO_SCENE_CAMERA,
    GOBO_SCENE_NODE,
};

/* ---- Making one ---- */

/* Called from any of the library's threads, one at a time, until `done` equals `total`. */
typedef void (*gobo_progress_fn)(void *user, const char *what, uint32_t done, uint32_t total);

/* Textures are decoded when a renderer takes the scene, so the callbacks must outlive it. */
typedef struct gobo_scene_options {
    uint32_t size;
    uint32_t scene; /* 1 + the index of one of the file's scenes; zero: the file's own choice */
    gobo_log_fn log;
    gobo_progress_fn progress;
    void *user; /* for both */
    /* A scene reads only below its own folder and below these, with links resolved. One that names
     * any other file is refused with GOBO_ERROR_NOT_ALLOWED. The list ends with NULL. */
    const char *const *allowed_folders;
    /* If not NULL, this receives the folder of the file that was refused, or else "". */
    char *folder_to_allow;
    size_t folder_to_allow_room; /* in bytes */
    /* One of the file's KHR_materials_variants, by name or index; NULL: its default materials. */
    const char *variant;
} gobo_scene_options;

/* Each returns a scene with one reference, or NULL. */
GOBO_API gobo_scene *gobo_scene_create(gobo_error *error);
/* Reads .gltf or .glb. `options` may be NULL. */
GOBO_API gobo_scene *gobo_scene_load(const char *path, const gobo_scene_options *options,
                                     gobo_error *error);
GOBO_API gobo_scene *gobo_scene_demo(gobo_error *error);

/* gobo_scene_load in two halves, between which the program can make its renderer. The file is read
 * on another thread, and what time is left goes to decoding up to 512 MiB of its textures. Whatever
 * `options` points to must last until the second half, which accepts NULL and frees `loading`. */
typedef struct gobo_scene_loading gobo_scene_loading;
GOBO_API gobo_scene_loading *gobo_scene_load_start(const char *path,
                                                   const gobo_scene_options *options);
GOBO_API gobo_scene *gobo_scene_load_finish(gobo_scene_loading *loading, gobo_error *error);

/* Both accept NULL. */
GOBO_API gobo_scene *gobo_scene_retain(gobo_scene *scene);
GOBO_API void gobo_scene_release(gobo_scene *scene);

/* The files that it was read from or that were missing, to watch for changes. NULL past the last.
 */
GOBO_API const char *gobo_scene_file(const gobo_scene *scene, uint32_t index);

/* The `allowed_folders` that it was read with, as absolute paths. The list ends with NULL, and
 * lasts as long as the scene. */
GOBO_API const char *const *gobo_scene_allowed_folders(const gobo_scene *scene);

/* The names that `variant` in gobo_scene_options accepts for this file. NULL past the last. */
GOBO_API const char *gobo_scene_variant_name(const gobo_scene *scene, uint32_t index);

/* The first thing of a kind with that name, or zero. */
GOBO_API gobo_scene_id gobo_scene_find(const gobo_scene *scene, uint32_t kind, const char *name);

/* ---- Textures and materials ---- */

/* Whether the bytes are sRGB or plain data follows from the map that uses them. */
GOBO_API gobo_scene_id gobo_scene_add_image(gobo_scene *scene, const gobo_image *image,
                                            gobo_error *error);
GOBO_API bool gobo_scene_set_image(gobo_scene *scene, gobo_scene_id id, const gobo_image *image,
                                   gobo_error *error);

enum {
    GOBO_SCENE_REPEAT,
    GOBO_SCENE_CLAMP,
    GOBO_SCENE_MIRROR
};

enum {
    GOBO_SCENE_LINEAR,
    GOBO_SCENE_NEAREST,
    GOBO_SCENE_NO_MIPS /* for mip_filter only */
};

typedef struct gobo_scene_texture {
    uint32_t size;
    uint32_t wrap_u, wrap_v;
    uint32_t mag_filter, min_filter, mip_filter;
    gobo_scene_id image;
} gobo_scene_texture;

GOBO_API gobo_scene_id gobo_scene_add_texture(gobo_scene *scene, const gobo_scene_texture *texture,
                                              gobo_error *error);

enum {                                  /* a material's maps, and the channels that are read */
    GOBO_SCENE_MAP_BASE_COLOR,          /* sRGB, and alpha */
    GOBO_SCENE_MAP_METALLIC_ROUGHNESS,  /* B and G */
    GOBO_SCENE_MAP_NORMAL,              /* RGB */
    GOBO_SCENE_MAP_OCCLUSION,           /* R */
    GOBO_SCENE_MAP_EMISSIVE,            /* sRGB */
    GOBO_SCENE_MAP_SPECULAR,            /* A */
    GOBO_SCENE_MAP_SPECULAR_COLOR,      /* sRGB */
    GOBO_SCENE_MAP_CLEARCOAT,           /* R */
    GOBO_SCENE_MAP_CLEARCOAT_ROUGHNESS, /* G */
    GOBO_SCENE_MAP_CLEARCOAT_NORMAL,    /* RGB */
    GOBO_SCENE_MAP_SHEEN_COLOR,         /* sRGB */
    GOBO_SCENE_MAP_SHEEN_ROUGHNESS,     /* A */
    GOBO_SCENE_MAP_TRANSMISSION,        /* R */
    GOBO_SCENE_MAP_THICKNESS,           /* G */
    GOBO_SCENE_MAP_COUNT                /* fixed: later maps become members of their own */
};

/* A texture is read at offset + rotation x scale x uv, as in KHR_texture_transform. */
typedef struct gobo_scene_map {
    gobo_scene_id texture;
    uint32_t uv_set; /* 0 or 1 */
    float strength;  /* of a normal or occlusion map [1] */
    float offset[2];
    float scale[2]; /* [1, 1] */
    float rotation;
    uint32_t reserved;
} gobo_scene_map;

enum {
    GOBO_SCENE_OPAQUE,
    GOBO_SCENE_MASK,
    GOBO_SCENE_BLEND
};

enum { /* flags of a material */
    GOBO_SCENE_DOUBLE_SIDED = 1 << 0,
    GOBO_SCENE_UNLIT = 1 << 1,
    GOBO_SCENE_EXACT = 1 << 2, /* zero means zero, also where a [default] is given */
    /* The alpha of the specular colour map scales 1 - roughness, as glossiness. */
    GOBO_SCENE_GLOSS_IN_ALPHA = 1 << 3,
};

/* glTF's metallic-roughness material and its extensions. A member that is all zero takes the
 * [default] beside it. */
typedef struct gobo_scene_material {
    uint32_t size;
    uint32_t flags;
    const char *name;
    float base_color[4]; /* [1, 1, 1, 1] */
    float metallic, roughness;
    float emissive[3]; /* in nits: the factor times its strength */
    uint32_t alpha_mode;
    float alpha_cutoff;      /* [0.5] */
    float ior;               /* [1.5] */
    float specular;          /* [1] */
    float specular_color[3]; /* [1, 1, 1] */
    float clearcoat, clearcoat_roughness;
    float sheen_color[3], sheen_roughness;
    float transmission;
    float thickness;            /* zero: a thin wall */
    float attenuation_color[3]; /* [1, 1, 1] */
    float attenuation_distance; /* zero: no attenuation */
    gobo_scene_map maps[GOBO_SCENE_MAP_COUNT];

    float dispersion; /* of a volume: 20 over its Abbe number */
    float iridescence;
    float iridescence_ior;          /* [1.3] */
    float iridescence_thickness[2]; /* in nanometres, where its map is 0 and 1 [100, 400] */
    float anisotropy;
    float anisotropy_rotation; /* from the tangent towards the bitangent */
    float diffuse_transmission;
    float diffuse_transmission_color[3]; /* [1, 1, 1] */
    uint32_t reserved;
    gobo_scene_map iridescence_map;                /* R */
    gobo_scene_map iridescence_thickness_map;      /* G */
    gobo_scene_map anisotropy_map;                 /* RG: a direction; B: the strength */
    gobo_scene_map diffuse_transmission_map;       /* A */
    gobo_scene_map diffuse_transmission_color_map; /* sRGB */
} gobo_scene_material;

GOBO_API gobo_scene_id gobo_scene_add_material(gobo_scene *scene,
                                               const gobo_scene_material *material,
                                               gobo_error *error);
GOBO_API bool gobo_scene_set_material(gobo_scene *scene, gobo_scene_id id,
                                      const gobo_scene_material *material, gobo_error *error);
/* Every `get` fills a struct whose `size` the caller has set. */
GOBO_API bool gobo_scene_get_material(const gobo_scene *scene, gobo_scene_id id,
                                      gobo_scene_material *material, gobo_error *error);

/* ---- Meshes ---- */

enum {
    GOBO_SCENE_TRIANGLES,
    GOBO_SCENE_LINES,
    GOBO_SCENE_POINTS
};

/* Vertices with one material. Only positions are required. */
typedef struct gobo_scene_primitive {
    uint32_t size;
    uint32_t topology;
    uint32_t vertex_count, index_count;
    gobo_scene_id material;  /* zero: glTF's default, a rough white metal */
    const float *positions;  /* xyz */
    const float *normals;    /* xyz. NULL: flat triangles, or unlit lines and points */
    const float *tangents;   /* xyz and handedness. NULL: made if a normal map needs them */
    const float *uvs[2];     /* with 0,0 at a picture's top left */
    const float *colors;     /* linear RGBA, times the base colour */
    const uint32_t *indices; /* NULL: the vertices in order */
} gobo_scene_primitive;

/* A mesh of one primitive, to which more can be added. */
GOBO_API gobo_scene_id gobo_scene_add_mesh(gobo_scene *scene, const gobo_scene_primitive *primitive,
                                           gobo_error *error);
GOBO_API bool gobo_scene_add_primitive(gobo_scene *scene, gobo_scene_id mesh,
                                       const gobo_scene_primitive *primitive, gobo_error *error);
/* Replaces one. That is cheap enough for every frame while its counts, its material and its choice
 * of arrays stay the same. */
GOBO_API bool gobo_scene_set_primitive(gobo_scene *scene, gobo_scene_id mesh, uint32_t index,
                                       const gobo_scene_primitive *primitive, gobo_error *error);

/* ---- Lights and cameras: they act once a node carries them ---- */

enum {
    GOBO_SCENE_DIRECTIONAL,
    GOBO_SCENE_POINT,
    GOBO_SCENE_SPOT
};

typedef struct gobo_scene_light {
    uint32_t size;
    uint32_t type;
    const char *name;
    float color[3];    /* all zero: white */
    float intensity;   /* lux if directional, else candela */
    float range;       /* zero: unlimited */
    float inner_angle; /* of a spot, from its axis */
    float outer_angle; /* zero: pi / 4 */
    uint32_t reserved;
} gobo_scene_light;

GOBO_API gobo_scene_id gobo_scene_add_light(gobo_scene *scene, const gobo_scene_light *light,
                                            gobo_error *error);
GOBO_API bool gobo_scene_set_light(gobo_scene *scene, gobo_scene_id id,
                                   const gobo_scene_light *light, gobo_error *error);
GOBO_API bool gobo_scene_get_light(const gobo_scene *scene, gobo_scene_id id,
                                   gobo_scene_light *light, gobo_error *error);

/* Turns the sun further about the vertical, and raises it, on top of whatever moves its node. The
 * sun is the brightest directional light, or the one that a graph lends a scene without. */
GOBO_API void gobo_scene_turn_sun(gobo_scene *scene, float azimuth, float elevation);

/* The width of the view follows from the picture's shape. */
typedef struct gobo_scene_camera {
    uint32_t size;
    float fov; /* vertical; zero: 45 degrees */
    const char *name;
    float half_height;           /* not zero: orthographic */
    float near_plane, far_plane; /* zero: to suit the scene */
    uint32_t reserved;
} gobo_scene_camera;

GOBO_API gobo_scene_id gobo_scene_add_camera(gobo_scene *scene, const gobo_scene_camera *camera,
                                             gobo_error *error);
GOBO_API bool gobo_scene_set_camera(gobo_scene *scene, gobo_scene_id id,
                                    const gobo_scene_camera *camera, gobo_error *error);
/* What to call the index-th camera in a menu: its node's name, or its own, or "". NULL past the
 * last. */
GOBO_API const char *gobo_scene_camera_label(const gobo_scene *scene, uint32_t index);

/* ---- Nodes ---- */

/* Scale, then rotation, then translation, within the parent. It never grows, and has no size. */
typedef struct gobo_scene_transform {
    double translation[3];
    float rotation[4]; /* a quaternion, xyzw; all zero: none */
    float scale[3];    /* all zero: 1 */
    uint32_t reserved;
} gobo_scene_transform;

/* At `eye`, with -Z towards `target` and +Y up: for a light or a camera. */
GOBO_API gobo_scene_transform gobo_scene_look_at(const double eye[3], const double target[3]);

typedef struct gobo_scene_node {
    uint32_t size;
    uint32_t hidden; /* with everything below it */
    const char *name;
    gobo_scene_id parent, mesh, light, camera; /* each may be zero */
    gobo_scene_transform transform;
} gobo_scene_node;

GOBO_API gobo_scene_id gobo_scene_add_node(gobo_scene *scene, const gobo_scene_node *node,
                                           gobo_error *error);
/* Removes everything below it too. Adding or removing nodes makes the next frame cost time in
 * proportion to the scene; the calls below cost only what they touch. */
GOBO_API bool gobo_scene_remove_node(gobo_scene *scene, gobo_scene_id node, gobo_error *error);
GOBO_API bool gobo_scene_set_hidden(gobo_scene *scene, gobo_scene_id node, bool hidden,
                                    gobo_error *error);
GOBO_API bool gobo_scene_set_transform(gobo_scene *scene, gobo_scene_id node,
                                       const gobo_scene_transform *transform, gobo_error *error);
/* The same from a column-major matrix, whose last row is ignored. */
GOBO_API bool gobo_scene_set_matrix(gobo_scene *scene, gobo_scene_id node, const double matrix[16],
                                    gobo_error *error);
/* The weights of its mesh's morph targets. */
GOBO_API bool gobo_scene_set_weights(gobo_scene *scene, gobo_scene_id node, const float *weights,
                                     uint32_t count, gobo_error *error);
/* From the node's space to the world's, column-major. */
GOBO_API bool gobo_scene_get_world_matrix(const gobo_scene *scene, gobo_scene_id node,
                                          double matrix[16], gobo_error *error);

/* One primitive on one node. Its names are "" where there is none, and last until the next edit. */
typedef struct gobo_scene_object {
    uint32_t size;
    uint32_t node_index, material_index; /* in the order in which the scene got them */
    uint32_t reserved;
    const char *node_name, *mesh_name, *material_name;
} gobo_scene_object;

/* By the index that tasks know it under. False past the last. */
GOBO_API bool gobo_scene_get_object(gobo_scene *scene, uint32_t index, gobo_scene_object *object);

/* The box around everything that is drawn now. False, and zeros, if nothing is. */
GOBO_API bool gobo_scene_bounds(gobo_scene *scene, double min[3], double max[3]);

/* ---- Time ---- */

GOBO_API uint32_t gobo_scene_clip_count(const gobo_scene *scene);
/* "" for a clip with no name, NULL past the last. */
GOBO_API const char *gobo_scene_clip_name(const gobo_scene *scene, uint32_t clip);
GOBO_API double gobo_scene_clip_duration(const gobo_scene *scene, uint32_t clip);
/* Chooses by name or by index, or "all" or "none". A file starts with its first clip. */
GOBO_API bool gobo_scene_play(gobo_scene *scene, const char *clip, gobo_error *error);

/* Poses the scene, in seconds: the clip, which repeats, and then the callback. A renderer calls
 * this for each frame. */
GOBO_API void gobo_scene_set_time(gobo_scene *scene, double time);

/* Animation in code. `destroy`, if not NULL, is given `user` when the scene or the callback goes.
 */
typedef void (*gobo_scene_animate_fn)(void *user, gobo_scene *scene, double time);
GOBO_API void gobo_scene_set_animate(gobo_scene *scene, gobo_scene_animate_fn animate,
                                     void (*destroy)(void *user), void *user);

/* ---- Looking at it ---- */

/* Zero looks through the scene's first camera or, if it has none, frames it from +Z. */
typedef struct gobo_view {
    uint32_t size;
    uint32_t flags;
    const char *camera;          /* the name of a camera or of its node, or the camera's index */
    double eye[3];               /* with GOBO_VIEW_EYE. With only a target: far enough along +Z */
    double target[3];            /* with GOBO_VIEW_TARGET. With only an eye: the scene's centre */
    double up[3];                /* zero: +Y */
    float fov;                   /* vertical, in radians; zero: the camera's own, or 45 degrees */
    float half_height;           /* not zero: orthographic */
    float near_plane, far_plane; /* zero: the camera's own, or to suit the scene */
    /* Radians by which the eye then goes about the vertical through the target, to its right. */
    double orbit;
} gobo_view;

enum { /* flags of a view; an eye that differs from the target needs neither */
    GOBO_VIEW_EYE = 1 << 0,
    GOBO_VIEW_TARGET = 1 << 1,
    GOBO_VIEW_ALL_ROUND = 1 << 2, /* an eye that frames the scene leaves room for any orbit */
    GOBO_VIEW_HOLD = 1 << 3,      /* the camera's keys yield to it, until a frame's time changes */
};

/* The same view as an eye, a target, an up and a fov or half_height, as a start for an orbit
 * control. `scene` and `view` may be NULL, and `resolved` may be `view`. `aspect` is width over
 * height. */
GOBO_API bool gobo_view_resolve(gobo_scene *scene, const gobo_view *view, float aspect,
                                gobo_view *resolved, gobo_error *error);

#ifdef __cplusplus
}
#endif
#endif
