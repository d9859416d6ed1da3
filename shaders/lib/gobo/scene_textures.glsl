// Any object's maps, for a shader of any stage. It needs GOBO_SHAPE_HAS_TEXTURES in the scene's
// shape, which takes a device with descriptor indexing. Include it first, since it needs a GLSL
// extension.
#ifndef GOBO_SCENE_TEXTURES_GLSL
#define GOBO_SCENE_TEXTURES_GLSL

#extension GL_EXT_nonuniform_qualifier : require
#include <gobo/scene_geometry.glsl>

layout(set = 3, binding = 7) uniform sampler2D gobo_textures[];

// A map's texel at a point with these UVs, which change by `across` and `down` from one pixel to
// the next; zeros there read the largest mip. It is ones if the material has no such map.
vec4 gobo_object_map(gobo_object_parts parts, uint map, vec4 uvs, vec4 across, vec4 down)
{
    if ((parts.maps >> map & 1) == 0)
        return vec4(1.0);
    gobo_map_transform transform = gobo_material_at(parts.material).maps[map];
    mat2x4 linear = mat2x4(transform.u, transform.v);
    uint index = parts.first_texture + bitCount(parts.maps & ((1u << map) - 1));
    return textureGrad(gobo_textures[nonuniformEXT(index)], gobo_transform_uv(transform, uvs),
                       across * linear, down * linear);
}

#endif
