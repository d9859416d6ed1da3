/* Scaling and converting on a device that can blit nothing. */
#include "suite.h"

#include "vulkan/device/blit.h"
#include "vulkan/device/object.h"

#include <string.h>

enum {
    WIDTH = 6,
    HEIGHT = 3,
    LAYERS = 2,
    MOST_BYTES = 2 * WIDTH * 2 * HEIGHT * LAYERS * 16
};

static gobo_device *device;
static VkCommandPool pool;
static VkCommandBuffer commands;
static gobo_object *before, *after; /* mapped buffers */
static VkFormatFeatureFlags real_features[GOBO_FORMAT_COUNT];

static void close_device(void)
{
    device->vk.vkDestroyCommandPool(device->handle, pool, NULL);
    gobo_object_release(before);
    gobo_object_release(after);
    gobo_device_destroy(device);
}

static void print(void *user, uint32_t level, const char *message)
{
    (void)user;
    (void)level;
    puts(message);
}

static void begin(void)
{
    if (!device) {
        device = gobo_device_create(
            &(gobo_renderer_desc){.flags = GOBO_RENDERER_VALIDATE, .log = print}, NULL);
        REQUIRE(device);
        test_at_end(close_device);
        memcpy(real_features, device->format_features, sizeof real_features);
        gobo_object_desc mapped = {.bytes = MOST_BYTES, .memory = GOBO_MEMORY_READBACK};
        before = gobo_object_create(device, &mapped, NULL);
        after = gobo_object_create(device, &mapped, NULL);
        VkCommandPoolCreateInfo info = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, NULL,
                                        VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                        device->queue_family};
        REQUIRE(before && after && GOBO_VK(device, NULL, vkCreateCommandPool, &info, NULL, &pool));
        VkCommandBufferAllocateInfo one = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                           .commandPool = pool, .commandBufferCount = 1};
        REQUIRE(GOBO_VK(device, NULL, vkAllocateCommandBuffers, &one, &commands));
    }
    device->vk.vkBeginCommandBuffer(
        commands, &(VkCommandBufferBeginInfo){VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO});
}

static void change_layout(const gobo_blit_part *it, VkImageLayout from, VkImageLayout to)
{
    VkImageMemoryBarrier barrier = {VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                    NULL,
                                    VK_ACCESS_TRANSFER_WRITE_BIT,
                                    VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT,
                                    from,
                                    to,
                                    .image = it->image,
                                    .subresourceRange = {it->layers.aspectMask, 0, 1, 0, LAYERS}};
    device->vk.vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT,
                                    VK_PIPELINE_STAGE_TRANSFER_BIT, 0, 0, NULL, 0, NULL, 1,
                                    &barrier);
}

