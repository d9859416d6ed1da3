/* Prepares a pass to draw a list in a material: what it reads, and a pipeline for each variant. */
#include "drawing.h"

#include "depth.vert.h"
#include "full_mesh.vert.h"
#include "mask.frag.h"
#include "mesh.vert.h"
#include "object.vert.h"

/* The specialisation constants of <gobo/material.glsl> and mesh.glsl. */
enum {
    ALPHA_MODE,
    FEATURES,
    MAPS,
    COVERAGE,
    BUFFERS,
    MAP_SLOTS = GOBO_MAP_SLOTS_CONSTANT,
};

/* `vertex` is NULL for the scene's objects as they are. The host gives variants that the shaders
 * do not tell apart the same pipeline. */
static gobo_pipeline add_pipeline(gobo_task *task, const drawing *it, gobo_variant variant,
                                  const gobo_shader *vertex, uint32_t buffers)
{
    gobo_pipeline_desc desc = it->material->pipeline;
    uint32_t *constants = (uint32_t *)desc.constants, plain[GOBO_MATERIAL_CONSTANT] = {0};
    if (!constants) {
        desc.constants = constants = plain;
        desc.constant_count = GOBO_COUNT(plain);
    }
    bool masked = variant.alpha_mode == GOBO_ALPHA_MASK, shaded = desc.fragment != NULL;
    bool coverage =
        masked && shaded && desc.flags & GOBO_RASTER_ALPHA_TO_COVERAGE && it->samples > 1;
    constants[ALPHA_MODE] = variant.alpha_mode;
    constants[FEATURES] = variant.features & ~(uint32_t)GOBO_FEATURE_MESH;
    constants[MAPS] = shaded ? variant.maps : variant.maps & 1u << GOBO_MAP_BASE_COLOR;
    constants[COVERAGE] = coverage;
    constants[BUFFERS] = buffers;
    constants[MAP_SLOTS] =
        gobo_maps_can_pack(constants[MAPS]) ? GOBO_PACKED_MAP_SLOTS : GOBO_MAP_COUNT;
    desc.topology = variant.topology;
    desc.flags &= coverage ? ~0u : ~(uint32_t)GOBO_RASTER_ALPHA_TO_COVERAGE;
    if (!shaded && masked)
        desc.fragment = &mask_frag;
    desc.vertex = vertex ? vertex : desc.fragment ? &object_vert : &depth_vert;
    if (variant.alpha_mode == GOBO_ALPHA_BLEND && shaded &&
        !(it->material->flags & GOBO_MATERIAL_OWN_BLENDING)) {
        desc.blend = desc.blend_alpha = GOBO_BLEND_OVER;
        desc.flags |= GOBO_RASTER_NO_DEPTH_WRITE;
    }
    return task->gpu->add_pipeline(task, it->pass, &desc);
}

static void declare_uses(gobo_task *task, gobo_pass pass, const material *it)
{
    for (const material_use *use = it->uses; use; use = use->next)
        task->graph->use(task, pass, &use->desc);
}

static void check_slots(gobo_task *task, const material *drawn, const material *mover)
{
    for (const material_use *own = drawn->uses; own; own = own->next) {
        bool clash = own->desc.slot == GOBO_VERTEX_VALUES_SLOT && mover->push;
        for (const material_use *other = mover->uses; other && mover != drawn; other = other->next)
            clash |= other->desc.flags & GOBO_USE_BIND && other->desc.slot == own->desc.slot;
        if (clash && own->desc.flags & GOBO_USE_BIND)
            gobo_fail_with(task, GOBO_ERROR_PLUGIN_MISUSE,
                           "add_drawing: '%s' binds slot %u, which the vertex shader of '%s' needs",
                           drawn->name, own->desc.slot, mover->name);
    }
}

