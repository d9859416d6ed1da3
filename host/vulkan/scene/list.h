/* Object lists, materials and drawings: the graph's side of the world. For host/vulkan/scene alone.
 */
#ifndef GOBO_VULKAN_SCENE_LIST_H
#define GOBO_VULKAN_SCENE_LIST_H

#include "vulkan/frame/exec.h"
#include "vulkan/scene/store.h"

#include <gobo/ext/surfaces.h>

/* A point is inside if dot(xyz, point) + w >= 0 for all. */
typedef struct gobo_frustum {
    float planes[6][4];
} gobo_frustum;

/* Where things are in each view's section of a culled list, in words. As in list.glsl. */
typedef struct gobo_list_layout {
    uint32_t section_words, counts_at, objects_at, draws_at;
} gobo_list_layout;

/* The value of a GOBO_OBJECTS resource: what is left of its source, and its own meshes. */
typedef struct gobo_list {
    gobo_res *resource;
    const struct gobo_list *source; /* or NULL */
    uint32_t flags;
    bool whole_scene;
    gobo_filter filter;
    gobo_mesh_desc *meshes;
    uint32_t mesh_count;

    uint64_t *chosen; /* frame: with GOBO_LIST_CHOSEN, a bit per object */

    uint32_t camera_count;
    gobo_resource *cameras;
    gobo_frustum *frusta; /* frame */
    gobo_object *storage; /* NULL: the CPU culls as it draws */
    gobo_list_layout layout;

    /* frame: one more than runtime->frame when `chosen` or `frusta`, and `storage`, were written */
    uint64_t written, stored;
} gobo_list;

/* The value of a GOBO_MATERIAL resource. */
typedef struct gobo_material {
    uint32_t flags;
    gobo_pipeline_desc pipeline; /* with its own copy of all that it points to */
    uint32_t used_constants;     /* a bit for each of the host's that its shader has */
    const void *push;
    uint32_t push_bytes;
    struct gobo_material_use *uses;
} gobo_material;

typedef struct gobo_material_use {
    gobo_use_desc desc;
    struct gobo_material_use *next;
} gobo_material_use;

/* A list and a material in one pass. They are chained from build->world. */
typedef struct gobo_prepared {
    const gobo_build_pass *pass;
    const gobo_list *list;
    const gobo_material *material;
    gobo_filter filter;
    const gobo_world_shape *shape;
    gobo_pipeline *pipelines;        /* for each of the shape's variants; 0: not drawn */
    gobo_pipeline mesh_pipelines[2]; /* without normals, and with */
    struct gobo_prepared *next;
    gobo_drawing handle;
} gobo_prepared;

static const gobo_variant gobo_mesh_variant = {.kind = GOBO_KIND_OPAQUE,
                                               .topology = GOBO_TRIANGLES};

static inline bool gobo_filter_keeps(gobo_filter filter, gobo_variant variant)
{
    return (!filter.kinds || filter.kinds & variant.kind) &&
           (!filter.with || filter.with & variant.features) && !(filter.without & variant.features);
}

static inline bool gobo_is_this_frame(const gobo_world *world, uint64_t written)
{
    return written == world->engine->runtime.frame + 1;
}

/* ---- list.c ---- */

gobo_resource gobo_list_add(gobo_task *task, const gobo_list_desc *theirs);
gobo_bool gobo_list_can_hold(gobo_task *task, gobo_resource objects, const gobo_filter *wanted);
void gobo_list_set_objects(gobo_cmd *cmd, gobo_resource objects, const uint32_t *indices,
                           uint32_t count);
/* Whether the scene's objects of that variant get through the filters. */
bool gobo_list_admits(const gobo_list *list, gobo_variant variant);
/* The next list, from `list` on, whose meshes get through the filters; or NULL. */
const gobo_list *gobo_list_with_meshes(const gobo_list *list);
/* The list that all of a list's scene objects come from. */
const gobo_list *gobo_list_root(const gobo_list *list);
/* Declares that a pass reads a list, and so those that it comes from. */
void gobo_list_declare(gobo_task *task, gobo_pass pass, const gobo_list *list);

/* ---- cull.c ---- */

void gobo_cull_record(gobo_task *task, gobo_list *list, const char *name);
/* Which of a culled list's views serves a draw through `camera`: camera_count for all of them. */
uint32_t gobo_cull_view(const gobo_list *list, gobo_resource camera);
bool gobo_cull_keeps(const gobo_list *list, uint32_t view, const gobo_box *bounds);
/* The first word of a view's section. */
uint64_t gobo_cull_section(const gobo_list *list, uint32_t view);
/* The nearest list, from `list` on, that the GPU has culled in this frame; or NULL. */
const gobo_list *gobo_cull_stored(const gobo_world *world, const gobo_list *list);

/* ---- drawing.c and draw.c ---- */

gobo_resource gobo_material_add(gobo_task *task, const gobo_material_desc *theirs);
void gobo_material_add_use(gobo_task *task, gobo_resource handle, const gobo_use_desc *desc);
gobo_drawing gobo_drawing_add(gobo_task *task, gobo_pass pass, const gobo_drawing_desc *theirs);
void gobo_drawing_draw(gobo_cmd *cmd, gobo_drawing handle);

/* ---- surfaces.c ---- */

uint32_t gobo_surfaces_rate(gobo_task *task, gobo_resource objects);
void gobo_surfaces_add(gobo_task *task, const gobo_surfaces_desc *theirs);

/* The vertex buffers, as the pipelines and the draws agree on them. */
enum {
    GOBO_STREAM_SLOTS,
    GOBO_STREAM_POSITIONS,
    GOBO_STREAM_PREVIOUS,
    GOBO_STREAM_VERTICES,
    GOBO_STREAMS
};

#endif
