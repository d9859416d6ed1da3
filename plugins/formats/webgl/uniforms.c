/* Turns a plain uniform into a parameter or a port:
 *
 *     uniform float speed = 1.5; // [0, 10] Rings per second
 *     uniform vec3 tint = vec3(1.0); // [color] The crests' colour
 *     uniform sampler2D depth; // The scene's depth
 *     uniform float strength; // = 0.4                            (in a transition)
 *
 * A default can be any constant expression. The compiler works it out, as the value of a
 * specialisation constant for each component. */
#include "webgl/translate.h"

#include <spirv_cross/spirv_cross_c.h>

#include <math.h>
#include <stdlib.h>

static const struct glsl_type {
    const char *names;
    uint32_t type, components;
} glsl_types[] = {
    {"float", GOBO_PARAM_FLOAT},
    {"int uint", GOBO_PARAM_INT},
    {"bool", GOBO_PARAM_BOOL},
    {"vec2 ivec2 bvec2", GOBO_PARAM_VECTOR, 2},
    {"vec3 ivec3 bvec3", GOBO_PARAM_VECTOR, 3},
    {"vec4 ivec4 bvec4", GOBO_PARAM_VECTOR, 4},
};

static const gobo_port scene_ports[] = {
    {.name = "depth", .meaning = GOBO_MEANING_SCREEN_DEPTH, .fallback = "scene_depth"},
    {.name = "normal", .meaning = GOBO_MEANING_WORLD_NORMAL, .fallback = "scene_normal"},
    {.name = "velocity", .meaning = GOBO_MEANING_VELOCITY, .fallback = "scene_velocity"},
    {.name = "albedo", .meaning = GOBO_MEANING_ALBEDO, .fallback = "scene_albedo"},
    {.name = "material", .meaning = GOBO_MEANING_MATERIAL, .fallback = "scene_material"},
};

/* Above the ids that a user's own constants are likely to have. */
enum {
    FIRST_CONSTANT_ID = 1000
};

static bool is_whole(const gobo_param *param)
{
    return param->type == GOBO_PARAM_INT || param->type == GOBO_PARAM_BOOL ||
           param->type == GOBO_PARAM_ENUM;
}

void web_declare(const web_effect *effect, fx_text *out, const char *type, const char *name,
                 uint32_t param)
{
    fx_text_add(out, "%s %s = %s(%s(gobo_uniforms[%u]));", type, name, type,
                is_whole(&effect->params.items[param]) ? "ivec4" : "uintBitsToFloat",
                WEB_FIRST_PARAM_ROW + param);
}

void web_declare_sampler(fx_text *out, const char *type, const char *name, uint32_t slot)
{
    fx_text_add(out, "layout(set = 0, binding = %u) uniform %s %s;", slot, type, name);
}

/* The token's line as the user wrote it, from its name on. */
static const char *rest_of_line(translator *tr, const token *name)
{
    const char *at =
        name->file < tr->effect->texts.count ? tr->effect->texts.items[name->file] : "";
    for (uint32_t line = 1; line < name->line && *at; line++) {
        at += strcspn(at, "\n");
        at += *at != 0;
    }
    const char *line = fx_keep(tr->task, at, strcspn(at, "\n"));
    const char *rest = line ? web_find_word(line, name->text) : NULL;
    return rest ? rest : "";
}

static const char *keep_trimmed(translator *tr, const char *text, size_t length)
{
    for (; length && strchr(FX_BLANKS, *text); text++)
        length--;
    while (length && strchr(FX_BLANKS, text[length - 1]))
        length--;
    const char *kept = fx_keep(tr->task, text, length);
    return kept ? kept : "";
}

/* What follows the last // on the line, or if `first`, the first. */
static const char *comment_in(translator *tr, const char *line, bool first)
{
    const char *comment = strstr(line, "//");
    for (const char *next; comment && !first && (next = strstr(comment + 2, "//"));)
        comment = next;
    return comment ? keep_trimmed(tr, comment + 2, strlen(comment + 2)) : "";
}

/* A transition's default: what follows `=` at the start of a comment of either kind. */
static const char *commented_default(translator *tr, const char *line, gobo_param *param)
{
    const char *doc = comment_in(tr, line, false);
    param->doc = *doc == '=' ? "" : doc;
    for (const char *at = line; (at = strchr(at, '/')); at++) {
        const char *value = at + 2;
        if ((at[1] != '/' && at[1] != '*') || !fx_take(&value, "="))
            continue;
        size_t length = 0;
        while (value[length] && value[length] != ';' && strncmp(value + length, "*/", 2) != 0 &&
               strncmp(value + length, "//", 2) != 0)
            length++;
        return keep_trimmed(tr, value, length);
    }
    return NULL;
}

