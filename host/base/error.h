/* Reporting failures and messages. */
#ifndef GOBO_BASE_ERROR_H
#define GOBO_BASE_ERROR_H

#include <gobo/common.h>
#include <gobo/plugin.h>

#include <stdarg.h>

/* In all of these, `error` may be NULL, and the arguments may point into it. */

/* Write a message with a GOBO_ERROR_* code. */
void gobo_error_write(gobo_error *error, uint32_t code, const char *format, ...) GOBO_PRINTF(3, 4);
void gobo_error_vwrite(gobo_error *error, uint32_t code, const char *format, va_list args)
    GOBO_PRINTF(3, 0);
/* Ends the message with the system's words for the errno value `cause`, which chooses the code. */
void gobo_error_write_errno(gobo_error *error, int cause, const char *format, ...)
    GOBO_PRINTF(3, 4);
/* Puts text before the message, and keeps the code. */
void gobo_error_prepend(gobo_error *error, const char *format, ...) GOBO_PRINTF(2, 3);

/* Build text that is not a failure by itself, such as a list of names for a later message. */
void gobo_error_format(gobo_error *error, const char *format, ...) GOBO_PRINTF(2, 3);
void gobo_error_vformat(gobo_error *error, const char *format, va_list args) GOBO_PRINTF(2, 0);

/* A call, unlike the constant, lets the macros below stand as statements without a warning. */
static inline bool gobo_error_false(void)
{
    return false;
}

/* Each is false, so that `return gobo_error_as(error, BAD_VALUE, "...")` fails. */
#define gobo_error_as(error, code, ...)                                                            \
    (gobo_error_write(error, GOBO_ERROR_##code, __VA_ARGS__), gobo_error_false())
#define gobo_error_errno(error, cause, ...)                                                        \
    (gobo_error_write_errno(error, cause, __VA_ARGS__), gobo_error_false())
#define gobo_error_prefix(error, ...) (gobo_error_prepend(error, __VA_ARGS__), gobo_error_false())
#define gobo_error_memory(error) gobo_error_as(error, MEMORY, "out of memory")
#define gobo_error_set(error, ...) gobo_error_as(error, OTHER, __VA_ARGS__)

/* Passes a failure on with its code. */
static inline bool gobo_error_copy(gobo_error *error, const gobo_error *from)
{
    if (error)
        *error = *from;
    return false;
}

typedef struct gobo_logger {
    gobo_log_fn write; /* NULL: silent */
    void *user;
} gobo_logger;

void gobo_logger_say(const gobo_logger *logger, uint32_t level, const char *format, ...)
    GOBO_PRINTF(3, 4);

#endif
