/* The table of GOBO_EXT_SCENE_DATA. */
#include "vulkan/frame/exec.h"
#include "vulkan/scene/store.h"

#include <string.h>

static const gobo_world_shape *shape_of_build(gobo_task *task)
{
    static const gobo_world_shape none = {{sizeof none.offered}};
    gobo_node *node = gobo_node_of(task);
    gobo_node_may(node, ~(uint32_t)(GOBO_PHASE_SETUP | GOBO_PHASE_TEARDOWN), "the scene's shape");
    return node->build && node->build->world_shape ? node->build->world_shape : &none;
}

static const gobo_scene_shape *get_shape(gobo_task *task)
{
    return &shape_of_build(task)->offered;
}

static const gobo_variant *get_variants(gobo_task *task)
{
    return shape_of_build(task)->variants;
}

/* Other phases run beside frames, which change the world. */
static gobo_world *world_in_frame(gobo_task *task, const char *call)
{
    gobo_node *node = gobo_node_of(task);
    gobo_node_may(node, GOBO_PHASE_FRAME, call);
    return node->phase == GOBO_PHASE_FRAME ? gobo_engine_of(node)->world : NULL;
}

static const gobo_scene_state *get_state(gobo_task *task)
{
    static const gobo_scene_shape no_shape = {sizeof no_shape};
    static const gobo_scene_state none = {sizeof none, .sun = GOBO_NO_LIGHT, .shape = &no_shape};
    const gobo_world *world = world_in_frame(task, "the scene's state");
    return world ? &world->state : &none;
}

static uint32_t get_light_index(gobo_task *task, gobo_resource handle)
{
    const gobo_world *world = world_in_frame(task, "light_index");
    const gobo_res *resource =
        world && handle
            ? gobo_node_resource_of_kind(gobo_node_of(task), handle, GOBO_LIGHT, "light_index")
            : NULL;
    return resource ? gobo_light_row(world, resource) : GOBO_NO_LIGHT;
}

static gobo_bool get_object(gobo_task *task, uint32_t index, gobo_object_info *theirs)
{
    const gobo_world *world = world_in_frame(task, "the scene's object");
    if (!world || !theirs || index >= world->state.object_count)
        return false;
    const gobo_object_row *row = &world->objects.rows.items[index];
    const gobo_variant *variant = &world->shape.variants[row->variant];
    gobo_object_names names = gobo_scene_object_names(world->scene, index);
    gobo_object_info info = {sizeof info,
                             variant->kind,
                             variant->features,
                             row->flags & GOBO_OBJECT_HIDDEN,
                             .material_name = names.material,
                             .node_name = names.node,
                             .mesh_name = names.mesh};
    memcpy(info.min, row->min, sizeof info.min);
    memcpy(info.max, row->max, sizeof info.max);
    memcpy(info.world, world->data->instances.items[index].world.row, sizeof info.world);
    gobo_struct_write(theirs, &info, sizeof info);
    return true;
}

static uint32_t select_objects(gobo_task *task, const char *query, uint64_t *bits,
                               uint32_t capacity)
{
    const gobo_world *world = bits ? world_in_frame(task, "select") : NULL;
    uint32_t count;
    gobo_error error;
    if (!gobo_scene_select(world ? world->scene : NULL, query ? query : "", bits, capacity, &count,
                           &error))
        gobo_node_fail_code(gobo_node_of(task), gobo_error_code(&error), "%s", error.message);
    return count;
}

