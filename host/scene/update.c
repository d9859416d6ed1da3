/* Carries changes down the tree of nodes and into the flat arrays. */
#include "scene/maths.h"

#include <string.h>

static bool affine_is_sane(const gobo_affine *affine)
{
    return gobo_floats_within(affine->row[0], 4, GOBO_COORDINATE_LIMIT) &&
           gobo_floats_within(affine->row[1], 4, GOBO_COORDINATE_LIMIT) &&
           gobo_floats_within(affine->row[2], 4, GOBO_COORDINATE_LIMIT);
}

/* How far the morph targets can move a vertex at these weights. */
static gobo_box morph_reach(const gobo_primitive_data *primitive, const float *weights)
{
    gobo_box reach = {0};
    for (uint32_t target = 0; primitive->target_bounds && target < primitive->target_count;
         target++) {
        for (int i = 0; i < 3; i++) {
            float a = primitive->target_bounds[target].min[i] * weights[target];
            float b = primitive->target_bounds[target].max[i] * weights[target];
            reach.min[i] += GOBO_MIN(a, b);
            reach.max[i] += GOBO_MAX(a, b);
        }
    }
    return reach;
}

static gobo_box place_box(gobo_box box, const gobo_box *reach, const gobo_affine *world)
{
    for (int i = 0; i < 3; i++) {
        box.min[i] += reach->min[i];
        box.max[i] += reach->max[i];
    }
    return gobo_box_transform(&box, world);
}

/* A skinned vertex is a mean of the places that its joints give it, so it stays among the boxes. */
static void pose_skinned(const gobo_scene_data *data, gobo_instance_data *instance,
                         const gobo_primitive_data *primitive, const gobo_box *reach)
{
    const gobo_affine *joints = data->joints.items + instance->first_joint;
    bool first = true;
    instance->world = GOBO_IDENTITY;
    instance->bounds = GOBO_EMPTY_BOX;
    for (uint32_t i = 0; i < primitive->joint_count; i++) {
        if (gobo_box_is_empty(&primitive->joint_bounds[i]))
            continue;
        gobo_box box = place_box(primitive->joint_bounds[i], reach, &joints[i]);
        gobo_box_add_box(&instance->bounds, &box);
        if (first && gobo_affine_mirrors(&joints[i]))
            instance->flags |= GOBO_INSTANCE_MIRRORED;
        first = false;
    }
}

static void pose_instance(gobo_scene *scene, const gobo_node *node, uint32_t index)
{
    gobo_scene_data *data = &scene->data;
    gobo_instance_data *instance = &data->instances.items[index];
    const gobo_primitive_data *primitive = &data->primitives.items[instance->primitive];
    gobo_box reach = node->weights ? morph_reach(primitive, node->weights) : (gobo_box){0};
    instance->flags = 0;
    if (instance->joint_count) {
        pose_skinned(data, instance, primitive, &reach);
    } else {
        gobo_pose world = node->world;
        if (node->copy_count)
            world = gobo_pose_append(
                &world, &node->copies[(index - node->first_instance) % node->copy_count]);
        instance->world = gobo_pose_narrow(&world, data->origin);
        instance->bounds = place_box(primitive->bounds, &reach, &instance->world);
        instance->flags = gobo_affine_mirrors(&instance->world) ? GOBO_INSTANCE_MIRRORED : 0;
    }
    /* Transforms that are each finite can still multiply to something that is not. */
    bool sane = affine_is_sane(&instance->world) &&
                gobo_floats_within(instance->bounds.min, 3, GOBO_COORDINATE_LIMIT) &&
                gobo_floats_within(instance->bounds.max, 3, GOBO_COORDINATE_LIMIT);
    if (!sane)
        instance->world = GOBO_IDENTITY;
    if (!sane || node->invisible) {
        instance->flags |= GOBO_INSTANCE_HIDDEN;
        instance->bounds = GOBO_EMPTY_BOX;
    }
    data->changed.instances.items[data->changed.instances.count++] = index;
    gobo_box_tree_set(&scene->box_tree, index, &instance->bounds);
}

static void pose_instances(gobo_scene *scene, const gobo_node *node)
{
    for (uint32_t i = 0; i < node->instance_count; i++)
        pose_instance(scene, node, node->first_instance + i);
}

static void mark_skin(gobo_scene *scene, uint32_t skin)
{
    if (!scene->skins.items[skin].dirty)
        scene->dirty_skins.items[scene->dirty_skins.count++] = skin;
    scene->skins.items[skin].dirty = true;
}

