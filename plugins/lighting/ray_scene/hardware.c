/* Vulkan's acceleration structures: a bottom level over all the triangles, with the opaque ones as
 * a geometry of their own, and a top level with one instance of it. Both lie in one buffer. */
#include "ray_scene.h"

#include <gobo/ext/vulkan.h>

#define LOAD(device, name) (PFN_##name)(device).get_device_proc_addr((device).device, #name)

enum {
    BOTTOM,
    TOP
};

enum {
    ALIGNMENT = 256
};

typedef struct hardware {
    const gobo_vulkan_api *api;
    VkDevice device;
    PFN_vkCreateAccelerationStructureKHR create;
    PFN_vkDestroyAccelerationStructureKHR destroy;
    PFN_vkGetAccelerationStructureDeviceAddressKHR address_of;
    PFN_vkCmdBuildAccelerationStructuresKHR build;
    uint64_t bytes[LEVELS];
    gobo_resource scratch;
} hardware;

typedef struct description {
    VkAccelerationStructureBuildGeometryInfoKHR info;
    VkAccelerationStructureGeometryKHR geometries[2];
} description;

/* `data` is the address of the triangles, or of the instance. */
static void describe(description *it, uint32_t level, uint64_t data, uint32_t capacity)
{
    it->info = (VkAccelerationStructureBuildGeometryInfoKHR){
        VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_GEOMETRY_INFO_KHR,
        .type = level == TOP ? VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR
                             : VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR,
        .flags = VK_BUILD_ACCELERATION_STRUCTURE_PREFER_FAST_TRACE_BIT_KHR |
                 (level == TOP ? 0 : VK_BUILD_ACCELERATION_STRUCTURE_ALLOW_UPDATE_BIT_KHR),
        .geometryCount = level == TOP ? 1 : 2, .pGeometries = it->geometries};
    VkAccelerationStructureGeometryKHR *first = &it->geometries[0];
    *first =
        (VkAccelerationStructureGeometryKHR){VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR};
    if (level == TOP) {
        first->geometryType = VK_GEOMETRY_TYPE_INSTANCES_KHR;
        first->geometry.instances = (VkAccelerationStructureGeometryInstancesDataKHR){
            VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_INSTANCES_DATA_KHR, .data = {data}};
        return;
    }
    first->geometry.triangles = (VkAccelerationStructureGeometryTrianglesDataKHR){
        VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_TRIANGLES_DATA_KHR,
        .vertexFormat = VK_FORMAT_R32G32B32_SFLOAT,
        .vertexData = {data},
        .vertexStride = TRIANGLE_BYTES / 3,
        .maxVertex = 3 * capacity - 1,
        .indexType = VK_INDEX_TYPE_NONE_KHR};
    it->geometries[1] = *first;
    it->geometries[1].flags = VK_GEOMETRY_OPAQUE_BIT_KHR;
    first->flags = VK_GEOMETRY_NO_DUPLICATE_ANY_HIT_INVOCATION_BIT_KHR;
}

