/* KHR_draco_mesh_compression's decoder, behind a C face. */
#ifndef GOBO_SCENE_GLTF_DRACO_H
#define GOBO_SCENE_GLTF_DRACO_H

#include <gobo/common.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gltf_draco gltf_draco;

/* Tightly packed, and valid as long as their mesh. */
typedef struct gltf_draco_array {
    const void *data;
    uint32_t count, width;
    uint32_t type; /* a glTF component type, or 0 if there is none such */
} gltf_draco_array;

/* NULL, and why, if the data is damaged. */
gltf_draco *gltf_draco_decode(const void *bytes, size_t size, gobo_error *error);
void gltf_draco_free(gltf_draco *draco); /* accepts NULL */
gltf_draco_array gltf_draco_indices(const gltf_draco *draco);
/* All zero if there is no attribute with that id. */
gltf_draco_array gltf_draco_attribute(const gltf_draco *draco, uint32_t id);

#ifdef __cplusplus
}
#endif
#endif
