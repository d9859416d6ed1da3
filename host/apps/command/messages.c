#include "apps/command/messages.h"

#include "apps/command/commands.h"
#include "base/text.h"
#include <gobo/system.h>

#include <errno.h>
#include <stdlib.h>
#include <string.h>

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
    char *plain = gobo_text_copy(message);
    for (char *c = plain; c && *c; c++)
        if ((unsigned char)*c < ' ' && *c != '\n' && *c != '\t')
            *c = '?';
    fprintf(stderr, "gobo: %s%s\n", level == GOBO_LOG_WARNING ? "warning: " : "",
            plain ? plain : message);
    free(plain);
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
    gobo_error_format(&error, "cannot write to standard output: %s", strerror(errno));
    return gobo_report_failure(&error);
}

void gobo_print_status(const char *format, ...)
{
    if (!gobo_console_is_terminal(stderr))
        return;
    gobo_error line;
    va_list args;
    va_start(args, format);
    gobo_error_vformat(&line, format, args);
    va_end(args);
    fprintf(stderr, "\r%-*.*s\r", STATUS_WIDTH, STATUS_WIDTH, line.message);
}
