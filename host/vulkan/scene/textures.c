/* The scene's pictures as textures with mips, and their samplers. */
#include "vulkan/scene/store.h"

#include <stdlib.h>

enum {
    TEXEL_BYTES = 4,
    MOST_PER_ROUND = 64,
    /* Up to this much goes with the frame's commands. More is loaded in rounds that are waited for,
     * so that few decoded pictures exist at a time. */
    MOST_WITH_FRAME = 16 << 20,
    ROUND_BYTES_PER_CORE = 4 << 20,
    MOST_ANISOTROPY = 8,
};

/* Pictures that are decoded together. */
typedef struct picture_round {
    gobo_image_job jobs[MOST_PER_ROUND];
    uint32_t count;
    uint64_t bytes;
} picture_round;

static bool is_used_as(const gobo_image_data *image, uint32_t color)
{
    return image->width && image->uses & (color ? GOBO_IMAGE_AS_COLOR : GOBO_IMAGE_AS_DATA);
}

static bool is_stale(const gobo_world *world, uint32_t index)
{
    const gobo_image_data *image = &world->data->images.items[index];
    const gobo_picture *picture = &world->materials.pictures.items[index];
    for (uint32_t color = 0; color < 2; color++)
        if (is_used_as(image, color) && (!picture->as[color] || picture->version != image->version))
            return true;
    return false;
}

static bool make_textures(gobo_world *world, uint32_t index, gobo_error *error)
{
    const gobo_image_data *image = &world->data->images.items[index];
    gobo_picture *picture = &world->materials.pictures.items[index];
    uint32_t side = GOBO_MAX(image->width, image->height),
             most = world->device->properties.limits.maxImageDimension2D;
    if (side > most)
        return gobo_error_as(error, LIMIT,
                             "the picture '%s' is %u x %u, and this device takes up to %u a side",
                             image->name, image->width, image->height, most);
    gobo_object_desc desc = {.name = image->name,
                             .width = image->width,
                             .height = image->height,
                             .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                                      VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    while (side >> desc.mips)
        desc.mips++;
    for (uint32_t color = 0; color < 2; color++) {
        gobo_object **texture = &picture->as[color];
        bool used = is_used_as(image, color);
        if (*texture ? used && (*texture)->desc.width == desc.width &&
                           (*texture)->desc.height == desc.height
                     : !used)
            continue;
        gobo_object_release(*texture);
        desc.format = color ? GOBO_FORMAT_RGBA8_SRGB : GOBO_FORMAT_RGBA8;
        *texture = used ? gobo_object_create(world->device, &desc, error) : NULL;
        world->sets.stale = true;
        if (used && !*texture)
            return gobo_error_prefix(error, "the picture '%s': ", image->name);
    }
    return true;
}

static void change_layout(const gobo_object *texture, VkCommandBuffer commands, uint32_t mip,
                          uint32_t mips, VkImageLayout from, VkImageLayout to)
{
    bool within = from == VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    VkPipelineStageFlags2 stages =
        within ? VK_PIPELINE_STAGE_2_TRANSFER_BIT : VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT;
    VkImageMemoryBarrier2 barrier = {
        VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER_2,
        .srcStageMask = stages,
        .srcAccessMask = VK_ACCESS_2_MEMORY_WRITE_BIT,
        .dstStageMask = stages,
        .dstAccessMask = VK_ACCESS_2_MEMORY_READ_BIT | VK_ACCESS_2_MEMORY_WRITE_BIT,
        .oldLayout = from,
        .newLayout = to,
        .image = texture->image,
        .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, mip, mips, 0, 1},
    };
    texture->device->vk.vkCmdPipelineBarrier2(
        commands,
        &(VkDependencyInfo){VK_STRUCTURE_TYPE_DEPENDENCY_INFO, .imageMemoryBarrierCount = 1,
                            .pImageMemoryBarriers = &barrier});
}

