/* Traces the triangle with a ray query or a ray tracing pipeline, or where the device has neither,
 * works it out in a plain shader. */
#include "triangle.h"

#include "rays.rgen.h"
#include "rays.rmiss.h"
#include "rays_plain.comp.h"
#include "rays_query.comp.h"

enum {
    PASS_BOTTOM = PASS_CORNERS + 1,
    PASS_TOP,
    PASS_TRACE
};
enum {
    BOTTOM,
    TOP,
    LEVELS
};
enum {
    GROUPS = 2, /* the shaders that generate rays and that take misses */
    TABLE_STRIDE = 256
};

typedef struct state {
    bool by_query, by_pipeline;
    gobo_resource storage[LEVELS];
    VkAccelerationStructureKHR structures[LEVELS];
    uint64_t addresses[LEVELS], scratch_bytes;
    VkDescriptorSetLayout set_layout;
    VkPipelineLayout layout;
    VkPipeline pipeline;
    unsigned char table[GROUPS][TABLE_STRIDE];
} state;

typedef struct build {
    gobo_resource corners, scratch, output;
} build;

static VkAccelerationStructureBuildGeometryInfoKHR
describe(int level, uint64_t data, VkAccelerationStructureGeometryKHR *geometry)
{
    *geometry = (VkAccelerationStructureGeometryKHR){
        VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR,
        .geometryType =
            level == TOP ? VK_GEOMETRY_TYPE_INSTANCES_KHR : VK_GEOMETRY_TYPE_TRIANGLES_KHR,
        .flags = VK_GEOMETRY_OPAQUE_BIT_KHR};
    if (level == TOP)
        geometry->geometry.instances = (VkAccelerationStructureGeometryInstancesDataKHR){
            VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_INSTANCES_DATA_KHR, .data = {data}};
    else
        geometry->geometry.triangles = (VkAccelerationStructureGeometryTrianglesDataKHR){
            VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_TRIANGLES_DATA_KHR,
            .vertexFormat = VK_FORMAT_R32G32B32_SFLOAT,
            .vertexData = {data},
            .vertexStride = sizeof(float[4]),
            .maxVertex = 2,
            .indexType = VK_INDEX_TYPE_NONE_KHR};
    return (VkAccelerationStructureBuildGeometryInfoKHR){
        VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_GEOMETRY_INFO_KHR,
        .type = level == TOP ? VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR
                             : VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR,
        .geometryCount = 1, .pGeometries = geometry};
}

static void create_structure(gobo_task *task, int level)
{
    state *s = task->state;
    VkAccelerationStructureGeometryKHR geometry;
    VkAccelerationStructureBuildGeometryInfoKHR info = describe(level, 0, &geometry);
    VkAccelerationStructureBuildSizesInfoKHR sizes = {
        VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_SIZES_INFO_KHR};
    CALL(task, vkGetAccelerationStructureBuildSizesKHR)
    (DEVICE(task), VK_ACCELERATION_STRUCTURE_BUILD_TYPE_DEVICE_KHR, &info, &(uint32_t){1}, &sizes);
    if (s->scratch_bytes < sizes.buildScratchSize)
        s->scratch_bytes = sizes.buildScratchSize;
    s->storage[level] =
        gobo_create_buffer(task, .name = "structure", .bytes = sizes.accelerationStructureSize);
    VkAccelerationStructureCreateInfoKHR made = {
        VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_CREATE_INFO_KHR,
        .buffer = find(task, GOBO_REGION(s->storage[level])).buffer,
        .size = sizes.accelerationStructureSize, .type = info.type};
    CALL(task, vkCreateAccelerationStructureKHR)(DEVICE(task), &made, NULL, &s->structures[level]);
    VkAccelerationStructureDeviceAddressInfoKHR which = {
        VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_DEVICE_ADDRESS_INFO_KHR, NULL,
        s->structures[level]};
    s->addresses[level] =
        CALL(task, vkGetAccelerationStructureDeviceAddressKHR)(DEVICE(task), &which);
}

