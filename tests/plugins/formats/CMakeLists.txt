gobo_add_tests(swap_support)
gobo_add_subdirectories()
