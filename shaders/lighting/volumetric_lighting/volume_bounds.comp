#version 460
// The least and the greatest depth in each node of one level.
#include <gobo/bindings.glsl>

#include "volume.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(constant_id = 0) const bool FROM_MAP = false;
GOBO_TEXTURE(0, finer)
GOBO_IMAGE(1, bounds)

void main()
{
    ivec2 node = ivec2(gl_GlobalInvocationID.xy);
    vec4 least, most;
    for (int i = 0; i < 4; i++) {
        ivec2 child = 2 * node + ivec2(i & 1, i >> 1);
        vec4 depths = FROM_MAP ? cell_depths(finer, child) : finer_load(child).xyxy;
        least[i] = least_of(depths);
        most[i] = most_of(depths);
    }
    bounds_store(node, vec4(least_of(least), most_of(most), 0.0, 0.0));
}
