# Compiles one shader to `output`: SPIR-V as numbers between commas, or with the format bin as it is.
function(_gobo_compile_shader file output format)
    find_program(GOBO_GLSLC glslc HINTS $ENV{VULKAN_SDK}/bin REQUIRED)
    get_filename_component(source ${file} ABSOLUTE)
    get_filename_component(name ${file} NAME)
    set(compile ${GOBO_GLSLC} -O -Werror -I ${GOBO_SHADER_LIBRARY} -MD -MF ${output}.d)
    if(name MATCHES "\\.hlsl$")
        set(stage comp)
        if(name MATCHES "\\.(vert|frag)\\.hlsl$")
            set(stage ${CMAKE_MATCH_1})
        endif()
        # For a later Vulkan, the compiler declares HLSL's buffers in a way that is not valid.
        set(commands
            COMMAND ${compile} --target-env=vulkan1.1 -MT ${output} -x hlsl -fshader-stage=${stage}
                    -fhlsl-offsets -S -o ${output}.spvasm ${source}
            COMMAND ${CMAKE_COMMAND} -DFILE=${output}.spvasm
                    -P ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/GoboImageFormats.cmake
            COMMAND ${GOBO_GLSLC} --target-env=vulkan1.1 -c -mfmt=${format} -o ${output}
                    ${output}.spvasm)
    else()
        set(commands COMMAND ${compile} --target-env=vulkan1.2 -mfmt=${format} -o ${output} ${source})
    endif()
    add_custom_command(OUTPUT ${output} ${commands}
        DEPENDS ${source} DEPFILE ${output}.d COMMENT "Compiling ${name}" VERBATIM)
endfunction()

# gobo_add_shaders(TARGET FILE...)
# Compiles GLSL or HLSL to SPIR-V. For blur.comp, TARGET's sources can include "blur.comp.h", which
# defines the gobo_shader blur_comp. HLSL is in files such as blur.comp.hlsl, blur.vert.hlsl and
# blur.frag.hlsl. Shaders can include <gobo/...> from the shader library.
function(gobo_add_shaders target)
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/${target}.shaders)
    foreach(file IN LISTS ARGN)
        get_filename_component(name ${file} NAME)
        string(MAKE_C_IDENTIFIER ${name} symbol)
        # HLSL is changed after the compiler has validated it, so the host does that again.
        set(validated_end "${symbol}_code + sizeof ${symbol}_code / 4")
        if(name MATCHES "\\.hlsl$")
            set(validated_end 0)
        endif()
        file(CONFIGURE OUTPUT ${folder}/${name}.h @ONLY CONTENT [[
#include <gobo/gpu.h>
static const uint32_t @symbol@_code[] = {
#include "@name@.inc"
};
static const gobo_shader @symbol@ = {sizeof(gobo_shader), sizeof @symbol@_code, @symbol@_code,
                                     @validated_end@};
]])
        _gobo_compile_shader(${file} ${folder}/${name}.inc num)
        target_sources(${target} PRIVATE ${folder}/${name}.inc)
    endforeach()
    target_include_directories(${target} SYSTEM PRIVATE ${folder})
endfunction()

# gobo_add_plugin(NAME SOURCES FILE... | CARGO MANIFEST [SHADERS FILE...] [FILES FILE...] [WARNINGS]
#                 [DIRECTORY FOLDER] [OUTPUT_NAME NAME])
# Builds NAME.so or NAME.dll with its shaders embedded, one exported symbol and no undefined ones.
# With CARGO, it is the Rust library NAME of that Cargo.toml. FILES, by relative paths, ship beside
# it. WARNINGS turns the compiler's usual ones on.
function(gobo_add_plugin name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "WARNINGS" "DIRECTORY;OUTPUT_NAME;CARGO"
        "SOURCES;SHADERS;FILES")
    set(beside ${CMAKE_CURRENT_BINARY_DIR})
    if(arg_DIRECTORY)
        get_filename_component(beside ${arg_DIRECTORY} ABSOLUTE BASE_DIR ${beside})
    elseif(CMAKE_LIBRARY_OUTPUT_DIRECTORY)
        set(beside ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
    endif()
    if(arg_CARGO)
        _gobo_add_rust_plugin(${name})
    else()
        _gobo_add_c_plugin(${name})
        set(beside $<TARGET_FILE_DIR:${name}>)
    endif()
    if(arg_FILES)
        set(copies "")
        foreach(file IN LISTS arg_FILES)
            if(IS_ABSOLUTE ${file} OR file MATCHES "(^|/)\\.\\./")
                message(FATAL_ERROR "FILES must lie in or below this folder, unlike ${file}")
            endif()
            list(APPEND copies COMMAND ${CMAKE_COMMAND} -E copy_if_different
                ${CMAKE_CURRENT_SOURCE_DIR}/${file} ${beside}/${file})
        endforeach()
        add_custom_target(${name}_files ${copies} VERBATIM)
        add_dependencies(${name} ${name}_files)
        set_target_properties(${name} PROPERTIES GOBO_FILES "${arg_FILES}")
    endif()
endfunction()

# The next two see the variables of gobo_add_plugin.
function(_gobo_add_rust_plugin name)
    find_program(GOBO_CARGO cargo REQUIRED)
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/${name}.shaders)
    file(MAKE_DIRECTORY ${folder})
    set(shaders "")
    foreach(file IN LISTS arg_SHADERS)
        get_filename_component(shader ${file} NAME)
        _gobo_compile_shader(${file} ${folder}/${shader}.spv bin)
        list(APPEND shaders ${folder}/${shader}.spv)
    endforeach()
    if(NOT arg_OUTPUT_NAME)
        set(arg_OUTPUT_NAME ${name})
    endif()
    get_filename_component(manifest ${arg_CARGO} ABSOLUTE)
    set(library ${beside}/${arg_OUTPUT_NAME}${CMAKE_SHARED_MODULE_SUFFIX})
    set(work ${CMAKE_BINARY_DIR}/.cargo-target) # hidden, so that `gobo check` passes it by
    set(built ${CMAKE_SHARED_LIBRARY_PREFIX}${name}${CMAKE_SHARED_LIBRARY_SUFFIX})
    add_custom_target(${name} ALL
        COMMAND ${CMAKE_COMMAND} -E env GOBO_SHADERS=${folder} GOBO_PROJECT_VERSION=${PROJECT_VERSION}
                ${GOBO_CARGO} build --quiet --profile $<IF:$<CONFIG:Debug>,dev,release>
                --manifest-path ${manifest} --target-dir ${work}
        COMMAND ${CMAKE_COMMAND} -E copy_if_different
                ${work}/$<IF:$<CONFIG:Debug>,debug,release>/${built} ${library}
        DEPENDS ${shaders} BYPRODUCTS ${library} VERBATIM)
    set_target_properties(${name} PROPERTIES GOBO_LIBRARY ${library})
