/* Follows a scene's changes, and brings the GPU's copy up to date in each frame. */
#include "vulkan/scene/store.h"

#include "deform.comp.h"
#include "move.comp.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

_Static_assert((int)GOBO_SKY_NONE == (int)GOBO_ENVIRONMENT_NONE &&
                   (int)GOBO_SKY_IMAGE == (int)GOBO_ENVIRONMENT_IMAGE,
               "");

/* Small scenes share one shape, so that adding a node seldom needs a new build. */
enum {
    LEAST_CAPACITY = 512,
    LEAST_TRIANGLES = 1 << 14,
};

static const gobo_scene_data no_scene = {.structure = 1,
                                         .version = 1,
                                         .bounds = {{1, 1, 1}},
                                         .sun = GOBO_NO_INDEX,
                                         .sun_direction = {0.3f, -0.866f, -0.4f}};

static bool make_kernels(gobo_world *world, gobo_error *error)
{
    const gobo_shader *shaders[GOBO_KERNELS] = {&move_comp, &deform_comp};
    for (uint32_t i = 0; i < GOBO_KERNELS; i++) {
        world->kernels[i] = gobo_program_get(
            world->device, GOBO_DESC(gobo_pipeline_desc, .compute = shaders[i]), NULL, error);
        if (!world->kernels[i])
            return false;
    }
    return true;
}

gobo_world *gobo_world_create(gobo_engine *engine, gobo_error *error)
{
    gobo_world *world = calloc(1, sizeof *world);
    if (!world) {
        (void)gobo_error_memory(error);
        return NULL;
    }
    world->engine = engine;
    world->device = engine->device;
    world->data = &no_scene;
    world->pre_exposure = world->lights.daylight.sun_gain = 1;
    world->shape.offered.size = sizeof world->shape.offered;
    world->state.size = sizeof world->state;
    world->state.shape = &world->shape.offered;
    world->state.variants = world->shape.variants;
    world->lock = gobo_lock_create();
    if ((world->lock || gobo_error_memory(error)) && make_kernels(world, error) &&
        gobo_materials_open(world, error) && gobo_sets_open(world, error) &&
        gobo_world_set_environment(world, GOBO_ENVIRONMENT_BUILT_IN, NULL, error))
        return world;
    gobo_world_destroy(world);
    return NULL;
}

void gobo_world_destroy(gobo_world *world)
{
    if (!world)
        return;
    gobo_geometry *geometry = &world->geometry;
    gobo_object *objects[] = {geometry->positions,  geometry->vertices,
                              geometry->indices,    geometry->previous,
                              geometry->rigs,       world->objects.transforms,
                              world->objects.parts, world->lights.previous.buffer,
                              world->lights.block,  world->environment.texture};
    void *arrays[] = {geometry->places.items,     geometry->deformed.items,
                      world->objects.rows.items,  world->lights.rows.items,
                      world->lights.row_of.items, world->names.items};
    for (size_t i = 0; i < sizeof objects / sizeof(gobo_object *); i++)
        gobo_object_release(objects[i]);
    for (size_t i = 0; i < GOBO_COUNT(arrays); i++)
        free(arrays[i]);
    for (uint32_t i = 0; i < GOBO_KERNELS; i++)
        gobo_program_release(world->kernels[i]);
    gobo_stale_free(&geometry->stale);
    gobo_stale_free(&world->objects.stale);
    gobo_materials_close(world);
    gobo_sets_close(world);
    gobo_lock_destroy(world->lock);
    free(world);
}

void gobo_world_frame_lost(gobo_world *world)
{
    gobo_textures_forget(world);
    world->structure = world->geometry.uploaded_layout = 0;
}

void gobo_world_set_scene(gobo_world *world, gobo_scene *scene)
{
    gobo_world_frame_lost(world);
    world->scene = scene;
    world->data = &no_scene;
}

