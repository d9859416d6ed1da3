/* Wraps each hook in a whole shader. As in libplacebo, all that a hook is given is a macro. */
#include "script.h"

#include <stdlib.h>

/* The work group of a hook with no COMPUTE line is the largest that every device has. */
enum {
    GROUP_WIDTH = 16,
    GROUP_HEIGHT = 8
};

/* hook_uniforms in script.h is the same block. */
static const char HEAD[] =
    "layout(set = 0, binding = %d, std140) uniform GoboHook {\n"
    "    vec4 gobo_bound[2 * %d];\n"
    "    vec2 gobo_result_size, gobo_input_size, gobo_target_size, gobo_input_offset;\n"
    "    int gobo_frame;\n"
    "    float gobo_random;\n"
    "    ivec4 gobo_parameters[%d / 4];\n"
    "};\n"
    "layout(constant_id = 0) const uint gobo_matching_slots = 0u;\n"
    "vec2 gobo_map(int slot, vec2 id) {\n"
    "    return (id + 0.5) / gobo_result_size + gobo_bound[2 * slot + 1].zw;\n"
    "}\n"
    /* Most offsets are whole constants, so the driver keeps one branch, which needs no filter. */
    "vec4 gobo_beside(sampler2D s, int slot, vec2 by) {\n"
    "    if ((gobo_matching_slots >> slot & 1u) != 0u && by == floor(by)) {\n"
    "        ivec2 last = ivec2(gobo_result_size) - 1;\n"
    "        return texelFetch(s, clamp(GOBO_PIXEL + ivec2(by), ivec2(0), last), 0);\n"
    "    }\n"
    "    return textureLod(s, gobo_map(slot, GOBO_PIXEL) + gobo_bound[2 * slot].zw * by, 0.0);\n"
    "}\n"
    "vec4 linearize(vec4 c) {\n"
    "    vec3 x = max(c.rgb, 0.0), curve = pow((x + 0.055) / 1.055, vec3(2.4));\n"
    "    return vec4(mix(x / 12.92, curve, greaterThan(x, vec3(0.04045))), c.a);\n"
    "}\n"
    "vec4 delinearize(vec4 c) {\n"
    "    vec3 x = max(c.rgb, 0.0), curve = 1.055 * pow(x, vec3(1.0 / 2.4)) - 0.055;\n"
    "    return vec4(mix(x * 12.92, curve, greaterThan(x, vec3(0.0031308))), c.a);\n"
    "}\n"
    "#define frame gobo_frame\n"
    "#define random gobo_random\n"
    "#define input_size gobo_input_size\n"
    "#define target_size gobo_target_size\n"
    "#define tex_offset gobo_input_offset\n";

/* In this text, @ stands for a texture's name and $ for its slot. */
static const char PICTURE_MACROS[] =
    "#define @_raw gobo_texture$\n"
    "#define @_size gobo_bound[2 * $].xy\n"
    "#define @_pt gobo_bound[2 * $].zw\n"
    "#define @_off gobo_bound[2 * $ + 1].xy\n"
    "#define @_map(gobo_id) gobo_map($, vec2(gobo_id))\n"
    "#define @_pos @_map(GOBO_PIXEL)\n"
    "#define @_mul 1.0\n"
    "#define @_rot mat2(1.0)\n"
    "#define @_tex(gobo_at) textureLod(gobo_texture$, gobo_at, 0.0)\n"
    "#define @_texOff(gobo_by) gobo_beside(gobo_texture$, $, vec2(gobo_by))\n"
    "#define @_gobo_own ((gobo_matching_slots & 1u << $) != 0u "
    "? texelFetch(gobo_texture$, GOBO_PIXEL, 0) : @_tex(@_pos))\n"
    "#define @_gather(gobo_at, gobo_part) textureGather(gobo_texture$, gobo_at, gobo_part)\n";

/* Gobo has no 1D textures, so one is a single row, which these let a hook address with one number.
 * A macro's own name stands for the function in its text. */
