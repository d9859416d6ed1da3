/* The task types that a build can use. A catalog never changes, so any thread can read it. It and
 * all that it points to last until the modules that made it are destroyed. */
#ifndef GOBO_PLUGIN_CATALOG_H
#define GOBO_PLUGIN_CATALOG_H

#include "base/error.h"
#include "base/memory.h"

/* One loaded version of a plugin. */
typedef struct gobo_library {
    gobo_plugin plugin; /* full-sized, with its strings copied; name and version are never NULL */
    const char *path;   /* the file that the user knows it by, or "(linked in)" */
} gobo_library;

/* Tables of full-sized rows, checked, with their strings copied. No `doc` is NULL, and a vector's
 * or a colour's `components` is never 0. */
typedef struct gobo_interface {
    const gobo_port *ports;
    const gobo_param *params;
    uint32_t port_count, param_count;
} gobo_interface;

/* A swap makes new types, so equal pointers mean the same code. */
typedef struct gobo_type {
    gobo_task_type vtable; /* full-sized, with its strings copied; use `rows`, not `tables` */
    gobo_interface rows;
    const gobo_library *library;
    bool stands_in;    /* it is a build's own, for a type that is missing: see graph/missing.h */
    bool is_for_fault; /* or rather for a task that failed to build */
} gobo_type;

/* An extension that a library offers. */
typedef struct gobo_offer {
    gobo_extension extension;     /* full-sized, with its id copied */
    const gobo_extension *theirs; /* by which the library's code names it */
    const gobo_library *library;
} gobo_offer;

typedef struct gobo_catalog {
    const gobo_type *const *types; /* sorted by id */
    uint32_t count, module_count;
    const struct gobo_module **modules; /* by precedence, those whose types are all hidden too */
    const struct gobo_modules *owner;
} gobo_catalog;

/* The offer of that extension which has precedence, or NULL. */
const gobo_offer *gobo_catalog_offer(const gobo_catalog *catalog, const char *id);

/* Says why no library offers that extension, in words that can follow "which". */
void gobo_catalog_explain_missing(const gobo_catalog *catalog, const char *id, gobo_error *text);

/* The message suggests the nearest id, and names any library of that name that was refused. */
const gobo_type *gobo_catalog_find(const gobo_catalog *catalog, const char *id, gobo_error *error);

/* Whether the catalog has the plugin of a requirement, "NAME" or "NAME >= VERSION". If not, `why`
 * has words that can follow "which". */
bool gobo_catalog_meets(const gobo_catalog *catalog, const char *requirement, gobo_error *why);
/* Whether any library was skipped at the start, and has not been loaded since. */
bool gobo_catalog_has_refusals(const gobo_catalog *catalog);
/* Whether a library comes with the program: from the install's own folder, or linked in. */
bool gobo_catalog_is_bundled(const gobo_catalog *catalog, const gobo_library *library);

/* Appends checked copies of a plugin's rows, made in `arena`, to those that `rows` has. */
bool gobo_interface_extend(gobo_interface *rows, const gobo_tables *tables, gobo_arena *arena,
                           gobo_error *error);

/* ---- Finding and loading ---- */

typedef struct gobo_modules gobo_modules;

/* Loads every plugin of `folders`, which ends with NULL or is NULL, then unless `only_those`, of
 * GOBO_PLUGIN_PATH, the user's folder and the install's. A bad library is a warning. Needs no
 * device: builds check a plugin's required extensions and features. `watching` loads private
 * copies, so that the files can be overwritten. */
gobo_modules *gobo_modules_create(const char *const *folders, bool only_those, bool watching,
                                  const gobo_logger *logger, gobo_error *error);
/* Likewise with watching, and first loads the versions that `recovery` has kept, if any. */
struct gobo_recovery;
gobo_modules *gobo_modules_recover(const char *const *folders, bool only_those,
                                   struct gobo_recovery *recovery, const gobo_logger *logger,
                                   gobo_error *error);
void gobo_modules_destroy(gobo_modules *modules); /* accepts NULL */

/* Adds types that are linked in, ahead of any library's. */
bool gobo_modules_register(gobo_modules *modules, const gobo_plugin *plugin, gobo_error *error);
const gobo_catalog *gobo_modules_catalog(const gobo_modules *modules);

#endif
