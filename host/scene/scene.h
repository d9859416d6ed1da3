/* A scene as a renderer reads it: flat arrays, and what changed in them.
 *
 * Each frame, a renderer calls gobo_scene_update and compares two numbers with those that it saw
 * last:
 * - `structure` differs: instances, lights, joints and weights are numbered anew, and the origin
 *   can have moved. Images, textures, materials and primitives keep their indices for ever; there
 *   may be more of them, and those whose `version` is above the one last seen have changed.
 * - else `version` is one more: exactly what `changed` lists has changed.
 * - else `version` is further on, as when two renderers share the scene: any instance, light, joint
 *   or weight can have changed, and the other things tell by their `version`. */
#ifndef GOBO_SCENE_SCENE_H
#define GOBO_SCENE_SCENE_H

#include "base/error.h"
#include "base/memory.h"

#include <gobo/scene.h>

#define GOBO_NO_INDEX UINT32_MAX

/* The index that an id stands for; GOBO_NO_INDEX for zero. */
static inline uint32_t gobo_scene_index(gobo_scene_id id)
{
    return (uint32_t)id - 1;
}

/* Empty if min is above max. */
typedef struct gobo_box {
    float min[3], max[3];
} gobo_box;

enum { /* how materials use an image; none of them: it need not be uploaded */
    GOBO_IMAGE_AS_COLOR = 1 << 0, /* sRGB */
    GOBO_IMAGE_AS_DATA = 1 << 1,
    GOBO_IMAGE_AS_NORMAL = 1 << 2, /* always with GOBO_IMAGE_AS_DATA */
};

enum { /* what the alpha of an image is to the materials that have its colour */
    GOBO_ALPHA_IGNORED = 1 << 0,
    GOBO_ALPHA_MASKS = 1 << 1,
    GOBO_ALPHA_BLENDS = 1 << 2,
};

/* Pictures from files stay compressed, so that only those on their way to the GPU take room. */
typedef struct gobo_image_data {
    uint64_t version;
    uint32_t width, height; /* zero: missing, and no material refers to it */
    uint32_t uses, alpha_uses;
    float cutoff; /* of the first mask that it serves */
    bool encoded;
    unsigned char *bytes;
    size_t size;
    const unsigned char *ahead; /* its pixels, if they were decoded early and not yet taken */
    const char *name;
} gobo_image_data;

typedef struct gobo_material_data {
    uint64_t version;
    /* With every default filled in. An ior of 0 is glTF's way to say infinite. */
    gobo_scene_material values;
    float glow[4]; /* a file's emissive factor and strength, which a clip can change apart */
    struct json_t *extras;
} gobo_material_data;

/* The numbers of the maps that are members of their own. */
enum {
    GOBO_SCENE_MAP_IRIDESCENCE = GOBO_SCENE_MAP_COUNT,
    GOBO_SCENE_MAP_IRIDESCENCE_THICKNESS,
    GOBO_SCENE_MAP_ANISOTROPY,
    GOBO_SCENE_MAP_DIFFUSE_TRANSMISSION,
    GOBO_SCENE_MAP_DIFFUSE_TRANSMISSION_COLOR,
    GOBO_SCENE_ALL_MAPS
};

static inline size_t gobo_scene_map_offset(uint32_t map)
{
    return map < GOBO_SCENE_MAP_COUNT
               ? offsetof(gobo_scene_material, maps) + map * sizeof(gobo_scene_map)
               : offsetof(gobo_scene_material, iridescence_map) +
                     (map - GOBO_SCENE_MAP_COUNT) * sizeof(gobo_scene_map);
}

/* Like strchr, it serves constant materials and others alike. */
static inline gobo_scene_map *gobo_scene_map_of(const gobo_scene_material *material, uint32_t map)
{
    return (gobo_scene_map *)((const char *)material + gobo_scene_map_offset(map));
}

