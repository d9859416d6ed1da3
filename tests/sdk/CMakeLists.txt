if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
    return()
endif()

# The examples and templates are tested as an install builds them. This holds them to the tree's warnings.
set(sdk ${PROJECT_SOURCE_DIR}/sdk)
file(GLOB example_sources CONFIGURE_DEPENDS ${sdk}/*/*/*.c ${sdk}/*/*/*.cpp)
file(GLOB example_shaders CONFIGURE_DEPENDS
    ${sdk}/*/*/*.comp ${sdk}/*/*/*.frag ${sdk}/*/*/*.vert ${sdk}/*/*/*.hlsl)
list(FILTER example_shaders EXCLUDE REGEX /examples/shaders/) # effect files, which the host compiles
add_library(sdk_examples OBJECT ${example_sources})
set_target_properties(sdk_examples PROPERTIES CXX_STANDARD 20)
gobo_add_shaders(sdk_examples ${example_shaders})
target_link_libraries(sdk_examples PRIVATE Gobo::sdk)
target_include_directories(sdk_examples SYSTEM PRIVATE ${GOBO_VULKAN_DIR})

gobo_add_tests()
gobo_add_subdirectories()
