/* One run of glslang. */
#ifndef GLSL_COMPILER_H
#define GLSL_COMPILER_H

#include <gobo/ext/glsl.h>

#include <string>

struct outcome {
    bool ok = false;
    std::string bytes; /* the result, or the errors */
};

/* Any thread may call this. */
outcome run_compiler(const gobo_glsl_job &job);

/* Changes whenever the same job could give another result. */
std::string compiler_version();

#endif