static inline bool gobo_scene_map_is_color(uint32_t map)
{
    return map == GOBO_SCENE_MAP_BASE_COLOR || map == GOBO_SCENE_MAP_EMISSIVE ||
           map == GOBO_SCENE_MAP_SPECULAR_COLOR || map == GOBO_SCENE_MAP_SHEEN_COLOR ||
           map == GOBO_SCENE_MAP_DIFFUSE_TRANSMISSION_COLOR;
}

/* Every number is finite, every index in range, and normals and tangents are of unit length. */
typedef struct gobo_primitive_data {
    uint64_t version;
    uint32_t topology; /* GOBO_SCENE_TRIANGLES, _LINES or _POINTS: strips and fans are unrolled */
    uint32_t material; /* always valid */
    uint32_t vertex_count, index_count; /* zero if it has nothing to draw, and so no instance */
    uint32_t *indices;
    float *positions; /* xyz */
    float *normals;   /* xyz. NULL only for lines and points, which are then unlit */
    /* xyz and w, with bitangent = cross(normal, tangent) x w, for the normal map's UV set before
     * its transform. NULL unless there are normals and the material has a normal map or is
     * anisotropic. */
    float *tangents;
    float *uvs[2]; /* NULL: zeros */
    float *colors; /* RGBA. NULL: white */

    uint32_t influences; /* joints per vertex: 0, 4 or 8 */
    uint16_t *joints;    /* below the joint_count of every instance that has joints */
    float *weights;      /* they sum to 1 */

    /* Offsets, xyz at [(target * vertex_count + vertex) * 3]. Each array may be NULL. */
    uint32_t target_count;
    float *target_positions, *target_normals, *target_tangents;

    gobo_box bounds; /* of `positions` */

    /* The rest is for host/scene alone. */
    gobo_box *target_bounds; /* of each target's offsets */
    gobo_box *joint_bounds;  /* of the vertices that each joint moves */
    uint32_t joint_count;
    uint32_t mesh;
} gobo_primitive_data;

/* An affine transform as three rows, so that row[i] . (x, y, z, 1) is the result's i. */
typedef struct gobo_affine {
    float row[3][4];
} gobo_affine;

enum { /* flags of an instance or a light; they can change without `structure` */
    GOBO_INSTANCE_HIDDEN = 1 << 0,
    GOBO_INSTANCE_MIRRORED = 1 << 1, /* its front faces are clockwise */
};

/* One primitive, drawn once. */
typedef struct gobo_instance_data {
    gobo_affine world; /* the identity if it has joints, which lead to the world themselves */
    gobo_box bounds;   /* in the world, with skin and morphs. Empty while hidden */
    uint32_t flags;
    uint32_t primitive;
    uint32_t node;
    uint32_t first_joint, joint_count; /* in `joints`; a count of zero: not skinned */
    uint32_t first_weight;             /* in `weights`, one per target of the primitive */
} gobo_instance_data;

/* One light on one node. */
typedef struct gobo_light_data {
    uint32_t type; /* GOBO_SCENE_DIRECTIONAL, _POINT or _SPOT */
    uint32_t flags;
    float position[3];
    float direction[3]; /* in which it shines; of unit length */
    float color[3], intensity;
    float range; /* zero: unlimited */
    float inner_angle, outer_angle;
    uint32_t node;
    const char *name; /* the light's, else the node's, else "" */
} gobo_light_data;

typedef GOBO_ARRAY(uint32_t) gobo_index_list;

typedef struct gobo_scene_changes {
    /* Each lists an index once. An instance is listed too if its joints, weights or vertices
     * changed. A material whose alpha mode, flags or textures change, or whose transmission starts
     * or ends, and an image or a primitive whose size or layout changes, advance `structure`. */
    gobo_index_list instances, lights, materials, primitives, images;
    bool joints, weights; /* some of them changed */
} gobo_scene_changes;

