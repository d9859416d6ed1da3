/* Records a drawing's draw calls. */
#include "vulkan/scene/list.h"

#include <string.h>

enum {
    MOST_DRAWS_AT_ONCE = 65535
}; /* the least maxDrawIndirectCount */

/* What a draw needs to have bound. */
typedef struct draw_state {
    gobo_pipeline pipeline;
    uint32_t material;
    VkCullModeFlags cull;
    VkFrontFace front;
    bool deformed;
} draw_state;

typedef struct drawer {
    gobo_exec *exec;
    gobo_world *world;
    const gobo_prepared *drawing;
    gobo_resource camera;
    draw_state bound;
    bool same_shape; /* the build's variants are numbered as the world's */
} drawer;

static gobo_pipeline pipeline_for(const drawer *it, const gobo_group *group)
{
    const gobo_world_shape *shape = it->drawing->shape;
    if (it->same_shape)
        return it->drawing->pipelines[group->variant_index];
    for (uint32_t i = 0; i < shape->variant_count; i++)
        if (memcmp(&shape->variants[i], &group->variant, sizeof group->variant) == 0)
            return it->drawing->pipelines[i];
    return 0;
}

static draw_state state_for(const drawer *it, const gobo_group *group, gobo_pipeline pipeline)
{
    const gobo_material *material = it->drawing->material;
    uint32_t flags = material->pipeline.flags;
    if (!(material->flags & GOBO_MATERIAL_OWN_CULLING))
        flags = group->double_sided ? 0 : GOBO_RASTER_CULL_BACK;
    bool shaded = material->pipeline.fragment || group->variant.alpha_mode == GOBO_SCENE_MASK;
    return (draw_state){
        .pipeline = pipeline,
        .material = shaded ? group->material : 0,
        .cull = (flags & GOBO_RASTER_CULL_BACK ? VK_CULL_MODE_BACK_BIT : 0) |
                (flags & GOBO_RASTER_CULL_FRONT ? VK_CULL_MODE_FRONT_BIT : 0),
        .front = !(flags & GOBO_RASTER_CLOCKWISE) == group->mirrored
                     ? VK_FRONT_FACE_CLOCKWISE
                     : VK_FRONT_FACE_COUNTER_CLOCKWISE,
        .deformed = group->deformed,
    };
}

static bool is_same(const draw_state *a, const draw_state *b)
{
    return a->pipeline == b->pipeline && a->material == b->material && a->cull == b->cull &&
           a->front == b->front && a->deformed == b->deformed;
}

static void bind_stream(const drawer *it, uint32_t stream, VkBuffer buffer, VkDeviceSize offset)
{
    it->exec->vk->vkCmdBindVertexBuffers(it->exec->commands, stream, 1, &buffer, &offset);
}

static bool bind_state(drawer *it, draw_state state)
{
    gobo_exec *exec = it->exec;
    const gobo_world *world = it->world;
    bool fresh = state.pipeline != it->bound.pipeline;
    if (fresh)
        exec->cmd.api->bind_pipeline(&exec->cmd, state.pipeline);
    if (!gobo_exec_prepare(exec))
        return false;
    VkDescriptorSet sets[] = {world->materials.sets.items[state.material],
                              world->materials.object_set};
    if (fresh || state.material != it->bound.material)
        exec->vk->vkCmdBindDescriptorSets(exec->commands, VK_PIPELINE_BIND_POINT_GRAPHICS,
                                          exec->pipeline->program->layout, 1, fresh ? 2 : 1, sets,
                                          0, NULL);
    if (fresh || state.cull != it->bound.cull)
        exec->vk->vkCmdSetCullMode(exec->commands, state.cull);
    if (fresh || state.front != it->bound.front)
        exec->vk->vkCmdSetFrontFace(exec->commands, state.front);
    if (fresh || state.deformed != it->bound.deformed)
        bind_stream(it, GOBO_STREAM_PREVIOUS,
                    (state.deformed ? world->geometry.previous : world->geometry.positions)->buffer,
                    0);
    it->bound = state;
    return true;
}

