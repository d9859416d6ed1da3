#include "command/project.h"

#include <stdlib.h>
#include <string.h>

enum {
    LARGEST_CMAKE_FILE = 1 << 20
};

bool gobo_folder_is_project(const char *folder)
{
    gobo_error path;
    gobo_error_format(&path, "%s/CMakeLists.txt", folder);
    size_t size;
    char *text = gobo_file_read(path.message, LARGEST_CMAKE_FILE, &size, NULL);
    bool uses_gobo = text && (strstr(text, "gobo_add_") || strstr(text, "(Gobo"));
    free(text);
    return uses_gobo;
}

bool gobo_folder_is_build(const char *folder)
{
    gobo_error path;
    gobo_error_format(&path, "%s/CMakeCache.txt", folder);
    return gobo_stamp_of(path.message).kind == GOBO_STAMP_FILE;
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static bool is_chatter(const char *line)
{
    static const char *const starts[] = {"[",
                                         "-- ",
                                         "make:",
                                         "make[",
                                         "gmake",
                                         "ninja: n",
                                         "ninja: b",
                                         "FAILED: ",
                                         "Consolidate",
                                         "Scanning dependencies",
                                         "Not searching for unused"};
    for (size_t i = 0; i < sizeof starts / sizeof *starts; i++)
        if (starts_with(line, starts[i]))
            return !strstr(line, "No rule to make") ||
                   strstr(line, "No rule to make") > line + strcspn(line, "\n");
    return false;
}

/* Paths become relative to the project, and GCC's quotation marks plain, since not every font has
 * them. After a failure, Ninja repeats the command. */
static const char *digest(gobo_arena *arena, const char *printed, const char *folder)
{
    char *text = gobo_arena_print(arena, "%s", printed), *end = text;
    bool is_command = false;
    for (const char *line = printed; text && *line;) {
        const char *next = line + strcspn(line, "\n");
        next += *next != 0;
        bool wanted = !is_command && !is_chatter(line);
        is_command = starts_with(line, "FAILED: ");
        while (wanted && line < next) {
            if (starts_with(line, folder) && line[strlen(folder)] == '/') {
                line += strlen(folder) + 1;
            } else if (starts_with(line, "\xE2\x80\x98") || starts_with(line, "\xE2\x80\x99")) {
                *end++ = '\'';
                line += 3;
            } else if ((*end = *line++) != '\r') {
                end++;
            }
        }
        line = next;
    }
    while (end > text && end[-1] == '\n')
        end--;
    if (end)
        *end = 0;
    return text ? text : "";
}

bool gobo_project_build(const gobo_build_job *job, gobo_arena *arena, const char **said,
                        gobo_error *error)
{
    *said = "";
    const char *folder = gobo_path_absolute(arena, job->folder);
    const char *prefix = gobo_path_installed(arena, "");
    const char *build = folder ? gobo_arena_print(arena, "%s/build", folder) : NULL;
    const char *root = prefix ? gobo_arena_print(arena, "-DGobo_ROOT=%s", prefix) : NULL;
    const char *output =
        build ? gobo_arena_print(arena, "-DCMAKE_LIBRARY_OUTPUT_DIRECTORY=%s", build) : NULL;
    if (!root || !output)
        return gobo_error_memory(error);
    const char *const configure[] = {"cmake", "-S",   folder, "-B", build, "--no-warn-unused-cli",
                                     root,    output, NULL};
    const char *const compile[] = {"cmake", "--build", build, "--parallel", NULL};
    const char *printed = "";
    bool ok = ((!job->configure && gobo_folder_is_build(build)) ||
               gobo_program_run(configure, job->cancelled, job->user, arena, &printed, error)) &&
              gobo_program_run(compile, job->cancelled, job->user, arena, &printed, error);
    *said = digest(arena, printed, folder);
    return ok;
}
