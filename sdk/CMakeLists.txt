add_library(gobo_sdk INTERFACE)
add_library(Gobo::sdk ALIAS gobo_sdk)
target_include_directories(gobo_sdk INTERFACE
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)

set(GOBO_SHADER_LIBRARY ${PROJECT_SOURCE_DIR}/shaders/lib CACHE INTERNAL "")
include(cmake/GoboPlugin.cmake)
