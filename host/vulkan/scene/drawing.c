/* Materials, and the pipelines with which a pass draws a list in one. */
#include "vulkan/scene/list.h"

#include "depth.vert.h"
#include "mask.frag.h"
#include "mesh.vert.h"
#include "object.vert.h"

#include <string.h>

/* The host's specialisation constants, as in <gobo/material.glsl> and mesh.vert. */
enum {
    ALPHA_MODE,
    FEATURES,
    MAPS,
    COVERAGE,
    HAS_NORMALS
};

enum {
    MOST_CONSTANTS = 256
};

/* Variants differ only in the constants that a shader has, so a plain one needs few pipelines. */
static uint32_t constants_used_by(const gobo_shader *shader)
{
    enum {
        HEADER_WORDS = 5,
        OP_DECORATE = 71,
        SPEC_ID = 1
    };
    const uint32_t *code = shader->code;
    uint32_t used = 0, words = shader->bytes / 4;
    for (uint32_t at = HEADER_WORDS; at + 4 <= words && code[at] >> 16; at += code[at] >> 16)
        if ((code[at] & 0xffff) == OP_DECORATE && code[at + 2] == SPEC_ID &&
            code[at + 3] < GOBO_MATERIAL_CONSTANT)
            used |= 1u << code[at + 3];
    return used;
}

static void *copy_bytes(gobo_node *node, const void *bytes, size_t size)
{
    void *copy = bytes ? gobo_node_alloc(node, size, 1) : NULL;
    return copy ? memcpy(copy, bytes, size) : NULL;
}

static const char *const *copy_names(gobo_node *node, const char *const *names)
{
    size_t count = 0;
    while (names && names[count])
        count++;
    const char **copy = names ? gobo_node_alloc(node, count + 1, sizeof *copy) : NULL;
    for (size_t i = 0; copy && i < count; i++)
        copy[i] = gobo_node_copy_text(node, names[i]);
    return copy;
}

static void take_pipeline(gobo_node *node, gobo_material *material,
                          const gobo_pipeline_desc *theirs)
{
    gobo_pipeline_desc *desc = &material->pipeline;
    gobo_struct_read(desc, sizeof *desc, theirs);
    desc->size = sizeof *desc;
    desc->compute = NULL;
    desc->constant_count = desc->constants ? desc->constant_count : 0;
    if (desc->constant_count > MOST_CONSTANTS) {
        gobo_node_fail(node, "add_material: it has more than %d constants", MOST_CONSTANTS);
        return;
    }
    desc->constants =
        copy_bytes(node, desc->constants, desc->constant_count * sizeof *desc->constants);
    desc->globals = copy_names(node, desc->globals);
    desc->outputs = copy_names(node, desc->outputs);
    if (!desc->fragment)
        return;
    gobo_shader shader;
    gobo_struct_read(&shader, sizeof shader, desc->fragment);
    const uint32_t *code = copy_bytes(node, shader.code, shader.bytes);
    shader = (gobo_shader){
        sizeof shader, shader.bytes, code,
        code && shader.validated_end ? code + (shader.validated_end - shader.code) : NULL};
    material->used_constants = shader.code ? constants_used_by(&shader) : 0;
    desc->fragment = copy_bytes(node, &shader, sizeof shader);
}

gobo_resource gobo_material_add(gobo_task *task, const gobo_material_desc *theirs)
{
    gobo_node *node = gobo_node_of(task);
    gobo_material_desc desc;
    gobo_struct_read(&desc, sizeof desc, theirs);
    if (desc.push_bytes > GOBO_PUSH_BYTES)
        gobo_node_fail(node, "add_material: %u bytes of push constants are more than %d",
                       desc.push_bytes, GOBO_PUSH_BYTES);
    gobo_res *resource =
        gobo_node_may(node, GOBO_PHASE_RECORD, "add_material")
            ? gobo_node_add_value(node, GOBO_MATERIAL, desc.name ? desc.name : "material",
                                  sizeof(gobo_material))
            : NULL;
    if (!resource)
        return 0;
    gobo_material *material = resource->value;
    *material =
        (gobo_material){.flags = desc.flags, .push = desc.push, .push_bytes = desc.push_bytes};
    take_pipeline(node, material, desc.pipeline);
    return *node->failed ? 0 : gobo_res_handle(resource);
}

void gobo_material_add_use(gobo_task *task, gobo_resource handle, const gobo_use_desc *desc)
{
    gobo_node *node = gobo_node_of(task);
    const gobo_res *resource =
        gobo_node_may(node, GOBO_PHASE_RECORD, "material_use")
            ? gobo_node_resource_of_kind(node, handle, GOBO_MATERIAL, "material_use")
            : NULL;
    gobo_material_use *use = resource ? gobo_node_alloc(node, 1, sizeof *use) : NULL;
    if (!use)
        return;
    gobo_material *material = resource->value;
    gobo_struct_read(&use->desc, sizeof use->desc, desc);
    use->desc.size = sizeof use->desc;
    use->desc.resource =
        gobo_res_handle(gobo_node_resource(node, use->desc.resource, "material_use"));
    if (use->desc.access > GOBO_WRITE)
        gobo_node_fail(node, "material_use: a material only reads and writes through its shader");
    use->next = material->uses;
    material->uses = use;
}

