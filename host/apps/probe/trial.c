#include "trial.h"

#include <stdlib.h>

enum {
    PICTURE_SIZE = 16
};

bool gobo_trial_fields(gobo_trial *trial, const char *name, gobo_paths *values)
{
    for (;;) {
        const char *value = gobo_trial_field(trial, name, values->count);
        if (!GOBO_PUSH(*values, value)) {
            free(values->items);
            return false;
        }
        if (!value)
            return true;
    }
}

void gobo_trial_stage(gobo_trial *trial, const char *words)
{
    gobo_error stage;
    gobo_error_format(&stage, "%s", words);
    gobo_probe_answer(trial->probe, GOBO_PROBE_STAGE, &stage);
}

static void note_complaint(void *user, uint32_t level, const char *message)
{
    gobo_trial *trial = user;
    if (level != GOBO_LOG_INFO && !atomic_exchange(&trial->complained, true))
        gobo_error_as(&trial->complaint, PLUGIN_MISUSE, "%s", message);
}

bool gobo_trial_take_complaint(gobo_trial *trial, gobo_error *complaint)
{
    if (trial->complained && complaint)
        *complaint = trial->complaint;
    return atomic_exchange(&trial->complained, false);
}

static bool add_light(gobo_scene *scene, uint32_t type, double x, double z, gobo_error *error)
{
    gobo_scene_light light = {.size = sizeof light, .type = type, .intensity = 3};
    gobo_scene_node node = {.size = sizeof node,
                            .light = gobo_scene_add_light(scene, &light, error),
                            .transform = gobo_scene_look_at((double[]){x, 2, z}, (double[3]){0})};
    return node.light && gobo_scene_add_node(scene, &node, error);
}

/* A pyramid on a floor, under one light of each type. */
static bool fill_scene(gobo_scene *scene, gobo_error *error)
{
    static const float corners[][3] = {{-2, 0, -2}, {-2, 0, 2}, {2, 0, 2},  {2, 0, -2},  {-1, 0, 0},
                                       {0, 0, 1},   {1, 0, 0},  {0, 0, -1}, {0, 1.5f, 0}};
    static const uint32_t triangles[] = {0, 1, 2, 0, 2, 3, 4, 5, 8, 5, 6, 8, 6, 7, 8, 7, 4, 8};
    gobo_scene_material material = {.size = sizeof material, .roughness = 0.5f};
    gobo_scene_primitive shapes = {.size = sizeof shapes,
                                   .vertex_count = sizeof corners / sizeof *corners,
                                   .index_count = sizeof triangles / sizeof *triangles,
                                   .material = gobo_scene_add_material(scene, &material, error),
                                   .positions = corners[0],
                                   .indices = triangles};
    gobo_scene_node node = {.size = sizeof node,
                            .mesh = gobo_scene_add_mesh(scene, &shapes, error)};
    return node.mesh && gobo_scene_add_node(scene, &node, error) &&
           add_light(scene, GOBO_SCENE_DIRECTIONAL, 2, 1, error) &&
           add_light(scene, GOBO_SCENE_POINT, -1, 1, error) &&
           add_light(scene, GOBO_SCENE_SPOT, 0, 2, error);
}

bool gobo_trial_open(gobo_trial *trial, uint32_t flags, gobo_error *error)
{
    gobo_trial_stage(trial, "while the probe's renderer was being made");
    gobo_renderer *renderer = trial->renderer = gobo_renderer_create_with(
        GOBO_DESC(gobo_renderer_desc, .flags = flags | GOBO_RENDERER_NO_CULL,
                  .device = gobo_trial_field(trial, "device", 0), .log = note_complaint,
                  .log_user = trial),
        trial->plugins, error);
    if (!renderer)
        return false;
    gobo_scene *scene = gobo_scene_create(error);
    bool ok = scene && fill_scene(scene, error);
    gobo_renderer_set_scene(renderer, scene);
    gobo_scene_release(scene);
    gobo_view view = {.size = sizeof view, .eye = {1, 2, 4}, .target = {0, 0.5, 0}};
    return ok && gobo_renderer_set_view(renderer, &view, error) &&
           gobo_renderer_set_size(renderer, GOBO_TRIAL_WIDTH, GOBO_TRIAL_HEIGHT, error);
}

bool gobo_trial_import(gobo_trial *trial, const char *name, gobo_error *error)
{
    float pixels[PICTURE_SIZE][PICTURE_SIZE][4];
    for (int y = 0; y < PICTURE_SIZE; y++) {
        for (int x = 0; x < PICTURE_SIZE; x++) {
            /* Black in one corner, and with hard edges. */
            pixels[y][x][0] = (float)x / (PICTURE_SIZE - 1);
            pixels[y][x][1] = (float)y / (PICTURE_SIZE - 1);
            pixels[y][x][2] = (float)((x / 4 + y / 4) % 2);
            pixels[y][x][3] = 1;
        }
    }
    gobo_image image = {PICTURE_SIZE, PICTURE_SIZE, GOBO_IMAGE_RGBA32F, 0, pixels};
    return gobo_renderer_set_input(trial->renderer, name, &image, error);
}
