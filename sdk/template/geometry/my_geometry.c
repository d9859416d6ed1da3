/* The task my_geometry: a compute pass makes a rippling ring in each frame. The ring joins the
 * scene, so later tasks light it and give it shadows, with no wiring. */
#include <gobo/ext/scene.h>

#include "geometry.comp.h" /* made by the build; defines geometry_comp */

/* These are in the shader too. */
enum {
    AROUND = 192,
    ACROSS = 32,
    VERTICES = AROUND * ACROSS * 6,
    GROUP_SIZE = 64
};

enum {
    CENTRE,
    RADIUS,
    COLOR
};

static const gobo_param params[] = {
    {.name = "centre",
     .doc = "Where it is; at first, in the demo's hall",
     .initial = "0,2.6,19.5",
     .type = GOBO_PARAM_VECTOR,
     .flags = GOBO_PARAM_POSITION},
    {.name = "radius", .doc = "How far it reaches", .initial = "1.5", .min = 0.001, .max = 1000},
    {.name = "color", .doc = "Its base colour", .initial = "0.9,0.3,0.1", .type = GOBO_PARAM_COLOR},
};

/* The host reads these in each frame, so they live in `build`. */
typedef struct build {
    gobo_mesh_material material;
    float bounds[6];
} build;

/* A buffer with a vec4 for each vertex, which the pass fills. */
static gobo_resource add_vertices(gobo_task *task, gobo_pass pass, uint32_t slot, const char *name)
{
    gobo_resource buffer =
        gobo_add_buffer(task, .name = name, .bytes = VERTICES * sizeof(float[4]));
    gobo_overwrite(task, pass, slot, buffer);
    return buffer;
}

/* At every build: adds the pass, and puts its triangles into the scene. */
static gobo_status record(gobo_task *task)
{
    build *self = (build *)task->build;
    self->material.size = sizeof self->material;
    self->material.roughness = 0.35f;
    task->graph->subscribe(task, GOBO_EVENT_FRAME, 0);

    gobo_pass pass = gobo_add_pass(task, .name = "vertices");
    gobo_mesh_desc ring = {.size = sizeof ring, .count = VERTICES, .material = &self->material};
    ring.positions = add_vertices(task, pass, 0, "positions");
    ring.normals = add_vertices(task, pass, 1, "normals");
    ring.previous = add_vertices(task, pass, 2, "previous");
    gobo_add_pipeline(task, pass, .compute = &geometry_comp);

    const gobo_mesh_desc *meshes[] = {&ring};
    gobo_add_list(task, .flags = GOBO_LIST_AS_SCENE, .name = "scene",
                  .source = gobo_find(task, "scene_objects"), .meshes = meshes,
                  .mesh_count = GOBO_COUNT(meshes), .bounds = self->bounds);
    return GOBO_OK;
}

/* Before each frame: sets the colour, and the box that shadows must cover. */
static void event(gobo_task *task, uint32_t id, const gobo_event *frame)
{
    (void)id;
    (void)frame;
    build *self = (build *)task->build;
    memcpy(self->material.base_color, gobo_vector(task, COLOR), sizeof self->material.base_color);
    for (int axis = 0; axis < 3; axis++) {
        self->bounds[axis] = gobo_vector(task, CENTRE)[axis] - gobo_float(task, RADIUS);
        self->bounds[axis + 3] = gobo_vector(task, CENTRE)[axis] + gobo_float(task, RADIUS);
    }
}

/* In every frame: runs the shader once for each vertex. */
static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t pass)
{
    (void)pass;
    const float *centre = gobo_vector(task, CENTRE);
    const float settings[] = {centre[0], centre[1], centre[2], gobo_float(task, RADIUS)};
    gobo_push(cmd, &settings);
    cmd->api->dispatch(cmd, VERTICES / GROUP_SIZE, 1, 1);
}

/* The stage puts it before the shadows are drawn. */
GOBO_PLUGIN(.name = "my_geometry", .version = GOBO_PROJECT_VERSION,
            .types = GOBO_TYPES(GOBO_TASK_TYPE(.id = "my_geometry", .doc = "Adds a rippling ring",
                                               .stage = GOBO_STAGE_BEFORE_SCENE,
                                               .tables = GOBO_TABLES(GOBO_PARAMS(params)),
                                               .build_size = sizeof(build), .record = record,
                                               .execute = execute, .event = event)),
            .required_extensions = GOBO_NAMES(GOBO_EXT_SCENE), .author = "Your name",
            .license = "Your licence", .url = "https://example.com")
