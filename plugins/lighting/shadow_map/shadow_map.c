/* Shadow maps for the scene's lights, as global bindings that <gobo/shadow.glsl> reads, and one
 * plain map of a directional light on its ports.
 *
 * The maps are persistent, and each layer is a conditional pass, so a layer is drawn again only
 * when its views or the objects have changed. */
#include "atlas.h"

enum {
    OBJECTS,
    LIGHT,
    OUTPUT_DEPTH,
    OUTPUT_CAMERA
};
static const gobo_port ports[] = {
    {.name = "objects",
     .doc = "Those that cast shadows, if they are opaque or masked",
     .kind = GOBO_OBJECTS},
    {.name = "light", .doc = "The directional light of the plain map", .kind = GOBO_LIGHT},
    {.name = "output_depth",
     .doc = "A plain map with no bias, which is drawn only if it is used",
     .meaning = GOBO_MEANING_SCREEN_DEPTH,
     .flags = GOBO_PORT_OUTPUT},
    {.name = "output_camera",
     .doc = "The plain map's orthographic camera",
     .kind = GOBO_CAMERA,
     .flags = GOBO_PORT_OUTPUT},
};

enum {
    SIZE,
    CASCADES,
    DISTANCE,
    LOCAL_LIGHTS,
    NORMAL_BIAS,
    DEPTH_BIAS,
    TWO_SIDED,
    CACHE,
    GLOBALS,
    MAP_SIZE,
    MAP_DISTANCE
};
static const gobo_param params[] = {
    {.name = "size",
     .doc = "Texels along a cascade; a lamp's views get half of it or less",
     .type = GOBO_PARAM_INT,
     .initial = "2048",
     .min = 64,
     .max = 8192,
     .flags = GOBO_PARAM_REBUILD},
    {.name = "cascades",
     .doc = "The most for the sun; other directional lights get two",
     .type = GOBO_PARAM_INT,
     .initial = "4",
     .min = 1,
     .max = MOST_CASCADES,
     .flags = GOBO_PARAM_REBUILD},
    {.name = "distance",
     .doc = "How far from the view cascades reach; 0 covers the scene",
     .initial = "0",
     .max = 1e9},
    {.name = "local_lights",
     .doc = "How many point and spot lights cast shadows; those that matter most to the view do",
     .type = GOBO_PARAM_INT,
     .initial = "16",
     .max = MOST_LAMPS,
     .flags = GOBO_PARAM_REBUILD},
    {.name = "normal_bias",
     .doc = "Texels by which a surface is lifted out of its own shadow",
     .initial = "1.5",
     .max = 16},
    {.name = "depth_bias",
     .doc = "Texels by which it is moved towards the light",
     .initial = "1",
     .max = 16},
    {.name = "two_sided",
     .doc = "The backs of surfaces stop sunlight too; without, it is faster, and gets through "
            "single-sided roofs",
     .type = GOBO_PARAM_BOOL,
     .initial = "true",
     .flags = GOBO_PARAM_REBUILD},
    {.name = "cache",
     .doc = "Keep maps while nothing in them changes",
     .type = GOBO_PARAM_BOOL,
     .initial = "true"},
    {.name = "globals",
     .doc = "Provide the global bindings; without, only the plain map is made",
     .type = GOBO_PARAM_BOOL,
     .initial = "true",
     .flags = GOBO_PARAM_REBUILD},
    {.name = "map_size",
     .doc = "Texels along the plain map",
     .type = GOBO_PARAM_INT,
     .initial = "2048",
     .min = 16,
     .max = 8192,
     .flags = GOBO_PARAM_REBUILD},
    {.name = "map_distance",
     .doc = "How far around the view the plain map reaches; 0 covers the scene",
     .initial = "0",
     .max = 1e9},
};

/* Ids below MOST_LAYERS are those of the layers' passes. */
enum {
    PASS_CAMERAS = MOST_LAYERS,
    PASS_VIEWS,
    PASS_PLAIN_CAMERA,
    PASS_PLAIN
};

static const gobo_filter casters = {.kinds = GOBO_KIND_SOLID, .without = GOBO_FEATURE_NO_AREA};

typedef struct shadow_layer {
    uint32_t first_view, view_count;
    gobo_drawing drawing;
} shadow_layer;

typedef struct shadow_build {
    const gobo_scene_api *scene;
    bool can_cache; /* the list changes only with the scene */
    gobo_resource maps, views, cameras[GOBO_SHADOW_VIEWS];
    shadow_atlas atlas;
    shadow_layer layers[MOST_LAYERS];
    gobo_drawing plain;
} shadow_build;

