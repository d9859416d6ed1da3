// What the passes of blur share.
#include <gobo/effect.glsl>
#include <gobo/filter.glsl>

layout(push_constant) uniform Settings {
    ivec2 points; // at which the blur is evaluated; they fill the top left of each texture
    vec2 sigma;   // in texels
    int axis;
    bool straight; // of the picture that this pass reads first, or writes last
};
