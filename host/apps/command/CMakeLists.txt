# The command and its viewer are clients of the embedding API: they see no header of the host's.
pkg_check_modules(GLFW REQUIRED IMPORTED_TARGET glfw3)
file(GLOB sources CONFIGURE_DEPENDS *.c ../viewer/*.c)
add_executable(gobo_cli ${sources} ../probe/exits.c)
set_target_properties(gobo_cli PROPERTIES OUTPUT_NAME gobo)
target_include_directories(gobo_cli PRIVATE ..)
target_link_libraries(gobo_cli PRIVATE
    gobo gobo_math gobo_vulkan_headers PkgConfig::JANSSON PkgConfig::GLFW)

install(FILES share/gobo.1 DESTINATION share/man/man1)
install(FILES share/gobo.bash DESTINATION share/bash-completion/completions RENAME gobo)
