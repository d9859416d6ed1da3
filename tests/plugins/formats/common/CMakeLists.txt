gobo_add_tests()
