/* What a program can do with libgobo. */
#include "program.h"
#include "suite.h"

#include <gobo/edit.h>
#include <gobo/interop.h>
#include <gobo/sdk.h>

#include <fcntl.h>
#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

#define OK(call) ((call) ? test_pass() : test_stop(error.message, __FILE__, __LINE__))

#define PAINT                                                                                      \
    "{\"gobo\": 1, \"textures\": {\"color\": {}}, \"output\": \"paint.output\", \"tasks\": ["      \
    "{\"name\": \"paint\", \"type\": \"clear\", \"inputs\": {\"target\": \"color\"}}]}"
#define DRAW                                                                                       \
    "{\"gobo\": 1, \"output\": \"scene.output\", \"tasks\": [{\"name\": \"scene\", \"type\": "     \
    "\"object_renderer\", \"inputs\": {\"target\": \"default_color\", \"depth\": "                 \
    "\"default_depth\"}}]}"

static void print(void *user, uint32_t level, const char *message)
{
    (void)user, (void)level;
    puts(message);
}

static gobo_renderer *make(const gobo_vulkan_desc *vulkan, gobo_error *error)
{
    return gobo_renderer_create(GOBO_DESC(gobo_renderer_desc, .flags = GOBO_RENDERER_VALIDATE,
                                          .log = print, .vulkan = vulkan),
                                error);
}

static gobo_vulkan_desc lend(const program *own)
{
    return *GOBO_DESC(gobo_vulkan_desc, .get_instance_proc_addr = vkGetInstanceProcAddr,
                      .instance = own->instance, .physical_device = own->physical,
                      .device = own->device, .queue = own->queue, .features = &own->features);
}

static void open_validated(program *own)
{
    setenv("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation", 1);
    setenv("VK_LAYER_ENABLES", "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT", 1);
    program_open(own);
    unsetenv("VK_INSTANCE_LAYERS");
    unsetenv("VK_LAYER_ENABLES");
}