/* ---- Many objects: one indirect draw for each run of groups that need the same state ---- */

static void draw_batches(drawer *it, draw_state state, VkBuffer buffer, VkDeviceSize offset,
                         uint32_t first, uint32_t end)
{
    if (first == end || !state.pipeline || !bind_state(it, state))
        return;
    for (; first < end; first += MOST_DRAWS_AT_ONCE)
        it->exec->vk->vkCmdDrawIndexedIndirect(
            it->exec->commands, buffer, offset + first * sizeof(gobo_batch),
            GOBO_MIN(end - first, MOST_DRAWS_AT_ONCE), sizeof(gobo_batch));
}

static void draw_indirectly(drawer *it)
{
    const gobo_world *world = it->world;
    const gobo_list *culled = gobo_cull_stored(world, it->drawing->list);
    uint64_t section = culled ? gobo_cull_section(culled, gobo_cull_view(culled, it->camera)) : 0;
    VkBuffer draws = (culled ? culled->storage : world->objects.batches)->buffer;
    VkDeviceSize offset = culled ? (section + culled->layout.draws_at) * sizeof(uint32_t) : 0;
    bind_stream(it, GOBO_STREAM_SLOTS, (culled ? culled->storage : world->objects.slots)->buffer,
                culled ? (section + culled->layout.objects_at) * sizeof(uint32_t) : 0);

    draw_state run = {0};
    uint32_t first = 0, end = 0;
    for (uint32_t i = 0; i < world->groups.groups.count; i++) {
        const gobo_group *group = &world->groups.groups.items[i];
        if (group->variant.kind == GOBO_KIND_BLENDED)
            break;
        draw_state state = state_for(it, group, pipeline_for(it, group));
        if (!is_same(&state, &run)) {
            draw_batches(it, run, draws, offset, first, end);
            run = state;
            first = group->first_batch;
        }
        end = group->first_batch + group->batch_count;
    }
    draw_batches(it, run, draws, offset, first, end);
}

/* ---- A few, chosen or blended objects: the CPU culls, sorts and draws them ---- */

/* Keeps, of the world's first `count` keys, those that each list's cameras see. */
static uint32_t cull_keys(const drawer *it, uint32_t count)
{
    gobo_keyed *keys = it->world->groups.keys.items;
    for (const gobo_list *list = it->drawing->list; list; list = list->source) {
        if (!list->camera_count || !gobo_is_this_frame(it->world, list->written))
            continue;
        uint32_t view = gobo_cull_view(list, it->camera), kept = 0;
        for (uint32_t i = 0; i < count; i++)
            if (gobo_cull_keeps(list, view,
                                &it->world->data->instances.items[keys[i].index].bounds))
                keys[kept++] = keys[i];
        count = kept;
    }
    return count;
}

/* By kind. Blended objects go from the furthest centre to the nearest. The others go the other way,
 * to hide what follows them, in steps of 1/16 of the distance within which instances join. */
static uint64_t key_of(const drawer *it, uint32_t object, const gobo_camera_block *camera)
{
    const uint32_t fine_bits = 19;
    const gobo_groups *groups = &it->world->groups;
    gobo_member member = groups->members.items[object];
    uint64_t kind = groups->groups.items[member.group].variant.kind;
    const gobo_box *box = &it->world->data->instances.items[object].bounds;
    float z = camera->view[14];
    for (size_t i = 0; i < 3; i++)
        z += camera->view[4 * i + 2] * (box->min[i] + box->max[i]) / 2;
    if (kind == GOBO_KIND_BLENDED)
        return kind << 48 | gobo_order_key(z);
    return kind << 48 | (uint64_t)(gobo_order_key(-z) >> fine_bits) << 32 | member.batch;
}

static uint32_t offer(const drawer *it, uint32_t object, uint32_t count)
{
    gobo_groups *groups = &it->world->groups;
    if (it->world->data->instances.items[object].flags & GOBO_INSTANCE_HIDDEN ||
        !pipeline_for(it, &groups->groups.items[groups->members.items[object].group]))
        return count;
    groups->keys.items[count].index = object;
    return count + 1;
}

