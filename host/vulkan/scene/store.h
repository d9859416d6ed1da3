/* How the world keeps a scene on the GPU. For host/vulkan/scene alone, and for the render thread
 * unless it says otherwise.
 *
 * gobo_world_sync does the CPU's part and notes what is stale; gobo_world_record uploads that. */
#ifndef GOBO_VULKAN_SCENE_STORE_H
#define GOBO_VULKAN_SCENE_STORE_H

#include "scene/scene.h"
#include "vulkan/scene/world.h"

/* Indices that wait for an upload, each listed once. */
typedef struct gobo_stale {
    gobo_index_list list;
    GOBO_ARRAY(bool) listed;
} gobo_stale;

/* What another buffer held in the last frame. */
typedef struct gobo_last_frame {
    gobo_object *buffer;
    bool differs;
} gobo_last_frame;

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
    uint32_t variant; /* in the shape's */
} gobo_primitive_place;

/* Each skinned or morphed object has vertices of its own, ahead of all the primitives'. */
typedef struct gobo_geometry {
    gobo_object *positions, *vertices, *indices;
    gobo_object *previous; /* last frame's positions, of the deformed vertices only */
    gobo_object *rigs;     /* joints, weights and morph targets */
    GOBO_ARRAY(gobo_primitive_place) places;
    gobo_index_list deformed; /* per object: its first vertex, or GOBO_NO_INDEX */
    uint32_t deformed_objects, triangle_bits;
    uint32_t deformed_count, vertex_count, index_count, rig_words;
    uint64_t layout, uploaded_layout; /* hashes of where everything goes */
    gobo_stale stale;
} gobo_geometry;

/* The streams that bind_objects binds, as <gobo/vertex_inputs.glsl> reads them. */
extern const VkPipelineVertexInputStateCreateInfo gobo_vertex_inputs;

bool gobo_geometry_arrange(gobo_world *world, gobo_error *error);
bool gobo_geometry_upload(gobo_world *world, gobo_error *error);
/* Skins and morphs the objects that are stale. */
bool gobo_geometry_deform(gobo_world *world, gobo_error *error);

/* ---- Variants (variants.c) and objects (objects.c) ---- */

gobo_variant gobo_variant_of_material(const gobo_scene_material *material);
/* Fills in the variants of the world's shape, and the variant of each primitive. */
bool gobo_variants_collect(gobo_world *world, gobo_error *error);

typedef struct gobo_objects {
    GOBO_ARRAY(gobo_object_row) rows;
    uint64_t triangle_count;
    gobo_object *transforms, *parts;
    gobo_stale stale;
    bool all_stale, parts_stale;
    bool moving;    /* some bear the present stamp */
    uint32_t stamp; /* an object that bears the present one has moved since the last frame */
} gobo_objects;

/* Makes every row anew, after the geometry is arranged. */
bool gobo_objects_arrange(gobo_world *world, gobo_error *error);
/* Takes up an object's bounds and flags. True if it has become, or stopped being, mirrored. */
bool gobo_objects_take(gobo_world *world, uint32_t object);
bool gobo_objects_upload(gobo_world *world, gobo_error *error);

/* ---- Textures (textures.c) and materials (materials.c) ---- */

typedef struct gobo_picture {
    uint64_t version;
    gobo_object *as[2]; /* data, and sRGB colour */
} gobo_picture;

enum {
    GOBO_SCENE_SAMPLERS = 3 * 3 * 2 * 2 * 3,
    GOBO_MATERIAL_STRIDE = 1280, /* a multiple of every device's alignment */
};

typedef struct gobo_material_facts {
    gobo_variant variant;
    uint32_t first_texture; /* of its maps, in the array of all materials' */
} gobo_material_facts;

typedef struct gobo_materials {
    GOBO_ARRAY(gobo_picture) pictures;
    gobo_object *white;
    VkSampler samplers[GOBO_SCENE_SAMPLERS];
    bool pictures_stale;

    gobo_object *blocks;
    gobo_last_frame previous;
    GOBO_ARRAY(gobo_material_facts) facts;
    uint32_t texture_count;
    gobo_stale stale;
} gobo_materials;

