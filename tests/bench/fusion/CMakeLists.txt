# The plugins of the benchmark "fusion".
set(folder ${CMAKE_CURRENT_BINARY_DIR}/plugins)
gobo_add_plugin(by_hand SOURCES by_hand.c SHADERS by_hand.comp pattern.comp DIRECTORY ${folder})
set(plugins by_hand)
configure_file(looks.glsl looks.glsl COPYONLY)
foreach(index RANGE 7)
    configure_file(look.comp.in ${index}/look.comp @ONLY)
    gobo_add_plugin(look_${index} SOURCES look.c
        SHADERS ${CMAKE_CURRENT_BINARY_DIR}/${index}/look.comp DIRECTORY ${folder})
    target_compile_definitions(look_${index} PRIVATE INDEX=${index} NAME="look_${index}")
    list(APPEND plugins look_${index})
endforeach()
add_dependencies(gobo_bench ${plugins})
target_sources(gobo_bench PRIVATE rows.c)
