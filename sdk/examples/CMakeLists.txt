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

find_path(VULKAN_HEADERS vulkan/vulkan_core.h HINTS $ENV{VULKAN_SDK}/include)
if(VULKAN_HEADERS)
    gobo_add_plugin(mirror SOURCES mirror/mirror.c)
    target_include_directories(mirror SYSTEM PRIVATE ${VULKAN_HEADERS})
    gobo_add_plugin_test(mirror)
else()
    message(NOTICE "Skipping the raw Vulkan example: Vulkan's headers were not found")
endif()

find_program(RUSTC rustc)
if(RUSTC)
    set(folder ${CMAKE_CURRENT_SOURCE_DIR}/posterize)
    set(spirv ${CMAKE_CURRENT_BINARY_DIR}/posterize.spv)
    set(library ${CMAKE_CURRENT_BINARY_DIR}/posterize${CMAKE_SHARED_MODULE_SUFFIX})
    add_custom_command(OUTPUT ${library}
        COMMAND ${GOBO_GLSLC} --target-env=vulkan1.2 -O -I ${GOBO_SHADER_LIBRARY} -o ${spirv}
                ${folder}/posterize.comp
        COMMAND ${CMAKE_COMMAND} -E env POSTERIZE_SPIRV=${spirv}
                ${RUSTC} --edition 2021 --crate-type cdylib -O -C panic=abort -C strip=debuginfo
                -o ${library} ${folder}/posterize.rs
        DEPENDS ${folder}/posterize.rs ${folder}/gobo.rs ${folder}/posterize.comp VERBATIM)
    add_custom_target(posterize ALL DEPENDS ${library})
    add_test(NAME check_posterize COMMAND Gobo::cli check ${library})
else()
    message(NOTICE "Skipping the Rust example: rustc was not found")
endif()
