# libgobo is made of one object library per folder. Tests link them as gobo_static, to reach
# internals; everything else links the shared library, which exports the embedding API alone.
add_library(gobo_internal INTERFACE)
target_include_directories(gobo_internal INTERFACE . include)
target_compile_definitions(gobo_internal INTERFACE GOBO_BUILDING GOBO_VERSION="${PROJECT_VERSION}")
target_link_libraries(gobo_internal INTERFACE
    Gobo::sdk gobo_math gobo_vulkan_headers PkgConfig::JANSSON Threads::Threads ${CMAKE_DL_LIBS})

add_library(gobo SHARED)
add_library(Gobo::gobo ALIAS gobo)
target_include_directories(gobo INTERFACE
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_link_libraries(gobo INTERFACE Gobo::sdk)
set_target_properties(gobo PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
if(UNIX AND NOT APPLE)
    target_link_options(gobo PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/libgobo.map)
endif()

add_library(gobo_static STATIC)

set(other_system win32)
if(WIN32)
    set(other_system posix)
endif()

# gobo_host_part(NAME [FILE...]): the object library gobo_NAME, of FILEs and the C files in and below
# this folder.
function(gobo_host_part name)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
    list(FILTER sources EXCLUDE REGEX "/base/${other_system}/")
    add_library(gobo_${name} OBJECT ${sources} ${ARGN})
    target_link_libraries(gobo_${name} PUBLIC gobo_internal)
    target_link_libraries(gobo PRIVATE gobo_${name})
    target_link_libraries(gobo_static PUBLIC gobo_${name})
endfunction()

gobo_add_subdirectories()
