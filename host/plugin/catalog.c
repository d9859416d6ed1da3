/* Settles which library supplies each task type and each extension. */
#include "base/text.h"
#include "plugin/module.h"
#include "plugin/version.h"

#include <stdlib.h>
#include <string.h>

#define ADD_A_FOLDER "; 'gobo install' adds a plugin, and --plugins or GOBO_PLUGIN_PATH a folder"

/* Whether the file is named after the type, as "blend.so" is. */
static bool is_named_after(const char *path, const char *id)
{
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    size_t length = strlen(id);
    return strncmp(name, id, length) == 0 && gobo_text_equal(name + length, GOBO_LIBRARY_SUFFIX);
}

/* " in A, B", or nothing if no folder was searched. */
static gobo_error list_places(const gobo_modules *modules)
{
    gobo_error places = {""};
    for (uint32_t i = 0; i < modules->places.count; i++)
        gobo_error_format(&places, "%s%s%s", places.message, i ? ", " : " in ",
                          modules->places.items[i]);
    return places;
}

/* Whether the file was skipped at the start, and has not been loaded since. */
static bool is_refused(const gobo_catalog *catalog, const gobo_found_file *file)
{
    return file->refusal && !file->is_dependency && !gobo_catalog_module(catalog, file->path);
}

const gobo_type *gobo_catalog_find(const gobo_catalog *catalog, const char *id, gobo_error *error)
{
    for (uint32_t i = 0; i < catalog->count; i++)
        if (gobo_text_equal(catalog->types[i]->vtable.id, id))
            return catalog->types[i];
    if (!error)
        return NULL;

    const gobo_modules *modules = catalog->owner;
    for (uint32_t i = 0; i < modules->found.count; i++) {
        const gobo_found_file *file = &modules->found.items[i];
        if (is_named_after(file->path, id) && is_refused(catalog, file)) {
            gobo_error_as(error, UNKNOWN_NAME, "unknown task type '%s': %s was refused: %s", id,
                          file->path, file->refusal);
            return NULL;
        }
    }
    gobo_suggestion suggestion = {.wanted = id};
    for (uint32_t i = 0; i < catalog->count; i++)
        gobo_suggestion_offer(&suggestion, catalog->types[i]->vtable.id);
    gobo_error_as(error, UNKNOWN_NAME, "unknown task type '%s': no plugin%s provides it%s", id,
                  list_places(modules).message,
                  suggestion.best ? gobo_suggestion_hint(&suggestion) : ADD_A_FOLDER);
    return NULL;
}

void gobo_catalog_explain_missing(const gobo_catalog *catalog, const char *id, gobo_error *text)
{
    gobo_error_format(text, "this host lacks and no plugin%s offers",
                      list_places(catalog->owner).message);
    gobo_suggestion nearest = {.wanted = id};
    for (uint32_t i = 0; i < catalog->module_count; i++)
        for (uint32_t j = 0; j < catalog->modules[i]->offer_count; j++)
            gobo_suggestion_offer(&nearest, catalog->modules[i]->offer_ids[j]);
    if (nearest.best)
        gobo_error_format(text, "%s; %s offers '%s'", text->message,
                          gobo_catalog_offer(catalog, nearest.best)->library->path, nearest.best);
    else
        gobo_error_format(text, "%s" ADD_A_FOLDER, text->message);
    /* Nobody knows what a library that did not load would have offered. */
    for (uint32_t i = 0; i < catalog->owner->found.count; i++) {
        const gobo_found_file *file = &catalog->owner->found.items[i];
        if (is_refused(catalog, file))
            gobo_error_format(text, "%s; %s was refused: %s", text->message, file->path,
                              file->refusal);
    }
}

const gobo_offer *gobo_catalog_offer(const gobo_catalog *catalog, const char *id)
{
    for (uint32_t i = 0; i < catalog->module_count; i++)
        for (uint32_t j = 0; j < catalog->modules[i]->offer_count; j++)
            if (strcmp(catalog->modules[i]->offers[j].extension.id, id) == 0)
                return &catalog->modules[i]->offers[j];
    return NULL;
}

bool gobo_catalog_meets(const gobo_catalog *catalog, const char *requirement, gobo_error *why)
{
    const char *least = strstr(requirement, ">=");
    size_t length = least ? (size_t)(least - requirement) : strlen(requirement);
    while (length && requirement[length - 1] == ' ')
        length--;
    for (uint32_t i = 0; i < catalog->module_count; i++) {
        const gobo_library *library = &catalog->modules[i]->library;
        if (strncmp(library->plugin.name, requirement, length) != 0 || library->plugin.name[length])
            continue;
        return !least ||
               gobo_version_compare(library->plugin.version, least + strspn(least, ">= ")) >= 0 ||
               gobo_error_as(why, MISSING, "%s has only as version '%s'", library->path,
                             library->plugin.version);
    }
    return gobo_error_as(why, MISSING, "is not installed" ADD_A_FOLDER);
}

bool gobo_catalog_has_refusals(const gobo_catalog *catalog)
{
    for (uint32_t i = 0; i < catalog->owner->found.count; i++)
        if (is_refused(catalog, &catalog->owner->found.items[i]))
            return true;
    return false;
}

bool gobo_catalog_is_bundled(const gobo_catalog *catalog, const gobo_library *library)
{
    const gobo_module *module = gobo_catalog_module(catalog, library->path);
    const char *folder = catalog->owner->bundled;
    return !module || module->file.rank == GOBO_RANK_LINKED ||
           (strncmp(library->path, folder, strlen(folder)) == 0 &&
            library->path[strlen(folder)] == '/');
}

