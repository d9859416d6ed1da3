/* Raw Vulkan: flips the picture with a blit whose corners are swapped, which the command table
 * cannot express. The host still derives the barriers and layouts. */
#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#include <gobo/effect.h>
#include <gobo/ext/vulkan.h>

static const gobo_port ports[] = {GOBO_EFFECT_PORTS};

/* One for all of this library's tasks in a renderer. */
typedef struct context {
    const gobo_vulkan_api *vulkan;
    PFN_vkCmdBlitImage blit;
} context;

static gobo_status open_library(gobo_task *library)
{
    context *shared = library->context;
    shared->vulkan = library->host->extension(library, GOBO_EXT_VULKAN);
    gobo_vulkan_device device = {.size = sizeof device};
    shared->vulkan->device(library, &device);
    shared->blit = (PFN_vkCmdBlitImage)device.get_device_proc_addr(device.device, "vkCmdBlitImage");
    return GOBO_OK;
}

static gobo_status record(gobo_task *task)
{
    gobo_resource output = gobo_effect_output(task);
    gobo_pass pass = gobo_add_pass(task, .kind = GOBO_PASS_TRANSFER);
    gobo_use(task, pass, .access = GOBO_COPY_SOURCE,
             .resource = gobo_input(task, GOBO_EFFECT_SOURCE));
    gobo_use(task, pass, .access = GOBO_COPY_TARGET, .resource = output,
             .flags = GOBO_USE_OVERWRITE);
    return GOBO_OK;
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t pass)
{
    (void)pass;
    const context *shared = task->context;
    gobo_resource output = gobo_output(task, GOBO_EFFECT_OUTPUT);
    gobo_vulkan_resource from = {.size = sizeof from}, to = {.size = sizeof to};
    shared->vulkan->resource(task, GOBO_REGION(gobo_input(task, GOBO_EFFECT_SOURCE)), &from);
    shared->vulkan->resource(task, GOBO_REGION(output), &to);
    VkCommandBuffer commands = shared->vulkan->command_buffer(cmd);
    if (!from.image || !to.image || !commands)
        return; /* the host has noted why, but cannot shield Vulkan from a null handle */

    /* The content, which can be smaller than the images. */
    gobo_resource_info info = gobo_info(task, output);
    int32_t width = (int32_t)info.width, height = (int32_t)info.height;
    VkImageSubresourceLayers color = {.aspectMask = VK_IMAGE_ASPECT_COLOR_BIT, .layerCount = 1};
    VkImageBlit flip = {.srcSubresource = color,
                        .srcOffsets = {{0, 0, 0}, {width, height, 1}},
                        .dstSubresource = color,
                        .dstOffsets = {{width, 0, 0}, {0, height, 1}}};
    shared->blit(commands, from.image, (VkImageLayout)from.layout, to.image,
                 (VkImageLayout)to.layout, 1, &flip, VK_FILTER_NEAREST);
}

GOBO_PLUGIN(.name = "mirror", .version = "1.0", .required_extensions = GOBO_NAMES(GOBO_EXT_VULKAN),
            .context_size = sizeof(context), .open = open_library,
            .types = GOBO_TYPES(GOBO_TASK_TYPE(.id = "mirror", .doc = "Swaps left and right",
                                               .stage = GOBO_STAGE_AFTER_TONEMAP,
                                               .tables = GOBO_TABLES(GOBO_PORTS(ports)),
                                               .record = record, .execute = execute)))
