// The share of a light that a transparent surface lets through, and the surface's depth. The camera
// is the light's, so the material passes as much light as it shows of what lies behind it.
#version 450
#include <gobo/gltf_surface.glsl>
#include <gobo/lighting.glsl>

layout(constant_id = 8) const uint SIDE = 1u; // of the target

layout(set = 0, binding = 0) uniform sampler2DArrayShadow solid_depth;
layout(location = 0) out vec4 tint;

void main()
{
    gobo_surface s = gobo_gltf_surface();
    vec3 passed = s.lit && s.transmission > 0.0 ? clamp(gobo_lobes_of(s).transmitted, 0.0, 1.0) : vec3(0.0);
    // Light crosses two faces of a volume.
    if (gobo_has_feature(GOBO_FEATURE_VOLUME) && gobo_material.thickness > 0.0)
        passed = sqrt(passed);
    float depth = clamp(gl_FragCoord.z, 0.0, 1.0);
    bool hidden = texture(solid_depth, vec4(gl_FragCoord.xy / float(SIDE), 0.0, depth)) == 0.0;
    if (hidden || s.alpha == 0.0)
        discard;
    tint = vec4(mix(vec3(1.0), passed, s.alpha), gobo_tint_depth(depth, gobo_camera.orthographic != 0u));
}
