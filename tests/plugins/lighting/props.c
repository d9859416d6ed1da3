#include "props.h"

#include <math.h>

set set_start_with(const char *graph, uint32_t size)
{
    set s = {rig_start(graph, size, size), gobo_scene_create(RIG_ERROR)};
    RIG_OK(s.scene);
    gobo_renderer_set_scene(s.renderer, s.scene);
    gobo_scene_release(s.scene);
    set_look_from(s, (vector){0, 0, 10}, 0);
    return s;
}

set set_start(uint32_t size, uint32_t samples)
{
    char graph[1024];
    snprintf(graph, sizeof graph,
             "{'gobo': 1, 'scene_color': 'color', 'scene_depth': 'depth', 'textures': {"
             "  'color': {'format': 'rgba16f', 'samples': %u},"
             "  'depth': {'format': 'd32f', 'samples': %u}}, 'tasks': ["
             "{'name': 'environment', 'type': 'environment'},"
             "{'name': 'scene', 'type': 'object_renderer', 'inputs': {'depth': 'depth'},"
             "  'params': {'draw': 'opaque'}},"
             "{'name': 'sky', 'type': 'sky', 'inputs': {'target': 'scene.output'}},"
             "{'name': 'transparent', 'type': 'object_renderer', 'params': {'draw': 'transparent'},"
             "  'inputs': {'target': 'sky.output', 'depth': 'depth'}}],"
             "'output': 'transparent.output'}",
             samples, samples);
    return set_start_with(graph, size);
}

void set_look_from(set s, vector eye, double fov)
{
    gobo_view view = {.size = sizeof view,
                      .flags = GOBO_VIEW_EYE | GOBO_VIEW_TARGET,
                      .eye = {eye.x, eye.y, eye.z},
                      .fov = (float)fov,
                      .half_height = fov > 0 ? 0.0f : 1.0f};
    RIG_OK(gobo_renderer_set_view(s.renderer, &view, RIG_ERROR));
}

gobo_scene_material plain_material(float grey, float metallic, float roughness)
{
    return (gobo_scene_material){.size = sizeof(gobo_scene_material),
                                 .flags = GOBO_SCENE_EXACT,
                                 .base_color = {grey, grey, grey, 1},
                                 .metallic = metallic,
                                 .roughness = roughness,
                                 .alpha_cutoff = 0.5f,
                                 .ior = 1.5f,
                                 .specular = 1,
                                 .specular_color = {1, 1, 1},
                                 .attenuation_color = {1, 1, 1}};
}

gobo_scene_material unlit_material(float red, float green, float blue, float alpha)
{
    return (gobo_scene_material){.size = sizeof(gobo_scene_material),
                                 .flags = GOBO_SCENE_UNLIT,
                                 .base_color = {red, green, blue, alpha},
                                 .alpha_mode = alpha < 1 ? GOBO_SCENE_BLEND : GOBO_SCENE_OPAQUE};
}

static gobo_scene_id add_object(set s, gobo_scene_primitive primitive,
                                const gobo_scene_material *material, vector centre, float scale)
{
    primitive.size = sizeof primitive;
    RIG_OK(primitive.material = gobo_scene_add_material(s.scene, material, RIG_ERROR));
    gobo_scene_node node = {.size = sizeof node,
                            .transform = {.translation = {centre.x, centre.y, centre.z},
                                          .scale = {scale, scale, scale}}};
    RIG_OK(node.mesh = gobo_scene_add_mesh(s.scene, &primitive, RIG_ERROR));
    gobo_scene_id id = gobo_scene_add_node(s.scene, &node, RIG_ERROR);
    RIG_OK(id);
    return id;
}

gobo_scene_id set_add_square(set s, const gobo_scene_material *material, vector centre, float half)
{
    gobo_scene_primitive square = {.vertex_count = 4,
                                   .index_count = 6,
                                   .positions =
                                       (const float[]){-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0},
                                   .normals = (const float[]){0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1},
                                   .uvs = {(const float[]){0, 1, 1, 1, 1, 0, 0, 0}},
                                   .indices = (const uint32_t[]){0, 1, 2, 0, 2, 3}};
    return add_object(s, square, material, centre, half);
}

