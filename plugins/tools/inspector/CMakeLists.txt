option(GOBO_WITH_IMGUI "Build the inspector if Dear ImGui is installed" ON)
pkg_check_modules(IMGUI QUIET IMPORTED_TARGET imgui)
if(NOT GOBO_WITH_IMGUI OR NOT IMGUI_FOUND)
    message(STATUS "Without Dear ImGui: gobo view has no inspector")
    return()
endif()

gobo_bundle_plugin(tools/inspector)
target_link_libraries(inspector PRIVATE PkgConfig::IMGUI)

find_file(GOBO_INSPECTOR_FONT NAMES DejaVuSans.ttf NO_DEFAULT_PATH
    PATHS /usr/share/fonts/truetype/dejavu /usr/share/fonts/dejavu-sans-fonts /usr/share/fonts/TTF
    DOC "The TrueType font that the inspector reads when it starts; else it has ImGui's own")
target_compile_definitions(inspector PRIVATE FONT_FILE="${GOBO_INSPECTOR_FONT}")
