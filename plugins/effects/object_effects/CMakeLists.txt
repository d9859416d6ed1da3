gobo_bundle_plugin(effects/object_effects)

# The sub-graphs beside this file are embedded as text.
foreach(name glow_layer utility_layer)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${name}.json)
    file(READ ${name}.json hex HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes ${hex})
    file(CONFIGURE OUTPUT generated/${name}.inc CONTENT "${bytes}\n" @ONLY)
endforeach()
target_include_directories(object_effects SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
