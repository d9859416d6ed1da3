/* Walks a preprocessed shader's global statements, and compiles what they become. */
#include "webgl/translate.h"

#include <stdlib.h>

/* The vertex shader's own varyings follow the normalised coordinate. */
enum {
    FIRST_LOCATION = 1,
    MOST_LOCATIONS = 32,
};

/* The token after the statement. A function's name goes into `function`. */
static token *statement_end(token *first, token **function)
{
    bool has_value = false;
    token *t = first;
    for (; *t->text && !is(t, ";"); t = after(t)) {
        has_value |= is(t, "=");
        token *next = after(t);
        if (has_value || !is(t, "(") || t < first + 2 || !is_word(t - 1) ||
            !(is(next, "{") || is(next, ";")))
            continue;
        *function = t - 1;
        return after(next);
    }
    return *t->text ? t + 1 : t;
}

static uint32_t locations_of(translator *tr, const token *type, token *name)
{
    uint32_t count = strncmp(type->text, "mat", 3) == 0 ? (uint32_t)(type->text[3] - '0') : 1;
    const token *size = is(type + 1, "[") ? type + 1 : name + 1;
    if (is(size, "[")) {
        unsigned long length = is(size + 2, "]") ? strtoul(size[1].text, NULL, 0) : 0;
        if (!length)
            fail_at(tr, name, GOBO_ERROR_UNSUPPORTED,
                    "a varying array's size must be a plain number");
        count *= length < MOST_LOCATIONS ? (uint32_t)length : MOST_LOCATIONS;
    }
    return count;
}

static uint32_t location_of(translator *tr, const token *type, token *name)
{
    for (uint32_t i = 0; i < tr->varyings.count; i++)
        if (is(name, tr->varyings.items[i].name))
            return tr->varyings.items[i].location;
    if (tr->stage != GOBO_GLSL_VERTEX)
        return WEB_NONE;
    uint32_t location = FIRST_LOCATION + tr->locations;
    tr->locations += locations_of(tr, type, name);
    if (FIRST_LOCATION + tr->locations > MOST_LOCATIONS)
        fail_at(tr, name, GOBO_ERROR_LIMIT, "a shader can have at most 31 vectors of varyings");
    const char *kept = fx_keep(tr->task, name->text, strlen(name->text));
    varying *added = kept ? FX_PUSH(tr->task, tr->varyings) : NULL;
    if (added)
        *added = (varying){kept, location};
    tr->failed |= !added;
    return location;
}

/* OpenGL matches varyings by name, and Vulkan by number. One that nothing writes is zero. */
static void translate_varyings(translator *tr, token *first, token *keyword)
{
    token *type = keyword + 1, *name = after_sizes(type + 1);
    const char *before = join(tr, first, keyword), *type_text = join(tr, type, name);
    erase(first, name);
    for (token *last; !tr->failed && is_word(name); name = last + 1) {
        last = expression_end(name);
        uint32_t location = location_of(tr, type, name);
        if (location == WEB_NONE)
            edit(tr, name, "%s %s", type_text, name->out);
        else
            edit(tr, name, "layout(location = %u) %s %s %s %s", location, before,
                 tr->stage == GOBO_GLSL_VERTEX ? "out" : "in", type_text, name->out);
        last->out = location == WEB_NONE ? " = {};" : ";";
        if (!is(last, ","))
            break;
    }
}

static void translate_statement(translator *tr, token *first, token *end, token *function)
{
    bool is_vulkan = tr->dialect->is_vulkan;
    token *keyword = first;
    while (is_among(keyword, "flat smooth noperspective centroid invariant"))
        keyword++;
    if (!is_vulkan) {
        translate_names(tr, first, end, function);
        translate_powers(tr, first, end, function);
    }

    if (is(first, "uniform"))
        translate_uniforms(tr, first, end);
    else if (is_vulkan)
        return;
    else if (is_among(keyword, tr->stage == GOBO_GLSL_VERTEX ? "varying out" : "varying in") &&
             is_word(keyword + 1))
        translate_varyings(tr, first, keyword);
    else
        translate_zeros(tr, first, end, function);
}

/* The result starts with <gobo/bindings.glsl> as it is written, since samplers need its macros. */
static void translate_tokens(translator *tr, const token_list *tokens)
{
    uint32_t bindings = web_find_file(tr->effect, "gobo/bindings.glsl");
    for (token *first = tokens->first, *end; !tr->failed && first < tokens->end; first = end) {
        token *function = NULL;
        end = statement_end(first, &function);
        if (first->file == bindings)
            erase(first, end);
        else
            translate_statement(tr, first, end, function);
    }
    for (token *t = tokens->first; t < tokens->end; t++) {
        tr->pass->discards |= is(t, "discard");
        if (is(t, "push_constant") && is(t - 1, "("))
            fail_at(tr, t, GOBO_ERROR_UNSUPPORTED,
                    "nothing fills push constants here; declare each parameter as a uniform, "
                    "as in: uniform float speed = 1.0;");
        if (is(t, "precision") && is_word(t + 1) && is(t + 2, ";"))
            erase(t, t + 3);
    }
}

static bool compile(translator *tr, uint32_t stage, const web_source *source, gobo_shader *shader)
{
    const fx_files *files = &tr->effect->files;
    tr->stage = stage;
    fx_text text = {0};
    token_list tokens;
    if (!preprocess(tr, &source->text, &text))
        return false;
    if (text.failed || !tokens_read(text.bytes, &tokens)) {
        free(text.bytes);
        return !gobo_fail_with(tr->task, GOBO_ERROR_MEMORY, "out of memory");
    }
    tr->has_own_pow = false;
    memset(tr->own_functions, 0, sizeof tr->own_functions);
    translate_tokens(tr, &tokens);

    fx_text code = {0};
    fx_text_add(&code,
                "#version 450\n#extension GL_EXT_null_initializer : require\n%s\n"
                "layout(set = 0, binding = %d, std140) uniform GoboUniforms { uvec4 "
                "gobo_uniforms[%u]; };\n",
                web_built_in("gobo/bindings.glsl"), WEB_UNIFORMS_SLOT,
                WEB_FIRST_PARAM_ROW + tr->effect->params.count);
    if (stage == GOBO_GLSL_COMPUTE && !tr->dialect->is_vulkan) /* WebGL has no words for these */
        fx_text_add(&code,
                    "layout(local_size_x = 8, local_size_y = 8) in;\n"
                    "GOBO_IMAGE(%d, gobo_result)\n",
                    GOBO_EFFECT_OUTPUT);
    tokens_write(&tokens, &code);
    free(tokens.memory);
    free(text.bytes);
    bool ok = !tr->failed && fx_compile(tr->task, files, stage, &code, shader) &&
              read_defaults(tr, shader);
    free(code.bytes);
    return ok;
}

bool web_compile_pass(web_pass *pass, const web_dialect *dialect, const web_source *vertex,
                      const web_source *fragment)
{
    translator tr = {fragment->effect, fragment->effect->task, dialect, pass};
    return (!vertex || compile(&tr, GOBO_GLSL_VERTEX, vertex, &pass->vertex)) &&
           compile(&tr, GOBO_GLSL_FRAGMENT, fragment, &pass->fragment);
}

bool web_compile_compute(web_pass *pass, const web_dialect *dialect, const web_source *compute)
{
    translator tr = {compute->effect, compute->effect->task, dialect, pass};
    return compile(&tr, GOBO_GLSL_COMPUTE, compute, &pass->compute);
}