endfunction()

function(_gobo_add_c_plugin name)
    add_library(${name} MODULE ${arg_SOURCES})
    gobo_add_shaders(${name} ${arg_SHADERS})
    target_link_libraries(${name} PRIVATE Gobo::sdk $<$<NOT:$<BOOL:${MSVC}>>:m>)
    set_target_properties(${name} PROPERTIES PREFIX ""
        C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
    # The SDK's macros take designated initialisers, and leave most members zero.
    if(CMAKE_CXX_COMPILER_LOADED AND NOT DEFINED CMAKE_CXX_STANDARD)
        set_target_properties(${name} PROPERTIES CXX_STANDARD 20)
    endif()
    if(arg_WARNINGS)
        target_compile_options(${name} PRIVATE
            "$<IF:$<BOOL:${MSVC}>,/W4,-Wall;-Wextra;-Wno-missing-field-initializers>")
    endif()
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
    get_target_property(library ${target} GOBO_LIBRARY)
    if(NOT library)
        set(library $<TARGET_FILE:${target}>)
    endif()
    add_test(NAME check_${target} COMMAND Gobo::cli check ${library} ${ARGN})
endfunction()

# gobo_add_package(TARGET... [FILES FILE...])
# Installs plugins with their files, the shared libraries of this project that they link, and FILES
# such as a licence, into lib/gobo/plugins. The prefix is Gobo's own unless one is given. The target
# `package` makes an archive of them for `gobo install`. Call it once, in the plugins' folder.
function(gobo_add_package)
    cmake_parse_arguments(PARSE_ARGV 0 arg "" "" "FILES")
    set(folder lib/gobo/plugins)
    foreach(target IN LISTS arg_UNPARSED_ARGUMENTS)
        get_target_property(library ${target} GOBO_LIBRARY)
        if(library)
            install(PROGRAMS ${library} DESTINATION ${folder})
        else()
            target_compile_definitions(${target} PRIVATE GOBO_PROJECT_VERSION="${PROJECT_VERSION}")
            set_target_properties(${target} PROPERTIES
                INSTALL_RPATH "$<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>")
            install(TARGETS ${target} LIBRARY DESTINATION ${folder} RUNTIME DESTINATION ${folder})
        endif()
        get_property(files TARGET ${target} PROPERTY GOBO_FILES)
        list(APPEND arg_FILES ${files})
    endforeach()
    foreach(file IN LISTS arg_FILES)
        get_filename_component(below ${file} DIRECTORY)
        install(FILES ${file} DESTINATION ${folder}/${below})
    endforeach()
    if(CMAKE_INSTALL_PREFIX_INITIALIZED_TO_DEFAULT)
        get_filename_component(prefix ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../../.. ABSOLUTE)
        set_property(CACHE CMAKE_INSTALL_PREFIX PROPERTY VALUE ${prefix})
    endif()

    set(parts ${PROJECT_NAME} ${PROJECT_VERSION} ${CMAKE_SYSTEM_NAME} ${CMAKE_SYSTEM_PROCESSOR})
    list(JOIN parts - CPACK_PACKAGE_FILE_NAME)
    set(CPACK_GENERATOR TGZ)
    if(WIN32)
        set(CPACK_GENERATOR ZIP)
    endif()
    set(CPACK_STRIP_FILES ON)
    include(CPack)
endfunction()
