/* Text for a POSIX shell. */
#ifndef GOBO_APPS_COMMAND_SHELL_H
#define GOBO_APPS_COMMAND_SHELL_H

#include <gobo/system.h>

/* The text as one word, in single quotes. NULL if memory ran out. */
const char *gobo_shell_quote(gobo_arena *arena, const char *text);

#endif
