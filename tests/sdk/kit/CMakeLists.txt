# Each plugin gets a folder of its own.
function(add_kit_plugin name)
    gobo_add_plugin(kit_${name} OUTPUT_NAME ${name} DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${name} ${ARGN})
    set_target_properties(kit_${name} PROPERTIES CXX_STANDARD 20)
endfunction()

# The templates as C++, which the tree's warnings hold to as well.
foreach(kind effect material geometry importer)
    set(folder ${PROJECT_SOURCE_DIR}/sdk/template/${kind})
    set(source ${folder}/my_${kind}.cpp)
    if(NOT EXISTS ${source})
        set(source ${CMAKE_CURRENT_BINARY_DIR}/my_${kind}.cpp)
        configure_file(${folder}/my_${kind}.c ${source} COPYONLY)
    endif()
    file(GLOB shaders ${folder}/*.comp ${folder}/*.frag)
    add_kit_plugin(my_${kind} SOURCES ${source} SHADERS ${shaders})
endforeach()

add_kit_plugin(thrower SOURCES thrower.cpp)
add_kit_plugin(hlsl SOURCES hlsl.c SHADERS blocks.comp.hlsl samplers.frag.hlsl cover.vert.hlsl)

# Two versions of a plugin that needs a helper library and another plugin.
add_library(kit_helper SHARED helper.c)
set_target_properties(kit_helper PROPERTIES C_VISIBILITY_PRESET default)
foreach(version 1 2)
    add_kit_plugin(needy_${version} SOURCES needy.c)
    target_compile_definitions(kit_needy_${version} PRIVATE VERSION="${version}.5")
    target_link_libraries(kit_needy_${version} PRIVATE kit_helper)
    set_target_properties(kit_needy_${version} PROPERTIES BUILD_WITH_INSTALL_RPATH ON)
endforeach()
set_target_properties(kit_needy_2 PROPERTIES INSTALL_RPATH $ORIGIN)

gobo_add_tests()
