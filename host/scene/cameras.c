/* A scene's cameras, and finding the node to look from. */
#include "scene/maths.h"

#include "base/text.h"

bool gobo_scene_check_lens(const gobo_scene_camera *lens, gobo_error *error)
{
    const float narrowest = 1e-7f;
    if (lens->fov != 0 && !(lens->fov >= narrowest && lens->fov < (float)GOBO_PI))
        return gobo_error_as(error, BAD_VALUE,
                             "a field of view must be between 0 and 180 degrees, not %g",
                             lens->fov * 180 / GOBO_PI);
    const float lengths[] = {lens->half_height, lens->near_plane, lens->far_plane};
    for (int i = 0; i < 3; i++)
        if (lengths[i] != 0 &&
            !(lengths[i] >= 1 / GOBO_COORDINATE_LIMIT && lengths[i] <= GOBO_COORDINATE_LIMIT))
            return gobo_error_as(error, BAD_VALUE,
                                 "a camera's height and planes must be 0, or from 1e-18 "
                                 "to 1e18, and one is %g",
                                 lengths[i]);
    if (lens->far_plane > 0 && lens->far_plane <= lens->near_plane)
        return gobo_error_as(error, BAD_VALUE,
                             "the far plane, %g, must lie beyond the near plane, %g",
                             lens->far_plane, lens->near_plane);
    return true;
}

static bool read_camera(gobo_scene *scene, const gobo_scene_camera *theirs, const char *old_name,
                        gobo_scene_camera *own, gobo_error *error)
{
    if (!gobo_scene_read_struct(own, sizeof *own, theirs, "gobo_scene_camera", error))
        return false;
    if (own->far_plane > GOBO_COORDINATE_LIMIT)
        own->far_plane = 0;
    return gobo_scene_check_lens(own, error) &&
           gobo_scene_keep_name(scene, &own->name, old_name, error);
}

gobo_scene_id gobo_scene_add_camera(gobo_scene *scene, const gobo_scene_camera *camera,
                                    gobo_error *error)
{
    gobo_scene_camera own;
    if (!read_camera(scene, camera, NULL, &own, error))
        return 0;
    if (!GOBO_PUSH(scene->cameras, own))
        return gobo_error_memory(error);
    return gobo_scene_make_id(scene, GOBO_SCENE_CAMERA, scene->cameras.count - 1);
}

bool gobo_scene_set_camera(gobo_scene *scene, gobo_scene_id id, const gobo_scene_camera *camera,
                           gobo_error *error)
{
    uint32_t index;
    gobo_scene_camera own;
    if (!gobo_scene_resolve(scene, id, GOBO_SCENE_CAMERA, false, &index, error) ||
        !read_camera(scene, camera, scene->cameras.items[index].name, &own, error))
        return false;
    scene->cameras.items[index] = own;
    return true;
}

static const gobo_node *camera_node(const gobo_scene *scene, uint32_t position)
{
    return &scene->nodes.items[scene->camera_nodes.items[position]];
}

/* The first node with the lowest camera from `least` up, or NULL. */
static const gobo_node *carrier_from(const gobo_scene *scene, uint32_t least)
{
    const gobo_node *best = NULL;
    for (uint32_t i = 0; i < scene->camera_nodes.count; i++) {
        const gobo_node *node = camera_node(scene, i);
        if (node->camera >= least && (!best || node->camera < best->camera))
            best = node;
    }
    return best;
}

static const char *name_of_camera(const gobo_scene *scene, uint32_t index)
{
    const char *name = scene->cameras.items[index].name;
    return name ? name : "";
}

static const char *name_of_node(const gobo_scene *scene, uint32_t position)
{
    const char *name = camera_node(scene, position)->name;
    return name ? name : "";
}

static const char *any_name_of_camera(const gobo_scene *scene, uint32_t index)
{
    const char *own = name_of_camera(scene, index);
    return *own ? own : gobo_scene_camera_label(scene, index);
}

bool gobo_scene_find_camera(const gobo_scene *scene, const char *wanted, const gobo_node **node,
                            gobo_error *error)
{
    *node = NULL;
    if (!scene)
        return !wanted || gobo_error_as(error, UNKNOWN_NAME,
                                        "there is no camera '%s' without a scene", wanted);
    if (!wanted) {
        *node = carrier_from(scene, 0);
        return true;
    }
    /* Exporters often name only the node as the artist did. */
    uint32_t position =
        gobo_scene_choose(scene, "node", wanted, scene->camera_nodes.count, name_of_node, NULL);
    if (position != GOBO_NO_INDEX && gobo_text_equal(name_of_node(scene, position), wanted)) {
        *node = camera_node(scene, position);
        return true;
    }
    uint32_t camera =
        gobo_scene_choose(scene, "camera", wanted, scene->cameras.count, any_name_of_camera, error);
    if (camera == GOBO_NO_INDEX)
        return false;
    *node = carrier_from(scene, camera);
    return (*node && (*node)->camera == camera) ||
           gobo_error_as(error, UNKNOWN_NAME, "camera '%s' is on no node of the scene", wanted);
}

const char *gobo_scene_camera_name(const gobo_scene *scene, uint32_t index)
{
    uint32_t position = index / 2;
    if (!scene || position >= scene->camera_nodes.count)
        return NULL;
    uint32_t camera = camera_node(scene, position)->camera;
    return index % 2 && camera != GOBO_NO_INDEX ? name_of_camera(scene, camera)
                                                : name_of_node(scene, position);
}

const char *gobo_scene_camera_label(const gobo_scene *scene, uint32_t index)
{
    if (!scene || index >= scene->cameras.count)
        return NULL;
    const gobo_node *node = carrier_from(scene, index);
    bool named = node && node->camera == index && node->name && *node->name;
    return named ? node->name : name_of_camera(scene, index);
}
