/* Which passes can be fused, and what each needs of the fused pipeline. */
#include "vulkan/fusion/fusion.h"

#include "pass_through.comp.h"

#include <gobo/sdk.h>

enum {
    /* Unused ones, which gobo_pipeline_create adds for lavapipe. They protect only the uniform
     * blocks that follow the slots, so the fused shader has its own there. */
    SPARE_UNIFORMS = 4,
};

static bool is_flat_color(const gobo_res *texture)
{
    return texture->kind == GOBO_TEXTURE && texture->shape == GOBO_SHAPE_2D &&
           texture->layers == 1 && gobo_formats[texture->format].family & GOBO_FORMATS_COLOR;
}

/* Whether a disabled task's copy leads from straight colour to premultiplied, as tonemap's can. */
static bool multiplies(const gobo_build_pass *copy)
{
    const gobo_res *source = copy->uses->resource, *result = copy->uses->next->resource;
    bool can_compute = is_flat_color(source) && is_flat_color(result) && source->samples <= 1 &&
                       result->samples <= 1 && gobo_res_is_transient(result) &&
                       copy->node->build->runtime->format_can[result->format] & GOBO_CAN_STORE;
    return copy->flags & GOBO_PASS_WHEN_DISABLED && can_compute &&
           strcmp(source->meaning, GOBO_MEANING_COLOR) == 0 &&
           (strcmp(result->meaning, GOBO_MEANING_SCENE_COLOR) == 0 ||
            strcmp(result->meaning, GOBO_MEANING_DISPLAY_COLOR) == 0);
}

static gobo_pipeline_desc pipeline_for(const gobo_build_pass *copy)
{
    static const uint32_t truths[] = {false, true};
    return (gobo_pipeline_desc){.size = sizeof(gobo_pipeline_desc),
                                .compute = &pass_through_comp,
                                .constants = &truths[multiplies(copy)],
                                .constant_count = 1};
}

/* A copy that scales a texture with spare room does not filter, as the stand-in would. */
static bool bind_copy(const gobo_build *build, gobo_fused_pass *it)
{
    const gobo_res *source = (it->slots[0] = it->pass->uses)->resource;
    const gobo_res *result = (it->slots[1] = it->pass->uses->next)->resource;
    it->result_slot = 1;
    return it->pass->flags == GOBO_PASS_WHEN_DISABLED && is_flat_color(source) &&
           !it->pass->last_use->next && it->pass->last_use == it->slots[1] &&
           (gobo_build_same_size(build, source, result) ||
            (gobo_build_is_whole(build, source) &&
             build->runtime->format_can[source->format] & GOBO_CAN_FILTER));
}

static bool bind_uses(gobo_fused_pass *it)
{
    uint32_t writes = 0;
    for (gobo_pass_use *use = it->pass->uses; use; use = use->next) {
        if (use->access != GOBO_READ && (use->access != GOBO_WRITE || writes++))
            return false;
        if (use->flags & GOBO_USE_BIND)
            it->slots[use->slot] = use;
        if (use->access == GOBO_WRITE)
            it->result_slot = use->slot;
    }
    return writes && it->slots[it->result_slot] && it->slots[it->result_slot]->access == GOBO_WRITE;
}

/* A pass that is switched off has nothing to bind in place of a second image. */
static bool has_plain_bindings(const gobo_fused_pass *it)
{
    for (uint32_t i = 0; i < it->reflection.binding_count; i++) {
        const gobo_binding *binding = &it->reflection.bindings[i];
        bool image = binding->type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
        if (binding->type == VK_DESCRIPTOR_TYPE_SAMPLER ||
            image != (binding->number == it->result_slot) ||
            (image &&
             (binding->view_type != VK_IMAGE_VIEW_TYPE_2D ||
              !(it->pass->is_copy || gobo_use_suits(it->slots[it->result_slot], binding, NULL)))))
            return false;
    }
    return !it->reflection.other_sets;
}

/* Push constants become uniforms, where an array, a matrix or a struct has the same layout only if
 * the device allows it. */