static const char ROW_FUNCTIONS[] =
    "vec2 gobo_uv(float p) { return vec2(p, 0.5); }\n"
    "vec2 gobo_uv(vec2 p) { return p; }\n"
    "vec3 gobo_uv(vec3 p) { return p; }\n"
    "ivec2 gobo_texel(int p) { return ivec2(p, 0); }\n"
    "ivec2 gobo_texel(ivec2 p) { return p; }\n"
    "ivec3 gobo_texel(ivec3 p) { return p; }\n"
    "#define textureLod(s, p, l) textureLod(s, gobo_uv(p), l)\n"
    "#define texture(s, p) textureLod(s, p, 0.0)\n"
    "#define texelFetch(s, p, l) texelFetch(s, gobo_texel(p), l)\n"
    "#define imageLoad(s, p) imageLoad(s, gobo_texel(p))\n"
    "#define imageAtomicCompSwap(s, p, a, b) imageAtomicCompSwap(s, gobo_texel(p), a, b)\n"
    "#define GOBO_AXES(s) gobo_axes_##s\n"
    "#define imageSize(s) imageSize(s) GOBO_AXES(s)\n"
    "#define gobo_axes_out_image\n";

static void define_row_functions(fx_text *code)
{
    static const char *const writers[] = {"Store",     "AtomicAdd", "AtomicMin", "AtomicMax",
                                          "AtomicAnd", "AtomicOr",  "AtomicXor", "AtomicExchange"};
    fx_text_add(code, "%s", ROW_FUNCTIONS);
    for (uint32_t i = 0; i < GOBO_COUNT(writers); i++)
        fx_text_add(code, "#define image%s(s, p, v) image%s(s, gobo_texel(p), v)\n", writers[i],
                    writers[i]);
}

bool needs_fragments(const hook *pass)
{
    static const char *const words[] = {"dFdx", "dFdy", "fwidth", "discard", "textureQueryLod"};
    for (uint32_t i = 0; !pass->block[0] && i < GOBO_COUNT(words); i++)
        if (strstr(pass->body, words[i]))
            return true;
    return false;
}

static void add_macros(fx_text *code, const char *name, uint32_t slot)
{
    for (const char *at = PICTURE_MACROS; *at; at += *at != 0) {
        size_t length = strcspn(at, "@$");
        fx_text_append(code, at, length);
        at += length;
        if (*at == '@')
            fx_text_add(code, "%s", name);
        else if (*at == '$')
            fx_text_add(code, "%u", slot);
    }
    if (strcmp(name, "MAIN") == 0)
        add_macros(code, "MAINPRESUB", slot);
}

static void declare_table(fx_text *code, const table *bound, uint32_t slot)
{
    int dimensions = bound->dimensions == 3 ? 3 : 2;
    fx_text_add(code, "layout(set = 0, binding = %u", slot);
    if (bound->is_buffer) {
        fx_text_add(code, ", %s GoboBuffer%u {%s};\n",
                    bound->is_storage ? "std430) coherent buffer" : "std140) uniform", slot,
                    bound->members);
    } else if (bound->is_storage) {
        fx_text_add(code, ", %s) coherent uniform %simage%dD %s;\n", bound->layout, bound->sign,
                    dimensions, bound->name);
        fx_text_add(code, "#define gobo_axes_%s %s\n", bound->name,
                    bound->dimensions == 1 ? ".x" : "");
    } else {
        fx_text_add(code, ") uniform %ssampler%dD %s;\n", bound->sign, dimensions, bound->name);
        fx_text_add(code, "#define %s_tex(gobo_at) textureLod(%s, gobo_at, 0.0)\n", bound->name,
                    bound->name);
    }
}