/* What the maps hold. They outlast a build, so another task's swap does not draw them again. */
typedef struct shadow_state {
    uint32_t layout[4];             /* and whether backs were drawn */
    uint64_t versions[MOST_LAYERS]; /* of the objects in each layer; 0: not the scene's */
    shadow_lens lenses[GOBO_SHADOW_VIEWS];
} shadow_state;

/* ---- Recording ---- */

/* The back of a surface never stops a lamp's light, so that it gets out of a bulb that is modelled
 * around it. */
static gobo_resource add_material(gobo_task *task, bool for_sun, float slope_bias)
{
    /* What lies in front of a cascade is flattened onto it. */
    uint32_t flags = for_sun ? GOBO_RASTER_DEPTH_CLAMP : 0;
    bool two_sided = for_sun && gobo_int(task, TWO_SIDED);
    return gobo_add_material(
        task, .name = "depth", .flags = two_sided ? GOBO_MATERIAL_OWN_CULLING : 0,
        .pipeline = GOBO_DESC(gobo_pipeline_desc, .flags = flags, .depth_slope_bias = slope_bias));
}

static gobo_drawing add_layer_pass(gobo_task *task, uint32_t index, gobo_resource objects,
                                   gobo_resource material)
{
    shadow_build *self = task->build;
    const shadow_layer *layer = &self->layers[index];
    bool whole = index < self->atlas.whole_layers;
    char name[32];
    snprintf(name, sizeof name, whole ? "cascade %u" : "lamps %u",
             (unsigned)(whole ? index : index - self->atlas.whole_layers));
    gobo_pass pass = gobo_add_pass(task, .kind = GOBO_PASS_RASTER, .name = name, .id = index,
                                   .flags = GOBO_PASS_CONDITIONAL);
    gobo_use(task, pass, .access = GOBO_DEPTH_TARGET, .flags = GOBO_USE_CLEAR,
             .resource = self->maps, .layer = index, .layers = 1);
    for (uint32_t i = 0; i < layer->view_count; i++)
        gobo_use(task, pass, .access = GOBO_READ, .resource = self->cameras[layer->first_view + i]);
    return gobo_add_drawing(task, pass, .objects = objects, .material = material);
}

/* Suns and lamps are culled apart, since cascades change whenever the view does. */
static void record_layers(gobo_task *task, bool for_sun, uint32_t first_view, uint32_t end_view)
{
    shadow_build *self = task->build;
    if (first_view == end_view)
        return;
    gobo_resource objects =
        gobo_add_list(task, .name = for_sun ? "sun casters" : "lamp casters",
                      .flags = for_sun ? GOBO_LIST_KEEP_NEAR : 0,
                      .source = gobo_input(task, OBJECTS), .filter = casters,
                      .cameras = &self->cameras[first_view], .camera_count = end_view - first_view);
    gobo_resource material = add_material(task, for_sun, -1);
    for (uint32_t view = first_view; view < end_view;) {
        uint32_t index = atlas_tile(&self->atlas, view).layer;
        shadow_layer *layer = &self->layers[index];
        for (layer->first_view = view;
             view < end_view && atlas_tile(&self->atlas, view).layer == index; view++)
            layer->view_count++;
        layer->drawing = add_layer_pass(task, index, objects, material);
    }
}