static gobo_vulkan_target image_of(const program *own, VkImageLayout before)
{
    return *GOBO_DESC(gobo_vulkan_target, .image = own->image, .format = VK_FORMAT_R8G8B8A8_UNORM,
                      .width = PROGRAM_WIDTH, .height = PROGRAM_HEIGHT, .layout_before = before,
                      .layout_after = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
}

static const uint8_t *draw_into(gobo_renderer *renderer, const program *own)
{
    gobo_error error;
    gobo_vulkan_target target = image_of(own, VK_IMAGE_LAYOUT_UNDEFINED);
    target.signal = own->drawn;
    OK(gobo_renderer_render(renderer, GOBO_DESC(gobo_frame_desc, .target = &target), &error));
    return program_read_image(own);
}

/* The middle of a linear picture. False if it could not be made. */
static bool sample(gobo_renderer *renderer, float color[4], gobo_error *error)
{
    gobo_image picture;
    if (!gobo_renderer_set_picture(renderer, GOBO_PICTURE_LINEAR, error) ||
        !gobo_renderer_capture(renderer, 0, 0, &picture, error))
        return false;
    size_t middle = picture.height / 2 * picture.width + picture.width / 2;
    memcpy(color, (const float *)picture.pixels + 4 * middle, 4 * sizeof *color);
    gobo_image_free(&picture);
    return true;
}

static float green_of(gobo_renderer *renderer)
{
    gobo_error error;
    float color[4];
    OK(sample(renderer, color, &error));
    return color[1];
}

static void get_image(void *own, gobo_vulkan_target *image)
{
    *image = image_of(own, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
}

static void draws_into_and_reads_from_the_programs_image(void)
{
    program own;
    open_validated(&own);
    gobo_error error;
    gobo_vulkan_desc vulkan = lend(&own);
    gobo_renderer *painter = make(&vulkan, &error), *reader = make(&vulkan, &error);
    OK(painter && reader);
    gobo_vulkan_target first = image_of(&own, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    OK(gobo_graph_parse(painter, PAINT, &error) && gobo_renderer_set_size(painter, 8, 4, &error));
    OK(gobo_renderer_import(reader, "theirs", &first, get_image, &own, &error) &&
       gobo_graph_set_output(reader, "theirs", &error) &&
       gobo_renderer_set_size(reader, 8, 4, &error));

    /* Linear values, and what the sRGB curve makes of them. */
    static const struct {
        const char *color;
        int encoded;
    } greens[] = {{"0,0.5,0", 188}, {"0,0.05,0", 63}, {"0,1,0", 255}};
    for (size_t i = 0; i < GOBO_COUNT(greens); i++) {
        OK(gobo_graph_set_param(painter, "paint", "color", greens[i].color, &error));
        const uint8_t *pixels = draw_into(painter, &own);
        CHECK_NEAR(pixels[1], greens[i].encoded, 1);
        CHECK_NEAR(pixels[PROGRAM_WIDTH * PROGRAM_HEIGHT * 4 - 3], greens[i].encoded, 1);
        CHECK_NEAR(green_of(reader), pixels[1] / 255.0, 1e-3);
    }
    gobo_renderer_destroy(painter);
    gobo_renderer_destroy(reader);
    program_close(&own);
}

/* Fills an image with one texel, records a frame that works on it in place, and returns its first
 * texel afterwards. */
static uint32_t work_in_place(gobo_renderer *renderer, program *own, VkImage image, uint32_t texel)
{
    const VkImageLayout source = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                        target = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    const VkImageSubresourceLayers color = {VK_IMAGE_ASPECT_COLOR_BIT, .layerCount = 1};
    const VkExtent3D size = {PROGRAM_WIDTH, PROGRAM_HEIGHT, 1};
    for (int i = 0; i < PROGRAM_WIDTH * PROGRAM_HEIGHT; i++)
        ((uint32_t *)own->pixels)[i] = texel;
    VkCommandBuffer commands = program_begin(own);
    program_change_layout(commands, image, color.aspectMask, VK_IMAGE_LAYOUT_UNDEFINED, target);
    vkCmdCopyBufferToImage(commands, own->buffer, image, target, 1,
                           &(VkBufferImageCopy){.imageSubresource = color, .imageExtent = size});
    gobo_error error;
    VkFence fence;
    OK(gobo_renderer_record(renderer, NULL, commands, &fence, &error));
    program_change_layout(commands, own->image, color.aspectMask, VK_IMAGE_LAYOUT_UNDEFINED,
                          target);
    vkCmdCopyImage(commands, image, source, own->image, target, 1,
                   &(VkImageCopy){color, {0}, color, {0}, size});
    program_change_layout(commands, own->image, color.aspectMask, target, source);
    program_submit(own, commands, fence);
    return *(const uint32_t *)program_read_image(own);
}

static void an_image_is_decoded_and_encoded_in_place(void)
{
    /* The shader halves red, and multiplies by alpha. In sRGB, half of white is 188 of 255 and 752
     * of 1023. In ST 2084, 203 nits are 594 of 1023, and BT.709's (0.5, 1, 1) of that is 554, 590
     * and 593 in BT.2020. */
    static const struct {
        VkFormat format;
        uint32_t encoding, flags, before, after;
    } cases[] = {
        {VK_FORMAT_R8G8B8A8_UNORM, GOBO_ENCODING_PLAIN, 0, 0xFF2010FE, 0xFF20107F},
        {VK_FORMAT_R8G8B8A8_UNORM, GOBO_ENCODING_SRGB, GOBO_IMPORT_OPAQUE | GOBO_IMPORT_STORAGE,
         0x002010FF, 0xFF2010BC},
        {VK_FORMAT_B8G8R8A8_UNORM, GOBO_ENCODING_SRGB, GOBO_IMPORT_OPAQUE, 0x00FF1020, 0xFFBC1020},
        {VK_FORMAT_B8G8R8A8_SRGB, GOBO_ENCODING_SRGB, GOBO_IMPORT_OPAQUE, 0x00FF1020, 0xFFBC1020},
        {VK_FORMAT_A2B10G10R10_UNORM_PACK32, GOBO_ENCODING_SRGB, GOBO_IMPORT_OPAQUE,
         1023 | 513 << 10 | 7 << 20, 752 | 513 << 10 | 7 << 20 | 3u << 30},
        {VK_FORMAT_A2R10G10B10_UNORM_PACK32, GOBO_ENCODING_SRGB, GOBO_IMPORT_OPAQUE,
         7 | 513 << 10 | 1023 << 20, 7 | 513 << 10 | 752 << 20 | 3u << 30},
        {VK_FORMAT_A2B10G10R10_UNORM_PACK32, GOBO_ENCODING_PQ, GOBO_IMPORT_OPAQUE,
         594 | 594 << 10 | 594 << 20, 554 | 590 << 10 | 593 << 20 | 3u << 30},
    };
    test_write_text("halve.glsl", "void main() { vec4 c = source_load(gobo_pixel());\n"
                                  "result_store(gobo_pixel(), c * vec4(0.5, 1, 1, 1) * c.a); }\n");
    program own;
    open_validated(&own);
    gobo_error error;
    gobo_vulkan_desc vulkan = lend(&own);
    gobo_renderer *renderer = make(&vulkan, &error);
    OK(renderer && gobo_graph_load(renderer, "image", &error) &&
       gobo_graph_insert_task(renderer, "first", "fxaa", NULL, &error) &&
       gobo_graph_insert_file(renderer, "halve.glsl", NULL, &error) &&
       gobo_renderer_set_size(renderer, PROGRAM_WIDTH, PROGRAM_HEIGHT, &error));
    for (size_t i = 0; i < GOBO_COUNT(cases); i++) {
        gobo_vulkan_target image = image_of(&own, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
        image.format = cases[i].format;
        image.encoding = cases[i].encoding;
        image.flags = cases[i].flags | GOBO_IMPORT_OUTPUT;
        image.image =
            program_add_image(&own, cases[i].format,
                              image.flags & GOBO_IMPORT_STORAGE ? VK_IMAGE_USAGE_STORAGE_BIT : 0);
        OK(gobo_renderer_import(renderer, "source", &image, NULL, NULL, &error));
        /* FXAA leaves a flat picture as it is, and while it is off, the host copies that. */
        for (int enabled = 0; enabled < 2; enabled++) {
            OK(gobo_graph_set_enabled(renderer, "first", enabled, &error));
            CHECK_NEAR(work_in_place(renderer, &own, image.image, cases[i].before), cases[i].after,
                       0);
        }
    }
    /* The picture can be had as well. The image is still in its layout of after a frame. */
    gobo_vulkan_target last = image_of(&own, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
    last.flags = GOBO_IMPORT_OUTPUT;
    OK(gobo_renderer_import(renderer, "source", &last, NULL, NULL, &error));
    const uint8_t *texel = own.pixels;
    CHECK_NEAR(green_of(renderer), texel[1] / 255.0 * texel[3] / 255.0, 1e-3);
    OK(gobo_renderer_finish(renderer, &error));
    gobo_renderer_destroy(renderer);
    program_close(&own);
}

static bool is_fused(const gobo_renderer *renderer, const char *pass)
{
    gobo_pass_stats stats = {sizeof stats};
    for (uint32_t i = 0; gobo_renderer_pass_stats(renderer, i, &stats); i++)
        if (stats.fused_into && (!strcmp(stats.name, pass) || !strcmp(stats.fused_into, pass)))
            return true;
    return false;
}

static void an_engine_gives_its_depth_normals_motion_and_camera(void)
{
    /* With planes at 1 and 5, or at 1 alone, each depth is that of the distance 4. */
    static const struct {
        float scale, w_scale, offset, depth, far_plane;
        uint32_t encoding;
    } cases[] = {
        {-1.25f, -1, -1.25f, 0.9375f, 5, GOBO_ENCODING_FORWARD_DEPTH},
        {0, -1, 1, 0.25f, 0, GOBO_ENCODING_PLAIN},
        {-0.25f, 0, -0.25f, 0.75f, 5, GOBO_ENCODING_FORWARD_DEPTH},
        {0.25f, 0, 1.25f, 0.25f, 5, GOBO_ENCODING_PLAIN},
    };
    test_write_text(
        "planes.glsl",
        "uniform sampler2D depth;\nvoid main() {\n"
        "float away = gobo_view_depth(depth_load(gobo_pixel()).x);\n"
        "vec3 seen = vec3(away, gobo_camera.near_plane, gobo_camera.far_plane);\n"
        "result_store(gobo_pixel(), vec4(seen * 20.0 / 255.0, source_load(gobo_pixel()).a)); }\n");
    program own;
    open_validated(&own);
    gobo_error error;
    gobo_vulkan_desc vulkan = lend(&own);
    gobo_renderer *renderer = make(&vulkan, &error);
    gobo_vulkan_target color = image_of(&own, VK_IMAGE_LAYOUT_UNDEFINED), vectors = color,
                       depth = color;
    color.flags = GOBO_IMPORT_OUTPUT | GOBO_IMPORT_OPAQUE;
    OK(renderer && gobo_graph_load(renderer, "image", &error) &&
       gobo_graph_insert_task(renderer, "taa", "taa", NULL, &error) &&
       gobo_graph_insert_task(renderer, "outline", "outline", NULL, &error) &&
       gobo_graph_insert_file(renderer, "planes.glsl", NULL, &error) &&
       gobo_renderer_set_size(renderer, PROGRAM_WIDTH, PROGRAM_HEIGHT, &error) &&
       gobo_renderer_import(renderer, "source", &color, NULL, NULL, &error));
    vectors.format = VK_FORMAT_R16G16B16A16_SFLOAT;
    for (int i = 0; i < 2; i++) {
        vectors.image = program_add_image(&own, vectors.format, 0);
        vectors.meaning = i ? GOBO_MEANING_VELOCITY : GOBO_MEANING_WORLD_NORMAL;
        OK(gobo_renderer_import(renderer, i ? "scene_velocity" : "scene_normal", &vectors, NULL,
                                NULL, &error));
    }
    /* Every device has one of the two. */
    VkFormatProperties has;
    vkGetPhysicalDeviceFormatProperties(own.physical, VK_FORMAT_D24_UNORM_S8_UINT, &has);
    depth.format =
        has.optimalTilingFeatures ? VK_FORMAT_D24_UNORM_S8_UINT : VK_FORMAT_D32_SFLOAT_S8_UINT;
    depth.image =
        program_add_image(&own, depth.format, VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT);
    depth.layout_before = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
    const VkImageSubresourceRange both = {VK_IMAGE_ASPECT_DEPTH_BIT | VK_IMAGE_ASPECT_STENCIL_BIT,
                                          0, 1, 0, 1};
    for (size_t i = 0; i < GOBO_COUNT(cases); i++) {
        depth.encoding = cases[i].encoding;
        OK(gobo_renderer_import(renderer, "scene_depth", &depth, NULL, NULL, &error));
        const gobo_camera_desc *camera = GOBO_DESC(
            gobo_camera_desc, .view = {1, [5] = 1, [10] = 1, [15] = 1},
            .projection = {1, [5] = -1, [10] = cases[i].scale,
                           cases[i].w_scale, [14] = cases[i].offset, 1 + cases[i].w_scale});
        VkCommandBuffer commands = program_begin(&own);
        program_change_layout(commands, depth.image, both.aspectMask, VK_IMAGE_LAYOUT_UNDEFINED,
                              depth.layout_before);
        vkCmdClearDepthStencilImage(commands, depth.image, depth.layout_before,
                                    &(VkClearDepthStencilValue){cases[i].depth}, 1, &both);
        VkFence fence;
        OK(gobo_renderer_record(renderer, GOBO_DESC(gobo_frame_desc, .camera = camera), commands,
                                &fence, &error));
        program_submit(&own, commands, fence);
        const uint8_t *texel = program_read_image(&own);
        CHECK_NEAR(texel[0], 4 * 20, 0);
        CHECK_NEAR(texel[1], 1 * 20, 0);
        CHECK_NEAR(texel[2], cases[i].far_plane * 20, 0);
    }
    CU_ASSERT(is_fused(renderer, "encode source"));
    gobo_renderer_destroy(renderer);
    program_close(&own);
}

static void a_frame_that_cannot_be_recorded_leaves_no_fence(void)
{
    program own;
    open_validated(&own);
    gobo_error error;
    gobo_vulkan_desc vulkan = lend(&own);
    gobo_renderer *renderer = make(&vulkan, &error);
    OK(renderer && gobo_graph_parse(renderer, PAINT, &error));
    VkCommandBuffer commands = program_begin(&own);
    VkFence fence;
    gobo_camera_desc camera = {sizeof camera, .view = {1, [5] = 1, [10] = 1, [15] = 1}};
    CU_ASSERT(!gobo_renderer_record(renderer, GOBO_DESC(gobo_frame_desc, .camera = &camera),
                                    commands, &fence, &error) &&
              !fence);
    CHECK_ERROR(&error, BAD_VALUE, "projection matrix has no inverse");

    gobo_vulkan_target image = image_of(&own, VK_IMAGE_LAYOUT_UNDEFINED);
    image.signal = own.drawn;
    CU_ASSERT(!gobo_renderer_record(renderer, GOBO_DESC(gobo_frame_desc, .target = &image),
                                    commands, &fence, &error) &&
              !fence);
    CHECK_ERROR(&error, BAD_VALUE, "semaphores");

    image.format = VK_FORMAT_D32_SFLOAT;
    image.flags = GOBO_IMPORT_OUTPUT;
    CU_ASSERT(!gobo_renderer_import(renderer, "depth", &image, NULL, NULL, &error));
    CHECK_ERROR(&error, WRONG_KIND, "import 'depth'");
    image.format = VK_FORMAT_BC1_RGB_UNORM_BLOCK;
    CU_ASSERT(!gobo_renderer_import(renderer, "depth", &image, NULL, NULL, &error));
    CHECK_ERROR(&error, UNSUPPORTED, "cannot be imported");
    gobo_renderer_destroy(renderer);
    program_close(&own);
}

static void the_documented_features_are_enough_and_needed(void)
{
    program own;
    open_validated(&own);
    gobo_error error;
    gobo_vulkan_desc vulkan = lend(&own);
    own.features.features.depthClamp = VK_FALSE;
    CU_ASSERT_PTR_NULL(make(&vulkan, &error));
    CHECK_CONTAINS(error.message, "depthClamp");
    own.features.features.depthClamp = VK_TRUE;

    gobo_renderer *renderer = make(&vulkan, &error);
    gobo_scene *scene = gobo_scene_demo(&error);
    OK(renderer && scene);
    gobo_renderer_set_scene(renderer, scene);
    gobo_scene_release(scene);
    OK(gobo_graph_load(renderer, "demo", &error) &&
       gobo_renderer_set_size(renderer, PROGRAM_WIDTH, PROGRAM_HEIGHT, &error));
    const uint8_t *pixels = draw_into(renderer, &own);
    int darkest = 255, brightest = 0;
    for (size_t i = 0; i < PROGRAM_WIDTH * PROGRAM_HEIGHT; i++) {
        darkest = pixels[4 * i] < darkest ? pixels[4 * i] : darkest;
        brightest = pixels[4 * i] > brightest ? pixels[4 * i] : brightest;
    }
    CU_ASSERT(brightest > darkest + 100);
    OK(gobo_renderer_finish(renderer, &error));
    gobo_renderer_destroy(renderer);
    program_close(&own);
}

static void a_scene_changes_in_every_frame(void)
{
    gobo_error error;
    gobo_renderer *renderer = make(NULL, &error);
    gobo_scene *scene = gobo_scene_create(&error);
    OK(renderer && scene);
    float corners[] = {-1, -1, 0, 1, -1, 0, 0, 1, 0};
    /* With no specular term, it is Lambert's: albedo x lux x cosine / pi. */
    gobo_scene_material paint = {sizeof paint, GOBO_SCENE_EXACT, .base_color = {1, 1, 1, 1},
                                 .roughness = 1, .ior = 1.5f};
    gobo_scene_light lamp = {sizeof lamp, GOBO_SCENE_DIRECTIONAL, .intensity = (float)M_PI};
    gobo_scene_id material = gobo_scene_add_material(scene, &paint, &error);
    gobo_scene_primitive shape = {sizeof shape, .vertex_count = 3, .material = material,
                                  .positions = corners};
    gobo_scene_id mesh = gobo_scene_add_mesh(scene, &shape, &error);
    gobo_scene_id light = gobo_scene_add_light(scene, &lamp, &error);
    gobo_scene_id node =
        gobo_scene_add_node(scene, GOBO_DESC(gobo_scene_node, .mesh = mesh), &error);
    gobo_scene_id sun =
        gobo_scene_add_node(scene, GOBO_DESC(gobo_scene_node, .light = light), &error);
    OK(material && mesh && light && node && sun);
    gobo_renderer_set_scene(renderer, scene);
    OK(gobo_graph_parse(renderer, DRAW, &error) && gobo_renderer_set_size(renderer, 9, 9, &error) &&
       gobo_renderer_set_environment(renderer, GOBO_ENVIRONMENT_NONE, NULL, &error) &&
       gobo_renderer_set_view(renderer, GOBO_DESC(gobo_view, .eye = {0, 0, 3}), &error));
    CHECK_NEAR(green_of(renderer), 1, 0.01);

    paint.base_color[1] = 0.5f;
    OK(gobo_scene_set_material(scene, material, &paint, &error));
    CHECK_NEAR(green_of(renderer), 0.5, 0.01);

    OK(gobo_scene_get_light(scene, light, &lamp, &error));
    lamp.intensity *= 4;
    OK(gobo_scene_set_light(scene, light, &lamp, &error));
    CHECK_NEAR(green_of(renderer), 2, 0.02);

    gobo_scene_transform aslant = gobo_scene_look_at((double[]){sqrt(3), 0, 1}, (double[3]){0});
    OK(gobo_scene_set_transform(scene, sun, &aslant, &error));
    CHECK_NEAR(green_of(renderer), 1, 0.01);

    OK(gobo_scene_set_transform(scene, node, &(gobo_scene_transform){.translation = {5}}, &error));
    CHECK_NEAR(green_of(renderer), 0, 0);

    for (size_t i = 0; i < GOBO_COUNT(corners); i += 3)
        corners[i] -= 5;
    OK(gobo_scene_set_primitive(scene, mesh, 0, &shape, &error));
    CHECK_NEAR(green_of(renderer), 1, 0.01);

    /* From 6 aside, the triangle is out of view until it is 20 times as large. */
    gobo_scene_camera lens = {sizeof lens, .name = "plan", .half_height = 1};
    gobo_scene_id camera = gobo_scene_add_camera(scene, &lens, &error);
    OK(camera &&
       gobo_scene_add_node(
           scene, GOBO_DESC(gobo_scene_node, .camera = camera, .transform.translation = {6, 0, 3}),
           &error) &&
       gobo_renderer_set_view(renderer, GOBO_DESC(gobo_view, .camera = "plan"), &error));
    CHECK_NEAR(green_of(renderer), 0, 0);
    const double larger[16] = {20, 0, 0, 0, 0, 20, 0, 0, 0, 0, 20, 0, 100, 0, 0, 1};
    OK(gobo_scene_set_matrix(scene, node, larger, &error));
    CHECK_NEAR(green_of(renderer), 1, 0.01);
    lens.near_plane = 4;
    lens.far_plane = 5;
    OK(gobo_scene_set_camera(scene, camera, &lens, &error));
    CHECK_NEAR(green_of(renderer), 0, 0);
    OK(gobo_renderer_set_view(renderer, GOBO_DESC(gobo_view, .eye = {0, 0, 3}), &error));
    CHECK_NEAR(green_of(renderer), 1, 0.01);

    OK(gobo_scene_remove_node(scene, node, &error));
    CHECK_NEAR(green_of(renderer), 0, 0);
    gobo_scene_release(scene);
    gobo_renderer_destroy(renderer);
}

typedef struct easel {
    int offset, right;
    gobo_error error;
} easel;

enum {
    STROKES = 20
};

static void *paint_alone(void *user)
{
    easel *self = user;
    gobo_renderer *renderer = gobo_renderer_create(NULL, &self->error);
    bool ok = renderer && gobo_graph_parse(renderer, PAINT, &self->error);
    for (int i = 0; ok && i < STROKES; i++) {
        char text[32];
        float color[4];
        snprintf(text, sizeof text, "0,%d,0", self->offset + i);
        ok = gobo_graph_set_param(renderer, "paint", "color", text, &self->error) &&
             gobo_renderer_set_size(renderer, 4 + (uint32_t)i, 4, &self->error) &&
             sample(renderer, color, &self->error);
        self->right += ok && color[1] == (float)(self->offset + i);
    }
    gobo_renderer_destroy(renderer);
    return NULL;
}

static void two_renderers_run_side_by_side(void)
{
    easel easels[2] = {{.offset = 0}, {.offset = 100}};
    pthread_t other;
    REQUIRE(pthread_create(&other, NULL, paint_alone, &easels[1]) == 0);
    paint_alone(&easels[0]);
    pthread_join(other, NULL);
    for (size_t i = 0; i < 2; i++)
        if (easels[i].right != STROKES)
            test_stop(easels[i].error.message, __FILE__, __LINE__);
}

static void it_prints_nothing_and_leaves_signals_alone(void)
{
    struct sigaction before[NSIG] = {0}, during[NSIG] = {0};
    for (int number = 1; number < SIGRTMIN; number++)
        sigaction(number, NULL, &before[number]);
    test_write_text("broken.so", "no library");
    int kept[] = {dup(STDOUT_FILENO), dup(STDERR_FILENO)};
    int printed = open("printed", O_CREAT | O_WRONLY, 0600);
    dup2(printed, STDOUT_FILENO);
    dup2(printed, STDERR_FILENO);

    gobo_error error, refusal = {""};
    float color[4];
    gobo_renderer *renderer =
        gobo_renderer_create(GOBO_DESC(gobo_renderer_desc, .flags = GOBO_RENDERER_WATCH,
                                       .plugin_folders = GOBO_NAMES(".")),
                             &error);
    bool ok = renderer && gobo_graph_parse(renderer, PAINT, &error) &&
              gobo_renderer_set_size(renderer, 2, 2, &error) && sample(renderer, color, &error) &&
              gobo_graph_connect(renderer, "paint", "target", "nothing", &error) &&
              !gobo_renderer_build(renderer, &refusal);
    for (int number = 1; number < SIGRTMIN; number++)
        sigaction(number, NULL, &during[number]);
    gobo_renderer_destroy(renderer);

    dup2(kept[0], STDOUT_FILENO);
    dup2(kept[1], STDERR_FILENO);
    OK(ok);
    CHECK_CONTAINS(refusal.message, "nothing");
    CU_ASSERT_EQUAL(lseek(printed, 0, SEEK_END), 0);
    for (int number = 1; number < SIGRTMIN; number++)
        CU_ASSERT(before[number].sa_handler == during[number].sa_handler);
}

TEST_MAIN(TEST(it_prints_nothing_and_leaves_signals_alone),
          TEST(draws_into_and_reads_from_the_programs_image),
          TEST(an_image_is_decoded_and_encoded_in_place),
          TEST(an_engine_gives_its_depth_normals_motion_and_camera),
          TEST(a_frame_that_cannot_be_recorded_leaves_no_fence),
          TEST(the_documented_features_are_enough_and_needed), TEST(a_scene_changes_in_every_frame),
          TEST(two_renderers_run_side_by_side))
