/* The commands that copy, read back and clear. */
#include "vulkan/frame/internal.h"

#include "vulkan/device/blit.h"

#define SOURCE_LAYOUT VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL
#define TARGET_LAYOUT VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL

/* One end of a copy. */
typedef struct part {
    const gobo_res *texture; /* NULL: it is `buffer` */
    VkDescriptorBufferInfo buffer;
    VkImageSubresourceLayers layers;
    VkOffset3D offset;
    VkExtent3D extent;
} part;

static bool find_part(gobo_exec *exec, const gobo_region *region, uint32_t access, const char *call,
                      part *out)
{
    *out = (part){0};
    bool uploaded = region && gobo_handle_tag(region->resource) == GOBO_TAG_UPLOAD;
    const gobo_pass_use *use = uploaded ? NULL : gobo_exec_use(exec, region, 1u << access, call);
    if (!use || !region || use->resource->kind != GOBO_TEXTURE)
        return (use || uploaded) &&
               gobo_exec_buffer(exec, region, 1u << access, call, &out->buffer);

    const gobo_res *texture = use->resource;
    uint32_t width = gobo_mip_size(texture->content[0], region->mip),
             height = gobo_mip_size(texture->content[1], region->mip);
    uint32_t rest = use->layer + use->layers - region->layer;
    if (region->x >= width || region->width > width - region->x || region->y >= height ||
        region->height > height - region->y || region->layers > rest) {
        gobo_exec_fail(exec,
                       "%s: the region does not lie in the %u x %u x %u declared texels of '%s'",
                       call, width, height, rest, texture->name);
        return false;
    }
    out->texture = texture;
    out->layers = (VkImageSubresourceLayers){gobo_object_aspects(texture->object), region->mip,
                                             region->layer, region->layers ? region->layers : rest};
    out->offset = (VkOffset3D){(int32_t)region->x, (int32_t)region->y};
    out->extent = (VkExtent3D){
        region->width ? region->width : width - region->x,
        region->height ? region->height : height - region->y,
        texture->shape == GOBO_SHAPE_3D ? gobo_mip_size(texture->layers, region->mip) : 1};
    return true;
}

/* A buffer holds a texture's depth without its stencil. */
static uint32_t texel_bytes(gobo_format format)
{
    return format == GOBO_FORMAT_D32F_S8 ? 4 : gobo_formats[format].bytes;
}

static uint64_t bytes_of(const part *it)
{
    if (!it->texture)
        return it->buffer.range;
    return (uint64_t)it->extent.width * it->extent.height * it->extent.depth *
           it->layers.layerCount * texel_bytes(it->texture->format);
}

static gobo_blit_part to_blit(const part *it)
{
    return (gobo_blit_part){it->texture->object->image, it->texture->format, it->layers, it->offset,
                            it->extent};
}

static void copy_texture(gobo_exec *exec, const part *from, const part *to)
{
    const gobo_res *source = from->texture, *target = to->texture;
    uint32_t families = gobo_formats[source->format].family | gobo_formats[target->format].family;
    if (from->layers.layerCount != to->layers.layerCount ||
        (source->shape == GOBO_SHAPE_3D) != (target->shape == GOBO_SHAPE_3D) ||
        (source->format != target->format && families & ~GOBO_FORMATS_COLOR)) {
        gobo_exec_fail(
            exec, "copy: '%s' and '%s' differ in layers or shape, or in a depth or integer format",
            source->name, target->name);
        return;
    }
    bool scales = from->extent.width != to->extent.width ||
                  from->extent.height != to->extent.height ||
                  from->extent.depth != to->extent.depth;
    if (!scales && source->format == target->format) {
        VkImageCopy copy = {from->layers, from->offset, to->layers, to->offset, from->extent};
        exec->vk->vkCmdCopyImage(exec->commands, source->object->image, SOURCE_LAYOUT,
                                 target->object->image, TARGET_LAYOUT, 1, &copy);
        return;
    }
    /* A filter clamps to the texture, and so would take in what lies beyond a smaller content. */
    bool filled = source->content[0] == source->width && source->content[1] == source->height;
    bool filters = scales && filled && !(families & ~GOBO_FORMATS_COLOR);
    gobo_blit_part in = to_blit(from), out = to_blit(to);
    gobo_error error;
    if (!gobo_blit(exec->engine->device, exec->commands, &in, &out,
                   filters ? VK_FILTER_LINEAR : VK_FILTER_NEAREST, &error))
        gobo_exec_fail_code(exec, gobo_error_code(&error), "copy: '%s' to '%s': %s", source->name,
                            target->name, error.message);
    gobo_exec_forget(exec);
}