/* The part leaves a margin at the top and on the left of a texture that is ready to be written. */
static gobo_blit_part add_texture(gobo_format format, uint32_t width, uint32_t height)
{
    gobo_object_desc desc = {.format = format,
                             .width = width + 1,
                             .height = height + 2,
                             .layers = LAYERS,
                             .usage =
                                 VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
    gobo_object *object = gobo_object_create(device, &desc, NULL);
    REQUIRE(object);
    gobo_blit_part part = {object->image,
                           format,
                           {gobo_object_aspects(object), 0, 0, LAYERS},
                           {1, 2},
                           {width, height, 1}};
    gobo_object_release(object); /* it lasts until the device is destroyed */
    change_layout(&part, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
    return part;
}

static void make_readable(const gobo_blit_part *it)
{
    change_layout(it, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
}

static VkBufferImageCopy whole(const gobo_blit_part *it, VkImageAspectFlags aspect)
{
    return (VkBufferImageCopy){0, 0, 0, {aspect, 0, 0, LAYERS}, it->offset, it->extent};
}

static gobo_blit_part upload(gobo_format format, VkImageAspectFlags aspect)
{
    gobo_blit_part it = add_texture(format, WIDTH, HEIGHT);
    VkBufferImageCopy copy = whole(&it, aspect);
    device->vk.vkCmdCopyBufferToImage(commands, before->buffer, it.image,
                                      VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &copy);
    make_readable(&it);
    return it;
}

static gobo_blit_part blit(gobo_blit_part source, gobo_blit_part target, VkFilter filter,
                           bool by_driver)
{
    for (gobo_format format = 1; format < GOBO_FORMAT_COUNT; format++)
        device->format_features[format] = by_driver ? real_features[format] : 0;
    REQUIRE(gobo_blit(device, commands, &source, &target, filter, NULL));
    make_readable(&target);
    return target;
}

static void download(gobo_blit_part it, VkImageAspectFlags aspect)
{
    VkBufferImageCopy copy = whole(&it, aspect);
    device->vk.vkCmdCopyImageToBuffer(commands, it.image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                                      after->buffer, 1, &copy);
    device->vk.vkEndCommandBuffer(commands);
    VkSubmitInfo submit = {VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1,
                           .pCommandBuffers = &commands};
    REQUIRE(device->vk.vkQueueSubmit(device->queue, 1, &submit, VK_NULL_HANDLE) == VK_SUCCESS &&
            device->vk.vkQueueWaitIdle(device->queue) == VK_SUCCESS);
    CU_ASSERT_EQUAL(device->validation_messages, 0);
}

/* Linear along x and y, so that filtering leaves it as it is. Its alphas fit in two bits. */
static double ramp(double x, double y, int layer, int channel)
{
    y = y < 0 ? 0 : y > HEIGHT - 1 ? HEIGHT - 1 : y;
    return channel == 3 ? (layer + 1) / 3.0 : 0.1 * x + 0.05 * y + 0.03 * layer + 0.15 * channel;
}

/* The driver does one of the two conversions, so that ours are not only each other's inverses. */
static void check_color(gobo_format format, bool driver_encodes)
{
    begin();
    float *texels = (float *)before->allocation.mapped;
    for (int i = 0; i < 4 * WIDTH * HEIGHT * LAYERS; i++) {
        int row = i / 4 / WIDTH;
        texels[i] = (float)ramp(i / 4 % WIDTH, row % HEIGHT, (int)(row / HEIGHT), i % 4);
    }
    gobo_blit_part it = upload(GOBO_FORMAT_RGBA32F, VK_IMAGE_ASPECT_COLOR_BIT);
    it = blit(it, add_texture(format, WIDTH, HEIGHT), VK_FILTER_NEAREST, driver_encodes);
    it = blit(it, add_texture(format, WIDTH / 2, 2 * HEIGHT), VK_FILTER_LINEAR, false);
    it = blit(it, add_texture(GOBO_FORMAT_RGBA32F, WIDTH / 2, 2 * HEIGHT), VK_FILTER_NEAREST,
              !driver_encodes);
    download(it, VK_IMAGE_ASPECT_COLOR_BIT);

    const gobo_format_facts *facts = &gobo_formats[format];
    double step = format == GOBO_FORMAT_R11G11B10F  ? 0x1p-6
                  : facts->bytes == facts->channels ? 2.3 / 255 /* as sRGB's is near white */
                                                    : 0x1p-10;
    texels = (float *)after->allocation.mapped;
    for (int i = 0; i < 4 * WIDTH * HEIGHT * LAYERS; i++) {
        int x = i / 4 % (WIDTH / 2), row = i / 4 / (WIDTH / 2), channel = i % 4;
        double expected =
            channel < facts->channels
                ? ramp(2 * x + 0.5, row % (2 * HEIGHT) / 2.0 - 0.25, row / (2 * HEIGHT), channel)
                : channel == 3;
        if (!CHECK_NEAR(texels[i], expected, 1.5 * step)) {
            printf("    in %s\n", facts->name);
            break;
        }
    }
}

static void every_color_format_is_filtered_and_converted(void)
{
    for (gobo_format format = 1; format < GOBO_FORMAT_COUNT; format++)
        for (int way = 0; way < 2 && gobo_formats[format].family & GOBO_FORMATS_COLOR; way++)
            check_color(format, way);
}

static void check_bits(gobo_format format, VkImageAspectFlags aspect, size_t bytes)
{
    begin();
    uint64_t seed = format;
    for (int i = 0; i < MOST_BYTES; i++) /* as floats, these are between 0 and 1 */
        before->allocation.mapped[i] = i % 4 == 3 ? 0x3e : (unsigned char)test_random(&seed);
    gobo_blit_part it = upload(format, aspect);
    download(blit(it, add_texture(format, 2 * WIDTH, 2 * HEIGHT), VK_FILTER_NEAREST, false),
             aspect);
    uint32_t wrong = 0;
    for (size_t i = 0; i < (size_t)4 * WIDTH * HEIGHT * LAYERS; i++) {
        size_t source = i / 2 / WIDTH / 2 * WIDTH + i / 2 % WIDTH;
        wrong += memcmp(after->allocation.mapped + i * bytes,
                        before->allocation.mapped + source * bytes, bytes) != 0;
    }
    if (!CHECK_NEAR(wrong, 0, 0))
        printf("    in %s\n", gobo_formats[format].name);
}

static void depth_stencil_and_integers_keep_their_bits(void)
{
    for (gobo_format format = GOBO_FORMAT_R8UI; format < GOBO_FORMAT_COUNT; format++)
        check_bits(format,
                   gobo_formats[format].family == GOBO_FORMATS_DEPTH ? VK_IMAGE_ASPECT_DEPTH_BIT
                                                                     : VK_IMAGE_ASPECT_COLOR_BIT,
                   gobo_formats[format].bytes);
    check_bits(GOBO_FORMAT_D32F_S8, VK_IMAGE_ASPECT_STENCIL_BIT, 1);
}

TEST_MAIN(TEST(every_color_format_is_filtered_and_converted),
          TEST(depth_stencil_and_integers_keep_their_bits))
