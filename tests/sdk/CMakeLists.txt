if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
    return()
endif()

# The examples are tested as an install builds them. This holds them to the tree's warnings.
file(GLOB example_sources ${PROJECT_SOURCE_DIR}/sdk/examples/*/*.c)
file(GLOB example_shaders
    ${PROJECT_SOURCE_DIR}/sdk/examples/*/*.comp ${PROJECT_SOURCE_DIR}/sdk/examples/*/*.frag
    ${PROJECT_SOURCE_DIR}/sdk/examples/*/*.vert)
add_library(sdk_examples OBJECT ${example_sources})
gobo_add_shaders(sdk_examples ${example_shaders})
target_link_libraries(sdk_examples PRIVATE Gobo::sdk)
target_include_directories(sdk_examples SYSTEM PRIVATE ${GOBO_VULKAN_DIR})

gobo_add_tests()
gobo_add_subdirectories()
