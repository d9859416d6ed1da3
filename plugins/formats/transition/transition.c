/* GL Transitions: a GLSL function that goes from one picture to another as `progress` goes from 0
 * to 1. docs/effect-formats.md is the manual. */
#include "webgl/source.h"

#include <stdlib.h>

enum {
    TO_PORT = GOBO_EFFECT_NEXT
};
enum {
    PROGRESS = WEB_FILE_PARAM + 1
};

static const gobo_port ports[] = {WEB_PORTS,
                                  WEB_INPUT_PORT("to", "The picture at the end; black if unwired")};

static const gobo_param params[] = {
    [WEB_FILE_PARAM] = {.name = "file",
                        .doc = "The transition, whose uniforms become further parameters and ports",
                        .type = GOBO_PARAM_FILE},
    [PROGRESS] = {.name = "progress",
                  .doc = "From the source at 0 to the other picture at 1",
                  .max = 1},
};

static const gobo_tables tables = {sizeof tables, GOBO_PORTS(ports), GOBO_PARAMS(params)};

static const web_dialect dialect = {.provided = "from to progress ratio", .is_transition = true};

static bool is_transition(const char *text)
{
    return web_has_function(text, "vec4", "transition") &&
           !web_has_function(text, "void", "main") && !web_has_function(text, "void", "mainImage");
}

static bool add_input(web_effect *effect, web_pass *pass, const char *name, uint32_t port,
                      bool is_read, fx_text *out)
{
    uint32_t image =
        is_read ? web_add_image(effect, &(web_image){name, WEB_PORT, .port = port}) : WEB_BLACK;
    uint32_t slot = web_add_read(effect, pass, (web_read){image});
    web_declare_sampler(out, "sampler2D", name, slot);
    return slot != WEB_NONE;
}

static bool load(web_effect *effect, const char *path)
{
    const char *text = fx_read_text(effect->task, path);
    if (text && !web_has_function(text, "vec4", "transition"))
        return !gobo_fail_with(effect->task, GOBO_ERROR_MALFORMED,
                               "%s has no function vec4 transition(vec2)", path);
    if (!text || web_file_for(effect, path, text) == WEB_NONE)
        return false;

    web_pass pass = {.name = "transition", .target = WEB_RESULT};
    web_source body = {effect}, source = {effect};
    fx_text inputs = {0};
    web_declare(effect, &inputs, "float", "progress", PROGRESS);
    /* A file that never looks at the source is a generator. */
    bool ok = web_add_text(&body, path, text);
    bool reads_source = ok && (web_find_word(body.text.bytes, "getFromColor") ||
                               web_find_word(body.text.bytes, "from"));
    ok = ok && add_input(effect, &pass, "from", GOBO_EFFECT_SOURCE, reads_source, &inputs) &&
         add_input(effect, &pass, "to", TO_PORT, true, &inputs);
    ok = web_add_written(&source, path, &inputs) && ok &&
         web_add_built_in(&source, "transition/head.glsl");
    fx_text_append(&source.text, body.text.bytes, body.text.length);
    ok = ok && web_compile_pass(&pass, &dialect, NULL, &source) && web_add_pass(effect, &pass);
    free(body.text.bytes);
    free(source.text.bytes);
    return ok;
}

static gobo_status init(gobo_task *task)
{
    web_effect *effect = web_begin(task, &tables);
    const char *path = gobo_text(task, WEB_FILE_PARAM);
    return effect && (!*path || load(effect, path)) ? web_end(effect) : GOBO_FAILED;
}

static uint32_t test_file(gobo_candidate *candidate)
{
    return is_transition(candidate->text) ? GOBO_MATCH_CONTENT : GOBO_MATCH_NO;
}

static const void *extension(const char *id)
{
    static const char *const extensions[] = {".glsl", ".frag", NULL};
    static const gobo_opener_api opener = {sizeof opener, .extensions = extensions,
                                           .test = test_file};
    return strcmp(id, GOBO_EXT_OPENER) == 0 ? &opener : web_extension(id);
}

static const gobo_task_type type = {WEB_TASK_TYPE,
                                    .id = "transition",
                                    .doc = "A GL Transition, from one picture to another",
                                    .tables = &tables,
                                    .init = init,
                                    .record = web_record,
                                    .extension = extension};

GOBO_PLUGIN(.name = "transition", .version = "1.0", .required_extensions = WEB_REQUIRED_EXTENSIONS,
            .types = GOBO_TYPES(&type))
