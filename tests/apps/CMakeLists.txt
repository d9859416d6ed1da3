# Two versions of one plugin, under one file name.
foreach(version 1 2)
    gobo_add_plugin(app_tint_${version} SOURCES tint.c SHADERS tint.comp
        DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/tint_${version})
    set_target_properties(app_tint_${version} PROPERTIES OUTPUT_NAME tint)
    target_compile_definitions(app_tint_${version} PRIVATE VERSION=${version})
endforeach()

gobo_add_plugin(app_fickle SOURCES fickle.c SHADERS tint.comp OUTPUT_NAME fickle
    DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_compile_options(app_fickle PRIVATE -g -fno-sanitize=all)
target_compile_definitions(app_fickle PRIVATE _GNU_SOURCE)
target_link_libraries(app_fickle PRIVATE Threads::Threads)

gobo_add_tests()
add_subdirectory(layer)

add_library(app_no_room MODULE no_room.c)
target_compile_definitions(app_no_room PRIVATE _GNU_SOURCE)

pkg_check_modules(X11 QUIET IMPORTED_TARGET x11)
if(X11_FOUND)
    add_executable(app_desktop desktop.c)
    target_link_libraries(app_desktop PRIVATE PkgConfig::X11)
endif()

foreach(name bench_sequence bench_clip bench_copies)
    add_executable(${name} ${name}.c)
    target_compile_definitions(${name} PRIVATE GOBO_COMMAND="$<TARGET_FILE:gobo_cli>")
    target_link_libraries(${name} PRIVATE gobo_static)
    add_dependencies(${name} gobo_cli plugins)
endforeach()
target_include_directories(bench_clip PRIVATE ${PROJECT_SOURCE_DIR}/host/apps)
add_subdirectory(frei0r)
