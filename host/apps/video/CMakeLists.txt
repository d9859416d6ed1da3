# FFmpeg's libraries take longer to load than the rest of the command takes to start, so all that
# uses them is a module, which the command loads when it meets a video.
if(WIN32)
    return()
endif()
pkg_check_modules(FFMPEG REQUIRED IMPORTED_TARGET GLOBAL
    libavformat>=59.27 libavcodec libavutil libswresample)
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(gobo_video MODULE ${sources})
set_target_properties(gobo_video PROPERTIES PREFIX "" OUTPUT_NAME video
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/gobo
    INSTALL_RPATH "$<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>/..")
target_include_directories(gobo_video PRIVATE ..)
target_link_libraries(gobo_video PRIVATE gobo PkgConfig::FFMPEG m)
add_dependencies(gobo_cli gobo_video)
install(TARGETS gobo_video DESTINATION lib/gobo)
