gobo_add_tests(scene_model)
