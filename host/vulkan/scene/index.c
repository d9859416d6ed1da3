/* The descriptor set of index.glsl, and the table that says where each object's triangles are. */
#include "vulkan/scene/store.h"

enum {
    MOST_MATERIALS = 4096,
    OTHER_DESCRIPTORS = 64, /* room for set 0 within the device's limits */
};

/* As in index.glsl. */
typedef struct index_entry {
    uint32_t first_index, first_vertex, material;
    uint32_t traits; /* maps, features << 16, deformed << 24 and mirrored << 25 */
} index_entry;

static uint32_t most_materials(const gobo_device *device)
{
    const VkPhysicalDeviceVulkan12Features *has = &device->features.v12;
    const VkPhysicalDeviceLimits *limits = &device->properties.limits;
    /* gl_PrimitiveID counts as a part of geometry shaders. */
    if (!has->runtimeDescriptorArray || !has->shaderSampledImageArrayNonUniformIndexing ||
        !has->descriptorBindingVariableDescriptorCount ||
        !device->features.v10.features.geometryShader ||
        limits->maxPerStageDescriptorStorageBuffers < GOBO_INDEX_BUFFERS)
        return 0;
    const uint32_t bounds[] = {limits->maxPerStageDescriptorSamplers,
                               limits->maxPerStageDescriptorSampledImages,
                               limits->maxDescriptorSetSamplers,
                               limits->maxDescriptorSetSampledImages, limits->maxPerStageResources};
    uint32_t most = MOST_MATERIALS;
    for (uint32_t i = 0; i < GOBO_COUNT(bounds); i++)
        most = GOBO_MIN(most, (GOBO_MAX(bounds[i], OTHER_DESCRIPTORS) - OTHER_DESCRIPTORS) /
                                  GOBO_INDEX_MAPS);
    return most;
}

bool gobo_index_open(gobo_world *world, gobo_error *error)
{
    gobo_index *index = &world->index;
    index->most_materials = most_materials(world->device);
    if (!index->most_materials)
        return true;
    VkDescriptorSetLayoutBinding bindings[GOBO_INDEX_BUFFERS + 1];
    for (uint32_t i = 0; i < GOBO_INDEX_BUFFERS; i++)
        bindings[i] = (VkDescriptorSetLayoutBinding){i, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1,
                                                     VK_SHADER_STAGE_COMPUTE_BIT};
    bindings[GOBO_INDEX_BUFFERS] = (VkDescriptorSetLayoutBinding){
        GOBO_INDEX_BUFFERS, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
        index->most_materials * GOBO_INDEX_MAPS, VK_SHADER_STAGE_COMPUTE_BIT};
    const VkDescriptorBindingFlags flags[GOBO_INDEX_BUFFERS + 1] = {
        [GOBO_INDEX_BUFFERS] = VK_DESCRIPTOR_BINDING_VARIABLE_DESCRIPTOR_COUNT_BIT};
    VkDescriptorSetLayoutBindingFlagsCreateInfo variable = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO, NULL, GOBO_COUNT(flags),
        flags};
    VkDescriptorSetLayoutCreateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                            &variable, 0, GOBO_COUNT(bindings), bindings};
    return GOBO_VK(world->device, error, vkCreateDescriptorSetLayout, &info, NULL, &index->layout);
}

void gobo_index_close(gobo_world *world)
{
    gobo_object_release(world->index.entries);
    world->device->vk.vkDestroyDescriptorSetLayout(world->device->handle, world->index.layout,
                                                   NULL);
}

