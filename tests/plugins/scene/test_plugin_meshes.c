/* A plugin's mesh with UVs, colours, a material and previous positions, placed by a position. */
#include "stage.h"

#include <gobo/ext/scene.h>

enum {
    SIDE = 32,
    CORNERS = 6
};
enum {
    AT,
    MASKED
};

static const gobo_param params[] = {
    {"at", .type = GOBO_PARAM_VECTOR, .initial = "16,20,6", .flags = GOBO_PARAM_POSITION},
    {"masked", .type = GOBO_PARAM_BOOL, .initial = "false", .flags = GOBO_PARAM_REBUILD},
};

static const float uvs[CORNERS][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};

typedef struct banner {
    gobo_resource positions;
    gobo_mesh_material look;
    float corners[CORNERS][4], bounds[6];
} banner;

/* A square with sides of 8. */
static void place(gobo_task *task, uint32_t id, const gobo_event *event)
{
    (void)id, (void)event;
    banner *self = task->build;
    const float *at = gobo_vector(task, AT);
    for (int axis = 0; axis < 3; axis++) {
        for (int i = 0; i < CORNERS; i++)
            self->corners[i][axis] = at[axis] + (axis < 2 ? 8 * uvs[i][axis] - 4 : 0);
        self->bounds[axis] = self->corners[0][axis];
        self->bounds[3 + axis] = self->corners[2][axis];
    }
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t id)
{
    (void)id;
    const banner *self = task->build;
    gobo_region region;
    void *memory = cmd->api->upload(cmd, sizeof self->corners, &region);
    if (memory) {
        memcpy(memory, self->corners, sizeof self->corners);
        cmd->api->copy(cmd, &region, GOBO_REGION(self->positions));
    }
}

static gobo_status record(gobo_task *task)
{
    /* The left half is opaque white, and the right half transparent yellow. */
    static const uint8_t texels[2][4] = {{255, 255, 255, 255}, {255, 255, 0, 0}};
    banner *self = task->build;
    float colors[CORNERS][4];
    for (int i = 0; i < CORNERS; i++)
        memcpy(colors[i], (float[]){0.5f, 1, 1, 1}, sizeof colors[i]);
    self->look = (gobo_mesh_material){
        sizeof self->look,
        gobo_int(task, MASKED) ? GOBO_ALPHA_MASK : GOBO_ALPHA_OPAQUE,
        GOBO_FEATURE_UNLIT,
        .base_color = {1, 0.25f, 1, 1},
        .alpha_cutoff = 0.5f,
        .maps[GOBO_MAP_BASE_COLOR] = gobo_create_texture(task, .format = GOBO_FORMAT_RGBA8,
                                                         .width = 2, .height = 1, .data = texels),
        .sampler = GOBO_SAMPLER_NEAREST};
    self->positions =
        gobo_add_buffer(task, .bytes = sizeof self->corners, .keep = GOBO_KEEP_HISTORY);
    gobo_use(task, gobo_add_pass(task, .kind = GOBO_PASS_TRANSFER), .access = GOBO_COPY_TARGET,
             .flags = GOBO_USE_OVERWRITE, .resource = self->positions);
    const gobo_mesh_desc *mesh =
        GOBO_DESC(gobo_mesh_desc, .count = CORNERS, .positions = self->positions,
                  .previous = gobo_previous(task, self->positions), .material = &self->look,
                  .uvs = gobo_create_buffer(task, .bytes = sizeof uvs, .data = uvs),
                  .colors = gobo_create_buffer(task, .bytes = sizeof colors, .data = colors));
    gobo_add_list(task, .source = gobo_find(task, "scene_objects"), .flags = GOBO_LIST_AS_SCENE,
                  .meshes = &mesh, .mesh_count = 1, .bounds = self->bounds);
    task->graph->subscribe(task, GOBO_EVENT_FRAME, 0);
    return GOBO_OK;
}

static const gobo_plugin plugin = {
    sizeof plugin, .required_extensions = GOBO_NAMES(GOBO_EXT_SCENE),
    .types = GOBO_TYPES(GOBO_TASK_TYPE(.id = "banner", .tables = GOBO_TABLES(GOBO_PARAMS(params)),
                                       .build_size = sizeof(banner), .record = record,
                                       .event = place, .execute = execute))};

