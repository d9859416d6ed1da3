/* Compiling the GLSL that a format makes of a user's files, with errors that name those files.
 * A plugin that uses this lists GOBO_EXT_GLSL in its `required_extensions`. */
#ifndef FORMATS_COMMON_COMPILE_H
#define FORMATS_COMMON_COMPILE_H

#include "common/text.h"

#include <gobo/ext/glsl.h>

typedef struct fx_file {
    const char *path;
    /* The file is known to hold GLSL, so messages may quote it. A name that ends like a shader's
     * (.glsl, .frag, .inc and so on) counts too. Of any other file, they give only the place. */
    bool is_shader;
} fx_file;

/* The compiler knows a file by its index here, since a path can hold any character. */
typedef FX_LIST(fx_file) fx_files;

/* Says that the next line of `code` is that line of that file. */
static inline void fx_mark_line(fx_text *code, uint32_t file, unsigned line)
{
    fx_text_add(code, "#line %u \"@%u@\"\n", line, file);
}

/* [setup] `stage` is a GOBO_GLSL_*. The result is not optimised, and keeps its names. */
bool fx_compile(gobo_task *task, const fx_files *files, uint32_t stage, const fx_text *code,
                gobo_shader *shader);

/* [setup] The code with its macros and conditions resolved. It keeps its line marks. */
const char *fx_preprocess(gobo_task *task, const fx_files *files, uint32_t stage,
                          const fx_text *code);

/* [setup] Runs several jobs at once, and fails with the first that failed. */
bool fx_compile_all(gobo_task *task, const fx_files *files, gobo_glsl_job *jobs, uint32_t count);

static inline gobo_shader fx_job_shader(const gobo_glsl_job *job)
{
    return (gobo_shader){sizeof(gobo_shader), job->result_bytes, job->result};
}

#endif
