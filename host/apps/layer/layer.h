/* The Vulkan layer: it runs a graph on each image that a program presents, in place.
 *
 *   entry.c      what the loader calls, and the records of the program's objects
 *   instance.c   instances and surfaces      device.c, features.c   devices and queues
 *   swapchain.c  swapchains and presenting   screen.c, controls.c   a renderer for each swapchain
 *   input.c, x11.c, wayland.c   keys and the mouse
 *
 * Every Vulkan call goes to the next layer down, never through the loader. */
#ifndef GOBO_APPS_LAYER_LAYER_H
#define GOBO_APPS_LAYER_LAYER_H

#include "layer/graph.h"
#include "layer/input.h"

#include <vulkan/vk_layer.h>

#include <gobo/interop.h>

/* Once an instance exists, the loader answers the lowest layer with the topmost one's functions. So
 * all that the layer or a renderer calls are looked up while it is being made. */
/* clang-format off */
#define GOBO_LAYER_INSTANCE_FUNCTIONS(X) \
    X(vkCreateDebugUtilsMessengerEXT) \
    X(vkDestroyDebugUtilsMessengerEXT) \
    X(vkDestroyInstance) \
    X(vkDestroySurfaceKHR) \
    X(vkEnumerateDeviceExtensionProperties) \
    X(vkGetPhysicalDeviceFeatures2) \
    X(vkGetPhysicalDeviceFormatProperties) \
    X(vkGetPhysicalDeviceMemoryProperties) \
    X(vkGetPhysicalDeviceProperties) \
    X(vkGetPhysicalDeviceProperties2) \
    X(vkGetPhysicalDeviceQueueFamilyProperties) \
    X(vkGetPhysicalDeviceSurfaceCapabilitiesKHR)

#define GOBO_LAYER_DEVICE_FUNCTIONS(X) \
    X(vkAllocateCommandBuffers) \
    X(vkBeginCommandBuffer) \
    X(vkCreateCommandPool) \
    X(vkCreateSemaphore) \
    X(vkCreateSwapchainKHR) \
    X(vkDestroyCommandPool) \
    X(vkDestroyDevice) \
    X(vkDestroySemaphore) \
    X(vkDestroySwapchainKHR) \
    X(vkEndCommandBuffer) \
    X(vkGetDeviceQueue) \
    X(vkGetDeviceQueue2) \
    X(vkGetSwapchainImagesKHR) \
    X(vkQueuePresentKHR) \
    X(vkQueueSubmit)
/* clang-format on */
#define GOBO_LAYER_MEMBER(name) PFN_##name name;

/* ---- Records ---- */

enum {
    GOBO_LAYER_INSTANCE,
    GOBO_LAYER_DEVICE,
    GOBO_LAYER_QUEUE,
    GOBO_LAYER_SURFACE,
    GOBO_LAYER_SWAPCHAIN,
};

/* The start of what the layer knows of an object. */
typedef struct gobo_layer_record {
    uint32_t kind;
    const void *owner; /* the record of its instance or device; NULL for those themselves */
    uint64_t handle;
    struct gobo_layer_record *next;
} gobo_layer_record;

#define GOBO_LAYER_ANY 0 /* as a handle to find */

/* Any thread may call these. */
void gobo_layer_add(gobo_layer_record *record);
void *gobo_layer_find(uint32_t kind, const void *owner, uint64_t handle);
void *gobo_layer_take(uint32_t kind, const void *owner, uint64_t handle); /* finds and removes */

/* Shared by an instance and its physical devices, and by a device, its queues and its commands. */
static inline uint64_t gobo_layer_key(const void *dispatchable)
{
    return *(const uintptr_t *)dispatchable;
}

/* NULL if they are wrong, which has then been said. */
const gobo_options *gobo_layer_options(void);
/* Says that the program runs untouched, and why, unless that is what was last said. */
void gobo_layer_give_up(const gobo_error *why);

/* ---- Instances and surfaces ---- */

typedef struct gobo_layer_instance {
    gobo_layer_record record;
    VkInstance handle;
    bool raised; /* to Vulkan 1.3 */
    PFN_vkGetInstanceProcAddr next;
    GOBO_LAYER_INSTANCE_FUNCTIONS(GOBO_LAYER_MEMBER)
    PFN_vkVoidFunction create_xcb_surface, create_xlib_surface, create_wayland_surface;
} gobo_layer_instance;

typedef struct gobo_layer_surface {
    gobo_layer_record record;
    gobo_window_ids window;
    bool tried;
    gobo_layer_input *input; /* NULL: there is none, or no frame has asked for it */
} gobo_layer_surface;

typedef struct gobo_layer_hook {
    const char *name;
    PFN_vkVoidFunction function;
} gobo_layer_hook;

/* Each list ends with a NULL name. */
extern const gobo_layer_hook gobo_layer_instance_hooks[], gobo_layer_device_hooks[],
    gobo_layer_swapchain_hooks[];

VKAPI_ATTR VkResult VKAPI_CALL gobo_layer_create_instance(const VkInstanceCreateInfo *theirs,
                                                          const VkAllocationCallbacks *allocator,
                                                          VkInstance *handle);

