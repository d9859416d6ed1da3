# gobo_add_shaders(TARGET FILE...)
# Compiles GLSL to SPIR-V. For blur.comp, TARGET's sources can include "blur.comp.h", which defines
# the gobo_shader blur_comp. Shaders can include <gobo/...> from the shader library.
function(gobo_add_shaders target)
    if(ARGN)
        find_program(GOBO_GLSLC glslc HINTS $ENV{VULKAN_SDK}/bin REQUIRED)
    endif()
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target}.shaders)
    foreach(file IN LISTS ARGN)
        get_filename_component(source ${file} ABSOLUTE)
        get_filename_component(name ${file} NAME)
        string(MAKE_C_IDENTIFIER ${name} symbol)
        file(CONFIGURE OUTPUT ${folder}/${name}.h @ONLY CONTENT [[
#include <gobo/gpu.h>
static const uint32_t @symbol@_code[] = {
#include "@name@.inc"
};
static const gobo_shader @symbol@ = {sizeof(gobo_shader), sizeof @symbol@_code, @symbol@_code,
                                     @symbol@_code + sizeof @symbol@_code / 4};
]])
        add_custom_command(OUTPUT ${folder}/${name}.inc
            COMMAND ${GOBO_GLSLC} --target-env=vulkan1.2 -O -Werror -mfmt=num
                    -I ${GOBO_SHADER_LIBRARY} -MD -MF ${folder}/${name}.d
                    -o ${folder}/${name}.inc ${source}
            DEPENDS ${source} DEPFILE ${folder}/${name}.d COMMENT "Compiling ${name}" VERBATIM)
        target_sources(${target} PRIVATE ${folder}/${name}.inc)
    endforeach()
    target_include_directories(${target} SYSTEM PRIVATE ${folder})
endfunction()

# gobo_add_plugin(NAME SOURCES FILE... [SHADERS FILE...] [DIRECTORY FOLDER] [OUTPUT_NAME NAME])
# Builds NAME.so or NAME.dll with its shaders embedded, one exported symbol and no undefined ones.
function(gobo_add_plugin name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "DIRECTORY;OUTPUT_NAME" "SOURCES;SHADERS")
    add_library(${name} MODULE ${arg_SOURCES})
    gobo_add_shaders(${name} ${arg_SHADERS})
    target_link_libraries(${name} PRIVATE Gobo::sdk $<$<NOT:$<BOOL:${MSVC}>>:m>)
    set_target_properties(${name} PROPERTIES PREFIX ""
        C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
    if(arg_DIRECTORY)
        set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${arg_DIRECTORY})
    endif()
    if(arg_OUTPUT_NAME)
        set_target_properties(${name} PROPERTIES OUTPUT_NAME ${arg_OUTPUT_NAME})
    endif()
    if(UNIX AND NOT APPLE)
        target_link_options(${name} PRIVATE
            LINKER:--version-script=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/plugin.map)
        # A sanitizer's runtime comes from the executable.
        if(NOT GOBO_SANITIZE)
            target_link_options(${name} PRIVATE LINKER:--no-undefined)
        endif()
    endif()
endfunction()

# gobo_add_plugin_test(TARGET [OPTION...])
# A CTest test that runs `gobo check` on the plugin, with those options.
function(gobo_add_plugin_test target)
    add_test(NAME check_${target} COMMAND Gobo::cli check $<TARGET_FILE:${target}> ${ARGN})
endfunction()
