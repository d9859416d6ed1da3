/* The tree of nodes. */
#include "scene/maths.h"

#include "base/text.h"

#include <cglm/quat.h>

#include <jansson.h>

#include <stdlib.h>
#include <string.h>

gobo_node gobo_node_blank(void)
{
    return (gobo_node){
        .linear = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
        .rotation = {0, 0, 0, 1},
        .scale = {1, 1, 1},
        .parent = GOBO_NO_INDEX,
        .first_child = GOBO_NO_INDEX,
        .next_sibling = GOBO_NO_INDEX,
        .previous_sibling = GOBO_NO_INDEX,
        .carries = {GOBO_NO_INDEX, GOBO_NO_INDEX, GOBO_NO_INDEX},
        .camera = GOBO_NO_INDEX,
        .light_slot = GOBO_NO_INDEX,
        .first_membership = GOBO_NO_INDEX,
    };
}

void gobo_node_free(gobo_node *node)
{
    free(node->weights);
    free(node->copies);
    free(node->name);
    json_decref(node->extras);
}

void gobo_node_set_transform(gobo_node *node, const gobo_scene_transform *exact)
{
    memcpy(node->translation, exact->translation, sizeof node->translation);
    memcpy(node->rotation, exact->rotation, sizeof node->rotation);
    memcpy(node->scale, exact->scale, sizeof node->scale);
    double x = node->rotation[0], y = node->rotation[1], z = node->rotation[2];
    double w = node->rotation[3], squared = x * x + y * y + z * z + w * w;
    double s = squared > 0 ? 2 / squared : 0;
    const double turn[3][3] = {
        {1 - s * (y * y + z * z), s * (x * y - z * w), s * (x * z + y * w)},
        {s * (x * y + z * w), 1 - s * (x * x + z * z), s * (y * z - x * w)},
        {s * (x * z - y * w), s * (y * z + x * w), 1 - s * (x * x + y * y)},
    };
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            node->linear[i][j] = (float)(turn[i][j] * node->scale[j]);
}

static void rotation_of(double axes[3][3], float rotation[4])
{
    mat3 columns;
    for (int i = 0; i < 3; i++)
        gobo_narrow(axes[i], columns[i]);
    glm_mat3_quat(columns, rotation);
}

/* The rotation and scale matter only if a clip goes on to change one of the parts. */
void gobo_node_set_matrix(gobo_node *node, const double matrix[16])
{
    double axes[3][3], across[3];
    for (int column = 0; column < 3; column++) {
        node->translation[column] = matrix[12 + column];
        for (int row = 0; row < 3; row++) {
            axes[column][row] = matrix[column * 4 + row];
            node->linear[row][column] = (float)axes[column][row];
        }
        node->scale[column] = (float)sqrt(gobo_dot(axes[column], axes[column]));
        if (!gobo_normalize(axes[column]))
            axes[column][column] = 1;
    }
    gobo_cross(axes[1], axes[2], across);
    if (gobo_dot(axes[0], across) < 0) {
        node->scale[0] = -node->scale[0];
        for (int i = 0; i < 3; i++)
            axes[0][i] = -axes[0][i];
    }
    rotation_of(axes, node->rotation);
}

gobo_scene_transform gobo_node_transform(const gobo_node *node)
{
    gobo_scene_transform transform = {0};
    memcpy(transform.translation, node->translation, sizeof node->translation);
    memcpy(transform.rotation, node->rotation, sizeof node->rotation);
    memcpy(transform.scale, node->scale, sizeof node->scale);
    return transform;
}

gobo_pose gobo_node_local(const gobo_node *node)
{
    gobo_pose local;
    for (int i = 0; i < 3; i++) {
        gobo_widen(node->linear[i], local.row[i]);
        local.row[i][3] = node->translation[i];
    }
    return local;
}

gobo_scene_transform gobo_scene_look_at(const double eye[3], const double target[3])
{
    gobo_scene_transform transform = {.translation = {eye[0], eye[1], eye[2]}, .scale = {1, 1, 1}};
    double axes[3][3];
    gobo_frame_looking(eye, target, (double[]){0, 1, 0}, axes);
    rotation_of(axes, transform.rotation);
    return transform;
}

void gobo_scene_link_node(gobo_scene *scene, uint32_t node, uint32_t parent)
{
    gobo_node *nodes = scene->nodes.items;
    nodes[node].parent = parent;
    nodes[node].next_sibling = nodes[parent].first_child;
    if (nodes[parent].first_child != GOBO_NO_INDEX)
        nodes[nodes[parent].first_child].previous_sibling = node;
    nodes[parent].first_child = node;
}

