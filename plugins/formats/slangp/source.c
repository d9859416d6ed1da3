/* From a .slang file to a vertex and a fragment shader. As in RetroArch, #include and the format's
 * own pragmas act at the start of a line, and take no notice of #if or of comments. */
#include "preset.h"

#include <gobo/ext/files.h>

#include <math.h>
#include <stdlib.h>

enum {
    MOST_DEPTH = 32,
    MOST_FILES = 4096,
    MOST_PASS_BYTES = 16 << 20, /* with its includes */
};

enum {
    VERTEX,
    FRAGMENT,
    STAGES
};

typedef struct reader {
    preset *preset;
    fx_files files;
    FX_LIST(const char *) texts; /* of `files`, since passes share most of their includes */

    /* Of the pass that is being read. */
    preset_pass *pass;
    fx_text *code; /* for each stage */
    bool active[STAGES];
    size_t bytes;
    const char *name;
    gobo_format format;
} reader;

typedef struct place {
    uint32_t file;
    unsigned line, depth;
    bool is_first_visit;
} place;

/* Features that shaders test for, and the corner of the quad that a vertex stands for. */
static const char HEAD[] = "#extension GL_EXT_shader_non_constant_global_initializers : enable\n"
                           "#define _HAS_ORIGINALASPECT_UNIFORMS\n"
                           "#define _HAS_FRAMETIME_UNIFORMS\n"
                           "#define GOBO_CORNER vec2(ivec2(0x2c, 0x32) >> gl_VertexIndex & 1)\n";

static bool add_file(reader *in, const char *path, unsigned depth);

static bool fail_at(const reader *in, place at, uint32_t code, const char *problem)
{
    return !gobo_fail_with(in->preset->task, code, "%s:%u: %s", in->files.items[at.file].path,
                           at.line, problem);
}

static void mark_line(reader *in, uint32_t file, unsigned line)
{
    for (int stage = 0; stage < STAGES; stage++)
        if (in->active[stage])
            fx_mark_line(&in->code[stage], file, line);
}

/* Moves past a text in quotes, and returns its length. */
static bool take_quoted(const char **at, const char **start, size_t *length)
{
    *start = fx_skip_blanks(*at) + 1;
    if ((*start)[-1] != '"')
        return false;
    *length = strcspn(*start, "\"\n");
    *at = *start + *length + 1;
    return (*start)[*length] == '"';
}

static bool include(reader *in, place at, const char *rest, bool is_optional)
{
    gobo_task *task = in->preset->task;
    const char *name;
    size_t length;
    if (!take_quoted(&rest, &name, &length))
        return fail_at(in, at, GOBO_ERROR_MALFORMED, "expected a file's name in quotes");
    if (at.depth == MOST_DEPTH)
        return fail_at(in, at, GOBO_ERROR_LIMIT,
                       "#include goes more than 32 deep; do files include each other?");
    name = fx_keep(task, name, length);
    const char *path = name ? fx_path_beside(task, in->files.items[at.file].path, name) : NULL;
    const gobo_files_api *files = task->host->extension(task, GOBO_EXT_FILES);
    if (!path)
        return false;
    if (files->test_path(task, path) == GOBO_PATH_FILE)
        return add_file(in, path, at.depth + 1);
    return is_optional ||
           !gobo_fail_with(task, GOBO_ERROR_NOT_FOUND, "%s:%u: there is no file %s to include",
                           in->files.items[at.file].path, at.line, path);
}

