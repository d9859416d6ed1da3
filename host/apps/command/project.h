/* A plugin's CMake project, which is built in its folder `build`. */
#ifndef GOBO_APPS_COMMAND_PROJECT_H
#define GOBO_APPS_COMMAND_PROJECT_H

#include <gobo/renderer.h>
#include <gobo/system.h>

/* Whether a folder holds a project that uses Gobo's CMake functions, or is CMake's build folder. */
bool gobo_folder_is_project(const char *folder);
bool gobo_folder_is_build(const char *folder);

typedef struct gobo_build_job {
    const char *folder;
    bool configure;
    bool (*cancelled)(void *user);
    void *user;
} gobo_build_job;

/* `said` gets what the compilers printed, without the build system's own lines. */
bool gobo_project_build(const gobo_build_job *job, gobo_arena *arena, const char **said,
                        gobo_error *error);

#endif
