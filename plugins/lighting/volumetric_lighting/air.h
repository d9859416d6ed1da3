/* What the task and its two methods share. */
#ifndef VOLUMETRIC_LIGHTING_AIR_H
#define VOLUMETRIC_LIGHTING_AIR_H

#include <gobo/effect.h>
#include <gobo/ext/scene.h>
#include <gobo/lighting.h>

/* The ports. */
enum {
    SOURCE = GOBO_EFFECT_SOURCE,
    OUTPUT = GOBO_EFFECT_OUTPUT,
    DEPTH = GOBO_EFFECT_NEXT
};

/* The parameters. */
enum {
    METHOD,
    QUALITY,
    SCATTERING,
    EXTINCTION,
    ANISOTROPY,
    MAX_DISTANCE,
    AMBIENT,
    SKY_LIGHT,
    HEIGHT,
    HEIGHT_FALLOFF,
    NOISE,
    NOISE_SIZE,
    WIND,
    TEMPORAL
};

enum {
    QUALITY_LOW,
    QUALITY_MEDIUM,
    QUALITY_HIGH
};

/* The ids of the froxels' passes. */
enum {
    PASS_COLUMNS,
    PASS_LAMPS,
    PASS_LIGHT,
    PASS_FILTER,
    PASS_SUM,
    PASS_APPLY,
    PASS_SURROUNDINGS /* for both methods */
};

/* The noise repeats after this many of its cells. */
enum {
    NOISE_CELLS = 32
};

#define AIR_SURROUNDINGS "fog_surroundings"
#define AIR_GLOBALS                                                                                \
    GOBO_NAMES(GOBO_SHADOW_GLOBALS, "environment", GOBO_SKY_OCCLUSION_GLOBALS, AIR_SURROUNDINGS)

/* As gobo_fog_slices in <gobo/fog_slices.glsl>. */
typedef struct air_slices {
    float count, reach, knee, growth;
} air_slices;

/* The push constants of air.glsl. */
typedef struct air_settings {
    float scattering[3], anisotropy;
    float extinction[3], sky_light;
    float ambient[3], history_weight;
    float drift[3], noise_frequency;
    float noise, height, height_falloff, reserved;
    air_slices slices;
    float previous_eye[4];
} air_settings;

/* The specialisation constants of froxels.glsl. */
typedef struct air_grid {
    uint32_t columns, rows, slices, samples, lamp_words;
    gobo_bool uneven, noisy, source_is_exposed;
    gobo_bool tinted_views, tinted_map; /* transparent casters, for each method */
} air_grid;

typedef struct air_build {
    const gobo_scene_api *scene;
    air_settings settings;
    air_grid grid;
    gobo_resource surroundings; /* bounced light, or 0 */
    gobo_resource screen;       /* what the froxels' last pass writes */
    gobo_resource history;      /* last frame's froxels, or 0 */
    gobo_value map_size, reach; /* for the sub-tasks */
} air_build;

/* [record] Gives a compute pass its pipeline, and the depth at slot 0. */
void air_prepare_pass(gobo_task *task, gobo_pass pass, const gobo_shader *shader);

/* [record] Each method fills `output`. */
void air_record_volume(gobo_task *task, gobo_resource output);
void air_record_froxels(gobo_task *task, gobo_resource output);
/* [record] Only the globals, lit by directional lights, for transparent surfaces beside volumes. */
void air_record_fog_globals(gobo_task *task);

/* [execute] For the passes that work on the grid. */
void air_dispatch_froxels(const air_grid *grid, gobo_cmd *cmd, uint32_t id);

#endif