/* The range grows to hold the value that the preset sets, which RetroArch does not limit. */
static bool add_parameter(reader *in, place at, const char *rest)
{
    preset *self = in->preset;
    const char *name = fx_skip_blanks(rest), *doc;
    size_t length = strcspn(name, FX_BLANKS "\n"), doc_length;
    double initial, least, most;
    rest = name + length;
    if (!take_quoted(&rest, &doc, &doc_length) || !fx_parse_number(&rest, &initial) ||
        !fx_parse_number(&rest, &least) || !fx_parse_number(&rest, &most))
        return fail_at(in, at, GOBO_ERROR_MALFORMED,
                       "expected #pragma parameter NAME \"LABEL\" DEFAULT MINIMUM MAXIMUM");
    /* One that no uniform can be named after is only a heading in RetroArch's menu. */
    if (strspn(name, FX_WORD_LETTERS) != length)
        return true;
    for (uint32_t i = 0; i < self->parameters.count; i++)
        if (strncmp(self->parameters.items[i].name, name, length) == 0 &&
            !self->parameters.items[i].name[length])
            return true;
    if (self->parameters.count == MOST_PARAMETERS)
        return fail_at(in, at, GOBO_ERROR_LIMIT, "a preset has at most 4000 parameters");

    gobo_param *param = FX_PUSH(self->task, self->parameters);
    if (!param || !(param->name = fx_keep(self->task, name, length)))
        return false;
    const setting *override = settings_find(&self->overrides, param->name);
    const char *value = override ? override->value : "";
    (void)fx_parse_number(&value, &initial);
    fx_digits digits = fx_number_text((float)initial);
    while (doc_length && strchr(FX_BLANKS, *doc))
        doc++, doc_length--;
    param->doc = fx_keep(self->task, doc, doc_length);
    param->initial = fx_keep(self->task, digits.text, strlen(digits.text));
    value = digits.text;
    (void)fx_parse_number(&value, &initial);
    param->min = fmin(fmin(least, most), initial);
    param->max = fmax(fmax(least, most), initial);
    return param->doc && param->initial;
}

/* An unsigned format that Gobo lacks becomes a wider one, which holds the same values. */
static bool set_format(reader *in, place at, const char *rest)
{
    static const struct {
        const char *name;
        gobo_format format;
    } formats[] = {
        {"R8_UNORM", GOBO_FORMAT_R8},
        {"R8G8_UNORM", GOBO_FORMAT_RG8},
        {"R8G8B8A8_UNORM", GOBO_FORMAT_RGBA8},
        {"R8G8B8A8_SRGB", GOBO_FORMAT_RGBA8_SRGB},
        {"A2B10G10R10_UNORM_PACK32", GOBO_FORMAT_RGB10A2},
        {"R16_SFLOAT", GOBO_FORMAT_R16F},
        {"R16G16_SFLOAT", GOBO_FORMAT_RG16F},
        {"R16G16B16A16_SFLOAT", GOBO_FORMAT_RGBA16F},
        {"R32_SFLOAT", GOBO_FORMAT_R32F},
        {"R32G32_SFLOAT", GOBO_FORMAT_RG32F},
        {"R32G32B32A32_SFLOAT", GOBO_FORMAT_RGBA32F},
        {"R8_UINT", GOBO_FORMAT_R8UI},
        {"R16_UINT", GOBO_FORMAT_R16UI},
        {"R32_UINT", GOBO_FORMAT_R32UI},
        {"R8G8_UINT", GOBO_FORMAT_RG32UI},
        {"R16G16_UINT", GOBO_FORMAT_RG32UI},
        {"R32G32_UINT", GOBO_FORMAT_RG32UI},
        {"R8G8B8A8_UINT", GOBO_FORMAT_RGBA32UI},
        {"A2B10G10R10_UINT_PACK32", GOBO_FORMAT_RGBA32UI},
        {"R16G16B16A16_UINT", GOBO_FORMAT_RGBA32UI},
        {"R32G32B32A32_UINT", GOBO_FORMAT_RGBA32UI},
        {"R8_SINT", GOBO_FORMAT_R32I},
        {"R16_SINT", GOBO_FORMAT_R32I},
        {"R32_SINT", GOBO_FORMAT_R32I},
        {"R8G8_SINT", GOBO_FORMAT_RG32I},
        {"R16G16_SINT", GOBO_FORMAT_RG32I},
        {"R32G32_SINT", GOBO_FORMAT_RG32I},
        {"R8G8B8A8_SINT", GOBO_FORMAT_RGBA32I},
        {"R16G16B16A16_SINT", GOBO_FORMAT_RGBA32I},
        {"R32G32B32A32_SINT", GOBO_FORMAT_RGBA32I},
    };
    for (uint32_t i = 0; i < GOBO_COUNT(formats); i++) {
        if (fx_take(&rest, formats[i].name)) {
            in->format = formats[i].format;
            return true;
        }
    }
    return fail_at(in, at, GOBO_ERROR_UNSUPPORTED,
                   "expected a UNORM, SRGB, SFLOAT, UINT or SINT format of RetroArch's");
}

