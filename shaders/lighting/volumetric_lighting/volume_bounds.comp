#version 460
// The least and the greatest depth in each node of one level. Above the greatest, light is whole,
// and below the least there is none.
#include <gobo/bindings.glsl>

#include "volume.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(constant_id = 0) const bool FROM_MAP = false;
layout(constant_id = 1) const bool FROM_TINTS = false;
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
        most[i] = most_of(FROM_TINTS ? max(depths, unless_empty(cell_tints(child, NEAREST_TINT, 3))) : depths);
    }
    bounds_store(node, vec4(least_of(least), most_of(most), 0.0, 0.0));
}