static uint64_t larger(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

void hardware_record(gobo_task *task)
{
    build *self = task->build;
    hardware *own = self->hardware = task->host->alloc(task, sizeof *own);
    if (!own)
        return;
    gobo_vulkan_device device = {sizeof device};
    own->api = task->host->extension(task, GOBO_EXT_VULKAN);
    own->api->device(task, &device);
    own->device = device.device;
    own->create = LOAD(device, vkCreateAccelerationStructureKHR);
    own->destroy = LOAD(device, vkDestroyAccelerationStructureKHR);
    own->address_of = LOAD(device, vkGetAccelerationStructureDeviceAddressKHR);
    own->build = LOAD(device, vkCmdBuildAccelerationStructuresKHR);
    PFN_vkGetAccelerationStructureBuildSizesKHR get_sizes =
        LOAD(device, vkGetAccelerationStructureBuildSizesKHR);

    /* Either geometry can have all the triangles, unless every object is plain. */
    const gobo_scene_shape *shape = self->scene->shape(task);
    bool plain = shape->kinds == GOBO_KIND_OPAQUE && !(shape->features & GOBO_FEATURE_EMISSIVE);
    const uint32_t counts[LEVELS][2] = {{plain ? 0 : self->capacity, self->capacity}, {1}};
    uint64_t scratch = 0;
    for (uint32_t level = 0; level < LEVELS; level++) {
        description it;
        describe(&it, level, 0, self->capacity);
        VkAccelerationStructureBuildSizesInfoKHR sizes = {
            VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_SIZES_INFO_KHR};
        get_sizes(own->device, VK_ACCELERATION_STRUCTURE_BUILD_TYPE_DEVICE_KHR, &it.info,
                  counts[level], &sizes);
        own->bytes[level] = (sizes.accelerationStructureSize / ALIGNMENT + 1) * ALIGNMENT;
        scratch = larger(scratch, larger(sizes.buildScratchSize, sizes.updateScratchSize));
    }
    own->scratch = gobo_add_buffer(task, .name = "scratch", .bytes = scratch);
    self->tree = gobo_add_buffer(task, .name = "structures", .keep = GOBO_KEEP_PERSISTENT,
                                 .bytes = own->bytes[BOTTOM] + own->bytes[TOP]);
    for (uint32_t level = 0; level < LEVELS; level++) {
        gobo_pass pass = gobo_add_pass(task, .name = level == TOP ? "top level" : "bottom level",
                                       .id = PASS_BOTTOM + level, .flags = GOBO_PASS_CONDITIONAL);
        gobo_use(task, pass, .resource = self->triangles);
        gobo_use(task, pass, .access = GOBO_WRITE, .resource = self->tree);
        gobo_use(task, pass, .access = GOBO_WRITE, .flags = GOBO_USE_OVERWRITE,
                 .resource = own->scratch);
    }
    gobo_provide_global(task, GOBO_RAYS_STRUCTURES, self->tree, 0);
}

static gobo_vulkan_resource find(gobo_task *task, const gobo_region *region)
{
    gobo_vulkan_resource found = {sizeof found};
    ((const build *)task->build)->hardware->api->resource(task, region, &found);
    return found;
}

static uint64_t address_of(const hardware *own, VkAccelerationStructureKHR structure)
{
    VkAccelerationStructureDeviceAddressInfoKHR which = {
        VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_DEVICE_ADDRESS_INFO_KHR, NULL, structure};
    return own->address_of(own->device, &which);
}

static void replace_structures(gobo_task *task)
{
    const build *self = task->build;
    const hardware *own = self->hardware;
    state *made = task->state;
    gobo_vulkan_resource storage = find(task, GOBO_REGION(self->tree));
    made->generation = (made->generation + 1) % GENERATIONS;
    for (uint32_t level = 0; level < LEVELS; level++) {
        VkAccelerationStructureKHR *structure = &made->structures[made->generation][level];
        VkAccelerationStructureCreateInfoKHR info = {
            VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_CREATE_INFO_KHR, .buffer = storage.buffer,
            .offset = storage.offset + (level == TOP ? own->bytes[BOTTOM] : 0),
            .size = own->bytes[level],
            .type = level == TOP ? VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR
                                 : VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR};
        own->destroy(own->device, *structure, NULL);
        if (own->create(own->device, &info, NULL, structure) != VK_SUCCESS) {
            *structure = VK_NULL_HANDLE;
            gobo_fail(task, "an acceleration structure could not be made");
        }
    }
}

void hardware_execute(gobo_task *task, gobo_cmd *cmd, uint32_t id)
{
    const build *self = task->build;
    const hardware *own = self->hardware;
    state *made = task->state;
    uint32_t level = id - PASS_BOTTOM;
    if (level == BOTTOM && made->sorts)
        replace_structures(task);
    const VkAccelerationStructureKHR *structures = made->structures[made->generation];
    if (!structures[BOTTOM] || !structures[TOP])
        return;

    const settings *now = &made->now;
    VkAccelerationStructureBuildRangeInfoKHR ranges[2] = {
        {now->first_opaque},
        {now->triangle_count - now->first_opaque, now->first_opaque * TRIANGLE_BYTES}};
    gobo_region data = {self->triangles};
    if (level == TOP) {
        VkAccelerationStructureInstanceKHR *instance =
            cmd->api->upload(cmd, sizeof *instance, &data);
        if (!instance)
            return;
        *instance = (VkAccelerationStructureInstanceKHR){
            {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}},
            .mask = 0xff,
            .accelerationStructureReference = address_of(own, structures[BOTTOM])};
        ranges[0].primitiveCount = 1;
        made->now.structure = address_of(own, structures[TOP]);
    }
    description it;
    describe(&it, level, find(task, &data).address, self->capacity);
    it.info.dstAccelerationStructure = structures[level];
    it.info.scratchData.deviceAddress = find(task, GOBO_REGION(own->scratch)).address;
    if (level == BOTTOM && !made->sorts) {
        it.info.mode = VK_BUILD_ACCELERATION_STRUCTURE_MODE_UPDATE_KHR;
        it.info.srcAccelerationStructure = structures[level];
    }
    const VkAccelerationStructureBuildRangeInfoKHR *list = ranges;
    own->build(own->api->command_buffer(cmd), 1, &it.info, &list);
}

void hardware_destroy(gobo_task *task)
{
    const state *made = task->state;
    if (!task->gpu->has_feature(task, "rayQuery"))
        return;
    const gobo_vulkan_api *api = task->host->extension(task, GOBO_EXT_VULKAN);
    gobo_vulkan_device device = {sizeof device};
    api->device(task, &device);
    PFN_vkDestroyAccelerationStructureKHR destroy = LOAD(device, vkDestroyAccelerationStructureKHR);
    for (uint32_t i = 0; i < GENERATIONS * LEVELS; i++)
        destroy(device.device, made->structures[i / LEVELS][i % LEVELS], NULL);
}
