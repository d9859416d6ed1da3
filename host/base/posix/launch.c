#include <gobo/launch.h>

#ifdef __linux__
#include "base/folder.h"
#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>
#include <wordexp.h>

bool gobo_environment_set(const char *name, const char *value)
{
    return setenv(name, value, 1) == 0;
}

void gobo_process_replace(char *const *arguments, gobo_error *error)
{
    /* gobo_console_open ignores these, which the program would inherit. */
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
    execvp(arguments[0], arguments);
    gobo_error_write_errno(error, errno, "cannot run %s", arguments[0]);
}

char **gobo_words_split(gobo_arena *arena, const char *text, gobo_error *error)
{
    wordexp_t split = {0};
    int failure = wordexp(text, &split, WRDE_NOCMD);
    char **words = failure ? NULL : GOBO_NEW(arena, char *, split.we_wordc + 1);
    for (size_t i = 0; words && i < split.we_wordc; i++)
        if (!(words[i] = gobo_arena_print(arena, "%s", split.we_wordv[i])))
            words = NULL;
    if (!failure || failure == WRDE_NOSPACE)
        wordfree(&split);
    if (failure && failure != WRDE_NOSPACE)
        (void)gobo_error_as(error, BAD_VALUE,
                            "a quote is not closed, or one of ` | & ; < > ( ) { } is not quoted");
    else if (!words)
        (void)gobo_error_memory(error);
    return words;
}

void *gobo_memory_zeros(gobo_arena *arena, size_t size)
{
    return GOBO_NEW(arena, char, size);
}

/* Closes the file. */
static void *take_bytes(gobo_arena *arena, int file, size_t size, off_t offset)
{
    if (file < 0)
        return NULL;
    char *bytes = GOBO_NEW(arena, char, size + 1);
    if (bytes && pread(file, bytes, size, offset) <= 0)
        bytes = NULL;
    close(file);
    return bytes;
}

/* The kernel stops at a page that is not there, where memcpy would crash. */
void *gobo_memory_peek(gobo_arena *arena, const void *address, size_t size)
{
    return take_bytes(arena, open("/proc/self/mem", O_RDONLY | O_CLOEXEC), size,
                      (off_t)(uintptr_t)address);
}

const char *gobo_descriptor_take_text(gobo_arena *arena, int file, size_t size)
{
    return take_bytes(arena, file, size, 0);
}
#endif
