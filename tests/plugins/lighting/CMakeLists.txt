add_library(lighting_support STATIC formulas.c props.c scattering_reference.c)
target_link_libraries(lighting_support PUBLIC test_support)
gobo_add_tests(lighting_support)
