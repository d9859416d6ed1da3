# Device features are known by Vulkan's names, so the table of them comes from Vulkan's header.
file(READ ${GOBO_VULKAN_DIR}/vulkan/vulkan_core.h header)
set(rows "")
foreach(pair "Features:v10.features" "Vulkan11Features:v11" "Vulkan12Features:v12"
             "Vulkan13Features:v13")
    string(REPLACE ":" ";" pair ${pair})
    list(GET pair 0 type)
    list(GET pair 1 member)
    string(REGEX MATCH "typedef struct VkPhysicalDevice${type} {[^}]*}" body "${header}")
    string(REGEX MATCHALL "VkBool32 +[A-Za-z0-9_]+" names "${body}")
    list(TRANSFORM names REPLACE "VkBool32 +(.*)" "FEATURE(${member}, \\1)\n")
    string(APPEND rows ${names})
endforeach()
file(CONFIGURE OUTPUT features.inc CONTENT "${rows}")

gobo_host_part(vulkan ${GOBO_VOLK_DIR}/volk.c)
target_include_directories(gobo_vulkan PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
set_source_files_properties(${GOBO_VOLK_DIR}/volk.c PROPERTIES COMPILE_OPTIONS -w)

file(GLOB_RECURSE shaders CONFIGURE_DEPENDS *.comp *.vert *.frag)
gobo_add_shaders(gobo_vulkan ${shaders})
