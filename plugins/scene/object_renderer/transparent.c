/* Transparent objects. Thin passes peel the depths of each pixel's nearest surfaces, and those
 * layers are then shaded from back to front, so that glass can look through all that is behind it.
 */
#include "object_renderer.h"

#include <float.h>

#include "blended.frag.h"
#include "blended_depth.frag.h"
#include "mixed_motion.frag.h"
#include "peel.frag.h"
#include "transmissive.frag.h"

/* As in layers.glsl and transparent.glsl. */
enum {
    SLOT_NEARER_LAYER,
    SLOT_OWN_LAYER,
    SLOT_BEHIND
};

/* The layers of the texture that glass looks through. */
enum {
    BEHIND_OPAQUE,
    BEHIND_ALL,
    BEHIND_COUNT
};

static const gobo_filter transparent = {.kinds = GOBO_KIND_TRANSPARENT};
static const gobo_filter transmissive = {.kinds = GOBO_KIND_TRANSMISSIVE};
static const gobo_filter blended = {.kinds = GOBO_KIND_BLENDED};

void provide_opaque_globals(gobo_task *task)
{
    const build *self = task->build;
    gobo_resource color =
        gobo_add_texture(task, .name = "opaque color", .like = self->target,
                         .format = GOBO_FORMAT_RGBA16F, .mips = GOBO_ALL_MIPS, .samples = 1);
    gobo_pass_desc copy = {.size = sizeof copy, .kind = GOBO_PASS_TRANSFER, .name = "opaque color"};
    task->graph->add_copy(task, &copy, self->target, color);
    gobo_task *mipmaps = gobo_subtask(task, "opaque color", "mipmaps");
    gobo_connect(task, mipmaps, "target", color);
    gobo_provide_global(task, "opaque_color", gobo_record_subtask(task, mipmaps), 0);

    gobo_resource depth =
        gobo_add_texture(task, .name = "opaque depth", .like = self->depth, .samples = 1);
    copy.name = "opaque depth";
    task->graph->add_copy(task, &copy, self->depth, depth);
    gobo_provide_global(task, "opaque_depth", depth, GOBO_SAMPLER_NEAREST);
}

void provide_mixed_motion(gobo_task *task)
{
    build *self = task->build;
    gobo_resource velocity = gobo_find(task, "scene_velocity");
    if (!self->is_scene_pass || !velocity || !holds(task, transparent))
        return;
    gobo_resource shares = gobo_add_texture(task, .name = "mixed motion", .like = self->depth,
                                            .format = GOBO_FORMAT_R8, .samples = 1);
    gobo_pass pass = gobo_add_pass(task, .kind = GOBO_PASS_RASTER, .id = PASS_MIXED_MOTION,
                                   .name = "mixed motion");
    gobo_color_target(task, pass, shares, .flags = GOBO_USE_CLEAR);
    gobo_use(task, pass, .access = GOBO_DEPTH_TEST, .resource = self->depth);
    gobo_read(task, pass, 0, self->depth, .sampler = GOBO_SAMPLER_NEAREST);
    gobo_read(task, pass, 1, velocity, .sampler = GOBO_SAMPLER_NEAREST);
    gobo_use(task, pass, .resource = self->camera);
    gobo_resource material =
        gobo_add_material(task, .name = "mixed motion", .flags = GOBO_MATERIAL_OWN_BLENDING,
                          .pipeline = GOBO_DESC(gobo_pipeline_desc, .fragment = &mixed_motion_frag,
                                                .blend = GOBO_BLEND_ADD));
    self->drawings[PASS_MIXED_MOTION][0] = gobo_add_drawing(
        task, pass, .objects = self->objects, .material = material, .filter = transparent);
    gobo_provide_global(task, "mixed_motion", shares, 0);
}

void add_sorted(gobo_task *task)
{
    build *self = task->build;
    if (holds(task, transparent))
        gobo_prepare_lighting(task, self->camera);
    if (holds(task, transmissive))
        self->drawings[PASS_LAYER][0] = add_drawing(
            task, add_pass(task, PASS_LAYER, "transmissive", true), transmissive, NULL, 0);
    if (holds(task, blended))
        self->drawings[PASS_LAYER + 1][0] =
            add_drawing(task, add_pass(task, PASS_LAYER + 1, "blended", false), blended, NULL, 0);
}

/* ---- Layers ---- */

/* One texel that stands for a whole layer at that depth. */
static gobo_resource add_flat_layer(gobo_task *task, const char *name, float depth)
{
    return gobo_add_texture(task, .name = name, .format = GOBO_FORMAT_RG32F, .width = 1,
                            .height = 1, .clear = {depth});
}

static void read_layer(gobo_task *task, gobo_pass pass, uint32_t slot, gobo_resource layer)
{
    gobo_use(task, pass, .access = GOBO_READ_STORAGE, .resource = layer, .flags = GOBO_USE_BIND,
             .slot = slot);
}

