/* Set 0 of a draw or a dispatch. */
#include "vulkan/frame/internal.h"

/* An entry of the block in <gobo/bindings.glsl>. */
typedef struct rect {
    float content[2], texel[2];
} rect;

static rect rect_of(const gobo_pass_use *use)
{
    if (!use || use->resource->kind != GOBO_TEXTURE)
        return (rect){{1}};
    const gobo_res *texture = use->resource;
    return (rect){
        {(float)gobo_mip_size(texture->content[0], use->mip),
         (float)gobo_mip_size(texture->content[1], use->mip)},
        {1 / (float)gobo_mip_size(texture->width, use->mip),
         1 / (float)gobo_mip_size(texture->height, use->mip)},
    };
}

/* Only the entries that the shaders can have reason to read are written. */
void gobo_rects_write(const gobo_exec *exec, void *block)
{
    const gobo_build_pipeline *pipeline = exec->pipeline;
    rect *rects = block;
    for (uint32_t slot = 0; exec->filled >> slot; slot++)
        rects[slot] = exec->filled >> slot & 1 ? rect_of(exec->slots[slot].use) : (rect){{0}};
    for (uint32_t i = 0; i < pipeline->global_count; i++)
        rects[GOBO_SLOTS + i] = pipeline->globals[i] ? rect_of(pipeline->globals[i]) : (rect){{0}};
}

static bool upload_rects(gobo_exec *exec, VkDescriptorBufferInfo *range)
{
    gobo_slice slice;
    gobo_error error;
    if (!gobo_ring_take(&exec->engine->flight->uploads, GOBO_RECTS_BYTES, &slice, &error)) {
        gobo_exec_fail_code(exec, gobo_error_code(&error), "%s", error.message);
        return false;
    }
    gobo_rects_write(exec, slice.mapped);
    *range = gobo_slice_range(&slice);
    return true;
}

static VkSampler sampler_for(gobo_device *device, const gobo_binding *binding, gobo_format format,
                             gobo_sampler sampler)
{
    sampler =
        (sampler & ~(uint32_t)GOBO_SAMPLER_COMPARE) | (binding->shadow ? GOBO_SAMPLER_COMPARE : 0);
    if (!(device->format_can[format] & GOBO_CAN_FILTER))
        sampler = (sampler & ~(uint32_t)GOBO_SAMPLER_ANISOTROPIC) | GOBO_SAMPLER_NEAREST |
                  GOBO_SAMPLER_NEAREST_MIP;
    return gobo_device_sampler(device, sampler);
}

/* `use` is NULL for zeros. */
static bool describe_image(gobo_object *object, const gobo_pass_use *use,
                           const gobo_binding *binding, gobo_sampler sampler,
                           VkDescriptorImageInfo *image, gobo_error *why)
{
    bool sampled = binding->type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    *image = (VkDescriptorImageInfo){
        sampled ? sampler_for(object->device, binding, object->desc.format, sampler)
                : VK_NULL_HANDLE,
        use ? gobo_use_view(use, object, binding->view_type, why)
            : gobo_object_whole_view(object, binding->view_type, why),
        use ? gobo_use_layout(use) : gobo_object_read_layout(object),
    };
    return image->imageView && (!sampled || image->sampler ||
                                gobo_error_as(why, MEMORY, "there is no memory for a sampler"));
}

bool gobo_exec_sampled_image(gobo_exec *exec, gobo_resource texture, VkDescriptorImageInfo *image,
                             gobo_error *why)
{
    static const gobo_binding binding = {.type = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                                         .view_type = VK_IMAGE_VIEW_TYPE_2D};
    const gobo_pass_use *use =
        gobo_exec_use(exec, &(gobo_region){texture}, 1u << GOBO_READ, "a material's map");
    if (!use)
        return gobo_error_as(why, PLUGIN_MISUSE, "a map was not declared");
    return gobo_use_suits(use, &binding, why) &&
           describe_image(use->resource->object, use, &binding, use->sampler, image, why);
}

static bool explain_unbound(const gobo_exec *exec, gobo_error *why)
{
    gobo_error list = {""};
    for (uint32_t i = 0; i < GOBO_SLOTS; i++)
        if (exec->filled >> i & 1)
            gobo_error_format(&list, "%s%s%u '%s'", list.message, *list.message ? ", " : "", i,
                              exec->slots[i].use             ? exec->slots[i].use->resource->name
                              : exec->slots[i].buffer.buffer ? "an upload"
                                                             : "a sampler");
    return gobo_error_as(why, PLUGIN_MISUSE,
                         "the shader uses it, but nothing is bound there. The pass binds %s; "
                         "gobo_read and gobo_write add more",
                         *list.message ? list.message : "nothing");
}

static bool describe_slot(const gobo_exec *exec, const gobo_binding *binding, gobo_descriptor *out,
                          gobo_error *why)
{
    const gobo_slot *slot = &exec->slots[binding->number];
    bool filled = exec->filled >> binding->number & 1;
    if (binding->type == VK_DESCRIPTOR_TYPE_SAMPLER) {
        out->image = (VkDescriptorImageInfo){
            gobo_device_sampler(exec->engine->device, filled ? slot->sampler : 0)};
        return out->image.sampler || gobo_error_as(why, MEMORY, "there is no memory for a sampler");
    }
    if (!filled || (!slot->use && !slot->buffer.buffer))
        return explain_unbound(exec, why);
    if (slot->use && !gobo_use_suits(slot->use, binding, why))
        return false;
    if (gobo_binding_is_buffer(binding)) {
        out->buffer = slot->buffer;
        return true;
    }
    if (!slot->use)
        return gobo_error_as(why, WRONG_KIND,
                             "the shader expects a texture, but an upload is bound");
    return describe_image(slot->use->attached->object, slot->use, binding, slot->sampler,
                          &out->image, why);
}

