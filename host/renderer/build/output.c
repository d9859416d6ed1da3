#include "renderer/build/output.h"

#include "renderer/build/convert.h"
#include "vulkan/device/blit.h"

#include <gobo/sdk.h>

typedef struct presenter {
    gobo_conversion *conversion;
    const gobo_vulkan_target *target;
} presenter;

static void read_when(gobo_build_pass *pass, gobo_resource source,
                      gobo_bool (*condition)(gobo_task *task, void *user))
{
    if (!pass)
        return;
    pass->flags = GOBO_PASS_CONDITIONAL | GOBO_PASS_SIDE_EFFECT;
    pass->condition = condition;
    gobo_pass_add_use(pass->node, pass,
                      &(gobo_use_desc){.access = GOBO_COPY_SOURCE, .resource = source});
}

static gobo_bool wants_picture(gobo_task *task, void *user)
{
    (void)task;
    return ((const gobo_conversion *)user)->engine->flight->desc.picture != NULL;
}

static gobo_bool wants_light(gobo_task *task, void *user)
{
    (void)task;
    return ((const gobo_conversion *)user)->engine->flight->desc.light != NULL;
}

/* A frame that goes nowhere is still drawn, as a warm-up or to be timed. */
static gobo_bool needs_picture(gobo_task *task, void *user)
{
    gobo_conversion *conversion = user;
    const gobo_vulkan_target *targets = conversion->engine->targets;
    conversion->idle = !wants_picture(task, user);
    return !conversion->idle ||
           !(targets[GOBO_TARGET_WINDOW].image || targets[GOBO_TARGET_PROGRAM].image);
}

static void download(gobo_cmd *cmd, const gobo_conversion *conversion, gobo_image *image)
{
    gobo_engine *engine = conversion->engine;
    const uint32_t *size = engine->runtime.frame_block.output;
    gobo_slice slice;
    if (!*engine->first_failure.message &&
        gobo_exec_download(gobo_exec_of(cmd), GOBO_REGION(conversion->picture), &slice))
        *image = (gobo_image){size[0], size[1],
                              conversion->flags & GOBO_CONVERT_ENCODE ? GOBO_IMAGE_RGBA8
                                                                      : GOBO_IMAGE_RGBA32F,
                              .pixels = slice.mapped};
}

static void deliver(gobo_cmd *cmd, void *user)
{
    const gobo_conversion *conversion = user;
    download(cmd, conversion, &conversion->engine->flight->picture);
}

static void deliver_light(gobo_cmd *cmd, void *user)
{
    const gobo_conversion *conversion = user;
    download(cmd, conversion, &conversion->engine->flight->light);
}

/* A blit encodes for an sRGB format by itself, so only the other formats of 8 bits need it done. */
static gobo_bool prepare_to_present(gobo_task *task, void *user)
{
    (void)task;
    const presenter *it = user;
    gobo_format format = gobo_format_from_vk((VkFormat)it->target->format);
    const gobo_format_facts *facts = &gobo_formats[format];
    bool encodes = facts->bytes == facts->channels && format != GOBO_FORMAT_RGBA8_SRGB &&
                   format != GOBO_FORMAT_BGRA8_SRGB;
    it->conversion->flags = (it->conversion->flags & ~(uint32_t)GOBO_CONVERT_ENCODE) |
                            (encodes ? GOBO_CONVERT_ENCODE : 0);
    return it->target->image != VK_NULL_HANDLE;
}

static void present(gobo_cmd *cmd, void *user)
{
    const VkImageLayout written = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    gobo_exec *exec = gobo_exec_of(cmd);
    const gobo_vulkan_target *target = ((const presenter *)user)->target;
    const gobo_res *source = exec->pass->uses->resource;
    const VkImageSubresourceLayers whole = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
    gobo_blit_part from = {source->object->image, source->format, whole,
                           .extent = {source->width, source->height, 1}};
    gobo_blit_part to = {target->image, gobo_format_from_vk((VkFormat)target->format), whole,
                         .extent = {target->width, target->height, 1}};
    bool scales = source->width != target->width || source->height != target->height;
    gobo_image_change_layout(exec->engine->device, exec->commands, target->image, whole.aspectMask,
                             target->layout_before, written);
    gobo_error error;
    if (!gobo_blit(exec->engine->device, exec->commands, &from, &to,
                   scales ? VK_FILTER_LINEAR : VK_FILTER_NEAREST, &error))
        gobo_exec_fail(exec, "%s", error.message);
    gobo_exec_forget(exec);
    gobo_image_change_layout(exec->engine->device, exec->commands, target->image, whole.aspectMask,
                             written,
                             target->layout_after ? target->layout_after : VK_IMAGE_LAYOUT_GENERAL);
}

static gobo_conversion *add_presenter(gobo_build *build, gobo_res *source, uint32_t target,
                                      const char *name, const char *pass)
{
    presenter *it = gobo_node_alloc(build->host, 1, sizeof *it);
    if (!it || !(it->conversion = gobo_convert(
                     source, 0, 0,
                     GOBO_DESC(gobo_texture_desc, .name = name, .sizing = GOBO_SIZE_OUTPUT))))
        return NULL;
    it->target = &it->conversion->engine->targets[target];
    read_when(gobo_host_pass(build, GOBO_PASS_TRANSFER, pass, present, it), it->conversion->picture,
              prepare_to_present);
    return it->conversion;
}

void gobo_output_add_window(gobo_build *build, gobo_res *source)
{
    gobo_conversion *conversion =
        add_presenter(build, source, GOBO_TARGET_WINDOW, "window", "present");
    if (conversion) /* a window shows the picture over black */
        conversion->flags &= ~(uint32_t)GOBO_CONVERT_STRAIGHTEN;
}

