#include "stage.h"

static gobo_renderer *renderer;

void picture_set(picture *p, uint32_t x, uint32_t y, float red, float green, float blue)
{
    memcpy(p->pixels[y * p->width + x], (float[]){red, green, blue, 1}, sizeof *p->pixels);
}

void picture_fill(picture *p, uint32_t width, uint32_t height, float grey)
{
    REQUIRE(width * height <= STAGE_MOST_PIXELS);
    p->width = width;
    p->height = height;
    for (uint32_t i = 0; i < width * height; i++)
        picture_set(p, i, 0, grey, grey, grey);
}

void picture_grab(picture *p, uint32_t width, uint32_t height)
{
    picture_fill(p, width, height, 0);
    memcpy(p->pixels, rig_pixel(0, 0), sizeof *p->pixels * width * height);
}

static double difference(const picture *p, uint32_t index)
{
    double apart = fabs((double)rig_pixel(0, 0)[index] - p->pixels[index / 4][index % 4]);
    return isnan(apart) ? INFINITY : apart;
}

double picture_worst_difference(const picture *p)
{
    double worst = 0;
    for (uint32_t i = 0; i < 4 * p->width * p->height; i++)
        worst = fmax(worst, difference(p, i));
    return worst;
}

double picture_mean_difference(const picture *p)
{
    double sum = 0;
    for (uint32_t i = 0; i < 4 * p->width * p->height; i++)
        sum += difference(p, i);
    return sum / (3.0 * p->width * p->height);
}

moments stage_moments(uint32_t width, uint32_t height, double background)
{
    moments m = {0};
    for (uint32_t y = 0; y < height; y++) {
        for (uint32_t x = 0; x < width; x++) {
            double light = rig_pixel(x, y)[0] - background, place[] = {x + 0.5, y + 0.5};
            m.sum += light;
            for (int axis = 0; axis < 2; axis++) {
                m.mean[axis] += light * place[axis];
                m.variance[axis] += light * place[axis] * place[axis];
            }
        }
    }
    for (int axis = 0; axis < 2; axis++) {
        m.mean[axis] /= m.sum;
        m.variance[axis] = m.variance[axis] / m.sum - m.mean[axis] * m.mean[axis];
    }
    return m;
}

void stage_replace_picture(const picture *p)
{
    rig_input("picture", p->width, p->height, p->pixels[0]);
}

void stage_picture(const char *type, const picture *p)
{
    char graph[256];
    snprintf(graph, sizeof graph,
             "{'gobo': 1, 'output': 'fx.output',"
             " 'tasks': [{'name': 'fx', 'type': '%s', 'inputs': {'source': 'picture'}}]}",
             type);
    renderer = rig_start(graph, p->width, p->height);
    stage_replace_picture(p);
}

void stage_look(const double eye[3], const double target[3])
{
    gobo_view view = {.size = sizeof view,
                      .flags = GOBO_VIEW_EYE | GOBO_VIEW_TARGET,
                      .fov = (float)(2 * atan(0.5))};
    memcpy(view.eye, eye, sizeof view.eye);
    memcpy(view.target, target, sizeof view.target);
    RIG_OK(gobo_renderer_set_view(renderer, &view, RIG_ERROR));
}

gobo_renderer *stage_scene(const char *type, uint32_t width, uint32_t height)
{
    char graph[1024];
    snprintf(graph, sizeof graph,
             "{'gobo': 1, 'scene_color': 'color', 'scene_depth': 'depth', 'output': 'fx.output',"
             " 'textures': {'color': {'format': 'rgba16f', 'meaning': 'color.scene',"
             "                        'clear': [0, 0, 0, 1]},"
             "              'depth': {'format': 'd32f'}},"
             " 'tasks': [{'name': 'scene', 'type': 'object_renderer',"
             "            'inputs': {'target': 'color', 'depth': 'depth'}},"
             "           {'name': 'fx', 'type': '%s', 'inputs': {'source': 'scene.output'}}]}",
             type);
    renderer = rig_start(graph, width, height);
    gobo_scene *scene = gobo_scene_create(RIG_ERROR);
    RIG_OK(scene);
    gobo_renderer_set_scene(renderer, scene);
    gobo_scene_release(scene);
    stage_look(POINT(0, 0, 0), POINT(0, 0, -1));
    return renderer;
}

gobo_renderer *stage_renderer(void)
{
    return renderer;
}

gobo_scene *stage_current_scene(void)
{
    return gobo_renderer_scene(renderer);
}

gobo_scene_id stage_quad(const float centre[3], const float u[3], const float v[3],
                         gobo_scene_material material)
{
    static const uint32_t indices[] = {0, 1, 3, 0, 3, 2};
    float positions[4][3], normals[4][3];
    float facing[] = {u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2],
                      u[0] * v[1] - u[1] * v[0]};
    float area = hypotf(hypotf(facing[0], facing[1]), facing[2]);
    for (int corner = 0; corner < 4; corner++) {
        for (int i = 0; i < 3; i++) {
            positions[corner][i] =
                centre[i] + (corner & 1 ? u[i] : -u[i]) + (corner & 2 ? v[i] : -v[i]);
            normals[corner][i] = facing[i] / area;
        }
    }

    gobo_scene *scene = stage_current_scene();
    material.size = sizeof material;
    gobo_scene_primitive quad = {.size = sizeof quad,
                                 .vertex_count = 4,
                                 .index_count = 6,
                                 .positions = positions[0],
                                 .normals = normals[0],
                                 .indices = indices,
                                 .material = gobo_scene_add_material(scene, &material, RIG_ERROR)};
    RIG_OK(quad.material);
    gobo_scene_node node = {.size = sizeof node,
                            .mesh = gobo_scene_add_mesh(scene, &quad, RIG_ERROR)};
    RIG_OK(node.mesh);
    gobo_scene_id id = gobo_scene_add_node(scene, &node, RIG_ERROR);
    RIG_OK(id);
    return id;
}

gobo_scene_id stage_card(float x, float y, float z, float half_width, float half_height, float grey)
{
    return stage_quad(XYZ(x, y, z), XYZ(half_width, 0, 0), XYZ(0, half_height, 0),
                      (gobo_scene_material){.base_color = {0, 0, 0, 1},
                                            .roughness = 1,
                                            .emissive = {grey, grey, grey}});
}

void stage_move(gobo_scene_id node, double x, double y, double turn_about_z)
{
    gobo_scene_transform place = {
        .translation = {x, y, 0},
        .rotation = {0, 0, (float)sin(turn_about_z / 2), (float)cos(turn_about_z / 2)}};
    RIG_OK(gobo_scene_set_transform(stage_current_scene(), node, &place, RIG_ERROR));
}

double to_srgb(double linear)
{
    return linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055;
}

double from_srgb(double encoded)
{
    return encoded <= 0.04045 ? encoded / 12.92 : pow((encoded + 0.055) / 1.055, 2.4);
}