bool gobo_textures_upload(gobo_world *world, gobo_error *error);
void gobo_textures_forget(gobo_world *world);
/* What a map reads: white if it has no texture. */
bool gobo_textures_describe(gobo_world *world, const gobo_scene_material *material, uint32_t map,
                            VkDescriptorImageInfo *info, gobo_error *error);

bool gobo_materials_open(gobo_world *world, gobo_error *error);
void gobo_materials_close(gobo_world *world);
bool gobo_materials_upload(gobo_world *world, gobo_error *error);

/* ---- Descriptor sets (sets.c) ---- */

typedef struct gobo_retired_pool {
    VkDescriptorPool pool;
    uint64_t last_frame;
} gobo_retired_pool;

/* For the sets of plugins' own materials, which last for one frame. */
typedef struct gobo_frame_pools {
    GOBO_ARRAY(VkDescriptorPool) pools;
    uint64_t frame;
    uint32_t used;
} gobo_frame_pools;

typedef struct gobo_sets {
    uint32_t most_textures; /* 0 without descriptor indexing */
    VkDescriptorPool pool;
    GOBO_ARRAY(gobo_retired_pool) retired;
    GOBO_ARRAY(gobo_material_sets) materials;
    gobo_frame_pools own[GOBO_FRAMES_IN_FLIGHT];
    bool stale;
} gobo_sets;

/* Gives the device its scene layouts. */
bool gobo_sets_open(gobo_world *world, gobo_error *error);
void gobo_sets_close(gobo_world *world);
/* The GOBO_SHAPE_HAS_* that the device allows for this scene. */
uint32_t gobo_sets_reach(const gobo_world *world);
/* After all uploads. */
bool gobo_sets_update(gobo_world *world, gobo_error *error);
bool gobo_sets_make_own(gobo_world *world, VkDescriptorBufferInfo block,
                        const VkDescriptorImageInfo *maps, uint32_t present,
                        gobo_material_sets *sets, gobo_error *error);

/* ---- Lights (lights.c) and the environment (environment.c) ---- */

typedef struct gobo_lights {
    GOBO_ARRAY(gobo_light) rows;
    gobo_index_list row_of; /* per light of the scene */
    gobo_object *block;
    gobo_last_frame previous;
    float emission; /* the most nits that a material gives off */
    gobo_daylight daylight;
    float scene_sun[3]; /* its direction, before `daylight` */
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

/* daylight.c. `is_the_scenes`: the sun is a light of the scene's own. */
void gobo_daylight_aim(const gobo_daylight *daylight, bool is_the_scenes, float direction[3]);
void gobo_daylight_tint(const gobo_daylight *daylight, gobo_light *sun);

/* ---- The whole ---- */

enum {
    GOBO_KERNEL_MOVE,
    GOBO_KERNEL_DEFORM,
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
    double origin[3], restarts; /* of the latest frame */
    bool jumped;                /* what changed for that frame is no motion */

    gobo_geometry geometry;
    gobo_objects objects;
    gobo_materials materials;
    gobo_sets sets;
    gobo_lights lights;
    gobo_program *kernels[GOBO_KERNELS]; /* constant */
    bool writing;                        /* this frame's uploads have had their first barrier */

    gobo_lock *lock; /* guards changes to what follows, and the build thread's reading of it */
    gobo_environment environment;
    GOBO_ARRAY(char) names; /* of the lights and cameras, as handles, each ending with a zero */
};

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
/* The row of a GOBO_LIGHT resource in this frame, or GOBO_NO_LIGHT. */
uint32_t gobo_light_row(const gobo_world *world, const gobo_res *resource);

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
/* Call these two before and after a frame's writes to `buffer`. */
void gobo_last_frame_keep(gobo_world *world, gobo_last_frame *last, const gobo_object *buffer,
                          bool changes);
bool gobo_last_frame_settle(gobo_world *world, gobo_last_frame *last, const gobo_object *buffer,
                            gobo_error *error);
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
/* At least `threads` invocations; kernel.glsl numbers them. */
void gobo_kernel_run(const gobo_world *world, VkCommandBuffer commands, uint32_t kernel,
                     const void *push, uint32_t push_bytes, uint32_t threads);

#endif
