# glslang's own CMake package names programs that Debian ships apart, so its libraries are found one
# by one. Newer versions have merged some of them, and one built without its optimiser lacks others.
find_path(GOBO_GLSLANG_DIR glslang/Public/ShaderLang.h HINTS $ENV{VULKAN_SDK}/include REQUIRED)
find_path(GOBO_XXHASH_DIR xxhash.h REQUIRED)
gobo_bundle_plugin(formats/glsl)
target_include_directories(glsl SYSTEM PRIVATE ${GOBO_GLSLANG_DIR} ${GOBO_XXHASH_DIR})
foreach(name SPIRV glslang MachineIndependent GenericCodeGen OGLCompiler OSDependent
        glslang-default-resource-limits SPIRV-Tools-opt SPIRV-Tools)
    find_library(GOBO_LIBRARY_${name} ${name} HINTS $ENV{VULKAN_SDK}/lib)
    if(GOBO_LIBRARY_${name})
        target_link_libraries(glsl PRIVATE ${GOBO_LIBRARY_${name}})
    endif()
endforeach()
target_link_libraries(glsl PRIVATE Threads::Threads)
# glslang is built without type information, which UBSan's check of virtual calls would need.
if(GOBO_SANITIZE)
    target_compile_options(glsl PRIVATE -fno-sanitize=vptr)
endif()
