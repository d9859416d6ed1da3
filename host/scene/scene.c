/* A scene's lifetime, its ids and its names. */
#include "scene/geometry.h"
#include "scene/maths.h"

#include <jansson.h>

#include <stdlib.h>
#include <string.h>

enum {
    KIND_SHIFT = 56,
    GENERATION_SHIFT = 32,
    GENERATION_MASK = 0xffffff
};

gobo_scene *gobo_scene_create(gobo_error *error)
{
    gobo_scene *scene = calloc(1, sizeof *scene);
    if (!scene) {
        (void)gobo_error_memory(error);
        return NULL;
    }
    atomic_init(&scene->references, 1);
    scene->first_free_node = scene->data.sun = GOBO_NO_INDEX;
    scene->restructured = true;
    gobo_scene_material material = gobo_scene_default_material();
    if (!gobo_scene_add_material(scene, &material, error)) {
        gobo_scene_release(scene);
        return NULL;
    }
    return scene;
}

gobo_scene *gobo_scene_retain(gobo_scene *scene)
{
    if (scene)
        scene->references++;
    return scene;
}

static void free_data(gobo_scene_data *data)
{
    for (uint32_t i = 0; i < data->images.count; i++)
        free(data->images.items[i].bytes);
    for (uint32_t i = 0; i < data->materials.count; i++)
        json_decref(data->materials.items[i].extras);
    for (uint32_t i = 0; i < data->primitives.count; i++)
        gobo_primitive_free(&data->primitives.items[i]);
    void *arrays[] = {
        data->images.items,
        data->textures.items,
        data->materials.items,
        data->primitives.items,
        data->instances.items,
        data->joints.items,
        data->weights.items,
        data->lights.items,
        data->changed.instances.items,
        data->changed.lights.items,
        data->changed.materials.items,
        data->changed.primitives.items,
        data->changed.images.items,
    };
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        free(arrays[i]);
}

void gobo_scene_release(gobo_scene *scene)
{
    if (!scene || --scene->references)
        return;
    gobo_scene_set_animate(scene, NULL, NULL, NULL);
    free_data(&scene->data);
    gobo_unmap(&scene->ahead);
    for (uint32_t i = 0; i < scene->nodes.count; i++)
        gobo_node_free(&scene->nodes.items[i]);
    for (uint32_t i = 0; i < scene->meshes.count; i++) {
        free(scene->meshes.items[i].primitives.items);
        json_decref(scene->meshes.items[i].extras);
    }
    void *arrays[] = {
        scene->nodes.items,
        scene->meshes.items,
        scene->lamps.items,
        scene->cameras.items,
        scene->skins.items,
        scene->memberships.items,
        (void *)scene->files.items,
        scene->clips.items,
        scene->rests.items,
        scene->dirty_nodes.items,
        scene->dirty_skins.items,
        scene->dirty_materials.items,
        scene->dirty_images.items,
        scene->dirty_primitives.items,
        scene->camera_nodes.items,
        scene->box_tree.groups.items,
        scene->box_tree.queue.items,
        scene->box_tree.boxes.items,
        (void *)scene->variants.items,
    };
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        free(arrays[i]);
    gobo_arena_free(&scene->arena);
    free(scene);
}

const char *gobo_scene_file(const gobo_scene *scene, uint32_t index)
{
    return scene && index < scene->files.count ? scene->files.items[index] : NULL;
}

static uint32_t count_of(const gobo_scene *scene, uint32_t kind)
{
    switch (kind) {
    case GOBO_SCENE_IMAGE: return scene->data.images.count;
    case GOBO_SCENE_TEXTURE: return scene->data.textures.count;
    case GOBO_SCENE_MATERIAL: return scene->data.materials.count;
    case GOBO_SCENE_MESH: return scene->meshes.count;
    case GOBO_SCENE_LIGHT: return scene->lamps.count;
    case GOBO_SCENE_CAMERA: return scene->cameras.count;
    case GOBO_SCENE_NODE: return scene->nodes.count;
    default: return 0;
    }
}

