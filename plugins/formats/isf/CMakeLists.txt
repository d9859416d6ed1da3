gobo_bundle_plugin(formats/isf)
target_link_libraries(isf PRIVATE format_webgl PkgConfig::JANSSON)
