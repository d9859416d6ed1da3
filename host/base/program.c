/* Running other people's programs, such as a build system. */
#include "base/folder.h"
#include "base/library.h"
#include "base/process.h"

#include <string.h>

enum {
    KEPT_OUTPUT = 64 << 10,
    POLL_MS = 10,
};

static const char *find_on_path(gobo_arena *arena, const char *name)
{
    for (const char *list = gobo_environment(arena, "PATH"); list;) {
        const char *end = strchr(list, GOBO_PATH_SEPARATOR);
        int length = (int)(end ? (size_t)(end - list) : strlen(list));
        const char *path =
            gobo_arena_print(arena, "%.*s/%s" GOBO_PROGRAM_SUFFIX, length, list, name);
        if (length && path && gobo_stamp_of(path).kind == GOBO_STAMP_FILE)
            return path;
        list = end ? end + 1 : NULL;
    }
    return NULL;
}

bool gobo_program_run(const char *const *arguments, bool (*cancelled)(void *user), void *user,
                      gobo_arena *arena, const char **printed, gobo_error *error)
{
    *printed = "";
    size_t count = 0;
    while (arguments[count])
        count++;
    const char **found = GOBO_NEW(arena, const char *, count + 1);
    char *text = GOBO_NEW(arena, char, KEPT_OUTPUT + 1);
    if (!found || !text)
        return gobo_error_memory(error);
    memcpy(found, arguments, count * sizeof *found);
    if (!(found[0] = find_on_path(arena, arguments[0])))
        return gobo_error_as(error, NOT_FOUND, "this needs the program %s, which is not on PATH",
                             arguments[0]);
    gobo_process *process = gobo_process_start(found, error);
    if (!process)
        return false;
    bool succeeded, ended;
    while (!(ended = gobo_process_has_ended(process, &succeeded)) &&
           !(cancelled && cancelled(user)))
        gobo_sleep_ms(POLL_MS);
    text[gobo_process_printed(process, text, KEPT_OUTPUT)] = 0;
    *printed = text;
    gobo_error how;
    gobo_process_end(process, &how, NULL);
    return succeeded || gobo_error_as(error, OTHER, "%s %s", arguments[0],
                                      ended ? how.message : "was interrupted");
}
