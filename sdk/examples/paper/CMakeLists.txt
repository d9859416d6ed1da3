# FILES keep their paths from this folder, so paper.png comes to lie beside the library.
gobo_add_plugin(paper SOURCES paper.c SHADERS paper.comp FILES paper.png DIRECTORY ${PROJECT_BINARY_DIR})
gobo_add_plugin_test(paper)
