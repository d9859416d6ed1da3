# Device features and extensions are known by Vulkan's names, so their tables come from its registry.
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
find_file(GOBO_VULKAN_REGISTRY share/vulkan/registry/vk.xml
    HINTS ${GOBO_VULKAN_DIR}/.. $ENV{VULKAN_SDK} /usr NO_CMAKE_FIND_ROOT_PATH REQUIRED)
set(script ${CMAKE_CURRENT_SOURCE_DIR}/device/feature_tables.py)
add_custom_command(OUTPUT features.inc DEPENDS ${script} ${GOBO_VULKAN_REGISTRY} VERBATIM
    COMMAND Python3::Interpreter ${script} ${GOBO_VULKAN_REGISTRY} features.inc)

gobo_host_part(vulkan ${GOBO_VOLK_DIR}/volk.c features.inc)
target_include_directories(gobo_vulkan PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
set_source_files_properties(${GOBO_VOLK_DIR}/volk.c PROPERTIES COMPILE_OPTIONS -w)

# What is learnt of a shader is kept between runs, for as long as the code that learns it is the same.
foreach(file device/spirv.c device/spirv.h)
    file(SHA1 ${CMAKE_CURRENT_SOURCE_DIR}/${file} hash)
    string(APPEND reflection_version ${hash})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
endforeach()
set_source_files_properties(device/cache.c PROPERTIES
    COMPILE_DEFINITIONS GOBO_REFLECTION_VERSION="${reflection_version}")

find_path(GOBO_SPIRV_CROSS_DIR spirv_cross/spirv_cross_c.h HINTS $ENV{VULKAN_SDK}/include REQUIRED)
find_path(GOBO_SPIRV_TOOLS_DIR spirv-tools/libspirv.h HINTS $ENV{VULKAN_SDK}/include REQUIRED)
target_include_directories(gobo_vulkan SYSTEM PRIVATE ${GOBO_SPIRV_CROSS_DIR} ${GOBO_SPIRV_TOOLS_DIR})
set(libraries SPIRV-Tools spirv-cross-c-shared)
if(WIN32)
    set(libraries SPIRV-Tools spirv-cross-c spirv-cross-core)
endif()
foreach(name IN LISTS libraries)
    find_library(GOBO_LIBRARY_${name} ${name} HINTS $ENV{VULKAN_SDK}/lib REQUIRED)
    add_library(gobo_${name} STATIC IMPORTED GLOBAL)
    set_target_properties(gobo_${name} PROPERTIES IMPORTED_LOCATION ${GOBO_LIBRARY_${name}}
        IMPORTED_LINK_INTERFACE_LANGUAGES CXX)
    target_link_libraries(gobo_vulkan PUBLIC gobo_${name})
endforeach()

file(GLOB_RECURSE shaders CONFIGURE_DEPENDS *.comp *.vert *.frag)
gobo_add_shaders(gobo_vulkan ${shaders})