#define SHADOWED                                                                                   \
    STAGE_GRAPH(                                                                                   \
        "{'name': 'banner', 'type': 'banner'},"                                                    \
        "{'name': 'shadows', 'type': 'shadow_map', 'params': {'size': 256}}," STAGE_DRAW(""))

/* A floor whose corner is at (x, 0, 0). The sun throws shadows as far down as their casters are up.
 */
static stage start(const char *graph, double x)
{
    static bool registered;
    if (!registered)
        RIG_OK(gobo_renderer_register(stage_start(STAGE_GRAPH(STAGE_DRAW("")), SIDE).renderer,
                                      &plugin, RIG_ERROR));
    registered = true;
    stage on = stage_start(graph, SIDE);
    stage_node(on, .mesh = stage_square(on, stage_material(on, .roughness = 1)),
               .transform = {{x + 16, 16, 0}, .scale = {16, 16, 1}});
    stage_light(on, (gobo_scene_light){.intensity = 3}, (double[]){0, 1, 1}, (double[3]){0});
    RIG_OK(gobo_renderer_set_view(on.renderer,
                                  GOBO_DESC(gobo_view, .eye = {x + 16, 16, 100},
                                            .target = {x + 16, 16, 0}, .half_height = 16,
                                            .near_plane = 1, .far_plane = 200),
                                  RIG_ERROR));
    return on;
}

static bool is_shadow(double x, double y)
{
    return stage_pixel(SIDE, x, y)[0] < 0.05;
}

static void check_color(double x, double y, double blue)
{
    CHECK_NEAR(stage_pixel(SIDE, x, y)[0], 0.5, 2e-3);
    CHECK_NEAR(stage_pixel(SIDE, x, y)[1], 0.25, 2e-3);
    CHECK_NEAR(stage_pixel(SIDE, x, y)[2], blue, 2e-3);
}

static void it_is_textured_and_casts_a_shadow_that_follows_it(void)
{
    stage on = start(SHADOWED, 0);
    rig_render(1, 0);
    check_color(14, 20, 1);
    check_color(18, 20, 0);
    CU_ASSERT(is_shadow(14, 13) && is_shadow(18, 13) && !is_shadow(6, 13));

    rig_set("banner.at=6,20,6");
    rig_render(1, 0);
    CU_ASSERT(is_shadow(6, 13) && !is_shadow(14, 13));

    RIG_OK(gobo_graph_set_enabled(on.renderer, "banner", false, RIG_ERROR));
    rig_render(1, 0);
    CU_ASSERT(!is_shadow(6, 13) && stage_pixel(SIDE, 4, 20)[1] > 0.5);
}

static void a_mask_cuts_it_and_its_shadow(void)
{
    start(SHADOWED, 0);
    rig_set("banner.masked=true");
    rig_render(1, 0);
    check_color(14, 20, 1);
    CU_ASSERT(stage_pixel(SIDE, 18, 20)[2] > 0.5);
    CU_ASSERT(is_shadow(14, 13) && !is_shadow(18, 13));
}

static void previous_positions_give_its_velocity(void)
{
    start(STAGE_VELOCITY("{'name': 'banner', 'type': 'banner'}"), 0);
    rig_render(1, 0);
    CHECK_NEAR(stage_pixel(SIDE, 16, 20)[0], 0, 1e-3);
    rig_set("banner.at=18,20,6");
    rig_render(1, 0);
    CHECK_NEAR(stage_pixel(SIDE, 16, 20)[0], 2.0 / SIDE, 1e-3);
}

/* At this distance a float steps by 64, twice the width of the picture. */
static void a_position_is_exact_however_far_off_the_scene_lies(void)
{
    start(SHADOWED, 1e9);
    rig_set("banner.at=1000000006,20,6");
    rig_render(1, 0);
    check_color(2, 20, 1);
    check_color(9, 20, 0);
    CU_ASSERT(stage_pixel(SIDE, 1, 20)[1] > 0.5 && stage_pixel(SIDE, 10, 20)[1] > 0.5);
}

TEST_MAIN(TEST(it_is_textured_and_casts_a_shadow_that_follows_it),
          TEST(a_mask_cuts_it_and_its_shadow), TEST(previous_positions_give_its_velocity),
          TEST(a_position_is_exact_however_far_off_the_scene_lies))