static void describe_vertices(const gobo_shader *shader, gobo_program_extras *extras)
{
    static const VkVertexInputBindingDescription bindings[GOBO_STREAMS] = {
        {GOBO_STREAM_SLOTS, sizeof(uint32_t), VK_VERTEX_INPUT_RATE_INSTANCE},
        {GOBO_STREAM_POSITIONS, 3 * sizeof(float)},
        {GOBO_STREAM_PREVIOUS, 3 * sizeof(float)},
        {GOBO_STREAM_VERTICES, sizeof(gobo_vertex)},
    };
    static const VkVertexInputAttributeDescription attributes[] = {
        {0, GOBO_STREAM_SLOTS, VK_FORMAT_R32_UINT},
        {1, GOBO_STREAM_POSITIONS, VK_FORMAT_R32G32B32_SFLOAT},
        {2, GOBO_STREAM_PREVIOUS, VK_FORMAT_R32G32B32_SFLOAT},
        {3, GOBO_STREAM_VERTICES, VK_FORMAT_R16G16B16A16_SNORM, offsetof(gobo_vertex, normal)},
        {4, GOBO_STREAM_VERTICES, VK_FORMAT_R8G8B8A8_SNORM, offsetof(gobo_vertex, tangent)},
        {5, GOBO_STREAM_VERTICES, VK_FORMAT_R32G32B32A32_SFLOAT, offsetof(gobo_vertex, uvs)},
        {6, GOBO_STREAM_VERTICES, VK_FORMAT_R16G16B16A16_SFLOAT, offsetof(gobo_vertex, color)},
    };
    if (shader == &mesh_vert)
        return;
    extras->vertex_binding_count = shader == &depth_vert ? GOBO_STREAM_POSITIONS + 1 : GOBO_STREAMS;
    extras->vertex_attribute_count =
        shader == &depth_vert ? GOBO_STREAM_POSITIONS + 1 : GOBO_COUNT(attributes);
    memcpy(extras->vertex_bindings, bindings, sizeof bindings);
    memcpy(extras->vertex_attributes, attributes, sizeof attributes);
}

/* A variant, less all that makes no difference to its pipeline in this material. */
static gobo_variant essence_of(const gobo_material *material, gobo_variant variant)
{
    uint32_t used = material->used_constants;
    bool masked = variant.alpha_mode == GOBO_SCENE_MASK;
    if (!material->pipeline.fragment)
        variant.maps &= masked ? 1u << GOBO_SCENE_MAP_BASE_COLOR : 0;
    else if (!(used & 1u << MAPS))
        variant.maps = 0;
    if (!(used & 1u << FEATURES))
        variant.features = 0;
    variant.kind = 0;
    return variant;
}

static gobo_pipeline add_pipeline(gobo_node *node, gobo_pass pass, const gobo_prepared *drawing,
                                  gobo_variant variant, const gobo_shader *vertex, bool has_normals)
{
    const gobo_material *material = drawing->material;
    gobo_pipeline_desc desc = material->pipeline;
    bool masked = variant.alpha_mode == GOBO_SCENE_MASK;
    bool coverage = masked && desc.fragment && desc.flags & GOBO_RASTER_ALPHA_TO_COVERAGE &&
                    drawing->pass->samples > 1;
    uint32_t constants[GOBO_MATERIAL_CONSTANT + MOST_CONSTANTS] = {[ALPHA_MODE] =
                                                                       variant.alpha_mode,
                                                                   [FEATURES] = variant.features,
                                                                   [MAPS] = variant.maps,
                                                                   [COVERAGE] = coverage,
                                                                   [HAS_NORMALS] = has_normals};
    if (desc.constant_count)
        memcpy(constants + GOBO_MATERIAL_CONSTANT, desc.constants,
               desc.constant_count * sizeof *constants);
    desc.constants = constants;
    desc.constant_count += GOBO_MATERIAL_CONSTANT;
    desc.topology = variant.topology;
    desc.flags &= coverage ? ~0u : ~(uint32_t)GOBO_RASTER_ALPHA_TO_COVERAGE;
    if (!desc.fragment && masked)
        desc.fragment = &mask_frag;
    desc.vertex = vertex ? vertex : desc.fragment ? &object_vert : &depth_vert;
    if (variant.alpha_mode == GOBO_SCENE_BLEND && material->pipeline.fragment &&
        !(material->flags & GOBO_MATERIAL_OWN_BLENDING)) {
        desc.blend = desc.blend_alpha = GOBO_BLEND_OVER;
        desc.flags |= GOBO_RASTER_NO_DEPTH_WRITE;
    }
    gobo_program_extras extras;
    memset(&extras, 0, sizeof extras);
    memcpy(extras.sets, gobo_engine_of(node)->world->materials.layouts, sizeof extras.sets);
    extras.dynamic_culling = VK_TRUE;
    describe_vertices(desc.vertex, &extras);
    return gobo_node_add_pipeline(node, pass, &desc, &extras);
}

