// Which point and spot lights reach each cell of a camera's frustum (Olsson et al., "Clustered
// Deferred and Forward Shading", 2012). The light_clusters task writes it.
//
// Lights are taken in batches of 1024. For each batch a cluster has 32 words with a bit per light,
// after a summary word with a bit for each word that is not zero. Other words are undefined.
#ifndef GOBO_CLUSTERS_GLSL
#define GOBO_CLUSTERS_GLSL

const uint GOBO_CLUSTER_SLICES = 32u;
const uint GOBO_BATCH_LIGHTS = 1024u;
const uint GOBO_BATCH_WORDS = 33u;

struct gobo_cluster_grid {
    mat4 view_projection;
    vec4 depth_plane; // dotted with a position: its distance in front of the camera
    uvec2 tiles;      // zero: there are no clusters
    uint batches;
    // Slices grow by a constant factor. The first reaches back to the camera.
    float first_depth, slices_per_octave;
    uint reserved[3];
};

float gobo_cluster_slice(gobo_cluster_grid grid, float depth)
{
    return log2(max(depth / grid.first_depth, 1.0)) * grid.slices_per_octave;
}

// The index of a cluster's first word.
uint gobo_cluster_start(gobo_cluster_grid grid, uvec2 tile, uint slice)
{
    uint cluster = (tile.y * grid.tiles.x + tile.x) * GOBO_CLUSTER_SLICES + slice;
    return cluster * grid.batches * GOBO_BATCH_WORDS;
}

#ifdef GOBO_CLUSTER_BINDING
#include <gobo/lights.glsl>

layout(set = 0, binding = GOBO_CLUSTER_BINDING, std430) readonly buffer GoboClusters {
    gobo_cluster_grid grid;
    uint words[];
} gobo_clusters;

// A place in the list of a point's lights: those from `next` to `end`, and then its cluster's.
struct gobo_light_walk {
    uint next, end;
    uint start, batches_read, batches;
    uint summary, bits, first_light;
};

gobo_light_walk gobo_all_lights()
{
    return gobo_light_walk(0u, gobo_lights.count, 0u, 0u, 0u, 0u, 0u, 0u);
}

// All lights, if the point is outside the clusters or there are none.
gobo_light_walk gobo_lights_near(vec3 position)
{
    gobo_light_walk walk = gobo_all_lights();
    gobo_cluster_grid grid = gobo_clusters.grid;
    if (grid.tiles.x == 0u)
        return walk;
    vec4 clip = grid.view_projection * vec4(position, 1.0);
    float slice = gobo_cluster_slice(grid, dot(grid.depth_plane, vec4(position, 1.0)));
    if (max(abs(clip.x), abs(clip.y)) < clip.w && slice < float(GOBO_CLUSTER_SLICES)) {
        uvec2 tile = min(uvec2((clip.xy / clip.w * 0.5 + 0.5) * vec2(grid.tiles)), grid.tiles - 1u);
        walk.end = gobo_lights.directional_count;
        walk.start = gobo_cluster_start(grid, tile, uint(slice));
        walk.batches = grid.batches;
    }
    return walk;
}

// The index of the next light, or GOBO_NO_LIGHT.
uint gobo_next_light(inout gobo_light_walk walk)
{
    if (walk.next < walk.end)
        return walk.next++;
    if (walk.bits == 0u) {
        while (walk.summary == 0u && walk.batches_read < walk.batches)
            walk.summary = gobo_clusters.words[walk.start + walk.batches_read++ * GOBO_BATCH_WORDS];
        if (walk.summary == 0u)
            return GOBO_NO_LIGHT;
        uint batch = walk.batches_read - 1u, word = uint(findLSB(walk.summary));
        walk.summary &= walk.summary - 1u;
        walk.bits = gobo_clusters.words[walk.start + batch * GOBO_BATCH_WORDS + 1u + word];
        walk.first_light = walk.end + batch * GOBO_BATCH_LIGHTS + word * 32u;
    }
    uint bit = uint(findLSB(walk.bits));
    walk.bits &= walk.bits - 1u;
    return walk.first_light + bit;
}
#endif

#endif
