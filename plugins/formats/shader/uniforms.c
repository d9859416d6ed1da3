/* Turns a plain uniform into a parameter or a port:
 *
 *     uniform float speed = 1.5; // [0, 10] Rings per second
 *     uniform vec3 tint = vec3(1.0); // [color] The crests' colour
 *     uniform sampler2D depth; // The scene's depth */
#include "source.h"

#include <math.h>

#define DIGITS "0123456789"

static const struct glsl_type {
    const char *name;
    uint32_t type, components;
    const char *before, *after; /* around a row of gobo_uniforms, to read it */
} glsl_types[] = {
    {"float", GOBO_PARAM_FLOAT, 0, "uintBitsToFloat(", ".x)"},
    {"int", GOBO_PARAM_INT, 0, "int(", ".x)"},
    {"bool", GOBO_PARAM_BOOL, 0, "bool(", ".x)"},
    {"vec2", GOBO_PARAM_VECTOR, 2, "uintBitsToFloat(", ".xy)"},
    {"vec3", GOBO_PARAM_VECTOR, 3, "uintBitsToFloat(", ".xyz)"},
    {"vec4", GOBO_PARAM_VECTOR, 4, "uintBitsToFloat(", ")"},
};

static const gobo_port scene_ports[] = {
    {.name = "depth", .meaning = GOBO_MEANING_SCREEN_DEPTH, .fallback = "scene_depth"},
    {.name = "normal", .meaning = GOBO_MEANING_WORLD_NORMAL, .fallback = "scene_normal"},
    {.name = "velocity", .meaning = GOBO_MEANING_VELOCITY, .fallback = "scene_velocity"},
    {.name = "albedo", .meaning = GOBO_MEANING_ALBEDO, .fallback = "scene_albedo"},
    {.name = "material", .meaning = GOBO_MEANING_MATERIAL, .fallback = "scene_material"},
};

/* Shaders copied from other players often declare these themselves. */
static const char *const provided[] = {"iResolution", "iTime",     "iTimeDelta", "iFrame",
                                       "iFrameRate",  "iMouse",    "iDate",      "iChannel0",
                                       "iChannel1",   "iChannel2", "iChannel3"};

static bool fail_at(const shader_source *shader, const line *at, const char *problem)
{
    return !gobo_fail(shader->task, "%s:%u: %s", at->path, at->number, problem);
}

/* strtod would follow the program's locale. */
static bool take_number(const char **at, double *number)
{
    const char *c = *at;
    double sign = take(&c, "-") ? -1 : 1, digits = 0;
    int exponent = 0, count = 0;
    c = skip_spaces(c);
    for (bool fraction = false; *c && (strchr(DIGITS, *c) || (*c == '.' && !fraction)); c++) {
        if (*c == '.') {
            fraction = true;
            continue;
        }
        digits = digits * 10 + (*c - '0');
        exponent -= fraction;
        count++;
    }
    int power = 0, length = 0;
    if ((*c == 'e' || *c == 'E') && sscanf(c + 1, "%3d%n", &power, &length) == 1)
        c += 1 + length;
    exponent += power;
    *number = sign * (exponent < 0 ? digits / pow(10, -exponent) : digits * pow(10, exponent));
    if (count)
        *at = c;
    return count > 0;
}

static const char *keep_doc(shader_source *shader, const char *comment)
{
    comment = skip_spaces(comment);
    size_t length = strlen(comment);
    while (length && strchr(SPACES, comment[length - 1]))
        length--;
    return source_keep(shader, comment, length);
}

static bool read_comment(shader_source *shader, const line *at, gobo_param *param)
{
    const char *rest = at->comment;
    if (take(&rest, "[")) {
        bool ok;
        if (take(&rest, "color") || take(&rest, "colour")) {
            ok = param->components >= 3;
            param->type = GOBO_PARAM_COLOR;
        } else {
            ok = take_number(&rest, &param->min) && take(&rest, ",") &&
                 take_number(&rest, &param->max) && param->min < param->max;
        }
        if (!ok || !take(&rest, "]"))
            return fail_at(shader, at, "expected [MIN, MAX], or [color] for a vec3 or vec4");
    }
    param->doc = keep_doc(shader, rest);
    return param->doc != NULL;
}

