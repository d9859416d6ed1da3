/* Screen-space reflections. A ray for each pixel walks a pyramid of depth ranges; where it meets
 * something, that colour replaces the environment's reflection. Elsewhere the environment stays. */
#include <gobo/effect.h>
#include <gobo/lighting.h>

#include "across.comp.h"
#include "gather.comp.h"
#include "reduce.comp.h"
#include "resolve.comp.h"
#include "trace.comp.h"

enum {
    DEPTH = GOBO_EFFECT_NEXT,
    NORMAL,
    MATERIAL,
    ALBEDO
};
enum {
    SLOT_RANGES = ALBEDO + 1,
    SLOT_RAYS
};

static const gobo_port ports[] = {
    GOBO_EFFECT_PORTS,
    GOBO_DEPTH_PORT,
    GOBO_NORMAL_PORT,
    {.name = "material",
     .doc = "The scene's roughness and metalness",
     .meaning = GOBO_MEANING_MATERIAL,
     .fallback = "scene_material",
     .formats = GOBO_FORMATS_COLOR},
    {.name = "albedo",
     .doc = "The scene's base colours",
     .meaning = GOBO_MEANING_ALBEDO,
     .fallback = "scene_albedo",
     .formats = GOBO_FORMATS_COLOR},
};

enum {
    INTENSITY,
    MAX_ROUGHNESS,
    THICKNESS,
    STEPS
};

static const gobo_param params[] = {
    {.name = "intensity",
     .initial = "1",
     .min = 0,
     .max = 1,
     .doc = "How fully what a ray finds replaces the environment"},
    {.name = "max_roughness",
     .initial = "0.7",
     .min = 0,
     .max = 1,
     .doc = "Rougher surfaces keep the environment's reflection"},
    {.name = "thickness",
     .initial = "0.04",
     .min = 0.001,
     .max = 1,
     .doc = "How deep things are taken to be, as a share of their distance"},
    {.name = "steps",
     .type = GOBO_PARAM_INT,
     .initial = "96",
     .min = 8,
     .max = 512,
     .doc = "The most steps that a ray takes"},
};

/* Passes 0 to levels - 1 fill that level of the pyramids. */
enum {
    MOST_LEVELS = 7,
    PASS_TRACE = MOST_LEVELS,
    PASS_ACROSS,
    PASS_RESOLVE
};

typedef struct build {
    gobo_resource colors, rays;
    uint32_t levels;
} build;

/* Matches shaders/lighting/reflections/settings.glsl. */
typedef struct settings {
    float intensity, max_roughness, thickness;
    int32_t steps;
    uint32_t levels;
} settings;

/* Each level has the mean colour, and the nearest and farthest depth, of the texels below it. */
static void record_pyramids(gobo_task *task, gobo_resource colors, gobo_resource ranges)
{
    const build *b = task->build;
    for (uint32_t level = 0; level < b->levels; level++) {
        char name[32];
        snprintf(name, sizeof name, "level %u", level);
        gobo_pass pass = gobo_add_pass(task, .name = name, .id = level);
        if (level == 0) {
            gobo_read(task, pass, GOBO_EFFECT_SOURCE, gobo_input(task, GOBO_EFFECT_SOURCE));
            gobo_read(task, pass, DEPTH, gobo_input(task, DEPTH));
        } else {
            gobo_read(task, pass, GOBO_EFFECT_SOURCE, colors, .mip = level - 1, .mips = 1);
            gobo_read(task, pass, DEPTH, ranges, .mip = level - 1, .mips = 1);
        }
        gobo_overwrite(task, pass, GOBO_EFFECT_OUTPUT, colors, .mip = level);
        gobo_overwrite(task, pass, SLOT_RANGES, ranges, .mip = level);
        gobo_add_pipeline(task, pass, .compute = level == 0 ? &gather_comp : &reduce_comp);
    }
}

