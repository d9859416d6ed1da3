/* The plugins and task types that a renderer would find. This loads their libraries, but needs no
 * device. */
#ifndef GOBO_PLUGINS_H
#define GOBO_PLUGINS_H

#include <gobo/common.h>
#include <gobo/plugin.h>
#include <gobo/renderer.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct gobo_plugins gobo_plugins;

/* Its pointers last until gobo_plugins_close. Only `stage` can be NULL, and no row's `doc`. */
typedef struct gobo_type_info {
    uint32_t size;
    int32_t priority;
    const char *id, *doc, *stage;
    const char *plugin, *version, *file; /* of the library that it came from */
    /* Step through the rows by their strides, which a later library may lengthen. It stays the
     * last member, so that it can grow. */
    gobo_tables tables;
} gobo_type_info;

/* Its pointers last likewise. None is NULL, and each list ends with NULL. */
typedef struct gobo_library_info {
    uint32_t size;
    uint32_t required_abi;
    const char *name, *version, *file;
    const char *const *offers; /* ids of the extensions that it has for other plugins */
    const char *const *required_extensions; /* of the host, or of other plugins */
    const char *const *required_features, *const *optional_features; /* of the device */
    const char *author, *license, *url;
    const char *const *required_plugins;
} gobo_library_info;

/* Uses plugin_folders, log and GOBO_RENDERER_OWN_PLUGINS of `desc`, which may be NULL. A library
 * that is refused is logged as a warning. */
GOBO_API gobo_plugins *gobo_plugins_open(const gobo_renderer_desc *desc, gobo_error *error);
GOBO_API void gobo_plugins_close(gobo_plugins *plugins); /* accepts NULL */

/* Types are sorted by id. False past the last. The caller sets info->size. */
GOBO_API bool gobo_plugins_type(const gobo_plugins *plugins, uint32_t index, gobo_type_info *info);
/* The message suggests the nearest id. */
GOBO_API bool gobo_plugins_find(const gobo_plugins *plugins, const char *id, gobo_type_info *info,
                                gobo_error *error);
/* Libraries are in order of precedence, so the first that offers an extension provides it. False
 * past the last. The caller sets info->size. */
GOBO_API bool gobo_plugins_library(const gobo_plugins *plugins, uint32_t index,
                                   gobo_library_info *info);
/* The user's own plugin folder, which need not exist: below XDG_DATA_HOME if that is set, else
 * where the platform keeps such things. It is searched with its subfolders, after GOBO_PLUGIN_PATH
 * and before the install's folder. NULL if the user has no home. Free it with gobo_free. */
GOBO_API char *gobo_plugins_user_folder(void);
/* How many libraries were refused. */
GOBO_API uint32_t gobo_plugins_refused(const gobo_plugins *plugins);

/* A renderer's own, which follow its swaps and last as long as it does. */
GOBO_API const gobo_plugins *gobo_renderer_plugins(const gobo_renderer *renderer);

/* Loads one more library, whose types come before those of every folder. With GOBO_RENDERER_WATCH
 * it is probed and watched like the others, and gobo_renderer_poll tells the outcome. Otherwise it
 * is loaded at once, for the next build. */
GOBO_API bool gobo_renderer_add_plugin(gobo_renderer *renderer, const char *path,
                                       gobo_error *error);

#ifdef __cplusplus
}
#endif
#endif
