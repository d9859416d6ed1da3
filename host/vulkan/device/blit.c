/* Every format can be copied to and from a buffer, whatever else a device or an image's usage
 * allows. So the path for those that cannot be blitted goes through one. */
#include "vulkan/device/blit.h"

#include "vulkan/device/object.h"
#include "vulkan/device/program.h"

#include "blit.comp.h"

#define SOURCE_LAYOUT VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL
#define TARGET_LAYOUT VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL

/* These match shaders/blit.comp. */
enum {
    ENCODING_UNORM,
    ENCODING_FLOAT,
    ENCODING_RGB10A2,
    ENCODING_R11G11B10F,
};

typedef struct texels {
    uint32_t size[3];
    uint32_t first_word;
    uint32_t bytes, channels, encoding;
    uint32_t srgb, bgr, padding[3];
} texels;

typedef struct settings {
    texels source, target;
    uint32_t linear, verbatim;
} settings;

static VkOffset3D far_corner(const gobo_blit_part *it)
{
    return (VkOffset3D){it->offset.x + (int32_t)it->extent.width,
                        it->offset.y + (int32_t)it->extent.height, (int32_t)it->extent.depth};
}

static texels describe(const gobo_blit_part *part, VkImageAspectFlags aspect)
{
    gobo_format format = part->format;
    const gobo_format_facts *facts = &gobo_formats[format];
    return (texels){
        {part->extent.width, part->extent.height, part->extent.depth * part->layers.layerCount},
        .bytes = aspect == VK_IMAGE_ASPECT_STENCIL_BIT ? 1 : facts->bytes,
        .channels = facts->channels,
        .encoding = format == GOBO_FORMAT_RGB10A2         ? ENCODING_RGB10A2
                    : format == GOBO_FORMAT_R11G11B10F    ? ENCODING_R11G11B10F
                    : facts->family == GOBO_FORMATS_FLOAT ? ENCODING_FLOAT
                                                          : ENCODING_UNORM,
        .srgb = format == GOBO_FORMAT_RGBA8_SRGB || format == GOBO_FORMAT_BGRA8_SRGB,
        .bgr = format == GOBO_FORMAT_BGRA8 || format == GOBO_FORMAT_BGRA8_SRGB,
    };
}

/* Rounded up, so that the texels of any format can follow. */
static uint64_t bytes_of(const texels *it)
{
    return gobo_align((uint64_t)it->size[0] * it->size[1] * it->size[2] * it->bytes, 16);
}

/* Makes the program on first use, and a buffer of at least `bytes`. */
static bool prepare(gobo_device *device, uint64_t bytes, gobo_error *error)
{
    if (bytes > device->properties.limits.maxStorageBufferRange)
        return gobo_error_as(error, LIMIT,
                             "this device cannot scale or convert %.0f MiB in those formats",
                             (double)bytes / (1 << 20));
    if (!device->blit_program)
        device->blit_program =
            gobo_program_get(device, &(gobo_pipeline_desc){.compute = &blit_comp}, NULL, error);
    if (!device->blit_program || !gobo_program_compile(device->blit_program, error))
        return false;
    if (!device->blit_buffer || device->blit_buffer->desc.bytes < bytes) {
        gobo_object_release(device->blit_buffer);
        device->blit_buffer =
            gobo_object_create(device, &(gobo_object_desc){"blit", .bytes = bytes}, error);
    }
    return device->blit_buffer != NULL;
}

static void wait_for_buffer(const gobo_device *device, VkCommandBuffer commands)
{
    const VkPipelineStageFlags stages =
        VK_PIPELINE_STAGE_TRANSFER_BIT | VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
    VkMemoryBarrier barrier = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_MEMORY_WRITE_BIT,
                               VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    device->vk.vkCmdPipelineBarrier(commands, stages, stages, 0, 1, &barrier, 0, NULL, 0, NULL);
}

