/* An effect made of one GLSL file: a function of one pixel, a compute shader, or a mainImage as
 * Shadertoy has them. docs/shaders.md is the manual. */
#include "shader.h"

#include <stdlib.h>

static const gobo_port ports[] = {WEB_PORTS, CHANNEL_PORTS};

static const gobo_param params[] = {
    [WEB_FILE_PARAM] = {.name = "file",
                        .doc = "The GLSL file, whose uniforms become further parameters and ports",
                        .type = GOBO_PARAM_FILE},
};

static const gobo_tables tables = {sizeof tables, GOBO_PORTS(ports), GOBO_PARAMS(params)};

static bool load_image(web_effect *effect, const char *path, const char *text)
{
    toy_effect toy = {effect, path, .may_compute = true};
    toy_tab *image = &toy.tabs[TAB_IMAGE];
    *image = (toy_tab){path, text};
    for (uint32_t i = 0; i < CHANNELS; i++)
        image->channels[i] = (channel){CHANNEL_PORT, i, .repeats = i > 0};
    effect->import_flags = FX_AS_IS;
    effect->export_flags = FX_AS_IS | FX_OPAQUE;
    effect->is_unclamped = effect->has_source_size = true;
    return toy_compile(&toy);
}

/* `head` is the part of the shader library that goes before the file. */
static bool load_compute(web_effect *effect, const web_source *body, const char *head)
{
    static const web_dialect dialect = {.provided = "source", .is_vulkan = true};
    web_source whole = {effect};
    web_pass pass = {0};
    bool ok = web_add_built_in(&whole, head);
    fx_text_append(&whole.text, body->text.bytes, body->text.length);
    ok = ok && web_compile_compute(&pass, &dialect, &whole) && web_add_pass(effect, &pass);
    free(whole.text.bytes);
    return ok;
}

static bool has_entry(const char *text)
{
    return web_has_function(text, "void", "main") || web_has_function(text, "void", "mainImage") ||
           web_has_function(text, "vec4", "shade");
}

/* A graph can name any file, so nothing of it is followed or quoted until it looks like a shader.
 * The entry point may be in a file that it includes, or mainImage may be a macro. */
static bool load(web_effect *effect, const char *path)
{
    const char *text = fx_read_text(effect->task, path);
    if (!text)
        return false;
    effect->needs_samplers = true;
    web_source body = {effect};
    bool may_be = has_entry(text) || fx_has_suffix(path, ".glsl") || fx_has_suffix(path, ".frag") ||
                  fx_has_suffix(path, ".comp");
    bool ok = !may_be || web_add_text(&body, path, text);
    const char *code = body.text.bytes ? body.text.bytes : "";
    /* A shader with its own work group size declares its own bindings too. */
    const char *head =
        web_find_word(code, "local_size_x") ? "gobo/bindings.glsl" : "gobo/effect.glsl";
    if (ok && web_find_word(code, "mainImage"))
        ok = load_image(effect, path, text);
    else if (ok && web_has_function(code, "void", "main"))
        ok = load_compute(effect, &body, head);
    else if (ok && web_has_function(code, "vec4", "shade"))
        ok = load_compute(effect, &body, "gobo/pixel.glsl");
    else if (ok)
        ok = !gobo_fail_with(effect->task, GOBO_ERROR_MALFORMED,
                             "%s has neither a main() nor a mainImage(), nor a shade()", path);
    free(body.text.bytes);
    return ok;
}

static gobo_status init(gobo_task *task)
{
    web_effect *effect = web_begin(task, &tables);
    const char *path = gobo_text(task, WEB_FILE_PARAM);
    return effect && (!*path || load(effect, path)) ? web_end(effect) : GOBO_FAILED;
}

/* A compute shader works on Gobo's own textures, in linear colour. */
static gobo_status record(gobo_task *task)
{
    const web_effect *effect = task->state;
    const web_pass *own = effect->passes.items;
    if (!own || own->name) /* only a tab of Shadertoy's has a name */
        return web_record(task);
    if (!gobo_input(task, GOBO_EFFECT_SOURCE))
        return gobo_fail_with(task, GOBO_ERROR_MISSING,
                              "nothing is wired to 'source', which a compute shader needs");
    gobo_pass pass = fx_add_pass(task, &(fx_pass){.compute = &own->compute,
                                                  .target = gobo_effect_output(task),
                                                  .target_slot = GOBO_EFFECT_OUTPUT,
                                                  .clear = true,
                                                  .bind = web_bind_uniforms});
    gobo_read(task, pass, GOBO_EFFECT_SOURCE, gobo_input(task, GOBO_EFFECT_SOURCE));
    for (uint32_t i = 0; i < own->reads.count; i++) {
        const web_image *image = &effect->images.items[own->reads.items[i].image];
        if (!gobo_input(task, image->port))
            return gobo_fail_with(task, GOBO_ERROR_MISSING, "%s", image->if_unwired);
        gobo_read(task, pass, own->reads.items[i].slot, gobo_input(task, image->port));
    }
    return GOBO_OK;
}

void shader_find_stage(gobo_candidate *candidate)
{
    for (const char *line = candidate->text; *line; line += strspn(line, "\r\n")) {
        const char *rest = line;
        if (fx_take(&rest, "#") && fx_take(&rest, "pragma") && fx_take(&rest, "stage")) {
            rest = fx_skip_blanks(rest);
            snprintf(candidate->stage, sizeof candidate->stage, "%.*s",
                     (int)strcspn(rest, " \t\r\n"), rest);
            break;
        }
        line += strcspn(line, "\r\n");
    }
}

static uint32_t test_file(gobo_candidate *candidate)
{
    shader_find_stage(candidate);
    if (web_has_function(candidate->text, "void", "mainImage"))
        return GOBO_MATCH_EXTENSION + 1;
    bool may_be = has_entry(candidate->text) || web_find_word(candidate->text, "mainImage") ||
                  strstr(candidate->text, "#include");
    return may_be ? GOBO_MATCH_FALLBACK : GOBO_MATCH_NO;
}

static const void *extension(const char *id)
{
    static const char *const extensions[] = {".glsl", ".frag", ".comp", ".fs", NULL};
    static const gobo_opener_api opener = {sizeof opener, .extensions = extensions,
                                           .test = test_file};
    return strcmp(id, GOBO_EXT_OPENER) == 0 ? &opener : web_extension(id);
}

static const gobo_task_type shader_type = {
    WEB_TASK_TYPE,         .id = "shader", .doc = "An effect written as one GLSL file",
    .tables = &tables,     .init = init,   .record = record,
    .extension = extension};

GOBO_PLUGIN(.name = "shader", .version = "1.1", .required_extensions = WEB_REQUIRED_EXTENSIONS,
            .types = GOBO_TYPES(&compute_type, &shader_type, &shadertoy_type))
