/* The image views and layouts through which passes see their textures. */
#include "vulkan/frame/internal.h"

VkImageLayout gobo_use_layout(const gobo_pass_use *use)
{
    switch (use->access) {
    case GOBO_READ: return gobo_object_read_layout(use->resource->object);
    case GOBO_COLOR_TARGET: return VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
    case GOBO_DEPTH_TARGET: return VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL;
    case GOBO_DEPTH_TEST: return VK_IMAGE_LAYOUT_DEPTH_STENCIL_READ_ONLY_OPTIMAL;
    case GOBO_COPY_SOURCE: return VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
    case GOBO_COPY_TARGET: return VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    default: return VK_IMAGE_LAYOUT_GENERAL;
    }
}

VkImageViewType gobo_use_view_type(const gobo_pass_use *use)
{
    if (use->resource->shape == GOBO_SHAPE_3D)
        return VK_IMAGE_VIEW_TYPE_3D;
    if (use->resource->shape == GOBO_SHAPE_CUBE && use->access == GOBO_READ && use->layers % 6 == 0)
        return use->layers == 6 ? VK_IMAGE_VIEW_TYPE_CUBE : VK_IMAGE_VIEW_TYPE_CUBE_ARRAY;
    return use->layers > 1 ? VK_IMAGE_VIEW_TYPE_2D_ARRAY : VK_IMAGE_VIEW_TYPE_2D;
}

/* A shader sees depth without stencil. If the shader's type has no layers, it sees the first. */
static gobo_view_key for_shaders(gobo_view_key key)
{
    key.aspects &= (uint16_t)~VK_IMAGE_ASPECT_STENCIL_BIT;
    if (key.type == VK_IMAGE_VIEW_TYPE_2D || key.type == VK_IMAGE_VIEW_TYPE_CUBE)
        key.layers = key.type == VK_IMAGE_VIEW_TYPE_CUBE ? 6 : 1;
    return key;
}

VkImageView gobo_use_view(const gobo_pass_use *use, gobo_object *object, VkImageViewType type,
                          gobo_error *error)
{
    gobo_view_key key = {(uint16_t)type, (uint16_t)gobo_object_aspects(object),
                         use->mip,       use->mips,
                         use->layer,     use->layers};
    return gobo_object_view(object, use->access <= GOBO_WRITE ? for_shaders(key) : key, error);
}

VkImageView gobo_object_whole_view(gobo_object *object, VkImageViewType type, gobo_error *error)
{
    gobo_view_key key = {(uint16_t)type,
                         (uint16_t)gobo_object_aspects(object),
                         0,
                         (uint16_t)object->desc.mips,
                         0,
                         (uint16_t)gobo_object_array_layers(object)};
    return gobo_object_view(object, for_shaders(key), error);
}

