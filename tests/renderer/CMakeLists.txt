if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
    return()
endif()

add_subdirectory(plugins)

# ---- Faults ----

file(READ ${GOBO_VULKAN_DIR}/vulkan/vulkan_core.h header)
string(REGEX MATCHALL "typedef VkResult \\(VKAPI_PTR \\*PFN_[A-Za-z0-9]+\\)\\([^)]*\\)" functions
    "${header}")
set(rows "")
foreach(function IN LISTS functions)
    string(REGEX MATCH "PFN_([A-Za-z0-9]+)\\)\\((.*)\\)" matched "${function}")
    set(row "${CMAKE_MATCH_1}, (${CMAKE_MATCH_2})")
    string(REGEX REPLACE "[^,]*[ *]([A-Za-z0-9]+)(,|$)" "\\1\\2" arguments "${CMAKE_MATCH_2}")
    string(APPEND rows "FALLIBLE(${row}, (${arguments}))\n")
endforeach()
file(CONFIGURE OUTPUT fallible.inc CONTENT "${rows}")

add_library(fault_support OBJECT faults.c faults_vulkan.c fixture.c)
target_include_directories(fault_support SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(fault_support PUBLIC _GNU_SOURCE
    MARKERS="${CMAKE_CURRENT_BINARY_DIR}/plugins")
target_link_libraries(fault_support PUBLIC test_support)
foreach(name malloc calloc realloc free gobo_arena_alloc gobo_arena_print)
    target_link_options(fault_support INTERFACE LINKER:--wrap=${name})
endforeach()
add_dependencies(fault_support marker_1 marker_2 marker_3 gobo_probe)
gobo_add_tests()
target_compile_definitions(test_effect_loading PRIVATE _GNU_SOURCE)
foreach(test test_fault_injection test_renderer_soak)
    target_link_libraries(${test} PRIVATE fault_support)
endforeach()

add_subdirectory(embedding)
