# The plugins are compiled into the target, each with its entry point under another name.
set(formats ${PROJECT_SOURCE_DIR}/plugins/formats)
file(GLOB sources CONFIGURE_DEPENDS ${formats}/isf/*.c ${formats}/shader/*.c ${formats}/transition/*.c
    ${formats}/slangp/*.c ${formats}/mpv/*.c)
foreach(name isf shader transition slangp mpv)
    set_source_files_properties(${formats}/${name}/${name}.c PROPERTIES
        COMPILE_DEFINITIONS gobo_plugin_entry=${name}_entry)
endforeach()
add_executable(fuzz_web_effects fuzz_web_effects.c ${sources}
    $<$<NOT:$<BOOL:${GOBO_FUZZ}>>:${PROJECT_SOURCE_DIR}/tests/fuzz/replay.c>)
set(shaders ${PROJECT_SOURCE_DIR}/shaders/formats)
gobo_add_shaders(fuzz_web_effects ${shaders}/slangp/stretch.frag ${shaders}/slangp/stretch.vert
    ${shaders}/mpv/convert.comp
    ${shaders}/mpv/scale.comp)
target_link_libraries(fuzz_web_effects PRIVATE format_reflection format_webgl test_support PkgConfig::JANSSON)
target_link_options(fuzz_web_effects PRIVATE $<$<BOOL:${GOBO_FUZZ}>:-fsanitize=fuzzer>)
gobo_register_test(test_fuzz_web_effects $<TARGET_FILE:fuzz_web_effects> -runs=900
    ${CMAKE_CURRENT_SOURCE_DIR}/seeds)
