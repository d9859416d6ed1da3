# The child process in which plugins are tried. Like any program, it uses the embedding API alone.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(gobo_probe ${sources})
target_link_libraries(gobo_probe PRIVATE gobo $<$<BOOL:${UNIX}>:m>)
set_target_properties(gobo_probe PROPERTIES OUTPUT_NAME gobo-probe)
if(NOT WIN32)
    set_target_properties(gobo_probe PROPERTIES
        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec)
endif()
add_dependencies(gobo_cli gobo_probe)
