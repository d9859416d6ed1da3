/* Scenes made and changed in code, and the lists of what changed. */
#include "model.h"

#include <math.h>
#include <string.h>

static const float corners[] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
static const float normals[] = {0, 0, 1, 0, 0, 1, 0, 0, 1};
static const gobo_scene_primitive triangle = {
    .size = sizeof triangle, .vertex_count = 3, .positions = corners, .normals = normals};

static gobo_scene_id add_node(gobo_scene *scene, gobo_scene_id parent, gobo_scene_id mesh, double x)
{
    gobo_scene_node node = {
        .size = sizeof node, .parent = parent, .mesh = mesh, .transform.translation = {x}};
    gobo_scene_id id = gobo_scene_add_node(scene, &node, NULL);
    REQUIRE(id);
    return id;
}

static const gobo_scene_data *update(gobo_scene *scene)
{
    const gobo_scene_data *data = gobo_scene_update(scene, NULL);
    REQUIRE(data);
    return data;
}

static void only_what_moved_is_listed(void)
{
    enum {
        COUNT = 10000
    };
    gobo_scene *scene = gobo_scene_create(NULL);
    gobo_scene_id mesh = gobo_scene_add_mesh(scene, &triangle, NULL), nodes[COUNT];
    for (int i = 0; i < COUNT; i++)
        nodes[i] = add_node(scene, 0, mesh, i);
    gobo_scene_data before = *update(scene);
    for (int i = 0; i < 2 * COUNT; i += 10)
        gobo_scene_set_transform(scene, nodes[i % COUNT], &(gobo_scene_transform){{0, i % COUNT}},
                                 NULL);
    const gobo_scene_data *data = update(scene);
    CU_ASSERT(data->structure == before.structure && data->version == before.version + 1);
    REQUIRE(data->changed.instances.count == COUNT / 10);
    for (uint32_t i = 0; i < COUNT / 10; i++)
        CU_ASSERT_EQUAL(data->changed.instances.items[i], i * 10);
    CHECK_FLOATS(data->bounds.max, COUNT, COUNT - 9, 0);
    CU_ASSERT_EQUAL(update(scene)->version, before.version + 1);
    gobo_scene_release(scene);
}

enum {
    SLOTS = 200
};

/* The same tree, kept the slow way. A parent always has a lower slot. */
typedef struct shadow {
    gobo_scene_id id;
    double x;
    int parent;
    bool hidden;
} shadow;

static void edit(gobo_scene *scene, gobo_scene_id mesh, shadow *slots, uint64_t *seed)
{
    int slot = (int)(test_random(seed) % SLOTS), choice = (int)(test_random(seed) % 40);
    shadow *own = &slots[slot];
    double x = (double)(test_random(seed) % 21) - 10;
    if (!own->id) {
        int parent = slot && choice % 4 ? (int)(test_random(seed) % (unsigned)slot) : -1;
        parent = parent >= 0 && slots[parent].id ? parent : -1;
        *own = (shadow){add_node(scene, parent < 0 ? 0 : slots[parent].id, mesh, x), x, parent};
    } else if (choice == 0) {
        REQUIRE(gobo_scene_remove_node(scene, own->id, NULL));
        own->id = 0;
        for (int i = slot + 1; i < SLOTS; i++)
            if (slots[i].parent >= 0 && !slots[slots[i].parent].id)
                slots[i].id = 0;
    } else if (choice < 8) {
        own->hidden = choice == 1;
        REQUIRE(gobo_scene_set_hidden(scene, own->id, own->hidden, NULL));
    } else {
        own->x = x;
        REQUIRE(gobo_scene_set_transform(scene, own->id, &(gobo_scene_transform){{x}}, NULL));
    }
}

