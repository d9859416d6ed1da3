/* The task my_material: it shades chosen objects with a material of its own, lit like any other.
 * It draws them again, over what the scene pass has drawn. To shade only once, put it
 * in a graph file with no target, and wire "output_material" to an object_renderer's "material". */
#include <gobo/lighting.h>

#include "material.frag.h" /* made by the build; defines material_frag */

enum {
    TARGET,
    OUTPUT,
    OUTPUT_MATERIAL
};

static const gobo_port ports[] = {
    {.name = "target",
     .doc = "The lit scene",
     .flags = GOBO_PORT_OPTIONAL,
     .formats = GOBO_FORMATS_COLOR},
    {.name = "output", .doc = "The target", .flags = GOBO_PORT_OUTPUT | GOBO_PORT_OPTIONAL},
    {.name = "output_material",
     .doc = "The material alone",
     .kind = GOBO_MATERIAL,
     .flags = GOBO_PORT_OUTPUT},
};

enum {
    OBJECTS,
    COLOR,
    SPACING
};

static const gobo_param params[] = {
    {.name = "objects",
     .doc = "A query for what gets the material, such as Floor* or material=Stone",
     .initial = "*",
     .type = GOBO_PARAM_STRING},
    {.name = "color", .doc = "Of the stripes", .initial = "0.05,0.3,0.6", .type = GOBO_PARAM_COLOR},
    {.name = "spacing",
     .doc = "The height from one stripe to the next",
     .initial = "0.8",
     .min = 0.001,
     .max = 1000},
};

/* The shader's Settings. They are read at each draw, so they live in `build`. */
typedef struct settings {
    float color[3], spacing;
} settings;

/* At every build: makes the material, and has a sub-task draw with it. */
static gobo_status record(gobo_task *task)
{
    task->graph->subscribe(task, GOBO_EVENT_FRAME, 0);
    gobo_resource material =
        gobo_add_material(task, .name = "material",
                          .pipeline = GOBO_DESC(gobo_pipeline_desc, .fragment = &material_frag,
                                                .globals = GOBO_NAMES(GOBO_LIGHTING_GLOBALS),
                                                .outputs = GOBO_NAMES(GOBO_SCENE_OUTPUTS)),
                          .push = task->build, .push_bytes = sizeof(settings));
    gobo_resolve(task, OUTPUT_MATERIAL, material);
    if (!gobo_input(task, TARGET))
        return GOBO_OK;

    gobo_resource view = gobo_find(task, "view");
    gobo_resource objects =
        gobo_add_list(task, .name = "objects", .source = gobo_find(task, "scene_objects"),
                      .cameras = &view, .camera_count = 1, .select = gobo_text(task, OBJECTS));

    gobo_task *draw = gobo_subtask(task, "draw", "object_renderer");
    gobo_connect(task, draw, "target", gobo_input(task, TARGET));
    gobo_connect(task, draw, "depth", gobo_find(task, "scene_depth"));
    gobo_connect(task, draw, "objects", objects);
    gobo_connect(task, draw, "material", material);
    gobo_set(task, draw, "draw", "opaque");
    gobo_resolve(task, OUTPUT, gobo_record_subtask(task, draw));
    return GOBO_OK;
}

/* Before each frame: hands the parameters to the shader. */
static void event(gobo_task *task, uint32_t id, const gobo_event *frame)
{
    (void)id;
    (void)frame;
    settings *values = (settings *)task->build;
    memcpy(values->color, gobo_vector(task, COLOR), sizeof values->color);
    values->spacing = gobo_float(task, SPACING);
}

/* The priority puts it before reflections and ambient occlusion. */
GOBO_PLUGIN(.name = "my_material", .version = GOBO_PROJECT_VERSION,
            .types = GOBO_TYPES(
                GOBO_TASK_TYPE(.priority = -400, .id = "my_material",
                               .doc = "Paints stripes on objects", .stage = GOBO_STAGE_AFTER_OPAQUE,
                               .tables = GOBO_TABLES(GOBO_PORTS(ports), GOBO_PARAMS(params)),
                               .build_size = sizeof(settings), .record = record, .event = event)),
            .required_extensions = GOBO_NAMES(GOBO_EXT_SCENE), .author = "Your name",
            .license = "Your licence", .url = "https://example.com",
            .required_plugins = GOBO_NAMES("object_renderer"))