static gobo_pass add_surface_pass(gobo_task *task, const char *name, uint32_t id,
                                  const gobo_shader *shader)
{
    gobo_pass pass = gobo_add_pass(task, .name = name, .id = id);
    for (uint32_t port = DEPTH; port <= MATERIAL; port++)
        gobo_read(task, pass, port, gobo_input(task, port));
    gobo_add_pipeline(task, pass, .compute = shader,
                      .globals = GOBO_NAMES("environment", GOBO_SKY_OCCLUSION_GLOBALS));
    return pass;
}

static gobo_status record(gobo_task *task)
{
    build *b = task->build;
    gobo_resource depth = gobo_input(task, DEPTH);
    gobo_resource_info size = gobo_info(task, depth);
    b->levels = 1;
    while (b->levels < MOST_LEVELS && (size.width | size.height) >> b->levels)
        b->levels++;

    b->colors = gobo_add_texture(task, .name = "colors", .like = depth, .mips = b->levels,
                                 .format = GOBO_FORMAT_RGBA16F);
    gobo_resource ranges = gobo_add_texture(task, .name = "depth ranges", .like = depth,
                                            .mips = b->levels, .format = GOBO_FORMAT_RG32F);
    b->rays = gobo_add_texture(task, .name = "rays", .like = depth, .format = GOBO_FORMAT_RGBA16F);
    gobo_resource averaged = gobo_add_texture(task, .name = "averaged rays", .like = b->rays);
    record_pyramids(task, b->colors, ranges);

    gobo_pass trace = add_surface_pass(task, "trace", PASS_TRACE, &trace_comp);
    gobo_read(task, trace, GOBO_EFFECT_SOURCE, b->colors);
    gobo_read(task, trace, SLOT_RANGES, ranges);
    gobo_overwrite(task, trace, GOBO_EFFECT_OUTPUT, b->rays);

    gobo_pass across = add_surface_pass(task, "across", PASS_ACROSS, &across_comp);
    gobo_read(task, across, SLOT_RAYS, b->rays);
    gobo_overwrite(task, across, GOBO_EFFECT_OUTPUT, averaged);

    gobo_pass resolve = add_surface_pass(task, "resolve", PASS_RESOLVE, &resolve_comp);
    gobo_read(task, resolve, GOBO_EFFECT_SOURCE, gobo_input(task, GOBO_EFFECT_SOURCE));
    gobo_read(task, resolve, ALBEDO, gobo_input(task, ALBEDO));
    gobo_read(task, resolve, SLOT_RAYS, averaged);
    gobo_overwrite(task, resolve, GOBO_EFFECT_OUTPUT, gobo_effect_output(task));
    return GOBO_OK;
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t id)
{
    const build *b = task->build;
    settings s = {
        .intensity = gobo_float(task, INTENSITY),
        .max_roughness = gobo_float(task, MAX_ROUGHNESS),
        .thickness = gobo_float(task, THICKNESS),
        .steps = gobo_int(task, STEPS),
        .levels = b->levels,
    };
    gobo_push(cmd, &s);
    if (id == PASS_RESOLVE)
        gobo_effect_dispatch(task, cmd);
    else if (id >= PASS_TRACE)
        gobo_dispatch_over(cmd, b->rays);
    else
        cmd->api->dispatch_over(cmd, b->colors, id);
}

static const gobo_task_type reflections = {
    .size = sizeof(gobo_task_type),
    .id = "reflections",
    .doc = "Mirrors what is on screen in smooth and glossy surfaces",
    .stage = GOBO_STAGE_AFTER_OPAQUE,
    .priority = -300,
    .tables = GOBO_TABLES(GOBO_PORTS(ports), GOBO_PARAMS(params)),
    .build_size = sizeof(build),
    .record = record,
    .execute = execute,
};

GOBO_PLUGIN(.name = "reflections", .version = "1.0", .types = GOBO_TYPES(&reflections))
