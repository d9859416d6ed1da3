gobo_add_subdirectories()
