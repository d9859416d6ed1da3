/* Adds a pass for each hook that applies at a stage. */
#include "player.h"

#include <math.h>

image add_image(player *self, const char *name, const uint32_t size[2], gobo_format format)
{
    bool can_store = self->task->gpu->format_can(self->task, format) & GOBO_CAN_STORE;
    return (image){name,
                   gobo_add_texture(self->task, .name = name,
                                    .format = can_store ? format : GOBO_FORMAT_RGBA16F,
                                    .width = size[0], .height = size[1]),
                   {size[0], size[1]},
                   .extent = {(float)size[0], (float)size[1]}};
}

static bool is_word(const char *word, size_t length, const char *name)
{
    return strncmp(word, name, length) == 0 && !name[length];
}

bool asks_size(const hook *pass, const char *name)
{
    const char *expressions[] = {pass->when.text, pass->width.text, pass->height.text};
    for (uint32_t i = 0; i < GOBO_COUNT(expressions); i++)
        for (const char *at = expressions[i]; at && *(at = fx_skip_blanks(at));
             at += strcspn(at, FX_BLANKS))
            if (is_word(at, strcspn(at, "."), name))
                return true;
    return false;
}

bool uses_stage(const script *self, const char *stage)
{
    for (uint32_t i = 0; i < self->hooks.count; i++) {
        const hook *pass = &self->hooks.items[i];
        if (has_name(&pass->stages, stage) || has_name(&pass->bindings, stage))
            return true;
        /* OUTPUT.w is the screen's width at any time. */
        if (strcmp(stage, "OUTPUT") != 0 && asks_size(pass, stage))
            return true;
    }
    return false;
}

/* ---- Names ---- */

typedef struct scope {
    player *player;
    const image *hooked;
} scope;

static const image *find_image(const scope *in, const char *name, size_t length)
{
    if (is_word(name, length, "HOOKED"))
        return in->hooked;
    if (is_word(name, length, "MAINPRESUB"))
        length = strlen("MAIN");
    for (uint32_t i = 0; i < in->player->saved.count; i++)
        if (is_word(name, length, in->player->saved.items[i].name))
            return &in->player->saved.items[i];
    return NULL;
}

static void save(player *self, const image *kept)
{
    uint32_t i = 0;
    while (i < self->saved.count && strcmp(self->saved.items[i].name, kept->name) != 0)
        i++;
    image *place = i < self->saved.count ? &self->saved.items[i] : FX_PUSH(self->task, self->saved);
    if (place)
        *place = *kept;
}

static bool look_up_parameter(const player *self, const char *word, size_t length, float *value)
{
    for (uint32_t i = 0; i < self->script->parameters.count; i++) {
        const gobo_param *param = &self->script->parameters.items[i];
        *value = (float)self->values[i];
        if (is_word(word, length, param->name))
            return true;
        for (uint32_t k = 0; param->choices && param->choices[k]; k++) {
            *value = (float)k;
            if (is_word(word, length, param->choices[k]))
                return true;
        }
    }
    return false;
}

static bool look_up(void *user, const char *word, size_t length, float *value)
{
    const scope *in = user;
    size_t name = strcspn(word, ".");
    if (name >= length)
        return look_up_parameter(in->player, word, length, value);
    const char *side = word + name + 1;
    size_t rest = length - name - 1;
    int axis = is_word(side, rest, "h") || is_word(side, rest, "height");
    const image *found = find_image(in, word, name);
    if (is_word(word, name, "OUTPUT"))
        *value = (float)in->player->screen[axis];
    else if (is_word(word, name, "NATIVE_CROPPED"))
        *value = in->player->reference.extent[axis];
    else if (found)
        *value = (float)found->size[axis];
    else
        return false;
    return axis || is_word(side, rest, "w") || is_word(side, rest, "width");
}

/* As in mpv, a hook that needs a texture which this video does not have is left out. */
static bool applies(scope *in, const hook *pass)
{
    const script *file = in->player->script;
    float when = 1;
    if (pass->when.text &&
        (evaluate(pass->when.text, look_up, in, &when) != EVALUATED || when == 0))
        return false;
    for (uint32_t i = 0; i < pass->bindings.count; i++) {
        const char *name = pass->bindings.items[i];
        if (script_find_table(file, name) == file->tables.count &&
            !find_image(in, name, strlen(name)))
            return false;
    }
    return true;
}

