cmake_minimum_required(VERSION 3.21)
project(Gobo VERSION 1.0.0 LANGUAGES C CXX
        DESCRIPTION "A Vulkan renderer whose every task is a plugin")

option(GOBO_WERROR "Treat warnings as errors" OFF)
option(GOBO_TESTS "Build the tests" ON)
set(GOBO_SANITIZE "" CACHE STRING "Sanitizers to build with, as in -fsanitize=")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

include(cmake/Compiler.cmake)
include(cmake/Dependencies.cmake)

add_subdirectory(sdk)
add_subdirectory(host)
add_subdirectory(plugins)
include(cmake/Install.cmake)
if(GOBO_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
