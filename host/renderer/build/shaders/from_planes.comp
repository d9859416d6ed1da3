#version 450
// Turns a video frame's planes into an upright picture of linear light. An invocation makes the
// pixels of one chroma sample.
#extension GL_EXT_control_flow_attributes : require
#include "planes.glsl"

layout(set = 0, binding = 0, std430) readonly buffer Planes {
    uint words[];
};
layout(set = 0, binding = 1) uniform writeonly image2D picture;

float load(int plane, ivec2 at)
{
    uint byte = offsets[plane] + uint(at.y) * strides[plane] + uint(at.x) * (DEPTH > 8u ? 2u : 1u);
    return float(words[byte / 4u] >> byte % 4u * 8u & (1u << DEPTH) - 1u);
}

// The weights of a chroma sample's two neighbours and itself, for the i-th of its pixels. Cosited
// chroma is interpolated linearly. Centred chroma gets a slope that keeps the mean of its pixels.
// to_planes.comp has the filters that undo these.
vec3 weights(int i, int shift, bool cosited, bool whole)
{
    float count = float(1 << shift), along = float(i) / count;
    float slope = whole ? (along + 0.5 / count - 0.5) / 2.0 : 0.0;
    return cosited ? vec3(0.0, 1.0 - along, along) : vec3(-slope, 1.0, slope);
}

void main()
{
    ivec2 shift = ivec2(SHIFT_X, SHIFT_Y), block = ivec2(gl_GlobalInvocationID.xy);
    ivec2 first = block << shift, last = chroma_size() - 1;
    if (any(greaterThan(block, last)))
        return;

    mat3 blue = mat3(0.0), red = mat3(0.0); // a column for each row of samples
    [[unroll]] for (int i = 0; i < 9; i++) {
        ivec2 step = ivec2(i % 3, i / 3) - 1, at = clamp(block + step, ivec2(0), last);
        bool needed_x = step.x == 0 || (SHIFT_X > 0 && (step.x > 0 || !HAS(COSITED_X)));
        bool needed_y = step.y == 0 || (SHIFT_Y > 0 && (step.y > 0 || !HAS(COSITED_Y)));
        if (needed_x && needed_y && !HAS(GREY)) {
            blue[i / 3][i % 3] = load(1, at);
            red[i / 3][i % 3] = load(2, at);
        }
    }

    bvec2 whole = lessThanEqual(first + (ivec2(1) << shift), size);
    for (int i = 0; i < 1 << (SHIFT_X + SHIFT_Y); i++) {
        ivec2 within = ivec2(i & (1 << SHIFT_X) - 1, i >> SHIFT_X), pixel = first + within;
        if (any(greaterThanEqual(pixel, size)))
            continue;
        vec3 across = weights(within.x, SHIFT_X, HAS(COSITED_X), whole.x);
        vec3 down = weights(within.y, SHIFT_Y, HAS(COSITED_Y), whole.y);
        vec3 samples = vec3(load(0, pixel), dot(across, blue * down), dot(across, red * down));
        vec3 light = signal_to_light(samples_to_signal(samples));
        float alpha = HAS(ALPHA) ? load(3, pixel) / largest_sample() : 1.0;
        imageStore(picture, upright(pixel),
                   vec4(HAS(OTHER_PRIMARIES) ? primaries * light : light, alpha));
    }
}
