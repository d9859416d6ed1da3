#include "base/error.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

/* The size of gobo_error is fixed by the ABI, so the code takes the last byte of the message. */
enum {
    TEXT_CAPACITY = sizeof(gobo_error) - 1,
    CODE_AT = TEXT_CAPACITY
};

/* Cuts a truncated message back to a whole UTF-8 character, since messages end up in JSON. */
static void end_on_character(char *text, size_t capacity)
{
    size_t end = capacity - sizeof "...";
    while (end > 0 && ((unsigned char)text[end] & 0xC0) == 0x80)
        end--;
    memcpy(text + end, "...", sizeof "...");
}

uint32_t gobo_error_code(const gobo_error *error)
{
    if (!error || !error->message[0])
        return GOBO_ERROR_NONE;
    uint32_t code = (unsigned char)error->message[CODE_AT];
    return code ? code : GOBO_ERROR_OTHER;
}

void gobo_error_vwrite(gobo_error *error, uint32_t code, const char *format, va_list args)
{
    if (!error)
        return;
    gobo_error text; /* the arguments may point into `error` */
    if (vsnprintf(text.message, TEXT_CAPACITY, format, args) >= TEXT_CAPACITY)
        end_on_character(text.message, TEXT_CAPACITY);
    text.message[CODE_AT] = (char)code;
    *error = text;
}

void gobo_error_write(gobo_error *error, uint32_t code, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    gobo_error_vwrite(error, code, format, args);
    va_end(args);
}

static uint32_t code_of_errno(int cause)
{
    switch (cause) {
    case ENOENT:
    case ENOTDIR: return GOBO_ERROR_NOT_FOUND;
    case EACCES:
    case EPERM:
    case EROFS: return GOBO_ERROR_NOT_ALLOWED;
    case EISDIR: return GOBO_ERROR_WRONG_KIND;
    case ENOMEM: return GOBO_ERROR_MEMORY;
    default: return GOBO_ERROR_SYSTEM;
    }
}

void gobo_error_write_errno(gobo_error *error, int cause, const char *format, ...)
{
    gobo_error what;
    va_list args;
    va_start(args, format);
    gobo_error_vformat(&what, format, args);
    va_end(args);
    gobo_error_write(error, code_of_errno(cause), "%s: %s", what.message, strerror(cause));
}

void gobo_error_vformat(gobo_error *error, const char *format, va_list args)
{
    gobo_error_vwrite(error, GOBO_ERROR_OTHER, format, args);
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
    gobo_error_write(error, gobo_error_code(error), "%s%s", prefix.message, error->message);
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
