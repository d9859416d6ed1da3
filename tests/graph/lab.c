#include "lab.h"

#include "lab_pair.frag.h"
#include "lab_sum.comp.h"
#include "lab_sum.frag.h"
#include "lab_sum.vert.h"

enum {
    MOST_TYPES = 128,
    MOST_OPS = 256
};

lab_state lab;

typedef struct lab_build {
    lab_op ops[MOST_OPS];
    uint32_t count;
    gobo_resource no_texture, no_numbers;
} lab_build;

typedef struct constants {
    float value, gain, ramp, depth;
} constants;

static struct definition {
    gobo_task_type type;
    const gobo_task_type *types[2];
    gobo_plugin plugin;
    char id[32];
} definitions[MOST_TYPES];
static uint32_t definition_count;
static json_t *report;

static const gobo_port PORTS[] = {
    {.name = "source", .doc = "To read", .flags = GOBO_PORT_OPTIONAL},
    {.name = "target", .doc = "To draw over", .flags = GOBO_PORT_OPTIONAL},
    {.name = "output", .doc = "The result", .flags = GOBO_PORT_OUTPUT | GOBO_PORT_OPTIONAL},
};
static const gobo_param PARAMS[] = {
    {.name = "amount", .doc = "To add", .initial = "0", .min = -100, .max = 100},
    {.name = "steps",
     .doc = "To repeat",
     .initial = "1",
     .type = GOBO_PARAM_INT,
     .flags = GOBO_PARAM_REBUILD},
};
static const gobo_tables *const TABLES = GOBO_TABLES(GOBO_PORTS(PORTS), GOBO_PARAMS(PARAMS));

static gobo_region region_of(lab_part part)
{
    return (gobo_region){
        .resource = part.resource, .mip = part.mip, .layer = part.layer, .layers = 1};
}

static void execute(gobo_task *task, gobo_cmd *cmd, uint32_t id)
{
    const lab_op *op = &((const lab_build *)task->build)->ops[id];
    size_t length = strlen(lab.ran);
    if (op->name && length + 1 < sizeof lab.ran)
        lab.ran[length] = op->name[0];
    if (op->run) {
        op->run(task, cmd);
    } else if (op->kind == GOBO_PASS_TRANSFER) {
        gobo_region source = region_of(op->a), target = region_of(op->out);
        if (gobo_info(task, target.resource).kind == GOBO_BUFFER)
            source.width = source.height = 1;
        cmd->api->copy(cmd, &source, &target);
    } else {
        constants pushed = {op->live_value ? *op->live_value : op->value,
                            op->gain != 0 ? op->gain : 1, op->ramp, op->z};
        gobo_push(cmd, &pushed);
        if (op->kind == GOBO_PASS_RASTER)
            cmd->api->draw(cmd, 4, 1, 0);
        else
            cmd->api->dispatch_over(cmd, op->out.resource, op->out.mip);
    }
}

static gobo_bool condition(gobo_task *task, uint32_t id)
{
    return !lab.closed[((const lab_build *)task->build)->ops[id].gate];
}

static void use_part(gobo_task *task, gobo_pass pass, lab_part part, gobo_use_desc use)
{
    use.size = sizeof use;
    use.resource = part.resource;
    use.mip = part.mip;
    use.mips = part.all_mips ? 0 : 1;
    use.layer = part.layer;
    use.layers = 1;
    if (part.resource)
        task->graph->use(task, pass, &use);
}

static void read_inputs(gobo_task *task, gobo_pass pass, const lab_op *op)
{
    lab_build *build = task->build;
    if (!build->no_texture) {
        build->no_texture =
            gobo_create_texture(task, .name = "no texture", .width = 1, .height = 1);
        build->no_numbers = gobo_create_buffer(task, .name = "no numbers", .bytes = 16);
    }
    for (uint32_t slot = 0; slot < 2; slot++) {
        lab_part part = slot ? op->b : op->a;
        use_part(
            task, pass, part.resource ? part : (lab_part){build->no_texture},
            (gobo_use_desc){.flags = GOBO_USE_BIND, .slot = slot, .sampler = GOBO_SAMPLER_NEAREST});
    }
    gobo_read(task, pass, 2, op->numbers ? op->numbers : build->no_numbers);
}

