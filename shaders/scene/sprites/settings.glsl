// What both stages of sprites are given.
#include <gobo/bindings.glsl>
#include <gobo/blocks.glsl>

layout(push_constant) uniform Settings {
    vec2 target_size, sheet;
    float aspect; // of a cell
    float emission, lighting, additive, softness;
    float played; // cells
    bool sorted, has_picture;
    bool in_scene; // the target holds the scene's light
};
