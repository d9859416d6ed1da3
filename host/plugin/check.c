/* Runs the conformance suite. The probe has the checks that run the plugin's code. */
#include <gobo/check.h>

#include "base/file.h"
#include "plugin/probe.h"

#include <stdlib.h>
#include <string.h>

static bool check_exports(const gobo_library_facts *facts, gobo_error *why)
{
    if (facts->other_export)
        return gobo_error_as(why, PLUGIN_MISUSE,
                             "it also exports '%s'; hide all but " GOBO_ENTRY_NAME
                             ", as gobo_add_plugin() does",
                             facts->other_export);
    return !facts->host_library ||
           gobo_error_as(why, PLUGIN_MISUSE,
                         "it links %s, but must reach it through the host's tables",
                         facts->host_library);
}

static bool check_residency(const gobo_library_facts *facts, gobo_error *why)
{
    if (facts->unique_symbol)
        return gobo_error_as(why, PLUGIN_MISUSE,
                             "'%s' is a unique symbol, which a new version would share with "
                             "the old; hide it, or compile with -fno-gnu-unique",
                             facts->unique_symbol);
    return !facts->has_static_tls ||
           gobo_error_as(why, PLUGIN_MISUSE,
                         "it uses static TLS, of which a process runs out after a few swaps; "
                         "do not use the initial-exec model");
}

static const struct check {
    const char *title;
    bool (*read_file)(const gobo_library_facts *facts, gobo_error *why); /* NULL: in the probe */
    const char *after_crash, *after_fault; /* why the later checks would only repeat a failure */
    bool needs_spare;
} checks[] = {
    {"description", .after_crash = "the plugin does not load"},
    {"exports", check_exports},
    {"unique symbols and static TLS", check_residency},
    {"rendering and undeclared access", .after_crash = "the plugin does not render",
     .after_fault = "the plugin does not render"},
    {"two instances"},
    {"repeated record"},
    {"resize"},
    {"disabled passes"},
    {"parameter extremes"},
    {"swap", .needs_spare = true},
    {"leaks"},
    {"Vulkan validation"},
};

static uint32_t ask_probe(const gobo_check_desc *desc, const struct check *check, gobo_error *why)
{
    gobo_modules *copies = NULL;
    gobo_module_file spare = {0};
    if (check->needs_spare &&
        !((copies = gobo_modules_create(NULL, true, true, NULL, why)) &&
          gobo_module_fetch(copies, desc->path, GOBO_RANK_ADDED, &spare, why))) {
        gobo_modules_destroy(copies);
        return GOBO_PROBE_FATAL;
    }
    gobo_request request = {0};
    gobo_request_put(&request, "path", desc->path);
    gobo_request_put(&request, "spare", spare.copy);
    gobo_request_put(&request, "device", desc->device);
    gobo_request_put(&request, "graph", desc->graph);
    for (const char *const *folder = desc->plugin_folders; folder && *folder; folder++)
        gobo_request_put(&request, "plugins", *folder);
    gobo_probe_child child = {0};
    uint32_t answer = gobo_probe_ask(&child, check->title, request, why);
    bool started = child.process != NULL;
    gobo_probe_stop(&child);
    gobo_modules_destroy(copies);
    return started ? answer : GOBO_PROBE_FATAL;
}

/* `facts` is NULL for a file that is no whole library, which `damage` explains. */
static bool run_checks(const gobo_check_desc *desc, const gobo_library_facts *facts,
                       const gobo_error *damage)
{
    bool any = false;
    const char *skip_reason = NULL;
    for (const struct check *check = checks; check < checks + sizeof checks / sizeof *checks;
         check++) {
        if (desc->only && !strstr(check->title, desc->only))
            continue;
        any = true;
        gobo_error why = {""};
        uint32_t answer = GOBO_PROBE_SKIPPED;
        if (skip_reason) {
            gobo_error_format(&why, "%s", skip_reason);
        } else if (!facts) {
            answer = GOBO_PROBE_UNLOADED;
            why = *damage;
        } else if (check->read_file) {
            answer = check->read_file(facts, &why) ? GOBO_PROBE_PASSED : GOBO_PROBE_FAULT;
        } else {
            answer = ask_probe(desc, check, &why);
        }
        skip_reason = answer == GOBO_PROBE_UNLOADED ? checks[0].after_crash
                      : answer == GOBO_PROBE_FATAL  ? check->after_crash
                      : answer == GOBO_PROBE_FAULT  ? check->after_fault
                                                    : skip_reason;
        if (desc->report)
            desc->report(desc->user, check->title,
                         answer == GOBO_PROBE_PASSED    ? GOBO_CHECK_PASSED
                         : answer == GOBO_PROBE_SKIPPED ? GOBO_CHECK_SKIPPED
                                                        : GOBO_CHECK_FAILED,
                         &why);
    }
    return any;
}

bool gobo_check_plugin(const gobo_check_desc *theirs, gobo_error *error)
{
    gobo_check_desc desc;
    gobo_struct_read(&desc, sizeof desc, theirs);
    const char *name = desc.path ? desc.path : "";
    size_t size;
    void *bytes = gobo_file_read(name, GOBO_LARGEST_LIBRARY, &size, error);
    if (!bytes)
        return false;
    gobo_arena arena = {0};
    gobo_library_facts facts;
    gobo_error damage;
    bool whole = gobo_library_inspect(bytes, size, &facts, &damage), ok;
    if (!(desc.path = gobo_path_absolute(&arena, name)))
        ok = gobo_error_memory(error);
    else if (whole && facts.lacks_entry)
        ok = gobo_error_as(error, PLUGIN_REFUSED,
                           "%s: " GOBO_NO_ENTRY_MESSAGE
                           "; if it is a helper, check the plugin that uses it",
                           name);
    else
        ok = run_checks(&desc, whole ? &facts : NULL, &damage) ||
             gobo_error_as(error, UNKNOWN_NAME, "no check's name contains %s", desc.only);
    gobo_arena_free(&arena);
    free(bytes);
    return ok;
}
