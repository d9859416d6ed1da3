# Users' shaders are compiled at run time, so the GLSL that they can include is embedded as text.
set(rows "")
foreach(stem lib/gobo/bindings lib/gobo/blocks lib/gobo/color lib/gobo/effect lib/gobo/filter
        lib/gobo/noise lib/gobo/screen formats/shader/image_head formats/shader/image_main)
    set(file ${PROJECT_SOURCE_DIR}/shaders/${stem}.glsl)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    file(READ ${file} hex HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes ${hex})
    string(REGEX MATCH "[^/]+/[^/]+$" name ${file})
    string(APPEND rows "{\"${name}\", (const unsigned char[]){${bytes}0}},\n")
endforeach()
file(CONFIGURE OUTPUT generated/built_in.inc CONTENT "${rows}" @ONLY)

gobo_bundle_plugin(formats/shader)
target_include_directories(shader SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_compile_definitions(shader PRIVATE _GNU_SOURCE)