static bool read_pragma(reader *in, place at, const char *rest)
{
    if (fx_take(&rest, "parameter"))
        return !at.is_first_visit || add_parameter(in, at, rest);
    if (fx_take(&rest, "include_optional"))
        return include(in, at, rest, true);
    if (fx_take(&rest, "format"))
        return set_format(in, at, rest);
    if (fx_take(&rest, "name")) {
        rest = fx_skip_blanks(rest);
        return (in->name = fx_keep(in->preset->task, rest, strspn(rest, FX_WORD_LETTERS)));
    }
    if (fx_take(&rest, "stage")) {
        in->active[VERTEX] = fx_take(&rest, "vertex");
        in->active[FRAGMENT] = fx_take(&rest, "fragment");
    }
    return true;
}

/* Gobo has no vertex attributes, so `layout(location = 0) in vec4 Position;` becomes a variable
 * that starts with the attribute's value. Returns the rest of the line. On the screen RetroArch's
 * quad spans 0 to 1, and elsewhere -1 to 1. */
static const char *replace_attributes(const reader *in, const char *line)
{
    const preset *self = in->preset;
    const char *at = line;
    double location;
    while (fx_take(&at, "layout") && fx_take(&at, "(") && fx_take(&at, "location") &&
           fx_take(&at, "=") && fx_parse_number(&at, &location) && fx_take(&at, ")") &&
           fx_take(&at, "in")) {
        size_t length = strcspn(at, ";\n");
        const char *type = at;
        (void)(fx_take(&type, "highp") || fx_take(&type, "mediump") || fx_take(&type, "lowp"));
        type = fx_skip_blanks(type);
        if (at[length] != ';')
            break;
        bool is_unit =
            location != 0 || is_drawn_to_screen(self, (uint32_t)(in->pass - self->passes.items));
        fx_text_add(&in->code[VERTEX], "%.*s = %.*s(vec4(GOBO_CORNER%s, 0.0, 1.0));", (int)length,
                    at, (int)strspn(type, FX_WORD_LETTERS), type, is_unit ? "" : " * 2.0 - 1.0");
        line = at += length + 1;
    }
    return line;
}

static bool add_line(reader *in, place at, const char *line, const char *end)
{
    const char *rest = line;
    if (*line == '#' && fx_take(&rest, "#include")) {
        if (!include(in, at, rest, false))
            return false;
    } else if (*line == '#' && fx_take(&rest, "#pragma")) {
        if (!read_pragma(in, at, rest))
            return false;
    } else {
        for (int stage = 0; stage < STAGES; stage++) {
            if (!in->active[stage])
                continue;
            const char *start = stage == VERTEX ? replace_attributes(in, line) : line;
            fx_text_append(&in->code[stage], start, (size_t)(end - start));
            fx_text_append(&in->code[stage], "\n", 1);
        }
        /* The compiler skips the line marks in a branch that is not taken. */
        if (!fx_take(&rest, "#") ||
            !(fx_take(&rest, "endif") || fx_take(&rest, "else") || fx_take(&rest, "elif")) ||
            end[-1] == '\\')
            return true;
    }
    mark_line(in, at.file, at.line + 1);
    return true;
}

