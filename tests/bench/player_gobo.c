/* Gobo, through the embedding API alone. */
#include "footage.h"
#include "player.h"

#include <gobo/edit.h>
#include <gobo/sdk.h>

#include <stdlib.h>

enum {
    TIMED_FRAMES = 21
};

struct player {
    const workload *work;
    gobo_renderer *renderer;
    gobo_scene *scene;
    gobo_scene_id *movers;
    gobo_error error;
};

/* The work that player_filament.cpp does too. */
static const char plain_graph[] =
    "{'gobo': 1, 'scene_color': 'color', 'scene_depth': 'depth', 'output': 'after_tonemap',"
    " 'textures': {'color': {'format': 'rgba16f', 'meaning': 'color.scene'},"
    "              'depth': {'format': 'd32f', 'meaning': 'depth.screen'}},"
    " 'tasks': ["
    "  {'name': 'environment', 'type': 'environment'},"
    "  {'name': 'shadows', 'type': 'shadow_map',"
    "   'params': {'size': 2048, 'cascades': 1, 'local_lights': 0, 'cache': false,"
    "              'two_sided': false}},"
    "  {'name': 'cull', 'type': 'cull_objects'},"
    "  {'name': 'scene', 'type': 'object_renderer',"
    "   'inputs': {'target': 'color', 'depth': 'depth', 'objects': 'cull.output'}},"
    "  {'name': 'sky', 'type': 'sky', 'inputs': {'target': 'scene.output'}},"
    "  {'stage': 'after_opaque', 'input': 'sky.output'},"
    "  {'stage': 'before_tonemap', 'input': 'after_opaque'},"
    "  {'name': 'tonemap', 'type': 'tonemap', 'inputs': {'source': 'before_tonemap'},"
    "   'params': {'exposure': 1.666667}},"
    "  {'stage': 'after_tonemap', 'input': 'tonemap.output'},"
    "  {'name': 'fxaa', 'type': 'fxaa', 'stage': 'after_tonemap'}]}";

static void require(const player *self, bool done)
{
    if (done)
        return;
    fprintf(stderr, "%s\n", self->error.message);
    exit(EXIT_FAILURE);
}

static void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count + 1, size);
    if (!memory) {
        perror("calloc");
        exit(EXIT_FAILURE);
    }
    return memory;
}

static void insert(player *self, const char *name, const char *type, const char *stage)
{
    require(self, gobo_graph_insert_task(self->renderer, name, type, stage, &self->error));
}

static void set_graph(player *self)
{
    const char *graph = self->work->graph;
    bool full = strcmp(graph, "full") == 0;
    char json[sizeof plain_graph];
    for (size_t i = 0; i < sizeof json; i++)
        json[i] = (char)(plain_graph[i] == '\'' ? '"' : plain_graph[i]);
    require(self, full || strcmp(graph, "plain") == 0
                      ? gobo_graph_parse(self->renderer, json, &self->error)
                      : gobo_graph_load(self->renderer, graph, &self->error));
    if (full) {
        insert(self, "ambient_occlusion", "ambient_occlusion", "after_opaque");
        insert(self, "volumetric", "volumetric_lighting", "after_opaque");
        insert(self, "taa", "taa", "before_tonemap");
        insert(self, "bloom", "bloom", "before_tonemap");
        require(self, gobo_graph_set_param(self->renderer, "volumetric", "method", "froxel",
                                           &self->error));
    }
    if (self->work->without)
        require(self, gobo_graph_remove_task(self->renderer, self->work->without, &self->error));
    for (char **setting = self->work->settings; *setting; setting++) {
        if ((*setting)[strcspn(*setting, ".=")] != '.')
            continue;
        const char *task = strtok(*setting, "."), *param = strtok(NULL, "=");
        require(self, gobo_graph_set_param(self->renderer, task, param ? param : "",
                                           strtok(NULL, ""), &self->error));
    }
}

