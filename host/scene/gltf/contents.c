/* What a node carries: a mesh with its skin, weights and copies, a light and a camera. */
#include "scene/gltf/reader.h"

#include "scene/maths.h"

static void read_mesh(const gltf_at *at, gltf_mesh *out)
{
    gobo_scene *scene = at->reader->scene;
    gobo_mesh added = {.name = gltf_string(at, "name")};
    *out = (gltf_mesh){.read = true, .index = scene->meshes.count};
    if (!gobo_scene_keep_name(scene, &added.name, NULL, NULL) || !GOBO_PUSH(scene->meshes, added)) {
        gltf_report_memory(at);
        return;
    }
    gobo_mesh *mesh = &scene->meshes.items[out->index];
    mesh->extras = json_incref(json_object_get(at->json, "extras"));
    for (uint32_t i = 0; i < gltf_count(at, "primitives"); i++) {
        gltf_at item = gltf_item(at, "primitives", i);
        uint32_t index = scene->data.primitives.count;
        gobo_primitive_data blank = {.version = scene->data.version + 1, .mesh = out->index};
        if (!GOBO_PUSH(scene->data.primitives, blank) || !GOBO_PUSH(mesh->primitives, index)) {
            gltf_report_memory(at);
            return;
        }
        gobo_primitive_data *primitive = &scene->data.primitives.items[index];
        gltf_read_primitive(&item, primitive);
        out->target_count = GOBO_MAX(out->target_count, primitive->target_count);
    }
}

static void read_inverse_binds(const gltf_at *at, gobo_skin *skin)
{
    static const char key[] = "inverseBindMatrices";
    const gltf_accessor *accessor = gltf_get_accessor(at, key, 16, 16);
    if (accessor && accessor->count < skin->joint_count)
        gltf_report(at, key, "it has %u matrices for %u joints", accessor->count,
                    skin->joint_count);
    for (uint32_t i = 0; i < skin->joint_count && !at->reader->failed; i++) {
        float matrix[16] = {[0] = 1, [5] = 1, [10] = 1};
        if (accessor)
            gltf_read_floats(accessor, &i, 1, matrix, 16);
        if (!gobo_floats_within(matrix, 16, FLT_MAX))
            gltf_report(at, key, "matrix %u is not finite", i);
        for (int row = 0; row < 3; row++)
            for (int column = 0; column < 4; column++)
                skin->inverse_binds[i].row[row][column] = matrix[column * 4 + row];
    }
}

static void read_skin(const gltf_at *at)
{
    gobo_skin skin = {.joint_count = gltf_count(at, "joints")};
    if (!skin.joint_count)
        gltf_report(at, "joints", "a skin needs at least one");
    skin.joints = gltf_allocate_lasting(at, skin.joint_count, sizeof *skin.joints);
    skin.inverse_binds = gltf_allocate_lasting(at, skin.joint_count, sizeof *skin.inverse_binds);
    if (!skin.joints || !skin.inverse_binds)
        return;
    for (uint32_t i = 0; i < skin.joint_count; i++) {
        gltf_at element = gltf_element(at, "joints", i);
        skin.joints[i] = gltf_index(&element, NULL, "nodes");
    }
    read_inverse_binds(at, &skin);
    if (!GOBO_PUSH(at->reader->scene->skins, skin))
        gltf_report_memory(at);
}

static uint32_t get_skin(const gltf_at *at)
{
    gltf_reader *reader = at->reader;
    uint32_t index = gltf_index(at, "skin", "skins");
    if (index == GOBO_NO_INDEX)
        return index;
    if (!reader->skins[index]) {
        gltf_at skin = gltf_item(&reader->root, "skins", index);
        read_skin(&skin);
        reader->skins[index] = reader->scene->skins.count;
    }
    return reader->skins[index] - 1;
}

