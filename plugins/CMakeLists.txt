# Each folder of a group is one plugin, built from its sources and the GLSL in the same place under
# shaders/. A folder that needs more has a CMakeLists.txt, which calls gobo_bundle_plugin() itself.
add_custom_target(plugins)

# gobo_bundle_plugin(GROUP/NAME): the target NAME.
function(gobo_bundle_plugin folder)
    get_filename_component(name ${folder} NAME)
    set(code ${PROJECT_SOURCE_DIR}/plugins/${folder})
    set(glsl ${PROJECT_SOURCE_DIR}/shaders/${folder})
    file(GLOB sources CONFIGURE_DEPENDS ${code}/*.c ${code}/*.cpp)
    file(GLOB shaders CONFIGURE_DEPENDS ${glsl}/*.comp ${glsl}/*.vert ${glsl}/*.frag)
    gobo_add_plugin(${name} SOURCES ${sources} SHADERS ${shaders} DIRECTORY ${GOBO_PLUGIN_DIR})
    target_link_libraries(${name} PRIVATE gobo_math)
    add_dependencies(plugins ${name})
    install(TARGETS ${name} DESTINATION lib/gobo/plugins)
endfunction()

file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*)
foreach(folder IN LISTS folders)
    if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/CMakeLists.txt)
        add_subdirectory(${folder})
    elseif(IS_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/${folder})
        gobo_bundle_plugin(${folder})
    endif()
endforeach()
