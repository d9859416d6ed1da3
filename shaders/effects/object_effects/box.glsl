// What both stages of bounding_boxes are given.
#include <gobo/blocks.glsl>

layout(push_constant) uniform Settings {
    vec4 line, hidden_line;
    vec2 size;   // of the target
    float width; // in its texels
};
