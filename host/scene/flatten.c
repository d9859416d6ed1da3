/* Gives everything that the nodes carry its place in the flat arrays. */
#include "scene/maths.h"

#include <string.h>

static void add_carrier(gobo_node *nodes, uint32_t node, uint32_t what, uint32_t *first_carrier)
{
    nodes[node].next_carrier[what] = *first_carrier;
    *first_carrier = node;
}

static bool check_limit(uint64_t count, const char *what, gobo_error *error)
{
    return count <= GOBO_SCENE_INSTANCE_LIMIT ||
           gobo_error_as(error, LIMIT, "the scene has more than the limit of %d %s",
                         GOBO_SCENE_INSTANCE_LIMIT, what);
}

/* Counts first, so that a scene past the limits is refused before it takes any memory. */
static bool make_room(gobo_scene *scene, gobo_error *error)
{
    uint64_t instances = 0, weights = 0, joints = 0, lights = 0, cameras = 0;
    for (uint32_t i = 0; i < scene->nodes.count; i++) {
        const gobo_node *node = &scene->nodes.items[i];
        uint32_t mesh = node->carries[GOBO_CARRIES_MESH];
        if (mesh != GOBO_NO_INDEX)
            instances += (uint64_t)scene->meshes.items[mesh].primitives.count *
                         GOBO_MAX(node->copy_count, 1);
        weights += node->weight_count;
        lights += node->carries[GOBO_CARRIES_LIGHT] != GOBO_NO_INDEX;
        cameras += node->camera != GOBO_NO_INDEX;
    }
    for (uint32_t i = 0; i < scene->skins.count; i++)
        joints += scene->skins.items[i].joint_count;
    if (!check_limit(instances, "instances of primitives", error) ||
        !check_limit(weights, "morph weights", error) || !check_limit(joints, "joints", error))
        return false;
    gobo_scene_data *data = &scene->data;
    return (GOBO_RESERVE(data->instances, instances) &&
            GOBO_RESERVE(data->changed.instances, instances) &&
            GOBO_RESERVE(data->weights, weights) && GOBO_RESERVE(data->joints, joints) &&
            GOBO_RESERVE(scene->memberships, joints) && GOBO_RESERVE(data->lights, lights) &&
            GOBO_RESERVE(data->changed.lights, lights) &&
            GOBO_RESERVE(scene->camera_nodes, cameras) &&
            GOBO_RESERVE(scene->dirty_nodes, scene->nodes.count) &&
            GOBO_RESERVE(scene->dirty_skins, scene->skins.count)) ||
           gobo_error_memory(error);
}

static void clear(gobo_scene *scene)
{
    gobo_scene_data *data = &scene->data;
    data->instances.count = data->joints.count = data->weights.count = data->lights.count = 0;
    scene->memberships.count = scene->camera_nodes.count = 0;
    scene->dirty_nodes.count = scene->dirty_skins.count = 0;
    data->sun = GOBO_NO_INDEX;
    for (uint32_t i = 0; i < scene->meshes.count; i++)
        scene->meshes.items[i].first_carrier = GOBO_NO_INDEX;
    for (uint32_t i = 0; i < scene->lamps.count; i++)
        scene->lamps.items[i].first_carrier = GOBO_NO_INDEX;
    for (uint32_t i = 0; i < scene->nodes.count; i++) {
        gobo_node *node = &scene->nodes.items[i];
        node->first_membership = node->light_slot = GOBO_NO_INDEX;
        node->instance_count = 0;
        node->dirty = false;
    }
}

static void place_skin(gobo_scene *scene, uint32_t index)
{
    gobo_skin *skin = &scene->skins.items[index];
    skin->first_carrier = GOBO_NO_INDEX;
    skin->first_joint = scene->data.joints.count;
    skin->dirty = true;
    scene->dirty_skins.items[scene->dirty_skins.count++] = index;
    scene->data.joints.count += skin->joint_count;
    for (uint32_t i = 0; i < skin->joint_count; i++) {
        gobo_node *joint = &scene->nodes.items[skin->joints[i]];
        scene->memberships.items[scene->memberships.count] =
            (gobo_membership){index, joint->first_membership};
        joint->first_membership = scene->memberships.count++;
    }
}

/* A node's instances are all the copies of one primitive, then those of the next. */
static void place_mesh(gobo_scene *scene, uint32_t index)
{
    gobo_scene_data *data = &scene->data;
    gobo_node *nodes = scene->nodes.items, *node = &nodes[index];
    gobo_mesh *mesh = &scene->meshes.items[node->carries[GOBO_CARRIES_MESH]];
    gobo_skin *skin = NULL;
    add_carrier(nodes, index, GOBO_CARRIES_MESH, &mesh->first_carrier);
    if (node->carries[GOBO_CARRIES_SKIN] != GOBO_NO_INDEX) {
        skin = &scene->skins.items[node->carries[GOBO_CARRIES_SKIN]];
        add_carrier(nodes, index, GOBO_CARRIES_SKIN, &skin->first_carrier);
    }
    node->first_instance = data->instances.count;
    node->first_weight = data->weights.count;
    data->weights.count += node->weight_count;
    for (uint32_t i = 0; i < mesh->primitives.count; i++) {
        gobo_instance_data instance = {.primitive = mesh->primitives.items[i],
                                       .node = index,
                                       .first_weight = node->first_weight};
        const gobo_primitive_data *primitive = &data->primitives.items[instance.primitive];
        if (skin && primitive->influences) {
            instance.first_joint = skin->first_joint;
            instance.joint_count = skin->joint_count;
        }
        for (uint32_t j = 0; primitive->index_count && j < GOBO_MAX(node->copy_count, 1); j++)
            data->instances.items[data->instances.count++] = instance;
    }
    node->instance_count = data->instances.count - node->first_instance;
}

static void place_light(gobo_scene *scene, uint32_t index, float *brightest)
{
    gobo_scene_data *data = &scene->data;
    gobo_node *node = &scene->nodes.items[index];
    gobo_lamp *lamp = &scene->lamps.items[node->carries[GOBO_CARRIES_LIGHT]];
    add_carrier(scene->nodes.items, index, GOBO_CARRIES_LIGHT, &lamp->first_carrier);
    node->light_slot = data->lights.count++;
    data->lights.items[node->light_slot] = (gobo_light_data){.node = index};
    const float *color = lamp->values.color;
    float brightness = lamp->values.intensity * (color[0] + color[1] + color[2]);
    if (lamp->values.type == GOBO_SCENE_DIRECTIONAL && brightness > *brightest) {
        *brightest = brightness;
        data->sun = node->light_slot;
    }
}

bool gobo_scene_flatten(gobo_scene *scene, gobo_error *error)
{
    if (!make_room(scene, error))
        return false;
    clear(scene);
    for (uint32_t i = 0; i < scene->skins.count; i++)
        place_skin(scene, i);
    float brightest = -1;
    for (uint32_t i = 0; i < scene->nodes.count; i++) {
        const gobo_node *node = &scene->nodes.items[i];
        if (node->carries[GOBO_CARRIES_MESH] != GOBO_NO_INDEX)
            place_mesh(scene, i);
        if (node->carries[GOBO_CARRIES_LIGHT] != GOBO_NO_INDEX)
            place_light(scene, i, &brightest);
        if (node->camera != GOBO_NO_INDEX)
            scene->camera_nodes.items[scene->camera_nodes.count++] = i;
    }
    return gobo_box_tree_reset(&scene->box_tree, scene->data.instances.count) ||
           gobo_error_memory(error);
}
