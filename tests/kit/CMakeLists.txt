if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
    return()
endif()

# ---- Plugins to swap, break and check. Most of their faults are chosen by subject.c's recipe ----

set(built ${PROJECT_BINARY_DIR}/tests/kit/built)
add_custom_target(kit_plugins)

function(kit_library name kind)
    add_library(kit_${name} ${kind} ${ARGN})
    target_link_libraries(kit_${name} PRIVATE Gobo::sdk)
    set_target_properties(kit_${name} PROPERTIES
        PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${built})
    add_dependencies(kit_plugins kit_${name})
endfunction()

foreach(name kit_plain kit_helped)
    add_library(${name} OBJECT plugins/subject.c)
    gobo_add_shaders(${name} plugins/subject.comp)
    target_link_libraries(${name} PRIVATE Gobo::sdk gobo_vulkan_headers)
    target_compile_options(${name} PRIVATE -g)
endforeach()
target_compile_definitions(kit_helped PRIVATE SUBJECT_HELPER)
set_source_files_properties(plugins/helper.c PROPERTIES COMPILE_OPTIONS -g)
set(helped $<TARGET_OBJECTS:kit_helped>)

kit_library(subject MODULE $<TARGET_OBJECTS:kit_plain>)
kit_library(wrapper MODULE plugins/wrapper.c)
kit_library(missing_symbol MODULE ${helped})
kit_library(exporting MODULE ${helped} plugins/helper.c)
kit_library(static_tls MODULE ${helped} plugins/helper.c)
target_compile_definitions(kit_static_tls PRIVATE HELPER_STATIC_TLS)
kit_library(thread_local MODULE ${helped} plugins/helper.cpp)
kit_library(unique MODULE ${helped} plugins/helper.cpp)
set_target_properties(kit_unique PROPERTIES CXX_VISIBILITY_PRESET default)
kit_library(libhelper SHARED plugins/helper.c)
kit_library(dependent MODULE ${helped})
target_link_libraries(kit_dependent PRIVATE kit_libhelper)
set_target_properties(kit_dependent PROPERTIES
    BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN:$ORIGIN/../libraries")

# The examples are tested as an install builds them. This holds them to the tree's warnings.
file(GLOB example_sources ${PROJECT_SOURCE_DIR}/sdk/examples/*/*.c)
file(GLOB example_shaders
    ${PROJECT_SOURCE_DIR}/sdk/examples/*/*.comp ${PROJECT_SOURCE_DIR}/sdk/examples/*/*.frag)
add_library(kit_examples OBJECT ${example_sources})
gobo_add_shaders(kit_examples ${example_shaders})
target_link_libraries(kit_examples PRIVATE Gobo::sdk)
target_include_directories(kit_examples SYSTEM PRIVATE ${GOBO_VULKAN_DIR})

# ---- Tests and benchmarks ----

add_library(kit_support STATIC subject.c host.c)
target_link_libraries(kit_support PUBLIC test_support)
target_compile_definitions(kit_support PUBLIC _GNU_SOURCE KIT_BUILT="${built}")
add_dependencies(kit_support kit_plugins gobo_probe)
gobo_add_tests(kit_support)

gobo_add_plugin(kit_template OUTPUT_NAME my_effect DIRECTORY ${built}
    SOURCES ${PROJECT_SOURCE_DIR}/sdk/template/my_effect.c
    SHADERS ${PROJECT_SOURCE_DIR}/sdk/template/effect.comp)
add_executable(bench_swap bench_swap.c)
target_link_libraries(bench_swap PRIVATE kit_support)
add_dependencies(bench_swap kit_template plugins)