/* The hooked texture also goes by its stage's name. */
static void declare_bindings(const script *self, const hook *pass, fx_text *code)
{
    bool has_rows = false;
    for (uint32_t slot = 0; slot < pass->bindings.count; slot++) {
        const char *name = pass->bindings.items[slot];
        uint32_t index = script_find_table(self, name);
        if (index < self->tables.count) {
            declare_table(code, &self->tables.items[index], slot);
            has_rows |= self->tables.items[index].dimensions == 1;
            continue;
        }
        fx_text_add(code, "layout(set = 0, binding = %u) uniform sampler2D gobo_texture%u;\n", slot,
                    slot);
        add_macros(code, name, slot);
        for (uint32_t i = 0; strcmp(name, "HOOKED") == 0 && i < pass->stages.count; i++)
            if (!has_name(&pass->bindings, pass->stages.items[i]))
                add_macros(code, pass->stages.items[i], slot);
    }
    if (has_rows)
        define_row_functions(code);
}

static void define_parameters(const script *self, const double *values, fx_text *code)
{
    for (uint32_t i = 0; i < self->parameters.count; i++) {
        const gobo_param *param = &self->parameters.items[i];
        const parameter_use *use = &self->uses.items[i];
        double value = values ? values[i] : use->initial;
        bool is_float = param->type == GOBO_PARAM_FLOAT;
        const char *conversion = is_float ? "intBitsToFloat" : use->is_unsigned ? "uint" : "int";
        fx_text_add(code, "#define %s ", param->name);
        if (!use->is_constant)
            fx_text_add(code, "%s(gobo_parameters[%u][%u])\n", conversion, i / 4, i % 4);
        else if (is_float)
            fx_text_add(code, "float(%s)\n", fx_number_text((float)value).text);
        else
            fx_text_add(code, "%d%s\n", (int)value, use->is_unsigned ? "u" : "");
        for (uint32_t k = 0; param->choices && param->choices[k]; k++)
            fx_text_add(code, "#define %s %u\n", param->choices[k], k);
    }
}

/* All of a group's hooks run before any result is stored, so that they can share their reads. */
static void write_main(const hook *pass, fx_text *code)
{
    if (pass->block[0] || needs_fragments(pass)) {
        fx_text_add(code, pass->block[0] ? "void hook();\nvoid main() { hook(); }\n"
                                         : "vec4 hook();\nvoid main() { gobo_result = hook(); }\n");
        return;
    }
    fx_text_add(code, "vec4 hook();\n");
    for (uint32_t i = 1; i < pass->group; i++)
        fx_text_add(code,
                    "layout(set = 0, binding = %u) uniform writeonly image2D gobo_image%u;\n"
                    "vec4 gobo_hook%u();\n",
                    TARGET_SLOT - i, i, i);
    fx_text_add(code, "void main() {\n"
                      "    if (any(greaterThanEqual(GOBO_PIXEL, ivec2(gobo_result_size))))\n"
                      "        return;\n"
                      "    vec4 color = hook();\n");
    for (uint32_t i = 1; i < pass->group; i++)
        fx_text_add(code, "    vec4 color%u = gobo_hook%u();\n", i, i);
    for (uint32_t i = 1; i < pass->group; i++)
        fx_text_add(code, "    imageStore(gobo_image%u, GOBO_PIXEL, color%u);\n", i, i);
    fx_text_add(code, "    imageStore(out_image, GOBO_PIXEL, color);\n}\n");
}

static void undefine_macros(const char *body, fx_text *code)
{
    for (const char *line = body; *line; line += *line != 0) {
        const char *name = defined_name(line);
        if (name)
            fx_text_add(code, "#undef %.*s\n", (int)strspn(name, FX_WORD_LETTERS), name);
        line += strcspn(line, "\n");
    }
}

/* Where the text at `call` is _tex(NAME_pos) and follows the NAME of a bound picture, its length.
 */
static size_t own_read_length(const script *self, const hook *pass, const char *call)
{
    const char *inside = call + strlen("_tex(");
    for (uint32_t slot = 0; !pass->block[0] && slot < pass->bindings.count; slot++) {
        const char *name = pass->bindings.items[slot];
        size_t length = strlen(name), before = (size_t)(call - pass->body);
        if (before > length && !strchr(FX_WORD_LETTERS, *(call - length - 1)) &&
            strncmp(call - length, name, length) == 0 && strncmp(inside, name, length) == 0 &&
            strncmp(inside + length, "_pos)", strlen("_pos)")) == 0 &&
            script_find_table(self, name) == self->tables.count)
            return strlen("_tex(_pos)") + length;
    }
    return 0;
}

