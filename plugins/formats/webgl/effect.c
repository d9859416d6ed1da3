/* Describing an effect, in `init`. */
#include "webgl/effect.h"

char *web_lower_case(gobo_task *task, const char *text)
{
    char *copy = fx_keep(task, text, strlen(text));
    for (char *c = copy; c && *c; c++)
        *c = (char)(*c >= 'A' && *c <= 'Z' ? *c - 'A' + 'a' : *c);
    return copy;
}

const char *web_numbers_text(gobo_task *task, const float *numbers, uint32_t count)
{
    const char *text = "";
    for (uint32_t i = 0; text && i < count; i++)
        text = fx_print(task, "%s%s%s", text, i ? "," : "", fx_number_text(numbers[i]).text);
    return text;
}

static bool has_param(const web_effect *effect, const char *name)
{
    for (uint32_t i = 0; i < effect->params.count; i++)
        if (strcmp(effect->params.items[i].name, name) == 0)
            return true;
    return false;
}

static bool has_port(const web_effect *effect, const char *name)
{
    for (uint32_t i = 0; i < effect->ports.count; i++)
        if (strcmp(effect->ports.items[i].name, name) == 0)
            return true;
    return false;
}

static const char *free_name(web_effect *effect, const char *wanted,
                             bool (*is_taken)(const web_effect *, const char *))
{
    const char *name = wanted;
    for (unsigned number = 2; name && is_taken(effect, name); number++)
        name = fx_print(effect->task, "%s_%u", wanted, number);
    return name;
}

static uint32_t refuse_more(web_effect *effect, int most, const char *what)
{
    gobo_fail_with(effect->task, GOBO_ERROR_LIMIT, "%s: an effect can have at most %d %s",
                   gobo_text(effect->task, WEB_FILE_PARAM), most, what);
    return WEB_NONE;
}

uint32_t web_add_param(web_effect *effect, const gobo_param *param, const web_uniform *uniform)
{
    if (effect->params.count == WEB_MOST_PARAMS)
        return refuse_more(effect, WEB_MOST_PARAMS - 1, "parameters");
    const char *name = free_name(effect, param->name, has_param);
    gobo_param *added = name ? FX_PUSH(effect->task, effect->params) : NULL;
    web_uniform *beside = added ? FX_PUSH(effect->task, effect->uniforms) : NULL;
    if (!beside)
        return WEB_NONE;
    *added = *param;
    added->name = name;
    *beside = *uniform;
    return effect->params.count - 1;
}

uint32_t web_add_port(web_effect *effect, const gobo_port *port)
{
    const char *name = web_lower_case(effect->task, port->name);
    if (name && !(port->flags & GOBO_PORT_OUTPUT) && strstr(name, "output_") == name)
        name = fx_print(effect->task, "input_%s", name);
    if (name && !(port->flags & GOBO_PORT_OUTPUT) && strcmp(name, "output") == 0)
        name = "input_output";
    name = name ? free_name(effect, name, has_port) : NULL;
    gobo_port *added = name ? FX_PUSH(effect->task, effect->ports) : NULL;
    if (!added)
        return WEB_NONE;
    *added = *port;
    added->name = name;
    return effect->ports.count - 1;
}

uint32_t web_add_image(web_effect *effect, const web_image *image)
{
    if (effect->images.count == WEB_MOST_IMAGES)
        return refuse_more(effect, WEB_MOST_IMAGES, "images");
    bool is_whole =
        image->name && (image->kind != WEB_PICTURE || image->picture) && image->port != WEB_NONE;
    web_image *added = is_whole ? FX_PUSH(effect->task, effect->images) : NULL;
    if (!added)
        return WEB_NONE;
    *added = *image;
    return effect->images.count - 1;
}

uint32_t web_add_picture(web_effect *effect, const char *const *paths, uint32_t count,
                         uint32_t flags)
{
    gobo_task *task = effect->task;
    const char *key = fx_print(task, "%s %u %u", paths[0], count, flags);
    if (!key || web_find_image(effect, key) != WEB_NONE)
        return key ? web_find_image(effect, key) : WEB_NONE;
    const gobo_files_api *files = task->host->extension(task, GOBO_EXT_FILES);
    gobo_resource picture = files->load_picture(
        task, GOBO_DESC(gobo_picture_desc, .name = "picture", .flags = flags,
                        .path = count == 1 ? paths[0] : NULL, .faces = count == 1 ? NULL : paths));
    return web_add_image(effect, &(web_image){key, WEB_PICTURE, .picture = picture});
}