static void unlink_node(gobo_node *nodes, uint32_t index)
{
    const gobo_node *node = &nodes[index];
    if (node->next_sibling != GOBO_NO_INDEX)
        nodes[node->next_sibling].previous_sibling = node->previous_sibling;
    if (node->previous_sibling != GOBO_NO_INDEX)
        nodes[node->previous_sibling].next_sibling = node->next_sibling;
    else if (node->parent != GOBO_NO_INDEX)
        nodes[node->parent].first_child = node->next_sibling;
}

uint32_t gobo_scene_next_node(const gobo_scene *scene, uint32_t root, uint32_t node)
{
    const gobo_node *nodes = scene->nodes.items;
    if (nodes[node].first_child != GOBO_NO_INDEX)
        return nodes[node].first_child;
    while (node != root && nodes[node].next_sibling == GOBO_NO_INDEX)
        node = nodes[node].parent;
    return node == root ? GOBO_NO_INDEX : nodes[node].next_sibling;
}

void gobo_scene_mark_node(gobo_scene *scene, uint32_t node)
{
    if (scene->restructured || scene->nodes.items[node].dirty)
        return;
    scene->nodes.items[node].dirty = scene->touched = true;
    scene->dirty_nodes.items[scene->dirty_nodes.count++] = node;
}

void gobo_scene_mark_carriers(gobo_scene *scene, uint32_t what, uint32_t first_carrier)
{
    for (uint32_t i = first_carrier; !scene->restructured && i != GOBO_NO_INDEX;
         i = scene->nodes.items[i].next_carrier[what])
        gobo_scene_mark_node(scene, i);
}

static bool apply_transform(gobo_node *node, const gobo_scene_transform *theirs, gobo_error *error)
{
    gobo_scene_transform own = theirs ? *theirs : (gobo_scene_transform){0};
    if (!gobo_doubles_are_finite(own.translation, 3) ||
        !gobo_floats_within(own.rotation, 4, FLT_MAX) || !gobo_floats_within(own.scale, 3, FLT_MAX))
        return gobo_error_as(error, BAD_VALUE, "a number of the transform is not finite");
    if (gobo_floats_are_zero(own.rotation, 4))
        own.rotation[3] = 1;
    if (gobo_floats_are_zero(own.scale, 3))
        own.scale[0] = own.scale[1] = own.scale[2] = 1;
    gobo_node_set_transform(node, &own);
    return true;
}

static bool read_node(const gobo_scene *scene, const gobo_scene_node *theirs, gobo_node *node,
                      gobo_error *error)
{
    gobo_scene_node own;
    uint32_t *mesh = &node->carries[GOBO_CARRIES_MESH], *light = &node->carries[GOBO_CARRIES_LIGHT];
    if (!gobo_scene_read_struct(&own, sizeof own, theirs, "gobo_scene_node", error) ||
        !gobo_scene_resolve(scene, own.parent, GOBO_SCENE_NODE, true, &node->parent, error) ||
        !gobo_scene_resolve(scene, own.mesh, GOBO_SCENE_MESH, true, mesh, error) ||
        !gobo_scene_resolve(scene, own.light, GOBO_SCENE_LIGHT, true, light, error) ||
        !gobo_scene_resolve(scene, own.camera, GOBO_SCENE_CAMERA, true, &node->camera, error) ||
        !apply_transform(node, &own.transform, error))
        return false;
    node->hidden = own.hidden;
    node->depth = own.parent ? scene->nodes.items[node->parent].depth + 1 : 0;
    if (node->depth >= GOBO_SCENE_DEPTH_LIMIT)
        return gobo_error_as(error, LIMIT, "nodes are limited to %d levels",
                             GOBO_SCENE_DEPTH_LIMIT);
    node->name = own.name ? gobo_text_copy(own.name) : NULL;
    return !own.name || node->name || gobo_error_memory(error);
}

gobo_scene_id gobo_scene_add_node(gobo_scene *scene, const gobo_scene_node *node, gobo_error *error)
{
    gobo_node added = gobo_node_blank();
    if (!GOBO_RESERVE(scene->nodes, scene->nodes.count + 1))
        return gobo_error_memory(error);
    if (!read_node(scene, node, &added, error))
        return 0;
    uint32_t index = scene->first_free_node;
    if (index == GOBO_NO_INDEX) {
        index = scene->nodes.count++;
    } else {
        scene->first_free_node = scene->nodes.items[index].next_sibling;
        added.generation = scene->nodes.items[index].generation + 1;
    }
    scene->nodes.items[index] = added;
    if (added.parent != GOBO_NO_INDEX)
        gobo_scene_link_node(scene, index, added.parent);
    scene->restructured = true;
    return gobo_scene_make_id(scene, GOBO_SCENE_NODE, index);
}

