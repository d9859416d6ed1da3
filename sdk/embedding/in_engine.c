/* An engine runs one of Gobo's plugins on its own frame, with its own depth and camera, and in its
 * own command buffer. It writes in_engine.png.
 *
 * usage: in_engine [EFFECT_FILE]    without one, the effect is depth of field */
#include "engine.h"

#include <gobo/edit.h>
#include <gobo/interop.h>
#include <gobo/sdk.h>

#include <stdlib.h>

/* The layouts are those that the engine leaves its images in, and wants them back in. */
static bool import_images(gobo_renderer *renderer, const engine *game, gobo_error *error)
{
    const gobo_vulkan_target *color =
        GOBO_DESC(gobo_vulkan_target, .image = game->own.image, .format = VK_FORMAT_R8G8B8A8_UNORM,
                  .width = PROGRAM_WIDTH, .height = PROGRAM_HEIGHT,
                  .layout_before = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
                  .layout_after = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                  .encoding = GOBO_ENCODING_SRGB, .flags = GOBO_IMPORT_OPAQUE | GOBO_IMPORT_OUTPUT);
    const gobo_vulkan_target *depth =
        GOBO_DESC(gobo_vulkan_target, .image = game->depth, .format = ENGINE_DEPTH_FORMAT,
                  .width = PROGRAM_WIDTH, .height = PROGRAM_HEIGHT,
                  .layout_before = VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
                  .layout_after = VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
                  .encoding = GOBO_ENCODING_FORWARD_DEPTH);
    return gobo_renderer_import(renderer, "source", color, NULL, NULL, error) &&
           gobo_renderer_import(renderer, "scene_depth", depth, NULL, NULL, error) &&
           gobo_renderer_set_size(renderer, PROGRAM_WIDTH, PROGRAM_HEIGHT, error);
}

static bool add_effect(gobo_renderer *renderer, const char *file, gobo_error *error)
{
    if (file)
        return gobo_graph_insert_file(renderer, file, NULL, error) != NULL;
    return gobo_graph_insert_task(renderer, "lens", "depth_of_field", NULL, error) &&
           gobo_graph_set_param(renderer, "lens", "focus_distance", "2.4", error) &&
           gobo_graph_set_param(renderer, "lens", "blur", "0.1", error) &&
           gobo_graph_set_param(renderer, "lens", "max_blur", "0.1", error);
}

static bool draw(gobo_renderer *renderer, const engine *game, gobo_error *error)
{
    gobo_camera_desc camera = {.size = sizeof camera};
    memcpy(camera.view, game->camera.view, sizeof camera.view);
    memcpy(camera.projection, game->camera.projection, sizeof camera.projection);

    VkCommandBuffer commands = program_begin(&game->own);
    engine_draw(game, commands);
    VkFence fence;
    bool recorded = gobo_renderer_record(renderer, GOBO_DESC(gobo_frame_desc, .camera = &camera),
                                         commands, &fence, error);
    program_submit(&game->own, commands, fence);
    if (!recorded)
        return false;
    gobo_image picture = {PROGRAM_WIDTH, PROGRAM_HEIGHT, .pixels = program_read_image(&game->own)};
    return gobo_image_save("in_engine.png", &picture, error);
}

int main(int argc, char **argv)
{
    engine game;
    engine_open(&game);
    const program *own = &game.own;
    const gobo_vulkan_desc *vulkan = GOBO_DESC(
        gobo_vulkan_desc, .get_instance_proc_addr = vkGetInstanceProcAddr,
        .instance = own->instance, .physical_device = own->physical, .device = own->device,
        .queue = own->queue, .queue_family = own->queue_family, .features = &own->features);
    gobo_error error;
    gobo_renderer *renderer =
        gobo_renderer_create(GOBO_DESC(gobo_renderer_desc, .vulkan = vulkan), &error);
    bool ok = renderer && gobo_graph_load(renderer, "image", &error) &&
              import_images(renderer, &game, &error) &&
              add_effect(renderer, argc > 1 ? argv[1] : NULL, &error) &&
              draw(renderer, &game, &error);
    if (!ok)
        fprintf(stderr, "%s\n", error.message);
    gobo_renderer_destroy(renderer);
    vkDeviceWaitIdle(own->device);
    engine_close(&game);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
