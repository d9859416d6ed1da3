/* The scene extension as a plugin uses it: a list that it chooses, a mesh and a material. */
#include "stage.h"

#include <gobo/ext/scene.h>

#include "paint.frag.h"

enum {
    SIDE = 32
};
enum {
    LIGHT,
    OUTPUT,
    OUTPUT_MATERIAL
};
enum {
    WANTED,
    MESH_VERTICES,
    STRAY
};
enum {
    PASS_CHOOSE,
    PASS_MESH
};

static const gobo_port ports[] = {
    {.name = "light", .doc = "Gives the material its red", .kind = GOBO_LIGHT},
    {.name = "output",
     .doc = "The chosen objects",
     .kind = GOBO_OBJECTS,
     .flags = GOBO_PORT_OUTPUT},
    {.name = "output_material",
     .doc = "paint.frag",
     .kind = GOBO_MATERIAL,
     .flags = GOBO_PORT_OUTPUT},
};

static const gobo_param params[] = {
    {.name = "wanted", .doc = "A material's name", .type = GOBO_PARAM_STRING, .initial = "pale"},
    {.name = "mesh_vertices",
     .doc = "Of a triangle",
     .type = GOBO_PARAM_INT,
     .initial = "3",
     .max = 9,
     .flags = GOBO_PARAM_REBUILD},
    {.name = "stray",
     .doc = "Added to each index",
     .type = GOBO_PARAM_INT,
     .initial = "0",
     .max = 9},
};

static const float corners[3][4] = {{2, 20}, {14, 20}, {2, 30}};

typedef struct picker {
    const gobo_scene_api *scene;
    gobo_resource chosen, positions;
    float red;
} picker;

static gobo_status record(gobo_task *task)
{
    picker *self = task->build;
    self->scene = gobo_scene_of(task);
    self->chosen = gobo_add_list(task, .name = "chosen", .flags = GOBO_LIST_CHOSEN);
    gobo_pass pass =
        gobo_add_pass(task, .kind = GOBO_PASS_CPU, .name = "choose", .id = PASS_CHOOSE);
    gobo_use(task, pass, .access = GOBO_WRITE, .resource = self->chosen);

    self->positions = gobo_add_buffer(task, .name = "positions", .bytes = sizeof corners);
    pass = gobo_add_pass(task, .kind = GOBO_PASS_TRANSFER, .name = "mesh", .id = PASS_MESH);
    gobo_use(task, pass, .access = GOBO_COPY_TARGET, .resource = self->positions);
    const gobo_mesh_desc *mesh = GOBO_DESC(gobo_mesh_desc, .positions = self->positions,
                                           .count = (uint32_t)gobo_int(task, MESH_VERTICES));
    gobo_resolve(task, OUTPUT,
                 gobo_add_list(task, .source = self->chosen, .meshes = &mesh, .mesh_count = 1));
    gobo_resolve(
        task, OUTPUT_MATERIAL,
        gobo_add_material(task, .pipeline = GOBO_DESC(gobo_pipeline_desc, .fragment = &paint_frag),
                          .push = &self->red, .push_bytes = sizeof self->red));
    return GOBO_OK;
}

static void choose(gobo_task *task, gobo_cmd *cmd)
{
    picker *self = task->build;
    uint32_t indices[8], count = 0;
    gobo_object_info info = {sizeof info};
    for (uint32_t i = 0; i < GOBO_COUNT(indices) && self->scene->object(task, i, &info); i++)
        if (strcmp(info.material_name, gobo_text(task, WANTED)) == 0)
            indices[count++] = i + (uint32_t)gobo_int(task, STRAY);
    self->scene->set_objects(cmd, self->chosen, indices, count);
    uint32_t light = self->scene->light_index(task, gobo_input(task, LIGHT));
    self->red = light == GOBO_NO_LIGHT ? 0 : self->scene->state(task)->lights[light].color[0];
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t id)
{
    const picker *self = task->build;
    if (id == PASS_CHOOSE) {
        choose(task, cmd);
        return;
    }
    gobo_region region;
    void *memory = cmd->api->upload(cmd, sizeof corners, &region);
    if (memory) {
        memcpy(memory, corners, sizeof corners);
        cmd->api->copy(cmd, &region, GOBO_REGION(self->positions));
    }
}