const gobo_module *gobo_catalog_module(const gobo_catalog *catalog, const char *path)
{
    for (uint32_t i = 0; i < catalog->module_count; i++)
        if (strcmp(catalog->modules[i]->file.path, path) == 0)
            return catalog->modules[i];
    return NULL;
}

static const char *shared_id(const gobo_module *a, const gobo_module *b)
{
    for (uint32_t i = 0; i < a->type_count; i++)
        for (uint32_t j = 0; j < b->type_count; j++)
            if (strcmp(a->types[i].vtable.id, b->types[j].vtable.id) == 0)
                return a->types[i].vtable.id;
    for (uint32_t i = 0; i < a->offer_count; i++)
        for (uint32_t j = 0; j < b->offer_count; j++)
            if (strcmp(a->offers[i].extension.id, b->offers[j].extension.id) == 0)
                return a->offers[i].extension.id;
    return NULL;
}

/* A deleted library stays, until another brings one of its types or extensions. */
static bool is_replaced(const gobo_module *old, const gobo_module *new)
{
    if (old->file.rank == GOBO_RANK_LINKED || new->file.rank == GOBO_RANK_LINKED)
        return false;
    return strcmp(old->file.path, new->file.path) == 0 ||
           (shared_id(old, new) && gobo_stamp_of(old->file.path).kind == GOBO_STAMP_MISSING);
}

/* Of those that a program hands over, the latest comes first. Within a folder, plugins go by their
 * names, and the versions of one from the newest: by number, then by the file's date. */
static bool precedes(const gobo_module *new, const gobo_module *old)
{
    if (new->file.rank != old->file.rank || new->file.rank < GOBO_RANK_FIRST_PLACE)
        return new->file.rank <= old->file.rank;
    int order = strcmp(old->library.plugin.name, new->library.plugin.name);
    if (!order)
        order = gobo_version_compare(new->library.plugin.version, old->library.plugin.version);
    if (!order)
        order = (new->written_ns > old->written_ns) - (new->written_ns < old->written_ns);
    return order ? order > 0 : strcmp(new->file.path, old->file.path) >= 0;
}

static int compare_types(const void *a, const void *b)
{
    return strcmp((*(const gobo_type *const *)a)->vtable.id,
                  (*(const gobo_type *const *)b)->vtable.id);
}

static bool index_types(gobo_catalog *catalog, gobo_arena *arena)
{
    size_t total = 0;
    for (uint32_t i = 0; i < catalog->module_count; i++)
        total += catalog->modules[i]->type_count;
    const gobo_type **types = GOBO_NEW(arena, const gobo_type *, total);
    gobo_names taken = {0};
    bool ok = types != NULL;
    for (uint32_t i = 0; ok && i < catalog->module_count; i++) {
        for (uint32_t j = 0; ok && j < catalog->modules[i]->type_count; j++) {
            const gobo_type *type = &catalog->modules[i]->types[j];
            if (gobo_names_find(&taken, type->vtable.id))
                continue;
            types[catalog->count++] = type;
            ok = gobo_names_put(&taken, type->vtable.id, catalog);
        }
    }
    gobo_names_free(&taken);
    if (ok)
        qsort(types, catalog->count, sizeof(const gobo_type *), compare_types);
    catalog->types = types;
    return ok;
}

static gobo_catalog *insert_module(const gobo_catalog *base, const gobo_module *module,
                                   gobo_arena *arena)
{
    gobo_catalog *catalog = GOBO_NEW(arena, gobo_catalog, 1);
    const gobo_module **list = GOBO_NEW(arena, const gobo_module *, base->module_count + 1);
    if (!catalog || !list)
        return NULL;
    *catalog = (gobo_catalog){.owner = base->owner, .modules = list};
    bool placed = false;
    for (uint32_t i = 0; i < base->module_count; i++) {
        if (!placed && precedes(module, base->modules[i])) {
            list[catalog->module_count++] = module;
            placed = true;
        }
        if (!is_replaced(base->modules[i], module))
            list[catalog->module_count++] = base->modules[i];
    }
    if (!placed)
        list[catalog->module_count++] = module;
    return index_types(catalog, arena) ? catalog : NULL;
}

/* One folder hiding another's type is what precedence is for; within a folder it is a mistake. */
static void warn_of_duplicates(const gobo_catalog *catalog, const gobo_module *module)
{
    for (uint32_t i = 0; i < catalog->module_count; i++) {
        const gobo_module *other = catalog->modules[i];
        if (other == module || other->file.rank != module->file.rank ||
            module->file.rank < GOBO_RANK_FIRST_PLACE || !shared_id(other, module))
            continue;
        const gobo_library *used = &(precedes(module, other) ? module : other)->library;
        const gobo_library *hidden = used == &module->library ? &other->library : &module->library;
        const gobo_logger *logger = &catalog->owner->logger;
        if (strcmp(used->plugin.name, hidden->plugin.name) == 0)
            gobo_logger_say(logger, GOBO_LOG_WARNING,
                            "%s (version '%s') and %s (version '%s') are both the plugin '%s'; "
                            "using the first, which is newer",
                            used->path, used->plugin.version, hidden->path, hidden->plugin.version,
                            used->plugin.name);
        else
            gobo_logger_say(logger, GOBO_LOG_WARNING,
                            "%s and %s both provide '%s'; using the first", used->path,
                            hidden->path, shared_id(other, module));
    }
}

const gobo_catalog *gobo_catalog_with(gobo_modules *modules, const gobo_catalog *base,
                                      const gobo_module *module, gobo_error *error)
{
    gobo_lock_take(modules->lock);
    const gobo_catalog *catalog = insert_module(base, module, &modules->arena);
    gobo_lock_give(modules->lock);
    if (!catalog) {
        gobo_error_memory(error);
        return NULL;
    }
    warn_of_duplicates(catalog, module);
    return catalog;
}