static bool find_size(scope *in, directive expression, uint32_t *size)
{
    float value = (float)*size;
    if (expression.text && (evaluate(expression.text, look_up, in, &value) != EVALUATED ||
                            !(value >= 0.5F && value < 1e9F)))
        return !gobo_fail_with(
            in->player->task, GOBO_ERROR_MALFORMED,
            "%s:%u: expected a size of at least 1, from textures that exist by then",
            in->player->script->path, expression.line);
    *size = (uint32_t)lroundf(value);
    return true;
}

/* ---- Passes ---- */

/* The same for a frame and a pass in every run. The mixing is that of MurmurHash3's last step. */
static float random_of(int32_t frame, uint32_t pass)
{
    uint32_t bits = (uint32_t)frame * 0x9e3779b9U + pass + 1;
    bits = (bits ^ bits >> 16) * 0x85ebca6bU;
    bits = (bits ^ bits >> 13) * 0xc2b2ae35U;
    return (float)((bits ^ bits >> 16) >> 8) / (1 << 24);
}

static void bind_uniforms(gobo_task *task, gobo_cmd *cmd, const fx_pass *pass)
{
    const script *file = task->state;
    hook_uniforms uniforms = *(const hook_uniforms *)pass->user;
    uniforms.frame = task->frame->number > 0 ? task->frame->number : 0;
    uniforms.random = random_of(task->frame->number, pass->index);
    for (uint32_t i = 0; i < file->parameters.count; i++)
        if (file->parameters.items[i].type == GOBO_PARAM_FLOAT)
            uniforms.parameters[i].f = gobo_float(task, FIRST_PARAMETER + i);
        else
            uniforms.parameters[i].i = gobo_int(task, FIRST_PARAMETER + i);
    gobo_bind_data(cmd, UNIFORMS_SLOT, &uniforms, sizeof uniforms);
}

/* How far a picture is from where the reference plane would have it, in its own texels. */
static float misalignment(const player *self, const image *picture, int axis)
{
    const image *reference = &self->reference;
    return picture->origin[axis] -
           reference->origin[axis] * picture->extent[axis] / reference->extent[axis];
}

static void add_binding(const scope *in, const hook *pass, gobo_pass added, uint32_t slot,
                        hook_uniforms *uniforms)
{
    const player *self = in->player;
    const char *name = pass->bindings.items[slot];
    uint32_t index = script_find_table(self->script, name);
    if (index < self->script->tables.count) {
        const table *bound = &self->script->tables.items[index];
        if (bound->is_storage)
            gobo_write(self->task, added, slot, self->tables[index]);
        else
            gobo_read(self->task, added, slot, self->tables[index], .sampler = bound->sampler);
        return;
    }
    const image *bound = find_image(in, name, strlen(name));
    gobo_read(self->task, added, slot, bound->texture);
    for (int axis = 0; axis < 2; axis++) {
        float size = (float)bound->size[axis];
        uniforms->bound[slot].size[axis] = size;
        uniforms->bound[slot].texel[axis] = 1 / size;
        uniforms->bound[slot].offset[axis] = bound->origin[axis];
        if (pass->aligns && bound->texture == in->hooked->texture)
            uniforms->bound[slot].shift[axis] = misalignment(self, bound, axis) / size;
    }
}

bool writes_table(const script *file, const hook *pass)
{
    for (uint32_t i = 0; i < file->tables.count; i++)
        if (file->tables.items[i].is_storage &&
            has_name(&pass->bindings, file->tables.items[i].name))
            return true;
    return false;
}

/* A bit for each slot whose texels lie exactly on those of a result of that size. */
static uint32_t matching_slots(const scope *in, const hook *pass, const uint32_t size[2])
{
    uint32_t slots = 0;
    for (uint32_t slot = 0; !pass->aligns && slot < pass->bindings.count; slot++) {
        const char *name = pass->bindings.items[slot];
        const image *bound = find_image(in, name, strlen(name));
        slots |= (uint32_t)(bound && bound->size[0] == size[0] && bound->size[1] == size[1])
                 << slot;
    }
    return slots;
}

