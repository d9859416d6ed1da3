/* Steps that every part of the world shares: staging, copies and compute kernels. */
#include "vulkan/scene/store.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_FROM_RING = 64 << 10, /* bytes, of what is staged only once */
    GROUPS_PER_LAYER = 32768,  /* as in kernel.glsl */
};

bool gobo_stale_reset(gobo_stale *stale, uint32_t count, bool all)
{
    if (!GOBO_RESERVE(stale->list, count) || !GOBO_RESERVE(stale->listed, count))
        return false;
    gobo_stale_clear(stale);
    for (uint32_t i = 0; all && i < count; i++)
        gobo_stale_add(stale, i);
    return true;
}

void gobo_stale_add(gobo_stale *stale, uint32_t index)
{
    if (!stale->listed.items[index])
        stale->list.items[stale->list.count++] = index;
    stale->listed.items[index] = true;
}

void gobo_stale_clear(gobo_stale *stale)
{
    while (stale->list.count)
        stale->listed.items[stale->list.items[--stale->list.count]] = false;
}

void gobo_stale_free(gobo_stale *stale)
{
    free(stale->list.items);
    free(stale->listed.items);
}

uint16_t gobo_half(float value)
{
    const float most = 65504, least_normal = 0x1p-14f;
    float size = isnan(value) ? 0 : GOBO_MIN(fabsf(value), most);
    uint32_t sign = value < 0 ? 0x8000 : 0, bits;
    if (size < least_normal)
        return (uint16_t)(sign | (uint32_t)lrintf(size * 0x1p24f));
    memcpy(&bits, &size, sizeof bits);
    return (uint16_t)(sign | (bits - ((127u - 15) << 23) + (1u << 12)) >> 13);
}

bool gobo_world_reserve(gobo_world *world, gobo_object **buffer, uint64_t bytes, const char *name,
                        gobo_error *error)
{
    bytes = gobo_align(GOBO_MAX(bytes, 1), 256);
    if (*buffer && (*buffer)->desc.bytes >= bytes && (*buffer)->desc.bytes / 4 <= bytes)
        return true;
    gobo_object_release(*buffer);
    world->sets.stale = true;
    *buffer =
        gobo_object_create(world->device, &(gobo_object_desc){.name = name, .bytes = bytes}, error);
    return *buffer || gobo_error_prefix(error, "the scene's %s: ", name);
}

static void barrier(const gobo_world *world, VkCommandBuffer commands, VkMemoryBarrier2 memory)
{
    memory.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER_2;
    world->device->vk.vkCmdPipelineBarrier2(
        commands, &(VkDependencyInfo){VK_STRUCTURE_TYPE_DEPENDENCY_INFO, .memoryBarrierCount = 1,
                                      .pMemoryBarriers = &memory});
}

VkCommandBuffer gobo_world_commands(gobo_world *world)
{
    VkCommandBuffer commands = world->engine->flight->commands;
    if (!world->writing)
        barrier(world, commands,
                (VkMemoryBarrier2){
                    .srcStageMask = VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT,
                    .srcAccessMask = VK_ACCESS_2_MEMORY_WRITE_BIT,
                    .dstStageMask =
                        VK_PIPELINE_STAGE_2_TRANSFER_BIT | VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT,
                    .dstAccessMask = VK_ACCESS_2_MEMORY_READ_BIT | VK_ACCESS_2_MEMORY_WRITE_BIT,
                });
    world->writing = true;
    return commands;
}

void gobo_world_barrier(const gobo_world *world, VkCommandBuffer commands,
                        VkPipelineStageFlags2 stages, VkAccessFlags2 accesses)
{
    barrier(world, commands,
            (VkMemoryBarrier2){
                .srcStageMask =
                    VK_PIPELINE_STAGE_2_TRANSFER_BIT | VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT,
                .srcAccessMask = VK_ACCESS_2_TRANSFER_WRITE_BIT | VK_ACCESS_2_SHADER_WRITE_BIT,
                .dstStageMask = stages,
                .dstAccessMask = accesses,
            });
}

