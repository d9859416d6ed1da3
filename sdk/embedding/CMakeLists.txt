cmake_minimum_required(VERSION 3.21)
project(gobo_embedding LANGUAGES C)

find_package(Gobo 1 REQUIRED)
find_package(Vulkan REQUIRED)

add_executable(turntable turntable.c)
target_link_libraries(turntable PRIVATE Gobo::gobo $<$<NOT:$<BOOL:${MSVC}>>:m>)

add_executable(own_device own_device.c program.c)
gobo_add_shaders(own_device stripes.comp)
target_link_libraries(own_device PRIVATE Gobo::gobo Vulkan::Vulkan)

add_executable(in_engine in_engine.c engine.c program.c)
gobo_add_shaders(in_engine floor.vert floor.frag)
target_link_libraries(in_engine PRIVATE Gobo::gobo Vulkan::Vulkan)
