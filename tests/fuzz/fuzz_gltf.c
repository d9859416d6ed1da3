/* Whatever the glTF reader accepts must keep the promises on which the GPU's safety rests. */
#include "fuzz.h"

#include "scene/gltf/reader.h"
#include "scene/maths.h"

#include <string.h>

static void check_floats(const float *values, size_t count)
{
    FUZZ_CHECK(!values || gobo_floats_within(values, count, FLT_MAX));
}

static void check_directions(const float *values, size_t count, size_t stride)
{
    for (size_t i = 0; values && i < count; i++) {
        double direction[3];
        gobo_widen(values + i * stride, direction);
        FUZZ_CHECK(fabs(gobo_dot(direction, direction) - 1) < 1e-4);
    }
}

static void check_primitive(const gobo_scene_data *data, const gobo_primitive_data *p)
{
    size_t count = p->vertex_count, offsets = count * p->target_count * 3;
    FUZZ_CHECK(p->material < data->materials.count && p->index_count % (3 - p->topology) == 0);
    FUZZ_CHECK(!count || p->normals || p->topology != GOBO_SCENE_TRIANGLES);
    for (uint32_t i = 0; i < p->index_count; i++)
        FUZZ_CHECK(p->indices[i] < count);
    for (size_t i = 0; i < count * p->influences; i++)
        FUZZ_CHECK(p->joints[i] < p->joint_count);
    check_directions(p->normals, count, 3);
    check_directions(p->tangents, count, 4);
    check_floats(p->positions, count * 3);
    check_floats(p->uvs[0], count * 2);
    check_floats(p->uvs[1], count * 2);
    check_floats(p->colors, count * 4);
    check_floats(p->weights, count * p->influences);
    check_floats(p->target_positions, offsets);
    check_floats(p->target_normals, offsets);
    check_floats(p->target_tangents, offsets);
}

static void check_affine(const gobo_affine *affine)
{
    for (int i = 0; i < 3; i++)
        check_floats(affine->row[i], 4);
}

static void check_pose(gobo_scene *scene, double time)
{
    gobo_scene_set_time(scene, time);
    const gobo_scene_data *data = gobo_scene_update(scene, NULL);
    FUZZ_CHECK(data);
    for (uint32_t i = 0; i < data->instances.count; i++) {
        const gobo_instance_data *instance = &data->instances.items[i];
        const gobo_primitive_data *p = &data->primitives.items[instance->primitive];
        FUZZ_CHECK(instance->first_joint + instance->joint_count <= data->joints.count);
        FUZZ_CHECK(!instance->joint_count || p->joint_count <= instance->joint_count);
        FUZZ_CHECK(instance->first_weight + p->target_count <= data->weights.count);
        check_affine(&instance->world);
    }
    for (uint32_t i = 0; i < data->joints.count; i++)
        check_affine(&data->joints.items[i]);
    for (uint32_t i = 0; i < data->lights.count; i++)
        check_directions(data->lights.items[i].direction, 1, 3);
    check_floats(data->weights.items, data->weights.count);
    gobo_view_data view;
    if (gobo_scene_view(scene, NULL, 1.5f, &view, NULL)) {
        check_floats(view.view, 16);
        check_floats(view.projection, 16);
    }
}

static void decode_images(gobo_scene *scene)
{
    const size_t most_pixels = 1 << 20; /* more only makes a run slow */
    for (uint32_t i = 0; i < scene->data.images.count; i++) {
        const gobo_image_data *image = &scene->data.images.items[i];
        size_t pixels = (size_t)image->width * image->height;
        gobo_image_job job = {i, pixels <= most_pixels ? calloc(gobo_image_decoded_size(image), 1)
                                                       : NULL};
        if (job.pixels)
            gobo_scene_decode_images(scene, &job, 1);
        free(job.pixels);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    void *copy = malloc(GOBO_MAX(size, 1));
    FUZZ_CHECK(copy);
    memcpy(copy, data, size);
    gobo_error error = {""};
    gobo_scene *scene = gltf_read("input.glb", copy, size, true, NULL, &error);
    if (!scene) {
        FUZZ_CHECK(!strncmp(error.message, "input.glb: ", 11));
        return 0;
    }
    for (uint32_t i = 0; i < scene->data.primitives.count; i++)
        check_primitive(&scene->data, &scene->data.primitives.items[i]);
    decode_images(scene);
    check_pose(scene, 0);
    gobo_scene_play(scene, "all", NULL);
    check_pose(scene, 1.7);
    check_pose(scene, 1e9);
    gobo_scene_release(scene);
    return 0;
}
