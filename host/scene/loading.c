/* Loading a scene beside the program's other work, and using what time is left for its textures. */
#include "scene/private.h"

#include "base/text.h"

#include <stdlib.h>

struct gobo_scene_loading {
    char *path;
    gobo_scene_options options;
    gobo_thread *thread;
    atomic_bool awaited;
    gobo_scene *scene;
    gobo_error error;
};

static void load(void *user)
{
    gobo_scene_loading *loading = user;
    loading->scene = gobo_scene_load(loading->path, &loading->options, &loading->error);
    if (loading->scene)
        gobo_scene_decode_ahead(loading->scene, &loading->awaited);
}

gobo_scene_loading *gobo_scene_load_start(const char *path, const gobo_scene_options *options)
{
    gobo_scene_loading *loading = calloc(1, sizeof *loading);
    if (!loading || !(loading->path = gobo_text_copy(path ? path : ""))) {
        free(loading);
        return NULL;
    }
    gobo_struct_read(&loading->options, sizeof loading->options, options);
    loading->options.size = sizeof loading->options;
    loading->thread = gobo_thread_start(load, loading);
    return loading;
}

gobo_scene *gobo_scene_load_finish(gobo_scene_loading *loading, gobo_error *error)
{
    if (!loading) {
        (void)gobo_error_memory(error);
        return NULL;
    }
    loading->awaited = true;
    if (!loading->thread)
        load(loading);
    gobo_thread_join(loading->thread);
    gobo_scene *scene = loading->scene;
    if (!scene)
        gobo_error_copy(error, &loading->error);
    free(loading->path);
    free(loading);
    return scene;
}
