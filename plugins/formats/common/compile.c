#include "common/compile.h"

#include <stdlib.h>

enum {
    MOST_MESSAGES = 6
};

static bool may_quote(const fx_file *file)
{
    static const char *const suffixes[] = {".glsl", ".frag", ".vert",  ".comp", ".fs",   ".vs",
                                           ".h",    ".inc",  ".slang", ".hook", ".hlsl", ".params"};
    bool known = file->is_shader;
    for (uint32_t i = 0; !known && i < GOBO_COUNT(suffixes); i++)
        known = fx_has_suffix(file->path, suffixes[i]);
    return known;
}

/* Adds the place that a message starts with, "@FILE@:LINE:", and moves past it. */
static bool add_place(fx_text *out, const fx_files *files, const char **message)
{
    char *end = NULL;
    unsigned long file = **message == '@' ? strtoul(*message + 1, &end, 10) : files->count;
    if (file >= files->count || strncmp(end, "@:", 2) != 0)
        return false;
    unsigned long line = strtoul(end + 2, &end, 10);
    fx_text_add(out, "%s:%lu: ", files->items[file].path, line);
    *message = fx_skip_blanks(end + (*end == ':'));
    return true;
}

/* A word of one file can turn up in a message about another, so one file that is no shader is
 * enough for all of the compiler's words to be left out. */
static void fail_with_log(gobo_task *task, const fx_files *files, const char *log)
{
    bool quote = true;
    for (uint32_t i = 0; i < files->count; i++)
        quote = quote && may_quote(&files->items[i]);

    fx_text said = {0};
    for (uint32_t count = 0; *log && count < (quote ? MOST_MESSAGES : 1); count++) {
        fx_text_add(&said, "%s", count ? "\n" : "");
        if (!add_place(&said, files, &log) && files->count)
            fx_text_add(&said, "%s: ", files->items[0].path);
        size_t length = strcspn(log, "\n");
        if (quote)
            fx_text_add(&said, "error: %.*s", (int)length, log);
        else
            fx_text_add(&said, "error: this is not valid GLSL");
        log += length + (log[length] != 0);
    }
    gobo_fail_with(task, GOBO_ERROR_MALFORMED, "%s",
                   said.length ? said.bytes : "the shader does not compile");
    free(said.bytes);
}

bool fx_compile_all(gobo_task *task, const fx_files *files, gobo_glsl_job *jobs, uint32_t count)
{
    const gobo_glsl_api *glsl = task->host->extension(task, GOBO_EXT_GLSL);
    if (!glsl)
        return !gobo_fail_with(task, GOBO_ERROR_MISSING,
                               "the plugin 'glsl', which compiles shaders, is not loaded");
    if (!glsl->compile(task, jobs, count))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        if (jobs[i].errors) {
            fail_with_log(task, files, jobs[i].errors);
            return false;
        }
    }
    return true;
}

static bool run(gobo_task *task, const fx_files *files, const fx_text *code, gobo_glsl_job *job)
{
    if (code->failed)
        return !gobo_fail_with(task, GOBO_ERROR_MEMORY, "out of memory");
    job->size = sizeof *job;
    job->text = code->bytes ? code->bytes : "";
    return fx_compile_all(task, files, job, 1);
}

bool fx_compile(gobo_task *task, const fx_files *files, uint32_t stage, const fx_text *code,
                gobo_shader *shader)
{
    gobo_glsl_job job = {.stage = stage};
    if (!run(task, files, code, &job))
        return false;
    *shader = fx_job_shader(&job);
    return true;
}

const char *fx_preprocess(gobo_task *task, const fx_files *files, uint32_t stage,
                          const fx_text *code)
{
    gobo_glsl_job job = {.stage = stage, .flags = GOBO_GLSL_PREPROCESS};
    return run(task, files, code, &job) ? job.result : NULL;
}