static void pose_node(gobo_scene *scene, gobo_node *node)
{
    gobo_scene_data *data = &scene->data;
    gobo_pose local = gobo_node_local(node);
    const gobo_node *parent =
        node->parent == GOBO_NO_INDEX ? NULL : &scene->nodes.items[node->parent];
    node->world = parent ? gobo_pose_multiply(&parent->world, &local) : local;
    node->invisible = node->hidden || (parent && parent->invisible);
    node->dirty = false;
    if (node->weight_count) {
        memcpy(data->weights.items + node->first_weight, node->weights,
               node->weight_count * sizeof(float));
        data->changed.weights = true;
    }
    /* A skinned node waits until all the joints have moved. */
    if (node->carries[GOBO_CARRIES_SKIN] != GOBO_NO_INDEX)
        mark_skin(scene, node->carries[GOBO_CARRIES_SKIN]);
    else
        pose_instances(scene, node);
    if (node->light_slot != GOBO_NO_INDEX) {
        gobo_scene_place_light(scene, node);
        data->changed.lights.items[data->changed.lights.count++] = node->light_slot;
    }
    for (uint32_t i = node->first_membership; i != GOBO_NO_INDEX;
         i = scene->memberships.items[i].next)
        mark_skin(scene, scene->memberships.items[i].skin);
}

static void pose_skin(gobo_scene *scene, gobo_skin *skin)
{
    gobo_scene_data *data = &scene->data;
    const gobo_node *nodes = scene->nodes.items;
    for (uint32_t i = 0; i < skin->joint_count; i++) {
        gobo_pose world = gobo_pose_append(&nodes[skin->joints[i]].world, &skin->inverse_binds[i]);
        gobo_affine joint = gobo_pose_narrow(&world, data->origin);
        data->joints.items[skin->first_joint + i] = affine_is_sane(&joint) ? joint : GOBO_IDENTITY;
    }
    for (uint32_t i = skin->first_carrier; i != GOBO_NO_INDEX;
         i = nodes[i].next_carrier[GOBO_CARRIES_SKIN])
        pose_instances(scene, &nodes[i]);
    skin->dirty = false;
    data->changed.joints = true;
}

static bool is_below_dirty(const gobo_node *nodes, uint32_t node)
{
    do
        node = nodes[node].parent;
    while (node != GOBO_NO_INDEX && !nodes[node].dirty);
    return node != GOBO_NO_INDEX;
}

/* Only the topmost dirty nodes start a walk, so nothing is posed or listed twice. */
static void pose_dirty(gobo_scene *scene)
{
    gobo_scene_data *data = &scene->data;
    gobo_node *nodes = scene->nodes.items;
    data->changed.instances.count = data->changed.lights.count = 0;
    data->changed.joints = data->changed.weights = false;
    for (uint32_t i = 0; i < scene->dirty_nodes.count; i++) {
        uint32_t root = scene->dirty_nodes.items[i];
        if (!nodes[root].dirty || is_below_dirty(nodes, root))
            continue;
        for (uint32_t at = root; at != GOBO_NO_INDEX; at = gobo_scene_next_node(scene, root, at))
            pose_node(scene, &nodes[at]);
    }
    for (uint32_t i = 0; i < scene->dirty_skins.count; i++)
        pose_skin(scene, &scene->skins.items[scene->dirty_skins.items[i]]);
    scene->dirty_nodes.count = scene->dirty_skins.count = 0;
    data->bounds = gobo_box_tree_refit(&scene->box_tree);
    if (data->sun == GOBO_NO_INDEX)
        gobo_scene_lend_sun(scene);
}

static void pose_all(gobo_scene *scene)
{
    for (uint32_t i = 0; i < scene->nodes.count; i++) {
        gobo_node *node = &scene->nodes.items[i];
        if (node->parent == GOBO_NO_INDEX && !node->removed) {
            node->dirty = true;
            scene->dirty_nodes.items[scene->dirty_nodes.count++] = i;
        }
    }
    pose_dirty(scene);
}

/* Moves the origin to the scene if its distance would cost it eight of a float's 24 bits, or if the
 * scene lies so far off that floats step by half a millimetre. */
static bool move_origin(gobo_scene_data *data)
{
    const double radii = 256, metres = 4096;
    double centre[3], radius = gobo_box_sphere(&data->bounds, centre);
    double distance = sqrt(gobo_dot(centre, centre));
    if (distance <= radius * radii && distance <= GOBO_MAX(metres, radius))
        return false;
    for (int i = 0; i < 3; i++)
        data->origin[i] += centre[i];
    return true;
}

static bool restructure(gobo_scene *scene, gobo_error *error)
{
    if (!gobo_scene_flatten(scene, error))
        return false;
    pose_all(scene);
    /* The first move is only as exact as the floats that it was measured in. */
    for (int attempt = 0; attempt < 2 && move_origin(&scene->data); attempt++)
        pose_all(scene);
    scene->framed = scene->data.bounds;
    scene->data.structure++;
    return true;
}

static void publish(gobo_index_list *changed, gobo_index_list *dirty)
{
    gobo_index_list spare = *changed;
    *changed = *dirty;
    *dirty = spare;
    dirty->count = 0;
}

const gobo_scene_data *gobo_scene_update(gobo_scene *scene, gobo_error *error)
{
    gobo_scene_data *data = &scene->data;
    if (!scene->restructured && !scene->touched)
        return data;
    if (!scene->restructured)
        pose_dirty(scene);
    else if (!restructure(scene, error))
        return NULL;
    publish(&data->changed.materials, &scene->dirty_materials);
    publish(&data->changed.primitives, &scene->dirty_primitives);
    publish(&data->changed.images, &scene->dirty_images);
    scene->restructured = scene->touched = false;
    data->version++;
    return data;
}
