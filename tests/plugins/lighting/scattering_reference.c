#include "scattering_reference.h"

#include <math.h>

#define PI 3.14159265358979323846
#define STEPS 192
#define INNER_ANGLE 0.3f
#define OUTER_ANGLE 0.5f

static const char graph[] =
    "{'gobo': 1, 'scene_color': 'color', 'scene_depth': 'depth', 'output': 'glass.output',"
    " 'textures': {'color': {'format': 'rgba16f', 'meaning': 'color.scene'},"
    "              'depth': {'format': 'd32f', 'meaning': 'depth.screen'}},"
    " 'tasks': [{'name': 'shadows', 'type': 'shadow_map', 'params': {'size': 1024}},"
    "  {'name': 'scene', 'type': 'object_renderer', 'inputs': {'target': 'color', 'depth': "
    "'depth'},"
    "   'params': {'draw': 'opaque', 'method': 'forward'}},"
    "  {'name': 'air', 'type': 'volumetric_lighting', 'inputs': {'source': 'scene.output'}},"
    "  {'name': 'glass', 'type': 'object_renderer', 'params': {'draw': 'transparent'},"
    "   'inputs': {'target': 'air.output', 'depth': 'depth'}}]}";

/* ---- The scene ---- */

air_case air_plain(void)
{
    return (air_case){
        .width = 96,
        .height = 54,
        .boxes = {{{-10, -0.3, -10}, {10, 0, 10}}},
        .view = {.size = sizeof(gobo_view), .eye = {1, 1.7, 8}, .target = {0, 2.2, 0}, .fov = 0.9f},
        .scattering = 0.04,
        .extinction = {0.04, 0.06, 0.09},
        .anisotropy = 0.4,
        .max_distance = 20};
}

air_case air_under_beams(void)
{
    air_case setup = air_plain();
    setup.lights[0] = (air_light){GOBO_SCENE_DIRECTIONAL, 8, .direction = {0.5, -1, 0.3}};
    for (int i = 0; i < 4; i++)
        setup.boxes[1 + i] = (air_box){{4.5 * i - 9, 5, -10}, {4.5 * i - 6.5, 5.2, 9}};
    return setup;
}

air_case air_facing_a_wall(void)
{
    air_case setup = air_plain();
    setup.width = setup.height = 33;
    setup.boxes[0] = (air_box){0};
    setup.view = (gobo_view){.size = sizeof(gobo_view), .target = {0, 0, -1}, .fov = 0.3f};
    setup.lights[0] = (air_light){GOBO_SCENE_DIRECTIONAL, 8, .direction = {sqrt(3), 0, -1}};
    return setup;
}

void air_add_box(gobo_renderer *renderer, const air_box *box, const gobo_scene_material *material)
{
    gobo_scene *scene = gobo_renderer_scene(renderer);
    static const uint32_t indices[] = {0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4,
                                       2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6};
    float corners[8][3];
    for (int corner = 0; corner < 8; corner++)
        for (int axis = 0; axis < 3; axis++)
            corners[corner][axis] = (float)(corner >> axis & 1 ? box->high : box->low)[axis];
    gobo_scene_id paint = gobo_scene_add_material(scene, material, RIG_ERROR);
    RIG_OK(paint);
    gobo_scene_id mesh = gobo_scene_add_mesh(
        scene,
        GOBO_DESC(gobo_scene_primitive, .vertex_count = 8, .index_count = GOBO_COUNT(indices),
                  .material = paint, .positions = corners[0], .indices = indices),
        RIG_ERROR);
    RIG_OK(mesh && gobo_scene_add_node(scene, GOBO_DESC(gobo_scene_node, .mesh = mesh), RIG_ERROR));
}

static const char *light_name(char name[20], uint32_t index)
{
    snprintf(name, 20, "light %u", (unsigned)index);
    return name;
}