static void record_globals(gobo_task *task)
{
    static const char *const names[] = {GOBO_SHADOW_GLOBALS};
    shadow_build *self = task->build;
    shadow_atlas *atlas = &self->atlas;
    atlas->size = (uint32_t)gobo_int(task, SIZE);
    atlas->cascades = (uint32_t)gobo_int(task, CASCADES);
    atlas->most_lamps = (uint32_t)gobo_int(task, LOCAL_LIGHTS);
    atlas_lay_out(atlas, self->scene->shape(task));
    if (!atlas->view_count || !self->scene->can_hold(task, gobo_input(task, OBJECTS), &casters))
        return;
    atlas->lights = task->host->alloc(task, atlas->light_capacity * sizeof *atlas->lights);
    self->can_cache = gobo_input(task, OBJECTS) == gobo_find(task, "scene_objects");
    /* Cascades draw faster with 16 bits, but perspective needs floats. */
    gobo_format format = atlas->layers > atlas->whole_layers ? GOBO_FORMAT_D32F : GOBO_FORMAT_D16;
    self->maps = gobo_add_texture(task, .name = "maps", .format = format, .width = atlas->size,
                                  .height = atlas->size, .layers = atlas->layers,
                                  .keep = GOBO_KEEP_PERSISTENT);
    /* While the task is disabled this holds zeros, which say that no light has a shadow. */
    self->views = gobo_add_buffer(task, .name = "views",
                                  .bytes = sizeof(gobo_shadow_block) +
                                           atlas->light_capacity * sizeof *atlas->lights);

    gobo_pass pass =
        gobo_add_pass(task, .kind = GOBO_PASS_CPU, .name = "cameras", .id = PASS_CAMERAS);
    for (uint32_t view = 0; view < atlas->view_count; view++) {
        self->cameras[view] = task->graph->add_camera(task, "view");
        gobo_use(task, pass, .access = GOBO_WRITE, .resource = self->cameras[view]);
    }
    pass = gobo_add_pass(task, .kind = GOBO_PASS_TRANSFER, .name = "views", .id = PASS_VIEWS);
    gobo_use(task, pass, .access = GOBO_COPY_TARGET, .flags = GOBO_USE_OVERWRITE,
             .resource = self->views);
    record_layers(task, true, 0, atlas->whole_layers);
    record_layers(task, false, atlas->whole_layers, atlas->view_count);

    task->graph->subscribe(task, GOBO_EVENT_FRAME, 0);
    gobo_provide_global(task, names[0], self->views, 0);
    gobo_provide_global(task, names[1], self->maps, GOBO_SAMPLER_COMPARE);
}

static void record_plain(gobo_task *task)
{
    shadow_build *self = task->build;
    uint32_t size = (uint32_t)gobo_int(task, MAP_SIZE);
    gobo_resource camera = task->graph->add_camera(task, "plain camera");
    gobo_resource depth = gobo_add_texture(task, .name = "plain", .format = GOBO_FORMAT_D32F,
                                           .width = size, .height = size);
    gobo_resolve(task, OUTPUT_CAMERA, camera);
    gobo_resolve(task, OUTPUT_DEPTH, depth);

    gobo_pass pass =
        gobo_add_pass(task, .kind = GOBO_PASS_CPU, .name = "plain camera", .id = PASS_PLAIN_CAMERA);
    gobo_use(task, pass, .access = GOBO_WRITE, .resource = camera);
    gobo_resource objects =
        gobo_add_list(task, .name = "plain casters", .source = gobo_input(task, OBJECTS),
                      .filter = casters, .cameras = &camera, .camera_count = 1);
    pass = gobo_add_pass(task, .kind = GOBO_PASS_RASTER, .name = "plain", .id = PASS_PLAIN,
                         .flags = GOBO_PASS_CONDITIONAL);
    gobo_use(task, pass, .access = GOBO_DEPTH_TARGET, .flags = GOBO_USE_CLEAR, .resource = depth);
    gobo_use(task, pass, .access = GOBO_READ, .resource = camera);
    self->plain =
        gobo_add_drawing(task, pass, .objects = objects, .material = add_material(task, true, 0));
}

static gobo_status record(gobo_task *task)
{
    shadow_build *self = task->build;
    self->scene = gobo_scene_of(task);
    if (gobo_int(task, GLOBALS))
        record_globals(task);
    record_plain(task);
    return GOBO_OK;
}

/* ---- Each frame ---- */

static void event(gobo_task *task, uint32_t id, const gobo_event *what)
{
    (void)id, (void)what;
    shadow_build *self = task->build;
    atlas_assign(&self->atlas, (fit_subject){self->scene->state(task), task->camera,
                                             .distance = gobo_float(task, DISTANCE)});
    shadow_state *drawn = task->state;
    const uint32_t layout[4] = {self->atlas.whole_layers, self->atlas.grid, self->atlas.view_count,
                                (uint32_t)gobo_int(task, TWO_SIDED)};
    if (gobo_info(task, self->maps).is_new || memcmp(layout, drawn->layout, sizeof layout) != 0) {
        memset(drawn->versions, 0, sizeof drawn->versions);
        memcpy(drawn->layout, layout, sizeof layout);
    }
}

static bool is_used(const shadow_lens *lens)
{
    return lens->texel > 0;
}

static const gobo_light *plain_light(gobo_task *task)
{
    const shadow_build *self = task->build;
    const gobo_scene_state *scene = self->scene->state(task);
    uint32_t index = self->scene->light_index(task, gobo_input(task, LIGHT));
    return index < scene->directional_count ? &scene->lights[index] : NULL;
}