static bool open_file(reader *in, const char *path, place *at)
{
    gobo_task *task = in->preset->task;
    while (at->file < in->files.count && strcmp(in->files.items[at->file].path, path) != 0)
        at->file++;
    at->is_first_visit = at->file == in->files.count;
    if (!at->is_first_visit)
        return true;
    if (at->file == MOST_FILES)
        return !gobo_fail_with(task, GOBO_ERROR_LIMIT,
                               "%s: a preset's shaders have at most %d files", path, MOST_FILES);
    fx_file *file = FX_PUSH(task, in->files);
    const char **text = FX_PUSH(task, in->texts);
    return file && text && (file->path = path) && (*text = fx_read_text(task, path));
}

static bool add_file(reader *in, const char *path, unsigned depth)
{
    place at = {.line = 1, .depth = depth};
    if (!open_file(in, path, &at))
        return false;
    const char *line = in->texts.items[at.file];
    /* Each inclusion counts for something, so that empty files cannot multiply without end. */
    in->bytes += strlen(line) + 4096;
    if (in->bytes > MOST_PASS_BYTES)
        return !gobo_fail_with(in->preset->task, GOBO_ERROR_LIMIT,
                               "%s: with its includes, a shader has at most 16 MiB",
                               in->pass->path);
    if (depth == 0) {
        const char *rest = line;
        if (!fx_take(&rest, "#version"))
            return fail_at(in, at, GOBO_ERROR_MALFORMED,
                           "this is no slang shader: it does not start with #version");
        in->files.items[at.file].is_shader = true;
        size_t length = strcspn(line, "\n");
        for (int stage = 0; stage < STAGES; stage++)
            fx_text_add(&in->code[stage], "%.*s\n%s", (int)length, line, HEAD);
        line += length;
    }
    mark_line(in, at.file, at.line);
    for (const char *end; *line; line = end + (*end != 0), at.line++)
        if (!add_line(in, at, line, end = line + strcspn(line, "\n")))
            return false;
    return true;
}

/* The preset's alias and format come before the shader's own. */
static bool read_pass(reader *in, preset_pass *out, fx_text code[STAGES])
{
    *in = (reader){in->preset, in->files, in->texts, out, code, {true, true}};
    if (!add_file(in, out->path, 0))
        return false;
    out->alias = out->alias ? out->alias : in->name;
    out->format = out->format ? out->format : in->format ? in->format : GOBO_FORMAT_RGBA8;
    return !(code[VERTEX].failed || code[FRAGMENT].failed) ||
           !gobo_fail_with(in->preset->task, GOBO_ERROR_MEMORY, "out of memory");
}

bool preset_compile(preset *self)
{
    gobo_task *task = self->task;
    uint32_t count = self->passes.count * STAGES;
    fx_text *code = task->host->alloc(task, count * sizeof *code);
    gobo_glsl_job *jobs = task->host->alloc(task, count * sizeof *jobs);
    if (!code || !jobs)
        return false;
    reader in = {self};
    bool ok = true;
    for (size_t i = 0; ok && i < self->passes.count; i++)
        ok = read_pass(&in, &self->passes.items[i], &code[i * STAGES]);
    for (uint32_t i = 0; i < count; i++)
        jobs[i] = (gobo_glsl_job){sizeof *jobs,
                                  i % STAGES == VERTEX ? GOBO_GLSL_VERTEX : GOBO_GLSL_FRAGMENT,
                                  code[i].bytes};
    ok = ok && fx_compile_all(task, &in.files, jobs, count);
    for (uint32_t i = 0; i < count; i++) {
        preset_pass *owner = &self->passes.items[i / STAGES];
        *(i % STAGES == VERTEX ? &owner->vertex : &owner->fragment) = fx_job_shader(&jobs[i]);
        free(code[i].bytes);
    }
    return ok;
}