/* Notes what a material needs. True if that differs from before. */
static bool take_material(gobo_world *world, uint32_t index)
{
    const gobo_scene_material *material = &world->data->materials.items[index].values;
    gobo_variant variant = gobo_variant_of_material(material),
                 *known = &world->materials.facts.items[index].variant;
    bool differs = memcmp(known, &variant, sizeof variant) != 0;
    *known = variant;
    gobo_stale_add(&world->materials.stale, index);
    const float *light =
        variant.features & GOBO_FEATURE_UNLIT ? material->base_color : material->emissive;
    float emission = fmaxf(light[0], fmaxf(light[1], light[2]));
    world->lights.unarranged |= emission > world->lights.emission;
    world->lights.emission = fmaxf(world->lights.emission, emission);
    return differs;
}

/* Takes up a scene of which nothing is known, or in which anything can have changed. */
static bool take_all(gobo_world *world, bool renumbered, gobo_error *error)
{
    const gobo_scene_data *data = world->data;
    gobo_materials *materials = &world->materials;
    if (!GOBO_RESERVE(materials->facts, data->materials.count) ||
        !gobo_stale_reset(&materials->stale, data->materials.count, false) ||
        !gobo_stale_reset(&world->objects.stale, data->instances.count, true))
        return gobo_error_memory(error);
    world->lights.emission = 0;
    materials->texture_count = 0;
    for (uint32_t i = 0; i < data->materials.count; i++) {
        take_material(world, i);
        materials->facts.items[i].first_texture = materials->texture_count;
        for (uint32_t maps = materials->facts.items[i].variant.maps; maps; maps >>= 1)
            materials->texture_count += maps & 1;
    }
    materials->pictures_stale = world->lights.unarranged = true;
    world->sets.stale |= renumbered;
    world->objects.all_stale |= renumbered;
    world->state.objects_version++;
    world->state.materials_version++;
    return gobo_geometry_arrange(world, error) && gobo_objects_arrange(world, error) &&
           (!renumbered || gobo_world_publish_names(world, error));
}

static bool take_changes(gobo_world *world, gobo_error *error)
{
    const gobo_scene_changes *changed = &world->data->changed;
    bool regroup = false;
    for (uint32_t i = 0; i < changed->instances.count; i++) {
        uint32_t index = changed->instances.items[i];
        regroup |= gobo_objects_take(world, index);
        gobo_stale_add(&world->objects.stale, index);
    }
    for (uint32_t i = 0; i < changed->materials.count; i++)
        regroup |= take_material(world, changed->materials.items[i]);
    for (uint32_t i = 0; i < changed->primitives.count; i++)
        gobo_stale_add(&world->geometry.stale, changed->primitives.items[i]);
    world->materials.pictures_stale |= changed->images.count != 0;
    world->lights.unarranged |= changed->lights.count != 0;
    world->state.materials_version += changed->materials.count || changed->images.count;
    world->state.objects_version += changed->instances.count || changed->materials.count ||
                                    changed->primitives.count || changed->images.count;
    return !regroup || gobo_objects_arrange(world, error);
}

static bool take_scene(gobo_world *world, gobo_error *error)
{
    const gobo_scene_data *data = world->data;
    bool renumbered = data->structure != world->structure;
    if (!renumbered && data->version == world->version)
        return true;
    world->structure = 0;
    if (!(renumbered || data->version != world->version + 1 ? take_all(world, renumbered, error)
                                                            : take_changes(world, error)))
        return false;
    world->structure = data->structure;
    world->version = data->version;

    bool empty = data->bounds.min[0] > data->bounds.max[0];
    gobo_box rest = world->scene ? gobo_scene_rest_bounds(world->scene) : data->bounds;
    for (int i = 0; i < 3; i++) {
        world->state.rest_min[i] = rest.min[0] > rest.max[0] ? 0 : rest.min[i];
        world->state.rest_max[i] = rest.min[0] > rest.max[0] ? 0 : rest.max[i];
        world->state.min[i] = empty ? 0 : data->bounds.min[i];
        world->state.max[i] = empty ? 0 : data->bounds.max[i];
    }
    gobo_scene_shape *shape = &world->shape.offered;
    uint32_t count = data->instances.count, bits = world->geometry.triangle_bits;
    uint32_t geometries = data->primitives.count + world->geometry.deformed_objects;
    world->state.triangle_bits = bits;
    shape->object_capacity = gobo_capacity_for(GOBO_MAX(count, LEAST_CAPACITY));
    shape->geometry_capacity =
        gobo_capacity_for(GOBO_MAX(GOBO_MIN(geometries, count), LEAST_CAPACITY));
    uint64_t triangles = GOBO_MAX(world->objects.triangle_count, LEAST_TRIANGLES);
    shape->triangle_capacity =
        triangles > UINT32_MAX / 2 ? UINT32_MAX : gobo_capacity_for((uint32_t)triangles);
    world->state.texture_count = world->materials.texture_count;
    shape->flags = gobo_sets_reach(world) |
                   ((uint64_t)count << bits <= UINT32_MAX ? GOBO_SHAPE_PACKS_TRIANGLES : 0);
    return true;
}

