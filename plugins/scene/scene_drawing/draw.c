/* Gives a drawing's draw calls. */
#include "drawing.h"

/* What a draw needs to have bound. */
typedef struct draw_state {
    gobo_pipeline pipeline; /* 0: it is not drawn */
    uint32_t material, culling, mover;
} draw_state;

typedef struct draw_context {
    gobo_cmd *cmd;
    const drawing *drawing;
    const scene_build *build;
    const object_order *order;
    uint32_t movers; /* a bit for each that applies */
    draw_state bound;
} draw_context;

static uint32_t culling_for(const material *it, uint32_t object_flags)
{
    uint32_t flags = it->pipeline.flags;
    if (!(it->flags & GOBO_MATERIAL_OWN_CULLING))
        flags = object_flags & GOBO_OBJECT_DOUBLE_SIDED ? 0 : GOBO_RASTER_CULL_BACK;
    flags &= GOBO_RASTER_CULL_BACK | GOBO_RASTER_CULL_FRONT | GOBO_RASTER_CLOCKWISE;
    return flags ^ (object_flags & GOBO_OBJECT_MIRRORED ? GOBO_RASTER_CLOCKWISE : 0);
}

static draw_state state_for(const draw_context *it, const group *objects)
{
    const material *look = it->drawing->material;
    uint32_t variant = it->build->variant_of[objects->variant];
    if (variant == NO_INDEX)
        return (draw_state){0};
    uint32_t mover = it->movers >> objects->mover & 1 ? objects->mover : 0;
    bool shaded =
        look->pipeline.fragment || it->build->variants[variant].alpha_mode == GOBO_ALPHA_MASK;
    return (draw_state){it->drawing->pipelines[mover * it->build->shape->variant_count + variant],
                        shaded ? objects->material : 0, culling_for(look, objects->flags), mover};
}

static bool is_same(draw_state a, draw_state b)
{
    return a.pipeline == b.pipeline && a.material == b.material && a.culling == b.culling &&
           a.mover == b.mover;
}

static void bind_uses(gobo_cmd *cmd, const material *it)
{
    for (const material_use *use = it->uses; use; use = use->next)
        if (use->desc.flags & GOBO_USE_BIND)
            cmd->api->bind(
                cmd, use->desc.slot,
                GOBO_REGION(use->desc.resource, .mip = use->desc.mip, .layer = use->desc.layer),
                use->desc.sampler);
}

/* Zeros follow the values, since a shader's block can end in padding. */
static void bind_vertex_values(gobo_cmd *cmd, const material *it)
{
    unsigned char values[GOBO_PUSH_BYTES] = {0};
    if (!it->push)
        return;
    memcpy(values, it->push, it->push_bytes);
    gobo_bind_data(cmd, GOBO_VERTEX_VALUES_SLOT, values, sizeof values);
}

static void bind_state(draw_context *it, draw_state state)
{
    gobo_cmd *cmd = it->cmd;
    if (is_same(state, it->bound))
        return;
    if (state.mover && state.mover != it->bound.mover) {
        bind_uses(cmd, it->build->movers[state.mover]);
        bind_vertex_values(cmd, it->build->movers[state.mover]);
    }
    cmd->api->bind_pipeline(cmd, state.pipeline);
    cmd->api->set_culling(cmd, state.culling);
    it->build->data->bind_material(cmd, state.material);
    it->bound = state;
}

/* ---- Many objects: one indirect draw for each run of groups that need the same state ---- */

static void draw_batches(draw_context *it, draw_state state, gobo_region draws, uint32_t first,
                         uint32_t end)
{
    if (first == end || !state.pipeline)
        return;
    bind_state(it, state);
    draws.offset += first * sizeof(gobo_draw);
    draws.bytes = (end - first) * sizeof(gobo_draw);
    it->cmd->api->draw_indirect(it->cmd, &draws, end - first, true);
}

static gobo_region upload(gobo_cmd *cmd, const void *data, uint64_t bytes)
{
    gobo_region region;
    void *memory = cmd->api->upload(cmd, bytes, &region);
    if (memory)
        memcpy(memory, data, (size_t)bytes);
    return region;
}

