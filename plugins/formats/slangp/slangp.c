/* Runs a RetroArch preset. The source stands for the game's picture, and the output is as large as
 * the picture that is being rendered, which stands for the viewport. */
#include "preset.h"

#include "common/passes.h"

#include <gobo/effect.h>
#include <gobo/ext/files.h>
#include <gobo/ext/opener.h>
#include <gobo/ext/past.h>

#include <math.h>

#include "stretch.frag.h"
#include "stretch.vert.h"

/* The preset's parameters follow the file. */
enum {
    PATH,
    FIRST_PARAMETER
};

static const gobo_port ports[] = {GOBO_EFFECT_PORTS};

static const gobo_param params[] = {
    [PATH] = {.name = "file",
              .doc = "The .slangp file, whose shaders add further parameters",
              .type = GOBO_PARAM_FILE},
};

typedef struct build {
    fx_size original, viewport;
    /* Each holds the picture of so many frames ago. A frame later, it gives the next one's. */
    gobo_resource history[MOST_HISTORY + 1];
    gobo_resource outputs[MOST_PASSES];
    fx_size sizes[MOST_PASSES], lookup_sizes[MOST_LOOKUPS];
} build;

static gobo_status init(gobo_task *task)
{
    preset *self = task->state;
    const char *path = gobo_text(task, PATH);
    self->task = task;
    if (!*path)
        return GOBO_OK;
    if (!preset_read(self, path) || !preset_compile(self) || !preset_reflect(self))
        return GOBO_FAILED;

    const gobo_files_api *files = task->host->extension(task, GOBO_EXT_FILES);
    for (uint32_t i = 0; i < self->lookups.count; i++) {
        lookup *table = &self->lookups.items[i];
        if (table->is_used)
            table->texture = files->load_picture(
                task, GOBO_DESC(gobo_picture_desc, .name = table->name, .path = table->path,
                                .flags = GOBO_LOAD_RAW | (table->has_mips ? GOBO_LOAD_MIPS : 0)));
    }
    task->host->describe(task, GOBO_TABLES(.params = self->parameters.items,
                                           .param_count = self->parameters.count,
                                           .param_stride = sizeof(gobo_param)));
    return GOBO_OK;
}

/* ---- Uniforms ---- */

static fx_size size_of(const build *made, texture_ref texture)
{
    return texture.kind == TEXTURE_HISTORY  ? made->original
           : texture.kind == TEXTURE_LOOKUP ? made->lookup_sizes[texture.index]
                                            : made->sizes[texture.index];
}

static double number_of(gobo_task *task, const preset_pass *owner, const uniform *wanted)
{
    const build *made = task->build;
    const gobo_frame_block *frame = task->frame;
    double seconds = frame->delta > 0 ? frame->delta : 1 / 60.0;
    uint32_t count = frame->number > 0 ? (uint32_t)frame->number : 0;
    switch (wanted->kind) {
    case UNIFORM_PARAMETER: return gobo_float(task, FIRST_PARAMETER + wanted->texture.index);
    case UNIFORM_FRAME_COUNT:
        return owner->frame_count_period ? count % owner->frame_count_period : count;
    case UNIFORM_MICROSECONDS: return round(seconds * 1e6);
    case UNIFORM_FRAME_RATE: return 1 / seconds;
    case UNIFORM_ASPECT: return (double)made->original.width / made->original.height;
    default: return wanted->constant;
    }
}