static void bind_objects(gobo_cmd *cmd, const gobo_region *objects)
{
    gobo_exec *exec = gobo_exec_of(cmd);
    const gobo_geometry *geometry = &exec->engine->world->geometry;
    VkDescriptorBufferInfo range;
    if (!gobo_exec_is(exec, GOBO_PASS_RASTER, "bind_objects") ||
        !gobo_exec_buffer(exec, objects, 1u << GOBO_INDICES, "bind_objects", &range))
        return;
    const VkBuffer buffers[] = {range.buffer, geometry->positions->buffer,
                                geometry->vertices->buffer};
    const VkDeviceSize offsets[GOBO_COUNT(buffers)] = {range.offset};
    exec->vk->vkCmdBindVertexBuffers(exec->commands, 0, GOBO_COUNT(buffers), buffers, offsets);
    exec->vk->vkCmdBindIndexBuffer(exec->commands, geometry->indices->buffer, 0,
                                   VK_INDEX_TYPE_UINT32);
    exec->has_indices = true;
    exec->index_count = geometry->index_count;
    exec->instance_count = range.range / sizeof(uint32_t);
}

static void draw(gobo_cmd *cmd, const gobo_draw *draw)
{
    gobo_exec *exec = gobo_exec_of(cmd);
    if (!draw || !exec->has_indices ||
        (uint64_t)draw->first_index + draw->index_count > exec->index_count ||
        (uint64_t)draw->first_instance + draw->instance_count > exec->instance_count)
        gobo_exec_fail(exec, "draw: it takes more indices or instances than bind_objects bound");
    else if (gobo_exec_prepare(exec))
        exec->vk->vkCmdDrawIndexed(exec->commands, draw->index_count, draw->instance_count,
                                   draw->first_index, (int32_t)draw->first_vertex,
                                   draw->first_instance);
}

static void bind_material(gobo_cmd *cmd, uint32_t material)
{
    gobo_exec *exec = gobo_exec_of(cmd);
    const gobo_sets *sets = &exec->engine->world->sets;
    if (material < sets->materials.count)
        exec->material = sets->materials.items[material];
    else
        gobo_exec_fail(exec, "bind_material: there is no material %u, since the scene has %u",
                       material, sets->materials.count);
}

static void bind_own_material(gobo_cmd *cmd, const gobo_material_values *values,
                              const gobo_resource *maps)
{
    gobo_exec *exec = gobo_exec_of(cmd);
    gobo_world *world = exec->engine->world;
    VkDescriptorImageInfo images[GOBO_MAP_COUNT];
    uint32_t present = 0;
    gobo_slice block;
    gobo_error error;
    if (!values || !maps) {
        gobo_exec_fail(exec, "bind_own_material: expected values and maps");
        return;
    }
    bool made = gobo_world_stage(world, sizeof *values, false, &block, &error);
    for (uint32_t map = 0; made && map < GOBO_MAP_COUNT; map++) {
        present |= (uint32_t)(maps[map] != 0) << map;
        made = maps[map] ? gobo_exec_sampled_image(exec, maps[map], &images[map], &error)
                         : gobo_textures_describe(world, &(gobo_scene_material){0}, map,
                                                  &images[map], &error);
    }
    if (made &&
        gobo_sets_make_own(world, gobo_range_of(block), images, present, &exec->material, &error))
        memcpy(block.mapped, values, sizeof *values);
    else
        gobo_exec_fail_code(exec, gobo_error_code(&error), "bind_own_material: %s", error.message);
}

static void adjust_daylight(gobo_task *task, void (*adjust)(gobo_task *, gobo_daylight *))
{
    gobo_node *node = gobo_node_of(task);
    if (!gobo_node_may(node, GOBO_PHASE_RECORD, "adjust_daylight"))
        return;
    node->adjust_daylight = adjust;
    node->build->has_daylight = true;
}

const void *gobo_world_extension(const char *id)
{
    static const gobo_scene_data_api api = {
        .size = sizeof api,
        .shape = get_shape,
        .variants = get_variants,
        .state = get_state,
        .light_index = get_light_index,
        .object = get_object,
        .select = select_objects,
        .bind_objects = bind_objects,
        .draw = draw,
        .bind_material = bind_material,
        .bind_own_material = bind_own_material,
        .adjust_daylight = adjust_daylight,
    };
    return strcmp(id, GOBO_EXT_SCENE_DATA) == 0 ? &api : NULL;
}
