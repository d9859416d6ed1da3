gobo_add_tests()
target_compile_definitions(test_system PRIVATE _GNU_SOURCE)
