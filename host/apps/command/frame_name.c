#include "command/frame_name.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    WIDEST = 99
};

/* The length of the field that starts here, or 0. */
static size_t field_length(const char *text)
{
    size_t digits = *text == '%' ? strspn(text + 1, "0123456789") : 0;
    return *text == '%' && digits <= (text[1] == '0' ? 3 : 1) && text[digits + 1] == 'd'
               ? digits + 2
               : 0;
}

static size_t literal_length(const char *text)
{
    return text[0] == '%' && text[1] == '%' ? 2 : 1;
}

uint32_t gobo_frame_name_fields(const char *pattern)
{
    uint32_t count = 0;
    for (; *pattern; pattern += literal_length(pattern))
        count += field_length(pattern) != 0;
    return count;
}

char *gobo_frame_name(const char *pattern, int32_t number)
{
    char *name = calloc(strlen(pattern) + WIDEST + 1, 1), *end = name;
    while (name && *pattern) {
        size_t field = field_length(pattern);
        if (field)
            end += snprintf(end, WIDEST + 1, "%0*d", (int)strtol(pattern + 1, NULL, 10), number);
        else
            *end++ = *pattern;
        pattern += field ? field : literal_length(pattern);
    }
    return name;
}

const char *gobo_frame_name_in(gobo_arena *arena, const char *pattern, int32_t number)
{
    char *name = gobo_frame_name(pattern, number);
    const char *kept = name ? gobo_arena_print(arena, "%s", name) : NULL;
    free(name);
    return kept;
}

bool gobo_frame_name_check(const char *pattern, gobo_error *error)
{
    uint32_t fields = gobo_frame_name_fields(pattern);
    return fields == 1 ||
           gobo_error_as(error, BAD_VALUE,
                         "for a sequence, the file's name needs one place for the number, as in "
                         "out%%04d.png; '%s' has %u",
                         pattern, fields);
}
