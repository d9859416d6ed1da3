/* Compiling GLSL to SPIR-V while Gobo runs. The bundled plugin `glsl` offers this to other plugins.
 *
 * The language is Vulkan's GLSL, version 450 unless the text says otherwise. It has no #include,
 * but `#line 12 "name"` is understood. Results are kept in a cache on disk. */
#ifndef GOBO_EXT_GLSL_H
#define GOBO_EXT_GLSL_H

#include <gobo/plugin.h>

#ifdef __cplusplus
extern "C" {
#endif

#define GOBO_EXT_GLSL "gobo.glsl/1"

/* Stages. */
enum {
    GOBO_GLSL_COMPUTE,
    GOBO_GLSL_VERTEX,
    GOBO_GLSL_FRAGMENT,
};

/* Flags of a job. */
enum {
    GOBO_GLSL_PREPROCESS = 1 << 0, /* the result is the text after the preprocessor */
    GOBO_GLSL_UNCACHED = 1 << 1,   /* leaves the cache alone, and so is allowed in `record` too */
};

typedef struct gobo_glsl_job {
    uint32_t size; /* which is also the stride of an array of jobs */
    uint32_t stage;
    const char *text;
    uint32_t flags;
    /* `compile` sets the rest, in memory from the task's `alloc`: either a result or errors. */
    uint32_t result_bytes;
    const void *result; /* SPIR-V that is not optimised and keeps its names, or text and a zero */
    const char *errors; /* a line for each, as "NAME:LINE: what is wrong" if it has a place */
} gobo_glsl_job;

typedef struct gobo_glsl_api {
    uint32_t size;
    uint32_t reserved;
    /* [setup] Runs the jobs, several at once. A job's errors do not fail the task. */
    gobo_bool (*compile)(gobo_task *task, gobo_glsl_job *jobs, uint32_t count);
} gobo_glsl_api;

#ifdef __cplusplus
}
#endif
#endif