static void create_layouts(gobo_task *task)
{
    state *s = task->state;
    VkDescriptorSetLayoutCreateInfo set = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, NULL,
        VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR, 1,
        &(VkDescriptorSetLayoutBinding){0, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, 1,
                                        VK_SHADER_STAGE_RAYGEN_BIT_KHR}};
    CALL(task, vkCreateDescriptorSetLayout)(DEVICE(task), &set, NULL, &s->set_layout);
    VkPipelineLayoutCreateInfo layout = {
        VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1,
        .pSetLayouts = &s->set_layout, .pushConstantRangeCount = 1,
        .pPushConstantRanges =
            &(VkPushConstantRange){VK_SHADER_STAGE_RAYGEN_BIT_KHR, 0, sizeof(uint64_t)}};
    CALL(task, vkCreatePipelineLayout)(DEVICE(task), &layout, NULL, &s->layout);
}

static void create_pipeline(gobo_task *task)
{
    state *s = task->state;
    const VkPipelineShaderStageCreateInfo stages[GROUPS] = {
        create_stage(task, VK_SHADER_STAGE_RAYGEN_BIT_KHR, &rays_rgen),
        create_stage(task, VK_SHADER_STAGE_MISS_BIT_KHR, &rays_rmiss)};
    VkRayTracingShaderGroupCreateInfoKHR groups[GROUPS];
    for (uint32_t i = 0; i < GROUPS; i++)
        groups[i] = (VkRayTracingShaderGroupCreateInfoKHR){
            VK_STRUCTURE_TYPE_RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR, .generalShader = i,
            .closestHitShader = VK_SHADER_UNUSED_KHR, .anyHitShader = VK_SHADER_UNUSED_KHR,
            .intersectionShader = VK_SHADER_UNUSED_KHR};
    VkRayTracingPipelineCreateInfoKHR info = {
        VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR,
        NULL,
        0,
        GROUPS,
        stages,
        GROUPS,
        groups,
        1,
        .layout = s->layout};
    CALL(task, vkCreateRayTracingPipelinesKHR)
    (DEVICE(task), VK_NULL_HANDLE, VK_NULL_HANDLE, 1, &info, NULL, &s->pipeline);
    for (uint32_t i = 0; i < GROUPS; i++) {
        CALL(task, vkDestroyShaderModule)(DEVICE(task), stages[i].module, NULL);
        CALL(task, vkGetRayTracingShaderGroupHandlesKHR)
        (DEVICE(task), s->pipeline, i, 1, TABLE_STRIDE, s->table[i]);
    }
}

static gobo_status init_query(gobo_task *task)
{
    state *s = task->state;
    s->by_query = task->gpu->has_feature(task, "rayQuery");
    for (int level = 0; level < LEVELS && s->by_query; level++)
        create_structure(task, level);
    return GOBO_OK;
}

static gobo_status init_pipeline(gobo_task *task)
{
    state *s = task->state;
    s->by_pipeline = task->gpu->has_feature(task, "rayTracingPipeline");
    if (!s->by_pipeline)
        return GOBO_OK;
    for (int level = 0; level < LEVELS; level++)
        create_structure(task, level);
    create_layouts(task);
    create_pipeline(task);
    return GOBO_OK;
}

static gobo_status record(gobo_task *task)
{
    const state *s = task->state;
    build *b = task->build;
    bool traces = s->by_query || s->by_pipeline;
    b->corners = record_corners(task);
    b->output = gobo_add_texture(task, .name = "output", .format = GOBO_FORMAT_RGBA16F);
    gobo_resolve(task, 0, b->output);
    if (traces)
        b->scratch = gobo_add_buffer(task, .name = "scratch", .bytes = s->scratch_bytes);
    for (int level = 0; level < LEVELS && traces; level++) {
        gobo_pass pass = gobo_add_pass(task, .name = "build", .id = PASS_BOTTOM + level);
        gobo_use(task, pass, .access = GOBO_READ,
                 .resource = level == TOP ? s->storage[BOTTOM] : b->corners);
        gobo_use(task, pass, .access = GOBO_WRITE, .resource = s->storage[level]);
        gobo_use(task, pass, .access = GOBO_WRITE, .resource = b->scratch,
                 .flags = GOBO_USE_OVERWRITE);
    }
    gobo_pass pass = gobo_add_pass(task, .name = "trace", .id = PASS_TRACE);
    gobo_overwrite(task, pass, 0, b->output);
    for (int level = 0; level < LEVELS && traces; level++)
        gobo_use(task, pass, .access = GOBO_READ, .resource = s->storage[level]);
    if (!traces)
        gobo_read(task, pass, 1, b->corners);
    if (!s->by_pipeline)
        gobo_add_pipeline(task, pass, .compute = traces ? &rays_query_comp : &rays_plain_comp);
    return GOBO_OK;
}

