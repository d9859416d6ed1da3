# Versions of marker.c. This is also a project of its own, which builds them against an install.
if(NOT COMMAND gobo_add_plugin)
    cmake_minimum_required(VERSION 3.21)
    project(markers LANGUAGES C)
    find_package(Gobo 1 REQUIRED)
endif()

foreach(version 1 2 3)
    gobo_add_plugin(marker_${version} SOURCES marker.c SHADERS marker.comp
        DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    target_compile_definitions(marker_${version} PRIVATE MARKER_VERSION=${version})
endforeach()
target_compile_definitions(marker_3 PRIVATE MARKER_CRASHES)