static void compare(const shadow *slots, const gobo_instance_data *copy,
                    const gobo_scene_data *data)
{
    double least = INFINITY, most = -INFINITY;
    uint32_t count = 0;
    for (int slot = 0; slot < SLOTS; slot++) {
        if (!slots[slot].id)
            continue;
        shadow sum = {0};
        for (int i = slot; i >= 0; i = slots[i].parent)
            sum = (shadow){.x = sum.x + slots[i].x, .hidden = sum.hidden || slots[i].hidden};
        const gobo_instance_data *instance = copy;
        while (instance < copy + SLOTS - 1 && instance->node != gobo_scene_index(slots[slot].id))
            instance++;
        REQUIRE(instance->world.row[0][3] == sum.x && !!instance->flags == sum.hidden);
        least = sum.hidden ? least : fmin(least, sum.x);
        most = sum.hidden ? most : fmax(most, sum.x + 1);
        count++;
    }
    REQUIRE(count == data->instances.count);
    REQUIRE(least > most || (least == data->bounds.min[0] && most == data->bounds.max[0]));
}

/* A renderer that copies only what is listed must end up with the whole truth. */
static void random_edits_reach_a_renderer(void)
{
    gobo_scene *scene = gobo_scene_create(NULL);
    gobo_scene_id mesh = gobo_scene_add_mesh(scene, &triangle, NULL);
    shadow slots[SLOTS] = {0};
    gobo_instance_data copy[SLOTS] = {0};
    uint64_t seed = 7, structure = 0;
    for (int frame = 0; frame < 1500; frame++) {
        for (int i = 0; i < 4; i++)
            edit(scene, mesh, slots, &seed);
        const gobo_scene_data *data = update(scene);
        if (data->structure != structure)
            memcpy(copy, data->instances.items, data->instances.count * sizeof *copy);
        structure = data->structure;
        for (uint32_t i = 0; i < data->changed.instances.count; i++)
            copy[data->changed.instances.items[i]] =
                data->instances.items[data->changed.instances.items[i]];
        compare(slots, copy, data);
    }
    CU_ASSERT(scene->nodes.count <= SLOTS);
    gobo_scene_release(scene);
}

static void materials_lights_vertices_and_images_change_in_place(void)
{
    gobo_scene *scene = gobo_scene_create(NULL);
    gobo_image picture = {1, 1, .pixels = (unsigned char[]){1, 2, 3, 4}};
    gobo_scene_id image = gobo_scene_add_image(scene, &picture, NULL);
    gobo_scene_material paint = {.size = sizeof paint, .name = "paint"};
    gobo_scene_light bulb = {.size = sizeof bulb, .type = GOBO_SCENE_POINT, .intensity = 5};
    gobo_scene_primitive shape = triangle;
    shape.material = gobo_scene_add_material(scene, &paint, NULL);
    gobo_scene_node node = {.size = sizeof node,
                            .light = gobo_scene_add_light(scene, &bulb, NULL),
                            .mesh = gobo_scene_add_mesh(scene, &shape, NULL)};
    REQUIRE(gobo_scene_add_node(scene, &node, NULL));
    uint64_t structure = update(scene)->structure;

    CU_ASSERT_EQUAL(gobo_scene_find(scene, GOBO_SCENE_MATERIAL, "paint"), shape.material);
    REQUIRE(gobo_scene_get_material(scene, shape.material, &paint, NULL));
    CHECK_FLOATS(paint.base_color, 1, 1, 1, 1);
    paint.specular = 0;
    bulb.intensity = 7;
    shape.positions = (float[]){0, 0, 0, 4, 0, 0, 0, 1, 0};
    CU_ASSERT(gobo_scene_set_material(scene, shape.material, &paint, NULL));
    CU_ASSERT(gobo_scene_set_light(scene, node.light, &bulb, NULL));
    CU_ASSERT(gobo_scene_set_primitive(scene, node.mesh, 0, &shape, NULL));
    CU_ASSERT(gobo_scene_set_image(scene, image, &picture, NULL));
    const gobo_scene_data *data = update(scene);
    const gobo_scene_changes *changed = &data->changed;
    CU_ASSERT_EQUAL(data->structure, structure);
    CU_ASSERT(changed->materials.count == 1 && changed->lights.count == 1 &&
              changed->images.count == 1);
    CU_ASSERT(changed->primitives.count == 1 && changed->instances.count == 1);
    CHECK_NEAR(data->materials.items[1].values.specular, 0, 0);
    CHECK_NEAR(data->lights.items->intensity, 7, 0);
    CHECK_FLOATS(data->bounds.max, 4, 1, 0);

    gobo_scene_texture texture = {.size = sizeof texture, .image = image};
    paint.maps[GOBO_SCENE_MAP_NORMAL].texture = gobo_scene_add_texture(scene, &texture, NULL);
    CU_ASSERT(gobo_scene_set_material(scene, shape.material, &paint, NULL));
    CU_ASSERT(update(scene)->structure > structure && data->primitives.items->tangents);
    CU_ASSERT_EQUAL(data->primitives.items->version, data->version);
    gobo_scene_release(scene);
}

