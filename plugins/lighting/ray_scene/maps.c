/* Without descriptor indexing, a shader cannot choose among the scene's textures. So each map of
 * each material is drawn into a tile of one texture. */
#include "ray_scene.h"

#include <math.h>

#include "tile.frag.h"
#include "tile.vert.h"

enum {
    LARGEST_TILE = 1024
};

/* As in tile.vert. */
typedef struct tile {
    uint32_t object, rank, across;
    float size;
} tile;

/* Fills in the slot of each map that a material has, and returns their number. */
static uint32_t list_slots(uint32_t maps, uint32_t slots[GOBO_MAP_COUNT])
{
    uint32_t count = 0, packed = GOBO_CORE_MAPS;
    for (uint32_t map = 0; map < GOBO_MAP_COUNT; map++)
        if (maps >> map & 1)
            slots[count++] = map < GOBO_CORE_MAPS || !gobo_maps_can_pack(maps) ? map : packed++;
    return count;
}

void maps_record(gobo_task *task, uint32_t side)
{
    build *self = task->build;
    const gobo_variant *variants = self->scene->variants(task);
    uint32_t count = self->scene->shape(task)->variant_count, all = 0;
    for (uint32_t i = 0; i < count; i++)
        all |= variants[i].maps;
    self->atlas_side = all ? side : 1;
    self->maps = gobo_add_texture(task, .name = "maps", .format = GOBO_FORMAT_RGBA8,
                                  .width = self->atlas_side, .height = self->atlas_side,
                                  .keep = GOBO_KEEP_PERSISTENT);
    gobo_provide_global(task, "ray_maps", self->maps, 0);
    if (!all)
        return;

    gobo_pass pass = gobo_add_pass(task, .kind = GOBO_PASS_RASTER, .name = "maps", .id = PASS_MAPS,
                                   .flags = GOBO_PASS_CONDITIONAL);
    gobo_color_target(task, pass, self->maps);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t slots[GOBO_MAP_COUNT], packs = gobo_maps_can_pack(variants[i].maps);
        for (uint32_t rank = list_slots(variants[i].maps, slots); rank-- > 0;) {
            const uint32_t constants[] = {slots[rank], [GOBO_MAP_SLOTS_CONSTANT] =
                                                           packs ? GOBO_PACKED_MAP_SLOTS
                                                                 : GOBO_MAP_COUNT};
            self->map_copiers[packs][slots[rank]] =
                gobo_add_pipeline(task, pass, .vertex = &tile_vert, .fragment = &tile_frag,
                                  .topology = GOBO_TRIANGLE_STRIP, .constants = constants,
                                  .constant_count = GOBO_COUNT(constants));
        }
    }
}

static void copy_maps(gobo_task *task, gobo_cmd *cmd, uint32_t material, uint32_t maps, tile where)
{
    const build *self = task->build;
    uint32_t slots[GOBO_MAP_COUNT], count = list_slots(maps, slots);
    self->scene->bind_material(cmd, material);
    for (where.rank = 0; where.rank < count; where.rank++) {
        gobo_pipeline copier = self->map_copiers[gobo_maps_can_pack(maps)][slots[where.rank]];
        if (!copier) /* the build for this material is yet to come */
            continue;
        cmd->api->bind_pipeline(cmd, copier);
        gobo_push(cmd, &where);
        cmd->api->draw(cmd, 4, 1, 0);
    }
}

void maps_execute(gobo_task *task, gobo_cmd *cmd)
{
    const build *self = task->build;
    state *made = task->state;
    const gobo_scene_state *scene = self->scene->state(task);
    uint32_t across = (uint32_t)fmax(ceil(sqrt(scene->texture_count)), 1);
    uint32_t side = (uint32_t)fmin(fmax(floor((double)self->atlas_side / across), 1), LARGEST_TILE);
    made->now.tiles_across = across;
    made->now.tile_side = side;
    made->materials_version = scene->materials_version;

    uint32_t recent[256] = {0}; /* one more than each material that has been copied */
    for (uint32_t i = 0; i < scene->object_count; i++) {
        const gobo_object_row *row = &scene->objects[i];
        uint32_t *seen = &recent[row->material % GOBO_COUNT(recent)];
        if (*seen != row->material + 1)
            copy_maps(task, cmd, row->material, scene->variants[row->variant].maps,
                      (tile){i, 0, across, 2.0f * (float)side / (float)self->atlas_side});
        *seen = row->material + 1;
    }
}
