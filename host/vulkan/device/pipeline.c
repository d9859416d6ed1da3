#include "vulkan/device/pipeline.h"

#include "vulkan/device/cache.h"

#include <gobo/sdk.h>

#include <stdlib.h>

static const VkPrimitiveTopology topologies[] = {
    VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP,
    VK_PRIMITIVE_TOPOLOGY_LINE_LIST, VK_PRIMITIVE_TOPOLOGY_POINT_LIST};

/* The SDK numbers factors as Vulkan does, and operations and tests one higher. */
_Static_assert((int)GOBO_FACTOR_ONE_MINUS_TARGET_ALPHA == (int)VK_BLEND_FACTOR_ONE_MINUS_DST_ALPHA,
               "");
_Static_assert((int)GOBO_OP_MAX - 1 == (int)VK_BLEND_OP_MAX, "");
_Static_assert((int)GOBO_TEST_ALWAYS - 1 == (int)VK_COMPARE_OP_ALWAYS, "");

static VkBlendFactor source_factor(uint32_t equation)
{
    return (VkBlendFactor)(equation >> 8 & 0xff);
}

static VkBlendFactor target_factor(uint32_t equation)
{
    return (VkBlendFactor)(equation & 0xff);
}

static VkBlendOp operation(uint32_t equation)
{
    return (VkBlendOp)((equation >> 16) - 1);
}

static bool is_equation(uint32_t equation)
{
    const VkBlendFactor last = VK_BLEND_FACTOR_ONE_MINUS_DST_ALPHA;
    return !equation || (equation >> 16 >= GOBO_OP_ADD && equation >> 16 <= GOBO_OP_MAX &&
                         source_factor(equation) <= last && target_factor(equation) <= last);
}

bool gobo_pipeline_check(const gobo_pipeline_desc *desc, gobo_error *error)
{
    if (desc->topology > GOBO_POINTS)
        return gobo_error_as(error, BAD_VALUE, "%u is no topology", desc->topology);
    if (desc->depth_test > GOBO_TEST_ALWAYS || desc->stencil_test > GOBO_TEST_ALWAYS)
        return gobo_error_as(error, BAD_VALUE, "its depth or stencil test is no GOBO_TEST_*");
    return (is_equation(desc->blend) && is_equation(desc->blend_alpha)) ||
           gobo_error_as(error, BAD_VALUE, "its blend is no GOBO_BLEND()");
}

/* lavapipe 22.3 corrupts a pipeline whose shader branches on a value in its fourth uniform block.
 * This many unused blocks, after the slots, keep the host's and a material's out of that place. */
static uint32_t uniform_padding(const gobo_program *program)
{
    const uint32_t fourth = 4;
    const gobo_reflection *reflection = &program->reflection;
    uint32_t all = reflection->other_sets >> 1 & 1, own = 0;
    for (uint32_t i = 0; i < reflection->binding_count; i++) {
        bool uniform = reflection->bindings[i].type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
        all += uniform;
        own += uniform && reflection->bindings[i].number < GOBO_SLOTS;
    }
    bool needed = program->device->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU &&
                  all >= fourth && own < fourth;
    return needed && reflection->binding_count + fourth - own <= GOBO_MOST_DESCRIPTORS
               ? fourth - own
               : 0;
}

static bool create_layouts(gobo_program *program, gobo_error *error)
{
    const gobo_reflection *reflection = &program->reflection;
    VkDescriptorSetLayoutBinding bindings[GOBO_MOST_DESCRIPTORS];
    for (uint32_t i = 0; i < reflection->binding_count; i++) {
        const gobo_binding *binding = &reflection->bindings[i];
        bindings[i] = (VkDescriptorSetLayoutBinding){
            binding->number, (VkDescriptorType)binding->type, 1, binding->stages};
    }
    uint32_t count = reflection->binding_count, padding = uniform_padding(program);
    if (padding)
        bindings[count++] = (VkDescriptorSetLayoutBinding){
            GOBO_SLOTS, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, padding, VK_SHADER_STAGE_ALL};
    VkDescriptorSetLayoutCreateInfo set = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, NULL,
        VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR, count, bindings};
    if (!GOBO_VK(program->device, error, vkCreateDescriptorSetLayout, &set, NULL,
                 &program->set_layout))
        return false;
    const gobo_scene_layouts *scene = &program->device->scene;
    VkDescriptorSetLayout sets[] = {program->set_layout, scene->materials[program->material_layout],
                                    scene->objects, scene->geometry};
    uint32_t set_count = 1;
    for (; reflection->other_sets >> set_count; set_count++)
        if (!(reflection->other_sets >> set_count & 1))
            sets[set_count] = scene->empty;
    VkPipelineLayoutCreateInfo layout = {
        VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .setLayoutCount = set_count,
        .pSetLayouts = sets,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges = &(VkPushConstantRange){program->push_stages, 0, GOBO_PUSH_BYTES},
    };
    return GOBO_VK(program->device, error, vkCreatePipelineLayout, &layout, NULL, &program->layout);
}