void gobo_index_arrange(gobo_world *world)
{
    const gobo_scene_data *data = world->data;
    uint32_t bits = 0;
    for (uint32_t i = 0; i < data->primitives.count; i++)
        while ((data->primitives.items[i].index_count / 3) >> bits)
            bits++;
    world->index.triangle_bits = bits;
    uint64_t largest = GOBO_MAX((uint64_t)world->geometry.vertex_count * sizeof(gobo_vertex),
                                (uint64_t)world->geometry.index_count * sizeof(uint32_t));
    /* A texel holds an object's number, from 1, and a triangle's. */
    world->shape.indexable =
        data->materials.count < world->index.most_materials &&
        (uint64_t)data->instances.count << bits <= UINT32_MAX &&
        gobo_align(largest, 256) <= world->device->properties.limits.maxStorageBufferRange;
}

bool gobo_index_upload(gobo_world *world, gobo_error *error)
{
    const gobo_groups *groups = &world->groups;
    uint64_t bytes = GOBO_MAX(groups->slots.count, 1) * sizeof(index_entry);
    if (!world->shape.indexable)
        return true;
    index_entry *entries =
        gobo_world_reserve(world, &world->index.entries, bytes, "index", error)
            ? gobo_world_write(world, world->index.entries, 0, bytes, true, error)
            : NULL;
    for (uint32_t i = 0; entries && i < groups->slots.count; i++) {
        const gobo_group *group = &groups->groups.items[groups->members.items[i].group];
        const gobo_batch *batch = &groups->batches.items[groups->members.items[i].batch];
        entries[i] =
            (index_entry){batch->firstIndex, (uint32_t)batch->vertexOffset, group->material,
                          group->variant.maps | (uint32_t)group->variant.features << 16 |
                              (uint32_t)group->deformed << 24 | (uint32_t)group->mirrored << 25};
    }
    return entries != NULL;
}

static void write_buffers(gobo_world *world)
{
    const gobo_geometry *geometry = &world->geometry;
    const gobo_object *buffers[GOBO_INDEX_BUFFERS] = {
        world->index.entries, world->objects.rows, geometry->indices,      geometry->positions,
        geometry->previous,   geometry->vertices,  world->materials.blocks};
    for (uint32_t i = 0; i < GOBO_INDEX_BUFFERS; i++) {
        VkDescriptorBufferInfo whole = gobo_whole(buffers[i]);
        whole.range = GOBO_MIN(buffers[i]->desc.bytes,
                               world->device->properties.limits.maxStorageBufferRange);
        VkWriteDescriptorSet write = {VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                      NULL,
                                      world->index.set,
                                      i,
                                      0,
                                      1,
                                      VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                      .pBufferInfo = &whole};
        world->device->vk.vkUpdateDescriptorSets(world->device->handle, 1, &write, 0, NULL);
    }
}

bool gobo_index_make_set(gobo_world *world, gobo_error *error)
{
    gobo_device *device = world->device;
    gobo_index *index = &world->index;
    if (!world->shape.indexable)
        return true;
    uint32_t count = world->materials.sets.count, maps = count * GOBO_INDEX_MAPS;
    VkDescriptorSetVariableDescriptorCountAllocateInfo variable = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_VARIABLE_DESCRIPTOR_COUNT_ALLOCATE_INFO, NULL, 1, &maps};
    VkDescriptorSetAllocateInfo info = {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, &variable,
                                        world->materials.pool, 1, &index->layout};
    if (!GOBO_VK(device, error, vkAllocateDescriptorSets, &info, &index->set))
        return false;
    write_buffers(world);
    for (uint32_t i = 0; i < count; i++) {
        VkCopyDescriptorSet copy = {VK_STRUCTURE_TYPE_COPY_DESCRIPTOR_SET,
                                    .srcSet = world->materials.sets.items[i],
                                    .srcBinding = 1,
                                    .dstSet = index->set,
                                    .dstBinding = GOBO_INDEX_BUFFERS,
                                    .dstArrayElement = i * GOBO_INDEX_MAPS,
                                    .descriptorCount = GOBO_INDEX_MAPS};
        device->vk.vkUpdateDescriptorSets(device->handle, 0, NULL, 1, &copy);
    }
    return true;
}
