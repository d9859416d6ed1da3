#include "stage.h"

stage stage_start(const char *graph, uint32_t side)
{
    stage on = {rig_start(graph, side, side), gobo_scene_create(RIG_ERROR)};
    RIG_OK(on.scene);
    gobo_renderer_set_scene(on.renderer, on.scene);
    gobo_scene_release(on.scene);
    double half = side / 2.0;
    RIG_OK(gobo_renderer_set_view(on.renderer,
                                  GOBO_DESC(gobo_view, .eye = {half, half, 100},
                                            .target = {half, half, 0}, .half_height = (float)half,
                                            .near_plane = 1, .far_plane = 200),
                                  RIG_ERROR));
    return on;
}

const float *stage_pixel(uint32_t side, double x, double y)
{
    return rig_pixel((uint32_t)x, side - 1 - (uint32_t)y);
}

gobo_scene_id stage_add_material(stage on, const gobo_scene_material *material)
{
    gobo_scene_id id = gobo_scene_add_material(on.scene, material, RIG_ERROR);
    RIG_OK(id);
    return id;
}

gobo_scene_id stage_add_node(stage on, const gobo_scene_node *node)
{
    gobo_scene_id id = gobo_scene_add_node(on.scene, node, RIG_ERROR);
    RIG_OK(id);
    return id;
}

gobo_scene_id stage_light(stage on, gobo_scene_light light, const double from[3],
                          const double to[3])
{
    light.size = sizeof light;
    gobo_scene_id id = gobo_scene_add_light(on.scene, &light, RIG_ERROR);
    RIG_OK(id);
    return stage_node(on, .light = id, .transform = gobo_scene_look_at(from, to));
}

void stage_move(stage on, gobo_scene_id node, gobo_scene_transform transform)
{
    RIG_OK(gobo_scene_set_transform(on.scene, node, &transform, RIG_ERROR));
}

static gobo_scene_id add_mesh(stage on, gobo_scene_primitive primitive)
{
    primitive.size = sizeof primitive;
    gobo_scene_id id = gobo_scene_add_mesh(on.scene, &primitive, RIG_ERROR);
    RIG_OK(id);
    return id;
}

gobo_scene_id stage_square(stage on, gobo_scene_id material)
{
    return add_mesh(on, (gobo_scene_primitive){
                            .vertex_count = 4,
                            .index_count = 6,
                            .material = material,
                            .positions = (float[]){-1, -1, 0, 1, -1, 0, -1, 1, 0, 1, 1, 0},
                            .uvs = {(float[]){0, 1, 1, 1, 0, 0, 1, 0}},
                            .indices = (uint32_t[]){0, 1, 3, 0, 3, 2},
                        });
}

gobo_scene_id stage_cube(stage on, gobo_scene_id material)
{
    static const uint32_t indices[] = {1, 3, 7, 1, 7, 5, 0, 6, 2, 0, 4, 6, 2, 6, 7, 2, 7, 3,
                                       0, 5, 4, 0, 1, 5, 4, 5, 7, 4, 7, 6, 0, 3, 1, 0, 2, 3};
    float corners[8 * 3];
    for (int i = 0; i < 8 * 3; i++)
        corners[i] = i / 3 >> i % 3 & 1 ? 1 : -1;
    return add_mesh(on, (gobo_scene_primitive){.vertex_count = 8,
                                               .index_count = GOBO_COUNT(indices),
                                               .material = material,
                                               .positions = corners,
                                               .indices = indices});
}

bool stage_pass_ran(stage on, const char *task, const char *pass)
{
    gobo_pass_stats stats = {sizeof stats};
    for (uint32_t i = 0; gobo_renderer_pass_stats(on.renderer, i, &stats); i++)
        if (strcmp(stats.task, task) == 0 && strstr(stats.name, pass))
            return !stats.culled;
    test_stop("the graph has no such pass", __FILE__, __LINE__);
}
