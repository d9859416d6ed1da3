#include "command/messages.h"

#include "command/commands.h"

#include <errno.h>

enum {
    STATUS_WIDTH = 72
};

/* Each line is one call, so that threads do not interleave within it. A message can quote a file,
 * which must not get to steer the terminal. */
void gobo_print_log(void *quiet, uint32_t level, const char *message)
{
    if (quiet && level == GOBO_LOG_INFO)
        return;
    gobo_print_status("%s", "");
    gobo_arena arena = {0};
    char *plain = gobo_arena_print(&arena, "%s", message);
    for (char *c = plain; c && *c; c++)
        if ((unsigned char)*c < ' ' && *c != '\n' && *c != '\t')
            *c = '?';
    fprintf(stderr, "gobo: %s%s\n", level == GOBO_LOG_WARNING ? "warning: " : "",
            plain ? plain : message);
    gobo_arena_free(&arena);
}

int gobo_report_failure(const gobo_error *error)
{
    gobo_print_log(NULL, GOBO_LOG_ERROR, error->message);
    return GOBO_EXIT_FAILURE;
}

int gobo_finish_output(void)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return GOBO_EXIT_SUCCESS;
    gobo_error error;
    gobo_error_errno(&error, errno, "cannot write to standard output");
    return gobo_report_failure(&error);
}

void gobo_print_status(const char *format, ...)
{
    if (!gobo_console_is_terminal(stderr))
        return;
    char line[STATUS_WIDTH + 1];
    va_list args;
    va_start(args, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): version 14 misses the va_start. */
    vsnprintf(line, sizeof line, format, args);
    va_end(args);
    fprintf(stderr, "\r%-*s\r", STATUS_WIDTH, line);
}