static uint32_t offer_slots(const drawer *it, uint32_t first)
{
    uint32_t count = 0;
    for (uint32_t slot = first; slot < it->world->groups.slots.count; slot++)
        count = offer(it, it->world->groups.slots.items[slot], count);
    return count;
}

static uint32_t offer_chosen(const drawer *it, const gobo_list *list)
{
    uint32_t count = 0, end = GOBO_MIN(it->world->state.object_count,
                                       it->drawing->shape->offered.object_capacity);
    for (uint32_t word = 0; gobo_is_this_frame(it->world, list->written) && word * 64 < end; word++)
        for (uint32_t bit = 0; bit < 64 && list->chosen[word] >> bit; bit++)
            if (list->chosen[word] >> bit & 1)
                count = offer(it, word * 64 + bit, count);
    return count;
}

/* Nothing sorts an object's triangles, but its far side at least goes under its near side. */
static void draw_both_sides(drawer *it, draw_state state, const gobo_batch *batch,
                            uint32_t instance)
{
    const VkCullModeFlags culls[] = {VK_CULL_MODE_FRONT_BIT, VK_CULL_MODE_BACK_BIT};
    for (size_t i = 0; i < 2; i++) {
        state.cull = culls[i];
        if (bind_state(it, state))
            it->exec->vk->vkCmdDrawIndexed(it->exec->commands, batch->indexCount, 1,
                                           batch->firstIndex, batch->vertexOffset, instance);
    }
}

static void draw_directly(drawer *it, uint32_t count)
{
    gobo_exec *exec = it->exec;
    const gobo_groups *groups = &it->world->groups;
    gobo_keyed *keys = groups->keys.items;
    gobo_slice slots;
    gobo_error error;
    if (!(count = cull_keys(it, count)))
        return;
    if (!gobo_world_stage(it->world, count * sizeof(uint32_t), false, &slots, &error)) {
        gobo_exec_fail(exec, "%s", error.message);
        return;
    }
    const gobo_camera_block *camera = exec->cmd.api->get_camera(&exec->cmd, it->camera);
    for (uint32_t i = 0; i < count; i++)
        keys[i].key = key_of(it, keys[i].index, camera);
    gobo_order(keys, groups->spare.items, count);
    bind_stream(it, GOBO_STREAM_SLOTS, slots.buffer, slots.offset);
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        gobo_member member = groups->members.items[keys[first].index];
        for (; end < count && groups->members.items[keys[end].index].batch == member.batch; end++)
            ((uint32_t *)slots.mapped)[end] = keys[end].index;
        const gobo_group *group = &groups->groups.items[member.group];
        const gobo_batch *batch = &groups->batches.items[member.batch];
        draw_state state = state_for(it, group, pipeline_for(it, group));
        if (group->variant.kind == GOBO_KIND_BLENDED && !state.cull &&
            !(group->variant.features & GOBO_FEATURE_NO_AREA))
            for (uint32_t instance = first; instance < end; instance++)
                draw_both_sides(it, state, batch, instance);
        else if (bind_state(it, state))
            exec->vk->vkCmdDrawIndexed(exec->commands, batch->indexCount, end - first,
                                       batch->firstIndex, batch->vertexOffset, first);
    }
}

static bool draws_blended(const gobo_prepared *drawing)
{
    for (uint32_t i = 0; i < drawing->shape->variant_count; i++)
        if (drawing->pipelines[i] && drawing->shape->variants[i].kind == GOBO_KIND_BLENDED)
            return true;
    return false;
}

static void draw_objects(drawer *it)
{
    gobo_exec *exec = it->exec;
    const gobo_world *world = it->world;
    const gobo_list *root = gobo_list_root(it->drawing->list);
    if (!world->groups.slots.count || !(root->whole_scene || root->chosen))
        return;
    bind_stream(it, GOBO_STREAM_POSITIONS, world->geometry.positions->buffer, 0);
    bind_stream(it, GOBO_STREAM_VERTICES, world->geometry.vertices->buffer, 0);
    exec->vk->vkCmdBindIndexBuffer(exec->commands, world->geometry.indices->buffer, 0,
                                   VK_INDEX_TYPE_UINT32);
    if (root->chosen) {
        draw_directly(it, offer_chosen(it, root));
    } else if (world->groups.slots.count <= GOBO_FEW_OBJECTS) {
        draw_directly(it, offer_slots(it, 0));
    } else {
        draw_indirectly(it);
        if (draws_blended(it->drawing))
            draw_directly(it, offer_slots(it, world->groups.first_blended));
    }
}

