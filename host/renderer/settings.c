/* What to draw, and at what size. */
#include "renderer/renderer.h"

#include "renderer/build/imports.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void gobo_renderer_set_scene(gobo_renderer *renderer, gobo_scene *scene)
{
    gobo_scene *old = renderer->frames.scene;
    if (scene == old)
        return;
    renderer->frames.scene = gobo_scene_retain(scene);
    renderer->frames.cut = true;
    gobo_world_set_scene(renderer->engine.world, scene);
    gobo_scene_release(old);
}

gobo_scene *gobo_renderer_scene(const gobo_renderer *renderer)
{
    return renderer->frames.scene;
}

bool gobo_renderer_set_view(gobo_renderer *renderer, const gobo_view *theirs, gobo_error *error)
{
    gobo_view view, resolved = {sizeof resolved};
    gobo_struct_read(&view, sizeof view, theirs);
    view.size = sizeof view;
    if (!gobo_view_resolve(renderer->frames.scene, &view, 1, &resolved, error))
        return false;
    char *name = view.camera ? gobo_text_copy(view.camera) : NULL;
    if (view.camera && !name)
        return gobo_error_memory(error);
    free(renderer->frames.camera_name);
    view.camera = renderer->frames.camera_name = name;
    renderer->frames.view = view;
    return true;
}

bool gobo_renderer_set_environment(gobo_renderer *renderer, uint32_t kind, const gobo_image *image,
                                   gobo_error *error)
{
    return gobo_world_set_environment(renderer->engine.world, kind, image, error);
}

void gobo_renderer_set_transparent(gobo_renderer *renderer, bool transparent)
{
    renderer->frames.transparent = transparent;
}

void gobo_renderer_set_vsync(gobo_renderer *renderer, bool vsync)
{
    renderer->frames.vsync = vsync;
}

bool gobo_renderer_check_size(const gobo_renderer *renderer, uint32_t width, uint32_t height,
                              gobo_error *error)
{
    uint32_t most = renderer->engine.runtime.most_size;
    return (width && height && width <= most && height <= most) ||
           gobo_error_as(
               error, LIMIT,
               "expected a size from 1 x 1 to this device's limit of %u x %u, but it is %u x %u",
               most, most, width, height);
}

bool gobo_renderer_set_size(gobo_renderer *renderer, uint32_t width, uint32_t height,
                            gobo_error *error)
{
    uint32_t *size = renderer->draft.setup.size;
    if (size[0] == width && size[1] == height)
        return true;
    if (!gobo_renderer_check_size(renderer, width, height, error) ||
        !gobo_draft_change(&renderer->draft, error))
        return false;
    size[0] = width;
    size[1] = height;
    return true;
}

bool gobo_renderer_set_resolution(gobo_renderer *renderer, float resolution, float most,
                                  gobo_error *error)
{
    if (most == 0)
        most = GOBO_MAX(resolution, renderer->draft.setup.max_resolution);
    if (!(resolution >= 1.0f / 16 && resolution <= 4))
        return gobo_error_as(error, BAD_VALUE, "expected a resolution from 1/16 to 4, but it is %g",
                             resolution);
    if (!(most >= resolution && most <= 4))
        return gobo_error_as(error, BAD_VALUE,
                             "expected a maximum resolution from %g to 4, but it is %g", resolution,
                             most);
    most = renderer->engine.runtime.fixed_resolution ? resolution : most;
    if (most != renderer->draft.setup.max_resolution && !gobo_draft_change(&renderer->draft, error))
        return false;
    renderer->draft.setup.max_resolution = most;
    renderer->frames.resolution = resolution;
    return true;
}

bool gobo_renderer_show(gobo_renderer *renderer, const char *port, gobo_error *error)
{
    port = port ? port : "";
    if (strcmp(port, renderer->draft.setup.show) == 0)
        return true;
    if (strlen(port) >= sizeof renderer->draft.setup.show)
        return gobo_error_as(error, LIMIT, "the port to show is longer than %d bytes",
                             GOBO_NAME_BYTES - 1);
    if (!gobo_draft_change(&renderer->draft, error))
        return false;
    snprintf(renderer->draft.setup.show, sizeof renderer->draft.setup.show, "%s", port);
    return true;
}

bool gobo_renderer_set_picture(gobo_renderer *renderer, uint32_t encoding, gobo_error *error)
{
    if (encoding > GOBO_PICTURE_LINEAR)
        return gobo_error_as(error, BAD_VALUE, "%u is no GOBO_PICTURE_*", encoding);
    if (encoding != renderer->draft.setup.encoding && !gobo_draft_change(&renderer->draft, error))
        return false;
    renderer->draft.setup.encoding = encoding;
    return true;
}

bool gobo_renderer_set_light(gobo_renderer *renderer, bool light, gobo_error *error)
{
    if (light != renderer->draft.setup.light && !gobo_draft_change(&renderer->draft, error))
        return false;
    renderer->draft.setup.light = light;
    return true;
}

