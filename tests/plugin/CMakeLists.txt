if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
    return()
endif()

# ---- Plugins to swap, break and check. plugins/recipe.h chooses most of their faults ----

set(built ${PROJECT_BINARY_DIR}/tests/plugin/built)
add_custom_target(fixture_plugins)

function(fixture_library name kind)
    add_library(fixture_${name} ${kind} ${ARGN})
    target_link_libraries(fixture_${name} PRIVATE Gobo::sdk)
    set_target_properties(fixture_${name} PROPERTIES
        PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${built})
    add_dependencies(fixture_plugins fixture_${name})
endfunction()

foreach(name fixture_plain fixture_helped)
    add_library(${name} OBJECT plugins/subject.c)
    gobo_add_shaders(${name} plugins/subject.comp)
    target_link_libraries(${name} PRIVATE Gobo::sdk gobo_vulkan_headers)
    target_compile_options(${name} PRIVATE -g)
    target_compile_definitions(${name} PRIVATE _GNU_SOURCE)
endforeach()
target_compile_definitions(fixture_helped PRIVATE SUBJECT_HELPER)
set_source_files_properties(plugins/helper.c PROPERTIES COMPILE_OPTIONS -g)
set(helped $<TARGET_OBJECTS:fixture_helped>)

fixture_library(subject MODULE $<TARGET_OBJECTS:fixture_plain>)
fixture_library(provider MODULE plugins/provider.c)
fixture_library(wrapper MODULE plugins/wrapper.c)
fixture_library(missing_symbol MODULE ${helped})
fixture_library(exporting MODULE ${helped} plugins/helper.c)
fixture_library(static_tls MODULE ${helped} plugins/helper.c)
target_compile_definitions(fixture_static_tls PRIVATE HELPER_STATIC_TLS)
fixture_library(thread_local MODULE ${helped} plugins/helper.cpp)
fixture_library(unique MODULE ${helped} plugins/helper.cpp)
target_compile_definitions(fixture_unique PRIVATE HELPER_UNIQUE)
set_target_properties(fixture_unique PROPERTIES CXX_VISIBILITY_PRESET default)
fixture_library(libhelper SHARED plugins/helper.c)
fixture_library(dependent MODULE ${helped})
target_link_libraries(fixture_dependent PRIVATE fixture_libhelper)
set_target_properties(fixture_dependent PROPERTIES
    BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN:$ORIGIN/../libraries")

# ---- Tests and benchmarks ----

add_library(swap_support STATIC subject.c host.c)
target_include_directories(swap_support PUBLIC .)
target_link_libraries(swap_support PUBLIC test_support)
target_compile_definitions(swap_support PUBLIC _GNU_SOURCE FIXTURE_FOLDER="${built}")
add_dependencies(swap_support fixture_plugins gobo_probe)
gobo_add_tests(swap_support)
add_dependencies(test_watched_files plugins)

gobo_add_plugin(fixture_template OUTPUT_NAME my_effect DIRECTORY ${built}
    SOURCES ${PROJECT_SOURCE_DIR}/sdk/template/effect/my_effect.c
    SHADERS ${PROJECT_SOURCE_DIR}/sdk/template/effect/effect.comp)
add_executable(bench_swap bench_swap.c)
target_link_libraries(bench_swap PRIVATE swap_support)
add_dependencies(bench_swap fixture_template plugins)
