gobo_bundle_plugin(formats/shader)
target_link_libraries(shader PRIVATE format_webgl format_reflection PkgConfig::JANSSON)