static void mistakes_get_messages(void)
{
    gobo_error error;
    gobo_scene *scene = gobo_scene_create(NULL);
    gobo_scene_id mesh = gobo_scene_add_mesh(scene, &triangle, NULL),
                  node = add_node(scene, 0, mesh, 0);
    CU_ASSERT(!gobo_scene_set_hidden(scene, mesh, true, &error));
    CHECK_CONTAINS(error.message, "expected the id of a node, found that of a mesh");
    CU_ASSERT(!gobo_scene_set_transform(scene, node, &(gobo_scene_transform){{NAN}}, &error));
    CHECK_CONTAINS(error.message, "not finite");
    CU_ASSERT(!gobo_scene_add_light(scene, &(gobo_scene_light){.intensity = 1}, &error));
    CHECK_CONTAINS(error.message, ".size = sizeof(gobo_scene_light)");
    gobo_scene_primitive wrong = triangle;
    wrong.indices = (uint32_t[]){0, 1, 3};
    wrong.index_count = 3;
    CU_ASSERT(!gobo_scene_set_primitive(scene, mesh, 0, &wrong, &error));
    CHECK_CONTAINS(error.message, "indices[2] is 3");
    CHECK_FLOATS(update(scene)->bounds.max, 1, 1, 0);
    gobo_scene_remove_node(scene, node, NULL);
    CU_ASSERT_EQUAL(gobo_scene_index(add_node(scene, 0, 0, 0)), gobo_scene_index(node));
    CU_ASSERT(!gobo_scene_remove_node(scene, node, &error));
    CHECK_CONTAINS(error.message, "removed");
    gobo_scene_release(scene);
}

typedef struct mover {
    gobo_scene_id node;
    int destroyed;
} mover;

static void move(void *user, gobo_scene *scene, double time)
{
    gobo_scene_transform transform =
        gobo_scene_look_at((double[]){time, 0, 0}, (double[]){0, 0, 0});
    gobo_scene_set_transform(scene, ((mover *)user)->node, &transform, NULL);
}

static void destroy(void *user)
{
    ((mover *)user)->destroyed++;
}

static void a_callback_animates_until_the_last_reference_goes(void)
{
    gobo_scene *scene = gobo_scene_create(NULL);
    mover state = {add_node(scene, add_node(scene, 0, 0, 10), 0, 0)};
    gobo_scene_set_animate(scene, move, destroy, &state);
    gobo_scene_release(gobo_scene_retain(scene));
    gobo_scene_set_time(scene, 2);
    double matrix[16];
    REQUIRE(gobo_scene_get_world_matrix(scene, state.node, matrix, NULL));
    CHECK_NEAR(matrix[12], 12, 0);
    CHECK_NEAR(matrix[8], 1, 1e-6); /* its +Z points away from the target */
    CU_ASSERT_EQUAL(state.destroyed, 0);
    gobo_scene_release(scene);
    CU_ASSERT_EQUAL(state.destroyed, 1);
}

TEST_MAIN(TEST(only_what_moved_is_listed), TEST(random_edits_reach_a_renderer),
          TEST(materials_lights_vertices_and_images_change_in_place), TEST(mistakes_get_messages),
          TEST(a_callback_animates_until_the_last_reference_goes))
