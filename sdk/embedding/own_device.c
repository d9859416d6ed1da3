/* A graph built in code, with a task type that is linked in, rendered into the program's own
 * VkImage on its own VkDevice. It writes own_device.png. */
#include "program.h"

#include <gobo/edit.h>
#include <gobo/effect.h>
#include <gobo/interop.h>

#include <stdlib.h>

#include "stripes.comp.h"

static const gobo_port ports[] = {GOBO_EFFECT_PORTS};

static gobo_status record(gobo_task *task)
{
    gobo_effect_record(task, &stripes_comp, GOBO_COUNT(ports));
    return GOBO_OK;
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t pass)
{
    (void)pass;
    gobo_effect_dispatch(task, cmd);
}

static const gobo_plugin linked_in = {
    .size = sizeof(gobo_plugin),
    .name = "own_device",
    .types = GOBO_TYPES(GOBO_TASK_TYPE(.id = "stripes", .tables = GOBO_TABLES(GOBO_PORTS(ports)),
                                       .record = record, .execute = execute))};

static bool make_graph(gobo_renderer *renderer, gobo_error *error)
{
    return gobo_renderer_register(renderer, &linked_in, error) &&
           gobo_graph_add_texture(renderer, GOBO_DESC(gobo_texture_desc, .name = "color"), error) &&
           gobo_graph_add_task(renderer, "paint", "clear", NULL, error) &&
           gobo_graph_connect(renderer, "paint", "target", "color", error) &&
           gobo_graph_set_param(renderer, "paint", "color", "1,0.5,0", error) &&
           gobo_graph_add_task(renderer, "stripes", "stripes", NULL, error) &&
           gobo_graph_connect(renderer, "stripes", "source", "paint.output", error) &&
           gobo_graph_set_output(renderer, "stripes.output", error);
}

static bool draw(gobo_renderer *renderer, const program *own, gobo_error *error)
{
    const gobo_vulkan_target *target =
        GOBO_DESC(gobo_vulkan_target, .image = own->image, .format = VK_FORMAT_R8G8B8A8_UNORM,
                  .width = PROGRAM_WIDTH, .height = PROGRAM_HEIGHT,
                  .layout_before = VK_IMAGE_LAYOUT_UNDEFINED,
                  .layout_after = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, .signal = own->drawn);
    if (!gobo_renderer_set_size(renderer, PROGRAM_WIDTH, PROGRAM_HEIGHT, error) ||
        !gobo_renderer_render(renderer, GOBO_DESC(gobo_frame_desc, .target = target), error))
        return false;
    gobo_image picture = {PROGRAM_WIDTH, PROGRAM_HEIGHT, .pixels = program_read_image(own)};
    return gobo_image_save("own_device.png", &picture, error);
}

int main(void)
{
    program own;
    program_open(&own);
    const gobo_vulkan_desc *vulkan =
        GOBO_DESC(gobo_vulkan_desc, .get_instance_proc_addr = vkGetInstanceProcAddr,
                  .instance = own.instance, .physical_device = own.physical, .device = own.device,
                  .queue = own.queue, .queue_family = own.queue_family, .features = &own.features);
    gobo_error error;
    gobo_renderer *renderer =
        gobo_renderer_create(GOBO_DESC(gobo_renderer_desc, .vulkan = vulkan), &error);
    bool ok = renderer && make_graph(renderer, &error) && draw(renderer, &own, &error);
    if (!ok)
        fprintf(stderr, "%s\n", error.message);
    gobo_renderer_destroy(renderer);
    program_close(&own);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
