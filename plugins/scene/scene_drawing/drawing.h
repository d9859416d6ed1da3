/* What the files of scene_drawing share. */
#ifndef SCENE_DRAWING_H
#define SCENE_DRAWING_H

#include <gobo/ext/scene.h>
#include <gobo/sort.h>

enum {
    /* Up to this many objects, the CPU culls and draws them one by one in less time than the GPU
     * takes to start culling. */
    FEW_OBJECTS = 512,
    MOVERS = 16, /* materials that move chosen objects; number 0 stands for none */
};

#define NO_INDEX UINT32_MAX

extern const gobo_extension scene_extension;

/* ---- Objects in drawing order (order.c) ---- */

/* Batches that need the same pipeline, material and state. */
typedef struct group {
    uint32_t variant; /* in the state's */
    uint32_t kind, flags, material, mover;
    uint32_t first_batch, batch_count;
} group;

typedef struct member {
    uint32_t group, batch;
} member;

/* The library's context, which only frames use. A slot is a place in the order, and a batch is a
 * run of slots whose objects have the same triangles, and so one instanced draw. */
typedef struct object_order {
    uint64_t version, movers; /* the scene's order_version and the movers' hash that it is for */
    uint64_t serial;          /* counts the times that it was made */
    uint32_t capacity;
    uint32_t slot_count, first_blended, group_count, batch_count;
    uint32_t *slots; /* the object in each */
    member *members; /* by object */
    group *groups;
    gobo_draw *batches;
    gobo_keyed *keys; /* room for sorting every object */
} object_order;

/* ---- Lists (lists.c) and their culling (cull.c) ---- */

/* A bit for each object, as a query or set_objects chose them. */
typedef struct selection {
    const char *query; /* NULL unless it follows one */
    uint64_t *bits;    /* NULL: every object */
    uint64_t version;  /* the order_version that the query was last put to */
    bool warned;
} selection;

/* A point is inside if dot(xyz, point) + w >= 0 for all. */
typedef struct frustum {
    float planes[6][4];
} frustum;

/* Where things are in each view's section of a culled list, in words. As in list.glsl. */
typedef struct list_layout {
    uint32_t section_words, counts_at, objects_at, draws_at;
} list_layout;

/* The value of a GOBO_OBJECTS resource: what is left of its source, and its own meshes. */
typedef struct object_list {
    struct scene_build *build;
    gobo_task *owner;
    gobo_resource handle;
    const struct object_list *source; /* or NULL */
    uint32_t flags;
    bool whole_scene;
    bool on_gpu; /* its objects are drawn from indirect draws, where they are not blended */
    gobo_filter filter;
    selection selection;
    gobo_resource visible;
    gobo_mesh_desc *meshes;
    uint32_t mesh_count;
    const float *bounds;
    const uint64_t *version;

    uint32_t camera_count;
    gobo_resource *cameras;
    frustum *frusta; /* frame */

    /* The drawing order, and what is left of it in each view. 0: the GPU does not cull it. */
    gobo_resource order, storage;
    list_layout layout;
    uint64_t order_serial; /* frame: of what `order` holds */

    uint64_t written, stored; /* the frames in which its pass last ran, and filled `storage` */
} object_list;

/* ---- Materials (materials.c) and drawings (drawings.c, draw.c) ---- */

typedef struct material_use {
    gobo_use_desc desc;
    struct material_use *next;
} material_use;

/* The value of a GOBO_MATERIAL resource. */
typedef struct material {
    gobo_task *owner;
    const char *name;
    uint32_t flags;
    gobo_pipeline_desc pipeline; /* with its own copy of all that it points to */
    const void *push;
    uint32_t push_bytes;
    material_use *uses;
    selection moves;
    const float *displacement;
    struct material *next_displacing;
} material;

/* A list and a material in one pass. */
typedef struct drawing {
    struct scene_build *build;
    gobo_drawing handle;
    gobo_pass pass;
    const object_list *list;
    const material *material;
    gobo_filter filter;
    uint32_t samples;
    uint32_t mover_count;          /* as many as there were when it was added */
    gobo_pipeline *pipelines;      /* by mover and then variant; 0: not drawn */
    gobo_pipeline *mesh_pipelines; /* in the order in which the list gives its meshes */
    bool has_objects, has_blended;
    struct drawing *next;
} drawing;

/* ---- The whole (scene_drawing.c) ---- */

