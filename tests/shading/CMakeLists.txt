add_library(shading_support STATIC formulas.c props.c)
target_link_libraries(shading_support PUBLIC test_support)
gobo_add_tests(shading_support)
