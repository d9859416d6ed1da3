/* Object lists: making them, and what they can hold. */
#include "drawing.h"

enum {
    MOST_CAMERAS = 1024,
    MOST_MESHES = 1 << 16,
    VEC4_BYTES = 4 * sizeof(float),
};

void selection_create(gobo_task *task, scene_build *build, selection *chosen, const char *query)
{
    if (query)
        build->data->select(task, query, NULL, 0);
    chosen->query = keep_text(task, query);
    chosen->bits = task->host->alloc(task, build->shape->object_capacity / 8);
}

void selection_update(gobo_task *task, const scene_build *build, selection *chosen)
{
    if (!chosen->query || chosen->version == build->state.order_version)
        return;
    chosen->version = build->state.order_version;
    if (!build->data->select(task, chosen->query, chosen->bits, build->shape->object_capacity) &&
        build->state.object_count && !chosen->warned) {
        gobo_log(task, GOBO_LOG_WARNING, "the query '%s' chooses none of the scene's objects",
                 chosen->query);
        chosen->warned = true;
    }
}

const object_list *list_of(gobo_task *task, const scene_build *build, gobo_resource objects)
{
    const object_list *list = task->graph->value(task, &scene_extension, GOBO_OBJECTS, objects);
    return list ? list : build->scene;
}

bool list_admits(const object_list *list, gobo_variant variant)
{
    for (; filter_keeps(list->filter, variant); list = list->source)
        if (!list->source)
            return list->whole_scene || list->flags & GOBO_LIST_CHOSEN;
    return false;
}

void list_declare(gobo_task *task, gobo_pass pass, const object_list *list)
{
    for (; list; list = list->source)
        gobo_use(task, pass, .access = GOBO_READ,
                 .resource = list->whole_scene ? gobo_find(task, "scene_objects") : list->handle);
}

/* ---- Meshes ---- */

gobo_variant mesh_variant(const gobo_mesh_desc *mesh)
{
    static const uint32_t kinds[] = {[GOBO_ALPHA_OPAQUE] = GOBO_KIND_OPAQUE,
                                     [GOBO_ALPHA_MASK] = GOBO_KIND_MASKED,
                                     [GOBO_ALPHA_BLEND] = GOBO_KIND_BLENDED};
    gobo_mesh_material look;
    gobo_copy_struct(&look, sizeof look, mesh->material);
    uint32_t alpha_mode = look.alpha_mode % GOBO_COUNT(kinds);
    gobo_variant variant = {kinds[alpha_mode],
                            GOBO_FEATURE_MESH |
                                (look.features & (GOBO_FEATURE_UNLIT | GOBO_FEATURE_EMISSIVE)),
                            .alpha_mode = alpha_mode, .topology = GOBO_TRIANGLES};
    for (uint32_t map = 0; map < GOBO_CORE_MAPS; map++)
        variant.maps |= (uint32_t)(look.maps[map] != 0) << map;
    return variant;
}

static bool walk_keeps(const mesh_walk *walk, gobo_variant variant)
{
    for (const object_list *list = walk->head; list != walk->list; list = list->source)
        if (list->selection.query || !filter_keeps(list->filter, variant))
            return false;
    return filter_keeps(walk->list->filter, variant) && filter_keeps(walk->filter, variant);
}

const gobo_mesh_desc *mesh_walk_next(mesh_walk *walk)
{
    for (walk->list = walk->list ? walk->list : walk->head; walk->list; walk->next = 0) {
        while (walk->next < walk->list->mesh_count) {
            const gobo_mesh_desc *mesh = &walk->list->meshes[walk->next++];
            if (walk_keeps(walk, mesh_variant(mesh)))
                return mesh;
        }
        walk->list = walk->list->source;
    }
    return NULL;
}

/* Fails the task unless the buffer, if there is one, has that many bytes. */
static void take_buffer(gobo_task *task, gobo_resource *buffer, uint64_t bytes, const char *what)
{
    if (!*buffer)
        return;
    *buffer = shared_handle(task, *buffer, GOBO_BUFFER, "add_list");
    gobo_resource_info info = gobo_info(task, *buffer);
    if (info.bytes < bytes)
        gobo_fail_with(task, GOBO_ERROR_PLUGIN_MISUSE,
                       "add_list: a mesh needs %llu bytes of %s, and '%s' has %llu",
                       (unsigned long long)bytes, what, info.name, (unsigned long long)info.bytes);
}