/* ---- Plugins' meshes, and the whole ---- */

static void draw_mesh(drawer *it, const gobo_mesh_desc *mesh)
{
    gobo_cmd *cmd = &it->exec->cmd;
    gobo_group group = {.variant = gobo_mesh_variant,
                        .material = it->world->materials.sets.count - 1};
    gobo_pipeline pipeline = it->drawing->mesh_pipelines[mesh->normals != 0];
    if (!pipeline)
        return;
    cmd->api->bind(cmd, GOBO_MESH_SLOT, GOBO_REGION(mesh->positions), 0);
    cmd->api->bind(cmd, GOBO_MESH_SLOT + 1,
                   GOBO_REGION(mesh->normals ? mesh->normals : mesh->positions), 0);
    if (!bind_state(it, state_for(it, &group, pipeline)))
        return;
    if (mesh->indices)
        cmd->api->bind_indices(cmd, GOBO_REGION(mesh->indices), sizeof(uint32_t));
    if (mesh->arguments)
        cmd->api->draw_indirect(cmd, GOBO_REGION(mesh->arguments), 1, mesh->indices != 0);
    else if (mesh->indices)
        cmd->api->draw_indexed(cmd, mesh->count, 1, 0, 0);
    else
        cmd->api->draw(cmd, mesh->count, 1, 0);
}

static void bind_material(gobo_cmd *cmd, const gobo_material *material)
{
    for (const gobo_material_use *use = material->uses; use; use = use->next)
        if (use->desc.flags & GOBO_USE_BIND)
            cmd->api->bind(
                cmd, use->desc.slot,
                GOBO_REGION(use->desc.resource, .mip = use->desc.mip, .layer = use->desc.layer),
                use->desc.sampler);
    if (material->push)
        cmd->api->push(cmd, material->push, material->push_bytes);
}

/* Gives the pass back the slots and push constants that it had. */
static void restore(gobo_exec *exec, const gobo_exec *before)
{
    memcpy(exec->slots, before->slots, sizeof exec->slots);
    memcpy(exec->push, before->push, sizeof exec->push);
    exec->filled = before->filled;
    exec->push_bytes = before->push_bytes;
    exec->descriptors_stale = exec->push_stale = true;
    exec->has_indices = false;
    exec->pipeline = NULL;
}

void gobo_drawing_draw(gobo_cmd *cmd, gobo_drawing handle)
{
    gobo_exec *exec = gobo_exec_of(cmd);
    if (!gobo_exec_is(exec, GOBO_PASS_RASTER, "the scene's draw"))
        return;
    const gobo_prepared *drawing = exec->node->build->world;
    while (drawing && drawing->handle != handle)
        drawing = drawing->next;
    if (!drawing || drawing->pass != exec->pass) {
        gobo_exec_fail(exec, "draw: the drawing was not added to this pass in this build");
        return;
    }
    gobo_world *world = exec->engine->world;
    const gobo_exec before = *exec;
    drawer it = {exec, world, drawing, gobo_res_handle(exec->camera_resource)};
    it.same_shape = drawing->shape->variant_count == world->shape.variant_count &&
                    memcmp(drawing->shape->variants, world->shape.variants,
                           world->shape.variant_count * sizeof(gobo_variant)) == 0;
    bind_material(cmd, drawing->material);
    for (const gobo_list *list = drawing->list; (list = gobo_list_with_meshes(list));
         list = list->source)
        for (uint32_t i = 0; i < list->mesh_count; i++)
            draw_mesh(&it, &list->meshes[i]);
    draw_objects(&it);
    restore(exec, &before);
}
