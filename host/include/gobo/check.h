/* The conformance suite for plugins, which `gobo check` runs. */
#ifndef GOBO_CHECK_H
#define GOBO_CHECK_H

#include <gobo/common.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Verdicts */
enum {
    GOBO_CHECK_PASSED,
    GOBO_CHECK_FAILED,
    GOBO_CHECK_SKIPPED,
};

typedef struct gobo_check_desc {
    uint32_t size;
    uint32_t reserved;
    const char *path;   /* of the library */
    const char *device; /* as in gobo_renderer_desc */
    const char *graph;  /* that holds its tasks, if they need special wiring; or NULL */
    const char *only;   /* runs just the checks whose titles contain this; NULL: all */
    const char *const *plugin_folders; /* with types and extensions that it uses; ends with NULL */
    /* Called after each check. `why` is never NULL, and is empty for a pass. */
    void (*report)(void *user, const char *title, uint32_t verdict, const gobo_error *why);
    void *user;
} gobo_check_desc;

/* Each check that runs the plugin's code does so in a child process of its own. This is true
 * whatever the verdicts are, and fails if no check was run: for a file that cannot be read, a sound
 * library that is no plugin (GOBO_ERROR_PLUGIN_REFUSED), or an `only` that matches nothing
 * (GOBO_ERROR_UNKNOWN_NAME). */
GOBO_API bool gobo_check_plugin(const gobo_check_desc *desc, gobo_error *error);

#ifdef __cplusplus
}
#endif
#endif
