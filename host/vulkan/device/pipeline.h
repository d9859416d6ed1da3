/* Turning a program's description into Vulkan objects. For host/vulkan/device alone. */
#ifndef GOBO_VULKAN_DEVICE_PIPELINE_H
#define GOBO_VULKAN_DEVICE_PIPELINE_H

#include "vulkan/device/program.h"

enum {
    GOBO_SHADER_COMPUTE,
    GOBO_SHADER_VERTEX,
    GOBO_SHADER_FRAGMENT,
    GOBO_SHADER_STAGES
};

/* A copy of all that compiling needs, kept until then. */
typedef struct gobo_program_source {
    gobo_arena arena;
    gobo_pipeline_desc desc; /* its shaders, globals and outputs are unset */
    gobo_shader shaders[GOBO_SHADER_STAGES];
    gobo_program_targets targets;
} gobo_program_source;

static const VkShaderStageFlagBits gobo_shader_stages[GOBO_SHADER_STAGES] = {
    VK_SHADER_STAGE_COMPUTE_BIT, VK_SHADER_STAGE_VERTEX_BIT, VK_SHADER_STAGE_FRAGMENT_BIT};

/* Says what is out of range in a raster pipeline's state, if anything. */
bool gobo_pipeline_check(const gobo_pipeline_desc *desc, gobo_error *error);
/* Makes the program's layouts and pipeline, or none of them. */
bool gobo_pipeline_create(gobo_program *program, gobo_error *error);
void gobo_pipeline_destroy(gobo_program *program);

#endif
