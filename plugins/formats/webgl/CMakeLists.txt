# What the formats of WebGL and old OpenGL share. It is a static library, and no plugin itself.

# Users' shaders are compiled at run time, so the GLSL that goes around them is embedded as text.
set(rows "")
foreach(stem lib/gobo/bindings lib/gobo/blocks lib/gobo/color lib/gobo/effect lib/gobo/filter
        lib/gobo/noise lib/gobo/pixel lib/gobo/screen lib/gobo/sprite
        formats/webgl/inputs formats/shader/shadertoy
        formats/isf/inputs formats/isf/vertex formats/isf/fragment formats/transition/head)
    set(file ${PROJECT_SOURCE_DIR}/shaders/${stem}.glsl)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    file(READ ${file} hex HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes ${hex})
    string(REGEX MATCH "[^/]+/[^/]+$" name ${file})
    string(APPEND rows "{\"${name}\", (const unsigned char[]){${bytes}0}},\n")
endforeach()
file(CONFIGURE OUTPUT generated/built_in.inc CONTENT "${rows}" @ONLY)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(format_webgl STATIC ${sources})
gobo_add_shaders(format_webgl ${PROJECT_SOURCE_DIR}/shaders/formats/webgl/keyboard.frag)
target_include_directories(format_webgl SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
target_link_libraries(format_webgl PUBLIC format_common PRIVATE format_reflection)