static void copy_part(gobo_exec *exec, const part *from, const part *to)
{
    if (from->texture && to->texture) {
        copy_texture(exec, from, to);
        return;
    }
    const part *shaped = to->texture ? to : from, *plain = to->texture ? from : to;
    uint32_t alignment = shaped->texture ? GOBO_MAX(texel_bytes(shaped->texture->format), 4) : 1;
    if (bytes_of(shaped) > plain->buffer.range || plain->buffer.offset % alignment) {
        gobo_exec_fail(exec,
                       "copy: expected %llu bytes of the buffer at a multiple of %u, but the "
                       "region has %llu at %llu",
                       (unsigned long long)bytes_of(shaped), alignment,
                       (unsigned long long)plain->buffer.range,
                       (unsigned long long)plain->buffer.offset);
        return;
    }
    VkBufferImageCopy copy = {plain->buffer.offset, 0, 0, shaped->layers, shaped->offset,
                              shaped->extent};
    copy.imageSubresource.aspectMask &= ~(VkImageAspectFlags)VK_IMAGE_ASPECT_STENCIL_BIT;
    if (to->texture)
        exec->vk->vkCmdCopyBufferToImage(exec->commands, from->buffer.buffer,
                                         to->texture->object->image, TARGET_LAYOUT, 1, &copy);
    else if (from->texture)
        exec->vk->vkCmdCopyImageToBuffer(exec->commands, from->texture->object->image,
                                         SOURCE_LAYOUT, to->buffer.buffer, 1, &copy);
    else
        exec->vk->vkCmdCopyBuffer(
            exec->commands, from->buffer.buffer, to->buffer.buffer, 1,
            &(VkBufferCopy){from->buffer.offset, to->buffer.offset, from->buffer.range});
}

void gobo_cmd_copy(gobo_cmd *cmd, const gobo_region *source, const gobo_region *target)
{
    gobo_exec *exec = gobo_exec_of(cmd);
    part from, to;
    if (gobo_exec_is(exec, GOBO_PASS_TRANSFER, "copy") &&
        find_part(exec, source, GOBO_COPY_SOURCE, "copy", &from) &&
        find_part(exec, target, GOBO_COPY_TARGET, "copy", &to))
        copy_part(exec, &from, &to);
}

bool gobo_exec_download(gobo_exec *exec, const gobo_region *source, gobo_slice *slice)
{
    part from;
    gobo_error error;
    if (!gobo_exec_is(exec, GOBO_PASS_TRANSFER, "read_back") ||
        !find_part(exec, source, GOBO_COPY_SOURCE, "read_back", &from))
        return false;
    gobo_slice to;
    if (gobo_ring_take(&exec->engine->flight->downloads, bytes_of(&from), slice, &error) &&
        gobo_copies_read_back(&exec->engine->copies, slice, &to, &error))
        copy_part(exec, &from, &(part){.buffer = {to.buffer, to.offset, to.bytes}});
    else
        gobo_exec_fail_code(exec, gobo_error_code(&error), "read_back: %s", error.message);
    return !exec->broken;
}

void gobo_cmd_read_back(gobo_cmd *cmd, const gobo_region *source, uint32_t id)
{
    gobo_exec *exec = gobo_exec_of(cmd);
    gobo_readback readback = {exec->node, id};
    if (!exec->node->type->vtable.event)
        gobo_exec_fail(exec, "read_back: the task's type has no `event` to receive the data");
    if (gobo_exec_download(exec, source, &readback.slice) &&
        !GOBO_PUSH(exec->engine->flight->readbacks, readback))
        gobo_exec_fail(exec, "out of memory");
}

static void clear_use(gobo_exec *exec, const gobo_pass_use *use, const float value[4])
{
    gobo_object *object = use->attached->object;
    VkImageAspectFlags aspects = gobo_object_aspects(object);
    if (use->access == GOBO_COPY_TARGET) {
        gobo_object_clear(
            object, exec->commands,
            &(VkImageSubresourceRange){aspects, use->mip, use->mips, use->layer, use->layers},
            value);
        return;
    }
    VkClearAttachment attachment = {aspects, 0, gobo_clear_value(object->desc.format, value)};
    while (use->access == GOBO_COLOR_TARGET &&
           exec->pass->colors[attachment.colorAttachment] != use)
        attachment.colorAttachment++;
    exec->vk->vkCmdClearAttachments(
        exec->commands, 1, &attachment, 1,
        &(VkClearRect){{.extent = {exec->area[0], exec->area[1]}}, 0, use->layers});
}

void gobo_cmd_clear(gobo_cmd *cmd, gobo_resource handle, const float value[4])
{
    gobo_exec *exec = gobo_exec_of(cmd);
    const gobo_res *resource =
        exec->engine->failed ? NULL : gobo_node_resource(exec->node, handle, "clear");
    bool cleared = false;
    for (const gobo_pass_use *use = exec->pass->uses; resource && use; use = use->next) {
        if (use->resource == resource && gobo_access_writes(use->access) &&
            use->access != GOBO_WRITE) {
            clear_use(exec, use, value ? value : resource->clear);
            cleared = true;
        }
    }
    if (resource && !cleared)
        gobo_exec_fail(exec, "clear: the pass did not declare '%s' as a target", resource->name);
}