static VkPipelineColorBlendAttachmentState blend_state(const gobo_program *program, uint32_t target)
{
    const gobo_program_source *source = program->source;
    VkPipelineColorBlendAttachmentState state = {0};
    for (uint32_t location = 0; location < GOBO_COLOR_TARGETS; location++)
        if (program->reflection.outputs >> location & 1 &&
            source->targets.locations[location] == target)
            state.colorWriteMask = source->targets.unwritten >> target & 1 ? 0 : 0xf;
    const uint32_t replace = GOBO_BLEND(GOBO_FACTOR_ONE, GOBO_OP_ADD, GOBO_FACTOR_ZERO);
    uint32_t color = source->desc.blend ? source->desc.blend : replace;
    uint32_t alpha = source->desc.blend_alpha ? source->desc.blend_alpha : color;
    if ((color == replace && alpha == replace) || source->targets.unblended >> target & 1)
        return state;
    return (VkPipelineColorBlendAttachmentState){
        VK_TRUE,          source_factor(color), target_factor(color),
        operation(color), source_factor(alpha), target_factor(alpha),
        operation(alpha), state.colorWriteMask};
}

static VkPipelineDepthStencilStateCreateInfo depth_state(const gobo_program_source *source)
{
    const gobo_pipeline_desc *desc = &source->desc;
    bool writable = !source->targets.depth_read_only;
    bool stencil_write = writable && desc->flags & GOBO_RASTER_STENCIL_WRITE;
    VkStencilOpState stencil = {
        .passOp = stencil_write ? VK_STENCIL_OP_REPLACE : VK_STENCIL_OP_KEEP,
        .compareOp =
            desc->stencil_test ? (VkCompareOp)(desc->stencil_test - 1) : VK_COMPARE_OP_ALWAYS,
        .compareMask = 0xff,
        .writeMask = stencil_write ? 0xff : 0,
        .reference = desc->stencil_value,
    };
    return (VkPipelineDepthStencilStateCreateInfo){
        VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = source->targets.depth != 0,
        .depthWriteEnable =
            source->targets.depth && writable && !(desc->flags & GOBO_RASTER_NO_DEPTH_WRITE),
        .depthCompareOp =
            desc->depth_test ? (VkCompareOp)(desc->depth_test - 1) : VK_COMPARE_OP_GREATER_OR_EQUAL,
        .stencilTestEnable =
            source->targets.depth == GOBO_FORMAT_D32F_S8 && (desc->stencil_test || stencil_write),
        .front = stencil,
        .back = stencil,
    };
}

static VkPipelineRasterizationStateCreateInfo raster_state(const gobo_pipeline_desc *desc)
{
    return (VkPipelineRasterizationStateCreateInfo){
        VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
        .depthClampEnable = (desc->flags & GOBO_RASTER_DEPTH_CLAMP) != 0,
        .depthBiasEnable = desc->depth_bias != 0 || desc->depth_slope_bias != 0,
        .depthBiasConstantFactor = desc->depth_bias,
        .depthBiasSlopeFactor = desc->depth_slope_bias,
        .lineWidth = 1,
    };
}

/* Those of the scene's attributes that the vertex shader reads. */
static VkPipelineVertexInputStateCreateInfo
vertex_state(const gobo_program *program, VkVertexInputAttributeDescription attributes[32])
{
    const VkPipelineVertexInputStateCreateInfo *all = program->device->scene.vertices;
    VkPipelineVertexInputStateCreateInfo state = {
        VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        .pVertexAttributeDescriptions = attributes};
    for (uint32_t i = 0; program->reflection.inputs >> i; i++) {
        if (!(program->reflection.inputs >> i & 1))
            continue;
        attributes[state.vertexAttributeDescriptionCount++] = all->pVertexAttributeDescriptions[i];
        state.vertexBindingDescriptionCount = all->pVertexAttributeDescriptions[i].binding + 1;
        state.pVertexBindingDescriptions = all->pVertexBindingDescriptions;
    }
    return state;
}