static void draw_indirectly(draw_context *it, const object_list *culled)
{
    const object_order *order = it->order;
    gobo_region objects, draws;
    if (culled) {
        uint64_t section = cull_section(culled, cull_view(culled, it->cmd->camera));
        objects = draws = (gobo_region){culled->storage};
        objects.offset = (section + culled->layout.objects_at) * sizeof(uint32_t);
        draws.offset = (section + culled->layout.draws_at) * sizeof(uint32_t);
    } else {
        objects = upload(it->cmd, order->slots, order->slot_count * sizeof *order->slots);
        draws = upload(it->cmd, order->batches, order->batch_count * sizeof *order->batches);
    }
    it->build->data->bind_objects(it->cmd, &objects);

    draw_state run = {0};
    uint32_t first = 0, end = 0;
    for (uint32_t i = 0; i < order->group_count && order->groups[i].kind != GOBO_KIND_BLENDED;
         i++) {
        draw_state state = state_for(it, &order->groups[i]);
        if (!is_same(state, run)) {
            draw_batches(it, run, draws, first, end);
            run = state;
            first = order->groups[i].first_batch;
        }
        end = order->groups[i].first_batch + order->groups[i].batch_count;
    }
    draw_batches(it, run, draws, first, end);
}

/* ---- A few, chosen or blended objects: the CPU culls, sorts and draws them ---- */

/* Puts those from a slot on that are to be drawn into the order's keys, and returns how many. */
static uint32_t gather_objects(const draw_context *it, uint32_t first_slot)
{
    const object_order *order = it->order;
    uint32_t count = 0;
    for (const group *objects = order->groups; objects < order->groups + order->group_count;
         objects++) {
        const gobo_draw *last = &order->batches[objects->first_batch + objects->batch_count - 1];
        uint32_t slot = order->batches[objects->first_batch].first_instance;
        if (slot < first_slot || !state_for(it, objects).pipeline)
            continue;
        for (; slot < last->first_instance + last->instance_count; slot++)
            if (!(it->build->state.objects[order->slots[slot]].flags & GOBO_OBJECT_HIDDEN))
                order->keys[count++].index = order->slots[slot];
    }
    return count;
}

/* Likewise, from the objects that set_objects gave, which may be few of many. */
static uint32_t gather_chosen(const draw_context *it, const uint64_t *bits)
{
    const object_order *order = it->order;
    uint32_t count = 0, capacity = it->build->shape->object_capacity;
    for (uint32_t object = 0; object < order->slot_count && object < capacity; object++) {
        if (!(bits[object / 64] >> object % 64))
            object |= 63;
        else if (bits[object / 64] >> object % 64 & 1 &&
                 !(it->build->state.objects[object].flags & GOBO_OBJECT_HIDDEN) &&
                 state_for(it, &order->groups[order->members[object].group]).pipeline)
            order->keys[count++].index = object;
    }
    return count;
}

static uint32_t cull_objects(const draw_context *it, uint32_t count)
{
    gobo_keyed *keys = it->order->keys;
    for (const object_list *list = it->drawing->list; list; list = list->source) {
        if (!list->camera_count && !list->selection.bits)
            continue;
        uint32_t view = cull_view(list, it->cmd->camera), kept = 0;
        for (uint32_t i = 0; i < count; i++)
            if (cull_keeps(list, view, keys[i].index))
                keys[kept++] = keys[i];
        count = kept;
    }
    return count;
}

/* By kind. Blended objects go from the furthest centre to the nearest. The others go the other way,
 * to hide what follows them, in steps of 1/16 of the distance within which instances join. */
static uint64_t key_of(const draw_context *it, uint32_t object, const gobo_camera_block *camera)
{
    const uint32_t fine_bits = 19;
    member place = it->order->members[object];
    uint64_t kind = it->order->groups[place.group].kind;
    const gobo_object_row *box = &it->build->state.objects[object];
    float z = camera->view[14];
    for (size_t i = 0; i < 3; i++)
        z += camera->view[4 * i + 2] * (box->min[i] + box->max[i]) / 2;
    if (kind == GOBO_KIND_BLENDED)
        return kind << 48 | gobo_float_key(z);
    return kind << 48 | (uint64_t)(gobo_float_key(-z) >> fine_bits) << 32 | place.batch;
}