static void read_range(translator *tr, const token *name, const char *line, gobo_param *param)
{
    const char *rest = comment_in(tr, line, true);
    if (fx_take(&rest, "[")) {
        bool ok;
        if (fx_take(&rest, "color") || fx_take(&rest, "colour")) {
            ok = param->components >= 3;
            param->type = GOBO_PARAM_COLOR;
        } else {
            ok = fx_parse_number(&rest, &param->min) && fx_take(&rest, ",") &&
                 fx_parse_number(&rest, &param->max) && param->min < param->max;
        }
        if (!ok || !fx_take(&rest, "]"))
            fail_at(tr, name, GOBO_ERROR_MALFORMED,
                    "expected [MIN, MAX], or [color] for a vec3 or vec4");
    }
    param->doc = fx_skip_blanks(rest);
}

static void ask_for_default(translator *tr, fx_text *out, const token *type, const char *value,
                            uint32_t index)
{
    const gobo_param *param = &tr->effect->params.items[index];
    const char *scalar = is_whole(param) ? "int" : "float";
    for (uint32_t i = 0; i == 0 || i < param->components; i++) {
        uint32_t id = FIRST_CONSTANT_ID + 4 * index + i;
        fx_text_add(out, "layout(constant_id = %u) const %s gobo_default%u = %s(%s(%s).%c); ", id,
                    scalar, id, scalar, type->text, value, "xyzw"[i]);
    }
}

/* Shaders that share a file, such as Shadertoy's tabs, share its parameters. */
static void add_param(translator *tr, const struct glsl_type *kind, const token *type, token *name,
                      const char *value, fx_text *out)
{
    gobo_param param = {.name = fx_keep(tr->task, name->text, strlen(name->text)),
                        .type = kind->type,
                        .components = kind->components};
    uint32_t index = web_find_param(tr->effect, name->text);
    if (index != WEB_NONE) {
        const gobo_param *known = &tr->effect->params.items[index];
        if (is_whole(known) != is_whole(&param) || known->components != param.components)
            fail_at(tr, name, GOBO_ERROR_MALFORMED,
                    "this uniform has been declared before, with another type");
        web_declare(tr->effect, out, type->text, name->out, index);
        return;
    }
    const char *line = rest_of_line(tr, name);
    if (tr->dialect->is_transition) {
        const char *commented = commented_default(tr, line, &param);
        value = value ? value : commented;
    } else {
        read_range(tr, name, line, &param);
    }
    index = param.name ? web_add_param(tr->effect, &param, &(web_uniform){param.name}) : WEB_NONE;
    token *noted = index != WEB_NONE ? FX_PUSH(tr->task, tr->defaults) : NULL;
    tr->failed |= !noted;
    if (!noted)
        return;
    *noted = (token){.text = param.name, .file = name->file, .line = name->line};
    if (value)
        ask_for_default(tr, out, type, value, index);
    web_declare(tr->effect, out, type->text, name->out, index);
}

static uint32_t add_port(translator *tr, const token *name)
{
    const char *kept = fx_keep(tr->task, name->text, strlen(name->text));
    const char *lower = kept ? web_lower_case(tr->task, kept) : NULL;
    if (!lower)
        return WEB_NONE;
    gobo_port port = {.name = lower, .flags = GOBO_PORT_OPTIONAL};
    web_image image = {kept, tr->dialect->is_transition ? WEB_PORT : WEB_RAW_PORT};
    if (image.kind == WEB_RAW_PORT) {
        for (uint32_t i = 0; i < GOBO_COUNT(scene_ports); i++)
            if (strcmp(lower, scene_ports[i].name) == 0)
                port = scene_ports[i];
        if (tr->effect->needs_samplers)
            image.if_unwired = fx_print(tr->task,
                                        "nothing is wired to the sampler '%s'; wire it, or name it "
                                        "source, depth, normal, velocity, albedo or material",
                                        lower);
    }
    port.doc = comment_in(tr, rest_of_line(tr, name), true);
    image.port = is(name, "source") ? GOBO_EFFECT_SOURCE : web_add_port(tr->effect, &port);
    return web_add_image(tr->effect, &image);
}

static void add_sampler(translator *tr, const token *name, fx_text *out)
{
    uint32_t image = web_find_image(tr->effect, name->text);
    image = image != WEB_NONE ? image : add_port(tr, name);
    uint32_t slot = web_add_read(tr->effect, tr->pass, (web_read){image});
    tr->failed |= slot == WEB_NONE;
    if (tr->dialect->is_transition)
        web_declare_sampler(out, "sampler2D", name->out, slot);
    else
        fx_text_add(out, "GOBO_TEXTURE(%u, %s) ", slot, name->text);
    if (!tr->dialect->is_transition && strcmp(name->out, name->text) != 0)
        fail_at(tr, name, GOBO_ERROR_MALFORMED, "this word is reserved, and cannot name a texture");
}

