add_library(effects_stage STATIC stage.c)
target_link_libraries(effects_stage PUBLIC test_support)
gobo_add_tests(effects_stage)

# What docs/generate/update.sh runs.
add_executable(task_reference ${PROJECT_SOURCE_DIR}/docs/generate/task_reference.c)
target_link_libraries(task_reference PRIVATE PkgConfig::JANSSON)
set_target_properties(task_reference PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tools)