void air_place_light(gobo_renderer *renderer, const air_case *setup, uint32_t index)
{
    gobo_scene *scene = gobo_renderer_scene(renderer);
    const air_light *light = &setup->lights[index];
    double ahead[3];
    for (int axis = 0; axis < 3; axis++)
        ahead[axis] =
            light->position[axis] + (light->type == GOBO_SCENE_POINT ? 1 : light->direction[axis]);
    gobo_scene_transform pose = gobo_scene_look_at(light->position, ahead);
    char name[20];
    RIG_OK(gobo_scene_set_transform(
        scene, gobo_scene_find(scene, GOBO_SCENE_NODE, light_name(name, index)), &pose, RIG_ERROR));
}

static bool has_box(const air_case *setup, uint32_t index)
{
    return index < AIR_MOST_BOXES && setup->boxes[index].low[0] < setup->boxes[index].high[0];
}

static bool has_light(const air_case *setup, uint32_t index)
{
    return index < AIR_MOST_LIGHTS && setup->lights[index].intensity > 0;
}

gobo_renderer *air_start(const air_case *setup, const char *method)
{
    gobo_renderer *renderer = rig_start(graph, setup->width, setup->height);
    gobo_scene *scene = gobo_scene_create(RIG_ERROR);
    RIG_OK(scene);
    gobo_renderer_set_scene(renderer, scene);
    gobo_scene_release(scene);
    for (uint32_t i = 0; has_box(setup, i); i++)
        air_add_box(
            renderer, &setup->boxes[i],
            GOBO_DESC(gobo_scene_material, .flags = GOBO_SCENE_UNLIT, .base_color = {0, 0, 0, 1}));
    for (uint32_t i = 0; has_light(setup, i); i++) {
        const air_light *light = &setup->lights[i];
        gobo_scene_id id =
            gobo_scene_add_light(scene,
                                 GOBO_DESC(gobo_scene_light, .type = light->type,
                                           .intensity = light->intensity, .range = light->range,
                                           .inner_angle = INNER_ANGLE, .outer_angle = OUTER_ANGLE),
                                 RIG_ERROR);
        char name[20];
        RIG_OK(id &&
               gobo_scene_add_node(
                   scene, GOBO_DESC(gobo_scene_node, .name = light_name(name, i), .light = id),
                   RIG_ERROR));
        air_place_light(renderer, setup, i);
    }
    RIG_OK(gobo_renderer_set_view(renderer, &setup->view, RIG_ERROR));
    rig_set("air.method=%s", method);
    rig_set("air.scattering=%g", setup->scattering);
    rig_set("air.extinction=%g,%g,%g", setup->extinction[0], setup->extinction[1],
            setup->extinction[2]);
    rig_set("air.anisotropy=%g", setup->anisotropy);
    rig_set("air.max_distance=%g", setup->max_distance);
    rig_set("air.ambient=%g", setup->ambient);
    rig_set("air.height_falloff=%g", setup->height_falloff);
    return renderer;
}

/* ---- The integral ---- */