static void add_raster(gobo_task *task, gobo_pass pass, const lab_op *op, uint32_t flags)
{
    gobo_use_desc color = {.access = GOBO_COLOR_TARGET, .flags = flags};
    use_part(task, pass, op->out, color);
    use_part(task, pass, (lab_part){op->second}, color);
    use_part(task, pass, (lab_part){op->depth},
             (gobo_use_desc){.access = op->depth_read_only ? GOBO_DEPTH_TEST : GOBO_DEPTH_TARGET});
    const gobo_shader *fragment = op->second ? &lab_pair_frag : &lab_sum_frag;
    gobo_add_pipeline(
        task, pass, .vertex = &lab_sum_vert, .fragment = op->out.resource ? fragment : NULL,
        .constant_count = 1, .constants = (uint32_t[]){op->left_half},
        .topology = GOBO_TRIANGLE_STRIP, .blend = op->add ? GOBO_BLEND_ADD : 0,
        .blend_alpha = op->add ? GOBO_BLEND(GOBO_FACTOR_ONE, GOBO_OP_MAX, GOBO_FACTOR_ONE) : 0);
}

gobo_pass lab_add(gobo_task *task, const lab_op *op)
{
    lab_build *build = task->build;
    if (build->count == MOST_OPS)
        abort();
    build->ops[build->count] = *op;
    gobo_pass pass = gobo_add_pass(task, .kind = op->kind, .name = op->name, .id = build->count++,
                                   .flags = op->flags | (op->gate ? GOBO_PASS_CONDITIONAL : 0));
    uint32_t flags = op->overwrite ? GOBO_USE_OVERWRITE : 0;
    if (op->run)
        return pass;
    if (op->kind == GOBO_PASS_TRANSFER) {
        use_part(task, pass, op->a, (gobo_use_desc){.access = GOBO_COPY_SOURCE});
        use_part(task, pass, op->out, (gobo_use_desc){.access = GOBO_COPY_TARGET, .flags = flags});
        return pass;
    }
    read_inputs(task, pass, op);
    if (op->kind == GOBO_PASS_RASTER) {
        add_raster(task, pass, op, flags);
        return pass;
    }
    use_part(task, pass, op->out,
             (gobo_use_desc){.access = GOBO_WRITE, .flags = flags | GOBO_USE_BIND, .slot = 3});
    gobo_add_pipeline(task, pass, .compute = &lab_sum_comp, .constant_count = 1,
                      .constants = (uint32_t[]){op->left_half});
    return pass;
}

gobo_status lab_finish(gobo_task *task, lab_op op)
{
    op.out.resource = gobo_add_texture(task, .name = "result", .format = GOBO_FORMAT_RGBA32F,
                                       .sizing = GOBO_SIZE_OUTPUT);
    op.overwrite = true;
    lab_add(task, &op);
    gobo_resolve(task, LAB_OUTPUT, op.out.resource);
    return GOBO_OK;
}

static gobo_status paint(gobo_task *task)
{
    lab.records++;
    return LAB_FINISH(task, .live_value = gobo_vector(task, LAB_AMOUNT));
}

static gobo_status twice(gobo_task *task)
{
    lab.records++;
    gobo_resource source = gobo_input(task, LAB_SOURCE);
    LAB_FINISH(task, .a = {source}, .gain = 2, .live_value = gobo_vector(task, LAB_AMOUNT));
    gobo_pass_through(task, source, gobo_output(task, LAB_OUTPUT));
    return GOBO_OK;
}

static void define(const gobo_task_type *type)
{
    REQUIRE(definition_count < MOST_TYPES);
    struct definition *d = &definitions[definition_count++];
    snprintf(d->id, sizeof d->id, "%s", type->id);
    d->type = *type;
    d->type.size = sizeof d->type;
    d->type.id = d->id;
    d->type.doc = "A task of a test";
    d->type.tables = type->tables ? type->tables : TABLES;
    d->type.build_size = sizeof(lab_build);
    d->type.execute = execute;
    d->type.condition = condition;
    d->types[0] = &d->type;
    d->plugin =
        (gobo_plugin){.size = sizeof d->plugin, .name = d->id, .version = "1", .types = d->types};
    RIG_OK(gobo_renderer_register(lab.renderer, &d->plugin, RIG_ERROR));
}

