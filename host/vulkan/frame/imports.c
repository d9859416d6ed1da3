/* Asking, in each frame, for what stands behind an imported resource. */
#include "vulkan/frame/internal.h"

static void describe(const gobo_res *resource, gobo_error *text)
{
    if (resource->kind == GOBO_BUFFER)
        gobo_error_format(text, "a buffer of %llu bytes", (unsigned long long)resource->bytes);
    else
        gobo_error_format(text, "%s, %u x %u x %u with %u mips",
                          gobo_formats[resource->format].name, resource->width, resource->height,
                          resource->layers, resource->mips);
}

static bool check_match(const gobo_res *import, const gobo_res *given)
{
    if (import->kind == given->kind && import->format == given->format &&
        import->shape == given->shape && import->width == given->width &&
        import->height == given->height && import->layers == given->layers &&
        import->mips == given->mips && import->bytes == given->bytes)
        return true;
    gobo_error expected, found;
    describe(import, &expected);
    describe(given, &found);
    gobo_node_fail(import->node, "import '%s': expected %s, but its getter gave %s", import->name,
                   expected.message, found.message);
    return false;
}

static void fetch_from_task(gobo_res *import)
{
    gobo_node *node = import->node;
    gobo_resource handle = gobo_try_get_import(&node->type->vtable, &node->task, import->import_id);
    gobo_res given = {0};
    if (gobo_own_describe(node, handle, &given, "get_import") && check_match(import, &given)) {
        import->object = given.object;
        import->rest_layout = given.rest_layout;
    }
}

static gobo_object *borrow(gobo_res *import, VkImage image)
{
    gobo_supplier *supplier = import->supplier;
    const uint32_t most = sizeof supplier->seen / sizeof(gobo_object *);
    for (uint32_t i = 0; i < most; i++)
        if (supplier->seen[i] && supplier->seen[i]->image == image)
            return supplier->seen[i];
    gobo_object **oldest = &supplier->seen[supplier->seen_count++ % most];
    gobo_object_release(*oldest);
    gobo_object_desc desc = gobo_res_object_desc(import);
    desc.opaque = supplier->opaque;
    desc.view_format = (VkFormat)supplier->format;
    if (!(*oldest = gobo_object_borrow(gobo_engine_of(import->node)->device, image, &desc, NULL)))
        gobo_node_fail_memory(import->node);
    return *oldest;
}

static void fetch_from_program(gobo_res *import, VkCommandBuffer commands)
{
    gobo_vulkan_target *image = &import->supplier->image;
    if (import->supplier->get)
        import->supplier->get(import->supplier->user, image);
    gobo_res given = *import;
    if (image->format != import->supplier->format)
        given.format = gobo_format_from_vk((VkFormat)image->format);
    given.width = image->width;
    given.height = image->height;
    if (!image->image || !given.format)
        gobo_node_fail(import->node,
                       "import '%s': its getter gave no image, or one of an unknown format",
                       import->name);
    if (*import->node->failed || !check_match(import, &given) ||
        !(import->object = borrow(import, image->image)))
        return;
    /* The program's image moves to its final layout at once, so that it has that layout even if no
     * pass uses it. */
    import->rest_layout = image->layout_after ? image->layout_after : VK_IMAGE_LAYOUT_GENERAL;
    if (image->layout_before != import->rest_layout)
        gobo_image_change_layout(import->object->device, commands, image->image,
                                 gobo_object_aspects(import->object), image->layout_before,
                                 import->rest_layout);
}

bool gobo_imports_fetch(gobo_build *build, VkCommandBuffer commands)
{
    gobo_engine *engine = gobo_engine_of(build->host);
    bool complete = true;
    for (uint32_t i = 0; i < build->realized->imports.count; i++) {
        gobo_res *import = build->realized->imports.items[i];
        import->object = NULL;
        gobo_engine_enter(engine, import->node, NULL);
        if (import->supplier)
            fetch_from_program(import, commands);
        else
            fetch_from_task(import);
        gobo_engine_leave(engine, import->node);
        complete &= import->object != NULL;
    }
    return complete;
}