bool gobo_renderer_set_layers(gobo_renderer *renderer, const char *const *sources,
                              gobo_error *error)
{
    gobo_setup *setup = &renderer->draft.setup;
    uint32_t count = 0;
    for (; sources && sources[count]; count++)
        if (count == GOBO_MOST_LAYERS || strlen(sources[count]) >= GOBO_NAME_BYTES)
            return gobo_error_as(error, LIMIT, "expected at most %d layers, with names of %d bytes",
                                 GOBO_MOST_LAYERS, GOBO_NAME_BYTES - 1);
    if ((count || setup->layer_count) && !gobo_draft_change(&renderer->draft, error))
        return false;
    for (setup->layer_count = 0; setup->layer_count < count; setup->layer_count++)
        snprintf(setup->layers[setup->layer_count], GOBO_NAME_BYTES, "%s",
                 sources[setup->layer_count]);
    return true;
}

const gobo_import *gobo_renderer_running_import(const gobo_renderer *renderer, const char *name)
{
    const gobo_setup *setup = &renderer->draft.setup;
    for (uint32_t i = 0; !renderer->draft.dirty && i < setup->import_count; i++)
        if (gobo_text_equal(setup->imports[i].name, name))
            return &setup->imports[i];
    return NULL;
}

bool gobo_renderer_put_import(gobo_renderer *renderer, const char *name, const gobo_import *import,
                              gobo_error *error)
{
    gobo_setup *setup = &renderer->draft.setup;
    uint32_t index = 0;
    while (index < setup->import_count && !gobo_text_equal(setup->imports[index].name, name))
        index++;
    if (import && index == GOBO_MOST_IMPORTS)
        return gobo_error_as(error, LIMIT, "more than the limit of %d imported pictures",
                             GOBO_MOST_IMPORTS);
    if (!gobo_draft_change(&renderer->draft, error))
        return false;
    if (index < setup->import_count) {
        gobo_object_release(setup->imports[index].picture);
        setup->imports[index] = setup->imports[--setup->import_count];
    }
    if (import) {
        gobo_import *added = &setup->imports[setup->import_count++];
        *added = *import;
        gobo_object_retain(added->picture);
        snprintf(added->name, sizeof added->name, "%s", name);
    }
    return true;
}

bool gobo_renderer_set_input(gobo_renderer *renderer, const char *name, const gobo_image *image,
                             gobo_error *error)
{
    if (!gobo_name_check(name, error) ||
        (image && !gobo_renderer_check_size(renderer, image->width, image->height, error)))
        return false;
    if (!image)
        return gobo_renderer_put_import(renderer, name, NULL, error);
    if (!image->pixels || image->format > GOBO_IMAGE_RGBA32F)
        return gobo_error_as(error, BAD_VALUE,
                             "input '%s': expected pixels, in a GOBO_IMAGE_* format", name);
    gobo_object_desc desc = {
        name, image->format == GOBO_IMAGE_RGBA8 ? GOBO_FORMAT_RGBA8_SRGB : GOBO_FORMAT_RGBA32F,
        .width = image->width, .height = image->height};
    const gobo_import *present = gobo_renderer_running_import(renderer, name);
    gobo_object *old = present ? present->picture : NULL;
    if (old && old->desc.format == desc.format && old->desc.width == desc.width &&
        old->desc.height == desc.height) {
        void *mapped = gobo_copies_refill(&renderer->engine.copies, old, error);
        size_t bytes = (size_t)desc.width * desc.height * gobo_formats[desc.format].bytes;
        return mapped && memcpy(mapped, image->pixels, bytes);
    }
    gobo_import import = {.picture = gobo_object_create(renderer->engine.device, &desc, error)};
    bool ok = import.picture && gobo_object_fill(import.picture, image->pixels, NULL, error) &&
              gobo_renderer_put_import(renderer, name, &import, error);
    gobo_object_release(import.picture);
    return ok;
}

bool gobo_target_read(const gobo_vulkan_target *theirs, gobo_vulkan_target *target,
                      gobo_error *error)
{
    gobo_struct_read(target, sizeof *target, theirs);
    target->size = sizeof *target;
    return (target->image && target->width && target->height) ||
           gobo_error_as(error, BAD_VALUE, "expected an image, with its width and height");
}

bool gobo_renderer_import(gobo_renderer *renderer, const char *name,
                          const gobo_vulkan_target *first,
                          void (*get)(void *user, gobo_vulkan_target *image), void *user,
                          gobo_error *error)
{
    gobo_import import = {.get = get, .user = user};
    return gobo_name_check(name, error) && gobo_target_read(first, &import.first, error) &&
           (gobo_import_check(&import, error) || gobo_error_prefix(error, "import '%s': ", name)) &&
           gobo_renderer_put_import(renderer, name, &import, error);
}
