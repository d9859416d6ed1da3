gobo_bundle_plugin(formats/mpv)
target_link_libraries(mpv PRIVATE format_common)