uint32_t web_add_silence(web_effect *effect, uint32_t width, const float levels[2])
{
    gobo_task *task = effect->task;
    float *samples = task->host->alloc(task, 2 * (uint64_t)width * 4 * sizeof *samples);
    if (!samples)
        return WEB_NONE;
    for (uint32_t i = 0; i < 2 * width * 4; i++)
        samples[i] = i % 4 == 3 ? 1 : levels[i / 4 / width];
    gobo_resource picture = gobo_create_texture(task, .name = "sound", .width = width, .height = 2,
                                                .format = GOBO_FORMAT_RGBA32F, .data = samples);
    return web_add_image(effect, &(web_image){"(sound)", WEB_PICTURE, .picture = picture});
}

uint32_t web_find_param(const web_effect *effect, const char *uniform)
{
    for (uint32_t i = WEB_FILE_PARAM + 1; i < effect->uniforms.count; i++)
        if (strcmp(effect->uniforms.items[i].name, uniform) == 0)
            return i;
    return WEB_NONE;
}

uint32_t web_find_image(const web_effect *effect, const char *name)
{
    for (uint32_t i = WEB_BLACK + 1; i < effect->images.count; i++)
        if (strcmp(effect->images.items[i].name, name) == 0)
            return i;
    return WEB_NONE;
}

uint32_t web_add_read(web_effect *effect, web_pass *pass, web_read read)
{
    uint32_t slot = WEB_FIRST_SLOT + pass->reads.count;
    if (slot == WEB_UNIFORMS_SLOT)
        return refuse_more(effect, WEB_UNIFORMS_SLOT - WEB_FIRST_SLOT, "textures in one shader");
    web_read *added = read.image != WEB_NONE ? FX_PUSH(effect->task, pass->reads) : NULL;
    if (!added)
        return WEB_NONE;
    *added = read;
    added->slot = slot;
    effect->images.items[read.image].has_mips |= read.uses_mips;
    return slot;
}

bool web_add_pass(web_effect *effect, const web_pass *pass)
{
    web_pass *added = FX_PUSH(effect->task, effect->passes);
    if (added)
        *added = *pass;
    return added != NULL;
}

web_effect *web_begin(gobo_task *task, const gobo_tables *type)
{
    web_effect *effect = task->state;
    effect->task = task;
    effect->type = type;
    bool ok = true;
    for (uint32_t i = 0; ok && i < type->port_count; i++)
        ok = web_add_port(effect, &type->ports[i]) != WEB_NONE;
    for (uint32_t i = 0; ok && i < type->param_count; i++)
        ok = web_add_param(effect, &type->params[i], &(web_uniform){type->params[i].name}) !=
             WEB_NONE;
    /* OpenGL reads opaque black where no texture is bound. */
    gobo_resource black =
        gobo_create_texture(task, .name = "black", .width = 1, .height = 1, .clear = {0, 0, 0, 1});
    ok = ok && web_add_image(effect, &(web_image){"result"}) != WEB_NONE &&
         web_add_image(effect, &(web_image){"black", WEB_PICTURE, .picture = black}) != WEB_NONE;
    return ok ? effect : NULL;
}

/* Whether a persistent buffer shows what an earlier frame left in it. */
static bool reads_past(const web_effect *effect)
{
    bool is_drawn[WEB_MOST_IMAGES] = {0};
    for (uint32_t i = 0; i < effect->passes.count; i++) {
        const web_pass *pass = &effect->passes.items[i];
        for (uint32_t j = 0; j < pass->reads.count; j++) {
            uint32_t image = pass->reads.items[j].image;
            if (effect->images.items[image].is_persistent && !is_drawn[image])
                return true;
        }
        if (pass->discards && effect->images.items[pass->target].is_persistent)
            return true;
        is_drawn[pass->target] = true;
    }
    return false;
}

gobo_status web_end(web_effect *effect)
{
    uint32_t ports = effect->type->port_count, params = effect->type->param_count;
    effect->reads_past = reads_past(effect);
    effect->task->host->describe(
        effect->task,
        GOBO_TABLES(.ports = effect->ports.items + ports, .port_count = effect->ports.count - ports,
                    .port_stride = sizeof(gobo_port), .params = effect->params.items + params,
                    .param_count = effect->params.count - params,
                    .param_stride = sizeof(gobo_param)));
    return GOBO_OK;
}