/* Nothing sorts an object's triangles, but its far side at least goes under its near side. */
static void draw_both_sides(draw_context *it, draw_state state, gobo_draw draw)
{
    uint32_t winding = state.culling, end = draw.first_instance + draw.instance_count;
    for (draw.instance_count = 1; draw.first_instance < end; draw.first_instance++) {
        for (int near = 0; near < 2; near++) {
            state.culling = winding | (near ? GOBO_RASTER_CULL_BACK : GOBO_RASTER_CULL_FRONT);
            bind_state(it, state);
            it->build->data->draw(it->cmd, &draw);
        }
    }
}

static void draw_directly(draw_context *it, uint32_t count)
{
    gobo_cmd *cmd = it->cmd;
    const object_order *order = it->order;
    gobo_region region;
    count = cull_objects(it, count);
    uint32_t *objects = count ? cmd->api->upload(cmd, count * sizeof *objects, &region) : NULL;
    if (!objects)
        return;
    const gobo_camera_block *camera = cmd->api->get_camera(cmd, cmd->camera);
    for (uint32_t i = 0; i < count; i++)
        order->keys[i].key = key_of(it, order->keys[i].index, camera);
    const gobo_keyed *sorted = gobo_sort_keyed(order->keys, count);
    it->build->data->bind_objects(cmd, &region);
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        member place = order->members[sorted[first].index];
        for (; end < count && order->members[sorted[end].index].batch == place.batch; end++)
            objects[end] = sorted[end].index;
        const group *all = &order->groups[place.group];
        draw_state state = state_for(it, all);
        gobo_draw draw = order->batches[place.batch];
        draw.first_instance = first;
        draw.instance_count = end - first;
        if (all->kind == GOBO_KIND_BLENDED &&
            !(state.culling & (GOBO_RASTER_CULL_BACK | GOBO_RASTER_CULL_FRONT)) &&
            it->build->state.variants[all->variant].topology == GOBO_TRIANGLES) {
            draw_both_sides(it, state, draw);
        } else {
            bind_state(it, state);
            it->build->data->draw(cmd, &draw);
        }
    }
}

/* The GPU's result serves unless a list after it has been culled on the CPU alone. Where too many
 * views left the GPU no room for that, drawing more is quicker, but a query must still hold. */
static bool can_draw_indirectly(const draw_context *it, const object_list *culled)
{
    for (const object_list *list = it->drawing->list; list && list != culled; list = list->source)
        if (list->flags & GOBO_LIST_CHOSEN ||
            (list->selection.bits && list->written == it->build->state.frame))
            return false;
    return culled || it->order->slot_count > FEW_OBJECTS;
}

static void draw_objects(gobo_cmd *cmd, void *user)
{
    draw_context *it = user;
    const material *look = it->drawing->material;
    for (uint32_t i = 1; i < it->drawing->mover_count; i++)
        it->movers |= (uint32_t)(cmd->task->graph->is_enabled(it->build->movers[i]->owner) != 0)
                      << i;
    if (look->pipeline.vertex && !look->moves.query)
        bind_vertex_values(cmd, look);

    const object_list *root = it->drawing->list, *culled = cull_stored(root);
    while (root->source)
        root = root->source;
    if (can_draw_indirectly(it, culled)) {
        draw_indirectly(it, culled);
        if (it->drawing->has_blended)
            draw_directly(it, gather_objects(it, it->order->first_blended));
    } else {
        draw_directly(it, root->whole_scene ? gather_objects(it, 0)
                                            : gather_chosen(it, root->selection.bits));
    }
}

/* ---- Plugins' meshes, and the whole ---- */

