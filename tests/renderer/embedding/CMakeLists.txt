# Linked as a program that embeds Gobo is: with the shared library, and its own Vulkan.
find_package(Vulkan REQUIRED)
set(examples ${PROJECT_SOURCE_DIR}/sdk/embedding)
add_executable(test_embedding test_embedding.c ${examples}/program.c
    ${PROJECT_SOURCE_DIR}/tests/support/suite.c)
target_include_directories(test_embedding PRIVATE
    ${examples} ${PROJECT_SOURCE_DIR}/tests/support)
target_compile_definitions(test_embedding PRIVATE _GNU_SOURCE)
target_link_libraries(test_embedding PRIVATE
    Gobo::gobo Vulkan::Vulkan PkgConfig::CUNIT Threads::Threads m)
gobo_register_test(test_embedding $<TARGET_FILE:test_embedding>)
gobo_register_test(test_embedding_examples bash ${CMAKE_CURRENT_SOURCE_DIR}/test_embedding_examples.sh)

# So that the compiler's warnings and clang-tidy reach them.
add_library(embedding_examples OBJECT ${examples}/turntable.c ${examples}/own_device.c
    ${examples}/in_engine.c ${examples}/engine.c)
gobo_add_shaders(embedding_examples
    ${examples}/stripes.comp ${examples}/floor.vert ${examples}/floor.frag)
target_link_libraries(embedding_examples PRIVATE Gobo::gobo Vulkan::Vulkan)
