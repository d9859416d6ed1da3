#include "base/error.h"

#include <stdio.h>
#include <string.h>

/* Cuts a truncated message back to a whole UTF-8 character, since messages end up in JSON. */
static void end_on_character(char *text, size_t capacity)
{
    size_t end = capacity - sizeof "...";
    while (end > 0 && ((unsigned char)text[end] & 0xC0) == 0x80)
        end--;
    memcpy(text + end, "...", sizeof "...");
}

void gobo_error_vformat(gobo_error *error, const char *format, va_list args)
{
    if (!error)
        return;
    gobo_error text; /* the arguments may point into `error` */
    if (vsnprintf(text.message, sizeof text.message, format, args) >= (int)sizeof text.message)
        end_on_character(text.message, sizeof text.message);
    *error = text;
}

void gobo_error_format(gobo_error *error, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    gobo_error_vformat(error, format, args);
    va_end(args);
}

void gobo_error_prepend(gobo_error *error, const char *format, ...)
{
    if (!error)
        return;
    gobo_error prefix;
    va_list args;
    va_start(args, format);
    gobo_error_vformat(&prefix, format, args);
    va_end(args);
    gobo_error_format(error, "%s%s", prefix.message, error->message);
}

void gobo_logger_say(const gobo_logger *logger, uint32_t level, const char *format, ...)
{
    if (!logger || !logger->write)
        return;
    gobo_error text;
    va_list args;
    va_start(args, format);
    gobo_error_vformat(&text, format, args);
    va_end(args);
    logger->write(logger->user, level, text.message);
}
