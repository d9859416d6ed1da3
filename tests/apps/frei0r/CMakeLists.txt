if(TARGET frei0r_gobo)
    gobo_add_tests(${CMAKE_DL_LIBS})
    target_sources(test_frei0r_calls PRIVATE ${PROJECT_SOURCE_DIR}/host/apps/frei0r/timeline.c)
    target_include_directories(test_frei0r_calls SYSTEM PRIVATE ${GOBO_FREI0R_DIR})
    target_compile_definitions(test_frei0r_calls PRIVATE
        FILTER="$<TARGET_FILE:frei0r_gobo>" MIXER="$<TARGET_FILE:frei0r_gobo_transition>"
        EFFECTS="${CMAKE_CURRENT_SOURCE_DIR}" TINT="$<TARGET_FILE_DIR:app_tint_1>")
    add_dependencies(test_frei0r_calls frei0r_gobo frei0r_gobo_transition app_tint_1 plugins)
endif()