/* The extension's block in a build. */
typedef struct scene_build {
    const gobo_scene_data_api *data;
    const gobo_scene_shape *shape;
    const gobo_variant *variants;
    object_order *order;
    object_list whole;
    const object_list *scene; /* what scene_objects stands for so far */
    material *movers[MOVERS];
    uint32_t mover_count;
    uint64_t movers_hash;
    material *displacing; /* all that give a displacement */
    drawing *drawings;

    /* Frame. */
    gobo_scene_state state;
    uint64_t first_frame;
    float displacements[MOVERS];
    uint64_t arranged;                       /* the order's serial that variant_of is for */
    uint32_t variant_of[GOBO_MOST_VARIANTS]; /* the build's for each of the state's, or NO_INDEX */
} scene_build;

/* NULL if the phase has failed, or in a frame of a build that has not used the extension. */
scene_build *build_of(gobo_task *task);
/* [frame] The scene's state with what the build adds to it. It also updates the displacements. */
const gobo_scene_state *frame_state(gobo_task *task, scene_build *build);
/* [record] A copy that lasts as the build does. NULL for NULL, and on failure. */
void *keep_copy(gobo_task *task, const void *bytes, uint64_t size);
const char *keep_text(gobo_task *task, const char *text);
/* [record] The handle that other tasks can use too. Fails the task unless it is of that kind. */
gobo_resource shared_handle(gobo_task *task, gobo_resource resource, uint32_t kind,
                            const char *call);

static inline bool filter_keeps(gobo_filter filter, gobo_variant variant)
{
    return (!filter.kinds || filter.kinds & variant.kind) &&
           (!filter.with || filter.with & variant.features) && !(filter.without & variant.features);
}

/* [frame] Brings the order up to date. NULL fails the task. */
const object_order *order_update(gobo_task *task, scene_build *build);
void order_free(object_order *order);

/* [record] Makes room for the bits, and checks and keeps the query, which may be NULL. */
void selection_create(gobo_task *task, scene_build *build, selection *chosen, const char *query);
/* [frame] Puts the query again if the scene's objects have changed. */
void selection_update(gobo_task *task, const scene_build *build, selection *chosen);

static inline bool selection_has(const scene_build *build, const selection *chosen, uint32_t object)
{
    return !chosen->bits ||
           (object < build->shape->object_capacity && chosen->bits[object / 64] >> object % 64 & 1);
}

gobo_resource list_add(gobo_task *task, const gobo_list_desc *theirs);
gobo_bool list_can_hold(gobo_task *task, gobo_resource objects, const gobo_filter *wanted);
void list_set_objects(gobo_cmd *cmd, gobo_resource objects, const uint32_t *indices,
                      uint32_t count);
/* [record] After a failure it is the scene's, so that the caller can go on. */
const object_list *list_of(gobo_task *task, const scene_build *build, gobo_resource objects);
/* Whether the scene's objects of that variant get through the filters. */
bool list_admits(const object_list *list, gobo_variant variant);
/* Declares that a pass reads a list, and so those that it comes from. */
void list_declare(gobo_task *task, gobo_pass pass, const object_list *list);

/* Walks the meshes that get through a list's filters and one more. Start with {list, filter}. */
typedef struct mesh_walk {
    const object_list *head;
    gobo_filter filter;
    const object_list *list; /* that has the latest mesh */
    uint32_t next;
} mesh_walk;

const gobo_mesh_desc *mesh_walk_next(mesh_walk *walk); /* NULL after the last */
gobo_variant mesh_variant(const gobo_mesh_desc *mesh);

void cull_record(gobo_task *task, object_list *list, const char *name);
/* Which of a list's views serves a draw through `camera`: camera_count for all of them. */
uint32_t cull_view(const object_list *list, gobo_resource camera);
/* [frame] Whether the list's own selection and that view keep an object. */
bool cull_keeps(const object_list *list, uint32_t view, uint32_t object);
/* The first word of a view's section. */
uint64_t cull_section(const object_list *list, uint32_t view);
/* The nearest list, from `list` on, that the GPU has culled in this frame; or NULL. */
const object_list *cull_stored(const object_list *list);

gobo_resource material_add(gobo_task *task, const gobo_material_desc *theirs);
void material_add_use(gobo_task *task, gobo_resource handle, const gobo_use_desc *theirs);

/* A mesh's buffers, from the slot FIRST_MESH_SLOT on. */
enum {
    MESH_BUFFERS = 6,
    FIRST_MESH_SLOT = GOBO_MESH_SLOT + 2 - MESH_BUFFERS,
};

/* Fills `buffers`, and returns the first whose slot the mesh's vertex shader takes. */
uint32_t mesh_buffers(const gobo_mesh_desc *mesh, gobo_resource buffers[MESH_BUFFERS]);
gobo_drawing drawing_add(gobo_task *task, gobo_pass pass, const gobo_drawing_desc *theirs);
void drawing_draw(gobo_cmd *cmd, gobo_drawing handle);

#endif
