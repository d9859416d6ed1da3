add_library(graph_test_support STATIC lab.c plan_builder.c plan_check_hazards.c plan_check_results.c)
gobo_add_shaders(graph_test_support
    shaders/lab_sum.comp shaders/lab_sum.vert shaders/lab_sum.frag shaders/lab_pair.frag)
target_link_libraries(graph_test_support PUBLIC test_support)
gobo_add_tests(graph_test_support)

gobo_add_shaders(test_fusion shaders/fuse_pixel.comp shaders/fuse_tile.comp shaders/fuse_pairs.comp)
gobo_add_shaders(test_graph_mistakes shaders/chain_link.comp)
gobo_add_shaders(test_graph_wiring shaders/lab_global.comp)
gobo_add_shaders(test_graph_outputs shaders/lab_spare.frag)
set(spare ${CMAKE_CURRENT_SOURCE_DIR}/shaders/lab_spare.frag)
set(old_spare ${CMAKE_CURRENT_BINARY_DIR}/test_graph_outputs.shaders/lab_spare_1_0.inc)
add_custom_command(OUTPUT ${old_spare} DEPENDS ${spare} VERBATIM
    COMMAND ${GOBO_GLSLC} --target-env=vulkan1.0 -mfmt=num -o ${old_spare} ${spare})
target_sources(test_graph_outputs PRIVATE ${old_spare})
target_link_options(test_graph_steady PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc)

add_executable(bench_compile bench_compile.c)
target_link_libraries(bench_compile PRIVATE graph_test_support)

set(chain_folder ${CMAKE_CURRENT_BINARY_DIR}/plugins)
gobo_add_plugin(chain SOURCES chain_plugin.c SHADERS shaders/chain_link.comp DIRECTORY ${chain_folder})
add_executable(bench_chain bench_chain.c chain_by_hand.c)
gobo_add_shaders(bench_chain shaders/chain_link.comp)
target_compile_definitions(bench_chain PRIVATE CHAIN_FOLDER="${chain_folder}")
target_link_libraries(bench_chain PRIVATE gobo_static)
add_dependencies(bench_chain chain)