static bool create_raster(gobo_program *program, const VkPipelineShaderStageCreateInfo *stages,
                          uint32_t stage_count, VkPipelineCache cache, gobo_error *error)
{
    static const VkDynamicState dynamic[] = {VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR,
                                             VK_DYNAMIC_STATE_CULL_MODE,
                                             VK_DYNAMIC_STATE_FRONT_FACE};
    const gobo_program_source *source = program->source;
    const gobo_program_targets *targets = &source->targets;
    VkVertexInputAttributeDescription attributes[32];
    VkPipelineVertexInputStateCreateInfo vertices = vertex_state(program, attributes);
    VkFormat formats[GOBO_COLOR_TARGETS];
    VkPipelineColorBlendAttachmentState blends[GOBO_COLOR_TARGETS];
    for (uint32_t i = 0; i < targets->color_count; i++) {
        formats[i] = gobo_vk_format(targets->colors[i]);
        blends[i] = blend_state(program, i);
    }
    VkFormat depth_format = gobo_vk_format(targets->depth);
    VkPipelineRasterizationStateCreateInfo raster = raster_state(&source->desc);
    VkPipelineDepthStencilStateCreateInfo depth = depth_state(source);
    VkGraphicsPipelineCreateInfo info = {
        VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        &(VkPipelineRenderingCreateInfo){
            VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO, NULL, 0, targets->color_count,
            formats, depth_format,
            targets->depth == GOBO_FORMAT_D32F_S8 ? depth_format : VK_FORMAT_UNDEFINED},
        .stageCount = stage_count,
        .pStages = stages,
        .pVertexInputState = &vertices,
        .pInputAssemblyState =
            &(VkPipelineInputAssemblyStateCreateInfo){
                VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                .topology = topologies[source->desc.topology]},
        .pViewportState =
            &(VkPipelineViewportStateCreateInfo){
                VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, .viewportCount = 1,
                .scissorCount = 1},
        .pRasterizationState = &raster,
        .pMultisampleState =
            &(VkPipelineMultisampleStateCreateInfo){
                VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                .rasterizationSamples = (VkSampleCountFlagBits)targets->samples,
                .alphaToCoverageEnable = (source->desc.flags & GOBO_RASTER_ALPHA_TO_COVERAGE) != 0},
        .pDepthStencilState = &depth,
        .pColorBlendState =
            &(VkPipelineColorBlendStateCreateInfo){
                VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                .attachmentCount = targets->color_count, .pAttachments = blends},
        .pDynamicState =
            &(VkPipelineDynamicStateCreateInfo){
                VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
                .dynamicStateCount = GOBO_COUNT(dynamic), .pDynamicStates = dynamic},
        .layout = program->layout,
    };
    return GOBO_VK(program->device, error, vkCreateGraphicsPipelines, cache, 1, &info, NULL,
                   &program->pipeline);
}

static bool create_compute(gobo_program *program, const VkPipelineShaderStageCreateInfo *stage,
                           VkPipelineCache cache, gobo_error *error)
{
    VkComputePipelineCreateInfo info = {VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                        .stage = *stage, .layout = program->layout};
    return GOBO_VK(program->device, error, vkCreateComputePipelines, cache, 1, &info, NULL,
                   &program->pipeline);
}

static bool fit_outputs(gobo_program_source *source, gobo_shader *fragment)
{
    /* Coverage comes from the first output, even where it has no target. */
    uint32_t least = source->desc.flags & GOBO_RASTER_ALPHA_TO_COVERAGE ? 1 : 0;
    return gobo_spirv_move_outputs(fragment, source->targets.locations,
                                   GOBO_MAX(source->targets.color_count, least), &source->arena);
}

bool gobo_pipeline_create(gobo_program *program, gobo_error *error)
{
    gobo_device *device = program->device;
    gobo_program_source *source = program->source;
    uint32_t count = source->desc.constant_count;
    VkSpecializationMapEntry *entries = GOBO_NEW(&source->arena, VkSpecializationMapEntry, count);
    if (!entries)
        return gobo_error_memory(error);
    for (uint32_t i = 0; i < count; i++)
        entries[i] = (VkSpecializationMapEntry){i, i * 4, 4};
    VkSpecializationInfo constants = {count, entries, (size_t)count * 4, source->desc.constants};

    VkPipelineShaderStageCreateInfo stages[GOBO_SHADER_STAGES] = {0};
    uint32_t stage_count = 0;
    bool made = create_layouts(program, error);
    for (uint32_t i = 0; made && i < GOBO_SHADER_STAGES; i++) {
        gobo_shader shader = source->shaders[i];
        if (!shader.code)
            continue;
        if (i == GOBO_SHADER_FRAGMENT && !fit_outputs(source, &shader)) {
            made = gobo_error_memory(error);
            break;
        }
        VkShaderModuleCreateInfo info = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, NULL, 0,
                                         shader.bytes, shader.code};
        VkPipelineShaderStageCreateInfo *stage = &stages[stage_count++];
        *stage = (VkPipelineShaderStageCreateInfo){
            VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = gobo_shader_stages[i],
            .pName = "main", .pSpecializationInfo = count ? &constants : NULL};
        made = GOBO_VK(device, error, vkCreateShaderModule, &info, NULL, &stage->module);
    }
    gobo_pipeline_cache cache = gobo_pipeline_cache_open(device, program->key);
    made = made && (program->bind_point == VK_PIPELINE_BIND_POINT_COMPUTE
                        ? create_compute(program, stages, cache.handle, error)
                        : create_raster(program, stages, stage_count, cache.handle, error));
    gobo_pipeline_cache_close(device, &cache);
    for (uint32_t i = 0; i < stage_count; i++)
        device->vk.vkDestroyShaderModule(device->handle, stages[i].module, NULL);
    if (!made)
        gobo_pipeline_destroy(program);
    return made;
}

void gobo_pipeline_destroy(gobo_program *program)
{
    gobo_device *device = program->device;
    device->vk.vkDestroyPipeline(device->handle, program->pipeline, NULL);
    device->vk.vkDestroyPipelineLayout(device->handle, program->layout, NULL);
    device->vk.vkDestroyDescriptorSetLayout(device->handle, program->set_layout, NULL);
    program->pipeline = VK_NULL_HANDLE;
    program->layout = VK_NULL_HANDLE;
    program->set_layout = VK_NULL_HANDLE;
}
