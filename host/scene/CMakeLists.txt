gobo_host_part(scene gltf/draco.cpp)
gobo_use_library(gobo_scene meshoptimizer.h meshoptimizer)
gobo_use_library(gobo_scene draco/compression/decode.h draco)