void translate_uniforms(translator *tr, token *first, const token *end)
{
    token *type = first + 1;
    const struct glsl_type *kind = NULL;
    for (uint32_t i = 0; !kind && i < GOBO_COUNT(glsl_types); i++)
        kind = is_among(type, glsl_types[i].names) ? &glsl_types[i] : NULL;

    fx_text out = {0};
    token *last = type;
    do {
        token *name = last + 1;
        bool has_value = is(name + 1, "=");
        last = expression_end(name);
        if (is_among(name, tr->dialect->provided))
            continue;
        if (!kind && !is(type, "sampler2D"))
            fail_at(tr, type, GOBO_ERROR_UNSUPPORTED,
                    "a uniform must be a float, int, bool, a vector or a sampler2D");
        else if (!is_word(name) || !(last == name + 1 || (kind && has_value)))
            fail_at(tr, type, GOBO_ERROR_MALFORMED,
                    "expected a uniform such as: uniform float speed = 1.0;");
        else if (kind)
            add_param(tr, kind, type, name, has_value ? join(tr, name + 2, last) : NULL, &out);
        else
            add_sampler(tr, name, &out);
    } while (!tr->failed && is(last, ","));

    if (!is(last, ";"))
        fail_at(tr, type, GOBO_ERROR_MALFORMED, "expected ; after this uniform");
    if (out.failed)
        fail_at(tr, type, GOBO_ERROR_MEMORY, "out of memory");
    erase(first, end);
    edit(tr, first, "%s", out.length ? out.bytes : "");
    free(out.bytes);
}

static void set_default(translator *tr, const token *name, const spvc_constant constants[4])
{
    gobo_param *param = &tr->effect->params.items[web_find_param(tr->effect, name->text)];
    uint32_t count = param->components ? param->components : 1;
    if (!constants[0])
        return;
    float values[4] = {0};
    for (uint32_t i = 0; i < count && constants[i]; i++) {
        values[i] = is_whole(param) ? (float)spvc_constant_get_scalar_i32(constants[i], 0, 0)
                                    : spvc_constant_get_scalar_fp32(constants[i], 0, 0);
        bool is_limited = param->min < param->max;
        if (!isfinite(values[i]) ||
            (is_limited && (values[i] < (float)param->min || values[i] > (float)param->max)))
            fail_at(tr, name, GOBO_ERROR_MALFORMED,
                    "a parameter's default must be a finite value within its range");
    }
    if (tr->failed)
        return;
    int whole = spvc_constant_get_scalar_i32(constants[0], 0, 0);
    param->initial = param->type == GOBO_PARAM_BOOL  ? whole ? "true" : "false"
                     : param->type == GOBO_PARAM_INT ? fx_print(tr->task, "%d", whole)
                                                     : web_numbers_text(tr->task, values, count);
}

bool read_defaults(translator *tr, const gobo_shader *shader)
{
    if (!tr->defaults.count)
        return true;
    spvc_context context = NULL;
    spvc_parsed_ir module;
    spvc_compiler reflection;
    const spvc_specialization_constant *found;
    size_t count;
    if (spvc_context_create(&context) ||
        spvc_context_parse_spirv(context, shader->code, shader->bytes / 4, &module) ||
        spvc_context_create_compiler(context, SPVC_BACKEND_NONE, module,
                                     SPVC_CAPTURE_MODE_TAKE_OWNERSHIP, &reflection) ||
        spvc_compiler_get_specialization_constants(reflection, &found, &count)) {
        fail_at(tr, tr->defaults.items, GOBO_ERROR_OTHER,
                "cannot read the defaults from the compiled shader");
    } else {
        spvc_constant constants[WEB_MOST_PARAMS][4] = {0};
        for (size_t i = 0; i < count; i++) {
            uint32_t place = found[i].constant_id - FIRST_CONSTANT_ID;
            if (place < 4 * WEB_MOST_PARAMS)
                constants[place / 4][place % 4] =
                    spvc_compiler_get_constant_handle(reflection, found[i].id);
        }
        for (uint32_t i = 0; i < tr->defaults.count; i++) {
            const token *name = &tr->defaults.items[i];
            set_default(tr, name, constants[web_find_param(tr->effect, name->text)]);
        }
    }
    if (context)
        spvc_context_destroy(context);
    tr->defaults.count = 0;
    return !tr->failed;
}
