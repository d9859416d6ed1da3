/* Offers GOBO_EXT_SCENE to other plugins: lists, materials and drawings, made from the data that
 * the host gives through GOBO_EXT_SCENE_DATA. It has no task type; its functions add passes and
 * pipelines to whichever task calls them. */
#include "drawing.h"

#include <math.h>

scene_build *build_of(gobo_task *task)
{
    const gobo_provider *provider = task->host->provider(task, &scene_extension);
    scene_build *build = provider ? provider->build : NULL;
    if (build && !build->data) {
        build->data = gobo_scene_data_of(task);
        build->shape = build->data->shape(task);
        build->variants = build->data->variants(task);
        build->order = provider->context;
        build->whole = (object_list){build, .whole_scene = true,
                                     .on_gpu = build->shape->object_capacity > FEW_OBJECTS};
        build->scene = &build->whole;
        build->mover_count = 1;
    }
    return build;
}

void *keep_copy(gobo_task *task, const void *bytes, uint64_t size)
{
    void *copy = bytes ? task->host->alloc(task, size) : NULL;
    return copy ? memcpy(copy, bytes, (size_t)size) : NULL;
}

const char *keep_text(gobo_task *task, const char *text)
{
    return text ? keep_copy(task, text, strlen(text) + 1) : NULL;
}

gobo_resource shared_handle(gobo_task *task, gobo_resource resource, uint32_t kind,
                            const char *call)
{
    static const char *const kinds[] = {
        [GOBO_TEXTURE] = "texture", [GOBO_BUFFER] = "buffer", [GOBO_CAMERA] = "camera"};
    gobo_resource_info info = gobo_info(task, resource);
    if (info.handle && info.kind != kind)
        gobo_fail_with(task, GOBO_ERROR_WRONG_KIND, "%s: expected a %s, which '%s' is not", call,
                       kinds[kind], info.name);
    return info.handle;
}

/* ---- The state ---- */

/* Never equals one of the host's own versions, which count from 1. */
static void mix_into_version(scene_build *build, uint64_t value)
{
    uint64_t mixed =
        (build->state.objects_version ^ build->first_frame << 32) * 0x9e3779b97f4a7c15u;
    build->state.objects_version = (mixed + value) | 1ull << 63;
}

static void add_lists(scene_build *build)
{
    gobo_scene_state *state = &build->state;
    bool empty = !state->object_count;
    for (const object_list *list = build->scene; list; list = list->source) {
        if (list->whole_scene || !list->owner->graph->is_enabled(list->owner))
            continue;
        mix_into_version(build, list->version ? *list->version : state->frame);
        for (int i = 0; list->bounds && i < 3; i++) {
            state->min[i] = empty ? list->bounds[i] : fminf(state->min[i], list->bounds[i]);
            state->max[i] = empty ? list->bounds[3 + i] : fmaxf(state->max[i], list->bounds[3 + i]);
        }
        empty = empty && !list->bounds;
    }
}

static float displacement_of(const material *it)
{
    return it->displacement && it->owner->graph->is_enabled(it->owner) ? fabsf(*it->displacement)
                                                                       : 0;
}

/* A material that chooses no objects can be drawn with any, so all allow for it. */
static void add_materials(scene_build *build)
{
    float any = 0, most = 0;
    for (const material *it = build->displacing; it; it = it->next_displacing) {
        any = it->moves.query ? any : fmaxf(any, displacement_of(it));
        most = fmaxf(most, displacement_of(it));
    }
    build->state.displacement = most;
    build->displacements[0] = any;
    for (uint32_t i = 1; i < build->mover_count; i++) {
        const material *mover = build->movers[i];
        build->displacements[i] = fmaxf(any, displacement_of(mover));
        if (mover->owner->graph->is_enabled(mover->owner))
            mix_into_version(build, build->state.frame);
    }
    for (int i = 0; i < 3; i++) {
        build->state.min[i] -= most;
        build->state.max[i] += most;
    }
}

const gobo_scene_state *frame_state(gobo_task *task, scene_build *build)
{
    const gobo_scene_state *hosts = build->data->state(task);
    gobo_scene_state *state = &build->state;
    if (!hosts->frame) /* this is no frame, and the task has failed */
        return hosts;
    if (state->frame == hosts->frame)
        return state;
    gobo_copy_struct(state, sizeof *state, hosts);
    build->first_frame = build->first_frame ? build->first_frame : state->frame;
    add_lists(build);
    add_materials(build);
    float furthest = 0;
    for (int i = 0; i < 3; i++)
        furthest = hypotf(furthest, fmaxf(fabsf(state->min[i] - task->camera->position[i]),
                                          fabsf(state->max[i] - task->camera->position[i])));
    state->reach = fmaxf(state->reach, furthest);
    return state;
}

/* ---- The table ---- */

static const gobo_scene_data_api *data_of(gobo_task *task)
{
    const gobo_provider *provider = task->host->provider(task, &scene_extension);
    const scene_build *build = provider ? provider->build : NULL;
    return build && build->data ? build->data : gobo_scene_data_of(task);
}

static const gobo_scene_shape *get_shape(gobo_task *task)
{
    return data_of(task)->shape(task);
}

static const gobo_scene_state *get_state(gobo_task *task)
{
    scene_build *build = build_of(task);
    return build ? frame_state(task, build) : gobo_scene_data_of(task)->state(task);
}

static uint32_t get_light_index(gobo_task *task, gobo_resource light)
{
    return data_of(task)->light_index(task, light);
}

static gobo_bool get_object(gobo_task *task, uint32_t index, gobo_object_info *info)
{
    return data_of(task)->object(task, index, info);
}

static const gobo_scene_api table = {
    .size = sizeof table,
    .shape = get_shape,
    .add_list = list_add,
    .can_hold = list_can_hold,
    .add_material = material_add,
    .material_use = material_add_use,
    .add_drawing = drawing_add,
    .state = get_state,
    .light_index = get_light_index,
    .object = get_object,
    .set_objects = list_set_objects,
    .draw = drawing_draw,
};

const gobo_extension scene_extension = {.size = sizeof(gobo_extension),
                                        .build_size = sizeof(scene_build),
                                        .id = GOBO_EXT_SCENE,
                                        .table = &table};

static void close_library(gobo_task *library)
{
    order_free(library->context);
}

GOBO_PLUGIN(.name = "scene_drawing", .version = "1.0",
            .required_extensions = GOBO_NAMES(GOBO_EXT_SCENE_DATA),
            .extensions = GOBO_EXTENSIONS(&scene_extension), .context_size = sizeof(object_order),
            .close = close_library)
