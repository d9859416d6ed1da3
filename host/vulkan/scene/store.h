/* How the world keeps a scene on the GPU. For host/vulkan/scene alone, and for the render thread
 * unless it says otherwise.
 *
 * gobo_world_sync does the CPU's part and notes what is stale; gobo_world_record uploads that. */
#ifndef GOBO_VULKAN_SCENE_STORE_H
#define GOBO_VULKAN_SCENE_STORE_H

#include "scene/scene.h"
#include "vulkan/scene/order.h"
#include "vulkan/scene/world.h"

/* Up to this many objects, the CPU culls and draws them one by one in less time than the GPU takes
 * to start culling. */
#define GOBO_FEW_OBJECTS 512

/* Indices that wait for an upload, each listed once. */
typedef struct gobo_stale {
    gobo_index_list list;
    GOBO_ARRAY(bool) listed;
} gobo_stale;

/* ---- Geometry (geometry.c) ---- */

/* All of a vertex but its position, which has a buffer of its own for passes that draw depth. */
typedef struct gobo_vertex {
    int16_t normal[4];
    int8_t tangent[4];
    float uvs[4];
    uint16_t color[4]; /* half floats */
} gobo_vertex;

typedef struct gobo_primitive_place {
    uint64_t version; /* that was uploaded */
    uint32_t first_vertex, first_index, first_rig;
} gobo_primitive_place;

/* Each skinned or morphed object has vertices of its own, ahead of all the primitives'. */
typedef struct gobo_geometry {
    gobo_object *positions, *vertices, *indices;
    gobo_object *previous; /* last frame's positions, of the deformed vertices only */
    gobo_object *rigs;     /* joints, weights and morph targets */
    GOBO_ARRAY(gobo_primitive_place) places;
    gobo_index_list deformed; /* per object: its first vertex, or GOBO_NO_INDEX */
    uint32_t deformed_count, vertex_count, index_count, rig_words;
    uint64_t layout, uploaded_layout; /* hashes of where everything goes */
    gobo_stale stale;
} gobo_geometry;

bool gobo_geometry_arrange(gobo_world *world, gobo_error *error);
bool gobo_geometry_upload(gobo_world *world, gobo_error *error);
/* Skins and morphs the objects that are stale. */
bool gobo_geometry_deform(gobo_world *world, gobo_error *error);

/* ---- Objects in drawing order (groups.c) and on the GPU (objects.c) ---- */

/* Objects with the same vertices, as the arguments of one draw: a run of slots. */
typedef VkDrawIndexedIndirectCommand gobo_batch;

/* Batches that need the same pipeline, material and state. */
typedef struct gobo_group {
    gobo_variant variant;
    bool double_sided, mirrored, deformed;
    uint8_t variant_index; /* in the world's shape */
    uint32_t material;
    uint32_t first_batch, batch_count;
} gobo_group;

typedef struct gobo_member {
    uint32_t group, batch;
    bool mirrored;
} gobo_member;

typedef struct gobo_groups {
    GOBO_ARRAY(gobo_group) groups; /* by kind */
    GOBO_ARRAY(gobo_batch) batches;
    gobo_index_list slots;           /* the object in each */
    GOBO_ARRAY(gobo_member) members; /* per object */
    GOBO_ARRAY(gobo_variant) of_primitive;
    uint32_t first_blended;             /* slot */
    GOBO_ARRAY(gobo_keyed) keys, spare; /* scratch, with room for every object */
} gobo_groups;

gobo_variant gobo_variant_of_material(const gobo_scene_material *material);
/* Sorts the objects, and fills in the variants of the world's shape. */
bool gobo_groups_arrange(gobo_world *world, gobo_error *error);

typedef struct gobo_objects {
    gobo_object *rows, *slots, *batches;
    gobo_stale stale;
    bool all_stale, order_stale;
    bool moving;    /* some bear the present stamp */
    uint32_t stamp; /* an object that bears the present one has moved since the last frame */
} gobo_objects;