/* `use` is NULL for zeros. */
static bool describe_whole(gobo_object *object, const gobo_pass_use *use,
                           const gobo_binding *binding, gobo_descriptor *out, gobo_error *why)
{
    if (object->image)
        return describe_image(object, use, binding, use ? use->sampler : 0, &out->image, why);
    out->buffer = (VkDescriptorBufferInfo){object->buffer, 0, object->desc.bytes};
    return true;
}

static bool describe_global(const gobo_exec *exec, const gobo_binding *binding,
                            gobo_descriptor *out, gobo_error *why)
{
    uint32_t index = binding->number - GOBO_BINDING_GLOBALS;
    const gobo_pass_use *use = exec->pipeline->globals[index];
    return describe_whole(use ? use->resource->object : exec->pipeline->zeros[index], use, binding,
                          out, why);
}

bool gobo_describe_zeros(gobo_engine *engine, const gobo_binding *binding, gobo_descriptor *out,
                         gobo_error *why)
{
    gobo_object *zeros = gobo_zeros_for(engine, binding, why);
    return zeros && describe_whole(zeros, NULL, binding, out, why);
}

static bool describe(gobo_exec *exec, const gobo_binding *binding, gobo_descriptor *out)
{
    gobo_error why;
    switch (binding->number) {
    case GOBO_BINDING_FRAME:
        out->buffer = gobo_slice_range(&exec->engine->frame_slice);
        return true;
    case GOBO_BINDING_CAMERA: out->buffer = gobo_slice_range(&exec->camera); return true;
    case GOBO_BINDING_LIGHTS: out->buffer = exec->engine->lights; return true;
    case GOBO_BINDING_RECTS: return upload_rects(exec, &out->buffer);
    default:
        if ((binding->number < GOBO_SLOTS ? describe_slot : describe_global)(exec, binding, out,
                                                                             &why))
            return true;
        gobo_exec_fail_code(exec, gobo_error_code(&why), "slot %u: %s", binding->number,
                            why.message);
        return false;
    }
}

/* The slot of a binding that is a texture in one, or NULL. */
static const gobo_slot *image_slot(const gobo_exec *exec, const gobo_binding *binding)
{
    return binding->number < GOBO_SLOTS && exec->filled >> binding->number & 1 &&
                   !gobo_binding_is_buffer(binding)
               ? &exec->slots[binding->number]
               : NULL;
}

bool gobo_describe_binding(gobo_exec *exec, uint32_t index, gobo_descriptor *out)
{
    const gobo_binding *binding = &exec->pipeline->program->reflection.bindings[index];
    const gobo_slot *slot = image_slot(exec, binding);
    gobo_known_image *known = &exec->pipeline->known[index];
    if (slot && known->use && known->use == slot->use && known->sampler == slot->sampler)
        out->image = known->info;
    else if (!describe(exec, binding, out))
        return false;
    else if (slot && slot->use && gobo_res_is_transient(slot->use->resource))
        *known = (gobo_known_image){slot->use, slot->sampler, out->image};
    return true;
}

void gobo_descriptors_write(const gobo_exec *exec, const gobo_program *program,
                            gobo_descriptor *descriptors)
{
    const gobo_reflection *reflection = &program->reflection;
    uint32_t most_uniforms = exec->engine->device->properties.limits.maxUniformBufferRange;
    VkWriteDescriptorSet writes[GOBO_MOST_DESCRIPTORS];
    for (uint32_t i = 0; i < reflection->binding_count; i++) {
        const gobo_binding *binding = &reflection->bindings[i];
        gobo_descriptor *out = &descriptors[i];
        if (binding->type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER)
            out->buffer.range = GOBO_MIN(out->buffer.range, most_uniforms);
        bool buffer = gobo_binding_is_buffer(binding);
        writes[i] = (VkWriteDescriptorSet){VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                           .dstBinding = binding->number,
                                           .descriptorCount = 1,
                                           .descriptorType = (VkDescriptorType)binding->type,
                                           .pImageInfo = buffer ? NULL : &out->image,
                                           .pBufferInfo = buffer ? &out->buffer : NULL};
    }
    if (reflection->binding_count)
        exec->vk->vkCmdPushDescriptorSetKHR(exec->commands, program->bind_point, program->layout, 0,
                                            reflection->binding_count, writes);
}

bool gobo_descriptors_push(gobo_exec *exec)
{
    const gobo_program *program = exec->pipeline->program;
    gobo_descriptor descriptors[GOBO_MOST_DESCRIPTORS];
    for (uint32_t i = 0; i < program->reflection.binding_count; i++)
        if (!gobo_describe_binding(exec, i, &descriptors[i]))
            return false;
    gobo_descriptors_write(exec, program, descriptors);
    return true;
}