/* From GLSL's "vec3(1.0, 0.5f, 0)" to a user's "1.0,0.5,0". */
static bool read_default(shader_source *shader, const char **rest, const struct glsl_type *type,
                         gobo_param *param)
{
    if (type->type == GOBO_PARAM_BOOL) {
        param->initial = take(rest, "true") ? "true" : take(rest, "false") ? "false" : NULL;
        return param->initial != NULL;
    }
    bool wrapped = take(rest, type->name);
    if (wrapped && !take(rest, "("))
        return false;
    char typed[256] = "";
    uint32_t count = 0;
    do {
        const char *start = skip_spaces(*rest);
        double number;
        if (!take_number(rest, &number))
            return false;
        size_t used = strlen(typed);
        snprintf(typed + used, sizeof typed - used, "%s%.*s", count++ ? "," : "",
                 (int)(*rest - start), start);
        take(rest, "f");
        if (count == 1 && (number < param->min || number > param->max) && param->min < param->max)
            return false;
    } while (wrapped && take(rest, ","));
    param->initial = source_keep(shader, typed, strlen(typed));
    return (count == 1 || count == type->components) && (!wrapped || take(rest, ")"));
}

static bool add_parameter(shader_source *shader, const line *at, const struct glsl_type *type,
                          const char *name, const char **rest, text *out)
{
    if (shader->uniform_count == MOST_UNIFORMS)
        return fail_at(shader, at, "a shader can have at most 63 parameters");
    gobo_param *param = &shader->uniforms[shader->uniform_count++];
    *param = (gobo_param){.name = name, .type = type->type, .components = type->components};
    if (!read_comment(shader, at, param))
        return false;
    if (take(rest, "=") && !read_default(shader, rest, type, param))
        return fail_at(shader, at,
                       "a parameter's default must be a plain value within its range, "
                       "such as 0.5, true or vec2(1, 0)");
    /* Row 0 holds the picture's size. */
    text_add(out, "%s %s = %sgobo_uniforms[%u]%s;", type->name, name, type->before,
             shader->uniform_count, type->after);
    return true;
}

static bool add_texture(shader_source *shader, const line *at, const char *name, text *out)
{
    if (shader->texture_count == MOST_TEXTURES)
        return fail_at(shader, at, "a shader can have at most 16 textures");
    text_add(out, "GOBO_TEXTURE(%u, %s)", FIRST_TEXTURE_SLOT + shader->texture_count, name);
    char *lower = source_keep(shader, name, strlen(name));
    if (!lower)
        return false;
    for (char *c = lower; *c; c++)
        *c = (char)(*c >= 'A' && *c <= 'Z' ? *c - 'A' + 'a' : *c);
    gobo_port *port = &shader->textures[shader->texture_count++];
    *port = (gobo_port){.name = lower, .flags = GOBO_PORT_OPTIONAL}; /* `record` can say more */
    for (uint32_t i = 0; i < GOBO_COUNT(scene_ports); i++)
        if (strcmp(lower, scene_ports[i].name) == 0)
            *port = scene_ports[i];
    port->doc = keep_doc(shader, at->comment);
    return port->doc != NULL;
}

bool source_add_line(shader_source *shader, const line *at, text *out)
{
    const char *rest = at->code;
    if (strstr(rest, "push_constant"))
        return fail_at(shader, at,
                       "nothing fills push constants here; declare each parameter on a line of "
                       "its own, as in: uniform float speed = 1.0;");
    if (!take(&rest, "uniform")) {
        text_add(out, "%s", at->code);
        return true;
    }
    (void)(take(&rest, "highp") || take(&rest, "mediump") || take(&rest, "lowp"));
    const struct glsl_type *type = NULL;
    for (uint32_t i = 0; !type && i < GOBO_COUNT(glsl_types); i++)
        type = take(&rest, glsl_types[i].name) ? &glsl_types[i] : NULL;
    if (!type && !take(&rest, "sampler2D"))
        return fail_at(shader, at,
                       "a uniform must be a float, int, bool, vec2, vec3, vec4 or "
                       "sampler2D");
    rest = skip_spaces(rest);
    size_t length = strspn(rest, WORD_LETTERS);
    const char *name = source_keep(shader, rest, length);
    rest += length;
    bool is_provided = name && !type && strcmp(name, "source") == 0;
    for (uint32_t i = 0; name && i < GOBO_COUNT(provided); i++)
        is_provided |= strcmp(name, provided[i]) == 0;
    if (!name || (!is_provided && !(type ? add_parameter(shader, at, type, name, &rest, out)
                                         : add_texture(shader, at, name, out))))
        return false;
    return (length && take(&rest, ";") && !*skip_spaces(rest)) ||
           fail_at(shader, at,
                   "expected one uniform on the line, as in: uniform float speed = 1.0;");
}
