/* Versions of plugins, and the catalogs made of them: what loading and swapping share. */
#ifndef GOBO_PLUGIN_MODULE_H
#define GOBO_PLUGIN_MODULE_H

#include "base/folder.h"
#include "base/library.h"
#include "base/thread.h"
#include "plugin/catalog.h"

enum {
    GOBO_RANK_LINKED,
    GOBO_RANK_ADDED, /* by gobo_renderer_add_plugin */
    GOBO_RANK_FIRST_PLACE,
};

/* A library's file, read and found whole, of which no code has run. */
typedef struct gobo_module_file {
    const char *path;
    const char *copy;        /* what to load: a private copy, or `path` */
    const char *copy_folder; /* holds nothing else; NULL if there is no copy */
    uint64_t hash;           /* of the contents */
    uint32_t rank;           /* lower has precedence */
} gobo_module_file;

typedef struct gobo_module {
    gobo_library library;
    gobo_module_file file;
    const gobo_type *types;
    const gobo_offer *offers;
    uint32_t type_count, offer_count;
} gobo_module;

/* A file as the first search found it. */
typedef struct gobo_sighting {
    const char *path;
    const char *refusal; /* NULL if it was loaded */
    gobo_stamp stamp;
    uint32_t rank;
    bool is_dependency; /* no plugin, but a library that one needs */
} gobo_sighting;

/* What every gobo_catalog pointer really points to. */
typedef struct gobo_shelf {
    gobo_catalog catalog;
    const gobo_modules *owner;
    const gobo_module **modules; /* by precedence, those whose types are all hidden too */
    uint32_t module_count;
} gobo_shelf;

struct gobo_modules {
    /* Constant once created. */
    gobo_logger logger;
    gobo_paths places; /* folders or single files, absolute, by rank */
    GOBO_ARRAY(gobo_sighting) sightings;
    gobo_scratch_folder *copies; /* NULL unless watching */

    gobo_lock *lock; /* guards the rest */
    gobo_arena arena;
    const gobo_shelf *shelf;
    uint32_t copy_count;
};

static inline const gobo_shelf *gobo_shelf_of(const gobo_catalog *catalog)
{
    return (const gobo_shelf *)catalog;
}

/* Any thread can call these. Messages leave out the library's path. */

/* Appends the paths of the libraries now in a place. They live in `arena`. */
bool gobo_modules_search(const char *place, gobo_arena *arena, gobo_paths *paths,
                         gobo_error *error);
/* Reads and checks a file and, if watching, copies it. `file` lasts as the modules do. */
bool gobo_module_fetch(gobo_modules *modules, const char *path, uint32_t rank,
                       gobo_module_file *file, gobo_error *error);
/* Removes the copy, if any. Code that was loaded from it stays mapped. */
void gobo_module_discard(const gobo_module_file *file);
/* Loads the library and checks its description. No catalog has it yet. */
const gobo_module *gobo_module_load(gobo_modules *modules, const gobo_module_file *file,
                                    gobo_error *error);
/* Checks a description, and copies it into `arena`. */
const gobo_module *gobo_module_describe(const gobo_plugin *plugin, const gobo_module_file *file,
                                        gobo_arena *arena, gobo_error *error);

/* A catalog like `base` that has `module`, in place of any other version from the same path. */
const gobo_catalog *gobo_catalog_with(gobo_modules *modules, const gobo_catalog *base,
                                      const gobo_module *module, gobo_error *error);
/* The version that a catalog has from that path, or NULL. */
const gobo_module *gobo_catalog_module(const gobo_catalog *catalog, const char *path);
/* Makes it the one that gobo_modules_catalog returns. */
void gobo_modules_adopt(gobo_modules *modules, const gobo_catalog *catalog);

#endif
