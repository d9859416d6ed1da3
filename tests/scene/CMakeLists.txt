add_library(scene_model STATIC model.c)
target_link_libraries(scene_model PUBLIC test_support)
gobo_add_tests(scene_model)