bool gobo_use_suits(const gobo_pass_use *use, const gobo_binding *binding, gobo_error *why)
{
    const gobo_res *resource = use->resource;
    bool buffer = gobo_binding_is_buffer(binding);
    if (resource->kind != (buffer ? GOBO_BUFFER : GOBO_TEXTURE))
        return gobo_error_as(why, WRONG_KIND, "the shader expects a %s, but '%s' is a %s",
                             buffer ? "buffer" : "texture", resource->name,
                             gobo_kind_name(resource->kind));
    if (buffer)
        return binding->type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER || use->access == GOBO_READ ||
               gobo_error_as(why, PLUGIN_MISUSE,
                             "the shader takes '%s' as uniforms, so declare it with GOBO_READ",
                             resource->name);

    const gobo_format_facts *format = &gobo_formats[resource->format];
    bool storage = binding->type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
    bool cube = binding->view_type == VK_IMAGE_VIEW_TYPE_CUBE ||
                binding->view_type == VK_IMAGE_VIEW_TYPE_CUBE_ARRAY;
    if (storage == (use->access == GOBO_READ))
        return gobo_error_as(why, PLUGIN_MISUSE, "the shader takes '%s' as %s", resource->name,
                             storage
                                 ? "an image, so declare it with GOBO_WRITE or GOBO_READ_STORAGE"
                                 : "a sampler, so declare it with GOBO_READ");
    if (binding->multisampled != (use->access == GOBO_READ && use->attached != resource))
        return gobo_error_as(
            why, PLUGIN_MISUSE,
            "a sampler2DMS and GOBO_USE_SAMPLES go together, but '%s' has only one",
            resource->name);
    if ((binding->view_type == VK_IMAGE_VIEW_TYPE_3D) != (resource->shape == GOBO_SHAPE_3D) ||
        (cube && (resource->shape != GOBO_SHAPE_CUBE || use->layers % 6)))
        return gobo_error_as(why, WRONG_KIND, "the shader expects a %s texture, which '%s' is not",
                             cube                                          ? "cube"
                             : binding->view_type == VK_IMAGE_VIEW_TYPE_3D ? "3D"
                                                                           : "2D",
                             resource->name);
    if ((binding->integer && !binding->is_signed) != (format->family == GOBO_FORMATS_UINT) ||
        binding->is_signed != (format->family == GOBO_FORMATS_SINT) ||
        (binding->shadow && format->family != GOBO_FORMATS_DEPTH) ||
        (storage && binding->format && binding->format != resource->format))
        return gobo_error_as(why, WRONG_KIND, "the shader expects %s, but '%s' is %s",
                             storage && binding->format ? gobo_formats[binding->format].name
                             : binding->shadow          ? "depth"
                             : binding->is_signed       ? "signed integers"
                             : binding->integer         ? "integers"
                                                        : "floats",
                             resource->name, format->name);
    return true;
}

static void prepare_view(gobo_node *node, const gobo_pass_use *use, const gobo_res *texture,
                         VkImageViewType type)
{
    gobo_object *const *objects =
        texture->kept ? texture->kept->sides : (gobo_object *[2]){texture->object};
    gobo_error error;
    for (int side = 0; side < 2; side++)
        if (objects[side] && !gobo_use_view(use, objects[side], type, &error))
            gobo_node_fail_code(node, gobo_error_code(&error), "a view of '%s': %s", texture->name,
                                error.message);
}

/* A pass can bind a use to any slot, so it gets a view for every binding that suits it. */
static void prepare_use(const gobo_build_pass *pass, const gobo_pass_use *use)
{
    if (use->access > GOBO_WRITE || !pass->pipelines) {
        prepare_view(pass->node, use, use->attached, gobo_use_view_type(use));
        if (use->attached != use->resource && gobo_access_writes(use->access))
            prepare_view(pass->node, use, use->resource, gobo_use_view_type(use));
        return;
    }
    uint32_t types = 0;
    for (const gobo_build_pipeline *pipeline = pass->pipelines; pipeline;
         pipeline = pipeline->next) {
        const gobo_reflection *reflection = &pipeline->program->reflection;
        for (uint32_t i = 0; i < reflection->binding_count; i++) {
            const gobo_binding *binding = &reflection->bindings[i];
            if (binding->type == VK_DESCRIPTOR_TYPE_SAMPLER || types >> binding->view_type & 1 ||
                !gobo_use_suits(use, binding, NULL))
                continue;
            types |= 1u << binding->view_type;
            prepare_view(pass->node, use, use->attached, binding->view_type);
        }
    }
}

void gobo_views_prepare(gobo_build *build)
{
    for (uint32_t i = 0; i < build->order_count && !build->failed; i++)
        for (const gobo_pass_use *use = build->order[i]->uses;
             use && build->plan->states[i] != GOBO_PLAN_NEVER_NEEDED; use = use->next)
            if (use->resource->kind == GOBO_TEXTURE && !use->resource->fused &&
                use->access <= GOBO_DEPTH_TEST)
                prepare_use(build->order[i], use);
}