static bool has_flat_push_block(const gobo_module *module)
{
    for (uint32_t id = 0; id < module->bound; id++) {
        const uint32_t *in = gobo_module_definition(module, id);
        if (!module->ids[id].used || gobo_op(in) != SpvOpVariable ||
            in[3] != SpvStorageClassPushConstant)
            continue;
        in = gobo_module_definition(module, gobo_module_definition(module, in[1])[3]);
        for (uint32_t i = 2; i < gobo_op_words(in); i++)
            if (gobo_op(gobo_module_definition(module, in[i])) > SpvOpTypeVector)
                return false;
    }
    return true;
}

static bool read_shader(const gobo_build *build, gobo_fused_pass *it, gobo_arena *arena)
{
    gobo_device *device = gobo_engine_of(build->host)->device;
    const gobo_build_pipeline *pipeline = it->pass->pipelines;
    if (it->pass->is_copy) {
        gobo_pipeline_desc desc = pipeline_for(it->pass);
        return bind_copy(build, it) &&
               gobo_shader_reflect(device, &pass_through_comp, VK_SHADER_STAGE_COMPUTE_BIT,
                                   &it->reflection, NULL) &&
               gobo_module_read(&it->module, &desc, arena);
    }
    if (!pipeline || !pipeline->source || pipeline->next || !bind_uses(it))
        return false;
    it->reflection = pipeline->program->reflection;
    return gobo_module_read(&it->module, pipeline->source, arena) &&
           (gobo_device_has_feature(device, "uniformBufferStandardLayout") ||
            has_flat_push_block(&it->module));
}

gobo_fused_pass *gobo_fused_pass_read(gobo_build *build, uint32_t place, gobo_arena *arena)
{
    gobo_fused_pass *it = gobo_node_alloc(build->host, 1, sizeof *it);
    if (!it)
        return NULL;
    it->pass = build->order[place];
    it->place = place;
    if (!read_shader(build, it, arena) || !has_plain_bindings(it))
        return NULL;
    const gobo_pass_use *result = it->slots[it->result_slot];
    if (!is_flat_color(result->resource) || result->resource->mips > 1)
        return NULL;
    for (uint32_t slot = 0; slot < GOBO_SLOTS; slot++)
        if (it->slots[slot] && it->slots[slot]->mip == 0 &&
            gobo_build_same_size(build, it->slots[slot]->resource, result->resource))
            it->same_size |= 1u << slot;
    if (!gobo_footprint_find(&it->module, it->same_size,
                             gobo_build_is_whole(build, result->resource), &it->footprint, arena) ||
        it->footprint.reads[it->result_slot] || !it->footprint.writes[it->result_slot])
        return NULL;
    bool may_scatter =
        it->pass->flags & GOBO_PASS_ONE_DISPATCH && result->flags & GOBO_USE_OVERWRITE;
    return may_scatter || !gobo_fused_scatters(it) ? it : NULL;
}

static void pass_through(gobo_cmd *cmd, void *user)
{
    gobo_dispatch_over(cmd, gobo_res_handle(user));
}

static void copy_in_compute(gobo_build_pass *pass)
{
    gobo_pipeline_desc desc = pipeline_for(pass);
    gobo_pass_use *uses[] = {pass->uses, pass->uses->next};
    for (uint8_t slot = 0; slot < 2; slot++) {
        uses[slot]->access = slot ? GOBO_WRITE : GOBO_READ;
        uses[slot]->flags |= GOBO_USE_BIND;
        uses[slot]->slot = slot;
    }
    pass->kind = GOBO_PASS_COMPUTE;
    pass->is_copy = false;
    pass->execute = pass_through;
    pass->user = uses[1]->resource;
    gobo_pipeline_add(pass->node->build->host, pass, &desc);
}

bool gobo_copies_multiply_alpha(gobo_build *build)
{
    bool any = false;
    for (uint32_t place = 0; place < build->order_count; place++) {
        gobo_build_pass *pass = build->order[place];
        if (pass->is_copy && multiplies(pass)) {
            copy_in_compute(pass);
            any = true;
        }
    }
    return any;
}

