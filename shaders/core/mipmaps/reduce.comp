#version 460
// One mip from the one before it.
#include <gobo/resample.glsl>

layout(constant_id = 0) const uint REDUCTION = GOBO_RESAMPLE_MEAN;

void main()
{
    if (all(lessThan(gobo_pixel(), result_size())))
        result_store(gobo_pixel(), gobo_resample(gobo_pixel(), REDUCTION));
}
