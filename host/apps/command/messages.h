/* What the command says on standard error, and how it ends. */
#ifndef GOBO_APPS_COMMAND_MESSAGES_H
#define GOBO_APPS_COMMAND_MESSAGES_H

#include <gobo/system.h>

/* A gobo_log_fn. A `quiet` that is not NULL keeps to warnings and errors. */
void gobo_print_log(void *quiet, uint32_t level, const char *message);
/* Prints the message, and returns GOBO_EXIT_FAILURE. */
int gobo_report_failure(const gobo_error *error);
/* Flushes standard output, and returns the exit status: failure if any of it was not written. */
int gobo_finish_output(void);

/* On a terminal, replaces the status line, which the next message erases. "" erases it now. */
void gobo_print_status(const char *format, ...) GOBO_PRINTF(1, 2);

#endif
