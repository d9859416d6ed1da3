gobo_add_tests()
target_compile_definitions(test_spirv PRIVATE GLSLC="${GOBO_GLSLC}")
