/* Versions of plugins, and the catalogs made of them: what loading and swapping share. */
#ifndef GOBO_PLUGIN_MODULE_H
#define GOBO_PLUGIN_MODULE_H

#include "base/folder.h"
#include "base/library.h"
#include "plugin/calls.h"

#define GOBO_LARGEST_LIBRARY ((size_t)1 << 30)
#define GOBO_NO_ENTRY_MESSAGE "not a plugin: the library does not export " GOBO_ENTRY_NAME
#define GOBO_NO_ENTRY_HINT                                                                         \
    ". If it is meant as one, describe it with GOBO_PLUGIN. If it is a helper that no plugin "     \
    "here has loaded, move it into a subfolder, or link the plugin to it"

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
    bool lacks_entry;        /* it is a sound library, but no plugin */
    bool is_bundled;         /* as in gobo_code */
    uint64_t size;
} gobo_module_file;

typedef struct gobo_module {
    gobo_library library;
    gobo_module_file file;
    gobo_plugin_entry_fn entry; /* NULL if it is linked in */
    int64_t written_ns;         /* the file's date when it was loaded */
    const gobo_type *types;
    const gobo_offer *offers;
    const char **offer_ids; /* ends with NULL */
    uint32_t type_count, offer_count;
} gobo_module;

/* A file as the first search found it. */
typedef struct gobo_found_file {
    const char *path;
    const char *refusal; /* NULL if it was loaded */
    gobo_stamp stamp;
    uint32_t rank;
    bool is_dependency; /* no plugin, but a library that one needs */
} gobo_found_file;

struct gobo_modules {
    /* Constant once created. */
    gobo_logger logger;
    gobo_paths places;      /* folders or single files, absolute, by rank */
    const char *bundled;    /* the install's folder */
    const char *user_place; /* the one of `places` that is searched with its subfolders, or NULL */
    GOBO_ARRAY(gobo_found_file) found;
    gobo_catalog empty;
    bool watching;
    struct gobo_recovery *recovery; /* or NULL */

    /* For the one thread that loads libraries: the watcher's if there is one. */
    gobo_scratch_folder *scratch; /* holds the copies; NULL until the first is made */
    uint64_t scratch_identity;
    uint32_t copy_count;
    GOBO_ARRAY(const gobo_module *) chosen; /* all that gobo_plugins_load has loaded */

    gobo_lock *lock; /* guards `arena` */
    gobo_arena arena;
    _Atomic(const gobo_catalog *) catalog;
    gobo_calls calls;
    _Atomic(uint64_t) code_bytes; /* of the files of all that are in `calls` */
};

/* Messages leave out the library's path. */

/* The first search, with the arguments of gobo_modules_create. */
bool gobo_modules_load_folders(gobo_modules *modules, const char *const *folders, bool only_those,
                               gobo_error *error);
/* A copy that lasts as the modules do. NULL if memory ran out, as a NULL `text` also means. */
const char *gobo_modules_keep(gobo_modules *modules, const char *text, gobo_error *error);
/* Appends the paths of the libraries now in a place, and if `deep` in its subfolders. They live in
 * `arena`. */
bool gobo_modules_search(const char *place, bool deep, gobo_arena *arena, gobo_paths *paths,
                         gobo_error *error);
bool gobo_modules_is_user_place(const gobo_modules *modules, uint32_t rank);
/* Reads and checks a file and, if watching, copies it. `file` lasts as the modules do. */
bool gobo_module_fetch(gobo_modules *modules, const char *path, uint32_t rank,
                       gobo_module_file *file, gobo_error *error);
/* Likewise, with the contents of the file `source`. It needs watching. */
bool gobo_module_fetch_from(gobo_modules *modules, const char *path, const char *source,
                            uint32_t rank, gobo_module_file *file, gobo_error *error);
/* Removes the copy, if any. Code that was loaded from it stays mapped. */
void gobo_module_discard(const gobo_module_file *file);
/* Makes again the catalog's copies that someone has deleted, and says whether there were any. Where
 * the original has changed since, `copy` becomes NULL. */
bool gobo_modules_restore_copies(gobo_modules *modules, const gobo_catalog *catalog);
/* Loads the library and checks its description. No catalog has it yet. */
const gobo_module *gobo_module_load(gobo_modules *modules, const gobo_module_file *file,
                                    gobo_error *error);
/* Checks a description, and copies it into `arena`. */
gobo_module *gobo_module_describe(const gobo_plugin *plugin, const gobo_module_file *file,
                                  gobo_arena *arena, gobo_error *error);

/* A catalog like `base` that has `module`, in place of any other version from the same path. */
const gobo_catalog *gobo_catalog_with(gobo_modules *modules, const gobo_catalog *base,
                                      const gobo_module *module, gobo_error *error);
/* The version that a catalog has from that path, or NULL. */
const gobo_module *gobo_catalog_module(const gobo_catalog *catalog, const char *path);
/* Adopts a catalog that also has `module`. A NULL `module` fails, and leaves `error` as it is. */
bool gobo_modules_add(gobo_modules *modules, const gobo_module *module, gobo_error *error);
/* Makes it the one that gobo_modules_catalog returns. */
void gobo_modules_adopt(gobo_modules *modules, const gobo_catalog *catalog);

#endif