/* libplacebo keeps four channels whatever COMPONENTS says, and hooks can rely on that. So only a
 * plane that no hook reads again is narrower. */
static gobo_format format_for(const script *file, const hook *pass, const char *stage)
{
    bool is_chroma = strcmp(stage, "CHROMA") == 0;
    bool is_narrow = !pass->saved_as && (is_chroma || strcmp(stage, "LUMA") == 0);
    for (const hook *other = file->hooks.items; other < file->hooks.items + file->hooks.count;
         other++)
        is_narrow &= has_name(&other->stages, stage) && other->stages.count == 1
                         ? other <= pass
                         : !has_name(&other->bindings, stage) &&
                               (other <= pass || !has_name(&other->stages, stage));
    return !is_narrow ? GOBO_FORMAT_RGBA16F : is_chroma ? GOBO_FORMAT_RG16F : GOBO_FORMAT_R16F;
}

static image add_result(const scope *in, const hook *pass, const uint32_t size[2])
{
    player *self = in->player;
    const image *hooked = in->hooked;
    image result = add_image(self, pass->saved_as ? pass->saved_as : hooked->name, size,
                             format_for(self->script, pass, hooked->name));
    for (int axis = 0; axis < 2; axis++) {
        float scale = (float)size[axis] / (float)hooked->size[axis];
        float origin = hooked->origin[axis] - (pass->aligns ? misalignment(self, hooked, axis) : 0);
        result.origin[axis] = scale * origin + pass->offset[axis];
        result.extent[axis] = scale * hooked->extent[axis];
    }
    return result;
}

/* Gives a result for each hook of the group that starts with `pass`. */
static bool add_group(scope *in, const hook *pass, const gobo_shader *shader, image *results)
{
    player *self = in->player;
    uint32_t size[2] = {in->hooked->size[0], in->hooked->size[1]};
    hook_uniforms *uniforms = self->task->host->alloc(self->task, sizeof *uniforms);
    if (!uniforms || !find_size(in, pass->width, &size[0]) ||
        !find_size(in, pass->height, &size[1]))
        return false;
    for (int axis = 0; axis < 2; axis++) {
        uniforms->result_size[axis] = (float)size[axis];
        uniforms->input_size[axis] = self->reference.extent[axis];
        uniforms->input_offset[axis] = self->reference.origin[axis];
        uniforms->target_size[axis] = (float)self->screen[axis];
    }
    results[0] = add_result(in, pass, size);
    bool is_raster = needs_fragments(pass);
    gobo_pass added = fx_add_pass(
        self->task, &(fx_pass){.name = pass->description,
                               .compute = is_raster ? NULL : shader,
                               .fragment = is_raster ? shader : NULL,
                               .constants = (uint32_t[]){matching_slots(in, pass, size)},
                               .constant_count = 1,
                               .target = results[0].texture,
                               .clear = is_raster,
                               .side_effect = writes_table(self->script, pass),
                               .target_slot = TARGET_SLOT,
                               .block = {pass->block[0], pass->block[1]},
                               .bind = bind_uniforms,
                               .user = uniforms,
                               .index = self->pass_count});
    self->pass_count += pass->group;
    for (uint32_t i = 1; i < pass->group; i++) {
        results[i] = add_result(in, pass + i, size);
        gobo_overwrite(self->task, added, TARGET_SLOT - i, results[i].texture);
    }
    for (uint32_t slot = 0; slot < pass->bindings.count; slot++)
        add_binding(in, pass, added, slot, uniforms);
    return true;
}

void run_hooks(player *self, const char *stage, image *hooked)
{
    scope in = {self, hooked};
    hooked->name = stage;
    save(self, hooked);
    for (uint32_t i = 0; i < self->script->hooks.count; i++) {
        const hook *pass = &self->script->hooks.items[i];
        image results[MOST_SIBLINGS];
        if (!pass->group || !has_name(&pass->stages, stage) || !applies(&in, pass))
            continue;
        if (!add_group(&in, pass, &self->shaders[i], results))
            return;
        for (uint32_t k = 0; k < pass->group; k++)
            save(self, &results[k]);
        if (strcmp(results[0].name, stage) == 0)
            *hooked = results[0];
    }
}
