/* Runs an mpv user shader. The source stands for a frame of video, and the output is as large as
 * the picture that is being rendered, which stands for the screen. */
#include "player.h"

#include <gobo/effect.h>
#include <gobo/ext/opener.h>
#include <gobo/ext/past.h>

static const gobo_port ports[] = {GOBO_EFFECT_PORTS};

static const gobo_param params[] = {
    [PATH] = {.name = "file",
              .doc = "The user shader, whose PARAM blocks add further parameters",
              .type = GOBO_PARAM_FILE},
    [VIDEO] = {.name = "video",
               .doc = "The planes that the source is split into; auto is yuv444 if the shader "
                      "names luma or chroma, else rgb",
               .type = GOBO_PARAM_ENUM,
               .flags = GOBO_PARAM_REBUILD,
               .choices = GOBO_NAMES("auto", "rgb", "yuv444", "yuv420")},
};

typedef struct state {
    script script;              /* first, for the passes to find */
    const gobo_shader *shaders; /* with the parameters' defaults */
    gobo_resource *tables;      /* those that have data */
} state;

static gobo_resource make_table(gobo_task *task, const table *from)
{
    uint32_t keep = from->data ? 0 : GOBO_KEEP_PERSISTENT;
    if (from->is_buffer)
        return (from->data ? task->gpu->create_buffer : task->graph->add_buffer)(
            task, GOBO_DESC(gobo_buffer_desc, .name = from->name, .keep = keep,
                            .bytes = from->bytes, .data = from->data));
    return (from->data ? task->gpu->create_texture : task->graph->add_texture)(
        task, GOBO_DESC(gobo_texture_desc, .name = from->name, .format = from->format, .keep = keep,
                        .width = from->size[0], .height = from->size[1], .layers = from->size[2],
                        .shape = from->dimensions == 3 ? GOBO_SHAPE_3D : GOBO_SHAPE_2D,
                        .data = from->data));
}

static gobo_status init(gobo_task *task)
{
    state *self = task->state;
    script *file = &self->script;
    file->task = task;
    if (!*gobo_text(task, PATH))
        return GOBO_OK;
    if (!script_read(file, gobo_text(task, PATH)) ||
        !(self->shaders = script_compile(file, task, NULL)) ||
        !(self->tables = task->host->alloc(task, (file->tables.count + 1) * sizeof *self->tables)))
        return GOBO_FAILED;
    for (uint32_t i = 0; i < file->tables.count; i++)
        if (file->tables.items[i].data)
            self->tables[i] = make_table(task, &file->tables.items[i]);
    task->host->describe(task, GOBO_TABLES(.params = file->parameters.items,
                                           .param_count = file->parameters.count,
                                           .param_stride = sizeof(gobo_param)));
    return GOBO_OK;
}

static gobo_status record(gobo_task *task)
{
    const state *self = task->state;
    const script *file = &self->script;
    gobo_resource source = gobo_input(task, GOBO_EFFECT_SOURCE);
    if (!self->shaders) {
        gobo_resolve(task, GOBO_EFFECT_OUTPUT, source);
        return GOBO_OK;
    }
    double values[MOST_PARAMETERS] = {0};
    bool changes_code = false;
    for (uint32_t i = 0; i < file->parameters.count; i++) {
        const gobo_param *param = &file->parameters.items[i];
        if (!(param->flags & GOBO_PARAM_REBUILD))
            continue;
        const gobo_value *value = gobo_value_of(task, FIRST_PARAMETER + i);
        values[i] = param->type == GOBO_PARAM_FLOAT ? (double)value->v[0] : value->i;
        changes_code |= file->uses.items[i].is_constant && values[i] != file->uses.items[i].initial;
    }
    /* Storage that starts as zeros is the graph's, so that it outlasts a swap. */
    gobo_resource tables[MOST_BLOCKS];
    for (uint32_t i = 0; i < file->tables.count; i++)
        tables[i] = self->tables[i] ? self->tables[i] : make_table(task, &file->tables.items[i]);

    fx_size screen = fx_output_size(task);
    player playing = {.task = task,
                      .script = file,
                      .shaders = changes_code ? script_compile(file, task, values) : self->shaders,
                      .tables = tables,
                      .values = values,
                      .screen = {screen.width, screen.height}};
    if (!playing.shaders)
        return GOBO_FAILED;
    fx_export(task, GOBO_EFFECT_OUTPUT, play(&playing, source), source, FX_PREMULTIPLIED);
    return GOBO_OK;
}

static void get_past(gobo_task *task, gobo_past *past)
{
    const script *file = task->state;
    for (uint32_t i = 0; i < file->tables.count; i++)
        past->flags |= file->tables.items[i].is_storage ? GOBO_PAST_ALL : 0;
}

static uint32_t test_file(gobo_candidate *candidate)
{
    if (strstr(candidate->text, "//!HOOK "))
        return GOBO_MATCH_CONTENT + 5; /* a hook may well define another format's functions */
    return fx_has_suffix(candidate->path, ".hook") ? GOBO_MATCH_EXTENSION : GOBO_MATCH_NO;
}

static const void *extension(const char *id)
{
    static const char *const suffixes[] = {".hook", ".glsl", NULL};
    static const gobo_opener_api opener = {sizeof opener, .extensions = suffixes,
                                           .test = test_file};
    static const gobo_past_api past = {sizeof past, .get = get_past};
    if (strcmp(id, GOBO_EXT_PAST) == 0)
        return &past;
    return strcmp(id, GOBO_EXT_OPENER) == 0 ? &opener : NULL;
}

GOBO_PLUGIN(.name = "mpv", .version = "1.0", .required_extensions = GOBO_NAMES(GOBO_EXT_GLSL),
            .types = GOBO_TYPES(GOBO_TASK_TYPE(.id = "mpv", .doc = "An mpv user shader",
                                               .stage = GOBO_STAGE_AFTER_TONEMAP,
                                               .tables = GOBO_TABLES(GOBO_PORTS(ports),
                                                                     GOBO_PARAMS(params)),
                                               .state_size = sizeof(state), .init = init,
                                               .record = record, .extension = extension)))
