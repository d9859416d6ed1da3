#version 450
// Lists the objects that cover most of each pixel, as pairs of an id and a share.
#include <gobo/bindings.glsl>

layout(local_size_x = 8, local_size_y = 8) in;

layout(set = 0, binding = 0) uniform usampler2DArray samples;
GOBO_IMAGE(1, first)
GOBO_IMAGE(2, second)
GOBO_IMAGE(3, third)

const int SAMPLES = 16, RANKS = 6;

void main()
{
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(pixel, first_size())))
        return;
    uint ids[SAMPLES];
    for (int i = 0; i < SAMPLES; i++)
        ids[i] = texelFetch(samples, ivec3(pixel, i), 0).x;

    vec2 ranks[RANKS] = vec2[](vec2(0.0), vec2(0.0), vec2(0.0), vec2(0.0), vec2(0.0), vec2(0.0));
    for (int i = 0; i < SAMPLES; i++) {
        if (ids[i] == 0u)
            continue;
        uint id = ids[i];
        vec2 found = vec2(id, 0.0);
        for (int j = i; j < SAMPLES; j++) {
            found.y += float(ids[j] == id) / float(SAMPLES);
            ids[j] = ids[j] == id ? 0u : ids[j];
        }
        for (int rank = 0; rank < RANKS; rank++) {
            vec2 held = ranks[rank];
            ranks[rank] = found.y > held.y ? found : held;
            found = found.y > held.y ? held : found;
        }
    }
    first_store(pixel, vec4(ranks[0], ranks[1]));
    second_store(pixel, vec4(ranks[2], ranks[3]));
    third_store(pixel, vec4(ranks[4], ranks[5]));
}