static gobo_res *port_of(const gobo_node *node, const char *name)
{
    uint32_t port = gobo_port_index(&node->rows, name, false, NULL);
    return port == UINT32_MAX ? NULL : node->ports[port];
}

static bool gives(const gobo_node *node, const gobo_res *resource)
{
    for (uint32_t i = 0; i < node->rows.port_count; i++)
        if (node->rows.ports[i].flags & GOBO_PORT_OUTPUT && node->ports[i] == resource)
            return true;
    return false;
}

/* Follows the output back through each task's "source" or "target", to the task that made display
 * colour: `of_light` from scene colour, and otherwise from any. Lists the enabled tasks on the way
 * in `later`. */
static const gobo_node *find_tone_mapper(const gobo_build *build, bool of_light, gobo_error *later)
{
    const gobo_res *color = build->output;
    for (uint32_t i = build->tasks.count; color && i-- > 0;) {
        const gobo_node *node = build->tasks.items[i];
        if (!gives(node, color))
            continue;
        if ((of_light ? node->light != NULL : !node->takes_display) &&
            strcmp(color->meaning, GOBO_MEANING_DISPLAY_COLOR) == 0)
            return node;
        if (!node->disabled)
            gobo_error_prepend(later, "'%s'%s", node->task.name, *later->message ? ", " : "");
        color = port_of(node, port_of(node, "source") ? "source" : "target");
    }
    return NULL;
}

bool gobo_output_maps_tones(const gobo_build *build)
{
    gobo_error later = {""};
    const gobo_node *mapper = find_tone_mapper(build, false, &later);
    return strcmp(build->output->meaning, GOBO_MEANING_DISPLAY_COLOR) == 0 &&
           !(mapper && mapper->disabled);
}

static void add_light(gobo_build *build)
{
    gobo_error later = {""};
    const gobo_node *mapper = find_tone_mapper(build, true, &later);
    gobo_conversion *conversion =
        gobo_convert(mapper ? mapper->light : build->output, 0, 0,
                     GOBO_DESC(gobo_texture_desc, .name = "light", .format = GOBO_FORMAT_RGBA32F,
                               .sizing = GOBO_SIZE_OUTPUT));
    if (!conversion)
        return;
    conversion->pass->before = mapper; /* it may work in place, and so change the meaning */
    conversion->exposed |= mapper != NULL;
    conversion->flags &= ~(uint32_t)GOBO_CONVERT_DISPLAY;
    if (mapper && *later.message)
        gobo_logger_say(&build->runtime->logger, GOBO_LOG_WARNING,
                        "the scene's light is taken before '%s', so it lacks %s; to get the "
                        "finished picture in floats, show the graph's output",
                        mapper->task.name, later.message);
    read_when(gobo_host_pass(build, GOBO_PASS_TRANSFER, "deliver light", deliver_light, conversion),
              conversion->picture, wants_light);
}

typedef struct layer {
    gobo_conversion *conversion;
    uint32_t index;
} layer;

static gobo_bool wants_layer(gobo_task *task, void *user)
{
    (void)task;
    return ((const layer *)user)->conversion->engine->flight->desc.layers != NULL;
}

/* The layers are delivered once the last of them is there. */
static void deliver_layer(gobo_cmd *cmd, void *user)
{
    const layer *it = user;
    gobo_flight *flight = it->conversion->engine->flight;
    const gobo_setup *setup = it->conversion->pass->node->build->setup;
    flight->layers[it->index] = (gobo_image){0};
    download(cmd, it->conversion, &flight->layers[it->index]);
    flight->layers_read += flight->layers[it->index].pixels != NULL;
    flight->layer_count = flight->layers_read == setup->layer_count ? setup->layer_count : 0;
}

void gobo_output_add_layer(gobo_build *build, gobo_res *source, uint32_t index)
{
    layer *it = gobo_node_alloc(build->host, 1, sizeof *it);
    if (!it)
        return;
    *it =
        (layer){gobo_convert(source, 0, 0,
                             GOBO_DESC(gobo_texture_desc, .name = "layer",
                                       .format = GOBO_FORMAT_RGBA32F, .sizing = GOBO_SIZE_OUTPUT)),
                index};
    if (!it->conversion)
        return;
    it->conversion->flags &= ~(uint32_t)GOBO_CONVERT_STRAIGHTEN;
    read_when(gobo_host_pass(build, GOBO_PASS_TRANSFER, "deliver layer", deliver_layer, it),
              it->conversion->picture, wants_layer);
}

void gobo_output_add(gobo_build *build, const gobo_setup *setup)
{
    bool bytes = setup->encoding == GOBO_PICTURE_SRGB8;
    gobo_conversion *conversion =
        gobo_convert(build->output, 0, 0,
                     GOBO_DESC(gobo_texture_desc, .name = "output",
                               .format = bytes ? GOBO_FORMAT_RGBA8 : GOBO_FORMAT_RGBA32F,
                               .sizing = GOBO_SIZE_OUTPUT));
    if (!conversion)
        return;
    conversion->pass->flags |= GOBO_PASS_CONDITIONAL | GOBO_PASS_SIDE_EFFECT;
    conversion->pass->condition = needs_picture;
    read_when(gobo_host_pass(build, GOBO_PASS_TRANSFER, "deliver", deliver, conversion),
              conversion->picture, wants_picture);
    if (setup->light)
        add_light(build);
    if (setup->presents)
        add_presenter(build, build->output, GOBO_TARGET_PROGRAM, "target", "copy to target");
}
