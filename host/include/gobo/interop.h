/* Where a renderer meets a program's own Vulkan: its window, its device, its images.
 * Include a Vulkan header first. */
#ifndef GOBO_INTEROP_H
#define GOBO_INTEROP_H

#include <gobo/renderer.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gobo_vulkan_desc {
    uint32_t size;
    uint32_t queue_family; /* of `queue` */

    /* A window: the instance extensions that it needs, ending with NULL, and a function that
     * makes its surface, as glfwCreateWindowSurface does. The renderer destroys the surface.
     * Keep gobo_renderer_set_size at the window's size in pixels. */
    const char *const *instance_extensions;
    VkResult (*create_surface)(void *user, VkInstance instance, VkSurfaceKHR *surface);
    void *user;

    /* The program's own device, which must outlive the renderer. It needs Vulkan 1.3,
     * VK_KHR_push_descriptor and the features in docs/embedding.md. `features` is the chain that
     * it was created with. `queue` does graphics and compute, and the renderer uses it only during
     * calls on its render thread. */
    PFN_vkGetInstanceProcAddr get_instance_proc_addr;
    VkInstance instance;
    VkPhysicalDevice physical_device;
    VkDevice device;
    VkQueue queue;
    const VkPhysicalDeviceFeatures2 *features;
    const char *const *device_extensions; /* that `device` was created with; ends with NULL */
} gobo_vulkan_desc;

/* Describes the renderer's device as a program would its own, so that the program or further
 * renderers can work on it for as long as this renderer lasts. Of a device that is the program's,
 * `features` and `device_extensions` are the pointers that it gave. All of them then share one
 * queue, so their calls must not overlap. The caller sets vulkan->size. */
GOBO_API void gobo_renderer_vulkan(const gobo_renderer *renderer, gobo_vulkan_desc *vulkan);

/* How the values of an imported image differ from those that tasks work with. */
enum {
    GOBO_ENCODING_PLAIN,         /* they are what sampling its format gives */
    GOBO_ENCODING_SRGB,          /* sRGB-encoded, whether or not its format says so */
    GOBO_ENCODING_PQ,            /* HDR10: BT.2020 and ST 2084. Tasks get 1 for 203 nits */
    GOBO_ENCODING_FORWARD_DEPTH, /* 0 at the near plane, and 1 at the far one */
};

/* Flags of an imported image. */
enum {
    GOBO_IMPORT_OPAQUE = 1 << 0, /* its alpha means nothing, and counts as 1 */
    /* Each frame ends by writing the graph's output to it, in its encoding and scaled to fill it.
     * The graph can read it first. It needs TRANSFER_DST usage. */
    GOBO_IMPORT_OUTPUT = 1 << 1,
    /* It has STORAGE usage, which saves a copy when the output is written to it. */
    GOBO_IMPORT_STORAGE = 1 << 2,
};

/* A 2D image of the program's. Keep it until the frames that used it have finished. */
typedef struct gobo_vulkan_target {
    uint32_t size;
    uint32_t format; /* a VkFormat that gobo/format.h has; docs/embedding.md has more for imports */
    VkImage image;
    uint32_t width, height;
    uint32_t layout_before, layout_after; /* VkImageLayout */
    VkSemaphore wait, signal;             /* binary; optional. Of a frame's target only */

    /* Of an import's `first` only. */
    /* A GOBO_MEANING_* of gobo/format.h. NULL: screen depth for a depth format, colour for an
     * image with an encoding or flags, and otherwise none. */
    const char *meaning;
    uint32_t encoding, flags;
} gobo_vulkan_target;

/* As a frame's target, an image needs TRANSFER_DST usage, and the picture is scaled to fill it.
 * Formats of 8 bits get sRGB-encoded values, and all others linear ones. */

/* Imports the program's image as the graph texture `name`. `get` runs in each frame; the format
 * and size that it gives must stay those of `first`. The image needs the usage for whatever the
 * graph does with it, and is never cleared, aliased or freed. If it has to be decoded, tasks get a
 * copy, and SAMPLED usage is enough. Keep each image that `get` gives until the import is replaced
 * or removed, and the frames before that have finished. A NULL `get` always gives `first`. */
GOBO_API bool gobo_renderer_import(gobo_renderer *renderer, const char *name,
                                   const gobo_vulkan_target *first,
                                   void (*get)(void *user, gobo_vulkan_target *image), void *user,
                                   gobo_error *error);

/* As gobo_renderer_render, but records the frame into the program's primary command buffer, which
 * must be outside a render pass, and submits nothing. The frame waits for all commands before it.
 * It leaves no pipeline, descriptor or dynamic state bound that the program can rely on.
 *
 * Unless `*fence` is null, the frame has been recorded, even if a task failed and this is false.
 * Submit the commands once, to the renderer's queue, and pass `*fence` to that submission or to a
 * later one. The renderer owns the fence, and waits for it in gobo_renderer_finish and before the
 * frame after next. Submit frames in the order in which they were recorded. */
GOBO_API bool gobo_renderer_record(gobo_renderer *renderer, const gobo_frame_desc *frame,
                                   VkCommandBuffer commands, VkFence *fence, gobo_error *error);

/* Whether the window waits for the display's refresh, as it does at first. */
GOBO_API void gobo_renderer_set_vsync(gobo_renderer *renderer, bool vsync);

#ifdef __cplusplus
}
#endif
#endif