static void read_weights(const gltf_at *at, const gltf_at *mesh, uint32_t count, gobo_node *node)
{
    const gltf_at *owner = gltf_count(at, "weights") ? at : mesh;
    node->weights = gltf_allocate(at, count, sizeof(float));
    if (!node->weights)
        return;
    node->weight_count = count;
    if (gltf_count(owner, "weights"))
        gltf_floats(owner, "weights", node->weights, count);
    if (!gobo_floats_within(node->weights, count, GOBO_COORDINATE_LIMIT))
        gltf_report(owner, "weights", "a weight is past 1e18");
}

static uint32_t count_copies(const gltf_at *attributes, const gltf_accessor *parts[3])
{
    static const char *const names[] = {"TRANSLATION", "ROTATION", "SCALE"};
    uint32_t count = 0;
    for (uint32_t i = 0; i < 3; i++) {
        uint32_t width = i == GOBO_PATH_ROTATION ? 4 : 3;
        parts[i] = gltf_get_accessor(attributes, names[i], width, width);
        if (parts[i] && count && parts[i]->count != count)
            gltf_report(attributes, names[i], "it has %u elements, but another attribute has %u",
                        parts[i]->count, count);
        count = parts[i] ? parts[i]->count : count;
    }
    if (count > GOBO_SCENE_INSTANCE_LIMIT)
        gltf_report_as(attributes, NULL, GOBO_ERROR_LIMIT,
                       "%u instances are more than the limit of %d", count,
                       GOBO_SCENE_INSTANCE_LIMIT);
    return count;
}

static void read_copies(const gltf_at *at, gobo_node *node)
{
    gltf_at holder, extension = gltf_extension(at, "EXT_mesh_gpu_instancing", &holder);
    gltf_at attributes = gltf_object(&extension, "attributes");
    const gltf_accessor *parts[3];
    uint32_t count = count_copies(&attributes, parts);
    node->copies = count ? gltf_allocate(&attributes, count, sizeof *node->copies) : NULL;
    if (!node->copies)
        return;
    node->copy_count = count;
    gobo_node copy = gobo_node_blank();
    gobo_scene_transform transform = gobo_node_transform(&copy);
    float translation[3] = {0}, *values[3] = {translation, transform.rotation, transform.scale};
    for (uint32_t i = 0; i < count; i++) {
        for (int part = 0; part < 3; part++)
            if (parts[part])
                gltf_read_floats(parts[part], &i, 1, values[part], 0);
        gobo_widen(translation, transform.translation);
        gobo_node_set_transform(&copy, &transform);
        gobo_pose pose = gobo_node_local(&copy);
        node->copies[i] = gobo_pose_narrow(&pose, (double[]){0, 0, 0});
    }
}

static uint32_t get_light(const gltf_at *at)
{
    gltf_at holder, extension = gltf_extension(at, "KHR_lights_punctual", &holder);
    uint32_t index = gltf_whole(&extension, "light", GOBO_NO_INDEX);
    uint32_t count = at->reader->scene->lamps.count;
    if (index != GOBO_NO_INDEX && index >= count)
        gltf_report(&extension, "light", "%u is out of range: \"lights\" holds %u", index, count);
    return index;
}

void gltf_read_contents(const gltf_at *at, gobo_node *node)
{
    node->camera = gltf_index(at, "camera", "cameras");
    node->carries[GOBO_CARRIES_LIGHT] = get_light(at);
    uint32_t index = gltf_index(at, "mesh", "meshes");
    if (index == GOBO_NO_INDEX)
        return;
    gltf_mesh *mesh = &at->reader->meshes[index];
    gltf_at mesh_at = gltf_item(&at->reader->root, "meshes", index);
    if (!mesh->read)
        read_mesh(&mesh_at, mesh);
    node->carries[GOBO_CARRIES_MESH] = mesh->index;
    node->carries[GOBO_CARRIES_SKIN] = get_skin(at);
    if (mesh->target_count)
        read_weights(at, &mesh_at, mesh->target_count, node);
    read_copies(at, node);
}
