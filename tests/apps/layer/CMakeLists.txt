if(NOT TARGET VkLayer_gobo)
    return()
endif()
find_package(Vulkan REQUIRED)

# The mock display and its manifest lie beside the programs, where bench_layer finds them.
add_library(mock_display MODULE mock_display.c)
target_link_libraries(mock_display PRIVATE gobo_vulkan_headers)
set_target_properties(mock_display PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
configure_file(mock_display.json ${PROJECT_BINARY_DIR}/bin/mock_display.json COPYONLY)

add_executable(layer_presenter presenter.c)
target_compile_definitions(layer_presenter PRIVATE _GNU_SOURCE)
target_link_libraries(layer_presenter PRIVATE Vulkan::Vulkan)
add_dependencies(layer_presenter mock_display)

add_executable(layer_grab grab.c)
target_link_libraries(layer_grab PRIVATE xcb)

configure_file(bench_layer.sh ${PROJECT_BINARY_DIR}/bin/bench_layer COPYONLY)
add_custom_target(bench_layer)
add_dependencies(bench_layer layer_presenter gobo_cli plugins)

gobo_add_tests()
