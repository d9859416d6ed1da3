/* The inside of a scene, shared by the files of host/scene. Things refer to each other by index. */
#ifndef GOBO_SCENE_PRIVATE_H
#define GOBO_SCENE_PRIVATE_H

#include "base/mapping.h"
#include "scene/scene.h"

#include <stdatomic.h>

#define GOBO_PI 3.14159265358979323846

enum {
    GOBO_SCENE_DEPTH_LIMIT = 4096,
    GOBO_SCENE_INSTANCE_LIMIT = 1 << 23, /* also of joints and of morph weights */
    GOBO_SCENE_VERTEX_LIMIT = 1 << 28,   /* in one primitive; also of its indices */
};

/* The rows of an affine transform, in doubles, which keep millimetres on a planet. */
typedef struct gobo_pose {
    double row[3][4];
} gobo_pose;

enum { /* what a node can carry */
    GOBO_CARRIES_MESH,
    GOBO_CARRIES_LIGHT,
    GOBO_CARRIES_SKIN,
    GOBO_CARRIES_COUNT
};

typedef struct gobo_node {
    gobo_pose world;
    double translation[3];
    float linear[3][3]; /* rows; what `rotation` and `scale` give, or a matrix's own */
    float rotation[4], scale[3];

    uint32_t parent, first_child, next_sibling, previous_sibling;
    uint32_t depth, generation;
    bool hidden;
    bool removed;
    bool dirty;
    bool invisible; /* hidden, or below one that is */

    uint32_t carries[GOBO_CARRIES_COUNT];
    uint32_t camera;
    uint32_t weight_count, copy_count;
    float *weights;
    gobo_affine *copies; /* EXT_mesh_gpu_instancing: where in the node its mesh is drawn */
    char *name;
    struct json_t *extras;

    /* Set when the scene is flattened. */
    uint32_t next_carrier[GOBO_CARRIES_COUNT]; /* the next node with the same thing */
    uint32_t first_instance, instance_count, first_weight, light_slot;
    uint32_t first_membership; /* of skins */
} gobo_node;

typedef struct gobo_mesh {
    const char *name;
    struct json_t *extras;
    gobo_index_list primitives;
    uint32_t first_carrier;
} gobo_mesh;

typedef struct gobo_lamp {
    gobo_scene_light values;
    uint32_t first_carrier;
} gobo_lamp;

typedef struct gobo_skin {
    uint32_t joint_count;
    uint32_t *joints; /* nodes */
    gobo_affine *inverse_binds;
    uint32_t first_carrier, first_joint;
    bool dirty;
} gobo_skin;

/* Says that a node is a joint of `skin`. */
typedef struct gobo_membership {
    uint32_t skin, next;
} gobo_membership;

enum {
    GOBO_PATH_TRANSLATION,
    GOBO_PATH_ROTATION,
    GOBO_PATH_SCALE,
    GOBO_PATH_WEIGHTS,
    /* These change floats in a gobo_properties. */
    GOBO_PATH_VISIBLE,
    GOBO_PATH_MATERIAL,
    GOBO_PATH_LIGHT,
    GOBO_PATH_CAMERA
};

enum {
    GOBO_KEYS_LINEAR,
    GOBO_KEYS_STEP,
    GOBO_KEYS_CUBIC /* each key is an in-tangent, a value and an out-tangent */
};

typedef union gobo_properties {
    gobo_material_data material;
    gobo_scene_light light;
    gobo_scene_camera camera;
    float visible;
} gobo_properties;

/* In a clip, those with the same path and target lie together. */
typedef struct gobo_channel {
    uint32_t target, path, interpolation;
    uint32_t key_count, width;
    uint32_t offset; /* of its first weight; or in a gobo_properties, in bytes */
    const float *times, *values;
    float rest[4]; /* of properties: what they return to when the clip stops playing */
} gobo_channel;

typedef struct gobo_clip {
    const char *name;
    double duration;
    gobo_channel *channels;
    uint32_t channel_count;
    bool is_loop;
} gobo_clip;