bool gobo_world_sync(gobo_world *world, bool fallback_sun, gobo_world_shape *shape,
                     gobo_error *error)
{
    if (world->scene)
        gobo_scene_suggest_sun(world->scene, world->environment.sun_direction);
    const gobo_scene_data *data = world->scene ? gobo_scene_update(world->scene, error) : &no_scene;
    if (!data)
        return false;
    world->data = data;
    if (!take_scene(world, error))
        return false;
    gobo_lights *lights = &world->lights;
    bool lent = (fallback_sun && !data->lights.count) ||
                (lights->daylight.flags & GOBO_DAYLIGHT_NEEDS_SUN && data->sun == GOBO_NO_INDEX);
    for (int i = 0; i < 3; i++)
        lights->unarranged |= data->sun_direction[i] != lights->scene_sun[i];
    lights->unarranged |= lent != lights->lent;
    world->state.environment_version += lent != lights->lent; /* for its ceiling */
    lights->lent = lent;
    if (lights->unarranged && !gobo_lights_arrange(world, error))
        return false;
    lights->unarranged = false;
    memcpy(shape, &world->shape, sizeof *shape);
    return true;
}

float gobo_world_pre_exposure(const gobo_world *world)
{
    return world->pre_exposure;
}

/* Last frame's matrices and history are of another world once the origin has moved. */
static void set_origin(gobo_world *world, gobo_runtime *runtime)
{
    gobo_frame_block *frame = &runtime->frame_block;
    for (int i = 0; i < 3; i++) {
        frame->flags |= world->origin[i] != world->data->origin[i] ? GOBO_FRAME_CUT : 0;
        world->origin[i] = world->data->origin[i];
        frame->origin[i] = (float)world->origin[i];
        frame->origin_rest[i] = (float)(world->origin[i] - frame->origin[i]);
    }
    if (frame->flags & GOBO_FRAME_CUT)
        memcpy(runtime->camera.previous_view_projection, runtime->camera.steady_view_projection,
               sizeof runtime->camera.previous_view_projection);
    world->jumped = frame->flags & GOBO_FRAME_CUT || world->restarts != world->data->restarts;
    world->restarts = world->data->restarts;
}

/* How far the scene's furthest corner is from the view. */
static float reach_of(const gobo_scene_state *state, const gobo_camera_block *camera)
{
    double squared = 0;
    for (int i = 0; i < 3; i++) {
        double far = fmaxf(fabsf(state->min[i] - camera->position[i]),
                           fabsf(state->max[i] - camera->position[i]));
        squared += far * far;
    }
    return fmaxf((float)sqrt(squared), 2 * fabsf(camera->near_plane));
}

bool gobo_world_record(gobo_world *world, gobo_build *build, gobo_error *error)
{
    set_origin(world, &world->engine->runtime);
    gobo_build_place_positions(build, world->origin);
    world->writing = false;
    world->state.frame++;
    world->state.reach = reach_of(&world->state, &world->engine->runtime.camera);
    if (gobo_textures_upload(world, error) && gobo_geometry_upload(world, error) &&
        gobo_geometry_deform(world, error) && gobo_objects_upload(world, error) &&
        gobo_lights_upload(world, error) && gobo_materials_upload(world, error) &&
        gobo_sets_update(world, error))
        return true;
    gobo_world_frame_lost(world);
    return false;
}
