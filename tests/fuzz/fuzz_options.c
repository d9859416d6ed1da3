/* The command line, as lines of the input. It is parsed, and nothing is run. */
#include "fuzz.h"

#include "command/options.h"

#include <string.h>

enum {
    MOST_ARGUMENTS = 32
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = calloc(size + 1, 1), *arguments[MOST_ARGUMENTS + 1] = {0};
    FUZZ_CHECK(text);
    memcpy(text, data, size);
    char *rest = text;
    for (int i = 0; i < MOST_ARGUMENTS && *rest; i++) {
        arguments[i] = rest;
        rest += strcspn(rest, "\n");
        if (*rest)
            *rest++ = 0;
    }
    gobo_options options = {.command = GOBO_COMMAND_RENDER};
    gobo_error error = {""};
    FUZZ_CHECK(gobo_options_parse(&options, arguments, &error) || *error.message);
    gobo_options_free(&options);
    free(text);
    return 0;
}
