/* The scene outputs that glTF materials give, made without shading a hidden pixel: a raster pass
 * keeps only depth and the nearest triangle, and a compute pass reads that one's material (Burns
 * and Hunt, "The Visibility Buffer: A Cache-Friendly Approach to Deferred Shading", 2013). */
#ifndef VISIBILITY_H
#define VISIBILITY_H

#include <gobo/ext/scene.h>

/* The slots of surfaces.comp. */
enum {
    SURFACE_NORMAL,
    SURFACE_ALBEDO,
    SURFACE_MATERIAL,
    SURFACE_EMISSIVE,
    SURFACE_VELOCITY,
    SURFACE_ID, /* R32UI. It holds the triangles until the objects' ids take their place */
    SURFACE_TEXTURES
};

typedef struct visibility {
    gobo_resource objects, camera, depth;
    /* Of the depth's size, in formats with GOBO_CAN_STORE. They get zeros where nothing is drawn.
     * Each but the normals may be 0. */
    gobo_resource textures[SURFACE_TEXTURES];

    const gobo_scene_api *scene;
    gobo_drawing drawing;
} visibility;

/* [record] Whether the device and the list allow it. */
bool visibility_is_possible(gobo_task *task, gobo_resource objects);
/* [record] Adds both passes for the solid objects. `self` must last as the build does. */
void visibility_record(gobo_task *task, visibility *self);

#endif