static gobo_scene_id add_node(player *self, gobo_scene_node node)
{
    node.size = sizeof node;
    gobo_scene_id id = gobo_scene_add_node(self->scene, &node, &self->error);
    require(self, id);
    return id;
}

static void add_light(player *self, gobo_scene_light light, gobo_scene_transform transform)
{
    light.size = sizeof light;
    gobo_scene_id id = gobo_scene_add_light(self->scene, &light, &self->error);
    require(self, id);
    add_node(self, (gobo_scene_node){.light = id, .transform = transform});
}

static gobo_scene_transform transform_of(cube_place at)
{
    return (gobo_scene_transform){{at.centre[0], at.centre[1], at.centre[2]},
                                  .scale = {at.scale[0], at.scale[1], at.scale[2]}};
}

static void add_field(player *self)
{
    const workload *work = self->work;
    cube_mesh cube = field_mesh();
    gobo_scene_id material = gobo_scene_add_material(
        self->scene,
        GOBO_DESC(gobo_scene_material, .roughness = field_roughness,
                  .base_color = {field_color[0], field_color[1], field_color[2], 1}),
        &self->error);
    gobo_scene_id mesh = gobo_scene_add_mesh(
        self->scene,
        GOBO_DESC(gobo_scene_primitive, .vertex_count = CUBE_VERTICES, .index_count = CUBE_INDICES,
                  .material = material, .positions = cube.positions[0], .normals = cube.normals[0],
                  .indices = cube.indices),
        &self->error);
    require(self, material && mesh);
    for (uint32_t i = 0; i <= work->cubes; i++) {
        gobo_scene_id node =
            add_node(self, (gobo_scene_node){.mesh = mesh,
                                             .transform = transform_of(field_cube(work, i, 0))});
        if (i < work->movers)
            self->movers[i] = node;
    }
    for (uint32_t i = 0; i < work->lamps; i++) {
        field_lamp lamp = field_lamp_at(work, i);
        add_light(self,
                  (gobo_scene_light){.type = GOBO_SCENE_POINT,
                                     .color = {lamp.color[0], lamp.color[1], lamp.color[2]},
                                     .intensity = lamp.candela,
                                     .range = lamp.range},
                  (gobo_scene_transform){{lamp.position[0], lamp.position[1], lamp.position[2]}});
    }
}

static void set_scene(player *self, gobo_scene_loading *loading)
{
    const workload *work = self->work;
    const float *sun = workload_sun_direction, nits = workload_ambient_nits;
    self->scene = work->file ? gobo_scene_load_finish(loading, &self->error)
                             : gobo_scene_create(&self->error);
    require(self, self->scene);
    if (!work->file)
        add_field(self);
    add_light(self, (gobo_scene_light){.intensity = workload_sun_lux},
              gobo_scene_look_at((double[3]){0}, (double[]){sun[0], sun[1], sun[2]}));
    gobo_renderer_set_scene(self->renderer, self->scene);

    gobo_view view = {sizeof view, .fov = WORKLOAD_FOV_DEGREES * 3.14159265f / 180};
    memcpy(view.eye, work->eye, sizeof view.eye);
    memcpy(view.target, work->target, sizeof view.target);
    gobo_image sky = {2, 1, GOBO_IMAGE_RGBA32F,
                      .pixels = (float[]){nits, nits, nits, 1, nits, nits, nits, 1}};
    require(self, gobo_renderer_set_view(self->renderer, &view, &self->error) &&
                      gobo_renderer_set_environment(self->renderer, GOBO_ENVIRONMENT_IMAGE, &sky,
                                                    &self->error));
}

