# The command is a client of the embedding API. It shares only the host's plumbing, as objects.
file(GLOB sources CONFIGURE_DEPENDS *.c ../../plugin/probe_protocol.c)
add_executable(gobo_cli ${sources} $<TARGET_OBJECTS:gobo_base>)
set_target_properties(gobo_cli PROPERTIES OUTPUT_NAME gobo)
target_include_directories(gobo_cli PRIVATE ../..)
target_link_libraries(gobo_cli PRIVATE
    gobo gobo_math gobo_vulkan_headers PkgConfig::JANSSON Threads::Threads ${CMAKE_DL_LIBS})
target_compile_definitions(gobo_cli PRIVATE GOBO_HAS_NEW GOBO_HAS_CHECK)

option(GOBO_WITH_GLFW "Give gobo view a window if GLFW is installed" ON)
pkg_check_modules(GLFW QUIET IMPORTED_TARGET glfw3)
if(GOBO_WITH_GLFW AND GLFW_FOUND)
    file(GLOB viewer_sources CONFIGURE_DEPENDS ../viewer/*.c)
    list(FILTER viewer_sources EXCLUDE REGEX "/absent\\.c$")
    target_sources(gobo_cli PRIVATE ${viewer_sources})
    target_link_libraries(gobo_cli PRIVATE PkgConfig::GLFW)
else()
    message(STATUS "Without GLFW: gobo view has no window")
    target_sources(gobo_cli PRIVATE ../viewer/absent.c)
endif()

install(FILES share/gobo.1 DESTINATION share/man/man1)
install(FILES share/gobo.bash DESTINATION share/bash-completion/completions RENAME gobo)
