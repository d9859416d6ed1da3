gobo_add_tests()
gobo_add_subdirectories()
