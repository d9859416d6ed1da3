/* A last word on standard error when the process crashes. */
#ifndef GOBO_BASE_CRASH_H
#define GOBO_BASE_CRASH_H

#include <stdbool.h>
#include <stddef.h>

/* Writes the report as a string. It runs inside the crash, so it must not allocate or lock.
 * `own_thread`: the one that crashed is the one that installed it. */
typedef void (*gobo_crash_fn)(const void *user, const char *cause, bool own_thread, char *text,
                              size_t capacity);

/* Replaces any earlier one. After the report, whatever handled crashes before takes over. */
void gobo_crash_install(gobo_crash_fn report, const void *user);
/* Does nothing unless `user` is that of the one installed. */
void gobo_crash_uninstall(const void *user);

#endif
