/* Clears colour, depth and stencil. Each target gets a pass of its own, so that they may differ in
 * size, and one that nothing reads costs nothing. */
#include <gobo/sdk.h>

/* Input i is cleared by the pass with id i, and comes out as OUTPUT + i. */
enum {
    TARGET,
    TARGET_1,
    TARGET_2,
    TARGET_3,
    DEPTH,
    INPUT_COUNT,
    OUTPUT = INPUT_COUNT
};
enum {
    COLOR,
    DEPTH_VALUE,
    STENCIL
};

#define COLOR_INPUT(port, text)                                                                    \
    {                                                                                              \
        .name = (port), .doc = (text), .flags = GOBO_PORT_OPTIONAL,                                \
        .formats = GOBO_FORMATS_COLOR | GOBO_FORMATS_UINT                                          \
    }
#define CLEARED(port, text)                                                                        \
    {                                                                                              \
        .name = (port), .doc = (text), .flags = GOBO_PORT_OUTPUT | GOBO_PORT_OPTIONAL              \
    }

static const gobo_port ports[] = {
    COLOR_INPUT("target", "A colour texture to clear"),
    COLOR_INPUT("target_1", "A second one"),
    COLOR_INPUT("target_2", "A third"),
    COLOR_INPUT("target_3", "A fourth"),
    {.name = "depth",
     .doc = "A depth texture to clear, with its stencil",
     .flags = GOBO_PORT_OPTIONAL,
     .formats = GOBO_FORMATS_DEPTH},
    CLEARED("output", "The target, cleared"),
    CLEARED("output_1", "The second, cleared"),
    CLEARED("output_2", "The third, cleared"),
    CLEARED("output_3", "The fourth, cleared"),
    CLEARED("output_depth", "The depth texture, cleared"),
};

static const gobo_param params[] = {
    [COLOR] = {.name = "color",
               .doc = "What the colour targets are set to",
               .type = GOBO_PARAM_COLOR,
               .components = 4,
               .initial = "0,0,0,0"},
    [DEPTH_VALUE] = {.name = "depth",
                     .doc = "What depth is set to: 0 is far and 1 is near",
                     .initial = "0",
                     .max = 1},
    [STENCIL] = {.name = "stencil",
                 .doc = "What the stencil is set to",
                 .type = GOBO_PARAM_INT,
                 .initial = "0",
                 .max = 255},
};

typedef struct build {
    float values[INPUT_COUNT][4];
    bool is_scene_color[INPUT_COUNT];
    bool by_transfer[INPUT_COUNT];
} build;

static void add_clear(gobo_task *task, uint32_t port)
{
    build *self = task->build;
    gobo_resource target = gobo_input(task, port);
    gobo_resource_info info = gobo_info(task, target);
    self->is_scene_color[port] = strcmp(info.meaning, GOBO_MEANING_SCENE_COLOR) == 0;
    /* A raster pass clears as it loads its target, for next to nothing, but only one mip of it. */
    self->by_transfer[port] = info.mips > 1 || info.layers > 1 || info.shape != GOBO_SHAPE_2D ||
                              !(info.can & GOBO_CAN_TARGET);

    gobo_pass pass =
        gobo_add_pass(task, .name = port == TARGET ? NULL : ports[port].name, .id = port,
                      .kind = self->by_transfer[port] ? GOBO_PASS_TRANSFER : GOBO_PASS_RASTER);
    if (self->by_transfer[port])
        gobo_use(task, pass, .access = GOBO_COPY_TARGET, .resource = target,
                 .flags = GOBO_USE_OVERWRITE);
    else
        gobo_use(task, pass, .access = port == DEPTH ? GOBO_DEPTH_TARGET : GOBO_COLOR_TARGET,
                 .resource = target, .flags = GOBO_USE_CLEAR, .clear = self->values[port]);
    gobo_resolve(task, OUTPUT + port, target);
}

static gobo_status record(gobo_task *task)
{
    bool wired = false;
    for (uint32_t port = 0; port < INPUT_COUNT; port++) {
        if (gobo_input(task, port)) {
            add_clear(task, port);
            wired = true;
        }
    }
    if (!wired)
        return gobo_fail(
            task, "nothing to clear: expected the input \"target\" or \"depth\", found neither");
    task->graph->subscribe(task, GOBO_EVENT_FRAME, 0);
    return GOBO_OK;
}

/* Parameters and the pre-exposure can change in any frame. */
static void event(gobo_task *task, uint32_t id, const gobo_event *frame)
{
    (void)id, (void)frame;
    build *self = task->build;
    const float *color = gobo_vector(task, COLOR);
    for (uint32_t port = TARGET; port < DEPTH; port++) {
        float exposure = self->is_scene_color[port] ? task->frame->pre_exposure : 1.0f;
        for (int channel = 0; channel < 3; channel++)
            self->values[port][channel] = color[channel] * exposure;
        self->values[port][3] = color[3];
    }
    self->values[DEPTH][0] = gobo_float(task, DEPTH_VALUE);
    self->values[DEPTH][1] = (float)gobo_int(task, STENCIL);
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t port)
{
    const build *self = task->build;
    if (self->by_transfer[port])
        cmd->api->clear(cmd, gobo_input(task, port), self->values[port]);
}

GOBO_PLUGIN(.name = "clear", .version = "1.0",
            .types = GOBO_TYPES(
                GOBO_TASK_TYPE(.id = "clear",
                               .doc = "Sets colour textures, depth and stencil to one value each",
                               .stage = GOBO_STAGE_BEFORE_OPAQUE, .priority = -400,
                               .tables = GOBO_TABLES(GOBO_PORTS(ports), GOBO_PARAMS(params)),
                               .build_size = sizeof(build), .record = record, .event = event,
                               .execute = execute)))