/* A read of the hook's own texel needs no filter, and in that form lets the host fuse the hook with
 * the pass before it. */
static void write_body(const script *self, const hook *pass, fx_text *code)
{
    const char *rest = pass->body;
    for (const char *call = rest; (call = strstr(call, "_tex(")); call++) {
        size_t length = own_read_length(self, pass, call);
        if (!length)
            continue;
        fx_text_add(code, "%.*s_gobo_own", (int)(call - rest), rest);
        rest = call + length;
    }
    fx_text_add(code, "%s\n", rest);
}

/* `main` comes before the hooks, out of reach of their own macros. */
static void write_shader(const script *self, const hook *pass, const double *values, fx_text *code)
{
    fx_text_add(code, "#version 450\n");
    fx_mark_line(code, 0, pass->body_line);
    if (needs_fragments(pass)) {
        fx_text_add(code, "#define GOBO_PIXEL ivec2(gl_FragCoord.xy)\n"
                          "layout(location = 0) out vec4 gobo_result;\n");
    } else {
        fx_text_add(code,
                    "#define GOBO_PIXEL ivec2(gl_GlobalInvocationID.xy)\n"
                    "#define gl_FragCoord vec4(vec2(GOBO_PIXEL) + 0.5, 0.0, 1.0)\n"
                    "layout(local_size_x = %u, local_size_y = %u) in;\n"
                    "layout(set = 0, binding = %d) uniform writeonly image2D out_image;\n",
                    pass->block[0] ? pass->threads[0] : GROUP_WIDTH,
                    pass->block[0] ? pass->threads[1] : GROUP_HEIGHT, TARGET_SLOT);
    }
    fx_text_add(code, HEAD, UNIFORMS_SLOT, MOST_BINDINGS, MOST_PARAMETERS);
    write_main(pass, code);
    declare_bindings(self, pass, code);
    define_parameters(self, values, code);
    for (uint32_t i = 0; i < pass->group; i++) {
        if (i > 0) {
            undefine_macros(pass[i - 1].body, code);
            fx_text_add(code, "#undef hook\n#define hook gobo_hook%u\n", i);
        }
        fx_mark_line(code, 0, pass[i].body_line);
        write_body(self, &pass[i], code);
    }
}

const gobo_shader *script_compile(const script *self, gobo_task *task, const double *values)
{
    uint32_t count = self->hooks.count;
    fx_text *code = task->host->alloc(task, count * sizeof *code);
    gobo_glsl_job *jobs = task->host->alloc(task, count * sizeof *jobs);
    gobo_shader *shaders = task->host->alloc(task, count * sizeof *shaders);
    if (!code || !jobs || !shaders)
        return NULL;
    const hook *hooks = self->hooks.items;
    uint32_t groups = 0;
    bool ok = true;
    for (uint32_t i = 0; ok && i < count; i += hooks[i].group) {
        write_shader(self, &hooks[i], values, &code[i]);
        ok = !code[i].failed || !gobo_fail_with(task, GOBO_ERROR_MEMORY, "out of memory");
        jobs[groups++] = (gobo_glsl_job){
            sizeof *jobs, needs_fragments(&hooks[i]) ? GOBO_GLSL_FRAGMENT : GOBO_GLSL_COMPUTE,
            code[i].bytes, values ? GOBO_GLSL_UNCACHED : 0};
    }
    ok = ok && fx_compile_all(task, &(fx_files){&(fx_file){self->path, true}, 1}, jobs, groups);
    for (uint32_t i = 0; i < count; i++) {
        if (hooks[i].group)
            shaders[i] = fx_job_shader(jobs++);
        free(code[i].bytes);
    }
    return ok ? shaders : NULL;
}