static double dot(const double a[3], const double b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* Returns the length that it had. */
static double normalize(double v[3])
{
    double length = sqrt(dot(v, v));
    for (int axis = 0; axis < 3; axis++)
        v[axis] /= length;
    return length;
}

void air_ray(const air_case *setup, uint32_t x, uint32_t y, double origin[3], double direction[3])
{
    const gobo_view *view = &setup->view;
    double ahead[3] = {view->target[0] - view->eye[0], view->target[1] - view->eye[1],
                       view->target[2] - view->eye[2]};
    normalize(ahead);
    double right[3] = {-ahead[2], 0, ahead[0]};
    normalize(right);
    double up[3] = {-right[2] * ahead[1], right[2] * ahead[0] - right[0] * ahead[2],
                    right[0] * ahead[1]};
    double u = (2.0 * x + 1 - setup->width) / setup->height,
           v = (setup->height - 2.0 * y - 1) / setup->height;
    for (int axis = 0; axis < 3; axis++) {
        double aside = u * right[axis] + v * up[axis];
        origin[axis] = view->eye[axis] + aside * view->half_height;
        direction[axis] = ahead[axis] + (view->half_height > 0 ? 0 : aside * tan(view->fov / 2.0));
    }
    normalize(direction);
}

static double first_hit(const air_case *setup, const double origin[3], const double direction[3])
{
    double nearest = HUGE_VAL;
    for (uint32_t i = 0; has_box(setup, i); i++) {
        double enter = 0, leave = HUGE_VAL;
        for (int axis = 0; axis < 3; axis++) {
            double rate = fabs(direction[axis]) < 1e-12 ? 1e12 : 1 / direction[axis];
            double a = (setup->boxes[i].low[axis] - origin[axis]) * rate,
                   b = (setup->boxes[i].high[axis] - origin[axis]) * rate;
            double first = a < b ? a : b, last = a < b ? b : a;
            enter = first > enter ? first : enter;
            leave = last < leave ? last : leave;
        }
        nearest = enter < leave && enter < nearest ? enter : nearest;
    }
    return nearest;
}

/* Illuminance as KHR_lights_punctual has it, times the phase, where nothing is in the way. */
static double light_at(const air_case *setup, const air_light *light, const double point[3],
                       const double ray[3])
{
    bool is_sun = light->type == GOBO_SCENE_DIRECTIONAL;
    double toward[3], power = light->intensity, g = setup->anisotropy;
    for (int axis = 0; axis < 3; axis++)
        toward[axis] = is_sun ? -light->direction[axis] : light->position[axis] - point[axis];
    double distance = normalize(toward);
    if (light->range > 0 && distance > light->range)
        return 0;
    if (!is_sun)
        power *=
            (light->range > 0 ? 1 - pow(distance / light->range, 4) : 1) / (distance * distance);
    if (light->type == GOBO_SCENE_SPOT) {
        double cosine =
            -dot(toward, light->direction) / sqrt(dot(light->direction, light->direction));
        double cone = fmin(
            fmax((cosine - cosf(OUTER_ANGLE)) / (cosf(INNER_ANGLE) - cosf(OUTER_ANGLE)), 0), 1);
        power *= cone * cone;
    }
    if (first_hit(setup, point, toward) < (is_sun ? HUGE_VAL : distance))
        return 0;
    double spread = 1 + g * g - 2 * g * dot(ray, toward);
    return power * (1 - g * g) / (4 * PI * spread * sqrt(spread));
}

void air_solve(const air_case *setup, uint32_t x, uint32_t y, double rgb[3])
{
    double origin[3], ray[3], mass = 0;
    air_ray(setup, x, y, origin, ray);
    double step = fmin(first_hit(setup, origin, ray), setup->max_distance) / STEPS;
    rgb[0] = rgb[1] = rgb[2] = 0;
    for (int i = 0; i < STEPS; i++) {
        double along = (i + 0.5) * step, light = setup->ambient;
        double point[3] = {origin[0] + ray[0] * along, origin[1] + ray[1] * along,
                           origin[2] + ray[2] * along};
        for (uint32_t index = 0; has_light(setup, index); index++)
            light += light_at(setup, &setup->lights[index], point, ray);
        double air = step * exp(-setup->height_falloff * fmax(point[1], 0));
        for (int channel = 0; light > 0 && channel < 3; channel++)
            rgb[channel] += setup->scattering * air * light *
                            exp(-setup->extinction[channel] * (mass + air / 2));
        mass += air;
    }
}

double air_error(const air_case *setup)
{
    double wrong = 0, total = 0;
    for (uint32_t y = 0; y < setup->height; y++) {
        for (uint32_t x = 0; x < setup->width; x++) {
            double exact[3];
            air_solve(setup, x, y, exact);
            for (int channel = 0; channel < 3; channel++) {
                wrong += fabs(rig_pixel(x, y)[channel] - exact[channel]);
                total += exact[channel];
            }
        }
    }
    return wrong / total;
}
