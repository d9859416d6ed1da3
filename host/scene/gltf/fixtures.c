/* Lights and cameras. All are read, so each has the same index in the scene as in the file. */
#include "scene/gltf/reader.h"

#include "scene/maths.h"

static void read_light(const gltf_at *at)
{
    static const char *const types[] = {"directional", "point", "spot", NULL};
    gltf_at spot = gltf_object(at, "spot");
    gltf_require(at, "type");
    gobo_scene_light light = {.size = sizeof light, .color = {1, 1, 1}};
    light.type = gltf_choice(at, "type", types);
    light.name = gltf_string(at, "name");
    light.intensity = gltf_float(at, "intensity", 1);
    light.range = gltf_float(at, "range", 0);
    light.inner_angle = gltf_float(&spot, "innerConeAngle", 0);
    light.outer_angle = gltf_float(&spot, "outerConeAngle", 0);
    gltf_floats(at, "color", light.color, 3);
    gobo_light_keep_black(&light);
    if (light.range > GOBO_COORDINATE_LIMIT)
        light.range = 0;
    gobo_error error;
    if (!gobo_scene_add_light(at->reader->scene, &light, &error))
        gltf_report_error(at, NULL, &error);
}

void gltf_read_lights(gltf_reader *reader)
{
    gltf_at holder, lights = gltf_extension(&reader->root, "KHR_lights_punctual", &holder);
    for (uint32_t i = 0; i < gltf_count(&lights, "lights"); i++) {
        gltf_at light = gltf_item(&lights, "lights", i);
        read_light(&light);
    }
}

static void read_camera(const gltf_at *at)
{
    static const char *const types[] = {"perspective", "orthographic", NULL};
    gltf_require(at, "type");
    bool orthographic = gltf_choice(at, "type", types);
    gltf_at lens = gltf_object(at, types[orthographic]);
    gltf_require(&lens, NULL);
    gltf_require(&lens, orthographic ? "ymag" : "yfov");
    gobo_scene_camera camera = {.size = sizeof camera, .name = gltf_string(at, "name")};
    camera.near_plane = gltf_float(&lens, "znear", 0);
    camera.far_plane = gltf_float(&lens, "zfar", 0);
    if (!orthographic) {
        camera.fov = gltf_float(&lens, "yfov", 0);
    } else {
        const float next_to_nothing = 1e-5f;
        camera.half_height = fabsf(gltf_float(&lens, "ymag", 1));
        if (camera.half_height == 0)
            gltf_report(&lens, "ymag", "must not be zero");
        if (camera.near_plane == 0)
            camera.near_plane = fminf(camera.half_height, camera.far_plane) * next_to_nothing;
    }
    gobo_error error;
    if (!gobo_scene_add_camera(at->reader->scene, &camera, &error))
        gltf_report_error(&lens, NULL, &error);
}

void gltf_read_cameras(gltf_reader *reader)
{
    for (uint32_t i = 0; i < gltf_count(&reader->root, "cameras"); i++) {
        gltf_at camera = gltf_item(&reader->root, "cameras", i);
        read_camera(&camera);
    }
}
