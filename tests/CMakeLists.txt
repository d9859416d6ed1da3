pkg_check_modules(CUNIT REQUIRED IMPORTED_TARGET GLOBAL cunit)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC support)
target_compile_definitions(test_support PRIVATE GOBO_BUILD_FOLDER="${PROJECT_BINARY_DIR}")
target_link_libraries(test_support PUBLIC gobo_static PkgConfig::CUNIT)

# gobo_register_test(NAME COMMAND...): runs in an empty folder of its own, with GOBO_BUILD and
# GOBO_SOURCE naming the two trees, and with a user's plugin folder in there. Exit status 77 means
# skipped.
function(gobo_register_test name)
    set(scratch ${PROJECT_BINARY_DIR}/scratch/${name})
    add_test(NAME ${name} COMMAND ${PROJECT_SOURCE_DIR}/tests/support/in_scratch.sh ${scratch} ${ARGN})
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900 ENVIRONMENT
        "GOBO_BUILD=${PROJECT_BINARY_DIR};GOBO_SOURCE=${PROJECT_SOURCE_DIR};GOBO_PLUGIN_PATH=;XDG_DATA_HOME=${scratch}/.data;XDG_STATE_HOME=${scratch}/state;GOBO_PROGRESS=0")
endfunction()

# gobo_add_tests([LIBRARY...]): a test for each test_*.c (a CUnit program, linked with the
# LIBRARYs) and each test_*.sh of the current folder.
function(gobo_add_tests)
    file(GLOB files CONFIGURE_DEPENDS test_*.c test_*.sh)
    foreach(file IN LISTS files)
        get_filename_component(name ${file} NAME_WE)
        if(file MATCHES "\\.sh$")
            gobo_register_test(${name} bash ${file})
        else()
            add_executable(${name} ${file})
            target_link_libraries(${name} PRIVATE ${ARGN} test_support)
            gobo_register_test(${name} $<TARGET_FILE:${name}>)
        endif()
    endforeach()
endfunction()

gobo_add_subdirectories()