static void open_lab(void)
{
    if (lab.renderer)
        return;
    lab.renderer = rig_start("{'gobo': 1, 'tasks': []}", LAB_SIZE, LAB_SIZE);
    define(GOBO_TASK_TYPE(.id = "paint", .record = paint));
    define(GOBO_TASK_TYPE(.id = "twice", .record = twice, .stage = GOBO_STAGE_AFTER_OPAQUE));
}

void lab_define(const gobo_task_type *type)
{
    open_lab();
    define(type);
}

void lab_teach(gobo_renderer *renderer)
{
    for (uint32_t i = 0; i < definition_count; i++)
        RIG_OK(gobo_renderer_register(renderer, &definitions[i].plugin, RIG_ERROR));
}

void lab_start(const char *tasks, const char *output)
{
    open_lab();
    char graph[4096];
    snprintf(graph, sizeof graph, "{'gobo': 1, 'tasks': [%s], 'output': '%s'}", tasks, output);
    /* Tasks would keep their instances from a graph with the same names. */
    rig_start("{'gobo': 1, 'tasks': []}", LAB_SIZE, LAB_SIZE);
    rig_start(graph, LAB_SIZE, LAB_SIZE);
    memset(lab.closed, 0, sizeof lab.closed);
    lab.records = 0;
}

void lab_start_type(gobo_task_type type)
{
    char id[32], tasks[128];
    snprintf(id, sizeof id, "lab.type%u", definition_count);
    snprintf(tasks, sizeof tasks, "{'name': 'it', 'type': '%s'}", id);
    type.id = id;
    lab_define(&type);
    lab_start(tasks, "it.output");
}

void lab_start_one(gobo_status (*record)(gobo_task *task))
{
    lab_start_type((gobo_task_type){.record = record});
}

float lab_frame(void)
{
    memset(lab.ran, 0, sizeof lab.ran);
    json_decref(report);
    report = NULL;
    return rig_render(1, 0)[0];
}

float lab_right(void)
{
    return rig_pixel(LAB_SIZE - 1, LAB_SIZE - 1)[0];
}

const char *lab_frame_failure(void)
{
    RIG_OK(gobo_renderer_build(lab.renderer, RIG_ERROR));
    gobo_image image = {0};
    REQUIRE(!gobo_renderer_capture(lab.renderer, 0, 0, &image, RIG_ERROR));
    return rig_error()->message;
}

gobo_stats lab_stats(void)
{
    gobo_stats stats = {.size = sizeof stats};
    gobo_renderer_stats(lab.renderer, &stats);
    return stats;
}

json_t *lab_reported(const char *list, const char *name)
{
    if (!report) {
        char *text = gobo_renderer_report(lab.renderer, GOBO_REPORT_JSON, RIG_ERROR);
        RIG_OK(text);
        report = json_loads(text, 0, NULL);
        gobo_free(text);
    }
    json_t *entries = json_object_get(report, list);
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const char *found = json_string_value(json_object_get(json_array_get(entries, i), "name"));
        if (strlen(found) >= strlen(name) &&
            strcmp(found + strlen(found) - strlen(name), name) == 0)
            return json_array_get(entries, i);
    }
    test_stop(name, __FILE__, __LINE__);
}

json_int_t lab_number(const json_t *object, const char *key)
{
    REQUIRE(json_is_integer(json_object_get(object, key)));
    return json_integer_value(json_object_get(object, key));
}

bool lab_share_memory(const char *a, const char *b)
{
    const json_t *x = lab_reported("resources", a), *y = lab_reported("resources", b);
    return lab_number(x, "heap") == lab_number(y, "heap") &&
           lab_number(x, "offset") < lab_number(y, "offset") + lab_number(y, "bytes") &&
           lab_number(y, "offset") < lab_number(x, "offset") + lab_number(x, "bytes");
}
