/* The built-in handles that stand for parts of the scene, and the scene extension's table. */
#include "vulkan/scene/list.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LIGHT_PREFIX "light:"
#define CAMERA_PREFIX "camera:"
#define DIRECTIONAL_PREFIX "directional:"

/* The value of a GOBO_LIGHT resource. With neither a name nor a row, it is the sun. */
typedef struct light_value {
    const char *name;
    uint32_t directional_row;
    uint32_t index;     /* frame: of the named light in the scene */
    uint64_t numbering; /* frame: for which `index` was found */
} light_value;

typedef struct camera_value {
    gobo_camera_block block; /* first, as in every camera's value */
    const char *name;
} camera_value;

static const char *after(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

/* GOBO_NO_INDEX unless the text is a small number. */
static uint32_t number_in(const char *text)
{
    size_t digits = strspn(text, "0123456789");
    return digits && digits < 10 && !text[digits] ? (uint32_t)strtoul(text, NULL, 10)
                                                  : GOBO_NO_INDEX;
}

static bool publish(gobo_world *world, const char *prefix, const char *name)
{
    size_t prefix_bytes = strlen(prefix), name_bytes = strlen(name) + 1;
    if (!GOBO_RESERVE(world->names, world->names.count + prefix_bytes + name_bytes))
        return false;
    snprintf(world->names.items + world->names.count, prefix_bytes + name_bytes, "%s%s", prefix,
             name);
    world->names.count += (uint32_t)(prefix_bytes + name_bytes);
    return true;
}

bool gobo_world_publish_names(gobo_world *world, gobo_error *error)
{
    bool done = true;
    gobo_lock_take(world->lock);
    world->names.count = 0;
    world->numbering++;
    for (uint32_t i = 0; done && i < world->data->lights.count; i++)
        done = publish(world, LIGHT_PREFIX, world->data->lights.items[i].name);
    const char *name;
    for (uint32_t i = 0; done && world->scene && (name = gobo_scene_camera_name(world->scene, i));
         i++)
        done = publish(world, CAMERA_PREFIX, name);
    gobo_lock_give(world->lock);
    return done || gobo_error_memory(error);
}

static bool is_published(gobo_world *world, const char *name)
{
    bool found = false;
    gobo_lock_take(world->lock);
    for (size_t at = 0; !found && at < world->names.count;
         at += strlen(world->names.items + at) + 1)
        found = strcmp(world->names.items + at, name) == 0;
    gobo_lock_give(world->lock);
    return found;
}

static void refresh_camera(gobo_res *resource)
{
    gobo_engine *engine = gobo_engine_of(resource->node);
    const gobo_frame_block *frame = &engine->runtime.frame_block;
    camera_value *camera = resource->value;
    gobo_view_data view;
    gobo_error error;
    if (!gobo_scene_view(engine->world->scene, GOBO_DESC(gobo_view, .camera = camera->name),
                         (float)frame->output[0] / (float)frame->output[1], &view, &error)) {
        if (!engine->failed)
            gobo_error_format(&engine->error, "%s: %s", resource->name, error.message);
        engine->failed = true;
        return;
    }
    gobo_camera_block last = camera->block;
    camera->block = (gobo_camera_block){sizeof last, view.half_height != 0, view.near_plane,
                                        isinf(view.far_plane) ? 0 : view.far_plane};
    memcpy(camera->block.view, view.view, sizeof view.view);
    memcpy(camera->block.projection, view.projection, sizeof view.projection);
    gobo_camera_complete(&camera->block, (float[2]){0},
                         last.size && !(frame->flags & GOBO_FRAME_CUT) ? &last : NULL);
}

static gobo_res *add_camera(gobo_node *host, const char *handle, const char *name)
{
    gobo_res *resource = gobo_node_add_value(host, GOBO_CAMERA, handle, sizeof(camera_value));
    if (resource) {
        ((camera_value *)resource->value)->name = gobo_node_copy_text(host, name);
        resource->refresh = refresh_camera;
    }
    return resource;
}

static gobo_res *add_light(gobo_node *host, const char *handle, const char *name,
                           uint32_t directional_row)
{
    gobo_res *resource = gobo_node_add_value(host, GOBO_LIGHT, handle, sizeof(light_value));
    if (resource)
        *(light_value *)resource->value =
            (light_value){name ? gobo_node_copy_text(host, name) : NULL, directional_row};
    return resource;
}

static gobo_res *add_all_objects(gobo_node *host, const char *handle)
{
    gobo_res *resource = gobo_node_add_value(host, GOBO_OBJECTS, handle, sizeof(gobo_list));
    if (resource)
        *(gobo_list *)resource->value = (gobo_list){resource, .whole_scene = true};
    return resource;
}

static gobo_res *add_environment(gobo_node *host, const char *handle)
{
    gobo_world *world = gobo_engine_of(host)->world;
    gobo_lock_take(world->lock);
    gobo_object *texture = gobo_object_retain(world->environment.texture);
    gobo_lock_give(world->lock);
    gobo_res *resource = gobo_node_add_object(host, texture, handle);
    gobo_object_release(texture);
    if (resource)
        resource->meaning = GOBO_MEANING_COLOR;
    return resource;
}

gobo_res *gobo_world_find(gobo_node *host, const char *name)
{
    gobo_world *world = gobo_engine_of(host)->world;
    const char *rest;
    if (strcmp(name, "scene_objects") == 0)
        return add_all_objects(host, name);
    if (strcmp(name, "scene_environment") == 0)
        return add_environment(host, name);
    if (strcmp(name, "sun") == 0)
        return add_light(host, name, NULL, GOBO_NO_INDEX);
    if ((rest = after(name, DIRECTIONAL_PREFIX)) && number_in(rest) != GOBO_NO_INDEX)
        return add_light(host, name, NULL, number_in(rest));
    if ((rest = after(name, LIGHT_PREFIX)) && is_published(world, name))
        return add_light(host, name, rest, GOBO_NO_INDEX);
    if ((rest = after(name, CAMERA_PREFIX)) &&
        (number_in(rest) != GOBO_NO_INDEX || is_published(world, name)))
        return add_camera(host, name, rest);
    return NULL;
}

/* ---- The extension ---- */

static const gobo_scene_shape *get_shape(gobo_task *task)
{
    static const gobo_scene_shape none = {sizeof none};
    gobo_node *node = gobo_node_of(task);
    gobo_node_may(node, ~(uint32_t)(GOBO_PHASE_SETUP | GOBO_PHASE_TEARDOWN), "the scene's shape");
    return node->build && node->build->world_shape
               ? &((const gobo_world_shape *)node->build->world_shape)->offered
               : &none;
}

/* Other phases run beside frames, which change the world. */
static gobo_world *world_in_frame(gobo_task *task, const char *call)
{
    gobo_node *node = gobo_node_of(task);
    gobo_node_may(node, GOBO_PHASE_FRAME, call);
    return node->phase == GOBO_PHASE_FRAME ? gobo_world_of(task) : NULL;
}

static const gobo_scene_state *get_state(gobo_task *task)
{
    static const gobo_scene_state none = {sizeof none, .sun = GOBO_NO_LIGHT};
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
    if (!resource)
        return GOBO_NO_LIGHT;
    light_value *light = resource->value;
    if (!light->name && light->directional_row == GOBO_NO_INDEX)
        return world->state.sun;
    if (!light->name)
        return light->directional_row < world->state.directional_count ? light->directional_row
                                                                       : GOBO_NO_LIGHT;
    uint32_t count = world->data->lights.count;
    if (light->numbering != world->numbering)
        for (light->index = 0;
             light->index < count &&
             strcmp(world->data->lights.items[light->index].name, light->name) != 0;)
            light->index++;
    light->numbering = world->numbering;
    return light->index < count ? world->lights.row_of.items[light->index] : GOBO_NO_LIGHT;
}

static gobo_bool get_object(gobo_task *task, uint32_t index, gobo_object_info *theirs)
{
    const gobo_world *world = world_in_frame(task, "the scene's object");
    if (!world || !theirs || index >= world->state.object_count)
        return false;
    const gobo_instance_data *instance = &world->data->instances.items[index];
    const gobo_group *group = &world->groups.groups.items[world->groups.members.items[index].group];
    const char *name = world->data->materials.items[group->material].values.name;
    gobo_object_info info = {sizeof info, group->variant.kind, group->variant.features,
                             instance->flags & GOBO_INSTANCE_HIDDEN,
                             .material_name = name ? name : ""};
    memcpy(info.min, instance->bounds.min, sizeof info.min);
    memcpy(info.max, instance->bounds.max, sizeof info.max);
    memcpy(info.world, instance->world.row, sizeof info.world);
    gobo_struct_write(theirs, &info, sizeof info);
    return true;
}

const void *gobo_world_extension(const char *id)
{
    static const gobo_scene_api api = {
        .size = sizeof api,
        .shape = get_shape,
        .add_list = gobo_list_add,
        .can_hold = gobo_list_can_hold,
        .add_material = gobo_material_add,
        .material_use = gobo_material_add_use,
        .add_drawing = gobo_drawing_add,
        .state = get_state,
        .light_index = get_light_index,
        .object = get_object,
        .set_objects = gobo_list_set_objects,
        .draw = gobo_drawing_draw,
    };
    static const gobo_surfaces_api surfaces = {.size = sizeof surfaces,
                                               .rate_surfaces = gobo_surfaces_rate,
                                               .add_surfaces = gobo_surfaces_add};
    if (strcmp(id, GOBO_EXT_SURFACES) == 0)
        return &surfaces;
    return strcmp(id, GOBO_EXT_SCENE) == 0 ? &api : NULL;
}