static void build_structure(gobo_task *task, gobo_cmd *cmd, int level)
{
    const state *s = task->state;
    const build *b = task->build;
    VkAccelerationStructureInstanceKHR instance = {{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}},
                                                   .mask = 0xff,
                                                   .accelerationStructureReference =
                                                       s->addresses[BOTTOM]};
    gobo_region data =
        level == TOP ? upload(cmd, &instance, sizeof instance) : (gobo_region){b->corners};
    VkAccelerationStructureGeometryKHR geometry;
    VkAccelerationStructureBuildGeometryInfoKHR info =
        describe(level, find(task, &data).address, &geometry);
    info.dstAccelerationStructure = s->structures[level];
    info.scratchData.deviceAddress = find(task, GOBO_REGION(b->scratch)).address;
    const VkAccelerationStructureBuildRangeInfoKHR one = {1}, *ranges = &one;
    CALL(task, vkCmdBuildAccelerationStructuresKHR)
    (raw(task)->command_buffer(cmd), 1, &info, &ranges);
}

static void trace_by_pipeline(gobo_task *task, gobo_cmd *cmd)
{
    const VkPipelineBindPoint point = VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR;
    const state *s = task->state;
    const build *b = task->build;
    gobo_vulkan_resource output = find(task, GOBO_REGION(b->output));
    gobo_region uploaded = upload(cmd, s->table, sizeof s->table);
    uint64_t table = find(task, &uploaded).address;
    VkCommandBuffer commands = raw(task)->command_buffer(cmd);
    VkWriteDescriptorSet write = {
        VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, .descriptorCount = 1,
        .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
        .pImageInfo = &(VkDescriptorImageInfo){VK_NULL_HANDLE, output.view, output.layout}};
    CALL(task, vkCmdBindPipeline)(commands, point, s->pipeline);
    CALL(task, vkCmdPushDescriptorSetKHR)(commands, point, s->layout, 0, 1, &write);
    CALL(task, vkCmdPushConstants)
    (commands, s->layout, VK_SHADER_STAGE_RAYGEN_BIT_KHR, 0, sizeof(uint64_t), &s->addresses[TOP]);
    const VkStridedDeviceAddressRegionKHR generate = {table, TABLE_STRIDE, TABLE_STRIDE},
                                          miss = {table + TABLE_STRIDE, TABLE_STRIDE, TABLE_STRIDE},
                                          none = {0};
    gobo_resource_info size = gobo_info(task, b->output);
    CALL(task, vkCmdTraceRaysKHR)
    (commands, &generate, &miss, &none, &none, size.width, size.height, 1);
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t id)
{
    const state *s = task->state;
    const build *b = task->build;
    if (id == PASS_CORNERS) {
        fill_corners(task, cmd, b->corners);
    } else if (id != PASS_TRACE) {
        build_structure(task, cmd, (int)id - PASS_BOTTOM);
    } else if (s->by_pipeline) {
        trace_by_pipeline(task, cmd);
    } else {
        gobo_push(cmd, &s->addresses[TOP]);
        gobo_dispatch_over(cmd, b->output);
    }
}

static void destroy(gobo_task *task)
{
    const state *s = task->state;
    for (int level = 0; level < LEVELS && s->structures[level]; level++)
        CALL(task, vkDestroyAccelerationStructureKHR)(DEVICE(task), s->structures[level], NULL);
    CALL(task, vkDestroyPipeline)(DEVICE(task), s->pipeline, NULL);
    CALL(task, vkDestroyPipelineLayout)(DEVICE(task), s->layout, NULL);
    CALL(task, vkDestroyDescriptorSetLayout)(DEVICE(task), s->set_layout, NULL);
}

#define RAY_TYPE(name, how)                                                                        \
    GOBO_TASK_TYPE(.id = (name), .doc = "Traces a triangle",                                       \
                   .tables = GOBO_TABLES(GOBO_PORTS(ports), GOBO_PARAMS(params)),                  \
                   .state_size = sizeof(state), .build_size = sizeof(build), .init = (how),        \
                   .record = record, .execute = execute, .destroy = destroy)

GOBO_PLUGIN(.name = "rays", .required_extensions = GOBO_NAMES(GOBO_EXT_VULKAN),
            .optional_features = GOBO_NAMES("rayQuery", "VK_KHR_ray_tracing_pipeline"),
            .types = GOBO_TYPES(RAY_TYPE("test.ray_query", init_query),
                                RAY_TYPE("test.ray_pipeline", init_pipeline)))
