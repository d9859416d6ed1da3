// What the task runs until it is given a file.
#version 450
#include <gobo/effect.glsl>

void main()
{
    result_store(gobo_pixel(), source_load(gobo_pixel()));
}