/* "World" here is relative to `origin`, which is zero unless floats would be too coarse. */
typedef struct gobo_scene_data {
    uint64_t structure, version; /* both start at 1 */
    double origin[3];
    double restarts; /* of clips that are no loops. When it changes, objects have jumped */
    gobo_box bounds; /* of the instances as they are now */

    GOBO_ARRAY(gobo_image_data) images;
    GOBO_ARRAY(gobo_scene_texture) textures;
    GOBO_ARRAY(gobo_material_data) materials; /* the first is the default material */
    GOBO_ARRAY(gobo_primitive_data) primitives;

    GOBO_ARRAY(gobo_instance_data) instances;
    GOBO_ARRAY(gobo_affine) joints; /* from a mesh's space to the world */
    GOBO_ARRAY(float) weights;
    GOBO_ARRAY(gobo_light_data) lights;

    uint32_t sun; /* in `lights`, or GOBO_NO_INDEX */
    /* In which the sun shines or, with no sun, in which a lent one should. */
    float sun_direction[3];

    gobo_scene_changes changed;
} gobo_scene_data;

/* Which way a lent sun is to shine before it is turned; zeros for the usual way. */
void gobo_scene_suggest_sun(gobo_scene *scene, const float direction[3]);

/* Applies what was changed since the last call, at a cost in proportion to that. It allocates only
 * when `structure` advances, and returns NULL if that fails. The result is valid until the scene is
 * next changed. */
const gobo_scene_data *gobo_scene_update(gobo_scene *scene, gobo_error *error);

/* Lists the names that gobo_view.camera accepts, as of the last update. Some can be "". NULL past
 * the last. */
const char *gobo_scene_camera_name(const gobo_scene *scene, uint32_t index);

/* Sets a bit for each of the first `capacity` instances that a query chooses, as of the last
 * update. With no scene or no `bits`, it only checks the query. */
bool gobo_scene_select(const gobo_scene *scene, const char *query, uint64_t *bits,
                       uint32_t capacity, uint32_t *count, gobo_error *error);

/* The bounds that a default view frames, which do not follow an animation. */
gobo_box gobo_scene_rest_bounds(const gobo_scene *scene);

typedef struct gobo_object_names {
    const char *node, *mesh, *material; /* never NULL */
} gobo_object_names;

gobo_object_names gobo_scene_object_names(const gobo_scene *scene, uint32_t object);

/* What it was loaded with, to load it again. */
gobo_scene_options gobo_scene_load_options(const gobo_scene *scene);

/* Carries over to a reloaded scene what was chosen in the old one: the clip, if it is still there,
 * and the turn of the sun. */
void gobo_scene_inherit(gobo_scene *scene, const gobo_scene *old);

typedef struct gobo_image_job {
    uint32_t image;
    void *pixels; /* room for gobo_image_decoded_size bytes, such as a mapped staging buffer */
} gobo_image_job;

/* Whether its colour's mips, which a plain mean would get wrong, follow its pixels when it is
 * decoded. */
static inline bool gobo_image_has_mips(const gobo_image_data *image)
{
    return image->alpha_uses && !(image->alpha_uses & GOBO_ALPHA_IGNORED);
}

size_t gobo_image_decoded_size(const gobo_image_data *image);

/* Decodes to RGBA8 on all cores, and reports progress over all the calls that a scene takes. A
 * picture that proves broken gives a warning and a neutral colour. */
void gobo_scene_decode_images(gobo_scene *scene, const gobo_image_job *jobs, uint32_t count);

/* Matrices are column-major. View space looks along -Z with +Y up. Clip space is Vulkan's, with Y
 * down, and depth is 1 at the near plane and 0 at the far one. */
typedef struct gobo_view_data {
    float view[16]; /* from the world, relative to the scene's origin */
    float projection[16];
    float eye[3];
    float near_plane;
    float far_plane; /* INFINITY unless the view is orthographic or asks for one */
    float reach;     /* finite and above near_plane: nothing visible is further from the eye */
    float fov;       /* vertical; zero if orthographic */
    float half_height;
    /* Of one of the scene's cameras, and otherwise zero. It changes where the picture jumps. */
    uint64_t shot;
} gobo_view_data;

/* `scene` and `view` may be NULL. It updates the scene, so call it after gobo_scene_update. */
bool gobo_scene_view(gobo_scene *scene, const gobo_view *view, float aspect, gobo_view_data *out,
                     gobo_error *error);

#endif