/* What an animated node returns to when its clip stops playing. */
typedef struct gobo_rest {
    uint32_t node;
    gobo_scene_transform transform;
    const float *weights;
} gobo_rest;

/* Boxes around groups of instances and around groups of those, so that the scene's exact bounds
 * follow from what moved. */
typedef struct gobo_box_tree {
    GOBO_ARRAY(gobo_box) boxes; /* the instances' own, again, close together for the cache */
    GOBO_ARRAY(struct gobo_box_group) groups;
    gobo_index_list queue;
    uint32_t leaf_count;
} gobo_box_tree;

struct gobo_scene {
    gobo_scene_data data;
    atomic_uint references;
    gobo_arena arena; /* for what never changes once added */

    GOBO_ARRAY(gobo_node) nodes;
    GOBO_ARRAY(gobo_mesh) meshes;
    GOBO_ARRAY(gobo_lamp) lamps;
    GOBO_ARRAY(gobo_scene_camera) cameras;
    GOBO_ARRAY(gobo_skin) skins;
    GOBO_ARRAY(gobo_membership) memberships;
    GOBO_ARRAY(const char *) files;
    /* Skins and clips refer to a file's nodes, so only later slots are used again. */
    uint32_t file_node_count;
    uint32_t first_free_node; /* chained by next_sibling */

    GOBO_ARRAY(gobo_clip) clips;
    GOBO_ARRAY(gobo_rest) rests;
    uint32_t first_playing, playing_count;
    const char *chosen_clip; /* as gobo_scene_play was given it; NULL: never called */
    double time;
    gobo_scene_animate_fn animate;
    void (*destroy_animate)(void *user);
    void *animate_user;
    float sun_azimuth, sun_elevation;
    float suggested_sun[3];

    /* What awaits the next update. The lists of nodes and skins always have room for all. */
    bool restructured, touched;
    gobo_index_list dirty_nodes, dirty_skins;
    gobo_index_list dirty_materials, dirty_primitives, dirty_images;

    gobo_index_list camera_nodes;
    gobo_box_tree box_tree;
    gobo_box framed; /* the bounds when last flattened: a default view does not follow animation */

    uint32_t choice;                    /* the `scene` of its options */
    const char *chosen_variant;         /* likewise */
    GOBO_ARRAY(const char *) variants;  /* the file's, by name */
    const char *const *allowed_folders; /* resolved; NULL if it was not read from a file */
    gobo_logger logger;
    gobo_progress_fn progress;
    uint32_t images_decoded;
    gobo_mapping ahead; /* holds the images' `ahead` */
};

/* ---- scene.c ---- */

gobo_scene_id gobo_scene_make_id(const gobo_scene *scene, uint32_t kind, uint32_t index);
/* Checks an id. With `optional`, zero passes as GOBO_NO_INDEX. */
bool gobo_scene_resolve(const gobo_scene *scene, gobo_scene_id id, uint32_t kind, bool optional,
                        uint32_t *index, gobo_error *error);
/* gobo_struct_read, but NULL and a missing size are errors. */
bool gobo_scene_read_struct(void *ours, size_t our_size, const void *theirs, const char *type,
                            gobo_error *error);
/* Points `name` at a copy that lasts, or at `old` if that says the same. NULL keeps `old`. */
bool gobo_scene_keep_name(gobo_scene *scene, const char **name, const char *old, gobo_error *error);
/* Picks one of `count` things by its name, by its index, or by its name in another letter case.
 * Otherwise it gives GOBO_NO_INDEX, and an error that lists them. */
uint32_t gobo_scene_choose(const gobo_scene *scene, const char *what, const char *wanted,
                           uint32_t count,
                           const char *(*name_of)(const gobo_scene *scene, uint32_t index),
                           gobo_error *error);
/* Notes that thing `index` changes in the next update. */
bool gobo_scene_touch(gobo_scene *scene, gobo_index_list *list, uint32_t index, uint64_t *version,
                      gobo_error *error);

/* ---- textures.c, materials.c, meshes.c ---- */

