/* Stands in for draco.cpp in a build without the library. */
#include "scene/gltf/draco.h"

#include "base/error.h"

#if !GOBO_HAS_DRACO
gltf_draco *gltf_draco_decode(const void *bytes, size_t size, gobo_error *error)
{
    (void)bytes, (void)size;
    gobo_error_format(error, "Gobo was built without Draco");
    return NULL;
}

void gltf_draco_free(gltf_draco *draco)
{
    (void)draco;
}

gltf_draco_array gltf_draco_indices(const gltf_draco *draco)
{
    return gltf_draco_attribute(draco, 0);
}

gltf_draco_array gltf_draco_attribute(const gltf_draco *draco, uint32_t id)
{
    (void)draco, (void)id;
    return (gltf_draco_array){0};
}
#endif
