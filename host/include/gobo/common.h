/* What every part of the embedding API shares: errors, logging and the export macro.
 *
 * A function that can fail returns false or NULL and, if `error` is not NULL, says why there.
 * Text is UTF-8. Structs start with their size and treat zero as the default, as in the SDK. */
#ifndef GOBO_COMMON_H
#define GOBO_COMMON_H

#include <gobo/errors.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if !defined(_WIN32)
#define GOBO_API __attribute__((visibility("default")))
#elif defined(GOBO_BUILDING)
#define GOBO_API __declspec(dllexport)
#else
#define GOBO_API __declspec(dllimport)
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* A failure: its text, and a code that gobo_error_code() reads. The code is kept in the array,
 * after the end of the text, so copy an error by assigning the whole struct. */
typedef struct gobo_error {
    char message[2048]; /* names the cause; no final newline */
} gobo_error;

/* The GOBO_ERROR_* of an error that the library has filled in. */
GOBO_API uint32_t gobo_error_code(const gobo_error *error);

/* Receives what the library has to say; it prints nothing itself. `level` is a GOBO_LOG_* of
 * gobo/plugin.h. It can be called from any of the library's threads. */
typedef void (*gobo_log_fn)(void *user, uint32_t level, const char *message);

/* The library's version, such as "1.0.0". */
GOBO_API const char *gobo_version(void);

#ifdef __cplusplus
}
#endif
#endif
