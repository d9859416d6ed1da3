#version 460
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) writeonly uniform image2D result;
layout(binding = 1, std430) readonly buffer Corners {
    vec4 corners[3];
};

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    vec2 uv = (vec2(pixel) + 0.5) / vec2(imageSize(result));
    imageStore(result, pixel, vec4(uv.x + uv.y < corners[1].x, 0.0, 0.0, 1.0));
}
