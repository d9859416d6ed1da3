// What the passes of outline share.
#include <gobo/effect.glsl>
#include <gobo/screen.glsl>

layout(push_constant) uniform Settings {
    vec4 line_color;
    float width; // in texels of the depth texture
    float depth_step;
    float crease_cosine;
    bool steady; // the camera jitters, and last frame's lines are there to average with
};
