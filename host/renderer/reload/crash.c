#include <gobo/crash.h>

#include "base/crash.h"
#include "renderer/reload/hooks.h"

#include <string.h>

/* The printf family is not safe in a signal handler. `parts` ends with NULL. */
static void append(char *text, size_t capacity, const char *const *parts)
{
    size_t used = strlen(text);
    for (; *parts; parts++)
        for (const char *c = *parts; *c && used + 1 < capacity; c++)
            text[used++] = *c;
    text[used] = 0;
}

#define APPEND(...) append(text, capacity, (const char *const[]){__VA_ARGS__, NULL})

static const char *phase_name(gobo_phase phase)
{
    switch (phase) {
    case GOBO_PHASE_SETUP: return "`open`, `create` or `init`";
    case GOBO_PHASE_DECLARE: return "`declare`";
    case GOBO_PHASE_RECORD: return "`record`";
    case GOBO_PHASE_ALLOCATED: return "`allocated`";
    case GOBO_PHASE_READY: return "`is_ready`";
    case GOBO_PHASE_TEARDOWN: return "`destroy`";
    default: return "a frame";
    }
}

void gobo_crash_locate(const gobo_node *node, const char *pass, char *text, size_t capacity)
{
    const gobo_library *library = node->type ? node->type->library : NULL;
    if (library)
        APPEND("in the plugin '", library->plugin.name, "' (", library->path, ")");
    else
        APPEND("in the host");
    if (node->task.name)
        APPEND(", task '", node->task.name, "'");
    if (pass)
        APPEND(", pass '", pass, "'");
    else
        APPEND(", during ", phase_name(node->phase));
}

static void report(const void *user, const char *cause, bool own_thread, char *text,
                   size_t capacity)
{
    const gobo_runtime *runtime = &((const gobo_renderer *)user)->engine.runtime;
    const gobo_node *running = runtime->running, *building = runtime->building;
    text[0] = 0;
    APPEND("gobo: ", cause, " ");
    if (own_thread && running)
        gobo_crash_locate(running, runtime->running_pass, text, capacity);
    else if (building)
        gobo_crash_locate(building, NULL, text, capacity);
    else
        APPEND("outside any call to a plugin");
    APPEND("\n");
}

void gobo_renderer_report_crashes(gobo_renderer *renderer)
{
    gobo_crash_install(report, renderer);
}

void gobo_crash_forget(const gobo_renderer *renderer)
{
    gobo_crash_uninstall(renderer);
}