bool gobo_objects_upload(gobo_world *world, gobo_error *error);

/* ---- Textures (textures.c) and materials (materials.c) ---- */

typedef struct gobo_picture {
    uint64_t version;
    gobo_object *as[2]; /* data, and sRGB colour */
} gobo_picture;

typedef struct gobo_retired_pool {
    VkDescriptorPool pool;
    uint64_t last_frame;
} gobo_retired_pool;

enum {
    GOBO_SCENE_SAMPLERS = 3 * 3 * 2 * 2 * 3
};

typedef struct gobo_materials {
    GOBO_ARRAY(gobo_picture) pictures;
    gobo_object *white;
    VkSampler samplers[GOBO_SCENE_SAMPLERS];
    bool pictures_stale;

    gobo_object *blocks;
    VkDescriptorSetLayout layouts[2]; /* of sets 1 and 2; constant, so for any thread */
    VkDescriptorPool pool;
    GOBO_ARRAY(gobo_retired_pool) retired;
    GOBO_ARRAY(VkDescriptorSet) sets; /* the scene's materials, then that of plugins' meshes */
    GOBO_ARRAY(gobo_variant) variants;
    VkDescriptorSet object_set;
    gobo_stale stale;
    bool sets_stale;
} gobo_materials;

bool gobo_textures_upload(gobo_world *world, gobo_error *error);
void gobo_textures_forget(gobo_world *world);
/* What a map reads: white if it has no texture. */
bool gobo_textures_describe(gobo_world *world, const gobo_scene_material *material, uint32_t map,
                            VkDescriptorImageInfo *info, gobo_error *error);

bool gobo_materials_open(gobo_world *world, gobo_error *error);
void gobo_materials_close(gobo_world *world);
/* After the textures and the objects. */
bool gobo_materials_upload(gobo_world *world, gobo_error *error);

/* ---- The index (index.c) ---- */

/* One descriptor set through which a compute shader reaches any object's triangles and maps. Only
 * devices with descriptor indexing have it. */
typedef struct gobo_index {
    VkDescriptorSetLayout layout; /* constant, so for any thread; or null */
    uint32_t most_materials;
    uint32_t triangle_bits; /* enough to number any primitive's */
    gobo_object *entries;
    VkDescriptorSet set; /* from the materials' pool */
} gobo_index;

enum {
    GOBO_INDEX_BUFFERS = 7,
    GOBO_INDEX_MAPS = GOBO_SCENE_MAP_EMISSIVE + 1, /* of each material */
};

bool gobo_index_open(gobo_world *world, gobo_error *error);
void gobo_index_close(gobo_world *world);
/* After the groups are arranged. Sets the shape's `indexable`. */
void gobo_index_arrange(gobo_world *world);
bool gobo_index_upload(gobo_world *world, gobo_error *error);
/* After all the buffers have been reserved. */
bool gobo_index_make_set(gobo_world *world, gobo_error *error);

/* ---- Lights (lights.c) and the environment (environment.c) ---- */

typedef struct gobo_lights {
    GOBO_ARRAY(gobo_light) rows;
    gobo_index_list row_of; /* per light of the scene */
    gobo_object *block;
    float emission; /* the most nits that a material gives off */
    bool lent, unarranged, stale;
} gobo_lights;

typedef struct gobo_environment {
    gobo_object *texture;
    float mean, peak; /* nits */
    /* If the picture has a sun: the light above `ceiling` nits, in lux, and which way it shines. */
    float ceiling, sun[3], sun_direction[3];
} gobo_environment;

/* Remakes the rows, and the lights' part of the state and the shape. */
bool gobo_lights_arrange(gobo_world *world, gobo_error *error);
bool gobo_lights_upload(gobo_world *world, gobo_error *error);

/* ---- The whole ---- */

enum {
    GOBO_KERNEL_MOVE,
    GOBO_KERNEL_DEFORM,
    GOBO_KERNEL_CULL,
    GOBO_KERNEL_SCAN,
    GOBO_KERNEL_GATHER,
    GOBO_KERNELS
};

