/* The tree of nodes, and which of them are in the chosen scene. Each keeps its index. */
#include "scene/gltf/reader.h"

#include "base/text.h"

static void read_node(const gltf_at *at, gobo_node *node)
{
    const char *name = gltf_string(at, "name");
    if (name)
        node->name = gobo_text_copy(name);
    if (name && !node->name)
        gltf_report_memory(at);
    node->extras = json_incref(json_object_get(at->json, "extras"));
    gltf_at holder, visibility = gltf_extension(at, "KHR_node_visibility", &holder);
    node->hidden = !gltf_bool(&visibility, "visible", true);
    if (gltf_has(at, "matrix")) {
        double matrix[16] = {0};
        gltf_doubles(at, "matrix", matrix, 16);
        gobo_node_set_matrix(node, matrix);
    } else {
        gobo_scene_transform transform = gobo_node_transform(node);
        gltf_doubles(at, "translation", transform.translation, 3);
        gltf_floats(at, "rotation", transform.rotation, 4);
        gltf_floats(at, "scale", transform.scale, 3);
        gobo_node_set_transform(node, &transform);
    }
}

static void link_children(const gltf_at *at)
{
    gobo_scene *scene = at->reader->scene;
    for (uint32_t i = 0; i < gltf_count(at, "children"); i++) {
        gltf_at element = gltf_element(at, "children", i);
        uint32_t child = gltf_index(&element, NULL, "nodes");
        if (child == GOBO_NO_INDEX)
            return;
        uint32_t parent = scene->nodes.items[child].parent;
        if (parent == GOBO_NO_INDEX)
            gobo_scene_link_node(scene, child, at->index);
        else
            gltf_report(&element, NULL,
                        "nodes[%u] is already a child of nodes[%u]: a cycle or a second parent",
                        child, parent);
    }
}

/* With no scenes, all the nodes are shown. */
static void mark_roots(gltf_reader *reader, uint32_t choice, bool *shown)
{
    const gltf_at *root = &reader->root;
    uint32_t count = gltf_count(root, "scenes");
    uint32_t index = choice ? choice - 1 : count ? gltf_index(root, "scene", "scenes") : 0;
    if (choice && index >= GOBO_MAX(count, 1))
        gltf_report_as(root, "scenes", GOBO_ERROR_BAD_VALUE,
                       "there is no scene %u: the file has %u", index, count);
    if (!count) {
        for (uint32_t i = 0; i < reader->scene->nodes.count; i++)
            shown[i] = true;
        return;
    }
    gltf_at scene = gltf_item(root, "scenes", index == GOBO_NO_INDEX ? 0 : index);
    for (uint32_t i = 0; i < gltf_count(&scene, "nodes"); i++) {
        gltf_at element = gltf_element(&scene, "nodes", i);
        uint32_t node = gltf_index(&element, NULL, "nodes");
        if (node != GOBO_NO_INDEX)
            shown[node] = true;
    }
}

static void descend(gltf_reader *reader, uint32_t root, bool *shown)
{
    gobo_node *nodes = reader->scene->nodes.items;
    for (uint32_t i = gobo_scene_next_node(reader->scene, root, root); i != GOBO_NO_INDEX;
         i = gobo_scene_next_node(reader->scene, root, i)) {
        shown[i] |= shown[nodes[i].parent];
        nodes[i].depth = nodes[nodes[i].parent].depth + 1;
    }
}

/* Each node has one parent at most, so one that no root leads to is in a cycle or hangs from one.
 */
static void check_depth(const gltf_at *at)
{
    const gobo_scene *scene = at->reader->scene;
    const gobo_node *nodes = scene->nodes.items;
    uint32_t index = at->index;
    if (nodes[index].depth >= GOBO_SCENE_DEPTH_LIMIT)
        gltf_report_as(at, NULL, GOBO_ERROR_LIMIT, "nested deeper than the limit of %d levels",
                       GOBO_SCENE_DEPTH_LIMIT);
    if (nodes[index].depth || nodes[index].parent == GOBO_NO_INDEX)
        return;
    for (uint32_t i = 0; i < scene->nodes.count; i++)
        index = nodes[index].parent;
    gltf_at member = gltf_item(&at->reader->root, "nodes", index);
    gltf_report(&member, "children", "a cycle: the node is its own descendant");
}

void gltf_read_nodes(gltf_reader *reader, uint32_t choice)
{
    gobo_scene *scene = reader->scene;
    uint32_t count = gltf_count(&reader->root, "nodes");
    bool *shown = gltf_allocate_scratch(&reader->root, count, sizeof *shown);
    if (!shown || (!GOBO_RESERVE(scene->nodes, count) && !gltf_fail_memory(&reader->root)))
        return;
    scene->nodes.count = scene->file_node_count = count;
    for (uint32_t i = 0; i < count; i++)
        scene->nodes.items[i] = gobo_node_blank();
    for (uint32_t i = 0; i < count && !reader->failed; i++) {
        gltf_at at = gltf_item(&reader->root, "nodes", i);
        read_node(&at, &scene->nodes.items[i]);
        link_children(&at);
    }
    mark_roots(reader, choice, shown);
    for (uint32_t i = 0; i < count; i++)
        if (scene->nodes.items[i].parent == GOBO_NO_INDEX)
            descend(reader, i, shown);
    for (uint32_t i = 0; i < count && !reader->failed; i++) {
        gltf_at at = gltf_item(&reader->root, "nodes", i);
        check_depth(&at);
        /* The others are still posed, since a skin can have them as joints. */
        if (shown[i])
            gltf_read_contents(&at, &scene->nodes.items[i]);
    }
}
