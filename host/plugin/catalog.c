/* Settles which library supplies each task type. */
#include "base/text.h"
#include "plugin/module.h"

#include <stdlib.h>
#include <string.h>

/* Whether the file is named after the type, as "blend.so" is. */
static bool is_named_after(const char *path, const char *id)
{
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    size_t length = strlen(id);
    return strncmp(name, id, length) == 0 && gobo_text_equal(name + length, GOBO_LIBRARY_SUFFIX);
}

const gobo_type *gobo_catalog_find(const gobo_catalog *catalog, const char *id, gobo_error *error)
{
    for (uint32_t i = 0; i < catalog->count; i++)
        if (gobo_text_equal(catalog->types[i]->vtable.id, id))
            return catalog->types[i];
    if (!error)
        return NULL;

    const gobo_modules *modules = gobo_shelf_of(catalog)->owner;
    for (uint32_t i = 0; i < modules->sightings.count; i++) {
        const gobo_sighting *file = &modules->sightings.items[i];
        if (file->refusal && is_named_after(file->path, id) &&
            !gobo_catalog_module(catalog, file->path)) {
            gobo_error_format(error, "unknown task type '%s': %s was refused: %s", id, file->path,
                              file->refusal);
            return NULL;
        }
    }
    gobo_suggestion suggestion = {.wanted = id};
    for (uint32_t i = 0; i < catalog->count; i++)
        gobo_suggestion_offer(&suggestion, catalog->types[i]->vtable.id);
    gobo_error places = {""};
    for (uint32_t i = 0; i < modules->places.count; i++)
        gobo_error_format(&places, "%s%s%s", places.message, i ? ", " : " in ",
                          modules->places.items[i]);
    gobo_error_format(error, "unknown task type '%s': no plugin%s provides it%s", id,
                      places.message,
                      suggestion.best ? gobo_suggestion_hint(&suggestion)
                                      : "; --plugins or GOBO_PLUGIN_PATH adds a folder");
    return NULL;
}

const gobo_offer *gobo_catalog_offer(const gobo_catalog *catalog, const char *id)
{
    const gobo_shelf *shelf = gobo_shelf_of(catalog);
    for (uint32_t i = 0; i < shelf->module_count; i++)
        for (uint32_t j = 0; j < shelf->modules[i]->offer_count; j++)
            if (strcmp(shelf->modules[i]->offers[j].extension.id, id) == 0)
                return &shelf->modules[i]->offers[j];
    return NULL;
}

const gobo_module *gobo_catalog_module(const gobo_catalog *catalog, const char *path)
{
    const gobo_shelf *shelf = gobo_shelf_of(catalog);
    for (uint32_t i = 0; i < shelf->module_count; i++)
        if (strcmp(shelf->modules[i]->file.path, path) == 0)
            return shelf->modules[i];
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

/* A deleted library stays, until another brings one of its types. */
static bool is_replaced(const gobo_module *old, const gobo_module *new)
{
    if (old->file.rank == GOBO_RANK_LINKED || new->file.rank == GOBO_RANK_LINKED)
        return false;
    return strcmp(old->file.path, new->file.path) == 0 ||
           (shared_id(old, new) && gobo_stamp_of(old->file.path).kind == GOBO_STAMP_MISSING);
}

/* Within a folder, by name. Of those that a program hands over, the latest. */
static bool precedes(const gobo_module *new, const gobo_module *old)
{
    return new->file.rank != old->file.rank ? new->file.rank < old->file.rank
                                            : new->file.rank < GOBO_RANK_FIRST_PLACE ||
                                                  strcmp(new->file.path, old->file.path) <= 0;
}

static int compare_types(const void *a, const void *b)
{
    return strcmp((*(const gobo_type *const *)a)->vtable.id,
                  (*(const gobo_type *const *)b)->vtable.id);
}

static bool index_types(gobo_shelf *shelf, gobo_arena *arena)
{
    size_t total = 0;
    for (uint32_t i = 0; i < shelf->module_count; i++)
        total += shelf->modules[i]->type_count;
    const gobo_type **types = GOBO_NEW(arena, const gobo_type *, total);
    gobo_names taken = {0};
    bool ok = types != NULL;
    for (uint32_t i = 0; ok && i < shelf->module_count; i++) {
        for (uint32_t j = 0; ok && j < shelf->modules[i]->type_count; j++) {
            const gobo_type *type = &shelf->modules[i]->types[j];
            if (gobo_names_find(&taken, type->vtable.id))
                continue;
            types[shelf->catalog.count++] = type;
            ok = gobo_names_put(&taken, type->vtable.id, shelf);
        }
    }
    gobo_names_free(&taken);
    if (ok)
        qsort(types, shelf->catalog.count, sizeof(const gobo_type *), compare_types);
    shelf->catalog.types = types;
    return ok;
}

static gobo_shelf *restock(const gobo_shelf *base, const gobo_module *module, gobo_arena *arena)
{
    gobo_shelf *shelf = GOBO_NEW(arena, gobo_shelf, 1);
    const gobo_module **list = GOBO_NEW(arena, const gobo_module *, base->module_count + 1);
    if (!shelf || !list)
        return NULL;
    *shelf = (gobo_shelf){.owner = base->owner, .modules = list};
    bool placed = false;
    for (uint32_t i = 0; i < base->module_count; i++) {
        if (!placed && precedes(module, base->modules[i])) {
            list[shelf->module_count++] = module;
            placed = true;
        }
        if (!is_replaced(base->modules[i], module))
            list[shelf->module_count++] = base->modules[i];
    }
    if (!placed)
        list[shelf->module_count++] = module;
    return index_types(shelf, arena) ? shelf : NULL;
}

/* One folder hiding another's type is what precedence is for; within a folder it is a mistake. */
static void warn_of_twins(const gobo_shelf *shelf, const gobo_module *module)
{
    if (module->file.rank < GOBO_RANK_FIRST_PLACE)
        return;
    for (uint32_t i = 0; i < shelf->module_count; i++) {
        const gobo_module *other = shelf->modules[i];
        const char *id =
            other != module && other->file.rank == module->file.rank ? shared_id(other, module) : 0;
        if (id)
            gobo_logger_say(&shelf->owner->logger, GOBO_LOG_WARNING,
                            "%s and %s both provide the task type '%s'; using the first",
                            (precedes(module, other) ? module : other)->file.path,
                            (precedes(module, other) ? other : module)->file.path, id);
    }
}

const gobo_catalog *gobo_catalog_with(gobo_modules *modules, const gobo_catalog *base,
                                      const gobo_module *module, gobo_error *error)
{
    gobo_lock_take(modules->lock);
    const gobo_shelf *shelf = restock(gobo_shelf_of(base), module, &modules->arena);
    gobo_lock_give(modules->lock);
    if (!shelf) {
        (void)gobo_error_memory(error);
        return NULL;
    }
    warn_of_twins(shelf, module);
    return &shelf->catalog;
}

void gobo_modules_adopt(gobo_modules *modules, const gobo_catalog *catalog)
{
    gobo_lock_take(modules->lock);
    modules->shelf = gobo_shelf_of(catalog);
    gobo_lock_give(modules->lock);
}

const gobo_catalog *gobo_modules_catalog(const gobo_modules *modules)
{
    gobo_lock_take(modules->lock);
    const gobo_shelf *shelf = modules->shelf;
    gobo_lock_give(modules->lock);
    return &shelf->catalog;
}