struct gobo_world {
    gobo_engine *engine;
    gobo_device *device;
    gobo_scene *scene;
    const gobo_scene_data *data; /* never NULL */
    uint64_t structure, version; /* that were seen last; 0: none */
    uint64_t numbering;          /* counts the times that objects and lights were numbered anew */
    gobo_world_shape shape;
    gobo_scene_state state;
    float pre_exposure;

    gobo_geometry geometry;
    gobo_groups groups;
    gobo_objects objects;
    gobo_materials materials;
    gobo_index index;
    gobo_lights lights;
    gobo_program *kernels[GOBO_KERNELS]; /* constant */
    bool writing;                        /* this frame's uploads have had their first barrier */

    gobo_lock *lock; /* guards changes to what follows, and the build thread's reading of it */
    gobo_environment environment;
    GOBO_ARRAY(char) names; /* of the lights and cameras, as handles, each ending with a zero */
};

static inline gobo_world *gobo_world_of(gobo_task *task)
{
    return gobo_engine_of(gobo_node_of(task))->world;
}

/* The least power of two that is not below `count`; 0 for 0. */
static inline uint32_t gobo_capacity_for(uint32_t count)
{
    uint32_t capacity = count != 0;
    while (capacity < count && capacity <= UINT32_MAX / 2)
        capacity *= 2;
    return capacity;
}

/* Lists the names that gobo_world_find accepts (handles.c). */
bool gobo_world_publish_names(gobo_world *world, gobo_error *error);

/* ---- Shared steps (upload.c) ---- */

bool gobo_stale_reset(gobo_stale *stale, uint32_t count, bool all);
void gobo_stale_add(gobo_stale *stale, uint32_t index);
void gobo_stale_clear(gobo_stale *stale);
void gobo_stale_free(gobo_stale *stale);

uint16_t gobo_half(float value); /* clamped to the finite range; NaN is 0 */

/* Replaces a buffer that is missing or smaller than `bytes`. Its contents are then undefined. */
bool gobo_world_reserve(gobo_world *world, gobo_object **buffer, uint64_t bytes, const char *name,
                        gobo_error *error);
/* The frame's commands, ordered after everything that earlier frames did. */
VkCommandBuffer gobo_world_commands(gobo_world *world);
/* Memory for this frame. A large piece that is needed only `once` does not grow the frame's ring.
 */
bool gobo_world_stage(gobo_world *world, uint64_t bytes, bool once, gobo_slice *slice,
                      gobo_error *error);
/* Memory to fill, which this frame then copies into `buffer` at `offset`. NULL on failure. */
void *gobo_world_write(gobo_world *world, gobo_object *buffer, uint64_t offset, uint64_t bytes,
                       bool once, gobo_error *error);
/* Makes earlier copies and compute shaders visible to the stages and accesses given. */
void gobo_world_barrier(const gobo_world *world, VkCommandBuffer commands,
                        VkPipelineStageFlags2 stages, VkAccessFlags2 accesses);

static inline VkDescriptorBufferInfo gobo_whole(const gobo_object *buffer)
{
    return (VkDescriptorBufferInfo){buffer->buffer, 0, VK_WHOLE_SIZE};
}

static inline VkDescriptorBufferInfo gobo_range_of(gobo_slice slice)
{
    return (VkDescriptorBufferInfo){slice.buffer, slice.offset, slice.bytes};
}

/* Binds a kernel with `buffers`, by binding. It is compiled now unless a build has seen to that. */
bool gobo_kernel_bind(const gobo_world *world, VkCommandBuffer commands, uint32_t kernel,
                      const VkDescriptorBufferInfo *buffers, gobo_error *error);
/* At least `threads` x `rows` invocations; kernel.glsl numbers them. */
void gobo_kernel_run(const gobo_world *world, VkCommandBuffer commands, uint32_t kernel,
                     const void *push, uint32_t push_bytes, uint32_t threads, uint32_t rows);

#endif