static VkBufferImageCopy copy_of(const gobo_blit_part *part, VkImageAspectFlags aspect,
                                 uint64_t offset)
{
    VkBufferImageCopy copy = {offset, 0, 0, part->layers, part->offset, part->extent};
    copy.imageSubresource.aspectMask = aspect;
    return copy;
}

static void convert(const gobo_device *device, VkCommandBuffer commands, const settings *pushed)
{
    const struct VolkDeviceTable *vk = &device->vk;
    const gobo_program *program = device->blit_program;
    const uint32_t *size = pushed->target.size, *group = program->reflection.group;
    VkWriteDescriptorSet write = {
        VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, .descriptorCount = 1,
        .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
        .pBufferInfo = &(VkDescriptorBufferInfo){device->blit_buffer->buffer, 0, VK_WHOLE_SIZE}};
    vk->vkCmdBindPipeline(commands, program->bind_point, program->pipeline);
    vk->vkCmdPushDescriptorSetKHR(commands, program->bind_point, program->layout, 0, 1, &write);
    vk->vkCmdPushConstants(commands, program->layout, program->push_stages, 0, sizeof *pushed,
                           pushed);
    vk->vkCmdDispatch(commands, (size[0] + group[0] - 1) / group[0],
                      (size[1] + group[1] - 1) / group[1], size[2]);
}

static bool blit_by_compute(gobo_device *device, VkCommandBuffer commands,
                            const gobo_blit_part *source, const gobo_blit_part *target,
                            VkImageAspectFlags aspect, VkFilter filter, gobo_error *error)
{
    settings pushed = {describe(source, aspect), describe(target, aspect),
                       filter == VK_FILTER_LINEAR,
                       filter != VK_FILTER_LINEAR && source->format == target->format};
    uint64_t middle = bytes_of(&pushed.source);
    if (!prepare(device, middle + bytes_of(&pushed.target), error))
        return false;
    pushed.target.first_word = (uint32_t)(middle / 4);
    VkBuffer buffer = device->blit_buffer->buffer;
    VkBufferImageCopy in = copy_of(source, aspect, 0), out = copy_of(target, aspect, middle);
    wait_for_buffer(device, commands);
    device->vk.vkCmdCopyImageToBuffer(commands, source->image, SOURCE_LAYOUT, buffer, 1, &in);
    wait_for_buffer(device, commands);
    convert(device, commands, &pushed);
    wait_for_buffer(device, commands);
    device->vk.vkCmdCopyBufferToImage(commands, buffer, target->image, TARGET_LAYOUT, 1, &out);
    return true;
}

bool gobo_blit(gobo_device *device, VkCommandBuffer commands, const gobo_blit_part *source,
               const gobo_blit_part *target, VkFilter filter, gobo_error *error)
{
    VkFormatFeatureFlags needed =
        VK_FORMAT_FEATURE_BLIT_SRC_BIT |
        (filter == VK_FILTER_LINEAR ? VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT : 0);
    if ((device->format_features[source->format] & needed) == needed &&
        device->format_features[target->format] & VK_FORMAT_FEATURE_BLIT_DST_BIT) {
        VkImageBlit blit = {source->layers,
                            {source->offset, far_corner(source)},
                            target->layers,
                            {target->offset, far_corner(target)}};
        device->vk.vkCmdBlitImage(commands, source->image, SOURCE_LAYOUT, target->image,
                                  TARGET_LAYOUT, 1, &blit, filter);
        return true;
    }
    for (VkImageAspectFlags aspect = 1; aspect <= VK_IMAGE_ASPECT_STENCIL_BIT; aspect <<= 1)
        if (source->layers.aspectMask & aspect &&
            !blit_by_compute(device, commands, source, target, aspect, filter, error))
            return false;
    return true;
}

void gobo_blit_close(gobo_device *device)
{
    gobo_program_release(device->blit_program);
    gobo_object_release(device->blit_buffer);
}
