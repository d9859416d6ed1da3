/* The Interactive Shader Format, versions 1 and 2: a fragment shader that starts with a comment of
 * JSON, and perhaps a vertex shader beside it. docs/effect-formats.md is the manual. */
#include "isf.h"

#include <stdlib.h>

static const gobo_port ports[] = {WEB_PORTS};

static const gobo_param params[] = {
    [WEB_FILE_PARAM] = {.name = "file",
                        .doc = "The .fs file, whose inputs become further parameters and ports",
                        .type = GOBO_PARAM_FILE},
};

static const gobo_tables tables = {sizeof tables, GOBO_PORTS(ports), GOBO_PARAMS(params)};

static const web_dialect dialect = {.provided =
                                        "PASSINDEX RENDERSIZE TIME TIMEDELTA FRAMEINDEX DATE"};

/* The brace that the first comment starts with, or NULL. */
static const char *find_header(const char *text)
{
    const char *comment = strstr(text, "/*");
    const char *start = comment ? comment + 2 + strspn(comment + 2, " \t\r\n") : "";
    return *start == '{' && strstr(start, "*/") ? start : NULL;
}

static bool read_header(isf_file *file)
{
    gobo_task *task = file->effect->task;
    const char *start = find_header(file->text);
    if (!start)
        return !gobo_fail_with(task, GOBO_ERROR_MALFORMED,
                               "%s:1: an ISF file starts with a comment that holds JSON: /*{ }*/",
                               file->path);
    json_error_t error;
    file->header = json_loadb(start, (size_t)(strstr(start, "*/") - start),
                              JSON_DECODE_INT_AS_REAL | JSON_DISABLE_EOF_CHECK, &error);
    if (file->header)
        return true;
    for (const char *c = file->text; c < start; c++)
        error.line += *c == '\n';
    error.text[web_json_cause(error.text)] = 0;
    return !gobo_fail_with(task, GOBO_ERROR_MALFORMED, "%s:%d: the JSON is not valid: %s",
                           file->path, error.line, error.text);
}

/* The path of the vertex shader, "" if there is none, or NULL. */
static const char *find_vertex_shader(const isf_file *file)
{
    gobo_task *task = file->effect->task;
    const gobo_files_api *files = task->host->extension(task, GOBO_EXT_FILES);
    const char *dot = strrchr(file->path, '.');
    int stem = (int)(dot && !strpbrk(dot, "/\\") ? (size_t)(dot - file->path) : strlen(file->path));
    static const char *const suffixes[] = {"vs", "VS", "vert"};
    for (uint32_t i = 0; i < GOBO_COUNT(suffixes); i++) {
        const char *path = fx_print(task, "%.*s.%s", stem, file->path, suffixes[i]);
        if (!path || files->test_path(task, path) == GOBO_PATH_FILE)
            return path;
    }
    return "";
}

/* The declarations follow the head, so that an input can have the name of a built-in function. */
static bool add_shader(const isf_file *file, web_source *source, const char *head, const char *path)
{
    fx_text declarations = {.failed = file->declarations.failed};
    if (!web_add_built_in(source, head))
        return false;
    fx_text_append(&declarations, file->declarations.bytes, file->declarations.length);
    return web_add_written(source, file->path, &declarations) && web_add_text(source, path, NULL);
}

static bool compile(isf_file *file)
{
    web_effect *effect = file->effect;
    const char *vertex_path = find_vertex_shader(file);
    web_source vertex = {effect}, fragment = {effect};
    bool ok = vertex_path && add_shader(file, &fragment, "isf/fragment.glsl", file->path) &&
              (!*vertex_path || add_shader(file, &vertex, "isf/vertex.glsl", vertex_path)) &&
              web_compile_pass(&file->shared, &dialect, *vertex_path ? &vertex : NULL, &fragment);
    free(vertex.text.bytes);
    free(fragment.text.bytes);
    for (uint32_t i = 0; i < effect->passes.count; i++) {
        web_pass *pass = &effect->passes.items[i], own = *pass;
        *pass = file->shared;
        pass->name = own.name;
        pass->target = own.target;
        pass->number = own.number;
    }
    return ok;
}

static bool load(web_effect *effect, const char *path)
{
    isf_file file = {effect, path, fx_read_text(effect->task, path)};
    effect->rescales_buffers = true;
    bool ok = file.text && read_header(&file) &&
              (web_has_function(file.text, "void", "main") || strstr(file.text, "#include") ||
               !gobo_fail_with(effect->task, GOBO_ERROR_MALFORMED, "%s has no main()", path)) &&
              web_file_for(effect, path, file.text) != WEB_NONE && isf_read_inputs(&file) &&
              isf_read_passes(&file) && compile(&file);
    json_decref(file.header);
    free(file.declarations.bytes);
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
    if (find_header(candidate->text) && web_has_function(candidate->text, "void", "main"))
        return GOBO_MATCH_CONTENT;
    return fx_has_suffix(candidate->path, ".fs") ? GOBO_MATCH_EXTENSION : GOBO_MATCH_NO;
}

static const void *extension(const char *id)
{
    static const char *const extensions[] = {".fs", ".isf", ".frag", ".glsl", NULL};
    static const gobo_opener_api opener = {sizeof opener, .extensions = extensions,
                                           .test = test_file};
    return strcmp(id, GOBO_EXT_OPENER) == 0 ? &opener : web_extension(id);
}

static const gobo_task_type type = {
    WEB_TASK_TYPE,         .id = "isf",  .doc = "A file in the Interactive Shader Format",
    .tables = &tables,     .init = init, .record = web_record,
    .extension = extension};

GOBO_PLUGIN(.name = "isf", .version = "1.0", .required_extensions = WEB_REQUIRED_EXTENSIONS,
            .types = GOBO_TYPES(&type))
