// A work group takes one tile of the screen and one batch of lights. Most lights miss the tile's
// four sides, and each of the rest is tested against the slices that it spans.
#version 450
#include <gobo/blocks.glsl>
#include <gobo/clusters.glsl>
#include <gobo/lights.glsl>

const uint THREADS = GOBO_CLUSTER_SLICES, WORDS = GOBO_BATCH_WORDS - 1u;
layout(local_size_x = THREADS) in;

layout(set = 0, binding = 0, std430) writeonly buffer Clusters {
    gobo_cluster_grid grid;
    uint words[];
} clusters;

layout(push_constant) uniform Push {
    float first_depth, last_depth;
};

// Thread t owns word t of every slice while lights are tested, and then all of slice t.
shared uint masks[GOBO_CLUSTER_SLICES][WORDS];

gobo_cluster_grid make_grid()
{
    gobo_cluster_grid grid;
    grid.view_projection = gobo_camera.view_projection;
    grid.depth_plane = -transpose(gobo_camera.view)[2];
    grid.tiles = gl_NumWorkGroups.xy;
    grid.batches = gl_NumWorkGroups.z;
    grid.first_depth = first_depth;
    grid.slices_per_octave = float(GOBO_CLUSTER_SLICES) / log2(last_depth / first_depth);
    grid.reserved = uint[3](0u, 0u, 0u);
    return grid;
}

// In view space: the least sphere around all that a light reaches.
vec4 bounding_sphere(gobo_light light)
{
    const float WIDEST_CONE = radians(45.0);
    vec3 centre = light.position;
    float radius = light.reach;
    if (light.type == GOBO_LIGHT_SPOT) {
        float cosine = cos(light.outer_angle);
        bool narrow = light.outer_angle < WIDEST_CONE;
        centre += light.direction * radius * (narrow ? 0.5 / cosine : cosine);
        radius *= narrow ? 0.5 / cosine : sin(light.outer_angle);
    }
    return vec4((gobo_camera.view * vec4(centre, 1.0)).xyz, radius);
}

// The tile's extent in view space at a depth d is origin + slope * d, as (low x, low y, high x,
// high y), for either kind of projection.
struct tile_extent {
    vec4 origin, slope;
};

tile_extent make_extent(gobo_cluster_grid grid)
{
    vec3 a = gobo_view_position(vec2(gl_WorkGroupID.xy) / vec2(grid.tiles), 1.0);
    vec3 b = gobo_view_position(vec2(gl_WorkGroupID.xy + 1u) / vec2(grid.tiles), 1.0);
    vec4 corners = vec4(min(a.xy, b.xy), max(a.xy, b.xy));
    return gobo_camera.orthographic != 0u ? tile_extent(corners, vec4(0.0))
                                          : tile_extent(vec4(0.0), corners / -a.z);
}

bool touches_tile(tile_extent tile, vec4 sphere)
{
    vec4 outside = (tile.origin - tile.slope * sphere.z - sphere.xyxy) * vec4(1.0, 1.0, -1.0, -1.0);
    return all(lessThanEqual(outside, sphere.w * sqrt(1.0 + tile.slope * tile.slope)));
}

bool touches_slice(gobo_cluster_grid grid, tile_extent tile, uint slice, vec4 sphere)
{
    vec2 depths = grid.first_depth * exp2(vec2(slice, slice + 1u) / grid.slices_per_octave);
    depths.x = slice == 0u ? min(gobo_camera.near_plane, 0.0) : depths.x;
    vec4 near = tile.origin + tile.slope * depths.x, far = tile.origin + tile.slope * depths.y;
    vec3 low = vec3(min(near.xy, far.xy), -depths.y), high = vec3(max(near.zw, far.zw), -depths.x);
    return distance(clamp(sphere.xyz, low, high), sphere.xyz) <= sphere.w;
}

void main()
{
    gobo_cluster_grid grid = make_grid();
    tile_extent tile = make_extent(grid);
    uint thread = gl_LocalInvocationIndex, batch = gl_WorkGroupID.z;
    if (gl_GlobalInvocationID == uvec3(0u))
        clusters.grid = grid;

    for (uint slice = 0u; slice < GOBO_CLUSTER_SLICES; slice++)
        masks[slice][thread] = 0u;
    uint first = gobo_lights.directional_count + batch * GOBO_BATCH_LIGHTS + thread * 32u;
    for (uint index = first; index < min(first + 32u, gobo_lights.count); index++) {
        vec4 sphere = bounding_sphere(gobo_lights.items[index]);
        if (!touches_tile(tile, sphere))
            continue;
        float last = min(gobo_cluster_slice(grid, sphere.w - sphere.z), GOBO_CLUSTER_SLICES - 1.0);
        for (uint slice = uint(gobo_cluster_slice(grid, -sphere.w - sphere.z));
             slice <= uint(last); slice++)
            if (touches_slice(grid, tile, slice, sphere))
                masks[slice][thread] |= 1u << (index - first);
    }
    barrier();

    uint start = gobo_cluster_start(grid, gl_WorkGroupID.xy, thread) + batch * GOBO_BATCH_WORDS;
    uint summary = 0u;
    for (uint word = 0u; word < WORDS; word++)
        if (masks[thread][word] != 0u) {
            summary |= 1u << word;
            clusters.words[start + 1u + word] = masks[thread][word];
        }
    clusters.words[start] = summary;
}
