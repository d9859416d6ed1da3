# Builds against an installed Gobo:  cmake -B build -DCMAKE_PREFIX_PATH=PREFIX
cmake_minimum_required(VERSION 3.21)
project(GoboExamples LANGUAGES C)
find_package(Gobo 1 REQUIRED)
enable_testing()

gobo_add_plugin(haze SOURCES haze/haze.c SHADERS haze/haze.comp)
gobo_add_plugin_test(haze)

gobo_add_plugin(glow SOURCES glow/glow.c)
gobo_add_plugin_test(glow)

gobo_add_plugin(trails SOURCES trails/trails.c SHADERS trails/trails.comp)
gobo_add_plugin_test(trails)

gobo_add_plugin(contours SOURCES contours/contours.c SHADERS contours/clay.frag contours/lines.comp)
gobo_add_plugin_test(contours --graph ${CMAKE_CURRENT_SOURCE_DIR}/contours/contours.json)

gobo_add_plugin(wind SOURCES wind/wind.c SHADERS wind/wind.vert)
gobo_add_plugin_test(wind)

gobo_add_plugin(planar_mirror SOURCES planar_mirror/planar_mirror.c
    SHADERS planar_mirror/planar_mirror.vert planar_mirror/planar_mirror.frag)
gobo_add_plugin_test(planar_mirror)

gobo_add_plugin(size_cull SOURCES size_cull/size_cull.c SHADERS size_cull/size_cull.comp)
gobo_add_plugin_test(size_cull)

add_subdirectory(paper)

gobo_add_plugin(fringe SOURCES fringe/fringe.c SHADERS fringe/fringe.comp.hlsl)
gobo_add_plugin_test(fringe)

find_path(VULKAN_HEADERS vulkan/vulkan_core.h HINTS $ENV{VULKAN_SDK}/include)
if(VULKAN_HEADERS)
    gobo_add_plugin(mirror SOURCES mirror/mirror.c)
    target_include_directories(mirror SYSTEM PRIVATE ${VULKAN_HEADERS})
    gobo_add_plugin_test(mirror)
else()
    message(NOTICE "Skipping the raw Vulkan example: Vulkan's headers were not found")
endif()

find_program(GOBO_CARGO cargo)
if(GOBO_CARGO)
    gobo_add_plugin(posterize CARGO posterize/Cargo.toml SHADERS posterize/posterize.comp)
    gobo_add_plugin_test(posterize)
else()
    message(NOTICE "Skipping the Rust example: cargo was not found")
endif()