/* Takes over `bytes`, also on failure. Zero, and why, if they are not a picture for a texture. */
gobo_scene_id gobo_scene_add_encoded_image(gobo_scene *scene, const char *name, void *bytes,
                                           size_t size, gobo_error *error);
/* Decodes images before a renderer asks for them, until `stop` is set. */
void gobo_scene_decode_ahead(gobo_scene *scene, const atomic_bool *stop);
/* glTF's defaults, with GOBO_SCENE_EXACT. */
gobo_scene_material gobo_scene_default_material(void);
/* The map that tangents are for, or NULL. */
const gobo_scene_map *gobo_scene_normal_map(const gobo_scene_material *material);
/* Gives tangents to the primitives of a material that is about to gain a normal map. */
bool gobo_scene_add_tangents(gobo_scene *scene, uint32_t material, uint32_t uv_set,
                             gobo_error *error);

/* ---- mips.c ---- */

/* Of an RGBA8 picture with all its mips, each packed after the last. */
size_t gobo_mips_size(uint32_t width, uint32_t height);
/* Fills in the mips of an sRGB picture. A `cutoff` above zero is that of a mask. */
void gobo_mips_make(unsigned char *chain, uint32_t width, uint32_t height, float cutoff);

/* ---- animation.c ---- */

/* The order of a clip's channels, for qsort. */
int gobo_channel_order(const void *left, const void *right);
/* Whether each of its channels ends where it began. */
bool gobo_clip_is_loop(const gobo_clip *clip);
/* A number that is not zero, and changes when the camera of that node jumps. */
uint64_t gobo_scene_shot(const gobo_scene *scene, uint32_t node);

/* ---- properties.c ---- */

gobo_properties gobo_scene_properties(const gobo_scene *scene, uint32_t path, uint32_t index);
/* Values that are not valid together change nothing. */
void gobo_scene_set_properties(gobo_scene *scene, uint32_t path, uint32_t index,
                               gobo_properties *next);

/* ---- nodes.c ---- */

/* A node with no place in a tree, carrying nothing. */
gobo_node gobo_node_blank(void);
void gobo_node_free(gobo_node *node);
void gobo_node_set_transform(gobo_node *node, const gobo_scene_transform *exact);
void gobo_node_set_matrix(gobo_node *node, const double matrix[16]);
gobo_scene_transform gobo_node_transform(const gobo_node *node);
gobo_pose gobo_node_local(const gobo_node *node);
void gobo_scene_link_node(gobo_scene *scene, uint32_t node, uint32_t parent);
/* Walks `root` and what is below it, parents first. GOBO_NO_INDEX after the last. */
uint32_t gobo_scene_next_node(const gobo_scene *scene, uint32_t root, uint32_t node);
void gobo_scene_mark_node(gobo_scene *scene, uint32_t node);
void gobo_scene_mark_carriers(gobo_scene *scene, uint32_t what, uint32_t first_carrier);

/* ---- cameras.c ---- */

bool gobo_scene_check_lens(const gobo_scene_camera *lens, gobo_error *error);
/* Finds the node of the `wanted` camera or, for NULL, that of the first if there is one. `scene` is
 * up to date, or NULL. */
bool gobo_scene_find_camera(const gobo_scene *scene, const char *wanted, const gobo_node **node,
                            gobo_error *error);

/* ---- flatten.c, lights.c, box_tree.c ---- */

/* Numbers the instances, lights, joints and weights. Their values are left to the update. */
bool gobo_scene_flatten(gobo_scene *scene, gobo_error *error);
/* For a colour from a file, where zeros do not stand for white. */
void gobo_light_keep_black(gobo_scene_light *light);
/* Brings the light of a node up to date with it. */
void gobo_scene_place_light(gobo_scene *scene, const gobo_node *node);
void gobo_scene_lend_sun(gobo_scene *scene);

bool gobo_box_tree_reset(gobo_box_tree *tree, uint32_t instance_count);
void gobo_box_tree_set(gobo_box_tree *tree, uint32_t instance, const gobo_box *box);
gobo_box gobo_box_tree_refit(gobo_box_tree *tree);

#endif
