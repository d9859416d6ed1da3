# The Vulkan layer behind `gobo run`. It shares the command's options, and sees only the embedding API.
if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
    return()
endif()
pkg_check_modules(XKB REQUIRED IMPORTED_TARGET GLOBAL xkbcommon)
pkg_check_modules(WINDOW_SYSTEMS REQUIRED IMPORTED_TARGET xcb xcb-xinput xkbcommon-x11 wayland-client)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(VkLayer_gobo MODULE ${sources}
    ../command/edits.c ../command/frame_name.c ../command/messages.c ../command/options.c)
target_include_directories(VkLayer_gobo PRIVATE ..)
target_compile_definitions(VkLayer_gobo PRIVATE _POSIX_C_SOURCE=200809L)
target_link_libraries(VkLayer_gobo PRIVATE
    gobo gobo_vulkan_headers PkgConfig::XKB PkgConfig::WINDOW_SYSTEMS m)
# The loader closes a layer with each instance, but what it has read and said lasts for the process.
target_link_options(VkLayer_gobo PRIVATE LINKER:-z,nodelete)
if(NOT GOBO_SANITIZE)
    target_link_options(VkLayer_gobo PRIVATE LINKER:-z,defs)
endif()
set_target_properties(VkLayer_gobo PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/gobo INSTALL_RPATH $ORIGIN/..)
configure_file(gobo.json ${PROJECT_BINARY_DIR}/share/vulkan/implicit_layer.d/gobo.json COPYONLY)
install(TARGETS VkLayer_gobo DESTINATION lib/gobo)
install(FILES gobo.json DESTINATION share/vulkan/implicit_layer.d)

target_sources(gobo_cli PRIVATE graph.c)
target_link_libraries(gobo_cli PRIVATE PkgConfig::XKB)
add_dependencies(gobo_cli VkLayer_gobo)