/* The work that player_libplacebo.c does too. */
static void set_footage(player *self)
{
    const workload *work = self->work;
    footage frame = footage_make(work);
    gobo_image image = {frame.width, frame.height,
                        frame.light ? GOBO_IMAGE_RGBA32F : GOBO_IMAGE_RGBA8,
                        .pixels = frame.light ? (void *)frame.light : frame.bytes};
    require(self, gobo_graph_load(self->renderer, "image", &self->error) &&
                      gobo_renderer_set_input(self->renderer, "source", &image, &self->error));
    free(image.pixels);
    if (work->shader) {
        require(self, gobo_graph_insert_file(self->renderer, work->shader, NULL, &self->error));
        return;
    }
    insert(self, "tonemap", "tonemap", "before_tonemap");
    insert(self, "grade", "color_grade", "after_tonemap");
    require(self,
            gobo_graph_set_param(self->renderer, "tonemap", "curve", "reinhard", &self->error) &&
                gobo_graph_set_param(self->renderer, "grade", "file", work->table, &self->error));
}

player *player_open(const workload *work)
{
    player *self = allocate(1, sizeof *self);
    self->work = work;
    self->movers = allocate(work->movers, sizeof *self->movers);
    gobo_scene_loading *loading = work->file ? gobo_scene_load_start(work->file, NULL) : NULL;
    self->renderer = gobo_renderer_create(
        GOBO_DESC(gobo_renderer_desc, .flags = work->timings ? GOBO_RENDERER_TIMINGS : 0),
        &self->error);
    require(self, self->renderer && gobo_renderer_set_size(self->renderer, work->width,
                                                           work->height, &self->error));
    if (work->shader || work->table) {
        set_footage(self);
    } else {
        set_scene(self, loading);
        set_graph(self);
    }
    return self;
}

static void keep_picture(void *pixels, int32_t number, const gobo_image *picture)
{
    (void)number;
    memcpy(pixels, picture->pixels, (size_t)picture->width * picture->height * 4);
}

void player_draw(player *self, int32_t frame, unsigned char *pixels)
{
    for (uint32_t i = 0; i < self->work->movers; i++) {
        gobo_scene_transform transform = transform_of(field_cube(self->work, i, frame));
        require(self,
                gobo_scene_set_transform(self->scene, self->movers[i], &transform, &self->error));
    }
    gobo_frame_desc desc = {sizeof desc, frame, frame / 60.0, pixels ? keep_picture : NULL, pixels};
    require(self, gobo_renderer_render(self->renderer, &desc, &self->error));
    if (pixels)
        player_wait(self);
}

void player_wait(player *self)
{
    require(self, gobo_renderer_finish(self->renderer, &self->error));
}

static json_t *time_passes(player *self, uint32_t count)
{
    double(*samples)[TIMED_FRAMES] = allocate(count, sizeof *samples);
    gobo_pass_stats pass = {sizeof pass};
    for (int32_t frame = 0; frame < TIMED_FRAMES; frame++) {
        player_draw(self, frame, NULL);
        for (uint32_t i = 0; i < count && gobo_renderer_pass_stats(self->renderer, i, &pass); i++)
            samples[i][frame] = pass.gpu_ms;
    }
    json_t *passes = json_array();
    for (uint32_t i = 0; i < count && gobo_renderer_pass_stats(self->renderer, i, &pass); i++)
        if (!pass.culled)
            json_array_append_new(passes,
                                  json_pack("{s:s, s:s, s:f}", "task", pass.task, "name", pass.name,
                                            "gpu_ms", play_median(samples[i], TIMED_FRAMES)));
    free(samples);
    return passes;
}

void player_report(player *self, json_t *report)
{
    gobo_stats stats = {sizeof stats};
    gobo_renderer_stats(self->renderer, &stats);
    json_object_set_new(report, "device", json_string(stats.device));
    json_object_set_new(report, "build_ms", json_real(stats.build_ms));
    if (self->work->timings)
        json_object_set_new(report, "passes", time_passes(self, stats.pass_count));
}

void player_close(player *self)
{
    gobo_renderer_destroy(self->renderer);
    gobo_scene_release(self->scene);
    free(self->movers);
    free(self);
}