static void prepare_objects(gobo_node *node, gobo_pass pass, gobo_prepared *drawing)
{
    const gobo_variant *variants = drawing->shape->variants;
    gobo_variant essences[GOBO_MOST_VARIANTS];
    for (uint32_t i = 0; i < drawing->shape->variant_count; i++) {
        essences[i] = essence_of(drawing->material, variants[i]);
        if (!gobo_filter_keeps(drawing->filter, variants[i]) ||
            !gobo_list_admits(drawing->list, variants[i]))
            continue;
        for (uint32_t j = 0; j < i && !drawing->pipelines[i]; j++)
            if (memcmp(&essences[i], &essences[j], sizeof *essences) == 0)
                drawing->pipelines[i] = drawing->pipelines[j];
        if (!drawing->pipelines[i])
            drawing->pipelines[i] = add_pipeline(node, pass, drawing, essences[i], NULL, false);
    }
}

static void prepare_mesh(gobo_node *node, gobo_pass pass, gobo_prepared *drawing,
                         const gobo_mesh_desc *mesh)
{
    const gobo_resource buffers[] = {mesh->positions, mesh->normals, mesh->indices,
                                     mesh->arguments};
    const uint32_t accesses[] = {GOBO_READ, GOBO_READ, GOBO_INDICES, GOBO_ARGUMENTS};
    for (uint32_t i = 0; i < GOBO_COUNT(buffers); i++)
        if (buffers[i])
            gobo_use(&node->task, pass, .access = accesses[i], .resource = buffers[i]);
    bool has_normals = mesh->normals != 0;
    if (!drawing->mesh_pipelines[has_normals])
        drawing->mesh_pipelines[has_normals] =
            add_pipeline(node, pass, drawing, gobo_mesh_variant, &mesh_vert, has_normals);
}

gobo_drawing gobo_drawing_add(gobo_task *task, gobo_pass pass, const gobo_drawing_desc *theirs)
{
    static const gobo_material depth_only = {.pipeline.size = sizeof(gobo_pipeline_desc)};
    gobo_node *node = gobo_node_of(task);
    gobo_build *build = node->build;
    gobo_drawing_desc desc;
    gobo_struct_read(&desc, sizeof desc, theirs);
    if (!gobo_node_may(node, GOBO_PHASE_RECORD, "add_drawing"))
        return 0;
    const gobo_world_shape *shape = build->world_shape;
    gobo_build_pass *owner = gobo_node_pass(node, pass, "add_drawing");
    const gobo_res *objects =
        gobo_node_resource_of_kind(node, desc.objects, GOBO_OBJECTS, "add_drawing");
    const gobo_res *material =
        desc.material
            ? gobo_node_resource_of_kind(node, desc.material, GOBO_MATERIAL, "add_drawing")
            : NULL;
    gobo_prepared *drawing = gobo_node_alloc(node, 1, sizeof *drawing), *last = build->world;
    gobo_pipeline *pipelines = gobo_node_alloc(node, shape->variant_count, sizeof *pipelines);
    if (owner && owner->kind != GOBO_PASS_RASTER)
        gobo_node_fail(node, "add_drawing: '%s' is no raster pass", owner->name);
    if (!owner || !objects || !drawing || *node->failed || !gobo_pass_seal(node, owner))
        return 0;
    *drawing =
        (gobo_prepared){owner,
                        objects->value,
                        material ? material->value : &depth_only,
                        desc.filter,
                        shape,
                        pipelines,
                        .next = last,
                        .handle = last ? last->handle + 1 : (uint64_t)build->serial << 32 | 1};
    build->world = drawing;

    gobo_list_declare(task, pass, drawing->list);
    if (material)
        gobo_use(task, pass, .access = GOBO_READ, .resource = desc.material);
    for (const gobo_material_use *use = drawing->material->uses; use; use = use->next)
        task->graph->use(task, pass, &use->desc);
    prepare_objects(node, pass, drawing);
    const gobo_list *list =
        gobo_filter_keeps(desc.filter, gobo_mesh_variant) ? drawing->list : NULL;
    for (; (list = gobo_list_with_meshes(list)); list = list->source)
        for (uint32_t i = 0; i < list->mesh_count; i++)
            prepare_mesh(node, pass, drawing, &list->meshes[i]);
    return *node->failed ? 0 : drawing->handle;
}