/* As scene_environment lays directions out. */
static vector direction_at(double u, double v)
{
    double bearing = (u - 0.5) * 2 * PI;
    return (vector){sin(v * PI) * cos(bearing), cos(v * PI), sin(v * PI) * sin(bearing)};
}

gobo_scene_id set_add_sphere(set s, const gobo_scene_material *material, vector centre,
                             float radius)
{
    enum {
        ROWS = 24,
        COLUMNS = 48,
        VERTICES = (ROWS + 1) * COLUMNS
    };
    float points[VERTICES][3];
    uint32_t indices[ROWS * COLUMNS][6];
    for (uint32_t i = 0; i < VERTICES; i++) {
        uint32_t row = i / COLUMNS, next = row * COLUMNS + (i + 1) % COLUMNS;
        vector d = direction_at((double)(i % COLUMNS) / COLUMNS, (double)row / ROWS);
        memcpy(points[i], (float[]){(float)d.x, (float)d.y, (float)d.z}, sizeof *points);
        if (row < ROWS)
            memcpy(indices[i],
                   (uint32_t[]){i, next, i + COLUMNS, next, next + COLUMNS, i + COLUMNS},
                   sizeof *indices);
    }
    gobo_scene_primitive sphere = {.vertex_count = VERTICES,
                                   .index_count = ROWS * COLUMNS * 6,
                                   .positions = points[0],
                                   .normals = points[0],
                                   .indices = indices[0]};
    return add_object(s, sphere, material, centre, radius);
}

gobo_scene_id set_add_light(set s, gobo_scene_light light, vector position, vector target)
{
    light.size = sizeof light;
    gobo_scene_node node = {.size = sizeof node,
                            .transform =
                                gobo_scene_look_at((double[]){position.x, position.y, position.z},
                                                   (double[]){target.x, target.y, target.z})};
    RIG_OK(node.light = gobo_scene_add_light(s.scene, &light, RIG_ERROR));
    gobo_scene_id id = gobo_scene_add_node(s.scene, &node, RIG_ERROR);
    RIG_OK(id);
    return id;
}

gobo_scene_id set_add_texture(set s, uint32_t width, uint32_t height, const uint8_t *rgba)
{
    gobo_image image = {width, height, GOBO_IMAGE_RGBA8, .pixels = (void *)rgba};
    gobo_scene_texture texture = {
        .size = sizeof texture, .wrap_u = GOBO_SCENE_CLAMP, .wrap_v = GOBO_SCENE_CLAMP};
    RIG_OK(texture.image = gobo_scene_add_image(s.scene, &image, RIG_ERROR));
    gobo_scene_id id = gobo_scene_add_texture(s.scene, &texture, RIG_ERROR);
    RIG_OK(id);
    return id;
}

void set_environment(set s, uint32_t width, double (*radiance)(vector direction))
{
    uint32_t height = width / 2;
    float(*pixels)[4] = malloc(sizeof *pixels * width * height);
    REQUIRE(pixels);
    for (uint32_t y = 0; y < height; y++) {
        for (uint32_t x = 0; x < width; x++) {
            float grey = (float)radiance(direction_at((x + 0.5) / width, (y + 0.5) / height));
            memcpy(pixels[y * width + x], (float[]){grey, grey, grey, 1}, sizeof *pixels);
        }
    }
    gobo_image image = {width, height, GOBO_IMAGE_RGBA32F, .pixels = pixels};
    bool taken =
        gobo_renderer_set_environment(s.renderer, GOBO_ENVIRONMENT_IMAGE, &image, RIG_ERROR);
    free(pixels);
    RIG_OK(taken);
}

uint32_t set_count_passes(set s, const char *part)
{
    uint32_t count = 0;
    gobo_pass_stats pass = {.size = sizeof pass};
    for (uint32_t i = 0; gobo_renderer_pass_stats(s.renderer, i, &pass); i++)
        count += !pass.culled && (strstr(pass.name, part) || strstr(pass.task, part));
    return count;
}
