/* Reporting failures and messages. */
#ifndef GOBO_BASE_ERROR_H
#define GOBO_BASE_ERROR_H

#include <gobo/common.h>
#include <gobo/plugin.h>

#include <stdarg.h>

void gobo_error_vformat(gobo_error *error, const char *format, va_list args) GOBO_PRINTF(2, 0);
void gobo_error_format(gobo_error *error, const char *format, ...) GOBO_PRINTF(2, 3);
void gobo_error_prepend(gobo_error *error, const char *format, ...) GOBO_PRINTF(2, 3);

/* Each is false, so that `return gobo_error_set(...)` fails. `error` may be NULL. */
#define gobo_error_set(error, ...) (gobo_error_format(error, __VA_ARGS__), false)
#define gobo_error_prefix(error, ...) (gobo_error_prepend(error, __VA_ARGS__), false)
#define gobo_error_memory(error) gobo_error_set(error, "out of memory")

typedef struct gobo_logger {
    gobo_log_fn write; /* NULL: silent */
    void *user;
} gobo_logger;

void gobo_logger_say(const gobo_logger *logger, uint32_t level, const char *format, ...)
    GOBO_PRINTF(3, 4);

#endif
