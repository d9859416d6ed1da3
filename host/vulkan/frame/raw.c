/* The raw Vulkan extension. */
#include "vulkan/frame/internal.h"

#include <gobo/ext/vulkan.h>

#include <string.h>

static void get_device(gobo_task *task, gobo_vulkan_device *theirs)
{
    const gobo_device *device = gobo_engine_of(gobo_node_of(task))->device;
    gobo_vulkan_device ours = {sizeof ours,
                               device->queue_family,
                               device->get_instance_proc_addr,
                               device->instance_vk.vkGetDeviceProcAddr,
                               device->instance,
                               device->physical,
                               device->handle};
    gobo_struct_write(theirs, &ours, sizeof ours);
}

static gobo_vulkan_resource describe(const gobo_res *resource)
{
    const gobo_object *object = resource ? resource->object : NULL;
    if (!object)
        return (gobo_vulkan_resource){0};
    return (gobo_vulkan_resource){.format = gobo_vk_format(resource->format),
                                  .image = object->image,
                                  .buffer = object->buffer,
                                  .address = gobo_buffer_address(object->device, object->buffer)};
}

static gobo_vulkan_resource find_upload(gobo_exec *exec, const gobo_region *region)
{
    VkDescriptorBufferInfo range;
    if (!gobo_exec_buffer(exec, region, UINT32_MAX, "resource", &range))
        return (gobo_vulkan_resource){0};
    VkDeviceAddress start = gobo_buffer_address(exec->engine->device, range.buffer);
    return (gobo_vulkan_resource){.buffer = range.buffer,
                                  .offset = range.offset,
                                  .address = start ? start + range.offset : 0};
}

static gobo_vulkan_resource find_own(gobo_node *node, gobo_resource handle)
{
    gobo_res own = {0};
    return describe(gobo_own_describe(node, handle, &own, "resource") ? &own : NULL);
}

static gobo_vulkan_resource find_allocated(gobo_node *node, gobo_resource handle)
{
    const gobo_res *resource = gobo_node_resource(node, handle, "resource");
    if (resource && resource->origin != GOBO_ORIGIN_OWN && !gobo_res_is_transient(resource))
        gobo_node_fail(
            node,
            "resource: what stands behind '%s' can change with each frame, so ask in `execute`",
            resource->name);
    return describe(*node->failed ? NULL : resource);
}

static gobo_vulkan_resource find_declared(gobo_exec *exec, const gobo_region *region)
{
    if (region && gobo_handle_tag(region->resource) == GOBO_TAG_UPLOAD)
        return find_upload(exec, region);
    const gobo_pass_use *use = gobo_exec_use(exec, region, UINT32_MAX, "resource");
    gobo_vulkan_resource found = describe(use ? use->attached : NULL);
    if (!use || !found.image)
        return found;
    gobo_error error;
    found.layout = gobo_use_layout(use);
    if (use->access <= GOBO_DEPTH_TEST &&
        !(found.view = gobo_use_view(use, use->attached->object, gobo_use_view_type(use), &error)))
        gobo_exec_fail_code(exec, gobo_error_code(&error), "%s", error.message);
    return found;
}

static void get_resource(gobo_task *task, const gobo_region *region, gobo_vulkan_resource *theirs)
{
    gobo_node *node = gobo_node_of(task);
    gobo_vulkan_resource ours = {0};
    if (node->phase == GOBO_PHASE_FRAME && gobo_engine_of(node)->exec)
        ours = find_declared(gobo_engine_of(node)->exec, region);
    else if (region && gobo_handle_tag(region->resource) == GOBO_TAG_OWN)
        ours = find_own(node, region->resource);
    else if (gobo_node_may(node, GOBO_PHASE_ALLOCATED, "resource"))
        ours = find_allocated(node, region ? region->resource : 0);
    if (region && ours.buffer && gobo_handle_tag(region->resource) != GOBO_TAG_UPLOAD) {
        ours.offset = region->offset;
        ours.address += ours.address ? region->offset : 0;
    }
    gobo_struct_write(theirs, &ours, sizeof ours);
}

static VkCommandBuffer command_buffer(gobo_cmd *cmd)
{
    gobo_exec_is_alone(gobo_exec_of(cmd), "command_buffer");
    gobo_exec_forget(gobo_exec_of(cmd));
    return gobo_exec_of(cmd)->commands;
}

const void *gobo_vulkan_extension(const char *id)
{
    static const gobo_vulkan_api table = {sizeof table, 0, get_device, get_resource,
                                          command_buffer};
    return strcmp(id, GOBO_EXT_VULKAN) == 0 ? &table : NULL;
}
