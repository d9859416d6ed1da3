find_package(OpenEXR CONFIG REQUIRED)
add_library(test_pictures STATIC pictures.c exr_files.cpp)
target_link_libraries(test_pictures PUBLIC scene_model PRIVATE OpenEXR::OpenEXR)
gobo_add_tests(test_pictures)
