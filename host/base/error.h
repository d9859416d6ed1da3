/* Logging. Errors are in gobo/system.h. */
#ifndef GOBO_BASE_ERROR_H
#define GOBO_BASE_ERROR_H

#include <gobo/system.h>

#define GOBO_LOST_DEVICE_MESSAGE "the GPU was lost"

/* As gobo_error_format. */
void gobo_error_vformat(gobo_error *error, const char *format, va_list args) GOBO_PRINTF(2, 0);

typedef struct gobo_logger {
    gobo_log_fn write; /* NULL: silent */
    void *user;
} gobo_logger;

void gobo_logger_say(const gobo_logger *logger, uint32_t level, const char *format, ...)
    GOBO_PRINTF(3, 4);

#endif