static VkOffset3D far_corner(const gobo_object *texture, uint32_t mip)
{
    return (VkOffset3D){(int32_t)GOBO_MAX(texture->desc.width >> mip, 1),
                        (int32_t)GOBO_MAX(texture->desc.height >> mip, 1), 1};
}

/* Makes the mips that the source does not have. */
static void fill_texture(const gobo_object *texture, VkCommandBuffer commands, VkBuffer source,
                         uint64_t offset, bool has_mips)
{
    const struct VolkDeviceTable *vk = &texture->device->vk;
    const VkImageLayout written = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL,
                        read = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
    uint32_t mips = texture->desc.mips;
    change_layout(texture, commands, 0, mips, VK_IMAGE_LAYOUT_UNDEFINED, written);
    uint32_t given = has_mips ? mips : 1;
    for (uint32_t mip = 0; mip < given; mip++) {
        VkOffset3D size = far_corner(texture, mip);
        VkBufferImageCopy copy = {offset,
                                  .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, mip, 0, 1},
                                  .imageExtent = {(uint32_t)size.x, (uint32_t)size.y, 1}};
        vk->vkCmdCopyBufferToImage(commands, source, texture->image, written, 1, &copy);
        offset += (uint64_t)size.x * (uint64_t)size.y * TEXEL_BYTES;
    }
    change_layout(texture, commands, 0, given, written, read);
    for (uint32_t mip = given; mip < mips; mip++) {
        VkImageBlit blit = {{VK_IMAGE_ASPECT_COLOR_BIT, mip - 1, 0, 1},
                            {{0}, far_corner(texture, mip - 1)},
                            {VK_IMAGE_ASPECT_COLOR_BIT, mip, 0, 1},
                            {{0}, far_corner(texture, mip)}};
        vk->vkCmdBlitImage(commands, texture->image, read, texture->image, written, 1, &blit,
                           VK_FILTER_LINEAR);
        change_layout(texture, commands, mip, 1, written, read);
    }
    change_layout(texture, commands, 0, mips, read, gobo_object_read_layout(texture));
}

/* The next stale pictures from *next on, up to `most` bytes unless the first is larger. */
static picture_round choose_round(const gobo_world *world, uint32_t *next, uint64_t most)
{
    picture_round round = {0};
    for (; *next < world->data->images.count && round.count < MOST_PER_ROUND; ++*next) {
        if (!is_stale(world, *next))
            continue;
        uint64_t bytes = gobo_image_decoded_size(&world->data->images.items[*next]);
        if (round.count && round.bytes + bytes > most)
            break;
        round.jobs[round.count++].image = *next;
        round.bytes += bytes;
    }
    return round;
}

static bool record_round(gobo_world *world, picture_round *round, gobo_slice staging,
                         VkCommandBuffer commands, gobo_error *error)
{
    for (uint32_t i = 0; i < round->count; i++) {
        const gobo_image_data *image = &world->data->images.items[round->jobs[i].image];
        gobo_picture *picture = &world->materials.pictures.items[round->jobs[i].image];
        if (!make_textures(world, round->jobs[i].image, error))
            return false;
        for (uint32_t color = 0; color < 2; color++)
            if (picture->as[color])
                fill_texture(picture->as[color], commands, staging.buffer, staging.offset,
                             color && gobo_image_has_mips(image));
        picture->version = image->version;
        round->jobs[i].pixels = staging.mapped;
        staging.mapped += gobo_image_decoded_size(image);
        staging.offset += gobo_image_decoded_size(image);
    }
    gobo_scene_decode_images(world->scene, round->jobs, round->count);
    return true;
}

/* One round can be decoded while the GPU works on the other. */
typedef struct loader {
    VkCommandPool pool;
    VkCommandBuffer commands;
    VkFence fence;
    gobo_object *staging;
    bool busy;
} loader;

