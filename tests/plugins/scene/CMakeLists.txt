add_library(world_stage STATIC stage.c)
target_link_libraries(world_stage PUBLIC test_support)
gobo_add_tests(world_stage)

target_link_libraries(test_deformation PRIVATE scene_model)
gobo_add_shaders(test_scene_extension paint.frag)
