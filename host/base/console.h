/* What a command needs of its process. Only programs call these; the library never does. */
#ifndef GOBO_BASE_CONSOLE_H
#define GOBO_BASE_CONSOLE_H

#include <stdbool.h>
#include <stdio.h>

/* Makes a closed pipe and a file size limit fail the write, rather than end the process, and makes
 * standard output carry bytes as they are. Returns the arguments in UTF-8, or NULL. */
char **gobo_console_open(int *count, char **arguments);
bool gobo_console_is_terminal(FILE *stream);

/* From here on, a first Ctrl-C or request to terminate is only noted. A later one ends the
 * process. */
void gobo_console_catch_interrupts(void);
bool gobo_console_interrupted(void);

#endif
