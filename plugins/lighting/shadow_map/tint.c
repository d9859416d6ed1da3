#include "tint.h"

#include "tint.frag.h"

bool tint_is_needed(gobo_task *task, gobo_resource objects)
{
    const gobo_filter casters = {.kinds = GOBO_KIND_TRANSPARENT, .without = GOBO_FEATURE_NO_AREA};
    return gobo_scene_of(task)->can_hold(task, objects, &casters) &&
           task->gpu->format_can(task, GOBO_FORMAT_RGBA16) & GOBO_CAN_BLEND;
}

tint_map tint_add_map(gobo_task *task, const char *name, uint32_t side)
{
    return (tint_map){gobo_add_texture(task, .name = name, .format = GOBO_FORMAT_RGBA16,
                                       .width = side, .height = side, .layers = GOBO_TINT_LAYERS,
                                       .clear = {1, 1, 1, 0}),
                      gobo_add_texture(task, .name = "tint depth", .format = GOBO_FORMAT_D32F,
                                       .width = side, .height = side),
                      side};
}

static gobo_pass add_pass(gobo_task *task, const tint_map *map, const tint_desc *desc,
                          uint32_t layer)
{
    static const float nothing_yet[4] = {1, 1, 1, 1};
    bool nearest = layer == GOBO_TINT_NEAREST;
    char name[64];
    snprintf(name, sizeof name, "%s, %s", desc->name, nearest ? "nearest tint" : "all tints");
    gobo_pass pass =
        gobo_add_pass(task, .kind = GOBO_PASS_RASTER, .name = name, .id = desc->first_id + layer);
    gobo_color_target(task, pass, map->texture, .layer = layer, .layers = 1,
                      .flags = GOBO_USE_CLEAR, .clear = nearest ? NULL : nothing_yet);
    if (nearest)
        gobo_depth_target(task, pass, map->depth, .flags = GOBO_USE_CLEAR);
    gobo_read(task, pass, 0, desc->solid, .layer = desc->solid_layer, .layers = 1,
              .sampler = GOBO_SAMPLER_COMPARE);
    for (uint32_t i = 0; i < desc->camera_count; i++)
        gobo_use(task, pass, .resource = desc->cameras[i]);
    return pass;
}

/* Glass colours light from either side, so a lantern's panes need not be double-sided. */
void tint_add_passes(gobo_task *task, const tint_map *map, const tint_desc *desc,
                     tint_drawings drawings[GOBO_TINT_LAYERS])
{
    static const gobo_filter filters[] = {
        {GOBO_KIND_TRANSPARENT, GOBO_FEATURE_TRANSMISSION, GOBO_FEATURE_NO_AREA},
        {GOBO_KIND_TRANSPARENT, 0, GOBO_FEATURE_NO_AREA | GOBO_FEATURE_TRANSMISSION}};
    for (uint32_t layer = 0; layer < GOBO_TINT_LAYERS; layer++) {
        gobo_pass pass = add_pass(task, map, desc, layer);
        gobo_pipeline_desc pipeline = {sizeof pipeline, 1, &map->side, .fragment = &tint_frag,
                                       .flags = desc->raster_flags};
        if (layer == GOBO_TINT_ALL) {
            pipeline.blend = GOBO_BLEND(GOBO_FACTOR_ZERO, GOBO_OP_ADD, GOBO_FACTOR_SOURCE);
            pipeline.blend_alpha = GOBO_BLEND(GOBO_FACTOR_ONE, GOBO_OP_MIN, GOBO_FACTOR_ONE);
        }
        for (uint32_t i = 0; i < GOBO_COUNT(filters); i++) {
            uint32_t culling = filters[i].with ? GOBO_MATERIAL_OWN_CULLING : desc->material_flags;
            gobo_resource material =
                gobo_add_material(task, .name = "tint", .pipeline = &pipeline,
                                  .flags = culling | GOBO_MATERIAL_OWN_BLENDING);
            drawings[layer][i] = gobo_add_drawing(task, pass, .objects = desc->objects,
                                                  .material = material, .filter = filters[i]);
        }
    }
}
