add_library(scene_stage STATIC stage.c)
target_link_libraries(scene_stage PUBLIC test_support)
gobo_add_tests(scene_stage)

target_link_libraries(test_deformation PRIVATE scene_model)
gobo_add_shaders(test_scene_extension paint.frag)
gobo_add_shaders(test_moving_materials paint.frag slide.vert)
gobo_add_shaders(test_list_selection left_half.comp)
gobo_add_shaders(test_scene_data read_scene.comp read_maps.frag)
