/* The scene outputs that glTF materials give, made without shading a hidden pixel: a raster pass
 * keeps only depth and the nearest triangle, and a compute pass reads that one's material.
 * Draft: it can change in a later version, under a new id. */
#ifndef GOBO_EXT_SURFACES_H
#define GOBO_EXT_SURFACES_H

#include <gobo/plugin.h>

#define GOBO_EXT_SURFACES "gobo.surfaces/draft1"

typedef struct gobo_surfaces_desc {
    uint32_t size;
    uint32_t reserved;
    gobo_resource objects; /* its solid ones are drawn */
    gobo_resource camera;
    gobo_resource depth; /* to test and write; with one sample */
    /* Textures of the depth's size, in formats with GOBO_CAN_STORE. They get zeros where nothing is
     * drawn. Each but `normal` may be 0. */
    gobo_resource normal, albedo, material, emissive, velocity;
    gobo_resource id; /* R32UI */
} gobo_surfaces_desc;

/* How add_surfaces compares with a drawing. */
enum {
    GOBO_SURFACES_IMPOSSIBLE, /* for the device, the scene's size, or lines, points or meshes */
    GOBO_SURFACES_SLOWER,
    GOBO_SURFACES_FASTER,
};

typedef struct gobo_surfaces_api {
    uint32_t size;
    uint32_t reserved;
    /* [record] A GOBO_SURFACES_* for a list. */
    uint32_t (*rate_surfaces)(gobo_task *task, gobo_resource objects);
    /* [record] Adds passes that the host executes. */
    void (*add_surfaces)(gobo_task *task, const gobo_surfaces_desc *desc);
} gobo_surfaces_api;

#endif