/* A removed node keeps its last pose, since it may be a joint of a skin that stays. */
static void retire(gobo_scene *scene, uint32_t index)
{
    gobo_node *node = &scene->nodes.items[index], blank = gobo_node_blank();
    unlink_node(scene->nodes.items, index);
    gobo_node_free(node);
    blank.world = node->world;
    blank.generation = node->generation;
    blank.removed = true;
    if (index >= scene->file_node_count) {
        blank.next_sibling = scene->first_free_node;
        scene->first_free_node = index;
    }
    *node = blank;
}

bool gobo_scene_remove_node(gobo_scene *scene, gobo_scene_id node, gobo_error *error)
{
    uint32_t root;
    if (!gobo_scene_resolve(scene, node, GOBO_SCENE_NODE, false, &root, error))
        return false;
    const gobo_node *nodes = scene->nodes.items;
    for (uint32_t at = root; !nodes[root].removed;) {
        while (nodes[at].first_child != GOBO_NO_INDEX)
            at = nodes[at].first_child;
        uint32_t leaf = at;
        at = nodes[leaf].parent;
        retire(scene, leaf);
    }
    scene->restructured = true;
    return true;
}

/* Finds a node that is about to change. */
static gobo_node *change(gobo_scene *scene, gobo_scene_id id, gobo_error *error)
{
    uint32_t index;
    if (!gobo_scene_resolve(scene, id, GOBO_SCENE_NODE, false, &index, error))
        return NULL;
    gobo_scene_mark_node(scene, index);
    return &scene->nodes.items[index];
}

bool gobo_scene_set_hidden(gobo_scene *scene, gobo_scene_id node, bool hidden, gobo_error *error)
{
    gobo_node *own = change(scene, node, error);
    if (own)
        own->hidden = hidden;
    return own != NULL;
}

bool gobo_scene_set_transform(gobo_scene *scene, gobo_scene_id node,
                              const gobo_scene_transform *transform, gobo_error *error)
{
    gobo_node *own = change(scene, node, error);
    return own && apply_transform(own, transform, error);
}

bool gobo_scene_set_matrix(gobo_scene *scene, gobo_scene_id node, const double matrix[16],
                           gobo_error *error)
{
    if (!matrix || !gobo_doubles_are_finite(matrix, 16))
        return gobo_error_as(error, BAD_VALUE, "expected a matrix of 16 finite numbers");
    gobo_node *own = change(scene, node, error);
    if (own)
        gobo_node_set_matrix(own, matrix);
    return own != NULL;
}

bool gobo_scene_set_weights(gobo_scene *scene, gobo_scene_id node, const float *weights,
                            uint32_t count, gobo_error *error)
{
    gobo_node *own = change(scene, node, error);
    if (!own)
        return false;
    if (count != own->weight_count)
        return gobo_error_as(error, BAD_VALUE,
                             "%u weights were given, but the node's mesh has %u targets", count,
                             own->weight_count);
    if (count && (!weights || !gobo_floats_within(weights, count, GOBO_COORDINATE_LIMIT)))
        return gobo_error_as(error, BAD_VALUE, "expected finite weights");
    if (count)
        memcpy(own->weights, weights, count * sizeof *weights);
    return true;
}

bool gobo_scene_get_world_matrix(const gobo_scene *scene, gobo_scene_id node, double matrix[16],
                                 gobo_error *error)
{
    uint32_t index;
    if (!gobo_scene_resolve(scene, node, GOBO_SCENE_NODE, false, &index, error))
        return false;
    const gobo_node *nodes = scene->nodes.items;
    gobo_pose world = gobo_node_local(&nodes[index]);
    for (uint32_t above = nodes[index].parent; above != GOBO_NO_INDEX;
         above = nodes[above].parent) {
        gobo_pose local = gobo_node_local(&nodes[above]);
        world = gobo_pose_multiply(&local, &world);
    }
    for (int i = 0; i < 16; i++)
        matrix[i] = i % 4 < 3 ? world.row[i % 4][i / 4] : i == 15;
    return true;
}