static void bind_look(const draw_context *it, const gobo_mesh_material *look)
{
    gobo_material_values values = {.alpha_cutoff = look->alpha_cutoff,
                                   .metallic = look->metallic,
                                   .roughness = look->roughness,
                                   .normal_scale = 1,
                                   .occlusion_strength = 1,
                                   .specular_color = {1, 1, 1},
                                   .specular = 1,
                                   .ior = 1.5f,
                                   .attenuation_color = {1, 1, 1}};
    gobo_resource maps[GOBO_MAP_COUNT] = {0};
    memcpy(values.base_color, look->base_color, sizeof values.base_color);
    memcpy(values.emissive, look->emissive, sizeof values.emissive);
    for (uint32_t map = 0; map < GOBO_CORE_MAPS; map++) {
        values.maps[map] = (gobo_map_transform){{1}, {0, 1}};
        maps[map] = look->maps[map];
    }
    it->build->data->bind_own_material(it->cmd, &values, maps);
}

static void draw_mesh(gobo_cmd *cmd, const gobo_mesh_desc *mesh)
{
    gobo_resource buffers[MESH_BUFFERS];
    for (uint32_t i = mesh_buffers(mesh, buffers); i < MESH_BUFFERS; i++)
        cmd->api->bind(cmd, FIRST_MESH_SLOT + i,
                       GOBO_REGION(buffers[i] ? buffers[i] : mesh->positions), 0);
    if (mesh->indices)
        cmd->api->bind_indices(cmd, GOBO_REGION(mesh->indices), sizeof(uint32_t));
    if (mesh->arguments)
        cmd->api->draw_indirect(cmd, GOBO_REGION(mesh->arguments), 1, mesh->indices != 0);
    else if (mesh->indices)
        cmd->api->draw_indexed(cmd, mesh->count, 1, 0, 0);
    else
        cmd->api->draw(cmd, mesh->count, 1, 0);
}

static void draw_meshes(gobo_cmd *cmd, void *user)
{
    static const gobo_mesh_material white = {sizeof white, .base_color = {1, 1, 1, 1},
                                             .roughness = 1};
    const draw_context *it = user;
    const gobo_mesh_material *bound = NULL;
    const gobo_pipeline *pipeline = it->drawing->mesh_pipelines;
    mesh_walk walk = {it->drawing->list, it->drawing->filter};
    for (const gobo_mesh_desc *mesh; (mesh = mesh_walk_next(&walk)); pipeline++) {
        if (walk.list->flags & GOBO_LIST_AS_SCENE &&
            !cmd->task->graph->is_enabled(walk.list->owner))
            continue;
        const gobo_mesh_material *theirs = mesh->material ? mesh->material : &white;
        gobo_mesh_material look;
        gobo_copy_struct(&look, sizeof look, theirs);
        if (theirs != bound)
            bind_look(it, &look);
        bound = theirs;
        cmd->api->bind_pipeline(cmd, *pipeline);
        cmd->api->set_culling(cmd, culling_for(it->drawing->material,
                                               look.double_sided ? GOBO_OBJECT_DOUBLE_SIDED : 0));
        draw_mesh(cmd, mesh);
    }
}

static void draw_all(gobo_cmd *cmd, void *user)
{
    draw_context *it = user;
    const material *look = it->drawing->material;
    bind_uses(cmd, look);
    if (look->push)
        cmd->api->push(cmd, look->push, look->push_bytes);
    if (mesh_walk_next(&(mesh_walk){it->drawing->list, it->drawing->filter}))
        cmd->api->scoped(cmd, draw_meshes, it);
    if (it->drawing->has_objects && it->order->slot_count)
        draw_objects(cmd, it);
}

void drawing_draw(gobo_cmd *cmd, gobo_drawing handle)
{
    scene_build *build = build_of(cmd->task);
    const drawing *found = build ? build->drawings : NULL;
    while (found && found->handle != handle)
        found = found->next;
    if (!found || found->pass != cmd->pass) {
        gobo_fail_with(cmd->task, GOBO_ERROR_PLUGIN_MISUSE,
                       "draw: the drawing was not added to this pass in this build");
        return;
    }
    draw_context it = {cmd, found, build, order_update(cmd->task, build)};
    if (it.order)
        cmd->api->scoped(cmd, draw_all, &it);
}