static const gobo_plugin plugin = {
    sizeof plugin, .name = "picker", .required_extensions = GOBO_NAMES(GOBO_EXT_SCENE),
    .types = GOBO_TYPES(
        GOBO_TASK_TYPE(.id = "picker", .doc = "Chooses and paints objects",
                       .tables = GOBO_TABLES(GOBO_PORTS(ports), GOBO_PARAMS(params)),
                       .build_size = sizeof(picker), .record = record, .execute = execute))};

static stage start(void)
{
    static bool registered;
    if (!registered)
        RIG_OK(gobo_renderer_register(stage_start(STAGE_GRAPH(STAGE_DRAW("")), SIDE).renderer,
                                      &plugin, RIG_ERROR));
    registered = true;
    stage on = stage_start(STAGE_GRAPH("{'name': 'pick', 'type': 'picker'}," STAGE_DRAW(
                               ", 'objects': 'pick.output', 'material': 'pick.output_material'")),
                           SIDE);
    stage_node(on,
               .mesh = stage_square(
                   on, stage_material(on, .name = "pale", .base_color = {1, 0.75f, 1, 1})),
               .transform = {{5, 5, 0}});
    stage_node(on,
               .mesh = stage_square(
                   on, stage_material(on, .name = "dark", .base_color = {1, 0.25f, 1, 1})),
               .transform = {{15, 5, 0}});
    stage_light(on, (gobo_scene_light){.name = "lamp", .type = GOBO_SCENE_POINT, .intensity = 3},
                (double[]){0, 0, 1}, (double[3]){0});
    stage_light(on, (gobo_scene_light){.intensity = 2}, (double[]){0, 0, 1}, (double[3]){0});
    return on;
}

static void a_material_paints_chosen_objects_and_a_mesh(void)
{
    start();
    rig_render(1, 0);
    CHECK_NEAR(stage_pixel(SIDE, 5, 5)[1], 0.75, 1e-3);
    CHECK_NEAR(stage_pixel(SIDE, 5, 5)[2], 5.5, 1e-2);
    CHECK_NEAR(stage_pixel(SIDE, 15, 5)[1], 0, 0);
    CHECK_NEAR(stage_pixel(SIDE, 4, 22)[1], 1, 1e-3);
    CHECK_NEAR(stage_pixel(SIDE, 4, 22)[2], 4.5, 1e-2);

    rig_set("pick.wanted=dark");
    rig_render(1, 0);
    CHECK_NEAR(stage_pixel(SIDE, 5, 5)[1], 0, 0);
    CHECK_NEAR(stage_pixel(SIDE, 15, 5)[1], 0.25, 1e-3);
}

static void lights_are_found_by_handle(void)
{
    stage on = start();
    rig_render(1, 0);
    CHECK_NEAR(stage_pixel(SIDE, 5, 5)[0], 2, 1e-2);
    RIG_OK(gobo_graph_connect(on.renderer, "pick", "light", "light:lamp", RIG_ERROR));
    rig_render(1, 0);
    CHECK_NEAR(stage_pixel(SIDE, 5, 5)[0], 3, 1e-2);
    RIG_OK(gobo_graph_connect(on.renderer, "pick", "light", "light:torch", RIG_ERROR));
    rig_refusal();
    CHECK_ERROR(RIG_ERROR, UNKNOWN_NAME, "light:torch");
}

static void mistakes_are_named(void)
{
    stage on = start();
    rig_render(1, 0);
    rig_set("pick.mesh_vertices=6");
    rig_refusal();
    CHECK_ERROR(RIG_ERROR, PLUGIN_MISUSE, "a mesh needs 96 bytes of positions");

    rig_set("pick.stray=5");
    CU_ASSERT_FALSE(
        gobo_renderer_render(on.renderer, GOBO_DESC(gobo_frame_desc, .number = 9), RIG_ERROR));
    CHECK_ERROR(RIG_ERROR, PLUGIN_MISUSE, "there is no object 5");
    rig_set("pick.stray=0");
    rig_render(1, 0);
    CHECK_NEAR(stage_pixel(SIDE, 5, 5)[1], 0.75, 1e-3);
}

TEST_MAIN(TEST(a_material_paints_chosen_objects_and_a_mesh), TEST(lights_are_found_by_handle),
          TEST(mistakes_are_named))
