// How much of the environment's light gets past roofs and walls, from the sky_occlusion task.
// Define GOBO_SKY_OCCLUSION_BINDING as the binding of the global "sky_occlusion";
// "sky_occlusion_settings" takes the next. In a graph that has neither, all of it does.
#ifndef GOBO_SKY_OCCLUSION_GLSL
#define GOBO_SKY_OCCLUSION_GLSL

// A cube around the scene, with ever smoother mips. x: the share of a cell that has something above
// it. y: the share that has something below it too.
layout(set = 0, binding = GOBO_SKY_OCCLUSION_BINDING) uniform sampler3D gobo_cover;

#ifndef GOBO_COVER_ACCESS
#define GOBO_COVER_ACCESS readonly
#endif

// The task bounced_light provides this buffer too, with a strength of 0, and fills the rest of it.
layout(set = 0, binding = GOBO_SKY_OCCLUSION_BINDING + 1, std430) GOBO_COVER_ACCESS buffer GoboCoverSettings {
    vec3 corner;
    float scale; // from the world to the cube
    float cell;  // of the first mip, in the cube
    float strength;
    uint table_bits; // 0: there are no probes for <gobo/bounced_light.glsl>
    float least_spacing;
    vec3 eye;
    float spacing_slope;           // their spacing over the distance from the eye
    uint first_light, first_plane; // in `rows`, which start with the table
    uvec4 rows[];
} gobo_cover_settings;

// Traces one wide cone along the normal (Crassin et al., "Voxel Cone Tracing", 2011). The steps are
// averaged rather than multiplied, since the space under a roof is not solid.
float gobo_sky_visibility(vec3 position, vec3 normal)
{
    const int MIPS = 4;
    const float CELLS_AWAY = 1.25, OWN_SURFACE = 0.06;
    float strength = gobo_cover_settings.strength;
    if (strength == 0.0)
        return 1.0;
    vec3 start = (position - gobo_cover_settings.corner) * gobo_cover_settings.scale;
    vec3 stride = normal * (gobo_cover_settings.cell * CELLS_AWAY);
    vec2 nearest = textureLod(gobo_cover, start + stride, 0.0).xy, sum = nearest;
    for (int mip = 1; mip < MIPS; mip++)
        sum += textureLod(gobo_cover, start + stride * float(1 << mip), float(mip)).xy;
    // An underside with no floor below it is lit from there.
    float underside = clamp(-3.0 * normal.y, 0.0, 1.0) * (1.0 - nearest.y);
    float covered = mix(sum.x, sum.y, underside) / float(MIPS);
    float open = clamp((1.0 - covered) / (1.0 - OWN_SURFACE), 0.0, 1.0);
    return mix(1.0, open * open, strength);
}

#endif
