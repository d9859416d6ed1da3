# What `cmake --install` and CPack deliver. Every part finds the others by a relative path, so the
# tree can be moved, and its folders' names are fixed.
include(CMakePackageConfigHelpers)

set_target_properties(gobo_sdk PROPERTIES EXPORT_NAME sdk)
set_target_properties(gobo_cli PROPERTIES EXPORT_NAME cli)
set_target_properties(gobo_cli gobo_probe PROPERTIES
    INSTALL_RPATH "$<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>/../lib")
install(TARGETS gobo_sdk gobo gobo_cli EXPORT GoboTargets
    RUNTIME DESTINATION bin LIBRARY DESTINATION lib ARCHIVE DESTINATION lib)
if(WIN32)
    install(TARGETS gobo_probe DESTINATION bin)
else()
    install(TARGETS gobo_probe DESTINATION libexec)
endif()

install(DIRECTORY sdk/include/ host/include/ DESTINATION include)
install(DIRECTORY shaders/lib/ DESTINATION share/gobo/shaders)
install(DIRECTORY sdk/template sdk/rust sdk/examples sdk/embedding DESTINATION share/gobo
    PATTERN build EXCLUDE)
install(DIRECTORY host/graph/shipped/ DESTINATION share/gobo/graphs)
install(DIRECTORY docs/images DESTINATION share/doc/gobo OPTIONAL)
install(CODE "set(source [==[${PROJECT_SOURCE_DIR}]==])
    set(staged [==[${PROJECT_BINARY_DIR}/install]==])")
install(SCRIPT cmake/InstallDocs.cmake)
install(FILES host/apps/command/share/gobo.1 DESTINATION share/man/man1)
install(FILES host/apps/command/share/gobo.bash DESTINATION share/bash-completion/completions RENAME gobo)

# ---- The API reference ----

find_package(Python3 REQUIRED COMPONENTS Interpreter)
file(GLOB_RECURSE public_headers CONFIGURE_DEPENDS sdk/include/*.h host/include/*.h)
set(reference ${PROJECT_BINARY_DIR}/share/doc/gobo/api-reference.md)
add_custom_command(OUTPUT ${reference} DEPENDS docs/generate/api_reference.py ${public_headers}
    COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/docs/generate/api_reference.py
        ${PROJECT_SOURCE_DIR} ${reference} VERBATIM)
add_custom_target(api_reference DEPENDS ${reference})
add_dependencies(gobo_cli api_reference)
install(FILES ${reference} DESTINATION share/doc/gobo)

# ---- The Rust crate's declarations ----

set(bindings ${PROJECT_BINARY_DIR}/share/gobo/rust/src/sys.rs)
add_custom_command(OUTPUT ${bindings} DEPENDS cmake/rust_bindings.py ${public_headers}
    COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/cmake/rust_bindings.py
        ${PROJECT_SOURCE_DIR}/sdk/include/gobo ${bindings} VERBATIM)
add_custom_target(rust_bindings DEPENDS ${bindings})
add_dependencies(gobo_cli rust_bindings)
install(FILES ${bindings} DESTINATION share/gobo/rust/src)

# ---- The CMake package and `gobo new`, which also work from the build tree ----

set(package lib/cmake/Gobo)
set(staged ${PROJECT_BINARY_DIR}/install)
write_basic_package_version_file(${package}/GoboConfigVersion.cmake COMPATIBILITY SameMajorVersion)
foreach(file GoboPlugin.cmake GoboImageFormats.cmake plugin.map)
    configure_file(sdk/cmake/${file} ${package}/${file} COPYONLY)
endforeach()
file(GLOB_RECURSE template_files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/sdk
    sdk/template/* sdk/rust/*)
foreach(file IN LISTS template_files)
    configure_file(sdk/${file} share/gobo/${file} COPYONLY)
endforeach()

set(shader_library ${PROJECT_SOURCE_DIR}/shaders/lib)
configure_file(sdk/cmake/GoboConfig.cmake.in ${package}/GoboConfig.cmake @ONLY)
export(EXPORT GoboTargets NAMESPACE Gobo:: FILE ${package}/GoboTargets.cmake)

set(shader_library ../../../share/gobo/shaders)
configure_file(sdk/cmake/GoboConfig.cmake.in ${staged}/GoboConfig.cmake @ONLY)
install(EXPORT GoboTargets NAMESPACE Gobo:: DESTINATION ${package})
install(FILES ${staged}/GoboConfig.cmake ${PROJECT_BINARY_DIR}/${package}/GoboConfigVersion.cmake
    sdk/cmake/GoboPlugin.cmake sdk/cmake/GoboImageFormats.cmake sdk/cmake/plugin.map
    DESTINATION ${package})

foreach(name gobo gobo-sdk)
    configure_file(sdk/cmake/${name}.pc.in ${staged}/${name}.pc @ONLY)
    install(FILES ${staged}/${name}.pc DESTINATION lib/pkgconfig)
endforeach()

# ---- Packages: `cpack` in the build folder ----

set(CPACK_PACKAGE_NAME gobo)
set(CPACK_PACKAGE_CONTACT "The Gobo project")
set(CPACK_PACKAGE_FILE_NAME gobo-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_GENERATOR TGZ)
find_program(GOBO_SHLIBDEPS dpkg-shlibdeps)
if(WIN32)
    set(CPACK_GENERATOR ZIP)
elseif(GOBO_SHLIBDEPS)
    list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "The gobo command, libgobo, the bundled plugins and the SDK for writing more.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Vulkan is loaded at run time, where dpkg-shlibdeps cannot see it.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libvulkan1, mesa-vulkan-drivers | vulkan-icd")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "cmake, make, gcc | c-compiler, libc6-dev, glslc, vulkan-validationlayers, fonts-dejavu-core")
include(CPack)