static void check_look(gobo_task *task, const gobo_mesh_material *theirs)
{
    gobo_mesh_material look;
    gobo_copy_struct(&look, sizeof look, theirs);
    if (look.alpha_mode > GOBO_ALPHA_BLEND)
        gobo_fail_with(task, GOBO_ERROR_PLUGIN_MISUSE,
                       "add_list: a mesh's alpha_mode, %u, is no GOBO_ALPHA_*", look.alpha_mode);
    for (uint32_t map = 0; map < GOBO_CORE_MAPS; map++)
        if (look.maps[map] &&
            shared_handle(task, look.maps[map], GOBO_TEXTURE, "add_list") != look.maps[map])
            gobo_fail_with(task, GOBO_ERROR_PLUGIN_MISUSE,
                           "add_list: a mesh's map is an output's handle; give the texture's own");
}

static void take_mesh(gobo_task *task, gobo_mesh_desc *mesh, const gobo_mesh_desc *theirs)
{
    gobo_copy_struct(mesh, sizeof *mesh, theirs);
    uint64_t count = mesh->arguments ? 1 : mesh->count, vertices = mesh->indices ? 1 : count;
    if (!mesh->positions)
        gobo_fail_with(task, GOBO_ERROR_PLUGIN_MISUSE, "add_list: a mesh has no positions");
    take_buffer(task, &mesh->positions, vertices * VEC4_BYTES, "positions");
    take_buffer(task, &mesh->normals, vertices * VEC4_BYTES, "normals");
    take_buffer(task, &mesh->uvs, vertices * VEC4_BYTES / 2, "UVs");
    take_buffer(task, &mesh->colors, vertices * VEC4_BYTES, "colours");
    take_buffer(task, &mesh->tangents, vertices * VEC4_BYTES, "tangents");
    take_buffer(task, &mesh->previous, vertices * VEC4_BYTES, "previous positions");
    take_buffer(task, &mesh->indices, count * sizeof(uint32_t), "indices");
    take_buffer(task, &mesh->arguments, (mesh->indices ? 5 : 4) * sizeof(uint32_t), "arguments");
    check_look(task, mesh->material);
}

/* ---- The table's calls ---- */

static bool check_desc(gobo_task *task, const gobo_list_desc *desc)
{
    if (desc->flags & GOBO_LIST_CHOSEN &&
        (desc->source || desc->camera_count || desc->select || desc->visible))
        return !gobo_fail_with(task, GOBO_ERROR_PLUGIN_MISUSE,
                               "add_list: a GOBO_LIST_CHOSEN list has no source and no cameras, "
                               "and neither `select` nor `visible`");
    if (desc->camera_count > (desc->cameras ? MOST_CAMERAS : 0) ||
        desc->mesh_count > (desc->meshes ? MOST_MESHES : 0))
        return !gobo_fail_with(task, GOBO_ERROR_PLUGIN_MISUSE,
                               "add_list: expected arrays of at most %d cameras and %d meshes",
                               MOST_CAMERAS, MOST_MESHES);
    return true;
}

static void check_visible(gobo_task *task, const object_list *list)
{
    uint32_t capacity = list->build->shape->object_capacity;
    gobo_resource_info info = gobo_info(task, list->visible);
    if (info.bytes < capacity * sizeof(uint32_t))
        gobo_fail_with(
            task, GOBO_ERROR_PLUGIN_MISUSE,
            "add_list: `visible` needs 4 bytes for each of the shape's object_capacity, %u, "
            "and '%s' has %llu",
            capacity, info.name, (unsigned long long)info.bytes);
}

