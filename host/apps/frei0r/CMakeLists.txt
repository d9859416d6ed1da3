# The frei0r filter and mixer, the library that they share, and the child process that renders for
# them. Each is a client of the embedding API alone.
if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
    message(STATUS "The frei0r plugins are left out: they are for Linux only")
    return()
endif()
find_path(GOBO_FREI0R_DIR frei0r.h REQUIRED)

add_executable(gobo_frei0r_server server.c effect.c settings.c)
target_link_libraries(gobo_frei0r_server PRIVATE gobo gobo_vulkan_headers PkgConfig::JANSSON m)
set_target_properties(gobo_frei0r_server PROPERTIES OUTPUT_NAME gobo-frei0r
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/libexec INSTALL_RPATH $ORIGIN/../lib)
install(TARGETS gobo_frei0r_server DESTINATION libexec)

add_library(gobo_frei0r_client SHARED client.c)
target_link_libraries(gobo_frei0r_client PUBLIC gobo)
set_target_properties(gobo_frei0r_client PROPERTIES OUTPUT_NAME gobo-frei0r
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/gobo INSTALL_RPATH $ORIGIN/..)
install(TARGETS gobo_frei0r_client DESTINATION lib/gobo)

set(names gobo gobo_transition)
set(input_counts 1 2)
foreach(name inputs IN ZIP_LISTS names input_counts)
    add_library(frei0r_${name} MODULE plugin.c timeline.c)
    target_compile_definitions(frei0r_${name} PRIVATE INPUTS=${inputs}
        MAJOR=${PROJECT_VERSION_MAJOR} MINOR=${PROJECT_VERSION_MINOR})
    target_include_directories(frei0r_${name} SYSTEM PRIVATE ${GOBO_FREI0R_DIR})
    target_link_libraries(frei0r_${name} PRIVATE gobo_frei0r_client m)
    set_target_properties(frei0r_${name} PROPERTIES PREFIX "" OUTPUT_NAME ${name}
        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/frei0r-1
        INSTALL_RPATH "$ORIGIN/..;$ORIGIN/../gobo")
    add_dependencies(frei0r_${name} gobo_frei0r_server)
    add_dependencies(gobo_cli frei0r_${name})
    install(TARGETS frei0r_${name} DESTINATION lib/frei0r-1)
endforeach()
