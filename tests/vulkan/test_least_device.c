/* The bundled tasks on a made-up device with only the 16 samplers that Vulkan guarantees, and with
 * few formats that it can blit. Validation holds them to that. */
#include "mock.h"
#include "rig.h"

#include <gobo/plugins.h>

#include "seventeen.comp.h"

static gobo_renderer *start(const char *graph)
{
    static bool mocked;
    if (!mocked)
        mock_drivers(GOBO_NAMES("least"));
    mocked = true;
    return rig_start(graph, 8, 8);
}

static void layered_mips_need_no_blit(void)
{
    start("{'gobo': 1, 'output': 'mips.output',"
          " 'textures': {'layers': {'format': 'r11g11b10f', 'layers': 2, 'clear': [0.5, 2, 8, 1]}},"
          " 'tasks': [{'name': 'mips', 'type': 'mipmaps', 'inputs': {'target': 'layers'}}]}");
    rig_render(1, 0);
    CHECK_NEAR(rig_pixel(3, 3)[2], 8, 0);
}

static void depth_is_scaled_without_a_blit(void)
{
    start("{'gobo': 1, 'output': 'copy.output',"
          " 'textures': {'small': {'format': 'd32f_s8', 'scale': 0.5, 'clear': [0.25, 7, 0, 0]},"
          "              'large': {'format': 'd32f_s8'}},"
          " 'tasks': [{'name': 'copy', 'type': 'copy',"
          "            'inputs': {'source': 'small', 'target': 'large'}}]}");
    rig_render(2, 0);
    CHECK_NEAR(rig_pixel(7, 7)[0], 0.25, 0);
}

/* A triangle for each way in which a material is drawn. */
static void set_scene(gobo_renderer *renderer)
{
    static const gobo_scene_material materials[] = {
        {.alpha_mode = GOBO_SCENE_OPAQUE},
        {.alpha_mode = GOBO_SCENE_MASK},
        {.alpha_mode = GOBO_SCENE_BLEND},
        {.transmission = 1, .thickness = 1, .clearcoat = 1, .sheen_color = {1, 1, 1}}};
    static const float corners[] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
    gobo_scene *scene = gobo_scene_create(RIG_ERROR);
    RIG_OK(scene);
    for (uint32_t i = 0; i < GOBO_COUNT(materials); i++) {
        gobo_scene_material material = materials[i];
        material.size = sizeof material;
        gobo_scene_id mesh = gobo_scene_add_mesh(
            scene,
            GOBO_DESC(gobo_scene_primitive, .vertex_count = 3, .positions = corners,
                      .material = gobo_scene_add_material(scene, &material, RIG_ERROR)),
            RIG_ERROR);
        RIG_OK(mesh &&
               gobo_scene_add_node(scene, GOBO_DESC(gobo_scene_node, .mesh = mesh), RIG_ERROR));
    }
    gobo_renderer_set_scene(renderer, scene);
    gobo_scene_release(scene);
}

static void the_shipped_graphs_fit(void)
{
    for (const char *const *graph = GOBO_NAMES("default", "demo", "studio", "volumetric"); *graph;
         graph++) {
        gobo_renderer *renderer = start(*graph);
        set_scene(renderer);
        RIG_OK(gobo_renderer_build(renderer, RIG_ERROR));
    }
}

/* Some cannot be inserted without wires or a file, but none may fail for its shaders. */
static void every_bundled_task_fits(void)
{
    gobo_plugins *plugins =
        gobo_plugins_open(GOBO_DESC(gobo_renderer_desc, .flags = GOBO_RENDERER_OWN_PLUGINS,
                                    .plugin_folders = GOBO_NAMES(BUNDLED_PLUGINS)),
                          RIG_ERROR);
    RIG_OK(plugins);
    gobo_type_info type = {sizeof type};
    uint32_t count = 0, built = 0;
    for (; gobo_plugins_type(plugins, count, &type); count++) {
        gobo_renderer *renderer = start("volumetric");
        set_scene(renderer);
        if (gobo_graph_insert_task(renderer, "it", type.id, NULL, RIG_ERROR) &&
            gobo_renderer_build(renderer, RIG_ERROR))
            built++;
        else if (strstr(rig_error()->message, "a pipeline of") || strstr(rig_log(), "validation"))
            test_stop(rig_error()->message, __FILE__, __LINE__);
    }
    gobo_plugins_close(plugins);
    CU_ASSERT(built > count / 2);
}

static gobo_status record_seventeen(gobo_task *task)
{
    gobo_add_pipeline(task, gobo_add_pass(task, .name = "greedy"), .compute = &seventeen_comp);
    return GOBO_OK;
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t id)
{
    (void)task;
    (void)id;
    cmd->api->dispatch(cmd, 1, 1, 1);
}

static void a_pipeline_that_does_not_fit_is_refused(void)
{
    gobo_renderer *renderer = start("{'gobo': 1, 'tasks': [{'name': 'it', 'type': 'seventeen'}]}");
    RIG_OK(gobo_renderer_register(
        renderer,
        GOBO_DESC(gobo_plugin,
                  .types = GOBO_TYPES(GOBO_TASK_TYPE(.id = "seventeen", .record = record_seventeen,
                                                     .execute = execute))),
        RIG_ERROR));
    CHECK_CONTAINS(rig_refusal(), "uses 17 samplers, but this device allows 16");
}

static void a_plugin_that_comes_too_late_for_its_feature_is_refused(void)
{
    gobo_renderer *renderer = start("{'gobo': 1, 'tasks': [{'name': 'it', 'type': 'late'}]}");
    RIG_OK(gobo_renderer_register(
        renderer,
        GOBO_DESC(gobo_plugin, .required_features = GOBO_NAMES("provokingVertexLast"),
                  .types = GOBO_TYPES(GOBO_TASK_TYPE(.id = "late", .record = record_seventeen))),
        RIG_ERROR));
    CHECK_CONTAINS(rig_refusal(), "'provokingVertexLast', which the device was created without");
}

TEST_MAIN(TEST(the_shipped_graphs_fit), TEST(every_bundled_task_fits),
          TEST(a_pipeline_that_does_not_fit_is_refused),
          TEST(a_plugin_that_comes_too_late_for_its_feature_is_refused),
          TEST(layered_mips_need_no_blit), TEST(depth_is_scaled_without_a_blit))