static bool open_loader(gobo_device *device, loader *it, gobo_error *error)
{
    VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                    .queueFamilyIndex = device->queue_family};
    VkFenceCreateInfo fence = {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    if (!GOBO_VK(device, error, vkCreateCommandPool, &pool, NULL, &it->pool))
        return false;
    VkCommandBufferAllocateInfo commands = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                            .commandPool = it->pool, .commandBufferCount = 1};
    return GOBO_VK(device, error, vkAllocateCommandBuffers, &commands, &it->commands) &&
           GOBO_VK(device, error, vkCreateFence, &fence, NULL, &it->fence);
}

static bool await_loader(gobo_device *device, loader *it, gobo_error *error)
{
    bool busy = it->busy;
    it->busy = false;
    return !busy || (GOBO_VK(device, error, vkWaitForFences, 1, &it->fence, VK_TRUE, UINT64_MAX) &&
                     GOBO_VK(device, error, vkResetFences, 1, &it->fence));
}

static void close_loader(gobo_device *device, loader *it)
{
    await_loader(device, it, NULL);
    gobo_object_destroy(it->staging);
    device->vk.vkDestroyFence(device->handle, it->fence, NULL);
    device->vk.vkDestroyCommandPool(device->handle, it->pool, NULL);
}

static bool load_round(gobo_world *world, loader *it, picture_round *round, gobo_error *error)
{
    gobo_device *device = world->device;
    if (!(it->fence ? await_loader(device, it, error) : open_loader(device, it, error)))
        return false;
    if (!it->staging || it->staging->desc.bytes < round->bytes) {
        gobo_object_destroy(it->staging);
        it->staging = gobo_object_create(device,
                                         &(gobo_object_desc){.name = "staging",
                                                             .bytes = round->bytes,
                                                             .memory = GOBO_MEMORY_STAGING},
                                         error);
        if (!it->staging)
            return false;
    }
    gobo_slice staging = {.buffer = it->staging->buffer, .mapped = it->staging->allocation.mapped};
    VkCommandBufferBeginInfo begin = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                      .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    VkSubmitInfo submit = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1,
                           .pCommandBuffers = &it->commands};
    it->busy =
        gobo_vk_check(device->vk.vkBeginCommandBuffer(it->commands, &begin), "vkBeginCommandBuffer",
                      error) &&
        record_round(world, round, staging, it->commands, error) &&
        gobo_vk_check(device->vk.vkEndCommandBuffer(it->commands), "vkEndCommandBuffer", error) &&
        gobo_vk_check(device->vk.vkQueueSubmit(device->queue, 1, &submit, it->fence),
                      "vkQueueSubmit", error);
    return it->busy;
}

static bool load_in_rounds(gobo_world *world, gobo_error *error)
{
    loader loaders[2] = {0};
    uint64_t most = (uint64_t)ROUND_BYTES_PER_CORE * GOBO_MAX(gobo_cpu_count(), 4);
    bool loaded = true;
    for (uint32_t next = 0, turn = 0; loaded; turn++) {
        picture_round round = choose_round(world, &next, most);
        if (!round.count)
            break;
        loaded = load_round(world, &loaders[turn % 2], &round, error);
    }
    close_loader(world->device, &loaders[0]);
    close_loader(world->device, &loaders[1]);
    return loaded;
}

bool gobo_textures_upload(gobo_world *world, gobo_error *error)
{
    gobo_materials *materials = &world->materials;
    if (!materials->pictures_stale)
        return true;
    if (!GOBO_RESERVE(materials->pictures, world->data->images.count))
        return gobo_error_memory(error);
    materials->pictures.count = world->data->images.count;
    materials->pictures_stale = false;
    uint32_t next = 0;
    picture_round round = choose_round(world, &next, MOST_WITH_FRAME);
    if (next < world->data->images.count || round.bytes > MOST_WITH_FRAME)
        return load_in_rounds(world, error);
    gobo_slice staging;
    return !round.count ||
           (gobo_world_stage(world, round.bytes, world->sets.stale, &staging, error) &&
            record_round(world, &round, staging, gobo_world_commands(world), error));
}

