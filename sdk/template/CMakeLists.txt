cmake_minimum_required(VERSION 3.21)
set(CMAKE_BUILD_TYPE Debug CACHE STRING "Debug, Release, RelWithDebInfo or MinSizeRel")
project(my_effect LANGUAGES C)

# For another Gobo than the one that made this project, set CMAKE_PREFIX_PATH.
find_package(Gobo 1 REQUIRED HINTS [==[@GOBO_PREFIX@]==])

gobo_add_plugin(plugin OUTPUT_NAME my_effect SOURCES my_effect.c SHADERS effect.comp)

enable_testing()
gobo_add_plugin_test(plugin)