/* Fills `layers` with one before everything, then `count` that are peeled, then an empty one. */
static void add_peeling(gobo_task *task, uint32_t count, gobo_resource *layers)
{
    build *self = task->build;
    const uint32_t constants[] = {0, self->samples};
    gobo_resource material = gobo_add_material(
        task, .name = "peel", .flags = GOBO_MATERIAL_OWN_BLENDING,
        .pipeline = GOBO_DESC(gobo_pipeline_desc, .fragment = &peel_frag, .constants = constants,
                              .constant_count = GOBO_COUNT(constants)));
    gobo_resource depth = gobo_add_texture(task, .name = "peeled depth", .like = self->target,
                                           .format = GOBO_FORMAT_D32F, .samples = 1);
    layers[0] = add_flat_layer(task, "before the layers", FLT_MAX);
    layers[count + 1] = add_flat_layer(task, "after the layers", 0);
    for (uint32_t i = 0; i < count; i++) {
        char name[32];
        snprintf(name, sizeof name, "peel %u", (unsigned)i);
        layers[i + 1] = gobo_add_texture(task, .name = name, .like = self->target,
                                         .format = GOBO_FORMAT_RG32F, .samples = 1);
        gobo_pass pass =
            gobo_add_pass(task, .kind = GOBO_PASS_RASTER, .id = PASS_PEEL + i, .name = name);
        gobo_color_target(task, pass, layers[i + 1], .flags = GOBO_USE_CLEAR);
        gobo_depth_target(task, pass, depth, .flags = GOBO_USE_CLEAR);
        gobo_use(task, pass, .resource = self->camera);
        read_layer(task, pass, SLOT_NEARER_LAYER, layers[i]);
        self->drawings[PASS_PEEL + i][0] = gobo_add_drawing(
            task, pass, .objects = self->objects, .material = material, .filter = transparent);
    }
}

static void copy_target(gobo_cmd *cmd, void *user)
{
    const build *self = cmd->task->build;
    cmd->api->copy(cmd, GOBO_REGION(self->target), user);
}

/* Puts what has been drawn so far, with mips, into a layer of `behind`. */
static void add_snapshot(gobo_task *task, gobo_resource behind, uint32_t layer, uint32_t index)
{
    const build *self = task->build;
    gobo_region *region = task->host->alloc(task, sizeof *region);
    if (!region)
        return;
    *region = (gobo_region){behind, .layer = layer, .layers = 1};
    char name[32];
    snprintf(name, sizeof name, "behind %u", (unsigned)index);
    gobo_pass pass = gobo_add_pass(task, .kind = GOBO_PASS_TRANSFER, .name = name,
                                   .execute = copy_target, .user = region);
    gobo_use(task, pass, .access = GOBO_COPY_SOURCE, .resource = self->target, .mips = 1);
    gobo_use(task, pass, .access = GOBO_COPY_TARGET, .resource = behind, .mips = 1, .layer = layer,
             .layers = 1, .flags = GOBO_USE_OVERWRITE);
    gobo_task *mipmaps = gobo_subtask(task, name, "mipmaps");
    gobo_connect(task, mipmaps, "target", behind);
    gobo_set(task, mipmaps, "layer", layer == BEHIND_OPAQUE ? "0" : "1");
    gobo_record_subtask(task, mipmaps);
}

/* The first pass to shade takes all that lies behind the peeled layers, sorted whole. */
void add_layered(gobo_task *task, uint32_t count)
{
    build *self = task->build;
    if (!holds(task, transparent))
        return;
    gobo_resource layers[MOST_LAYERS + 2];
    add_peeling(task, count, layers);
    bool refracts =
        holds(task, (gobo_filter){GOBO_KIND_TRANSPARENT, .with = GOBO_FEATURE_TRANSMISSION});
    gobo_resource behind =
        refracts ? gobo_add_texture(task, .name = "behind", .like = self->target,
                                    .format = GOBO_FORMAT_RGBA16F, .layers = BEHIND_COUNT,
                                    .mips = GOBO_ALL_MIPS, .samples = 1)
                 : gobo_add_texture(task, .name = "nothing behind", .width = 1, .height = 1);
    uint32_t parts = gobo_prepare_lighting(task, self->camera);
    for (uint32_t i = count + 1; i-- > 0;) {
        char name[32];
        snprintf(name, sizeof name, "layer %u", (unsigned)i);
        if (refracts)
            add_snapshot(task, behind, i == count ? BEHIND_OPAQUE : BEHIND_ALL, i);
        gobo_pass pass = add_pass(task, PASS_LAYER + i, name, holds(task, transmissive));
        read_layer(task, pass, SLOT_NEARER_LAYER, layers[i]);
        read_layer(task, pass, SLOT_OWN_LAYER, layers[i + 1]);
        gobo_read(task, pass, SLOT_BEHIND, behind, .layers = i == count ? 1 : 0);
        gobo_drawing *drawings = self->drawings[PASS_LAYER + i];
        drawings[0] = add_drawing(task, pass, transmissive, &transmissive_frag, parts);
        drawings[1] = add_drawing(task, pass, blended, &blended_frag, parts);
    }
}

void add_blended_depth(gobo_task *task, const float *least_alpha)
{
    build *self = task->build;
    if (!holds(task, blended))
        return;
    gobo_pass pass = gobo_add_pass(task, .kind = GOBO_PASS_RASTER, .id = PASS_BLENDED_DEPTH,
                                   .name = "blended depth");
    if (self->is_scene_pass)
        gobo_target_scene_outputs(task, pass, gobo_find(task, "scene_emissive"));
    gobo_depth_target(task, pass, self->depth);
    gobo_use(task, pass, .resource = self->camera);
    gobo_resource material =
        gobo_add_material(task, .name = "blended depth", .flags = GOBO_MATERIAL_OWN_BLENDING,
                          .push = least_alpha, .push_bytes = sizeof *least_alpha,
                          .pipeline = GOBO_DESC(gobo_pipeline_desc, .fragment = &blended_depth_frag,
                                                .outputs = GOBO_NAMES(GOBO_SCENE_OUTPUTS)));
    self->drawings[PASS_BLENDED_DEPTH][0] = gobo_add_drawing(
        task, pass, .objects = self->objects, .material = material, .filter = blended);
}