void gobo_textures_forget(gobo_world *world)
{
    gobo_materials *materials = &world->materials;
    for (uint32_t i = 0; i < materials->pictures.count; i++) {
        gobo_object_release(materials->pictures.items[i].as[0]);
        gobo_object_release(materials->pictures.items[i].as[1]);
        materials->pictures.items[i] = (gobo_picture){0};
    }
    materials->pictures.count = 0;
}

static VkSampler sampler_of(gobo_world *world, const gobo_scene_texture *texture, gobo_error *error)
{
    static const VkSamplerAddressMode wraps[] = {VK_SAMPLER_ADDRESS_MODE_REPEAT,
                                                 VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                                 VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT};
    gobo_device *device = world->device;
    VkSampler *sampler =
        &world->materials
             .samplers[(((texture->wrap_u * 3 + texture->wrap_v) * 2 + texture->mag_filter) * 2 +
                        texture->min_filter) *
                           3 +
                       texture->mip_filter];
    if (*sampler)
        return *sampler;
    /* Software takes many times as long over anisotropic reads, and lavapipe's are blurred. */
    bool smooth = texture->mag_filter == GOBO_SCENE_LINEAR &&
                  texture->min_filter == GOBO_SCENE_LINEAR &&
                  texture->mip_filter == GOBO_SCENE_LINEAR;
    bool hardware = device->properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU;
    VkSamplerCreateInfo info = {
        VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
        .magFilter =
            texture->mag_filter == GOBO_SCENE_LINEAR ? VK_FILTER_LINEAR : VK_FILTER_NEAREST,
        .minFilter =
            texture->min_filter == GOBO_SCENE_LINEAR ? VK_FILTER_LINEAR : VK_FILTER_NEAREST,
        .mipmapMode = texture->mip_filter == GOBO_SCENE_LINEAR ? VK_SAMPLER_MIPMAP_MODE_LINEAR
                                                               : VK_SAMPLER_MIPMAP_MODE_NEAREST,
        .addressModeU = wraps[texture->wrap_u],
        .addressModeV = wraps[texture->wrap_v],
        .anisotropyEnable = smooth && hardware && device->features.v10.features.samplerAnisotropy,
        .maxAnisotropy = GOBO_MIN(MOST_ANISOTROPY, device->properties.limits.maxSamplerAnisotropy),
        /* Without mips, a maxLod of 0.25 keeps to the first level and still tells minifying from
           magnifying. */
        .maxLod = texture->mip_filter == GOBO_SCENE_NO_MIPS ? 0.25f : VK_LOD_CLAMP_NONE,
    };
    return GOBO_VK(device, error, vkCreateSampler, &info, NULL, sampler) ? *sampler
                                                                         : VK_NULL_HANDLE;
}

bool gobo_textures_describe(gobo_world *world, const gobo_scene_material *material, uint32_t map,
                            VkDescriptorImageInfo *info, gobo_error *error)
{
    gobo_scene_texture texture = {0};
    gobo_object *object = NULL;
    gobo_scene_id id = gobo_scene_map_of(material, map)->texture;
    if (id) {
        texture = world->data->textures.items[gobo_scene_index(id)];
        object = world->materials.pictures.items[gobo_scene_index(texture.image)]
                     .as[gobo_scene_map_is_color(map)];
    }
    object = object ? object : world->materials.white;
    gobo_view_key key = {
        VK_IMAGE_VIEW_TYPE_2D, VK_IMAGE_ASPECT_COLOR_BIT, 0, (uint16_t)object->desc.mips, 0, 1};
    *info = (VkDescriptorImageInfo){sampler_of(world, &texture, error),
                                    gobo_object_view(object, key, error),
                                    gobo_object_read_layout(object)};
    return info->sampler && info->imageView;
}
