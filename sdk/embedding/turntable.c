/* A scene built in code, changed in each frame, and rendered to memory.
 *
 *     cc turntable.c $(pkg-config --cflags --libs gobo) -lm -o turntable
 *     ./turntable [FRAMES]       writes turntable00.png and on */
#include <gobo/edit.h>
#include <gobo/sdk.h>

#include <math.h>
#include <stdlib.h>

static const float square[] = {-6, 0, -6, -6, 0, 6, 6, 0, 6, -6, 0, -6, 6, 0, 6, 6, 0, -6};
static const float corners[] = {0, 2, 0, 1, 1, 0, 0, 1, -1, -1, 1, 0, 0, 1, 1, 0, 0, 0};
static const uint32_t faces[] = {0, 1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 1,
                                 5, 2, 1, 5, 3, 2, 5, 4, 3, 5, 1, 4};

static gobo_scene_id add_shape(gobo_scene *scene, gobo_scene_primitive *shape, const float color[3],
                               gobo_error *error)
{
    shape->material = gobo_scene_add_material(
        scene,
        GOBO_DESC(gobo_scene_material, .base_color = {color[0], color[1], color[2], 1},
                  .roughness = 0.4f),
        error);
    gobo_scene_id mesh = shape->material ? gobo_scene_add_mesh(scene, shape, error) : 0;
    return mesh ? gobo_scene_add_node(scene, GOBO_DESC(gobo_scene_node, .mesh = mesh), error) : 0;
}

static bool run(gobo_renderer *renderer, gobo_scene *scene, long frames, gobo_error *error)
{
    gobo_scene_id gem =
        add_shape(scene,
                  GOBO_DESC(gobo_scene_primitive, .positions = corners, .vertex_count = 6,
                            .indices = faces, .index_count = GOBO_COUNT(faces)),
                  (float[]){0.8f, 0.05f, 0.05f}, error);
    gobo_renderer_set_scene(renderer, scene);
    bool ok =
        gem &&
        add_shape(scene, GOBO_DESC(gobo_scene_primitive, .positions = square, .vertex_count = 6),
                  (float[]){0.5f, 0.5f, 0.5f}, error) &&
        gobo_renderer_set_view(
            renderer, GOBO_DESC(gobo_view, .eye = {0, 2.2, 4.5}, .target = {0, 0.9, 0}), error) &&
        gobo_renderer_set_size(renderer, 320, 180, error) &&
        gobo_graph_load(renderer, "default", error);

    for (int32_t frame = 0; ok && frame < frames; frame++) {
        float angle = 0.05f * (float)frame;
        gobo_scene_transform turned = {.rotation = {0, sinf(angle / 2), 0, cosf(angle / 2)}};
        gobo_image picture = {0};
        char name[32];
        snprintf(name, sizeof name, "turntable%02d.png", frame);
        ok = gobo_scene_set_transform(scene, gem, &turned, error) &&
             gobo_renderer_capture(renderer, frame, frame / 30.0, &picture, error) &&
             gobo_image_save(name, &picture, error);
        gobo_image_free(&picture);
    }
    return ok;
}

int main(int argc, char **argv)
{
    gobo_error error;
    gobo_renderer *renderer = gobo_renderer_create(NULL, &error);
    gobo_scene *scene = renderer ? gobo_scene_create(&error) : NULL;
    bool ok = scene && run(renderer, scene, argc > 1 ? strtol(argv[1], NULL, 10) : 30, &error);
    if (!ok)
        fprintf(stderr, "%s\n", error.message);
    gobo_scene_release(scene);
    gobo_renderer_destroy(renderer);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
