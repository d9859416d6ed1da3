// What the forward shaders share: the glTF material, lit.
layout(constant_id = 8) const uint PARTS = 0u;
#define GOBO_LIGHTING_PARTS PARTS

#include <gobo/lighting.glsl>
#include <gobo/scene_outputs.glsl>

// Also writes every target but the colour.
gobo_shading shade(gobo_surface surface)
{
    gobo_shading shading = gobo_shade(surface);
    gobo_write_scene_outputs(surface);
    gobo_out_ambient = vec4(shading.ambient, 1.0);
    return shading;
}
