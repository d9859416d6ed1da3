add_library(air_reference STATIC reference.c)
target_link_libraries(air_reference PUBLIC test_support)
gobo_add_tests(air_reference)