static gobo_bool condition(gobo_task *task, uint32_t id)
{
    if (id == PASS_PLAIN)
        return plain_light(task) != NULL;
    const shadow_build *self = task->build;
    const shadow_state *drawn = task->state;
    const shadow_layer *layer = &self->layers[id];
    bool kept = self->can_cache && gobo_int(task, CACHE) &&
                drawn->versions[id] == self->scene->state(task)->objects_version;
    for (uint32_t view = layer->first_view; view < layer->first_view + layer->view_count; view++)
        if (is_used(&self->atlas.lenses[view]) &&
            !(kept && lens_equal(&self->atlas.lenses[view], &drawn->lenses[view])))
            return true;
    return false;
}

static void set_camera(gobo_cmd *cmd, gobo_resource camera, const shadow_lens *lens)
{
    gobo_camera_block block = lens_camera(lens);
    cmd->api->set_camera(cmd, camera, &block);
}

static void set_plain_camera(gobo_task *task, gobo_cmd *cmd)
{
    static const gobo_light overhead = {.direction = {0, -1, 0}};
    const shadow_build *self = task->build;
    const gobo_light *light = plain_light(task);
    shadow_lens lens = fit_surroundings(
        &(fit_subject){self->scene->state(task), task->camera, light ? light : &overhead,
                       (uint32_t)gobo_int(task, MAP_SIZE), gobo_float(task, MAP_DISTANCE)});
    set_camera(cmd, gobo_output(task, OUTPUT_CAMERA), &lens);
}

static void upload_views(gobo_task *task, gobo_cmd *cmd)
{
    const shadow_build *self = task->build;
    const shadow_atlas *atlas = &self->atlas;
    gobo_region region;
    gobo_shadow_block *block = cmd->api->upload(
        cmd, sizeof *block + atlas->light_capacity * sizeof *atlas->lights, &region);
    if (!block)
        return;
    block->light_count = atlas->light_count;
    block->texel_uv = 1 / (float)atlas->size;
    block->normal_bias = gobo_float(task, NORMAL_BIAS);
    block->depth_bias = gobo_float(task, DEPTH_BIAS);
    for (uint32_t view = 0; view < atlas->view_count; view++)
        block->views[view] = atlas_describe(atlas, view);
    memcpy(block + 1, atlas->lights, atlas->light_count * sizeof *atlas->lights);
    cmd->api->copy(cmd, &region, GOBO_REGION(self->views));
}

static void draw_layer(gobo_task *task, gobo_cmd *cmd, uint32_t index)
{
    const shadow_build *self = task->build;
    const shadow_layer *layer = &self->layers[index];
    shadow_state *drawn = task->state;
    for (uint32_t view = layer->first_view; view < layer->first_view + layer->view_count; view++) {
        drawn->lenses[view] = self->atlas.lenses[view];
        if (!is_used(&drawn->lenses[view]))
            continue;
        shadow_tile tile = atlas_tile(&self->atlas, view);
        cmd->api->set_viewport(cmd, (int32_t)tile.x, (int32_t)tile.y, tile.size, tile.size);
        cmd->api->bind_camera(cmd, self->cameras[view]);
        self->scene->draw(cmd, layer->drawing);
    }
    drawn->versions[index] = self->can_cache ? self->scene->state(task)->objects_version : 0;
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t id)
{
    shadow_build *self = task->build;
    switch (id) {
    case PASS_CAMERAS:
        for (uint32_t view = 0; view < self->atlas.view_count; view++)
            if (is_used(&self->atlas.lenses[view]))
                set_camera(cmd, self->cameras[view], &self->atlas.lenses[view]);
        break;
    case PASS_VIEWS: upload_views(task, cmd); break;
    case PASS_PLAIN_CAMERA: set_plain_camera(task, cmd); break;
    case PASS_PLAIN:
        cmd->api->bind_camera(cmd, gobo_output(task, OUTPUT_CAMERA));
        self->scene->draw(cmd, self->plain);
        break;
    default: draw_layer(task, cmd, id);
    }
}

GOBO_PLUGIN(.name = "shadow_map", .version = "1.0",
            .required_extensions = GOBO_NAMES(GOBO_EXT_SCENE),
            .types = GOBO_TYPES(GOBO_TASK_TYPE(
                    .id = "shadow_map",
                    .doc = "Shadows of the sun, in stable cascades, and of point and spot lights",
                    .stage = GOBO_STAGE_BEFORE_OPAQUE, .priority = -300,
                    .tables = GOBO_TABLES(GOBO_PORTS(ports), GOBO_PARAMS(params)),
                    .state_size = sizeof(shadow_state), .build_size = sizeof(shadow_build),
                    .record = record, .event = event, .condition = condition, .execute = execute)))
