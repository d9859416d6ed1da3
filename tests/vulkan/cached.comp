#version 450
layout(local_size_x_id = 0, local_size_y = 3) in;
layout(binding = 2) writeonly buffer Numbers { uint numbers[]; };

void main()
{
    numbers[gl_LocalInvocationIndex] = 1u;
}
