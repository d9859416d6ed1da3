if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
    return()
endif()

add_library(bench_play OBJECT footage.c play.c workload.c)
target_compile_definitions(bench_play PRIVATE _GNU_SOURCE)
target_link_libraries(bench_play PUBLIC PkgConfig::JANSSON m)

add_executable(bench_play_gobo player_gobo.c)
target_link_libraries(bench_play_gobo PRIVATE bench_play gobo)
add_dependencies(bench_play_gobo plugins)

add_executable(gobo_bench main.c child.c footage.c match.c rows.c table.c video.c)
target_compile_definitions(gobo_bench PRIVATE _GNU_SOURCE)
target_link_libraries(gobo_bench PRIVATE gobo PkgConfig::JANSSON m)
add_dependencies(gobo_bench bench_play_gobo)

# The programs of other folders, which may be added after this one.
function(bench_depend_on_others)
    foreach(target bench_compile bench_chain bench_swap bench_sequence bench_layer)
        if(TARGET ${target})
            add_dependencies(gobo_bench ${target})
        endif()
    endforeach()
endfunction()
cmake_language(DEFER DIRECTORY ${PROJECT_SOURCE_DIR} CALL bench_depend_on_others)

find_path(GOBO_FILAMENT_DIR gltfio/AssetLoader.h PATH_SUFFIXES filament-1.9)
if(GOBO_FILAMENT_DIR AND NOT GOBO_SANITIZE)
    add_executable(bench_play_filament EXCLUDE_FROM_ALL player_filament.cpp)
    target_include_directories(bench_play_filament SYSTEM PRIVATE ${GOBO_FILAMENT_DIR})
    target_link_libraries(bench_play_filament PRIVATE bench_play filament filament_backend
        filament_geometry filament_gltfio filament_gltfio_core filament_utils)
    add_dependencies(gobo_bench bench_play_filament)
endif()

pkg_check_modules(LIBPLACEBO QUIET IMPORTED_TARGET libplacebo)
if(LIBPLACEBO_FOUND AND NOT GOBO_SANITIZE)
    add_executable(bench_play_libplacebo EXCLUDE_FROM_ALL player_libplacebo.c)
    target_compile_definitions(bench_play_libplacebo PRIVATE _GNU_SOURCE)
    target_link_libraries(bench_play_libplacebo PRIVATE bench_play PkgConfig::LIBPLACEBO)
    add_dependencies(gobo_bench bench_play_libplacebo)
endif()
set_target_properties(gobo_bench PROPERTIES EXCLUDE_FROM_ALL ON)
