pkg_check_modules(IMGUI REQUIRED IMPORTED_TARGET imgui)
gobo_bundle_plugin(tools/inspector)
target_link_libraries(inspector PRIVATE PkgConfig::IMGUI)

find_file(GOBO_INSPECTOR_FONT NAMES DejaVuSans.ttf NO_DEFAULT_PATH
    PATHS /usr/share/fonts/truetype/dejavu /usr/share/fonts/dejavu-sans-fonts /usr/share/fonts/TTF
    DOC "The TrueType font that the inspector reads when it starts; else it has ImGui's own")
target_compile_definitions(inspector PRIVATE FONT_FILE="${GOBO_INSPECTOR_FONT}"
    IMGUI_DEFINE_MATH_OPERATORS)
