#version 450
// While the task is disabled, the picture must still come out at the output's size.
#include <gobo/resample.glsl>

void main()
{
    if (all(lessThan(gobo_pixel(), result_size())))
        result_store(gobo_pixel(), gobo_resample(gobo_pixel(), GOBO_RESAMPLE_MEAN));
}