gobo_resource list_add(gobo_task *task, const gobo_list_desc *theirs)
{
    gobo_list_desc desc;
    gobo_copy_struct(&desc, sizeof desc, theirs);
    const char *name = desc.name ? desc.name : "objects";
    gobo_resource handle =
        task->graph->add_value(task, &scene_extension, GOBO_OBJECTS, name, sizeof(object_list));
    scene_build *build = handle && check_desc(task, &desc) ? build_of(task) : NULL;
    object_list *list =
        build ? task->graph->value(task, &scene_extension, GOBO_OBJECTS, handle) : NULL;
    if (!list)
        return 0;
    *list = (object_list){
        build,
        task,
        handle,
        desc.source ? list_of(task, build, desc.source) : NULL,
        desc.flags,
        .filter = desc.filter,
        .visible = desc.visible ? shared_handle(task, desc.visible, GOBO_BUFFER, "add_list") : 0,
        .meshes = task->host->alloc(task, desc.mesh_count * sizeof *list->meshes),
        .bounds = desc.bounds,
        .version = desc.version,
        .cameras = task->host->alloc(task, desc.camera_count * sizeof *list->cameras),
        .frusta = task->host->alloc(task, desc.camera_count * sizeof *list->frusta),
    };
    if (!list->meshes || !list->cameras || !list->frusta)
        return 0;
    list->on_gpu = list->source && (list->source->on_gpu || desc.visible);
    if (desc.visible)
        check_visible(task, list);
    for (; list->mesh_count < desc.mesh_count; list->mesh_count++)
        take_mesh(task, &list->meshes[list->mesh_count], desc.meshes[list->mesh_count]);
    for (; list->camera_count < desc.camera_count; list->camera_count++)
        list->cameras[list->camera_count] =
            shared_handle(task, desc.cameras[list->camera_count], GOBO_CAMERA, "add_list");
    if (desc.flags & GOBO_LIST_CHOSEN || desc.select)
        selection_create(task, build, &list->selection, desc.select);
    if (desc.camera_count || desc.select || desc.visible)
        cull_record(task, list, name);
    if (desc.flags & GOBO_LIST_AS_SCENE)
        build->scene = list;
    return handle;
}

gobo_bool list_can_hold(gobo_task *task, gobo_resource objects, const gobo_filter *wanted)
{
    const scene_build *build = build_of(task);
    if (!build)
        return false;
    const object_list *list = list_of(task, build, objects);
    gobo_filter filter = wanted ? *wanted : (gobo_filter){0};
    for (uint32_t i = 0; i < build->shape->variant_count; i++) {
        gobo_variant still = build->variants[i], moved = still;
        moved.features |= build->mover_count > 1 ? GOBO_FEATURE_MOVED : 0;
        if ((filter_keeps(filter, still) || filter_keeps(filter, moved)) &&
            list_admits(list, still))
            return true;
    }
    return mesh_walk_next(&(mesh_walk){list, filter}) != NULL;
}

void list_set_objects(gobo_cmd *cmd, gobo_resource objects, const uint32_t *indices, uint32_t count)
{
    gobo_task *task = cmd->task;
    if (!cmd->api->check_use(cmd, objects, GOBO_WRITE, "set_objects"))
        return;
    object_list *list = task->graph->value(task, &scene_extension, GOBO_OBJECTS, objects);
    if (!list || !(list->flags & GOBO_LIST_CHOSEN)) {
        gobo_fail_with(task, GOBO_ERROR_PLUGIN_MISUSE,
                       "set_objects: '%s' is no GOBO_LIST_CHOSEN list",
                       gobo_info(task, objects).name);
        return;
    }
    const gobo_scene_state *state = frame_state(task, list->build);
    uint32_t capacity = list->build->shape->object_capacity;
    memset(list->selection.bits, 0, capacity / 8);
    for (uint32_t i = 0; indices && i < count; i++) {
        if (indices[i] >= state->object_count) {
            gobo_fail_with(task, GOBO_ERROR_PLUGIN_MISUSE,
                           "set_objects: there is no object %u, since the scene has %u", indices[i],
                           state->object_count);
            return;
        }
        if (indices[i] < capacity)
            list->selection.bits[indices[i] / 64] |= (uint64_t)1 << indices[i] % 64;
    }
    list->written = state->frame;
}
