# The baseline's offsets are those of 64-bit systems.
if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux OR NOT CMAKE_SIZEOF_VOID_P EQUAL 8)
    return()
endif()

set(kept ${CMAKE_CURRENT_SOURCE_DIR}/1.0)
set(newer ${CMAKE_CURRENT_BINARY_DIR}/newer)
set(today ${PROJECT_SOURCE_DIR}/sdk/include)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS ${today}/*.h)
add_custom_command(OUTPUT ${newer}/gobo/plugin.h
    COMMAND ${CMAKE_COMMAND} -DFROM=${today} -DTO=${newer} -P ${CMAKE_CURRENT_SOURCE_DIR}/lengthen.cmake
    DEPENDS ${headers} lengthen.cmake VERBATIM)

# It sees those headers and that shader library, and nothing of this tree's.
function(add_witness sdk headers GOBO_SHADER_LIBRARY)
    file(GLOB sources ${kept}/plugins/*.c)
    file(GLOB shaders ${kept}/plugins/*.comp ${kept}/plugins/*.frag)
    add_library(witness_${sdk} MODULE ${sources} ${headers}/gobo/plugin.h)
    gobo_add_shaders(witness_${sdk} ${shaders})
    target_include_directories(witness_${sdk} SYSTEM PRIVATE ${headers})
    target_compile_definitions(witness_${sdk} PRIVATE WITNESS="${sdk}")
    set_target_properties(witness_${sdk} PROPERTIES
        PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endfunction()

add_witness(kept ${kept}/include ${kept}/shaders)
add_witness(newer ${newer} ${GOBO_SHADER_LIBRARY})

gobo_add_tests()
target_compile_definitions(test_abi_plugins PRIVATE WITNESSES="${CMAKE_CURRENT_BINARY_DIR}")
add_dependencies(test_abi_plugins witness_kept witness_newer)

add_library(abi_baseline OBJECT baseline.c)
target_link_libraries(abi_baseline PRIVATE Gobo::gobo gobo_vulkan_headers)
