/* The built-in handles that stand for parts of the scene. */
#include "vulkan/scene/store.h"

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
            gobo_error_write(&engine->error, gobo_error_code(&error), "%s: %s", resource->name,
                             error.message);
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
        return gobo_node_add_value(host, GOBO_OBJECTS, name, 0);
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

uint32_t gobo_light_row(const gobo_world *world, const gobo_res *resource)
{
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
