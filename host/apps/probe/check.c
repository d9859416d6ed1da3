/* Runs one check of the conformance suite on each task type of a library. */
#include "rig.h"

#include <string.h>

enum {
    RANK = 1 /* the library under test comes before every folder's */
};

static bool is_documented(const gobo_type_info *type, gobo_error *why)
{
    const gobo_tables *rows = &type->tables;
    if (!*type->doc)
        return gobo_error_as(why, PLUGIN_MISUSE, "it has no `doc`");
    for (uint32_t i = 0; i < rows->port_count; i++)
        if (!*rows->ports[i].doc)
            return gobo_error_as(why, PLUGIN_MISUSE, "port '%s' has no `doc`", rows->ports[i].name);
    for (uint32_t i = 0; i < rows->param_count; i++)
        if (!*rows->params[i].doc)
            return gobo_error_as(why, PLUGIN_MISUSE, "parameter '%s' has no `doc`",
                                 rows->params[i].name);
    return true;
}

static bool check_description(const gobo_plugins *plugins, const char *path, gobo_error *why)
{
    if (!gobo_plugins_entry(plugins, path)(GOBO_ABI + 1))
        return gobo_error_as(why, PLUGIN_MISUSE,
                             "it declines a newer host, which can always run it");
    gobo_type_info type = {.size = sizeof type};
    for (uint32_t i = 0; gobo_plugins_type(plugins, i, &type); i++)
        if (strcmp(type.file, path) == 0 && !is_documented(&type, why))
            return gobo_error_prefix(why, "task type '%s': ", type.id);
    return true;
}

static bool check_types(gobo_rig *rig, bool (*check)(gobo_rig *rig))
{
    gobo_library_info library = {.size = sizeof library};
    for (uint32_t i = 0; gobo_plugins_library(rig->trial->plugins, i, &library); i++)
        if (strcmp(library.file, rig->path) == 0)
            break;
    if (!gobo_rig_register_types(rig->renderer, library.offers, &rig->why))
        return false;
    gobo_type_info type = {.size = sizeof type};
    for (uint32_t i = 0; gobo_plugins_type(rig->trial->plugins, i, &type); i++) {
        bool is_user = strcmp(type.id, GOBO_RIG_USER) == 0;
        if ((!is_user && strcmp(type.file, rig->path) != 0) ||
            (gobo_rig_open(rig, &type) && check(rig)))
            continue;
        return is_user ? gobo_error_prefix(&rig->why, "its extensions: ")
                       : gobo_error_prefix(&rig->why, "task type '%s': ", type.id);
    }
    return true;
}

/* A missing layer is no fault of the plugin's. */
static bool has_device(gobo_trial *trial)
{
    gobo_renderer *renderer =
        gobo_renderer_create(GOBO_DESC(gobo_renderer_desc, .flags = GOBO_RENDERER_OWN_PLUGINS,
                                       .device = gobo_trial_field(trial, "device", 0)),
                             NULL);
    gobo_renderer_destroy(renderer);
    return renderer != NULL;
}

static uint32_t check_on_device(gobo_trial *trial, const char *path, bool (*check)(gobo_rig *rig),
                                gobo_error *why)
{
    bool validates = check == gobo_check_validation;
    if (!gobo_trial_open(trial, validates ? GOBO_RENDERER_VALIDATE : 0, why))
        return validates && !trial->renderer && has_device(trial) ? GOBO_PROBE_SKIPPED
                                                                  : GOBO_PROBE_FATAL;
    gobo_rig rig = {.trial = trial, .renderer = trial->renderer, .path = path, .rank = RANK};
    bool ok = check_types(&rig, check);
    *why = rig.why;
    gobo_image_free(&rig.picture);

    /* The layer reports Vulkan objects that are still there when the device goes. */
    gobo_trial_take_complaint(trial, NULL);
    gobo_trial_stage(trial, "while being destroyed");
    gobo_renderer_destroy(trial->renderer);
    return ok && !(validates && gobo_trial_take_complaint(trial, why)) ? GOBO_PROBE_PASSED
                                                                       : GOBO_PROBE_FAULT;
}

uint32_t gobo_trial_check(gobo_trial *trial, const char *title, gobo_error *why)
{
    static const struct {
        const char *title;
        bool (*run)(gobo_rig *rig);
    } checks[] = {{"rendering and undeclared access", gobo_check_access},
                  {"two instances", gobo_check_instances},
                  {"repeated record", gobo_check_record},
                  {"resize", gobo_check_resize},
                  {"disabled passes", gobo_check_disabled},
                  {"parameter extremes", gobo_check_extremes},
                  {"swap", gobo_check_swap},
                  {"leaks", gobo_check_leaks},
                  {"Vulkan validation", gobo_check_validation}};
    const char *path = gobo_trial_field(trial, "path", 0);
    gobo_trial_stage(trial, "while being loaded");
    if (!gobo_plugins_load(trial->plugins, path, path, RANK, why))
        return GOBO_PROBE_UNLOADED;
    if (strcmp(title, "description") == 0)
        return check_description(trial->plugins, path, why) ? GOBO_PROBE_PASSED : GOBO_PROBE_FAULT;
    for (uint32_t i = 0; i < GOBO_COUNT(checks); i++)
        if (strcmp(checks[i].title, title) == 0)
            return check_on_device(trial, path, checks[i].run, why);
    gobo_error_as(why, UNKNOWN_NAME, "the probe has no check '%s'", title);
    return GOBO_PROBE_FATAL;
}