void gobo_fused_pass_adopt(gobo_fused_pass *it)
{
    gobo_build_pass *pass = it->pass;
    const gobo_stage *last = &it->fusion->stages[0];
    pass->fused = it;
    pass->runs_in[0] = last->main->place;
    pass->runs_in[1] = (last->copy ? last->copy : last->main)->place;
    it->module = (gobo_module){0};
    it->footprint.truths = NULL;
    it->slots[it->result_slot]->flags |= GOBO_USE_OVERWRITE;
    if (pass->is_copy)
        copy_in_compute(pass);
    gobo_error why;
    for (uint32_t i = 0; i < it->reflection.binding_count; i++) {
        const gobo_binding *binding = &it->reflection.bindings[i];
        if (it->bindings[binding->number] != GOBO_NO_BINDING &&
            !gobo_describe_zeros(gobo_engine_of(pass->node), binding, &it->idle[i], &why))
            gobo_node_fail_with(pass->node->build->host, &why);
    }
}

typedef struct layout {
    gobo_reflection all; /* only to count: its numbers mean nothing */
    uint8_t next_slot, next_uniform;
    uint64_t shared; /* a bit for each of the host's blocks that has been counted */
} layout;

static bool count(layout *l, VkDescriptorType type)
{
    if (l->all.binding_count == GOBO_MOST_DESCRIPTORS)
        return false;
    l->all.bindings[l->all.binding_count++] =
        (gobo_binding){.type = (uint8_t)type, .stages = VK_SHADER_STAGE_COMPUTE_BIT};
    return true;
}

static bool lay_out_pass(gobo_fusion *fusion, gobo_fused_pass *it, layout *l)
{
    memset(it->bindings, GOBO_NO_BINDING, sizeof it->bindings);
    it->push_at = fusion->block_bytes;
    fusion->block_bytes += it->reflection.push_bytes ? GOBO_PUSH_BYTES : 0;
    it->rects_at = fusion->block_bytes;
    for (uint32_t i = 0; i < it->reflection.binding_count; i++) {
        const gobo_binding *binding = &it->reflection.bindings[i];
        uint8_t number = binding->number;
        if (number == GOBO_BINDING_RECTS) {
            fusion->block_bytes += GOBO_RECTS_BYTES;
            continue;
        }
        if (number < GOBO_SLOTS && it->stages[number])
            continue;
        if (number == GOBO_BINDING_FRAME || number == GOBO_BINDING_LIGHTS) {
            it->bindings[number] = number;
            if (l->shared >> number & 1)
                continue;
            l->shared |= (uint64_t)1 << number;
        } else {
            bool uniform = binding->type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
            it->bindings[number] = uniform ? l->next_uniform++ : l->next_slot++;
        }
        if (!count(l, (VkDescriptorType)binding->type))
            return false;
    }
    return l->next_slot <= GOBO_SLOTS && l->next_uniform <= GOBO_BINDINGS;
}

bool gobo_fusion_lay_out(gobo_fusion *fusion, const gobo_device *device)
{
    const VkPhysicalDeviceLimits *limits = &device->properties.limits;
    bool software = device->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
    layout l = {.next_slot = GOBO_RESULT_BINDING + 1, .next_uniform = GOBO_BLOCK_BINDING + 1};
    count(&l, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE);
    for (uint32_t i = 0; i < (software ? SPARE_UNIFORMS + 1 : 1); i++)
        count(&l, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER);
    fusion->block_bytes = 0;
    for (uint32_t i = 2 * fusion->stage_count; i-- > 0;)
        if (gobo_fusion_pass(fusion, i) && !lay_out_pass(fusion, gobo_fusion_pass(fusion, i), &l))
            return false;
    return fusion->block_bytes <= limits->maxUniformBufferRange &&
           gobo_reflection_fits(&l.all, 0, limits, NULL);
}
