/* KHR_animation_pointer: from a JSON pointer to what a channel changes. */
#include "scene/gltf/reader.h"

#include <stdlib.h>
#include <string.h>

#define LIGHT(member) offsetof(gobo_scene_light, member)
#define CAMERA(member) offsetof(gobo_scene_camera, member)

typedef struct property {
    const char *key; /* NULL ends a list */
    uint32_t path, width;
    size_t offset;
} property;

static const property of_nodes[] = {
    {"translation", GOBO_PATH_TRANSLATION, 3},
    {"rotation", GOBO_PATH_ROTATION, 4},
    {"scale", GOBO_PATH_SCALE, 3},
    {"extensions/KHR_node_visibility/visible", GOBO_PATH_VISIBLE, 1},
    {0},
};

static const property of_lights[] = {
    {"color", GOBO_PATH_LIGHT, 3, LIGHT(color)},
    {"intensity", GOBO_PATH_LIGHT, 1, LIGHT(intensity)},
    {"range", GOBO_PATH_LIGHT, 1, LIGHT(range)},
    {"spot/innerConeAngle", GOBO_PATH_LIGHT, 1, LIGHT(inner_angle)},
    {"spot/outerConeAngle", GOBO_PATH_LIGHT, 1, LIGHT(outer_angle)},
    {0},
};

static const property of_cameras[] = {
    {"perspective/yfov", GOBO_PATH_CAMERA, 1, CAMERA(fov)},
    {"perspective/znear", GOBO_PATH_CAMERA, 1, CAMERA(near_plane)},
    {"perspective/zfar", GOBO_PATH_CAMERA, 1, CAMERA(far_plane)},
    {"orthographic/ymag", GOBO_PATH_CAMERA, 1, CAMERA(half_height)},
    {"orthographic/znear", GOBO_PATH_CAMERA, 1, CAMERA(near_plane)},
    {"orthographic/zfar", GOBO_PATH_CAMERA, 1, CAMERA(far_plane)},
    /* The picture's shape sets the width. */
    {"perspective/aspectRatio"},
    {"orthographic/xmag"},
    {0},
};

const char *gltf_pointer_after(const char *pointer, const char *step)
{
    size_t length = strlen(step);
    if (!pointer || strncmp(pointer, step, length) != 0)
        return NULL;
    return pointer[length] == '/' ? pointer + length + 1 : pointer[length] ? NULL : "";
}

/* Passes the name of an array and an index below `count`. */
static const char *after_item(const char *pointer, const char *list, uint32_t count,
                              uint32_t *index)
{
    pointer = gltf_pointer_after(pointer, list);
    if (!pointer || *pointer < '0' || *pointer > '9')
        return NULL;
    char *end;
    unsigned long number = strtoul(pointer, &end, 10);
    *index = (uint32_t)number;
    return number < count ? gltf_pointer_after(end, "") : NULL;
}

static bool find_property(const property *list, const char *key, gobo_channel *channel)
{
    while (list->key && strcmp(list->key, key) != 0)
        list++;
    channel->path = list->path;
    channel->width = list->width;
    channel->offset = (uint32_t)list->offset;
    return list->key != NULL;
}

static bool aim_at_node(const gobo_node *node, const char *key, gobo_channel *channel)
{
    bool all = strcmp(key, "weights") == 0;
    const char *rest = all ? "" : after_item(key, "weights", node->weight_count, &channel->offset);
    if (!rest || *rest)
        return find_property(of_nodes, key, channel);
    channel->path = GOBO_PATH_WEIGHTS;
    channel->width = all ? node->weight_count : 1;
    return true;
}

bool gltf_aim_channel(const gltf_reader *reader, const char *pointer, gobo_channel *channel)
{
    const gobo_scene *scene = reader->scene;
    uint32_t *index = &channel->target;
    const char *key = after_item(pointer, "/nodes", scene->nodes.count, index);
    if (key)
        return aim_at_node(&scene->nodes.items[*index], key, channel);
    key = after_item(pointer, "/cameras", scene->cameras.count, index);
    if (key)
        return find_property(of_cameras, key, channel);
    key = after_item(pointer, "/extensions/KHR_lights_punctual/lights", scene->lamps.count, index);
    if (key)
        return find_property(of_lights, key, channel);
    key = after_item(pointer, "/materials", gltf_count(&reader->root, "materials"), index);
    if (!key || !gltf_aim_at_material(key, channel))
        return false;
    gobo_scene_id material = reader->materials[*index].id;
    *index = gobo_scene_index(material);
    channel->width = material ? channel->width : 0;
    return true;
}
