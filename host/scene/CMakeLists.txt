gobo_host_part(scene)

include(${PROJECT_SOURCE_DIR}/cmake/OptionalLibrary.cmake)
gobo_optional_library(gobo_scene MESHOPT meshoptimizer.h meshoptimizer
    "EXT_meshopt_compression cannot be read")
gobo_optional_library(gobo_scene DRACO draco/compression/decode.h draco
    "KHR_draco_mesh_compression cannot be read")
if(GOBO_HAS_DRACO)
    target_sources(gobo_scene PRIVATE gltf/draco.cpp)
endif()
