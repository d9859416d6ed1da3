/* Shadow maps for the scene's lights, as global bindings that <gobo/shadow.glsl> reads, and one
 * plain map of a directional light on its ports.
 *
 * The maps are persistent, and each layer is a conditional pass, so a layer is drawn again only
 * when its views or the objects have changed. */
#include "atlas.h"
#include "tint.h"

enum {
    OBJECTS,
    LIGHT,
    OUTPUT_DEPTH,
    OUTPUT_CAMERA,
    OUTPUT_TINT
};
static const gobo_port ports[] = {
    {.name = "objects", .doc = "Those that cast shadows", .kind = GOBO_OBJECTS},
    {.name = "light", .doc = "The directional light of the plain map", .kind = GOBO_LIGHT},
    {.name = "output_depth",
     .doc = "A plain map with no bias, which is drawn only if it is used",
     .meaning = GOBO_MEANING_SCREEN_DEPTH,
     .flags = GOBO_PORT_OUTPUT},
    {.name = "output_camera",
     .doc = "The plain map's orthographic camera",
     .kind = GOBO_CAMERA,
     .flags = GOBO_PORT_OUTPUT},
    {.name = "output_tint",
     .doc = "What transparent surfaces let through, beside the plain map: a tint map of its size",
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
    MAP_DISTANCE,
    TRANSPARENT_CASTERS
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
    {.name = "transparent",
     .doc = "Blended and transmissive surfaces cast shadows, in the colour that they let through",
     .type = GOBO_PARAM_BOOL,
     .initial = "true",
     .flags = GOBO_PARAM_REBUILD},
};

/* A pass's id is its step plus STEPS times its layer of the maps, or PLAIN_LAYER. */
enum {
    STEP_SOLID = GOBO_TINT_LAYERS, /* those before draw that layer of a tint map */
    STEP_KEEP_TINTS,
    STEP_CAMERAS,
    STEP_VIEWS,
    STEP_NO_VIEWS,
    STEP_NO_DEPTH,
    STEP_NO_TINT,
    STEPS,
    PLAIN_LAYER = MOST_LAYERS,
};

/* Vulkan guarantees 128 MiB for a storage buffer. */
static const uint64_t most_tint_bytes = 120 << 20;

static const gobo_filter casters = {.without = GOBO_FEATURE_NO_AREA};
static const gobo_filter solid_casters = {.kinds = GOBO_KIND_SOLID,
                                          .without = GOBO_FEATURE_NO_AREA};

typedef struct shadow_layer {
    uint32_t first_view, view_count;
    gobo_drawing solid;
    tint_drawings tints[GOBO_TINT_LAYERS];
} shadow_layer;

typedef struct shadow_build {
    const gobo_scene_api *scene;
    bool can_cache; /* the list changes only with the scene */
    bool tinted;
    gobo_resource maps, views, cameras[GOBO_SHADOW_VIEWS];
    tint_map tints; /* each layer's is drawn here in turn, and kept in `views` */
    shadow_atlas atlas;
    shadow_layer layers[PLAIN_LAYER + 1];
} shadow_build;

/* What the maps hold. They outlast a build, so another task's swap does not draw them again. */
typedef struct shadow_state {
    uint32_t layout[4];             /* and whether backs were drawn */
    uint64_t versions[MOST_LAYERS]; /* of the objects in each layer; 0: not the scene's */
    shadow_lens lenses[GOBO_SHADOW_VIEWS];
    fit_figure figure;
} shadow_state;

/* ---- Recording ---- */

/* In `views`, counted as gobo_shadow_tints says. The layer after the last gives the end. */
static uint32_t first_tint_texel(const shadow_build *self, uint32_t layer)
{
    return self->atlas.light_capacity + self->atlas.layers +
           layer * GOBO_TINT_LAYERS * self->tints.side * self->tints.side;
}

static uint64_t bytes_before(uint32_t tint_texel)
{
    return sizeof(gobo_shadow_block) + (uint64_t)tint_texel * sizeof(gobo_shadow_tints);
}

static gobo_pass add_step(gobo_task *task, uint32_t layer, uint32_t step, uint32_t kind,
                          const char *name, uint32_t flags)
{
    return gobo_add_pass(task, .kind = kind, .name = name, .id = layer * STEPS + step,
                         .flags = flags);
}

/* Draws solid casters into the `solid` of `desc`, and transparent ones into `tints`. The back of a
 * solid never stops a lamp's light, so that it gets out of a bulb that is modelled around it. */
static void add_casters(gobo_task *task, uint32_t index, bool for_sun, const tint_map *tints,
                        tint_desc desc)
{
    shadow_build *self = task->build;
    shadow_layer *layer = &self->layers[index];
    /* What lies in front of a cascade is flattened onto it. */
    desc.raster_flags = for_sun ? GOBO_RASTER_DEPTH_CLAMP : 0;
    desc.material_flags = for_sun && gobo_int(task, TWO_SIDED) ? GOBO_MATERIAL_OWN_CULLING : 0;
    gobo_resource material =
        gobo_add_material(task, .name = "depth", .flags = desc.material_flags,
                          .pipeline = GOBO_DESC(gobo_pipeline_desc, .flags = desc.raster_flags,
                                                .depth_slope_bias = index == PLAIN_LAYER ? 0 : -1));
    gobo_pass pass =
        add_step(task, index, STEP_SOLID, GOBO_PASS_RASTER, desc.name, GOBO_PASS_CONDITIONAL);
    gobo_depth_target(task, pass, desc.solid, .layer = desc.solid_layer, .layers = 1,
                      .flags = GOBO_USE_CLEAR);
    for (uint32_t i = 0; i < desc.camera_count; i++)
        gobo_use(task, pass, .resource = desc.cameras[i]);
    layer->solid = gobo_add_drawing(task, pass, .objects = desc.objects, .material = material,
                                    .filter = solid_casters);
    desc.first_id = index * STEPS;
    if (self->tinted)
        tint_add_passes(task, tints, &desc, layer->tints);
}

static void add_layer(gobo_task *task, uint32_t index, gobo_resource objects)
{
    shadow_build *self = task->build;
    const shadow_layer *layer = &self->layers[index];
    bool whole = index < self->atlas.whole_layers;
    char name[32], keep_name[48];
    snprintf(name, sizeof name, whole ? "cascade %u" : "lamps %u",
             (unsigned)(whole ? index : index - self->atlas.whole_layers));
    add_casters(task, index, whole, &self->tints,
                (tint_desc){name, objects, &self->cameras[layer->first_view], layer->view_count,
                            self->maps, index});
    if (!self->tinted)
        return;
    /* The passes that draw the tints run only when this one does. */
    snprintf(keep_name, sizeof keep_name, "%s, keep tints", name);
    gobo_pass pass = add_step(task, index, STEP_KEEP_TINTS, GOBO_PASS_TRANSFER, keep_name,
                              GOBO_PASS_CONDITIONAL);
    gobo_use(task, pass, .access = GOBO_COPY_SOURCE, .resource = self->tints.texture);
    gobo_use(task, pass, .access = GOBO_COPY_TARGET, .resource = self->views);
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
    for (uint32_t view = first_view; view < end_view;) {
        uint32_t index = atlas_tile(&self->atlas, view).layer;
        shadow_layer *layer = &self->layers[index];
        for (layer->first_view = view;
             view < end_view && atlas_tile(&self->atlas, view).layer == index; view++)
            layer->view_count++;
        add_layer(task, index, objects);
    }
}

static void add_views(gobo_task *task)
{
    shadow_build *self = task->build;
    if (self->tinted) {
        uint64_t texel_bytes = self->atlas.layers * sizeof(gobo_shadow_tints[GOBO_TINT_LAYERS]);
        uint32_t side = self->atlas.size / 2;
        while (texel_bytes * side * side > most_tint_bytes)
            side /= 2;
        self->tints = tint_add_map(task, "tints", side);
    }
    self->views = gobo_add_buffer(
        task, .name = "views", .bytes = bytes_before(first_tint_texel(self, self->atlas.layers)),
        .keep = self->tinted ? GOBO_KEEP_PERSISTENT : GOBO_KEEP_TRANSIENT);
    gobo_use(task, add_step(task, 0, STEP_VIEWS, GOBO_PASS_TRANSFER, "views", 0),
             .access = GOBO_COPY_TARGET, .flags = self->tinted ? 0 : GOBO_USE_OVERWRITE,
             .resource = self->views);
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
    if (!atlas->view_count ||
        !(self->tinted || self->scene->can_hold(task, gobo_input(task, OBJECTS), &solid_casters)))
        return;
    atlas->lights = task->host->alloc(task, atlas->light_capacity * sizeof *atlas->lights);
    self->can_cache = gobo_input(task, OBJECTS) == gobo_find(task, "scene_objects");
    /* Cascades draw faster with 16 bits, but perspective needs floats. */
    gobo_format format = atlas->layers > atlas->whole_layers ? GOBO_FORMAT_D32F : GOBO_FORMAT_D16;
    self->maps = gobo_add_texture(task, .name = "maps", .format = format, .width = atlas->size,
                                  .height = atlas->size, .layers = atlas->layers,
                                  .keep = GOBO_KEEP_PERSISTENT);
    gobo_pass pass = add_step(task, 0, STEP_CAMERAS, GOBO_PASS_CPU, "cameras", 0);
    for (uint32_t view = 0; view < atlas->view_count; view++) {
        self->cameras[view] = task->graph->add_camera(task, "view");
        gobo_use(task, pass, .access = GOBO_WRITE, .resource = self->cameras[view]);
    }
    add_views(task);
    record_layers(task, true, 0, atlas->whole_layers);
    record_layers(task, false, atlas->whole_layers, atlas->view_count);

    task->graph->subscribe(task, GOBO_EVENT_FRAME, 0);
    gobo_provide_global(task, names[0], self->views, 0);
    gobo_provide_global(task, names[1], self->maps, GOBO_SAMPLER_COMPARE);
    if (self->tinted)
        gobo_provide_global(task, GOBO_SHADOW_TINTS, self->views, 0);
}

static void record_plain(gobo_task *task)
{
    uint32_t size = (uint32_t)gobo_int(task, MAP_SIZE);
    gobo_resource camera = task->graph->add_camera(task, "plain camera");
    gobo_resource depth = gobo_add_texture(task, .name = "plain", .format = GOBO_FORMAT_D32F,
                                           .width = size, .height = size);
    tint_map tints = tint_add_map(task, "plain tints", size);
    gobo_resolve(task, OUTPUT_CAMERA, camera);
    gobo_resolve(task, OUTPUT_DEPTH, depth);
    gobo_resolve(task, OUTPUT_TINT, tints.texture);

    gobo_use(task, add_step(task, PLAIN_LAYER, STEP_CAMERAS, GOBO_PASS_CPU, "plain camera", 0),
             .access = GOBO_WRITE, .resource = camera);
    gobo_resource objects =
        gobo_add_list(task, .name = "plain casters", .source = gobo_input(task, OBJECTS),
                      .filter = casters, .cameras = &camera, .camera_count = 1);
    add_casters(task, PLAIN_LAYER, true, &tints, (tint_desc){"plain", objects, &camera, 1, depth});
}

/* Zeros in `views` say that no light has a shadow. The host gives those only to a transient, and
 * a task that has one disabled pass must write all its outputs. */
static void record_disabled(gobo_task *task)
{
    const shadow_build *self = task->build;
    const uint32_t flags = GOBO_PASS_WHEN_DISABLED;
    gobo_use(task, add_step(task, 0, STEP_NO_VIEWS, GOBO_PASS_TRANSFER, "no views", flags),
             .access = GOBO_COPY_TARGET, .resource = self->views);
    gobo_use(task, add_step(task, PLAIN_LAYER, STEP_CAMERAS, GOBO_PASS_CPU, "plain camera", flags),
             .access = GOBO_WRITE, .resource = gobo_output(task, OUTPUT_CAMERA));
    gobo_use(task, add_step(task, 0, STEP_NO_DEPTH, GOBO_PASS_TRANSFER, "no depth", flags),
             .access = GOBO_COPY_TARGET, .resource = gobo_output(task, OUTPUT_DEPTH));
    gobo_use(task, add_step(task, 0, STEP_NO_TINT, GOBO_PASS_TRANSFER, "no tint", flags),
             .access = GOBO_COPY_TARGET, .resource = gobo_output(task, OUTPUT_TINT));
}

static gobo_status record(gobo_task *task)
{
    shadow_build *self = task->build;
    self->scene = gobo_scene_of(task);
    self->tinted =
        gobo_int(task, TRANSPARENT_CASTERS) && tint_is_needed(task, gobo_input(task, OBJECTS));
    if (gobo_int(task, GLOBALS))
        record_globals(task);
    record_plain(task);
    if (self->tinted && self->views)
        record_disabled(task);
    return GOBO_OK;
}

/* ---- Each frame ---- */

static void event(gobo_task *task, uint32_t id, const gobo_event *what)
{
    (void)id, (void)what;
    shadow_build *self = task->build;
    shadow_state *drawn = task->state;
    if (self->atlas.whole_layers)
        fit_find_figure(self->scene->state(task), &drawn->figure);
    atlas_assign(&self->atlas,
                 (fit_subject){self->scene->state(task), task->camera,
                               .distance = gobo_float(task, DISTANCE), .figure = &drawn->figure});
    const uint32_t layout[4] = {self->atlas.whole_layers, self->atlas.grid, self->atlas.view_count,
                                (uint32_t)gobo_int(task, TWO_SIDED)};
    bool lost =
        gobo_info(task, self->maps).is_new || (self->tinted && gobo_info(task, self->views).is_new);
    if (lost || memcmp(layout, drawn->layout, sizeof layout) != 0) {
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
    uint32_t index = id / STEPS;
    if (index == PLAIN_LAYER)
        return plain_light(task) != NULL;
    const shadow_build *self = task->build;
    const shadow_state *drawn = task->state;
    const shadow_layer *layer = &self->layers[index];
    bool kept = self->can_cache && gobo_int(task, CACHE) &&
                drawn->versions[index] == self->scene->state(task)->objects_version;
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
    gobo_shadow_block *block =
        cmd->api->upload(cmd, bytes_before(first_tint_texel(self, 0)), &region);
    if (!block)
        return;
    block->light_count = atlas->light_count;
    block->texel_uv = 1 / (float)atlas->size;
    block->normal_bias = gobo_float(task, NORMAL_BIAS);
    block->depth_bias = gobo_float(task, DEPTH_BIAS);
    for (uint32_t view = 0; view < atlas->view_count; view++) {
        block->views[view] = atlas_describe(atlas, view);
        if (self->tinted)
            block->views[view].tints = atlas->light_capacity + atlas_tile(atlas, view).layer;
    }
    memcpy(block + 1, atlas->lights, atlas->light_count * sizeof *atlas->lights);
    gobo_shadow_tints *rows = (gobo_shadow_tints *)(block + 1) + atlas->light_capacity;
    for (uint32_t layer = 0; layer < atlas->layers; layer++)
        rows[layer] = (gobo_shadow_tints){first_tint_texel(self, layer), self->tints.side};
    cmd->api->copy(cmd, &region, GOBO_REGION(self->views, .bytes = region.bytes));
}

static void upload_no_views(gobo_task *task, gobo_cmd *cmd)
{
    const shadow_build *self = task->build;
    gobo_region region;
    uint32_t *light_count = cmd->api->upload(cmd, sizeof *light_count, &region);
    if (!light_count)
        return;
    *light_count = 0;
    cmd->api->copy(cmd, &region, GOBO_REGION(self->views, .bytes = region.bytes));
}

static void draw_step(gobo_cmd *cmd, const shadow_layer *layer, uint32_t step, gobo_resource camera)
{
    const shadow_build *self = cmd->task->build;
    cmd->api->bind_camera(cmd, camera);
    if (step == STEP_SOLID)
        self->scene->draw(cmd, layer->solid);
    else
        for (uint32_t i = 0; i < GOBO_COUNT(layer->tints[step]); i++)
            self->scene->draw(cmd, layer->tints[step][i]);
}

static void draw_layer(gobo_task *task, gobo_cmd *cmd, uint32_t index, uint32_t step)
{
    const shadow_build *self = task->build;
    const shadow_layer *layer = &self->layers[index];
    shadow_state *drawn = task->state;
    uint32_t shrink = step == STEP_SOLID ? 1 : self->atlas.size / self->tints.side;
    for (uint32_t view = layer->first_view; view < layer->first_view + layer->view_count; view++) {
        drawn->lenses[view] = self->atlas.lenses[view];
        if (!is_used(&drawn->lenses[view]))
            continue;
        shadow_tile tile = atlas_tile(&self->atlas, view);
        cmd->api->set_viewport(cmd, (int32_t)(tile.x / shrink), (int32_t)(tile.y / shrink),
                               tile.size / shrink, tile.size / shrink);
        draw_step(cmd, layer, step, self->cameras[view]);
    }
    drawn->versions[index] = self->can_cache ? self->scene->state(task)->objects_version : 0;
}

static void set_cameras(gobo_task *task, gobo_cmd *cmd)
{
    const shadow_build *self = task->build;
    for (uint32_t view = 0; view < self->atlas.view_count; view++)
        if (is_used(&self->atlas.lenses[view]))
            set_camera(cmd, self->cameras[view], &self->atlas.lenses[view]);
}

static void keep_tints(gobo_task *task, gobo_cmd *cmd, uint32_t index)
{
    const shadow_build *self = task->build;
    uint64_t start = bytes_before(first_tint_texel(self, index));
    cmd->api->copy(cmd, GOBO_REGION(self->tints.texture),
                   GOBO_REGION(self->views, .offset = start,
                               .bytes = bytes_before(first_tint_texel(self, index + 1)) - start));
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t id)
{
    static const float no_depth[4], no_tint[4] = {1, 1, 1, 0};
    const shadow_build *self = task->build;
    uint32_t index = id / STEPS, step = id % STEPS;
    switch (step) {
    case STEP_CAMERAS: (index == PLAIN_LAYER ? set_plain_camera : set_cameras)(task, cmd); break;
    case STEP_VIEWS: upload_views(task, cmd); break;
    case STEP_KEEP_TINTS: keep_tints(task, cmd, index); break;
    case STEP_NO_VIEWS: upload_no_views(task, cmd); break;
    case STEP_NO_DEPTH: cmd->api->clear(cmd, gobo_output(task, OUTPUT_DEPTH), no_depth); break;
    case STEP_NO_TINT: cmd->api->clear(cmd, gobo_output(task, OUTPUT_TINT), no_tint); break;
    default:
        if (index == PLAIN_LAYER)
            draw_step(cmd, &self->layers[index], step, gobo_output(task, OUTPUT_CAMERA));
        else
            draw_layer(task, cmd, index, step);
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
