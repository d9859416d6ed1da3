#include "command/shell.h"

#include <string.h>

/* Within single quotes, only the quote itself is special. */
const char *gobo_shell_quote(gobo_arena *arena, const char *text)
{
    const char *word = "'";
    for (const char *quote; word && (quote = strchr(text, '\'')); text = quote + 1)
        word = gobo_arena_print(arena, "%s%.*s'\\''", word, (int)(quote - text), text);
    return word ? gobo_arena_print(arena, "%s%s'", word, text) : NULL;
}
