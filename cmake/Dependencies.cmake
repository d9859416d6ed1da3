# Libraries that more than one folder needs. A folder finds its own in its CMakeLists.txt.
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)

find_path(GOBO_CGLM_DIR cglm/cglm.h REQUIRED)
find_path(GOBO_VULKAN_DIR vulkan/vulkan_core.h HINTS $ENV{VULKAN_SDK}/include REQUIRED)
find_path(GOBO_VOLK_DIR volk.c HINTS $ENV{VULKAN_SDK}/include PATH_SUFFIXES volk Volk REQUIRED)

add_library(gobo_math INTERFACE)
target_include_directories(gobo_math SYSTEM INTERFACE ${GOBO_CGLM_DIR})
# Matrices live in plugin blocks and GPU structs that make no promise of SIMD alignment.
target_compile_definitions(gobo_math INTERFACE CGLM_ALL_UNALIGNED)
target_link_libraries(gobo_math INTERFACE $<$<NOT:$<BOOL:${MSVC}>>:m>)

add_library(gobo_vulkan_headers INTERFACE)
target_include_directories(gobo_vulkan_headers SYSTEM INTERFACE ${GOBO_VULKAN_DIR} ${GOBO_VOLK_DIR})
target_compile_definitions(gobo_vulkan_headers INTERFACE VK_NO_PROTOTYPES)

# gobo_use_library(TARGET HEADER LIBRARY): links a library that must be installed.
function(gobo_use_library target header library)
    find_path(GOBO_${library}_DIR ${header} REQUIRED)
    find_library(GOBO_${library}_LIBRARY ${library} REQUIRED)
    target_include_directories(${target} SYSTEM PRIVATE ${GOBO_${library}_DIR})
    target_link_libraries(${target} PUBLIC ${GOBO_${library}_LIBRARY})
endfunction()

# Adds every folder below the current one that has a CMakeLists.txt.
function(gobo_add_subdirectories)
    file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
    foreach(list IN LISTS lists)
        get_filename_component(folder ${list} DIRECTORY)
        add_subdirectory(${folder})
    endforeach()
endfunction()
