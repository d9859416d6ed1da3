/* Lights, and the sun among them. */
#include "scene/maths.h"

#define RIGHT_ANGLE ((float)(GOBO_PI / 2))

static bool read_light(gobo_scene *scene, const gobo_scene_light *theirs, const char *old_name,
                       gobo_scene_light *own, gobo_error *error)
{
    if (!gobo_scene_read_struct(own, sizeof *own, theirs, "gobo_scene_light", error))
        return false;
    if (own->type > GOBO_SCENE_SPOT)
        return gobo_error_as(error, BAD_VALUE, "%u is not a type of light", own->type);
    const float numbers[] = {own->color[0], own->color[1],    own->color[2],   own->intensity,
                             own->range,    own->inner_angle, own->outer_angle};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        if (!(numbers[i] >= 0 && numbers[i] <= GOBO_COORDINATE_LIMIT))
            return gobo_error_as(error, BAD_VALUE,
                                 "a light's numbers must be from 0 to 1e18, and one is %g",
                                 numbers[i]);
    if (gobo_floats_are_zero(own->color, 3))
        own->color[0] = own->color[1] = own->color[2] = 1;
    own->outer_angle =
        own->outer_angle > 0 ? fminf(own->outer_angle, RIGHT_ANGLE) : RIGHT_ANGLE / 2;
    own->inner_angle = fminf(own->inner_angle, own->outer_angle);
    return gobo_scene_keep_name(scene, &own->name, old_name, error);
}

void gobo_light_keep_black(gobo_scene_light *light)
{
    if (gobo_floats_are_zero(light->color, 3))
        light->color[0] = FLT_MIN;
}

gobo_scene_id gobo_scene_add_light(gobo_scene *scene, const gobo_scene_light *light,
                                   gobo_error *error)
{
    gobo_lamp added = {.first_carrier = GOBO_NO_INDEX};
    if (!read_light(scene, light, NULL, &added.values, error))
        return 0;
    if (!GOBO_PUSH(scene->lamps, added))
        return gobo_error_memory(error);
    return gobo_scene_make_id(scene, GOBO_SCENE_LIGHT, scene->lamps.count - 1);
}

bool gobo_scene_set_light(gobo_scene *scene, gobo_scene_id id, const gobo_scene_light *light,
                          gobo_error *error)
{
    uint32_t index;
    if (!gobo_scene_resolve(scene, id, GOBO_SCENE_LIGHT, false, &index, error))
        return false;
    gobo_lamp *own = &scene->lamps.items[index];
    gobo_scene_light values;
    if (!read_light(scene, light, own->values.name, &values, error))
        return false;
    scene->restructured |= values.type != own->values.type;
    own->values = values;
    gobo_scene_mark_carriers(scene, GOBO_CARRIES_LIGHT, own->first_carrier);
    return true;
}

bool gobo_scene_get_light(const gobo_scene *scene, gobo_scene_id id, gobo_scene_light *light,
                          gobo_error *error)
{
    uint32_t index;
    gobo_scene_light unused;
    if (!gobo_scene_resolve(scene, id, GOBO_SCENE_LIGHT, false, &index, error) ||
        !gobo_scene_read_struct(&unused, sizeof unused, light, "gobo_scene_light", error))
        return false;
    gobo_struct_write(light, &scene->lamps.items[index].values, sizeof unused);
    return true;
}

/* The sun stops just short of the poles, where its azimuth would flip. */
static double limit_elevation(double elevation)
{
    const double highest = 1.55;
    return fmax(-highest, fmin(elevation, highest));
}

static void aim_sun(gobo_scene *scene, double direction[3])
{
    if (scene->sun_azimuth != 0 || scene->sun_elevation != 0) {
        double azimuth = atan2(direction[0], direction[2]) + scene->sun_azimuth;
        double own = atan2(-direction[1], hypot(direction[0], direction[2]));
        double elevation = limit_elevation(own + scene->sun_elevation);
        direction[0] = sin(azimuth) * cos(elevation);
        direction[1] = -sin(elevation);
        direction[2] = cos(azimuth) * cos(elevation);
    }
    gobo_narrow(direction, scene->data.sun_direction);
}

void gobo_scene_turn_sun(gobo_scene *scene, float azimuth, float elevation)
{
    if (!scene || !isfinite(azimuth) || !isfinite(elevation))
        return;
    const gobo_scene_data *data = gobo_scene_update(scene, NULL);
    if (!data)
        return;
    /* The stored elevation is clamped too, so that a drag past a pole has nothing to undo. */
    double now = asin(fmax(-1, fmin(-data->sun_direction[1], 1)));
    scene->sun_elevation += (float)(limit_elevation(now + elevation) - limit_elevation(now));
    scene->sun_azimuth = (float)fmod((double)scene->sun_azimuth + azimuth, 2 * GOBO_PI);
    scene->touched = true;
    if (data->sun != GOBO_NO_INDEX)
        gobo_scene_mark_node(scene, data->lights.items[data->sun].node);
}

void gobo_scene_suggest_sun(gobo_scene *scene, const float direction[3])
{
    for (int i = 0; i < 3; i++) {
        scene->touched |= scene->suggested_sun[i] != direction[i];
        scene->suggested_sun[i] = direction[i];
    }
}

void gobo_scene_lend_sun(gobo_scene *scene)
{
    /* The default sun is high, behind the default view and to its left. */
    const float usual[3] = {0.45f, -1, -0.25f};
    double direction[3];
    gobo_widen(scene->suggested_sun[1] < 0 ? scene->suggested_sun : usual, direction);
    gobo_normalize(direction);
    aim_sun(scene, direction);
}

void gobo_scene_place_light(gobo_scene *scene, const gobo_node *node)
{
    const gobo_scene_light *lamp = &scene->lamps.items[node->carries[GOBO_CARRIES_LIGHT]].values;
    gobo_light_data *light = &scene->data.lights.items[node->light_slot];
    gobo_affine world = gobo_pose_narrow(&node->world, scene->data.origin);
    double direction[3];
    for (int i = 0; i < 3; i++) {
        direction[i] = -node->world.row[i][2];
        light->position[i] = world.row[i][3];
        light->color[i] = lamp->color[i];
    }
    if (!gobo_normalize(direction))
        gobo_widen((float[]){0, 0, -1}, direction);
    if (node->light_slot == scene->data.sun)
        aim_sun(scene, direction);
    gobo_narrow(direction, light->direction);
    bool lost = !gobo_floats_within(light->position, 3, GOBO_COORDINATE_LIMIT);
    if (lost)
        gobo_narrow((double[]){0, 0, 0}, light->position);
    light->flags = node->invisible || lost ? GOBO_INSTANCE_HIDDEN : 0;
    light->type = lamp->type;
    light->intensity = lamp->intensity;
    light->range = lamp->range;
    light->inner_angle = lamp->inner_angle;
    light->outer_angle = lamp->outer_angle;
    light->name = lamp->name ? lamp->name : node->name ? node->name : "";
}