static const char *name_of(const gobo_scene *scene, uint32_t kind, uint32_t index)
{
    switch (kind) {
    case GOBO_SCENE_IMAGE: return scene->data.images.items[index].name;
    case GOBO_SCENE_MATERIAL: return scene->data.materials.items[index].values.name;
    case GOBO_SCENE_MESH: return scene->meshes.items[index].name;
    case GOBO_SCENE_LIGHT: return scene->lamps.items[index].values.name;
    case GOBO_SCENE_CAMERA: return scene->cameras.items[index].name;
    case GOBO_SCENE_NODE: return scene->nodes.items[index].name;
    default: return NULL;
    }
}

gobo_scene_id gobo_scene_make_id(const gobo_scene *scene, uint32_t kind, uint32_t index)
{
    uint64_t generation = kind == GOBO_SCENE_NODE ? scene->nodes.items[index].generation : 0;
    return (uint64_t)kind << KIND_SHIFT | (generation & GENERATION_MASK) << GENERATION_SHIFT |
           (index + 1);
}

bool gobo_scene_resolve(const gobo_scene *scene, gobo_scene_id id, uint32_t kind, bool optional,
                        uint32_t *index, gobo_error *error)
{
    static const char *const kinds[] = {"nothing", "an image", "a texture", "a material",
                                        "a mesh",  "a light",  "a camera",  "a node"};
    uint64_t found = id >> KIND_SHIFT;
    *index = gobo_scene_index(id);
    if (!id && optional)
        return true;
    if (found != kind)
        return gobo_error_as(error, WRONG_KIND, "expected the id of %s, found that of %s",
                             kinds[kind], kinds[found <= GOBO_SCENE_NODE ? found : 0]);
    if (*index >= count_of(scene, kind))
        return gobo_error_as(error, UNKNOWN_NAME, "the id is not that of %s in this scene",
                             kinds[kind]);
    if (id != gobo_scene_make_id(scene, kind, *index) ||
        (kind == GOBO_SCENE_NODE && scene->nodes.items[*index].removed))
        return gobo_error_as(error, UNKNOWN_NAME, "the id is that of %s that was removed",
                             kinds[kind]);
    return true;
}

gobo_scene_id gobo_scene_find(const gobo_scene *scene, uint32_t kind, const char *name)
{
    for (uint32_t i = 0, count = name ? count_of(scene, kind) : 0; i < count; i++) {
        const char *own = name_of(scene, kind, i);
        if (own && !strcmp(own, name))
            return gobo_scene_make_id(scene, kind, i);
    }
    return 0;
}

bool gobo_scene_read_struct(void *ours, size_t our_size, const void *theirs, const char *type,
                            gobo_error *error)
{
    gobo_struct_read(ours, our_size, theirs);
    if (!theirs || !*(const uint32_t *)theirs)
        return gobo_error_as(error, BAD_VALUE, "expected a %s with .size = sizeof(%s)", type, type);
    *(uint32_t *)ours = (uint32_t)our_size;
    return true;
}

bool gobo_scene_keep_name(gobo_scene *scene, const char **name, const char *old, gobo_error *error)
{
    if (!*name || (old && !strcmp(*name, old))) {
        *name = old;
        return true;
    }
    *name = gobo_arena_print(&scene->arena, "%s", *name);
    return *name || gobo_error_memory(error);
}

bool gobo_scene_touch(gobo_scene *scene, gobo_index_list *list, uint32_t index, uint64_t *version,
                      gobo_error *error)
{
    uint64_t next = scene->data.version + 1;
    if (*version != next && !GOBO_PUSH(*list, index))
        return gobo_error_memory(error);
    *version = next;
    scene->touched = true;
    return true;
}

bool gobo_scene_bounds(gobo_scene *scene, double min[3], double max[3])
{
    const gobo_scene_data *data = scene ? gobo_scene_update(scene, NULL) : NULL;
    bool any = data && !gobo_box_is_empty(&data->bounds);
    for (int i = 0; i < 3; i++) {
        min[i] = any ? data->origin[i] + data->bounds.min[i] : 0;
        max[i] = any ? data->origin[i] + data->bounds.max[i] : 0;
    }
    return any;
}