/* The drawing's own vertex shader, unless it chooses objects, takes the place of any mover's. */
static void prepare_objects(gobo_task *task, drawing *it)
{
    const scene_build *build = it->build;
    const material *own = it->material;
    const gobo_shader *vertex = own->moves.query ? NULL : own->pipeline.vertex;
    uint32_t count = build->shape->variant_count;
    it->mover_count = vertex ? 1 : build->mover_count;
    it->pipelines = task->host->alloc(task, it->mover_count * count * sizeof *it->pipelines);
    for (uint32_t i = 0; it->pipelines && i < count; i++) {
        gobo_variant variant = build->variants[i];
        if (!filter_keeps(it->filter, variant) || !list_admits(it->list, variant))
            continue;
        it->has_objects = true;
        it->has_blended |= variant.kind == GOBO_KIND_BLENDED;
        for (uint32_t mover = 0; mover < it->mover_count; mover++)
            it->pipelines[mover * count + i] = add_pipeline(
                task, it, variant, mover ? build->movers[mover]->pipeline.vertex : vertex, 0);
    }
    if (!it->has_objects)
        return;
    if (vertex)
        check_slots(task, own, own);
    for (uint32_t mover = 1; mover < it->mover_count; mover++) {
        check_slots(task, own, build->movers[mover]);
        declare_uses(task, it->pass, build->movers[mover]);
    }
    for (const object_list *list = it->list; list; list = list->source) {
        if (!list->storage)
            continue;
        gobo_use(task, it->pass, .access = GOBO_INDICES, .resource = list->storage);
        gobo_use(task, it->pass, .access = GOBO_ARGUMENTS, .resource = list->storage);
    }
}

uint32_t mesh_buffers(const gobo_mesh_desc *mesh, gobo_resource buffers[MESH_BUFFERS])
{
    const gobo_resource all[MESH_BUFFERS] = {mesh->uvs,      mesh->colors,    mesh->tangents,
                                             mesh->previous, mesh->positions, mesh->normals};
    memcpy(buffers, all, sizeof all);
    return mesh->uvs || mesh->colors || mesh->tangents || mesh->previous
               ? 0
               : GOBO_MESH_SLOT - FIRST_MESH_SLOT;
}

static gobo_pipeline prepare_mesh(gobo_task *task, const drawing *it, const gobo_mesh_desc *mesh)
{
    gobo_resource buffers[MESH_BUFFERS];
    uint32_t first = mesh_buffers(mesh, buffers), present = 0;
    for (uint32_t i = first; i < MESH_BUFFERS; i++) {
        present |= (uint32_t)(buffers[i] != 0) << (FIRST_MESH_SLOT + i);
        if (buffers[i])
            gobo_use(task, it->pass, .access = GOBO_READ, .resource = buffers[i]);
    }
    if (mesh->indices)
        gobo_use(task, it->pass, .access = GOBO_INDICES, .resource = mesh->indices);
    if (mesh->arguments)
        gobo_use(task, it->pass, .access = GOBO_ARGUMENTS, .resource = mesh->arguments);
    gobo_mesh_material look;
    gobo_copy_struct(&look, sizeof look, mesh->material);
    for (uint32_t map = 0; map < GOBO_CORE_MAPS; map++)
        if (look.maps[map])
            gobo_use(task, it->pass, .access = GOBO_READ, .resource = look.maps[map],
                     .sampler = look.sampler);
    return add_pipeline(task, it, mesh_variant(mesh), first ? &mesh_vert : &full_mesh_vert,
                        present);
}

static void prepare_meshes(gobo_task *task, drawing *it)
{
    uint32_t count = 0;
    for (mesh_walk walk = {it->list, it->filter}; mesh_walk_next(&walk);)
        count++;
    it->mesh_pipelines = task->host->alloc(task, count * sizeof *it->mesh_pipelines);
    mesh_walk walk = {it->list, it->filter};
    for (uint32_t i = 0; it->mesh_pipelines && i < count; i++)
        it->mesh_pipelines[i] = prepare_mesh(task, it, mesh_walk_next(&walk));
}

gobo_drawing drawing_add(gobo_task *task, gobo_pass pass, const gobo_drawing_desc *theirs)
{
    static const material depth_only = {.pipeline.size = sizeof(gobo_pipeline_desc)};
    gobo_drawing_desc desc;
    gobo_copy_struct(&desc, sizeof desc, theirs);
    uint32_t samples = task->gpu->samples(task, pass);
    scene_build *build = samples ? build_of(task) : NULL;
    if (!build)
        return 0;
    const object_list *list = list_of(task, build, desc.objects);
    const material *look =
        desc.material ? task->graph->value(task, &scene_extension, GOBO_MATERIAL, desc.material)
                      : &depth_only;
    drawing *it = task->host->alloc(task, sizeof *it);
    if (!look || !it)
        return 0;
    /* A pass's handle is that of one build, so a drawing's is too. */
    *it = (drawing){build,   build->drawings ? build->drawings->handle + 1 : pass,
                    pass,    list,
                    look,    desc.filter,
                    samples, .next = build->drawings};
    build->drawings = it;
    list_declare(task, pass, list);
    if (desc.material)
        gobo_use(task, pass, .access = GOBO_READ, .resource = desc.material);
    declare_uses(task, pass, look);
    prepare_objects(task, it);
    prepare_meshes(task, it);
    return it->handle;
}
