/* A last word on standard error when the process crashes, and finding the code that is to blame. */
#ifndef GOBO_BASE_CRASH_H
#define GOBO_BASE_CRASH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Writes the report as a string. It runs inside the crash, so it must not allocate or lock.
 * `context` is for gobo_crash_locate. If it returns true, the process ends with status 1. */
typedef bool (*gobo_crash_fn)(const void *user, const char *cause, void *context, char *text,
                              size_t capacity);

/* Replaces any earlier one. After the report, whatever handled crashes before takes over. */
void gobo_crash_install(gobo_crash_fn report, const void *user);
/* Does nothing unless `user` is that of the one installed. */
void gobo_crash_uninstall(const void *user);

/* A search of a thread's stack for the innermost code of a library that matters. */
typedef struct gobo_crash_site {
    /* Returns what stands for the library with this file, or NULL if it does not matter. */
    const void *(*find_owner)(const void *user, const char *file);
    const void *user;

    const void *owner; /* NULL if none was found */
    uintptr_t offset;  /* in that library */
    char line[512];    /* "FILE:LINE", or empty without debugging information or addr2line */
} gobo_crash_site;

/* Searches this thread. It is safe inside a crash. `context` is NULL outside one. */
void gobo_crash_locate(gobo_crash_site *site, void *context);
/* Searches another thread, by its gobo_thread_self. Only a process that is ending may call it. */
void gobo_crash_locate_thread(gobo_crash_site *site, uintptr_t thread);

#endif