/* ---- Devices ---- */

typedef struct gobo_layer_device {
    gobo_layer_record record;
    gobo_layer_instance *instance;
    VkPhysicalDevice physical;
    VkDevice handle;
    bool usable; /* it has what a renderer needs, which is in `features` */
    VkPhysicalDeviceFeatures2 features;
    VkPhysicalDeviceVulkan13Features features13;
    gobo_lock *lock;                   /* guards `screens`, and the `swapchain` of each */
    struct gobo_layer_screen *screens; /* they outlive swapchains, so that edits survive a resize */
    PFN_vkSetDeviceLoaderData adopt;
    PFN_vkGetDeviceProcAddr next;
    GOBO_LAYER_DEVICE_FUNCTIONS(GOBO_LAYER_MEMBER)
} gobo_layer_device;

typedef struct gobo_layer_queue {
    gobo_layer_record record;
    VkQueue handle;
    uint32_t family;
    bool can_draw; /* graphics and compute */
} gobo_layer_queue;

VKAPI_ATTR VkResult VKAPI_CALL gobo_layer_create_device(VkPhysicalDevice physical,
                                                        const VkDeviceCreateInfo *theirs,
                                                        const VkAllocationCallbacks *allocator,
                                                        VkDevice *handle);
/* The device, as a renderer borrows it. */
gobo_vulkan_desc gobo_layer_lend(const gobo_layer_device *device, const gobo_layer_queue *queue);
/* As vkAllocateCommandBuffers, which also makes them known to the layers below. */
VKAPI_ATTR VkResult VKAPI_CALL gobo_layer_allocate_commands(VkDevice handle,
                                                            const VkCommandBufferAllocateInfo *info,
                                                            VkCommandBuffer *commands);

/* features.c. What these add lives in `arena`; the program's own structs are never written. */

/* Adds what a renderer needs to `info`, and notes it in the device. */
bool gobo_layer_add_features(gobo_layer_device *device, VkDeviceCreateInfo *info, gobo_arena *arena,
                             gobo_error *error);
bool gobo_layer_has_extension(const char *const *names, uint32_t count, const char *name);
bool gobo_layer_add_extension(const char *const **names, uint32_t *count, const char *name,
                              gobo_arena *arena);
/* Takes the struct of that type out of a chain, if it can. */
void gobo_layer_unlink(const void **chain, VkStructureType type, gobo_arena *arena);

/* ---- Swapchains and screens ---- */

typedef struct gobo_layer_swapchain {
    gobo_layer_record record;
    gobo_layer_surface *surface; /* NULL: of a kind that has no input */
    gobo_vulkan_target image;    /* the one that is being presented */
    uint32_t image_count;
    VkImage *images;
    VkSemaphore *drawn;               /* for each image */
    struct gobo_layer_screen *screen; /* NULL once a newer swapchain has taken it */
} gobo_layer_swapchain;

enum {
    /* A renderer has two frames in flight while the next is begun. */
    GOBO_LAYER_COMMAND_BUFFERS = 3
};

typedef struct gobo_layer_screen {
    struct gobo_layer_screen *next;
    gobo_layer_device *device;
    gobo_layer_swapchain *swapchain; /* NULL: it is free */

    gobo_renderer *renderer; /* made by the first frame, which tells the queue */
    const gobo_layer_queue *queue;
    VkCommandPool pool;
    VkCommandBuffer commands[GOBO_LAYER_COMMAND_BUFFERS];
    uint64_t frames;
    double time, clock_ms; /* the effects' seconds, and when that was */
    bool loaded;           /* a graph has run */
    bool imported;         /* it runs on this swapchain */
    bool stuck;            /* it cannot, until the user or a new swapchain asks again */
    bool cut;

    bool effects, inspector, paused; /* as the user has set them */
    bool shows_source, has_overlay;  /* as the renderer has them */
    gobo_error notice;
    uint32_t notice_level;
    double notice_end_ms;
    char *saved_path; /* where the graph was last saved, or NULL */
} gobo_layer_screen;

/* Gives a swapchain the screen of the one that it replaces, or a free one, or a new one. */
bool gobo_screen_attach(gobo_layer_device *device, gobo_layer_swapchain *swapchain,
                        gobo_layer_swapchain *old);
/* Waits for its frames, and frees the screen for another swapchain. */
void gobo_screen_detach(gobo_layer_screen *screen);
void gobo_screen_destroy(gobo_layer_screen *screen);
/* Records a frame on the swapchain's `image`. Null if there is nothing to submit. */
VkCommandBuffer gobo_screen_record(gobo_layer_screen *screen, const gobo_layer_queue *queue,
                                   VkFence *fence);

/* controls.c */

/* Acts on the keys that switch the effects and the inspector, and passes on other input. */
void gobo_screen_take_input(gobo_layer_screen *screen);
/* Makes the renderer show what those switches say. */
void gobo_screen_follow_switches(gobo_layer_screen *screen);
/* Prints a message and shows it in the inspector, unless it is the one that was last shown. */
void gobo_screen_say(gobo_layer_screen *screen, uint32_t level, const gobo_error *message);

#endif
