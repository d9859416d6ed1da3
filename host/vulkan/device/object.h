/* Textures and buffers: counted, and destroyed once the GPU is done with them. */
#ifndef GOBO_VULKAN_DEVICE_OBJECT_H
#define GOBO_VULKAN_DEVICE_OBJECT_H

#include "vulkan/device/memory.h"

/* The most that a device may ask of the address of an acceleration structure, of its scratch memory
 * or of a shader binding table. */
#define GOBO_RAY_ALIGNMENT 256

typedef struct gobo_object_desc {
    const char *name;
    gobo_format format;                                   /* 0: a buffer */
    uint32_t shape, width, height, layers, mips, samples; /* the last three: 0 is 1 */
    VkImageUsageFlags usage;                              /* 0: all that the format allows */
    uint64_t bytes;                                       /* a buffer has every usage */
    gobo_memory_use memory;
    VkFormat view_format; /* of a borrowed image, if `format` only stands in for it */
    bool opaque;          /* its views, which can then only be sampled, give an alpha of 1 */
    bool unbound;         /* the caller gives it memory with gobo_object_bind */
} gobo_object_desc;

typedef struct gobo_view_key {
    uint16_t type; /* VkImageViewType */
    uint16_t aspects;
    uint16_t mip, mips, layer, layers;
} gobo_view_key;

typedef struct gobo_object {
    gobo_device *device;
    gobo_object_desc desc; /* without the name */
    VkImage image;
    VkBuffer buffer;
    gobo_allocation allocation;
    bool borrowed; /* the image is the program's */

    atomic_uint references;
    _Atomic(struct gobo_cached_view *) views;
    struct gobo_object *next; /* in the device's `unfilled` or `released` */
    uint64_t last_frame;      /* once released: the last that can have used it */
    struct gobo_object *staging;
    float clear[4];
} gobo_object;

/* Its contents and layout are undefined. */
gobo_object *gobo_object_create(gobo_device *device, const gobo_object_desc *desc,
                                gobo_error *error);
gobo_object *gobo_object_borrow(gobo_device *device, VkImage image, const gobo_object_desc *desc,
                                gobo_error *error);
gobo_object *gobo_object_retain(gobo_object *object); /* accepts NULL */
/* Accepts NULL. Frames up to the one being recorded can go on using it. */
void gobo_object_release(gobo_object *object);
/* For one that nothing else refers to, and that no frame in flight uses. Accepts NULL. */
void gobo_object_destroy(gobo_object *object);
/* Render thread: destroys released objects that the frames up to `completed` were last to use. */
void gobo_objects_collect(gobo_device *device, uint64_t completed);

void gobo_object_needs(const gobo_object *object, VkMemoryRequirements *needs);
bool gobo_object_bind(gobo_object *object, VkDeviceMemory memory, VkDeviceSize offset,
                      gobo_error *error);

/* 0 for a null buffer, or on a device without bufferDeviceAddress. */
VkDeviceAddress gobo_buffer_address(const gobo_device *device, VkBuffer buffer);

/* Made once, and kept with the object. Null on failure. */
VkImageView gobo_object_view(gobo_object *object, gobo_view_key key, gobo_error *error);
VkImageAspectFlags gobo_object_aspects(const gobo_object *object);
/* The layout in which a texture is sampled, and which a filled one has between frames. */
VkImageLayout gobo_object_read_layout(const gobo_object *object);
/* The image's array layers: 1 for a 3D texture. */
uint32_t gobo_object_array_layers(const gobo_object *object);

/* ---- First contents (fill.c) ---- */

/* Has the next frame start by filling a new object with a copy of `data`, each mip's layers tightly
 * packed, or if that is NULL with `clear`; a buffer with zeros. */
bool gobo_object_fill(gobo_object *object, const void *data, const float clear[4],
                      gobo_error *error);
/* Render thread. Records the waiting fills, and returns them for gobo_fills_end. The frame's
 * opening barrier must follow. */
gobo_object *gobo_fills_record(gobo_device *device, VkCommandBuffer commands);
/* Before `submitted` advances. Fills that were not submitted wait again. */
void gobo_fills_end(gobo_device *device, gobo_object *fills, bool submitted);

/* Sets part of a texture that is in TRANSFER_DST_OPTIMAL, or all of a buffer. */
void gobo_object_clear(gobo_object *object, VkCommandBuffer commands,
                       const VkImageSubresourceRange *range, const float value[4]);
VkClearValue gobo_clear_value(gobo_format format, const float value[4]);

#endif