bool gobo_world_stage(gobo_world *world, uint64_t bytes, bool once, gobo_slice *slice,
                      gobo_error *error)
{
    if (!once || bytes <= MOST_FROM_RING)
        return gobo_ring_take(&world->engine->flight->uploads, bytes, slice, error);
    gobo_object_desc desc = {.name = "staging", .bytes = bytes, .memory = GOBO_MEMORY_STAGING};
    gobo_object *staging = gobo_object_create(world->device, &desc, error);
    if (!staging)
        return false;
    *slice = (gobo_slice){
        .buffer = staging->buffer, .bytes = bytes, .mapped = staging->allocation.mapped};
    gobo_object_release(staging); /* it lasts until this frame is done */
    return true;
}

void *gobo_world_write(gobo_world *world, gobo_object *buffer, uint64_t offset, uint64_t bytes,
                       bool once, gobo_error *error)
{
    gobo_slice slice;
    if (!gobo_world_stage(world, bytes, once, &slice, error))
        return NULL;
    world->device->vk.vkCmdCopyBuffer(gobo_world_commands(world), slice.buffer, buffer->buffer, 1,
                                      &(VkBufferCopy){slice.offset, offset, bytes});
    return slice.mapped;
}

static void copy_whole(gobo_world *world, const gobo_object *from, const gobo_object *to)
{
    const VkAccessFlags2 copies = VK_ACCESS_2_TRANSFER_READ_BIT | VK_ACCESS_2_TRANSFER_WRITE_BIT;
    VkCommandBuffer commands = gobo_world_commands(world);
    gobo_world_barrier(world, commands, VK_PIPELINE_STAGE_2_TRANSFER_BIT, copies);
    world->device->vk.vkCmdCopyBuffer(
        commands, from->buffer, to->buffer, 1,
        &(VkBufferCopy){.size = GOBO_MIN(from->desc.bytes, to->desc.bytes)});
    gobo_world_barrier(world, commands, VK_PIPELINE_STAGE_2_TRANSFER_BIT, copies);
}

void gobo_last_frame_keep(gobo_world *world, gobo_last_frame *last, const gobo_object *buffer,
                          bool changes)
{
    if (buffer && last->buffer && last->differs)
        copy_whole(world, buffer, last->buffer);
    last->differs = changes;
}

bool gobo_last_frame_settle(gobo_world *world, gobo_last_frame *last, const gobo_object *buffer,
                            gobo_error *error)
{
    if (!last->differs)
        return true;
    if (!gobo_world_reserve(world, &last->buffer, buffer->desc.bytes, "last frame", error))
        return false;
    if (world->sets.stale || world->jumped) {
        copy_whole(world, buffer, last->buffer);
        last->differs = false;
    }
    return true;
}

bool gobo_kernel_bind(const gobo_world *world, VkCommandBuffer commands, uint32_t kernel,
                      const VkDescriptorBufferInfo *buffers, gobo_error *error)
{
    gobo_program *program = world->kernels[kernel];
    if (!gobo_program_compile(program, error))
        return false;
    const gobo_reflection *reflection = &program->reflection;
    VkWriteDescriptorSet writes[GOBO_MOST_DESCRIPTORS];
    for (uint32_t i = 0; i < reflection->binding_count; i++)
        writes[i] = (VkWriteDescriptorSet){
            VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, .dstBinding = reflection->bindings[i].number,
            .descriptorCount = 1, .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
            .pBufferInfo = &buffers[reflection->bindings[i].number]};
    world->device->vk.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                                        program->pipeline);
    world->device->vk.vkCmdPushDescriptorSetKHR(commands, VK_PIPELINE_BIND_POINT_COMPUTE,
                                                program->layout, 0, reflection->binding_count,
                                                writes);
    return true;
}

void gobo_kernel_run(const gobo_world *world, VkCommandBuffer commands, uint32_t kernel,
                     const void *push, uint32_t push_bytes, uint32_t threads)
{
    const gobo_program *program = world->kernels[kernel];
    uint32_t groups = (threads + program->reflection.group[0] - 1) / program->reflection.group[0];
    world->device->vk.vkCmdPushConstants(commands, program->layout, program->push_stages, 0,
                                         push_bytes, push);
    world->device->vk.vkCmdDispatch(commands, GOBO_MIN(groups, GROUPS_PER_LAYER), 1,
                                    (groups + GROUPS_PER_LAYER - 1) / GROUPS_PER_LAYER);
}