static void write_uniform(gobo_task *task, uint32_t index, const uniform *wanted, char *to)
{
    static const float identity[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
    static const float unit_to_clip[16] = {2, 0, 0, 0, 0, 2, 0, 0, 0, 0, -1, 0, -1, -1, 0, 1};
    const preset *self = task->state;
    const build *made = task->build;
    if (wanted->kind == UNIFORM_MVP) {
        memcpy(to, is_drawn_to_screen(self, index) ? unit_to_clip : identity, sizeof identity);
    } else if (wanted->kind < UNIFORM_PARAMETER) {
        fx_size size = wanted->kind == UNIFORM_OUTPUT_SIZE     ? made->sizes[index]
                       : wanted->kind == UNIFORM_VIEWPORT_SIZE ? made->viewport
                                                               : size_of(made, wanted->texture);
        float width = (float)size.width, height = (float)size.height;
        memcpy(to, (float[]){width, height, 1 / width, 1 / height}, 4 * sizeof(float));
    } else {
        double number = number_of(task, &self->passes.items[index], wanted);
        if (wanted->is_integer)
            memcpy(to, &(int32_t){(int32_t)fmin(fmax(number, INT32_MIN), INT32_MAX)}, 4);
        else
            memcpy(to, &(float){(float)number}, 4);
    }
}

static void bind_uniforms(gobo_task *task, gobo_cmd *cmd, const fx_pass *drawn)
{
    const preset_pass *owner = drawn->user;
    char pushed[GOBO_PUSH_BYTES] = {0}, *block = NULL;
    if (owner->block_bytes) {
        gobo_region region;
        if (!(block = cmd->api->upload(cmd, owner->block_bytes, &region)))
            return;
        cmd->api->bind(cmd, owner->block_slot, &region, 0);
    }
    for (uint32_t i = 0; i < owner->uniforms.count; i++) {
        const uniform *wanted = &owner->uniforms.items[i];
        char *values = wanted->is_pushed ? pushed : block;
        if (values)
            write_uniform(task, drawn->index, wanted, values + wanted->offset);
    }
    gobo_push(cmd, &pushed);
}

/* ---- Textures and passes ---- */

static gobo_sampler sampler_of(bool is_linear, bool blends_mips, gobo_sampler wrap)
{
    return wrap | (is_linear ? 0 : GOBO_SAMPLER_NEAREST) |
           (is_linear && blends_mips ? 0 : GOBO_SAMPLER_NEAREST_MIP);
}

static bool has_mips(const preset *self, uint32_t index)
{
    return index + 1 < self->passes.count && self->passes.items[index + 1].wants_mips;
}

/* Whoever reads a pass's source reads it as that pass does. In RetroArch, a pass blends its
 * source's mips only if its own output has mips too. */
static gobo_sampler source_sampler(const preset *self, uint32_t index)
{
    const preset_pass *reader = &self->passes.items[index];
    return sampler_of(reader->is_linear, has_mips(self, index), reader->wrap);
}

static void read_texture(gobo_task *task, gobo_pass added, const sampler *wanted)
{
    const preset *self = task->state;
    const build *made = task->build;
    uint32_t index = wanted->texture.index;
    switch (wanted->texture.kind) {
    case TEXTURE_HISTORY:
        gobo_read(task, added, wanted->slot,
                  index ? gobo_previous(task, made->history[index - 1]) : made->history[0],
                  .sampler = source_sampler(self, 0));
        break;
    case TEXTURE_OUTPUT:
        gobo_read(task, added, wanted->slot, made->outputs[index],
                  .sampler = source_sampler(self, index + 1));
        break;
    case TEXTURE_FEEDBACK:
        gobo_read(task, added, wanted->slot, gobo_previous(task, made->outputs[index]),
                  .sampler = source_sampler(self, index));
        break;
    case TEXTURE_LOOKUP: {
        const lookup *table = &self->lookups.items[index];
        gobo_read(task, added, wanted->slot, table->texture,
                  .sampler = sampler_of(table->is_linear, true, table->wrap));
    }
    }
}

/* The game's picture has 8 bits, and no alpha. */
static void add_history(gobo_task *task, gobo_resource source)
{
    const preset *self = task->state;
    build *made = task->build;
    made->original = fx_size_of(task, source);
    for (uint32_t i = 0; i == 0 || i < self->history; i++) {
        const char *name = fx_print(task, "history %u", i);
        made->history[i] =
            gobo_add_texture(task, .name = name, .format = GOBO_FORMAT_RGBA8,
                             .width = made->original.width, .height = made->original.height,
                             .keep = self->history ? GOBO_KEEP_HISTORY : GOBO_KEEP_TRANSIENT);
        if (i == 0)
            fx_import(task, source, made->history[0], FX_OPAQUE);
        else
            task->graph->add_copy(
                task, GOBO_DESC(gobo_pass_desc, .kind = GOBO_PASS_TRANSFER, .name = name),
                gobo_previous(task, made->history[i - 1]), made->history[i]);
    }
}

static uint32_t scaled(const preset_pass *owner, unsigned axis, uint32_t source, uint32_t viewport)
{
    scale_type type = owner->scale_types[axis];
    float base = (float)(type == SCALE_SOURCE ? source : type == SCALE_VIEWPORT ? viewport : 1);
    return (uint32_t)fminf(fmaxf(roundf(base * owner->scales[axis]), 1), 1e9F);
}

/* All outputs exist before any pass does, since a pass can read the feedback of a later one. */
static void add_outputs(gobo_task *task)
{
    const preset *self = task->state;
    build *made = task->build;
    fx_size size = made->original;
    for (uint32_t i = 0; i < self->passes.count; i++) {
        const preset_pass *owner = &self->passes.items[i];
        bool is_screen = is_drawn_to_screen(self, i);
        size = is_screen ? made->viewport
                         : (fx_size){scaled(owner, 0, size.width, made->viewport.width),
                                     scaled(owner, 1, size.height, made->viewport.height)};
        made->sizes[i] = size;
        made->outputs[i] = gobo_add_texture(
            task, .name = fx_print(task, "pass %u", i), .width = size.width, .height = size.height,
            .format = is_screen ? GOBO_FORMAT_RGBA8 : owner->format,
            .mips = has_mips(self, i) ? GOBO_ALL_MIPS : 1,
            .keep = owner->has_feedback ? GOBO_KEEP_HISTORY : GOBO_KEEP_TRANSIENT);
    }
}

static void add_pass(gobo_task *task, uint32_t index)
{
    const preset *self = task->state;
    const build *made = task->build;
    const preset_pass *owner = &self->passes.items[index];
    const char *slash = strrchr(owner->path, '/');
    const char *name = fx_print(task, "%u %s", index, slash ? slash + 1 : owner->path);
    gobo_pass added = fx_add_pass(task, &(fx_pass){.name = name,
                                                   .vertex = &owner->vertex,
                                                   .fragment = &owner->fragment,
                                                   .target = made->outputs[index],
                                                   .vertices = 6,
                                                   .clear = true,
                                                   .bind = bind_uniforms,
                                                   .user = owner,
                                                   .index = index});
    for (uint32_t i = 0; i < owner->samplers.count; i++)
        read_texture(task, added, &owner->samplers.items[i]);
    fx_add_mips(task, made->outputs[index]);
}

/* RetroArch stretches a last pass that has a size of its own over the screen, without filtering. */
static gobo_resource add_stretch(gobo_task *task, gobo_resource last)
{
    const build *made = task->build;
    gobo_resource screen =
        gobo_add_texture(task, .name = "screen", .format = GOBO_FORMAT_RGBA8,
                         .width = made->viewport.width, .height = made->viewport.height);
    gobo_pass added = fx_add_pass(task, &(fx_pass){.name = "stretch",
                                                   .vertex = &stretch_vert,
                                                   .fragment = &stretch_frag,
                                                   .vertices = 6,
                                                   .target = screen});
    gobo_read(task, added, 0, last, .sampler = GOBO_SAMPLER_NEAREST);
    return screen;
}

static gobo_status record(gobo_task *task)
{
    const preset *self = task->state;
    build *made = task->build;
    gobo_resource source = gobo_input(task, GOBO_EFFECT_SOURCE);
    uint32_t count = self->passes.count;
    if (!count) {
        gobo_resolve(task, GOBO_EFFECT_OUTPUT, source);
        return GOBO_OK;
    }
    made->viewport = fx_output_size(task);
    for (uint32_t i = 0; i < self->lookups.count; i++)
        if (self->lookups.items[i].is_used)
            made->lookup_sizes[i] = fx_size_of(task, self->lookups.items[i].texture);
    add_history(task, source);
    add_outputs(task);
    for (uint32_t i = 0; i < count; i++)
        add_pass(task, i);
    gobo_resource last = made->outputs[count - 1];
    fx_export(task, GOBO_EFFECT_OUTPUT,
              is_drawn_to_screen(self, count - 1) ? last : add_stretch(task, last), source,
              FX_OPAQUE);
    return GOBO_OK;
}

static void get_past(gobo_task *task, gobo_past *past)
{
    const preset *self = task->state;
    past->frames = self->history;
    for (uint32_t i = 0; i < self->passes.count; i++)
        past->flags |= self->passes.items[i].has_feedback ? GOBO_PAST_ALL : 0;
}

static const void *extension(const char *id)
{
    static const char *const suffixes[] = {".slangp", NULL};
    static const gobo_opener_api opener = {sizeof opener, .extensions = suffixes};
    static const gobo_past_api past = {sizeof past, .get = get_past};
    if (strcmp(id, GOBO_EXT_PAST) == 0)
        return &past;
    return strcmp(id, GOBO_EXT_OPENER) == 0 ? &opener : NULL;
}

GOBO_PLUGIN(.name = "slangp", .version = "1.0",
            .required_extensions = GOBO_NAMES(GOBO_EXT_GLSL, GOBO_EXT_FILES),
            .types = GOBO_TYPES(
                GOBO_TASK_TYPE(.id = "slangp", .doc = "A RetroArch shader preset",
                               .stage = GOBO_STAGE_AFTER_TONEMAP,
                               .tables = GOBO_TABLES(GOBO_PORTS(ports), GOBO_PARAMS(params)),
                               .state_size = sizeof(preset), .build_size = sizeof(build),
                               .init = init, .record = record, .extension = extension)))
