#version 460
// Reads bounced_light's probes for a coarse grid over the view, since froxels are far too many.
// Cells behind a surface take the light of the air before it.
#define GOBO_SKY_OCCLUSION_BINDING 43
#include <gobo/bounced_light.glsl>

#include "air.glsl"

layout(local_size_x = 4, local_size_y = 4, local_size_z = 4) in;
layout(set = 0, binding = 1) uniform writeonly image3D grid;

void main()
{
    const float SHORT_OF_IT = 0.95;
    vec3 place = (vec3(gl_GlobalInvocationID) + 0.5) / vec3(imageSize(grid));
    view_ray ray = ray_through(place.xy);
    float away = min(distance_at_depth(place.z), SHORT_OF_IT * ray_length(pixel_at(place.xy)));
    vec4 light = vec4(0.0, 0.0, 0.0, 1.0);
    if (gobo_has_bounced_light()) {
        gobo_surroundings around = gobo_surroundings_at(ray.origin + ray.direction * away, vec3(0.0));
        light = mix(gobo_surroundings_for(around, -ray.direction), gobo_surroundings_for(around, ray.direction), 0.5 + 0.5 * air.anisotropy);
    }
    imageStore(grid, ivec3(gl_GlobalInvocationID), light);
}
