/* Runs one check of the conformance suite, and holds those that need no device. */
#include "apps/probe/checks.h"
#include "apps/probe/rig.h"
#include "base/file.h"

#include <stdlib.h>
#include <string.h>

enum { /* the places of the words that checks.h lists */
    INDEX,
    PLUGIN,
    DEVICE,
    GRAPH,
    FIRST_FOLDER
};

static bool is_documented(const gobo_type *type, gobo_error *why)
{
    if (!*type->vtable.doc)
        return gobo_error_set(why, "it has no `doc`");
    for (uint32_t i = 0; i < type->rows.port_count; i++)
        if (!*type->rows.ports[i].doc)
            return gobo_error_set(why, "port '%s' has no `doc`", type->rows.ports[i].name);
    for (uint32_t i = 0; i < type->rows.param_count; i++)
        if (!*type->rows.params[i].doc)
            return gobo_error_set(why, "parameter '%s' has no `doc`", type->rows.params[i].name);
    return true;
}

static gobo_answer check_description(gobo_trial *trial, const char *path, gobo_error *why)
{
    gobo_trial_stage(trial, "while being loaded");
    trial->loading = true;
    gobo_plugin_entry_fn entry = gobo_library_load(path, path, why);
    gobo_arena arena = {0};
    const gobo_module *module =
        entry
            ? gobo_module_describe(entry(GOBO_ABI), &(gobo_module_file){.path = path}, &arena, why)
            : NULL;
    bool ok = module && (entry(GOBO_ABI + 1) ||
                         gobo_error_set(why, "it declines a newer host, which can always run it"));
    trial->loading = false;
    for (uint32_t i = 0; ok && i < module->type_count; i++)
        ok = is_documented(&module->types[i], why) ||
             gobo_error_prefix(why, "task type '%s': ", module->types[i].vtable.id);
    gobo_arena_free(&arena);
    return ok ? GOBO_ANSWER_PASSED : module ? GOBO_ANSWER_FAULTED : GOBO_ANSWER_UNLOADED;
}

static bool check_exports(const gobo_library_facts *facts, gobo_error *why)
{
    if (facts->other_export)
        return gobo_error_set(why,
                              "it also exports '%s'; hide all but " GOBO_ENTRY_NAME
                              ", as gobo_add_plugin() does",
                              facts->other_export);
    return !facts->host_library ||
           gobo_error_set(why, "it links %s, but must reach it through the host's tables",
                          facts->host_library);
}

static bool check_residency(const gobo_library_facts *facts, gobo_error *why)
{
    if (facts->unique_symbol)
        return gobo_error_set(why,
                              "'%s' is a unique symbol, which a new version would share with "
                              "the old; hide it, or compile with -fno-gnu-unique",
                              facts->unique_symbol);
    return !facts->has_static_tls ||
           gobo_error_set(why, "it uses static TLS, of which a process runs out after a few swaps; "
                               "do not use the initial-exec model");
}

static bool check_types(gobo_rig *rig, bool (*check)(gobo_rig *rig))
{
    const gobo_module *module =
        gobo_catalog_module(gobo_modules_catalog(rig->renderer->modules), rig->path);
    bool ok = module || gobo_error_set(&rig->why, "the plugin does not load");
    for (uint32_t i = 0; ok && i < module->type_count; i++) {
        const gobo_type *type = &module->types[i];
        ok = gobo_rig_open(rig, type) && check(rig);
        if (!ok && module->type_count > 1)
            gobo_error_prepend(&rig->why, "task type '%s': ", type->vtable.id);
    }
    return ok;
}

static gobo_answer verdict(bool passed)
{
    return passed ? GOBO_ANSWER_PASSED : GOBO_ANSWER_FAULTED;
}

static gobo_answer check_on_device(gobo_trial *trial, check_id id, const char *path, char **words,
                                   gobo_error *why)
{
    static bool (*const checks[CHECK_COUNT])(gobo_rig *) = {
        [CHECK_access] = gobo_check_access,
        [CHECK_instances] = gobo_check_instances,
        [CHECK_record] = gobo_check_record,
        [CHECK_resize] = gobo_check_resize,
        [CHECK_disabled] = gobo_check_disabled,
        [CHECK_extremes] = gobo_check_extremes,
        [CHECK_swap] = gobo_check_swap,
        [CHECK_leaks] = gobo_check_leaks,
        [CHECK_validation] = gobo_check_validation};
    gobo_rig rig = {
        .trial = trial, .path = path, .user_graph = *words[GRAPH] ? words[GRAPH] : NULL};
    /* The plugin is searched first, then the folders that follow. */
    words[FIRST_FOLDER - 1] = (char *)path;
    gobo_renderer_desc desc = {.flags = id == CHECK_validation ? GOBO_RENDERER_VALIDATE : 0,
                               .device = *words[DEVICE] ? words[DEVICE] : NULL,
                               .plugin_folders = (const char *const *)&words[FIRST_FOLDER - 1]};
    gobo_trial_stage(trial, "while being loaded");
    if (!gobo_trial_open(trial, desc, why)) {
        /* A missing layer is no fault of the plugin's. */
        desc.flags = 0;
        return id == CHECK_validation && !trial->renderer && gobo_trial_open(trial, desc, NULL)
                   ? GOBO_ANSWER_SKIPPED
                   : GOBO_ANSWER_FAILED;
    }
    rig.renderer = trial->renderer;
    bool ok = check_types(&rig, checks[id]);
    *why = rig.why;
    gobo_image_free(&rig.picture);

    /* The layer reports Vulkan objects that are still there when the device goes. */
    gobo_trial_take_complaint(trial, NULL);
    gobo_trial_stage(trial, "while being destroyed");
    gobo_trial_close(trial);
    return verdict(ok && !(id == CHECK_validation && gobo_trial_take_complaint(trial, why)));
}

static gobo_answer run(gobo_trial *trial, check_id id, const char *path, char **words,
                       gobo_error *why)
{
    size_t size;
    void *bytes = gobo_file_read(path, SIZE_MAX, &size, why);
    gobo_library_facts facts;
    gobo_answer answer;
    if (!bytes || !gobo_library_inspect(bytes, size, &facts, why))
        answer = GOBO_ANSWER_UNLOADED;
    else if (id == CHECK_description)
        answer = check_description(trial, path, why);
    else if (id == CHECK_exports)
        answer = verdict(check_exports(&facts, why));
    else if (id == CHECK_residency)
        answer = verdict(check_residency(&facts, why));
    else
        answer = check_on_device(trial, id, path, words, why);
    free(bytes);
    return answer;
}

void gobo_trial_check(gobo_trial *trial, int count, char **words)
{
    gobo_arena arena = {0};
    gobo_error why = {"no such check"};
    gobo_answer answer = GOBO_ANSWER_FAILED;
    unsigned long id = count >= FIRST_FOLDER ? strtoul(words[INDEX], NULL, 10) : CHECK_COUNT;
    const char *path = id < CHECK_COUNT ? gobo_path_absolute(&arena, words[PLUGIN]) : NULL;
    if (path)
        answer = run(trial, (check_id)id, path, words, &why);
    gobo_trial_answer(trial, answer, answer == GOBO_ANSWER_PASSED ? "" : why.message);
    gobo_arena_free(&arena);
}
